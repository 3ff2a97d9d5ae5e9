"""Two sources for the numbers on a lesson page: lrviz itself, and the textbook's formulas."""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy.special import expit, logsumexp
from scipy.special import softmax as normalised
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures

from lrviz.lessons.catalogue import open_lesson
from lrviz.scenes.drawing.spans import as_string
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import PanelInput

# The scores at which a claim about every z is checked.
ZS = np.linspace(-12, 12, 241)
# Used in place of a check, for a whole sentence that no number can show, such as a definition.
PROSE = object()
lesson_called = cache(open_lesson)


@cache
def pages_of(name):
    """Return the pages that have panels. test_derivations.py checks the others."""
    return [
        ShownPage(each) for each in lesson_called(name).prepared_pages if not each.page.derivation
    ]


def near(value, expected, within=1e-9):
    return bool(np.all(np.abs(np.subtract(value, expected)) <= within))


def slope(function, at, step=1e-6):
    return (function(at + step) - function(at - step)) / (2 * step)


def softplus(z):
    return np.logaddexp(0, z)


def log_loss(p, y):
    return -(y * np.log(p) + (1 - y) * np.log(1 - p))


def exact_fit(X, y):
    """Return the optimal w and b, as found by scikit-learn."""
    model = LogisticRegression(C=np.inf, tol=1e-12, max_iter=10_000).fit(X, y)
    return np.append(model.coef_, model.intercept_)


class _Page:
    """The points, settings and weights of a page, which both sources start from."""

    def __init__(self, frame, view_state):
        self.frame, self.view_state = frame, view_state
        self.X, self.y = frame.dataset.X, frame.dataset.labels
        self.settings, self.step = frame.settings, frame.step
        terms = PolynomialFeatures(self.settings.degree, include_bias=False).fit_transform(self.X)
        self.inputs = np.column_stack([terms, np.ones(len(self.X))])
        self.is_held_out = np.zeros(len(self.X), bool)
        if self.settings.holdout:
            self.is_held_out[frame.problem.held_out] = True
        self.W = frame.fit.model.user_parameters
        self.w, self.b = self.W[0, :-1], self.W[0, -1]
        self.model = frame.fit.model.family.name
        self.Y = self.y[:, None] == (1 if self.model == "binary" else np.arange(len(self.W)))
        self.point = frame.point_of(view_state.selected)

    @property
    def z(self):
        return self.Z[:, 0]

    @property
    def p(self):
        return self.P[:, 0]

    @property
    def wrong(self):
        return self.predicted != self.y

    def _parameters(self, W):
        return self.W if W is None else np.reshape(W, self.W.shape)


class HandCalculation(_Page):
    """A page's scores, probabilities and losses from the textbook's formulas, without lrviz."""

    def __init__(self, frame, view_state):
        super().__init__(frame, view_state)
        self.Z = self.inputs @ self.W.T
        self.P = normalised(self.Z, axis=1) if self.model == "softmax" else expit(self.Z)
        if self.model == "binary":
            self.predicted = self.p >= view_state.threshold
        else:
            self.predicted = self.Z.argmax(axis=1)

    def losses(self, W=None):
        """Return the loss of each point, with a column for each row of parameters."""
        Z = self.inputs @ self._parameters(W).T
        if self.settings.loss == "mse":
            return (expit(Z) - self.Y) ** 2
        if self.model == "softmax":
            return (logsumexp(Z, axis=1, keepdims=True) - Z) * self.Y
        return softplus(Z) - self.Y * Z

    def loss(self, W=None):
        W = self._parameters(W)
        return self.losses(W).sum(axis=1).mean() + self.settings.l2 / 2 * (W[:, :-1] ** 2).sum()

    def gradient(self):
        """Return the gradient by finite differences."""
        at = self.W.ravel()
        return np.array([slope(lambda t, e=e: self.loss(at + t * e), 0) for e in np.eye(len(at))])


class ShownPage(_Page):
    """A page's numbers as lrviz computes them.

    `page["name"]` is a live value. `page.hand` has the independent numbers to compare with.
    """

    def __init__(self, prepared_page, frame=None):
        super().__init__(frame or prepared_page.frame, prepared_page.view_state)
        self.prepared_page = prepared_page
        self.hand = HandCalculation(self.frame, self.view_state)
        fit = self.frame.fit
        self.Z = fit.all_points.scores.T
        self.P = fit.model.family.activation(fit.all_points.scores).T
        self.predicted = fit.all_points.predicted
        self.loss_history = self.frame.loss_history.losses
        # Claims give weights in the user's units, even where training centres the features.
        self._objective = replace(fit.problem.objective, inputs=self.inputs.T, has_bias=True)

    def __getitem__(self, name):
        return self.prepared_page.values.number(name)

    def run(self, number):
        return ShownPage(self.prepared_page, self.frame.runs[number - 1])

    @property
    def path(self):
        """The flattened parameters at each recorded step."""
        return np.array([state.parameters.ravel() for state in self.frame.states])

    def losses(self, W=None):
        """Return a row of losses for each point. The sum of the row is the point's loss."""
        objective = self._objective
        z = self._parameters(W) @ objective.inputs
        return objective.loss_form.evaluate(z, objective.targets)[0].T

    def loss(self, W=None):
        return self._objective.value_and_gradient(self._parameters(W))[0]

    def gradient(self, W=None):
        return self._objective.value_and_gradient(self._parameters(W))[1].ravel()

    def is_convex(self):
        first, last = np.random.default_rng(0).uniform(-6, 6, (2, 300, self.W.size))
        return all(
            self.loss((a + b) / 2) <= (self.loss(a) + self.loss(b)) / 2 + 1e-12
            for a, b in zip(first, last, strict=True)
        )

    def items(self, panel="data"):
        assert panel in self.prepared_page.page.panels
        inputs = PanelInput.of(self.frame, self.view_state)
        return PANELS[panel].scene(inputs, 600, 500, LIGHT).items

    def words(self, panel, key):
        return as_string(self.items(panel)[key].lines[0])

    def boundary_scores(self):
        """Return z at the two ends of the drawn boundary."""
        return self.items()["boundary"].ends[0][:, : len(self.w)] @ self.w + self.b
