"""What training minimises: the mean loss plus the penalties, and its derivatives."""

from collections import deque
from dataclasses import dataclass, field, fields, replace

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints, ReadOnlyArrays, read_only
from lrviz.core.caching import cache_latest, cached_property
from lrviz.core.families import OVR, SOFTMAX, Family
from lrviz.core.losses import CROSS_ENTROPY
from lrviz.core.mean import (
    LARGE_BLOCK,
    BlockGenerator,
    PointMean,
    blocks,
    hessian_block_size,
    run_to_end,
    scoring_block_size,
)

# The fast paths for cross-entropy need more than MIN_FAST_POINTS points, and scores of at most
# MAX_FAST_SCORE.
MIN_FAST_POINTS = 1000
MAX_FAST_SCORE = 100.0
# The fast path subtracts two large sums, which would lose digits of a loss smaller than this.
MIN_FAST_LOSS = 0.05


@cache_latest
def _latest_scores(objective: "Objective", parameters: bytes) -> Floats:
    return read_only(np.frombuffer(parameters)[None] @ objective.inputs)


@dataclass(frozen=True, eq=False)
class Objective(ReadOnlyArrays):
    """The function that training minimises: J = mean loss + l1·‖w‖₁ + ½·l2·‖w‖².

    `inputs` is (terms + 1, m) with a last row of 1, and `targets` is (R, m). Without `has_bias`,
    b is fixed, so its derivatives are 0. With `counts`, each point stands for that many cases. A
    batch lists cases, so training goes as it would if every case were a point.
    """

    family: Family
    inputs: Floats
    targets: Flags
    l2: float = 0.0
    l1: float = 0.0
    loss: str = CROSS_ENTROPY
    has_bias: bool = True
    sample_weight: Floats | None = None
    counts: Ints | None = None

    @cached_property
    def mean(self) -> PointMean:
        weights = self.sample_weight
        if self.counts is not None:
            counts = self.counts.astype(float)
            weights = read_only(counts if weights is None else counts * weights)
        return PointMean(self.point_count if weights is None else float(weights.sum()), weights)

    @cached_property
    def point_count(self) -> int:
        return self.inputs.shape[1]

    @cached_property
    def case_count(self) -> int:
        return self.point_count if self.counts is None else int(self._case_ends[-1:].sum())

    @cached_property
    def _case_ends(self) -> Ints:
        return np.cumsum(self.counts if self.counts is not None else [])

    def points_of(self, cases: Ints) -> Ints:
        """Return the index of the point that each case belongs to."""
        return cases if self.counts is None else self._case_ends.searchsorted(cases, "right")

    @property
    def is_log_loss(self) -> bool:
        """Whether J is just the mean of −ln P(true class)."""
        is_plain = not (self.l1 or self.l2) and self.sample_weight is None
        return is_plain and self.loss == CROSS_ENTROPY and self.family is not OVR

    def points(self, batch: Ints | None) -> tuple[Floats, Flags, PointMean]:
        """Return the inputs, the targets and the mean of a batch, or of all points for None."""
        if batch is None:
            return self.inputs, self.targets, self.mean
        rows, mean = self.points_of(batch), PointMean(len(batch))
        if self.sample_weight is not None:
            # This estimates the mean over all cases, so heavy points still count for more.
            share = len(batch) / self.case_count
            mean = PointMean(share * self.mean.total, self.sample_weight[rows])
        return self.inputs.take(rows, 1), self.targets.take(rows, 1), mean

    def on_subset(self, rows: Ints) -> "Objective":
        names = "inputs", "targets", "sample_weight", "counts"
        arrays = {name: array for name in names if (array := getattr(self, name)) is not None}
        return replace(self, **{name: array.take(rows, -1) for name, array in arrays.items()})

    def penalty(self, parameters: Floats) -> Floats:
        """Return the penalty of one set of parameters, or of each in a stack. Biases have none."""
        w = parameters[..., :-1]
        return (self.l1 * np.abs(w) + 0.5 * self.l2 * w * w).sum(axis=(-2, -1))

    def value_and_gradient(
        self, parameters: Floats, batch: Ints | None = None
    ) -> tuple[float, Floats]:
        """Return J and its gradient, over the batch or over all points.

        ‖w‖₁ has no gradient at 0, so its part of a step is left to `soft_threshold`.
        """
        return run_to_end(self.evaluate_by_blocks(parameters, batch))

    def evaluate_by_blocks(
        self, parameters: Floats, batch: Ints | None = None
    ) -> BlockGenerator[tuple[float, Floats]]:
        """Compute `value_and_gradient`, and yield after each block of points."""
        if batch is None and self._suits_fast_path(parameters):
            evaluate = self._fast_softmax if self.family is SOFTMAX else self._fast_binary
            loss, gradient = yield from evaluate(parameters)
            return self.penalised(parameters, loss, gradient)
        inputs, targets, whole_mean = self.points(batch)
        loss, gradient = 0.0, np.zeros(parameters.shape)
        size = scoring_block_size(*parameters.shape)
        for block in blocks(inputs.shape[1], len(parameters), size):
            x, y, mean = inputs[:, block], targets[:, block], whole_mean.for_block(block)
            losses, score_gradient = self.family.losses[self.loss](parameters @ x, y)
            loss += mean.of_sum(losses)
            gradient += mean.of_products(score_gradient, x)
            yield
        return self.penalised(parameters, loss, gradient)

    def penalised(self, parameters: Floats, loss: float, gradient: Floats) -> tuple[float, Floats]:
        """Turn a mean loss and its gradient into J and its gradient. `gradient` is modified."""
        if self.l2 or self.l1:
            loss += float(self.penalty(parameters))
            gradient[:, :-1] += self.l2 * parameters[:, :-1]
        if not self.has_bias:
            gradient[:, -1] = 0
        return loss, read_only(gradient)

    @cached_property
    def largest_inputs(self) -> Floats:
        """The largest magnitude of each term."""
        return np.maximum(self.inputs.max(axis=1), -self.inputs.min(axis=1))

    @cached_property
    def _target_products(self) -> Floats:
        """Each block's part of the mean of y·xᵀ, which does not depend on the parameters."""
        parts = []
        for block in blocks(self.point_count, len(self.targets)):
            y = self.targets[:, block].astype(float)
            parts.append(self.mean.for_block(block).of_products(y, self.inputs[:, block]))
        return np.array(parts)

    def _suits_fast_path(self, parameters: Floats) -> bool:
        if self.family is OVR or self.loss != CROSS_ENTROPY:
            return False
        is_large = self.point_count > MIN_FAST_POINTS
        return is_large and (np.abs(parameters) @ self.largest_inputs).max() <= MAX_FAST_SCORE

    @cached_property
    def _signs(self) -> Floats:
        """−1 where y is 1, and 1 where y is 0."""
        return 1.0 - 2.0 * self.targets

    def binary_scores(self, parameters: Floats) -> Floats:
        """Return z, (1, m). It is cached, because counting the errors needs it after a step."""
        return _latest_scores(self, parameters.tobytes())

    def _fast_binary(self, parameters: Floats) -> BlockGenerator[tuple[float, Floats]]:
        """Compute the mean loss and its gradient with fewer passes over each block.

        With e = exp(sign·z), the loss is ln(1 + e), and ŷ − y is sign·e / (1 + e).
        """
        z, loss, gradient = self.binary_scores(parameters), 0.0, np.zeros(parameters.shape)
        # NumPy releases the GIL during a large block, so the window can draw meanwhile.
        for block in blocks(self.point_count, 1, LARGE_BLOCK):
            x, signs, mean = (
                self.inputs[:, block],
                self._signs[:, block],
                self.mean.for_block(block),
            )
            powers = z[:, block] * signs
            np.exp(powers, out=powers)
            scratch = np.log1p(powers)
            loss += mean.of_sum(scratch)
            powers /= np.add(powers, 1, out=scratch)
            powers *= signs
            gradient += mean.of_products(powers, x)
            yield
        return loss, gradient

    def _fast_softmax(self, parameters: Floats) -> BlockGenerator[tuple[float, Floats]]:
        """Compute the mean loss and its gradient with fewer passes over each block.

        The loss is mean(ln Σ exp z) − mean(y·z), and the gradient is mean(P·xᵀ) − mean(y·xᵀ).
        """
        products, ones = self._target_products, np.ones(len(parameters))
        true_scores = (products.reshape(len(products), -1) @ parameters.ravel()).tolist()
        loss, gradient = 0.0, -products.sum(axis=0)
        for index, block in enumerate(blocks(self.point_count, len(parameters))):
            x, mean = self.inputs[:, block], self.mean.for_block(block)
            powers = parameters @ x
            np.exp(powers, out=powers)
            total = ones @ powers
            # Dividing either array by the total gives P·xᵀ, so the smaller one is divided.
            factors = (powers, x / total) if len(x) <= len(powers) else (powers / total, x)
            gradient += mean.of_products(*factors)
            part = mean.of_sum(np.log(total)) - true_scores[index]
            if part < MIN_FAST_LOSS * len(total) / self.point_count:
                part = mean.of_sum(np.log(total / (ones @ (powers * self.targets[:, block]))))
            loss += part
            yield
        return loss, gradient

    def soft_threshold(self, parameters: Floats, step_size: Floats | float) -> Floats:
        """Take L1's proximal step: move each weight toward 0 by step_size·l1, but not past 0."""
        threshold = np.broadcast_to(step_size * self.l1, parameters.shape).copy()
        threshold[:, -1] = 0
        return parameters - parameters.clip(-threshold, threshold)

    def subgradient(self, parameters: Floats, gradient: Floats) -> Floats:
        """Return the gradient with L1's part added. It is 0 at a minimum, even at a zero weight."""
        if not self.l1:
            return gradient
        with_l1 = gradient + self.l1 * np.sign(parameters)
        with_l1[:, -1] = gradient[:, -1]
        return np.where(parameters == 0, self.soft_threshold(gradient, 1.0), with_l1)

    def max_abs_gradient(self, parameters: Floats, gradient: Floats) -> float:
        """Return the largest absolute gradient entry, which is 0 at a minimum."""
        return float(np.abs(self.subgradient(parameters, gradient)).max())

    def hessian(self, parameters: Floats, inputs: Floats | None = None) -> Floats:
        """Return the Hessian of J for cross-entropy, with the parameters flattened row by row.

        The derivatives are with respect to weights on `inputs`, by default the training inputs.
        """
        inputs = self.inputs if inputs is None else inputs
        hessian: Floats = np.zeros(2 * parameters.shape)
        size = hessian_block_size(*parameters.shape)
        for block in blocks(self.point_count, len(parameters), size):
            z, share = parameters @ self.inputs[:, block], self.mean.for_block(block).shares()
            hessian += self.family.hessian(z, inputs[:, block], share)
        if not self.has_bias:
            hessian[:, -1] = hessian[..., -1] = 0
        penalty = np.full(parameters.shape, float(self.l2))
        penalty[:, -1] = 0
        hessian = hessian.reshape(parameters.size, -1)
        hessian.flat[:: parameters.size + 1] += penalty.ravel()  # The diagonal.
        return hessian


