"""One pure step. Training, replay and the Step panel all call it, so they agree bit for bit."""

from typing import NamedTuple

import numpy as np

from lrviz.core import single_points
from lrviz.core.arrays import Floats, Ints
from lrviz.core.chance import epoch_order
from lrviz.core.moves import Memory, Slope
from lrviz.core.objective import Objective
from lrviz.core.optimizers import OPTIMIZERS
from lrviz.core.optimizers.gd import descend
from lrviz.training.settings import Settings


class State(NamedTuple):
    """All that a step changes. `taken` counts the points used so far in the current epoch."""

    parameters: Floats
    step: int = 0
    epoch: int = 0
    taken: int = 0
    points_seen: int = 0
    memory: Memory | None = None

    def epochs(self, point_count: int) -> float:
        return self.epoch + self.taken / max(point_count, 1)


class Update(NamedTuple):
    """The state after some steps, and the loss of each step's own points before it."""

    state: State
    batch_losses: list[float]


def _next_points(state: State, count: int, point_count: int, settings: Settings) -> Ints:
    """No further than the end of the epoch."""
    stop = min(state.taken + count, point_count)
    if settings.shuffle:
        return epoch_order(settings.seed, state.epoch, point_count)[state.taken : stop]
    return np.arange(state.taken, stop)


def next_batch(state: State, point_count: int, settings: Settings) -> Ints | None:
    """The points that the next step uses; None for all. An epoch's last batch may be short."""
    size = settings.points_per_step
    return None if size is None else _next_points(state, size, point_count, settings)


def can_leap(objective: Objective, settings: Settings) -> bool:
    """Whether several steps at once cost less than one at a time."""
    is_plain = OPTIMIZERS[settings.optimizer].update is descend
    return settings.points_per_step == 1 and is_plain and single_points.suits(objective)


def step(state: State, objective: Objective, settings: Settings, most: int = 1) -> Update:
    """One step, or up to `most` if it `can_leap`. That changes no number."""
    m, rate = objective.point_count, settings.learning_rate
    if can_leap(objective, settings):
        order = _next_points(state, most, m, settings)
        parameters, losses = single_points.descend_singly(objective, state.parameters, order, rate)
        used, memory = len(order), None
    else:
        batch = next_batch(state, m, settings)
        loss, gradient = objective.value_and_gradient(state.parameters, batch)
        slope = Slope(objective, state.parameters, loss, gradient)
        parameters, reach, memory = OPTIMIZERS[settings.optimizer].update(slope, state.memory, rate)
        parameters = objective.shrink(parameters, reach) if objective.l1 else parameters
        used, losses = m if batch is None else len(batch), [loss]

    finished_epochs, taken = divmod(state.taken + used, m)
    epoch, points_seen = state.epoch + finished_epochs, state.points_seen + used
    after = State(parameters, state.step + len(losses), epoch, taken, points_seen, memory)
    return Update(after, losses)
