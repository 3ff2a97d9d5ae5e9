"""The search for a separating direction when there are many parameters.

It minimises Σ max(0, 1 − margin)² over every pair of a point and another class. If all margins
become positive, the separation is complete. If not, the gradients of the margins that stay below 1
cancel with positive coefficients, so those pairs are tied: their margin is 0 in any separating
direction. The search then goes on with a goal of 0 for the tied pairs. It ends when every pair
meets its goal, which is partial separation, or when every pair is tied.
"""

from collections.abc import Callable
from functools import partial
from itertools import combinations

import numpy as np

from lrviz.core.accelerators.blocks import blocks
from lrviz.core.arrays import Flags, Floats, Ints
from lrviz.core.progress import check_cancelled
from lrviz.core.solver.linear_algebra import inverse_root, solve_with_root

# The search gives up after this many Hessians, or fewer if each takes many multiplications.
MIN_HESSIANS, MAX_HESSIANS, MAX_WORK = 12, 200, 1e11
# A Hessian costs about as much as (parameters / this number) gradients.
PARAMETERS_PER_GRADIENT = 32
# A margin this near its goal has met it. The margins that are not tied have a goal of 1.
TIE_TOLERANCE = 1e-10
# At a minimum, the gradient is below this share of the size of the residuals.
GRADIENT_TOLERANCE = 1e-7
# Residuals below this share of the largest may still go to 0, so their pairs are not yet tied.
SMALL_RESIDUAL = 1e-2
# These keep the Hessian invertible. The damping falls with the square of the gradient.
DAMPING, MIN_DAMPING = 1e-3, 1e-13


class Undecided(Exception):
    """Raised when the search gives up, because the classes are on the edge of being separable."""


class _Margins:
    """The linear map from weights (K, terms) to margins (K, m), which are 0 for the own class."""

    def __init__(self, inputs: Floats, labels: Ints, class_count: int) -> None:
        self.inputs, self.labels = inputs, labels
        self.is_own = np.arange(class_count)[:, None] == labels

    def of(self, weights: Floats) -> Floats:
        check_cancelled()
        scores = weights @ self.inputs
        return scores[self.labels, np.arange(len(self.labels))] - scores

    def gradient(self, residuals: Floats) -> Floats:
        """Return the gradient of ½·mean Σ residual², where a residual is margin minus goal."""
        slopes = self.is_own * residuals.sum(axis=0) - residuals
        return slopes @ self.inputs.T / len(self.labels)

    def hessian(self, active: Flags) -> Floats:
        """Return the Hessian of the same function, in which only the active pairs count."""
        class_count, terms = len(active), len(self.inputs)
        hessian = np.zeros((class_count, terms, class_count, terms))
        for a, b in combinations(range(class_count), 2):
            check_cancelled()
            points = np.flatnonzero(self.is_own[a] & active[b] | self.is_own[b] & active[a])
            products = np.zeros((terms, terms))
            for block in blocks(len(points), terms):
                x = self.inputs.take(points[block], axis=1)
                products += x @ x.T / len(self.labels)
            hessian[a, :, a] += products
            hessian[b, :, b] += products
            hessian[a, :, b] = hessian[b, :, a] = -products
        return hessian.reshape(class_count * terms, -1)


def _residuals(excess: Floats, tied: Flags) -> Floats:
    """Only a tied pair is also penalised for a margin above its goal."""
    return excess * (tied | (excess < 0))


def _step_length(excess: Floats, change: Floats, tied: Flags) -> float:
    """Return the t that minimises the loss at excess + t·change, by safeguarded Newton steps."""
    low, high, length = 0.0, np.inf, 0.0
    for _ in range(30):
        moved = excess + length * change
        active_change = change * (tied | (moved < 0))
        slope, curvature = np.vdot(active_change, moved), np.vdot(active_change, change)
        if abs(slope) <= 1e-3 * length * curvature or not curvature:
            break
        low, high = (length, high) if slope < 0 else (low, length)
        length -= slope / curvature
        if not low < length < high:
            length = (low + high) / 2
    return length


def separating_weights(inputs: Floats, labels: Ints, class_count: int) -> Floats | None:
    """Return weights (K, terms) that make no margin negative and some positive, or None if none do.

    `inputs` must be whitened. The method is conjugate gradients, preconditioned by the Hessian.
    """
    margins = _Margins(inputs, labels, class_count)
    weights, tied = np.zeros((class_count, len(inputs))), margins.is_own.copy()
    solve: Callable[[Floats], Floats] = np.copy
    work = weights.size**2 * (weights.size + len(labels) / class_count)
    for _ in range(int(np.clip(MAX_WORK / work, MIN_HESSIANS, MAX_HESSIANS))):
        excess = margins.of(weights) - ~tied
        direction = previous = np.zeros(weights.shape)
        previous_size = 1.0
        for _ in range(2 + weights.size // PARAMETERS_PER_GRADIENT):
            residuals = _residuals(excess, tied)
            is_met = np.abs(excess * tied).max() <= TIE_TOLERANCE
            if is_met and residuals.min() > -0.5:  # Each untied margin is then above 0.5.
                return weights
            gradient = margins.gradient(residuals)
            relative_gradient = (
                np.linalg.norm(gradient) / np.linalg.norm(residuals) * len(labels) ** 0.5
            )
            if relative_gradient <= GRADIENT_TOLERANCE:
                shortfalls = -residuals * ~tied
                tied |= shortfalls > SMALL_RESIDUAL * shortfalls.max()
                if tied.all():
                    return None
                solve = np.copy
                break
            scaled = solve(gradient)
            beta = max(np.vdot(scaled, gradient - previous) / previous_size, 0)  # Polak–Ribière
            direction = beta * direction - scaled
            previous, previous_size = gradient, float(np.vdot(scaled, gradient))
            change = margins.of(direction)
            length = _step_length(excess, change, tied)
            weights += length * direction
            excess += length * change
        else:  # No margin was newly tied, so progress is slow: renew the preconditioner.
            hessian = margins.hessian(tied | (excess < 0))
            damping = max(DAMPING * float(relative_gradient) ** 2, MIN_DAMPING)
            solve = partial(solve_with_root, inverse_root(hessian, damping))
    raise Undecided
