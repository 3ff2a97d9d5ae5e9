"""What training minimises: the mean loss plus the penalties, and its derivatives."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints, ReadOnlyArrays, read_only
from lrviz.core.caching import cached_property
from lrviz.core.families import OVR, Family
from lrviz.core.losses import cross_entropy
from lrviz.core.losses.base import Loss, LossForm
from lrviz.core.mean import PointMean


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
    loss: Loss = cross_entropy.LOSS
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

    @cached_property
    def is_weight(self) -> Flags:
        """Which entries of a row of parameters are weights. The last is the bias."""
        return np.arange(len(self.inputs)) < len(self.inputs) - 1

    @property
    def loss_form(self) -> LossForm:
        return self.family.form_of(self.loss)

    @property
    def is_maximum_likelihood(self) -> bool:
        """Whether minimising J maximises the likelihood, with no penalty and no class weights."""
        is_modified = self.l1 or self.l2 or self.sample_weight is not None
        return self.loss.is_cross_entropy and not is_modified

    @property
    def has_log_loss(self) -> bool:
        """Whether J, apart from its penalty, is the plain mean of −ln P(true class)."""
        is_plain = self.loss.is_cross_entropy and self.sample_weight is None
        return is_plain and self.family is not OVR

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

    def on_subset(self, rows: Ints) -> Self:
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
        x, y, mean = self.points(batch)
        losses, score_gradient = self.loss_form.evaluate(parameters @ x, y)
        return self.penalised(parameters, mean.of_sum(losses), mean.of_products(score_gradient, x))

    def penalised(self, parameters: Floats, loss: float, gradient: Floats) -> tuple[float, Floats]:
        """Turn a mean loss and its gradient into J and its gradient. `gradient` is modified."""
        if self.l2 or self.l1:
            loss += float(self.penalty(parameters))
        return loss, self.penalised_gradient(parameters, gradient)

    def penalised_gradient(self, parameters: Floats, gradient: Floats) -> Floats:
        if self.l2:
            gradient[..., :-1] += self.l2 * parameters[..., :-1]
        if not self.has_bias:
            gradient[..., -1] = 0
        return read_only(gradient)

    @cached_property
    def largest_inputs(self) -> Floats:
        """The largest magnitude of each term."""
        return np.maximum(self.inputs.max(axis=1), -self.inputs.min(axis=1))

    def soft_threshold(self, parameters: Floats, step_size: Floats | float) -> Floats:
        """Take L1's proximal step: move each weight toward 0 by step_size·l1, but not past 0."""
        threshold = step_size * self.l1 * self.is_weight
        return parameters - parameters.clip(-threshold, threshold)

    def subgradient(self, parameters: Floats, gradient: Floats) -> Floats:
        """Return the gradient with L1's part added. It is 0 at a minimum, even at a zero weight."""
        if not self.l1:
            return gradient
        with_l1 = gradient + self.l1 * self.is_weight * np.sign(parameters)
        return np.where(parameters == 0, self.soft_threshold(gradient, 1.0), with_l1)

    def max_abs_gradient(self, parameters: Floats, gradient: Floats) -> float:
        """Return the largest absolute gradient entry, which is 0 at a minimum."""
        return float(np.abs(self.subgradient(parameters, gradient)).max())

    def hessian(self, parameters: Floats, inputs: Floats | None = None) -> Floats:
        """Return the Hessian of the mean cross-entropy, with the parameters flattened row by row.

        The derivatives are with respect to weights on `inputs`, by default the training inputs.
        """
        inputs = self.inputs if inputs is None else inputs
        return self.family.hessian(parameters @ self.inputs, inputs, self.mean.shares())
