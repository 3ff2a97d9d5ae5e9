"""What training minimises: the mean loss plus the penalty, and its gradient."""

from dataclasses import dataclass

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints
from lrviz.core.families import Family

# Scores in a block. Larger arrays leave the processor's cache and cost page faults to allocate.
BLOCK_SCORES = 10_240


def _blocks(point_count: int, rows: int) -> list[slice]:
    size = BLOCK_SCORES // rows
    return [slice(start, start + size) for start in range(0, point_count, size)]


@dataclass(frozen=True, eq=False)
class Objective:
    """J = mean loss + ½·l2·‖w‖², for inputs x (n + 1, m) whose last row is 1 and targets (R, m)."""

    family: Family
    inputs: Floats
    targets: Flags
    l2: float = 0.0

    @property
    def point_count(self) -> int:
        return self.inputs.shape[1]

    def value_and_gradient(
        self, parameters: Floats, batch: Ints | None = None
    ) -> tuple[float, Floats]:
        """J and ∂J/∂parameters = mean[(ŷ − y)·x] + l2·w, over the batch or over every point."""
        inputs, targets = self.inputs, self.targets
        if batch is not None:
            inputs, targets = inputs.take(batch, axis=1), targets.take(batch, axis=1)
        m = inputs.shape[1]

        value, gradient = 0.0, np.zeros(parameters.shape)
        for block in _blocks(m, len(parameters)):
            x, y = inputs[:, block], targets[:, block]
            loss, error = self.family.loss_and_error(parameters @ x, y)
            value += loss
            gradient += error @ x.T
        value, gradient = value / m, gradient / m

        if self.l2:
            w = parameters[:, :-1]  # Biases are never penalised.
            value += 0.5 * self.l2 * float((w * w).sum())
            gradient[:, :-1] += self.l2 * w
        return value, gradient

    def hessian(self, parameters: Floats) -> Floats:
        """The second derivatives of J, with the parameters taken row by row."""
        hessian = np.zeros(2 * parameters.shape)
        for block in _blocks(self.point_count, len(parameters)):
            x = self.inputs[:, block]
            hessian += self.family.hessian(parameters @ x, x)
        penalty = np.full(parameters.shape, float(self.l2))
        penalty[:, -1] = 0
        return hessian.reshape(parameters.size, -1) / self.point_count + np.diag(penalty.ravel())
