"""Problems that share their points and penalties, and differ in the weights of their cases."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from lrviz.core.accelerators.blocks import Pass, add_each, pass_blocks
from lrviz.core.accelerators.objective import BlockedObjective
from lrviz.core.arrays import Flags, Floats
from lrviz.core.caching import cached_property
from lrviz.core.solver.curvature import Curvature, Scaling


class Iterate(NamedTuple):
    """The parameters (S, R, T) of each problem of a stack, with J (S,) and its gradient there."""

    parameters: Floats
    values: Floats
    gradient: Floats

    def of(self, chosen: Flags) -> "Iterate":
        return Iterate(*(each[chosen] for each in self))


class _Latest(NamedTuple):
    parameters: Floats
    hessians: Floats
    curvature: Curvature | None = None


@dataclass(frozen=True, eq=False)
class ProblemStack:
    """`shares` is (S, m), and each row sums to 1. With None, the objective is the only problem.

    Problems whose features are scaled differently have their own `inputs`, (S, T, m).
    """

    objective: BlockedObjective
    shares: Floats | None = None
    inputs: Floats | None = None
    # The latest Hessians of the loss, if any. A copy with another penalty shares them.
    _latest: list[_Latest] = field(default_factory=list)

    @staticmethod
    def weighted(
        objective: BlockedObjective, cases: Floats, inputs: Floats | None = None
    ) -> "ProblemStack":
        """Return a problem for each row of `cases`, which takes the place of the counts."""
        weights = cases if objective.sample_weight is None else cases * objective.sample_weight
        return ProblemStack(objective, weights / weights.sum(axis=1, keepdims=True), inputs)

    def of(self, chosen: Flags) -> "ProblemStack":
        if self.shares is None or chosen.all():
            return self
        inputs = None if self.inputs is None else self.inputs[chosen]
        latest = [_Latest(each.parameters[chosen], each.hessians[chosen]) for each in self._latest]
        return ProblemStack(self.objective, self.shares[chosen], inputs, latest)

    def alone(self, index: int) -> BlockedObjective:
        """Return one of the problems, without the points that have no weight in it."""
        if self.shares is None:
            return self.objective
        inputs = self.objective.inputs if self.inputs is None else self.inputs[index]
        own = replace(self.objective, inputs=inputs, sample_weight=self.shares[index], counts=None)
        return own.on_subset(np.flatnonzero(self.shares[index]))

    def scaling(self, is_joint: bool) -> Scaling:
        """Scale each term to at most 1. With `is_joint`, one Hessian covers all rows."""
        objective = self.objective
        largest = np.maximum(objective.largest_inputs, 1e-125)
        is_used = (objective.largest_inputs > 0) & (objective.is_weight | objective.has_bias)
        if objective.l2:  # The penalty alone gives a curvature, even to a term that is always 0.
            largest = np.maximum(largest, objective.l2**0.5 * objective.is_weight)
            is_used |= objective.is_weight
        return Scaling(objective, is_used / largest, len(objective.targets) if is_joint else 1)

    def largest_change(self, move: Floats) -> Floats:
        """Return a quick upper bound on how much each problem's move changes any score."""
        return (np.abs(move) @ self.objective.largest_inputs).max(axis=1)

    @cached_property
    def _least_error(self) -> Floats | float:
        """The least that one misclassified case adds to each loss, or 0 if that does not matter."""
        if self.shares is None or self.objective.l1 or self.objective.l2:
            return 0.0
        return math.log(2) * np.where(self.shares > 0, self.shares, 1).min(axis=1)

    def is_separated(self, values: Floats) -> Flags:
        """Whether J shows that every case is classified correctly, with no penalty to stop it."""
        return values < self._least_error

    def _scores(self, parameters: Floats, block: slice) -> Floats:
        """Return z as (R, S, points), since the formulas expect the rows first."""
        if self.inputs is not None:
            return (parameters @ self.inputs[..., block]).swapaxes(0, 1)
        count, rows, terms = parameters.shape
        z = parameters.swapaxes(0, 1).reshape(-1, terms) @ self.objective.inputs[:, block]
        return z.reshape(rows, count, -1)

    def evaluate(self, parameters: Floats) -> Iterate:
        objective, shares = self.objective, self.shares
        if shares is None:
            value, gradient = objective.value_and_gradient(parameters[0])
            return Iterate(parameters, np.array([value]), gradient[None])

        def part(block: slice) -> tuple[Floats, Floats]:
            z, y = self._scores(parameters, block), objective.targets[:, None, block]
            losses, errors = objective.loss_form.evaluate(z, y)
            errors *= shares[:, block]
            if self.inputs is None:
                gradient = (errors @ objective.inputs[:, block].T).swapaxes(0, 1)
            else:
                gradient = errors.swapaxes(0, 1) @ self.inputs[..., block].mT
            return np.vecdot(losses, shares[:, block]).sum(axis=0), gradient

        count, rows, terms = parameters.shape
        parts = pass_blocks(objective.point_count, count * rows, terms)
        losses, gradient = Pass(part, parts, add_each).run()
        values = losses + objective.penalty(parameters)
        return Iterate(parameters, values, objective.penalised_gradient(parameters, gradient))

    def curvature(self, parameters: Floats, scaling: Scaling, max_drift: float = 0) -> Curvature:
        """The latest Hessians are used again if no score has changed by `max_drift` since."""
        latest = self._latest[0] if self._latest and max_drift else None
        if not (latest and self.largest_change(parameters - latest.parameters).max() < max_drift):
            latest = _Latest(parameters, self._hessians(parameters, is_joint=scaling.rows > 1))
        curvature = latest.curvature
        if curvature is None or curvature.scaling is not scaling:
            curvature = Curvature(scaling, latest.hessians)
        self._latest[:] = [latest._replace(curvature=curvature)]
        return curvature

    def _hessians(self, parameters: Floats, is_joint: bool) -> Floats:
        objective, family = self.objective, self.objective.family

        def part(block: slice) -> Floats:
            z = self._scores(parameters, block)
            x = (objective.inputs if self.inputs is None else self.inputs)[..., block]
            mean = objective.mean.for_block(block)
            share = mean.shares() if self.shares is None else self.shares[:, block]
            if is_joint:
                return family.hessian(z, x, share)[:, None]
            return family.row_hessians(z, x, share).swapaxes(0, 1)

        return Pass(part, objective.hessian_blocks(is_joint, len(parameters))).run()
