"""The intermediate values of the next step, computed by the same functions that train."""

from dataclasses import dataclass

import numpy as np

from lrviz.core.accelerators.objective import CachingObjective
from lrviz.core.arrays import Flags, Floats, Ints
from lrviz.core.caching import cache_latest
from lrviz.core.families import SOFTMAX
from lrviz.core.links import sigmoid_slope
from lrviz.core.optimizers.base import Optimizer
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit
from lrviz.training.problem import LARGE
from lrviz.training.step import TrainingState, next_batch, step

MAX_SCORE = 700


def errors(frame: Frame, fit: Fit, points: Ints) -> Floats:
    """Return ŷ − y of those points, (R, points)."""
    family, class_count = fit.model.family, len(frame.dataset.slots)
    predicted = family.activation(fit.scores_of(points))
    return predicted - family.targets(frame.dataset.labels[points], class_count)


def log_factors(frame: Frame, fit: Fit) -> Floats:
    """Return ln P(y|x) of each training point."""
    rows = frame.problem.training_rows
    logs = fit.model.family.log_probabilities(fit.scores_of(rows))
    return logs[frame.dataset.labels[rows], np.arange(len(rows))]


def step_points(frame: Frame, fit: Fit) -> Ints:
    """Return the indices of the points that the next step uses."""
    return frame.problem.training_rows if fit.batch is None else fit.batch


def shown_step_points(frame: Frame, fit: Fit) -> Ints:
    """Return `step_points`, or a sample of them if there are too many to draw quickly."""
    points = step_points(frame, fit)
    if not fit.is_sampled or len(points) <= LARGE:
        return points
    if fit.batch is not None:
        return fit.batch[: LARGE // 2]
    rows = frame.problem.sample.rows
    return rows[~frame.problem.held_out[rows]]


@cache_latest
def largest_error(frame: Frame, fit: Fit, class_index: int) -> int:
    """Return the index of the point with the largest error among `shown_step_points`."""
    used = shown_step_points(frame, fit)
    return int(used[np.abs(errors(frame, fit, used)[frame.row_of(class_index)]).argmax()])


def gradient_terms(frame: Frame, fit: Fit, row: int) -> tuple[Ints, Floats]:
    """Return `shown_step_points`, and each one's term of the gradient, (terms + 1, points)."""
    points, problem = shown_step_points(frame, fit), frame.problem
    batch = next_batch(frame.state, problem.size, frame.settings)
    mean = problem.objective.points(batch)[2]
    if mean.sample_weight is not None and len(points) < len(mean.sample_weight):
        is_shown = np.isin(step_points(frame, fit), points)
        mean = mean._replace(sample_weight=mean.sample_weight[is_shown][: len(points)])
    family, class_count = fit.model.family, len(frame.dataset.slots)
    targets = family.targets(frame.dataset.labels[points], class_count)
    _, score_gradients = frame.problem.objective.loss_form.evaluate(fit.scores_of(points), targets)
    parts = mean.terms(score_gradients[row] * problem.inputs.take(points, axis=1))
    if not frame.settings.bias:
        parts[-1] = 0
    return points, parts


@dataclass(frozen=True, eq=False)
class StepUpdate:
    """The next step's change to one row of parameters, on the mapped features. The bias is last.

    `optimizer_state` has the optimizer's own values, such as its velocity, by column title.
    """

    now: Floats
    gradient: Floats
    after: Floats
    optimizer_state: dict[str, Floats]


@cache_latest
def _next_step(frame: Frame) -> tuple[Floats, TrainingState]:
    """Return the gradient and the next state. Newton's step is slow, so it is taken only once."""
    objective = CachingObjective.of(frame.problem.objective)
    after = step(frame.state, objective, frame.settings).state
    batch = next_batch(frame.state, frame.problem.size, frame.settings)
    return objective.value_and_gradient(frame.state.parameters, batch)[1], after


def _optimizer_state(
    optimizer: Optimizer, before: TrainingState, after: TrainingState, row: int
) -> dict[str, Floats]:
    if optimizer.columns is None or after.optimizer_state is None:
        return {}
    columns = optimizer.columns(before.optimizer_state, after.optimizer_state)
    return {title: values[row] for title, values in columns.items()}


def step_update(frame: Frame, class_index: int) -> StepUpdate:
    row, before = frame.row_of(class_index), frame.state
    with np.errstate(over="ignore", invalid="ignore"):
        gradient, after = _next_step(frame)
        optimizer_state = _optimizer_state(frame.settings.update_rule, before, after, row)
    return StepUpdate(before.parameters[row], gradient[row], after.parameters[row], optimizer_state)


@dataclass(frozen=True, eq=False)
class StepBreakdown:
    """The values in the next step for one point and one row of parameters, on the mapped features.

    The last entry of `inputs` and `now` is for the bias. `score_gradient` is ∂L/∂z, and
    `probability_gradient` is ∂L/∂ŷ. `scores` has every row's z.
    """

    inputs: Floats
    y: int
    z: float
    scores: Floats
    log_odds: float
    predicted: float
    loss: float
    score_gradient: float
    probability_gradient: float
    now: Floats


def _probability_gradient(frame: Frame, fit: Fit, z: Floats, y: Flags, class_index: int) -> float:
    """Return ∂L/∂z over ∂ŷ/∂z. A sigmoid's score is limited, so that neither rounds to 0."""
    family = fit.model.family
    z = z if family is SOFTMAX else z.clip(-MAX_SCORE, MAX_SCORE)
    _, score_gradients = frame.problem.objective.loss_form.evaluate(z, y)
    with np.errstate(all="ignore"):
        slope = sigmoid_slope(family.log_odds(z, class_index))
        return float(score_gradients[frame.row_of(class_index), 0] / slope[0])


def step_breakdown(frame: Frame, fit: Fit, point: int, class_index: int) -> StepBreakdown:
    family, dataset = fit.model.family, frame.dataset
    row = frame.row_of(class_index)
    z, y = fit.scores_of([point]), family.targets(dataset.labels[[point]], len(dataset.slots))
    losses, score_gradients = frame.problem.objective.loss_form.evaluate(z, y)
    return StepBreakdown(
        inputs=frame.feature_map.inputs(dataset.X[[point]])[:, 0],
        y=int(y[row, 0]),
        z=float(z[row, 0]),
        scores=z[:, 0],
        log_odds=float(family.log_odds(z, class_index)[0]),
        predicted=float(family.raw_probabilities(z)[class_index, 0]),
        loss=float(losses.sum() if family is SOFTMAX else losses[row, 0]),
        score_gradient=float(score_gradients[row, 0]),
        probability_gradient=_probability_gradient(frame, fit, z, y, class_index),
        now=frame.state.parameters[row],
    )
