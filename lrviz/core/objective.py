"""What training minimises: the mean loss plus the penalties, and its derivatives."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints
from lrviz.core.families import OVR, Family
from lrviz.core.losses import CROSS_ENTROPY
from lrviz.core.progress import check_cancelled

# Scores in a block. Larger arrays leave the processor's cache and cost page faults to allocate.
BLOCK_SCORES = 10_240
# NumPy is slow to broadcast along shorter rows.
MIN_BLOCK = 4096


def block_size(rows: int) -> int:
    return max(BLOCK_SCORES // rows, MIN_BLOCK)


def blocks(point_count: int, rows: int, size: int | None = None) -> Iterator[slice]:
    size = size or block_size(rows)
    for start in range(0, point_count, size):
        if start:
            check_cancelled()
        yield slice(start, min(start + size, point_count))


@dataclass(frozen=True, eq=False)
class Objective:
    """J = mean loss + l1·‖w‖₁ + ½·l2·‖w‖².

    Inputs x are (terms + 1, m) with a last row of 1, and targets (R, m). Without `has_bias`, b is
    no variable, so its derivatives are 0.
    """

    family: Family
    inputs: Floats
    targets: Flags
    l2: float = 0.0
    l1: float = 0.0
    loss: str = CROSS_ENTROPY
    has_bias: bool = True
    # The loss curve, the next step and Newton's line search all ask about the same parameters.
    _latest: deque[tuple[bytes, tuple[float, Floats]]] = field(
        default_factory=lambda: deque(maxlen=2), init=False
    )

    @property
    def point_count(self) -> int:
        return self.inputs.shape[1]

    @property
    def is_log_loss(self) -> bool:
        """Whether J is just the mean of −ln P(true class)."""
        return self.loss == CROSS_ENTROPY and self.family is not OVR and not (self.l1 or self.l2)

    def penalty(self, parameters: Floats) -> Floats:
        """Of one set of parameters, or of each in a stack. Biases are never penalised."""
        w = parameters[..., :-1]
        return (self.l1 * np.abs(w) + 0.5 * self.l2 * w * w).sum(axis=(-2, -1))

    def value_and_gradient(
        self, parameters: Floats, batch: Ints | slice | None = None
    ) -> tuple[float, Floats]:
        """J, and mean[∂L/∂z·x] + l2·w, over the batch or over every point.

        ‖w‖₁ has no gradient at 0, so it is left to `soft_threshold`.
        """
        if isinstance(batch, slice):
            return self._evaluate(parameters, self.inputs[:, batch], self.targets[:, batch])
        if batch is not None:
            return self._evaluate(
                parameters, self.inputs.take(batch, 1), self.targets.take(batch, 1)
            )
        key = parameters.tobytes()
        if (known := dict(self._latest).get(key)) is None:
            known = self._evaluate(parameters, self.inputs, self.targets)
            self._latest.append((key, known))
        return known

    def _evaluate(self, parameters: Floats, inputs: Floats, targets: Flags) -> tuple[float, Floats]:
        m, loss_function = inputs.shape[1], self.family.losses[self.loss]

        value, gradient = 0.0, np.zeros(parameters.shape)
        for block in blocks(m, len(parameters)):
            x, y = inputs[:, block], targets[:, block]
            losses, score_gradient = loss_function(parameters @ x, y)
            value += float(losses.sum())
            gradient += score_gradient @ x.T
        value, gradient = value / m, gradient / m

        if self.l2 or self.l1:
            value += float(self.penalty(parameters))
            gradient[:, :-1] += self.l2 * parameters[:, :-1]
        if not self.has_bias:
            gradient[:, -1] = 0
        return value, gradient

    def soft_threshold(self, parameters: Floats, step_size: Floats | float) -> Floats:
        """L1's step: each weight moves toward 0 by reach·l1, and stops there."""
        threshold = np.broadcast_to(step_size * self.l1, parameters.shape).copy()
        threshold[:, -1] = 0
        return parameters - parameters.clip(-threshold, threshold)

    def subgradient(self, parameters: Floats, gradient: Floats) -> Floats:
        """The gradient with L1's part added, so it is 0 at a minimum even where a weight is 0."""
        if not self.l1:
            return gradient
        pushed = gradient + self.l1 * np.sign(parameters)
        pushed[:, -1] = gradient[:, -1]
        return np.where(parameters == 0, self.soft_threshold(gradient, 1.0), pushed)

    def gradient_norm(self, parameters: Floats, gradient: Floats) -> float:
        """The largest gradient entry, which is 0 at a minimum."""
        return float(np.abs(self.subgradient(parameters, gradient)).max())

    def hessian(self, parameters: Floats, inputs: Floats | None = None) -> Floats:
        """The second derivatives of J for cross-entropy, with the parameters taken row by row.

        They are with respect to weights on `inputs`, which by default are those of training.
        """
        inputs = self.inputs if inputs is None else inputs
        hessian = np.zeros(2 * parameters.shape)
        for block in blocks(self.point_count, len(parameters)):
            hessian += self.family.hessian(parameters @ self.inputs[:, block], inputs[:, block])
        if not self.has_bias:
            hessian[:, -1] = hessian[..., -1] = 0
        penalty = np.full(parameters.shape, float(self.l2))
        penalty[:, -1] = 0
        return hessian.reshape(parameters.size, -1) / self.point_count + np.diag(penalty.ravel())
