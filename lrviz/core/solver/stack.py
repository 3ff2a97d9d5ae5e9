"""Problems that share their points and penalties, and differ in the weights of their cases."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lrviz.core.accelerators.blocks import Pass, add_each, pass_blocks
from lrviz.core.arrays import Flags, Floats, Ints
from lrviz.core.caching import cached_property
from lrviz.core.objective import Objective
from lrviz.core.solver.curvature import Curvature, Scaling


class Iterate(NamedTuple):
    """The parameters (S, R, T) of each problem of a stack, with J (S,) and its gradient there."""

    parameters: Floats
    values: Floats
    gradient: Floats

    def of(self, chosen: Flags) -> "Iterate":
        return Iterate(*(each[chosen] for each in self))


@dataclass(frozen=True, eq=False)
class ProblemStack:
    """`shares` is (S, m), and each row sums to 1. With None, the objective is the only problem."""

    objective: Objective
    shares: Floats | None = None

    def of(self, chosen: Flags | Ints) -> "ProblemStack":
        return self if self.shares is None else replace(self, shares=self.shares[chosen])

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
            gradient = (errors @ objective.inputs[:, block].T).swapaxes(0, 1)
            return np.vecdot(losses, shares[:, block]).sum(axis=0), gradient

        count, rows, terms = parameters.shape
        parts = pass_blocks(objective.point_count, count * rows, terms)
        losses, gradient = Pass(part, parts, add_each).run()
        values = losses + objective.penalty(parameters)
        return Iterate(parameters, values, objective.penalised_gradient(parameters, gradient))

    def curvature(self, parameters: Floats, scaling: Scaling) -> Curvature:
        objective, family, is_joint = self.objective, self.objective.family, scaling.rows > 1

        def part(block: slice) -> Floats:
            z, x = self._scores(parameters, block), objective.inputs[:, block]
            mean = objective.mean.for_block(block)
            share = mean.shares() if self.shares is None else self.shares[:, block]
            if is_joint:
                return family.hessian(z, x, share)[:, None]
            return family.row_hessians(z, x, share).swapaxes(0, 1)

        count, rows, terms = parameters.shape
        matrices = count * (rows * (rows - 1) // 2 if is_joint else rows)
        parts = pass_blocks(objective.point_count, count * rows, terms, matrices)
        return Curvature(scaling, Pass(part, parts).run())
