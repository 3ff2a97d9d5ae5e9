"""One pure step. Training, replay and the Step panel all call it, so they agree bit for bit."""

from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.core.moves import Memory, Slope
from lrviz.core.objective import Objective
from lrviz.core.optimizers import OPTIMIZERS, epoch_order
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
    """The state after a step, and the loss and gradient of the step's own points before it."""

    state: State
    batch_loss: float
    gradient: Floats


def next_batch(state: State, point_count: int, settings: Settings) -> Ints | None:
    """The points that the next step uses; None for all. An epoch's last batch may be short."""
    size = settings.points_per_step
    if size is None:
        return None
    stop = min(state.taken + size, point_count)
    if settings.shuffle:
        return epoch_order(settings.seed, state.epoch, point_count)[state.taken : stop]
    return np.arange(state.taken, stop)


def step(state: State, objective: Objective, settings: Settings) -> Update:
    m = objective.point_count
    batch = next_batch(state, m, settings)
    loss, gradient = objective.value_and_gradient(state.parameters, batch)
    slope = Slope(objective, state.parameters, loss, gradient)
    move = OPTIMIZERS[settings.optimizer].update(slope, state.memory, settings.learning_rate)
    parameters = objective.shrink(move.parameters, move.reach) if objective.l1 else move.parameters

    used = m if batch is None else len(batch)
    finished_epochs, taken = divmod(state.taken + used, m)
    epoch, points_seen = state.epoch + finished_epochs, state.points_seen + used
    after = State(parameters, state.step + 1, epoch, taken, points_seen, move.memory)
    return Update(after, loss, gradient)
