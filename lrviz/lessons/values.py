"""The named live values that a caption can show. They use the same frame as the panels."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.caching import cached_property
from lrviz.core.errors import MAX_CLASSES, LrvizError
from lrviz.core.families import OVR
from lrviz.core.links import logit, sigmoid, sigmoid_slope
from lrviz.core.metrics import least_squares
from lrviz.scenes.drawing.spans import (
    DECIMALS,
    SCIENTIFIC,
    exact,
    formula_number,
    shortened,
    with_power_of_ten,
)
from lrviz.scenes.panels.metrics.results import Results
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.assessment import assessment_of
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit
from lrviz.training.analysis.step_breakdown import (
    MAX_SCORE,
    StepBreakdown,
    StepUpdate,
    step_breakdown,
    step_update,
)
from lrviz.training.history.comparison import MAX_RUNS

UNKNOWN = "?"


class _Unavailable(Exception):
    """Raised when a value is not defined for what is on screen."""


@dataclass(frozen=True, eq=False)
class _RunValues:
    """One run, with the chosen class and the selected point."""

    frame: Frame
    view_state: ViewState

    @property
    def fit(self) -> Fit:
        if self.frame.fit is None:
            raise _Unavailable
        return self.frame.fit

    @property
    def index(self) -> int:
        return self.frame.class_index(self.view_state.slot)

    @property
    def weights(self) -> list[float]:
        return self.fit.model.user_parameters[self.frame.row_of(self.index)].tolist()

    @cached_property
    def point(self) -> int:
        if (point := self.frame.point_of(self.view_state.selected)) is None:
            raise _Unavailable
        return point

    @property
    def x(self) -> list[float]:
        return self.frame.dataset.X[self.point].tolist()

    @cached_property
    def breakdown(self) -> StepBreakdown:
        return step_breakdown(self.frame, self.fit, self.point, self.index)

    @cached_property
    def update(self) -> StepUpdate:
        if self.frame.fit is None:
            raise _Unavailable
        return step_update(self.frame, self.index)

    @property
    def log_likelihood(self) -> float:
        return -self.fit.log_loss * self.frame.problem.size

    @cached_property
    def results(self) -> Results:
        assessment = assessment_of(self.fit.model, self.frame.problem)
        return Results(self.frame, assessment, self.index, self.fit.cut, is_plain=False)

    def probability(self, class_index: int) -> float:
        family = self.fit.model.family
        return family.raw_probabilities(self.breakdown.scores[:, None])[class_index, 0]

    def probabilities_at(self, X: Floats) -> Floats:
        model = self.fit.model
        return model.family.activation(model.scores(X))[self.frame.row_of(self.index)]

    def binary_loss(self, class_index: int) -> float:
        objective = self.frame.problem.objective
        if self.fit.model.family is not OVR:
            raise _Unavailable
        z = self.frame.state.parameters @ objective.inputs
        losses, _ = objective.loss_form.evaluate(z, objective.targets)
        return objective.mean.of_sum(losses[class_index])

    def line_at(self, x: float) -> float:
        dataset = self.frame.dataset
        if dataset.feature_count != 1 or dataset.schema.categories or not len(dataset):
            raise _Unavailable
        return least_squares(
            dataset.X[:, 0], dataset.labels == self.index, np.array([x]), dataset.points.counts
        )[0]


def _count(value: float) -> str:
    return f"{value:,.0f}"


def _exact(value: float) -> str:
    return with_power_of_ten(exact(value).replace("e+", "e"))


def _maybe_small(value: float) -> str:
    return formula_number(value, SCIENTIFIC if value < 1e-3 else DECIMALS) if value else "0"


class Value(NamedTuple):
    meaning: str
    of: Callable[[_RunValues], float]
    write: Callable[[float], str] = formula_number


def _for_each_parameter(
    name: str, meaning: str, row: Callable[[_RunValues], list[float]]
) -> dict[str, Value]:
    return {
        name.format("w1"): Value(meaning.format("w₁"), lambda run: row(run)[0]),
        name.format("w2"): Value(meaning.format("w₂"), lambda run: row(run)[:-1][1]),
        name.format("b"): Value(meaning.format("b"), lambda run: row(run)[-1]),
    }


def _for_class(k: int) -> dict[str, Value]:
    return {
        f"z{k}": Value(f"Score of class {k}", lambda run: run.breakdown.scores[k - 1]),
        f"exp_z{k}": Value("e to that score", lambda run: math.exp(run.breakdown.scores[k - 1])),
        f"p{k}": Value(f"Probability of class {k}", lambda run: run.probability(k - 1)),
        f"loss{k}": Value(f"Loss of model {k} in one-vs-rest", lambda run: run.binary_loss(k - 1)),
    }


def _accuracy(run: _RunValues) -> float:
    return 100 * (1 - run.fit.error_counts.training / run.frame.problem.size)


def _percentage(metric: str, run: _RunValues) -> float:
    part, whole = run.results.fractions[metric]
    return 100 * part / whole


def _test_accuracy(run: _RunValues) -> float:
    if not run.results.assessment.is_held_out:
        raise _Unavailable
    return _percentage("accuracy", run)


def _roc_area(run: _RunValues) -> float:
    if (ranking := run.results.assessment.ranking(run.index)) is None:
        raise _Unavailable
    return ranking.roc_area


def _true_class_probability(run: _RunValues) -> float:
    return run.probability(run.frame.dataset.labels[run.point])


def _slope(run: _RunValues) -> float:
    return float(sigmoid_slope(np.array(run.breakdown.log_odds)))


def _probability_gradient(run: _RunValues) -> float:
    if abs(run.breakdown.log_odds) > MAX_SCORE:  # It would be the value at the limit.
        raise _Unavailable
    return run.breakdown.probability_gradient


_one_decimal = partial(formula_number, decimals=1)
OF_THE_RUN = {
    "step": Value("Step", lambda run: run.frame.step, _count),
    "epoch": Value("Epoch", lambda run: run.frame.epoch, partial(formula_number, decimals=2)),
    "points": Value("Training points, m", lambda run: run.frame.problem.size, _count),
    "rate": Value(
        "Learning rate, α", lambda run: run.frame.settings.rate_at(run.frame.step), _exact
    ),
    "l1": Value("L1 penalty", lambda run: run.frame.settings.l1, _exact),
    "l2": Value("L2 penalty", lambda run: run.frame.settings.l2, _exact),
    "threshold": Value("Threshold, t", lambda run: run.frame.threshold, _exact),
    "cut": Value("z at the threshold", lambda run: logit(run.frame.threshold)),
    "loss": Value("Loss, J", lambda run: run.fit.loss, _maybe_small),
    "log_loss": Value("Log loss", lambda run: run.fit.log_loss),
    "likelihood": Value("Likelihood", lambda run: math.exp(run.log_likelihood), _maybe_small),
    "log_likelihood": Value("Its logarithm", lambda run: run.log_likelihood),
    "accuracy": Value("Accuracy, in per cent", _accuracy, _one_decimal),
    "test_accuracy": Value("Accuracy on held-out points", _test_accuracy, _one_decimal),
    "precision": Value("Precision, in per cent", partial(_percentage, "precision"), _one_decimal),
    "recall": Value("Recall, in per cent", partial(_percentage, "recall"), _one_decimal),
    "auc": Value("Area under the ROC curve", _roc_area),
    "wrong": Value("Misclassified points", lambda run: sum(run.fit.error_counts), _count),
}
PERCENTAGES = "accuracy", "test_accuracy", "precision", "recall"
OF_THE_WEIGHTS = {
    **_for_each_parameter("{}", "{}", lambda run: run.weights),
    "norm": Value("Length of w", lambda run: math.hypot(*run.weights[:-1])),
    "odds_ratio1": Value("e to the power w₁", lambda run: math.exp(run.weights[0])),
    "odds_ratio2": Value("e to the power w₂", lambda run: math.exp(run.weights[:-1][1])),
    "nonzero": Value(
        "Weights that are not 0",
        lambda run: (run.fit.model.parameters[:, :-1] != 0).sum(),
        _count,
    ),
    **_for_each_parameter("grad_{}", "Gradient for {}", lambda run: run.update.gradient.tolist()),
    **_for_each_parameter("next_{}", "Next {}", lambda run: run.update.after.tolist()),
    "case_p": Value(
        "ŷ for the case of the Predict panel",
        lambda run: run.probabilities_at(np.array([run.view_state.case_for(run.frame.dataset)]))[0],
    ),
    "line_slope": Value(
        "Slope of the least-squares line", lambda run: run.line_at(1) - run.line_at(0)
    ),
    "line_intercept": Value("Its intercept", lambda run: run.line_at(0)),
}
OF_THE_POINT = {
    "x1": Value("x₁", lambda run: run.x[0], _exact),
    "x2": Value("x₂", lambda run: run.x[1], _exact),
    "y": Value("Label, y", lambda run: run.breakdown.y, _count),
    "z": Value("Score, z", lambda run: run.breakdown.z),
    "odds": Value("Odds", lambda run: math.exp(run.breakdown.log_odds)),
    "p": Value("Probability, ŷ", lambda run: run.breakdown.predicted),
    "q": Value("1 − ŷ", lambda run: float(sigmoid(np.array(-run.breakdown.log_odds)))),
    "p_true": Value("Probability of its true class", _true_class_probability),
    "error": Value("Error, ŷ − y", lambda run: run.breakdown.predicted - run.breakdown.y),
    "point_loss": Value("Its loss, L", lambda run: run.breakdown.loss),
    "slope": Value("Slope of the sigmoid, ŷ(1 − ŷ)", _slope),
    "dl_dp": Value("∂L/∂ŷ", _probability_gradient),
    "dl_dz": Value("∂L/∂z", lambda run: run.breakdown.score_gradient),
    "pull1": Value("∂L/∂w₁", lambda run: run.breakdown.score_gradient * run.breakdown.inputs[0]),
    "pull2": Value(
        "∂L/∂w₂", lambda run: run.breakdown.score_gradient * run.breakdown.inputs[:-1][1]
    ),
    "line": Value("Height of the least-squares line", lambda run: run.line_at(run.x[0])),
    "exp_sum": Value(
        "Sum of e to each score", lambda run: sum(map(math.exp, run.breakdown.scores))
    ),
    "p_sum": Value(
        "Sum of the probabilities",
        lambda run: sum(map(run.probability, range(len(run.frame.dataset.slots)))),
    ),
}
OF_THE_CLASSES = {
    name: each for k in range(1, MAX_CLASSES + 1) for name, each in _for_class(k).items()
}
VALUES = OF_THE_RUN | OF_THE_WEIGHTS | OF_THE_POINT | OF_THE_CLASSES
_NAME = re.compile(rf"(?:run([1-{MAX_RUNS}])\.)?(.*)")


class LiveValues:
    """A caption's Lookup for one frame. For example, `run2.loss` is the second run's loss."""

    def __init__(self, frame: Frame | None, view_state: ViewState) -> None:
        self._runs = [_RunValues(each, view_state) for each in frame.runs] if frame else []

    @staticmethod
    def _parsed(name: str) -> tuple[int, Value]:
        run_number, value_name = _NAME.findall(name)[0]
        if value_name not in VALUES:
            matches = get_close_matches(value_name, VALUES, 1)
            meant = f" Did you mean [[{matches[0]}]]?" if matches else ""
            raise LrvizError(f"There is no live value called [[{shortened(name, 40)}]].{meant}")
        return int(run_number or 1) - 1, VALUES[value_name]

    def number(self, name: str) -> float | None:
        """Return the value, or None on overflow or with no such run, point, feature or class."""
        run_index, value = self._parsed(name)
        try:
            with np.errstate(all="ignore"):
                found = float(value.of(self._runs[run_index]))
        except (_Unavailable, IndexError, OverflowError, ZeroDivisionError):
            return None
        return found if math.isfinite(found) else None

    def probability_at(self, features: tuple[float, ...]) -> float | None:
        """Return ŷ for the chosen class, or None if the model has other features or no fit."""
        run = self._runs[0]
        if run.frame.fit is None or len(features) != run.frame.dataset.feature_count:
            return None
        return float(run.probabilities_at(np.array([features]))[0])

    def probabilities_at(self, X: Floats) -> Floats:
        """As `probability_at`, for many points that are known to suit the model."""
        return self._runs[0].probabilities_at(X)

    def __call__(self, name: str, decimals: int | None) -> str:
        found = self.number(name)
        if found is None:
            return UNKNOWN
        if decimals is None:
            return self._parsed(name)[1].write(found)
        return formula_number(found, decimals)