@dataclass(frozen=True, eq=False)
class CachingObjective(Objective):
    """An Objective that remembers its last two results over all points. It belongs to one run.

    The loss history, the next step and Newton's line search often ask for the same parameters.
    """

    _latest: deque[tuple[bytes, tuple[float, Floats]]] = field(
        default_factory=lambda: deque(maxlen=2), init=False
    )

    # The objective that this was made from. It keeps the results that depend only on the points.
    source: Objective = field(kw_only=True)

    @staticmethod
    def of(objective: Objective) -> "CachingObjective":
        source = objective.source if isinstance(objective, CachingObjective) else objective
        values = (getattr(source, each.name) for each in fields(Objective))
        return CachingObjective(*values, source=source)

    @cached_property
    def largest_inputs(self) -> Floats:
        return self.source.largest_inputs

    @cached_property
    def _target_products(self) -> Floats:
        return self.source._target_products

    @cached_property
    def _signs(self) -> Floats:
        return self.source._signs

    def binary_scores(self, parameters: Floats) -> Floats:
        return self.source.binary_scores(parameters)

    def value_and_gradient(
        self, parameters: Floats, batch: Ints | None = None
    ) -> tuple[float, Floats]:
        if batch is not None:
            return super().value_and_gradient(parameters, batch)
        key = parameters.tobytes()
        result = dict(self._latest).get(key)
        if result is None:
            result = super().value_and_gradient(parameters)
            self._latest.append((key, result))
        return result
