"""The Objective, computed a block of points at a time, and with its latest results kept."""

from collections import deque
from dataclasses import dataclass, field, fields

import numpy as np

from lrviz.core.accelerators.blocks import (
    LARGE_BLOCK,
    BlockGenerator,
    blocks,
    hessian_block_size,
    run_to_end,
    scoring_block_size,
)
from lrviz.core.arrays import Floats, Ints
from lrviz.core.caching import cached_property
from lrviz.core.families import OVR, SOFTMAX
from lrviz.core.objective import Objective

# The fast paths need more than MIN_FAST_POINTS points, and scores of at most MAX_FAST_SCORE.
MIN_FAST_POINTS = 1000
MAX_FAST_SCORE = 100.0
# That of the softmax subtracts two large sums, which would lose digits of a smaller loss.
MIN_FAST_LOSS = 0.05


@dataclass(frozen=True, eq=False)
class BlockedObjective(Objective):
    """An Objective that works on blocks that fit in the processor's cache."""

    def value_and_gradient(
        self, parameters: Floats, batch: Ints | None = None
    ) -> tuple[float, Floats]:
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
            losses, score_gradient = self.loss_form.evaluate(parameters @ x, y)
            loss += mean.of_sum(losses)
            gradient += mean.of_products(score_gradient, x)
            yield
        return self.penalised(parameters, loss, gradient)

    def hessian(self, parameters: Floats, inputs: Floats | None = None) -> Floats:
        inputs = self.inputs if inputs is None else inputs
        hessian: Floats = np.zeros((*parameters.shape, *parameters.shape))
        size = hessian_block_size(*parameters.shape)
        for block in blocks(self.point_count, len(parameters), size):
            z, share = parameters @ self.inputs[:, block], self.mean.for_block(block).shares()
            hessian += self.family.hessian(z, inputs[:, block], share)
        return self.penalised_hessian(hessian)

    def _suits_fast_path(self, parameters: Floats) -> bool:
        is_large = self.point_count > MIN_FAST_POINTS
        if not (is_large and self.family is not OVR and self.loss.is_cross_entropy):
            return False
        return (np.abs(parameters) @ self.largest_inputs).max() <= MAX_FAST_SCORE

    @cached_property
    def _target_products(self) -> Floats:
        """Each block's part of the mean of y·xᵀ, which does not depend on the parameters."""
        parts = []
        for block in blocks(self.point_count, len(self.targets)):
            y = self.targets[:, block].astype(float)
            parts.append(self.mean.for_block(block).of_products(y, self.inputs[:, block]))
        return np.array(parts)

    @cached_property
    def _signs(self) -> Floats:
        """−1 where y is 1, and 1 where y is 0."""
        return 1.0 - 2.0 * self.targets

    def _fast_binary(self, parameters: Floats) -> BlockGenerator[tuple[float, Floats]]:
        """With e = exp(sign·z), the loss is ln(1 + e), and ŷ − y is sign·e / (1 + e)."""
        loss, gradient = 0.0, np.zeros(parameters.shape)
        # NumPy releases the GIL during a large block, so the window can draw meanwhile.
        for block in blocks(self.point_count, 1, LARGE_BLOCK):
            x, signs = self.inputs[:, block], self._signs[:, block]
            mean, powers = self.mean.for_block(block), parameters @ x
            powers *= signs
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


@dataclass(frozen=True, eq=False)
class CachingObjective(BlockedObjective):
    """An Objective that remembers its last two results over all points. It belongs to one run.

    The loss history, the next step and Newton's line search often ask for the same parameters.
    """

    _latest: deque[tuple[bytes, tuple[float, Floats]]] = field(
        default_factory=lambda: deque(maxlen=2), init=False
    )

    # The objective that this was made from. It keeps the results that depend only on the points.
    source: BlockedObjective = field(kw_only=True)

    @staticmethod
    def of(objective: BlockedObjective) -> "CachingObjective":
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
