"""The Objective, computed a block of points at a time, and with its latest results kept."""

from collections import deque
from dataclasses import dataclass, field, fields
from functools import partial

import numpy as np

from lrviz.core.accelerators.blocks import BlockGenerator, Blocks, Pass, add_each, pass_blocks
from lrviz.core.accelerators.threads import one_blas_thread
from lrviz.core.arrays import Flags, Floats, Ints
from lrviz.core.caching import cached_property
from lrviz.core.families import SOFTMAX
from lrviz.core.mean import PointMean
from lrviz.core.objective import Objective

# The fast path needs more than MIN_FAST_POINTS points, and scores of at most MAX_FAST_SCORE.
MIN_FAST_POINTS = 1000
MAX_FAST_SCORE = 170.0
# This many sums of exponentials can then be multiplied without overflow.
FACTORS = 4
# The fast path subtracts two large sums, which would lose digits of a smaller loss.
MIN_FAST_LOSS = 1e-3


def _mean_log(values: Floats, mean: PointMean) -> float:
    if mean.sample_weight is None and values.size % FACTORS == 0:
        values = values.reshape(FACTORS, -1).prod(axis=0)  # ln a + ln b = ln ab, and ln is slow.
    return mean.of_sum(np.log(values))


@dataclass(frozen=True, eq=False)
class BlockedObjective(Objective):
    """An Objective that works on blocks of points, on all cores."""

    @property
    def uncached(self) -> "BlockedObjective":
        """The objective that keeps the results that depend only on the points."""
        return self

    @one_blas_thread
    def value_and_gradient(
        self, parameters: Floats, batch: Ints | None = None
    ) -> tuple[float, Floats]:
        if (self.point_count if batch is None else len(batch)) <= MIN_FAST_POINTS:
            return super().value_and_gradient(parameters, batch)
        return self.penalised(parameters, *self._loss_pass(parameters, batch).run())

    def evaluate_by_blocks(self, parameters: Floats) -> BlockGenerator[tuple[float, Floats]]:
        """Compute `value_and_gradient`, and yield after each block of points."""
        loss, gradient = yield from self._loss_pass(parameters, None).by_blocks()
        return self.penalised(parameters, loss, gradient)

    def hessian(self, parameters: Floats, inputs: Floats | None = None) -> Floats:
        terms = self.inputs if inputs is None else inputs

        def part(block: slice) -> Floats:
            z, share = parameters @ self.inputs[:, block], self.mean.for_block(block).shares()
            return self.family.hessian(z, terms[:, block], share)

        return Pass(part, self.hessian_blocks(is_joint=self.family is SOFTMAX)).run()

    def hessian_blocks(self, is_joint: bool, problems: int = 1) -> Blocks:
        """The blocks of a Pass that has a matrix for each pair of rows, or else for each row."""
        rows = len(self.targets)
        matrices = rows * (rows - 1) // 2 if is_joint else rows
        return pass_blocks(self.point_count, problems * rows, len(self.inputs), problems * matrices)

    @cached_property
    def blocks(self) -> Blocks:
        """The blocks of a Pass that computes scores."""
        return pass_blocks(self.point_count, len(self.targets), len(self.inputs))

    @cached_property
    def largest_inputs(self) -> Floats:
        def part(block: slice) -> Floats:
            x = self.inputs[:, block]
            return np.maximum(x.max(axis=1), -x.min(axis=1))

        return Pass[Floats](part, self.blocks, np.maximum).run()

    def _loss_pass(self, parameters: Floats, batch: Ints | None) -> Pass[tuple[float, Floats]]:
        if batch is None and self.point_count > MIN_FAST_POINTS and self.loss.is_cross_entropy:
            rows = parameters[1:] - parameters[0] if self.family is SOFTMAX else parameters
            if (np.abs(rows) @ self.largest_inputs).max() <= MAX_FAST_SCORE:
                return Pass(partial(self._fast_part, parameters, rows), self.blocks, add_each)
        points = self.points(batch)
        parts = pass_blocks(points[0].shape[1], *parameters.shape)
        return Pass(partial(self._part, parameters, points), parts, add_each)

    def _part(
        self, parameters: Floats, points: tuple[Floats, Flags, PointMean], block: slice
    ) -> tuple[float, Floats]:
        x, y, mean = points[0][:, block], points[1][:, block], points[2].for_block(block)
        losses, score_gradient = self.loss_form.evaluate(parameters @ x, y)
        return mean.of_sum(losses), mean.of_products(score_gradient, x)

    @cached_property
    def _target_products(self) -> dict[int, Floats]:
        """Each block's part of the mean of y·xᵀ, by its start. It is filled in on first use."""
        return {}

    def _fast_part(self, parameters: Floats, rows: Floats, block: slice) -> tuple[float, Floats]:
        """Compute one block's part of the cross-entropy and its gradient with fewer operations.

        With t = 1 + Σ exp z, the loss is mean(ln t) − mean(y·z), and the gradient is
        mean(exp z / t · xᵀ) − mean(y·xᵀ). For softmax, `rows` are relative to the first class,
        which is the 1. Otherwise each row has its own t.
        """
        x, mean = self.inputs[:, block], self.mean.for_block(block)
        if (products := self._target_products.get(block.start)) is None:
            y = self.targets[-len(rows) :, block].astype(float)
            products = self._target_products[block.start] = mean.of_products(y, x)
        is_softmax = self.family is SOFTMAX
        powers = rows @ x
        np.exp(powers, out=powers)
        total = (np.ones(len(rows)) @ powers if is_softmax else powers) + 1
        loss = _mean_log(total, mean) - float(np.vdot(rows, products))
        if loss < MIN_FAST_LOSS * x.shape[1] / self.point_count:
            return self._part(parameters, self.points(None), block)
        # Dividing either array by the total gives the same product, so the smaller is divided.
        if is_softmax and len(x) < len(rows):
            x = x / total
        else:
            powers /= total
        gradient = mean.of_products(powers, x) - products
        return loss, np.vstack([-gradient.sum(axis=0), gradient]) if is_softmax else gradient


@dataclass(frozen=True, eq=False)
class CachingObjective(BlockedObjective):
    """An Objective that remembers its last two results over all points. It belongs to one run.

    The loss history, the next step and Newton's line search often ask for the same parameters.
    """

    _latest: deque[tuple[bytes, tuple[float, Floats]]] = field(
        default_factory=lambda: deque(maxlen=2), init=False
    )

    source: BlockedObjective = field(kw_only=True)

    @property
    def uncached(self) -> BlockedObjective:
        return self.source

    @staticmethod
    def of(objective: BlockedObjective) -> "CachingObjective":
        source = objective.uncached
        values = (getattr(source, each.name) for each in fields(Objective))
        return CachingObjective(*values, source=source)

    def on_subset(self, rows: Ints) -> "CachingObjective":
        return CachingObjective.of(self.source.on_subset(rows))

    @cached_property
    def largest_inputs(self) -> Floats:
        return self.source.largest_inputs

    @cached_property
    def _target_products(self) -> dict[int, Floats]:
        return self.source._target_products

    def remember(self, parameters: Floats, value: float, gradient: Floats) -> None:
        self._latest.append((parameters.tobytes(), (value, gradient)))

    def value_and_gradient(
        self, parameters: Floats, batch: Ints | None = None
    ) -> tuple[float, Floats]:
        if batch is not None:
            return super().value_and_gradient(parameters, batch)
        result = dict(self._latest).get(parameters.tobytes())
        if result is None:
            result = super().value_and_gradient(parameters)
            self.remember(parameters, *result)
        return result
