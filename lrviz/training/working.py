"""The arithmetic of the next step, laid open. It calls the functions that train."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.core.families import SOFTMAX
from lrviz.core.optimizers import OPTIMIZERS
from lrviz.training.fit import Fit
from lrviz.training.frame import Frame
from lrviz.training.stage import LARGE
from lrviz.training.step import State, next_batch, step


def errors(frame: Frame, fit: Fit, points: Ints) -> Floats:
    """ŷ − y of those points, (R, points)."""
    family, class_count = fit.model.family, len(frame.dataset.slots)
    predicted = family.raw_probabilities(fit.scores_of(points))[family.row_classes(class_count)]
    return predicted - family.targets(frame.dataset.labels[points], class_count)


def log_factors(frame: Frame, fit: Fit) -> Floats:
    """ln P(y|x) of each training point."""
    rows = frame.stage.training_rows
    logs = fit.model.family.log_probabilities(fit.scores_of(rows))
    return logs[frame.dataset.labels[rows], np.arange(len(rows))]


def step_points(frame: Frame, fit: Fit) -> Ints:
    """The indices of those that the next step uses."""
    return frame.stage.training_rows if fit.batch is None else fit.batch


def shown_step_points(frame: Frame, fit: Fit) -> Ints:
    """The same, or a sample of them if the window would have to wait for all."""
    points = step_points(frame, fit)
    if not fit.is_sampled or len(points) <= LARGE:
        return points
    if fit.batch is not None:
        return fit.batch[: LARGE // 2]
    rows = frame.stage.sample.rows
    return rows[~frame.stage.held_out[rows]]


@lru_cache(maxsize=1)
def largest_error(frame: Frame, fit: Fit, class_index: int) -> int:
    """The index of that point, among those shown of the next step."""
    used = shown_step_points(frame, fit)
    return int(used[np.abs(errors(frame, fit, used)[frame.row_of(class_index)]).argmax()])


def shares(frame: Frame, fit: Fit, row: int) -> tuple[Ints, Floats]:
    """The next step's points as shown, and their parts (terms + 1, points) of its gradient."""
    points, count = shown_step_points(frame, fit), len(step_points(frame, fit))
    family, class_count = fit.model.family, len(frame.dataset.slots)
    targets = family.targets(frame.dataset.labels[points], class_count)
    _, slopes = family.losses[frame.settings.loss](fit.scores_of(points), targets)
    parts = slopes[row] * frame.stage.inputs.take(points, axis=1) / count
    parts[-1] *= frame.settings.bias
    return points, parts


@dataclass(frozen=True, eq=False)
class Working:
    """For one point and one row of parameters, in the coordinates trained in.

    `inputs`, `now`, `gradient` and `after` end with the bias's entry. `slope` is ∂L/∂z.
    `scores` has every row's z, and `memory` what the optimizer makes of the gradient, by name.
    """

    inputs: Floats
    y: int
    z: float
    scores: Floats
    log_odds: float
    predicted: float
    loss: float
    slope: float
    now: Floats
    gradient: Floats
    after: Floats
    memory: dict[str, Floats]


def _memory(optimizer: str, before: State, after: State, row: int) -> dict[str, Floats]:
    if after.memory is None:
        return {}
    columns = OPTIMIZERS[optimizer].columns(before.memory, after.memory)
    return {title: values[row] for title, values in columns.items()}


def work_through(frame: Frame, fit: Fit, point: int, class_index: int) -> Working:
    family, dataset = fit.model.family, frame.dataset
    row = frame.row_of(class_index)
    z, y = fit.scores_of([point]), family.targets(dataset.labels[[point]], len(dataset.slots))
    losses, slopes = family.losses[frame.settings.loss](z, y)
    with np.errstate(over="ignore", invalid="ignore"):
        update = step(frame.state, frame.stage.objective, frame.settings)
        batch = next_batch(frame.state, frame.stage.size, frame.settings)
        _, gradient = frame.stage.objective.value_and_gradient(frame.state.parameters, batch)
        memory = _memory(frame.settings.optimizer, frame.state, update.state, row)
    return Working(
        inputs=frame.scaler.inputs(dataset.X[[point]])[:, 0],
        y=int(y[row, 0]),
        z=float(z[row, 0]),
        scores=z[:, 0],
        log_odds=float(family.log_odds(z, class_index)[0]),
        predicted=float(family.raw_probabilities(z)[class_index, 0]),
        loss=float(losses.sum() if family is SOFTMAX else losses[row, 0]),
        slope=float(slopes[row, 0]),
        now=frame.state.parameters[row],
        gradient=gradient[row],
        after=update.state.parameters[row],
        memory=memory,
    )
