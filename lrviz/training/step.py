"""The pure step function. Training, replay and the Step panel share it, so they agree exactly."""

from typing import NamedTuple

import numpy as np

from lrviz.core.accelerators import sgd
from lrviz.core.arrays import Floats, Ints, read_only
from lrviz.core.objective import Objective
from lrviz.core.optimizers import gd
from lrviz.core.optimizers.base import Evaluation, OptimizerState, Update
from lrviz.core.rng import epoch_order
from lrviz.training.settings import Settings


class TrainingState(NamedTuple):
    """The values that a step changes. `taken` counts the points used in the current epoch."""

    parameters: Floats
    step: int = 0
    epoch: int = 0
    taken: int = 0
    points_seen: int = 0
    optimizer_state: OptimizerState | None = None

    def epochs(self, point_count: int) -> float:
        return self.epoch + self.taken / max(point_count, 1)


class StepResult(NamedTuple):
    """The state after some steps, and the loss of each step's own points before it."""

    state: TrainingState
    batch_losses: list[float]


def _next_points(state: TrainingState, count: int, point_count: int, settings: Settings) -> Ints:
    """Return the indices of the next `count` points, or fewer at the end of an epoch."""
    stop = min(state.taken + count, point_count)
    if settings.shuffle:
        return epoch_order(settings.seed, state.epoch, point_count)[state.taken : stop]
    return np.arange(state.taken, stop)


def next_batch(state: TrainingState, point_count: int, settings: Settings) -> Ints | None:
    """Return the next step's points, or None for all. An epoch's last batch may be short."""
    size = settings.points_per_step
    return None if size is None else _next_points(state, size, point_count, settings)


def has_multi_step(objective: Objective, settings: Settings) -> bool:
    """Whether the accelerator for SGD applies, which takes many steps in one call."""
    is_sgd = settings.points_per_step == 1 and settings.update_rule.is_gradient_descent
    return is_sgd and sgd.supports(objective)


def _update(
    state: TrainingState, objective: Objective, settings: Settings, batch: Ints | None
) -> tuple[Update, float]:
    """Return the optimizer's update from that batch, and the batch's loss before it."""
    rate = settings.rate_at(state.step)
    is_small = (objective.point_count if batch is None else len(batch)) <= gd.MAX_TEXTBOOK_POINTS
    if is_small and settings.update_rule.is_gradient_descent and objective.loss.is_cross_entropy:
        parameters, loss = gd.gradient_descent_step(objective, state.parameters, batch, rate)
        return Update(parameters, rate), loss
    loss, gradient = objective.value_and_gradient(state.parameters, batch)
    evaluation = Evaluation(objective, state.parameters, loss, gradient)
    return settings.update_rule.update(evaluation, state.optimizer_state, rate), loss


def step(
    state: TrainingState, objective: Objective, settings: Settings, max_steps: int = 1
) -> StepResult:
    """Take one step, or up to `max_steps` where `has_multi_step`. The results are the same."""
    m = objective.case_count
    if has_multi_step(objective, settings):
        order = _next_points(state, max_steps, m, settings)
        rates = [float(settings.learning_rate)] * len(order)
        if settings.decay:
            rates = [float(settings.rate_at(state.step + index)) for index in range(len(order))]
        parameters, losses = sgd.sgd_steps(objective, state.parameters, order, rates)
        used, optimizer_state = len(order), None
    else:
        batch = next_batch(state, m, settings)
        (parameters, step_size, optimizer_state), loss = _update(state, objective, settings, batch)
        if objective.l1:
            parameters = objective.soft_threshold(parameters, step_size)
        if optimizer_state:
            read_only(optimizer_state.averages)
        used = m if batch is None else len(batch)
        losses = [loss]

    finished_epochs, taken = divmod(state.taken + used, m)
    epoch, points_seen = state.epoch + finished_epochs, state.points_seen + used
    after = TrainingState(
        read_only(parameters), state.step + len(losses), epoch, taken, points_seen, optimizer_state
    )
    return StepResult(after, losses)
