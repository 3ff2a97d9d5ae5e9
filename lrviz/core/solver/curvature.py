"""The Newton step for a given Hessian, by a Cholesky decomposition, or with L1 by `lasso`."""

import math

import numpy as np

from lrviz.core.arrays import Flags, Floats
from lrviz.core.caching import cached_property
from lrviz.core.families import SOFTMAX
from lrviz.core.objective import Objective
from lrviz.core.solver.lasso import lasso_minimum
from lrviz.core.solver.linear_algebra import inverse_root, solve_with_root


def centred(objective: Objective, rows: Floats) -> Floats:
    """For softmax, remove the mean of the rows, which changes no probability."""
    if objective.family is not SOFTMAX:
        return rows
    return rows - rows.sum(axis=-2, keepdims=True) / rows.shape[-2]


def move_of_mean(objective: Objective, parameters: Floats) -> Floats | float:
    """Return the part of a Newton step that `centred` leaves out. Only L2 acts on that mean."""
    if objective.family is not SOFTMAX or not objective.l2:
        return 0.0
    return parameters.mean(axis=-2, keepdims=True) * objective.is_weight


class Scaling:
    """What turns a Hessian of the mean loss, over `rows` rows, into one of J that can be inverted.

    Each term is multiplied by its `scale`, so that one in small units does not look like a
    direction in which the loss is flat. A scale of 0 marks a term that has no effect, and whose
    weight a step leaves alone.
    """

    def __init__(self, objective: Objective, scale: Floats, rows: int) -> None:
        self.objective, self.scale, self.rows = objective, scale, rows
        flat = np.concatenate([scale] * rows)
        self.products = flat * flat[:, None]
        diagonal = objective.l2 * objective.is_weight * scale**2 + (scale == 0)
        self.diagonal = np.concatenate([diagonal] * rows)
        self.addition = np.diag(self.diagonal)
        if rows > 1 and objective.family is SOFTMAX:
            # The mean of the rows has no curvature. Giving it some changes no centred solution.
            is_filled = ~objective.is_weight if objective.l1 else np.ones(len(scale))
            self.addition += np.tile(np.diag(is_filled / rows), (rows, rows))


class Curvature:
    """The Hessians of a stack of S problems, prepared for solving.

    They are (S, 1, P, P) for all parameters together, or (S, R, T, T) for each row apart.
    """

    def __init__(self, scaling: Scaling, hessians: Floats) -> None:
        self.scaling, self._objective, self._scale = scaling, scaling.objective, scaling.scale
        self._matrices = matrices = hessians * scaling.products
        self._diagonals = matrices.diagonal(0, 2, 3) + scaling.diagonal
        matrices += scaling.addition
        if not math.isfinite(self._diagonals.sum()):  # Treat an overflow as no curvature at all.
            has_overflowed = ~np.isfinite(self._diagonals).all(axis=(1, 2))
            matrices[has_overflowed] = self._diagonals[has_overflowed] = 0

    @cached_property
    def _root(self) -> Floats:
        return inverse_root(self._matrices)

    def exceeds(self, smallest: float) -> Flags:
        """Return whether each problem is curved by more than this in every direction.

        With L1, collinear terms do no harm, so only each parameter's own direction counts.
        """
        if self._objective.l1:
            return self._diagonals.min(axis=(1, 2)) > smallest
        entries = self._root.reshape(len(self._root), -1)
        return np.vecdot(entries, entries) < 1 / smallest  # That is the sum of 1 / eigenvalue.

    def solve(self, gradient: Floats) -> Floats:
        """Return H⁻¹·gradient, (S, R, T), apart from `move_of_mean`."""
        scaled = self._scale * centred(self._objective, gradient)
        return centred(self._objective, self._scale * solve_with_root(self._root, scaled))

    def newton_move(self, parameters: Floats, gradient: Floats) -> Floats:
        """Return what a full Newton step subtracts from the parameters, (S, R, T)."""
        objective, scale, size = self._objective, self._scale, self._matrices.shape[-1]
        if not objective.l1:
            return self.solve(gradient) + move_of_mean(objective, parameters)
        units = np.where(scale > 0, scale, 1)
        goal = lasso_minimum(
            self._matrices.reshape(-1, size, size) + 1e-100 * np.eye(size),
            (gradient * scale).reshape(-1, size),
            (parameters / units).reshape(-1, size),
            np.tile(objective.l1 * objective.is_weight * units, size // len(scale)),
        )
        move = parameters - goal.reshape(parameters.shape) * units
        # A weight that has no effect is best at 0, and a fixed bias stays there.
        return np.where(scale > 0, move, parameters * objective.is_weight)
