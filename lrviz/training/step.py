"""One pure step. Training and replay both call it, so they agree bit for bit."""

from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.core.dataset import Dataset
from lrviz.core.objective import Objective
from lrviz.core.optimizers import OPTIMIZERS, epoch_order
from lrviz.core.scaling import Scaler
from lrviz.training.settings import Settings


class State(NamedTuple):
    """All that a step changes. `taken` counts the points used so far in the current epoch."""

    parameters: Floats
    step: int = 0
    epoch: int = 0
    taken: int = 0
    points_seen: int = 0

    def epochs(self, point_count: int) -> float:
        return self.epoch + self.taken / max(point_count, 1)


class Update(NamedTuple):
    """The state after a step, and the loss of the step's own points before it."""

    state: State
    batch_loss: float


def build_objective(dataset: Dataset, settings: Settings, scaler: Scaler) -> Objective:
    family = settings.family(len(dataset.slots))
    targets = family.targets(dataset.labels, len(dataset.slots))
    return Objective(family, scaler.inputs(dataset.X), targets, settings.l2)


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
    update = OPTIMIZERS[settings.optimizer].update
    parameters = update(objective, state.parameters, loss, gradient, settings.learning_rate)

    used = m if batch is None else len(batch)
    finished_epochs, taken = divmod(state.taken + used, m)
    after = State(
        parameters, state.step + 1, state.epoch + finished_epochs, taken, state.points_seen + used
    )
    return Update(after, loss)
