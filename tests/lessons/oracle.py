"""A page as the class sees it, and its numbers worked again from the textbook's formulas."""

from functools import cache

import numpy as np
from scipy.special import expit, logsumexp
from scipy.special import softmax as normalised
from sklearn.linear_model import LogisticRegression

from lrviz.lessons.catalogue import open_lesson
from lrviz.scenes.drawing.spans import as_string
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import PanelInput

# Scores at which a claim about every z is tried.
ZS = np.linspace(-12, 12, 241)


@cache
def pages_of(name):
    return [PageOracle(prepared_page) for prepared_page in open_lesson(name).prepared_pages]


def near(value, expected, within=1e-9):
    return bool(np.all(np.abs(np.subtract(value, expected)) <= within))


def slope(function, at, step=1e-6):
    return (function(at + step) - function(at - step)) / (2 * step)


def softplus(z):
    return np.logaddexp(0, z)


def price(p, y):
    return -(y * np.log(p) + (1 - y) * np.log(1 - p))


def exact_fit(X, y):
    """w and b, by scikit-learn."""
    model = LogisticRegression(C=np.inf, tol=1e-12, max_iter=10_000).fit(X, y)
    return np.append(model.coef_, model.intercept_)


class PageOracle:
    """`seen["name"]` is a live value. All else is worked out here from the points and weights."""

    def __init__(self, prepared_page, frame=None):
        self.prepared_page, self.view_state, self.frame = (
            prepared_page,
            prepared_page.view_state,
            frame or prepared_page.frame,
        )
        self.X, self.y = self.frame.dataset.X, self.frame.dataset.labels
        self.settings, self.step = self.frame.settings, self.frame.step
        self.inputs = np.column_stack([self.X, np.ones(len(self.X))])
        self.W = self.frame.fit.model.user_parameters
        self.w, self.b = self.W[0, :-1], self.W[0, -1]
        self.model = self.frame.fit.model.family.name
        self.Z = self.inputs @ self.W.T
        self.P = normalised(self.Z, axis=1) if self.model == "softmax" else expit(self.Z)
        self.z, self.p = self.Z[:, 0], self.P[:, 0]
        self.Y = self.y[:, None] == (1 if self.model == "binary" else np.arange(len(self.W)))
        self.point = self.frame.point_of(self.view_state.selected)
        self.curve = self.frame.loss_history.losses

    def __getitem__(self, name):
        return self.prepared_page.values.number(name)

    def run(self, number):
        return PageOracle(self.prepared_page, self.frame.runs[number - 1])

    @property
    def predicted(self):
        return (
            self.p >= self.view_state.threshold if self.model == "binary" else self.Z.argmax(axis=1)
        )

    @property
    def wrong(self):
        return self.predicted != self.y

    @property
    def path(self):
        """The parameters at each step that is kept, row by row."""
        return np.array([state.parameters.ravel() for state in self.frame.states])

    def losses(self, W=None):
        """Of each point and row."""
        Z = self.inputs @ np.reshape(self.W if W is None else W, self.W.shape).T
        if self.settings.loss == "mse":
            return (expit(Z) - self.Y) ** 2
        if self.model == "softmax":
            return (logsumexp(Z, axis=1, keepdims=True) - Z) * self.Y
        return softplus(Z) - self.Y * Z

    def loss(self, W=None):
        W = np.reshape(self.W if W is None else W, self.W.shape)
        return self.losses(W).sum(axis=1).mean() + self.settings.l2 / 2 * (W[:, :-1] ** 2).sum()

    def gradient(self, W=None):
        """By finite differences."""
        at = np.ravel(self.W if W is None else W)
        return np.array([slope(lambda t, e=e: self.loss(at + t * e), 0) for e in np.eye(len(at))])

    def is_convex(self):
        first, last = np.random.default_rng(0).uniform(-6, 6, (2, 300, self.W.size))
        return all(
            self.loss((a + b) / 2) <= (self.loss(a) + self.loss(b)) / 2 + 1e-12
            for a, b in zip(first, last, strict=True)
        )

    def items(self, panel="data"):
        assert panel in self.prepared_page.page.panels
        return (
            PANELS[panel].scene(PanelInput.of(self.frame, self.view_state), 600, 500, LIGHT).items
        )

    def words(self, panel, key):
        return as_string(self.items(panel)[key].lines[0])

    def boundary_scores(self):
        """z at the two ends of the line that is drawn."""
        return self.items()["boundary"].ends[0][:, : len(self.w)] @ self.w + self.b
