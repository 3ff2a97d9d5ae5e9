"""A quick proof, for many points, that some parameters are at a minimum.

Every point adds curvature, so the Hessian of a subset is a lower bound on the whole Hessian. That
gives an upper bound on the next Newton step, at a fraction of the cost of the step.
"""

import math

import numpy as np

from lrviz.core.arrays import Floats, row_blocks, subsample
from lrviz.core.families import SOFTMAX
from lrviz.core.objective import Objective
from lrviz.core.progress import check_cancelled

MIN_POINTS = 20_000
MAX_PARAMETERS = 700
# The subset has one point in this many.
SUBSET_RATIO = 8
# With a smaller ratio of eigenvalues, the training inputs may have lost detail. See `design`.
MIN_EIGENVALUE = 1e-6
# The most that rounding can change the gradient for whitened inputs.
GRADIENT_ROUNDING = 1e-12
# A Newton step sets the gradient to 0 with probabilities Pₖ·(1 − Δzₖ + Σⱼ PⱼΔzⱼ). If no score
# changes by more than this they are all positive, which by Farkas's lemma rules out separation.
PROVES_OVERLAP = 0.1


def step_bound(objective: Objective, parameters: Floats, gradient: Floats | None) -> float:
    """Return an upper bound, possibly ∞, on the change in any score in the next Newton step."""
    m, (rows, terms) = objective.point_count, parameters.shape
    applies = objective.loss.is_cross_entropy and objective.has_bias
    if not applies or objective.l1 or objective.l2:
        return math.inf
    if m < MIN_POINTS or rows * terms > MAX_PARAMETERS:
        return math.inf
    subset = objective.on_subset(subsample(m, m // SUBSET_RATIO))
    hessian = subset.hessian(parameters).reshape(rows, terms, rows, terms)
    whitening = _whitening(hessian.trace(axis1=0, axis2=2))
    if whitening is None:
        return math.inf
    whitened = whitening @ (hessian @ whitening.T).reshape(rows, terms, -1)
    curvatures = np.linalg.eigvalsh(whitened.reshape(parameters.size, -1))
    # For softmax, adding the same weights to every row has no curvature, and is not in the step.
    least = curvatures[terms if objective.family is SOFTMAX else 0]
    if least < MIN_EIGENVALUE:
        return math.inf
    if gradient is None:
        _, gradient = objective.value_and_gradient(parameters)
    slope = np.linalg.norm(gradient @ whitening.T) + GRADIENT_ROUNDING
    step_length = slope / (least * subset.mean.total / objective.mean.total)
    return float(step_length * _largest_whitened_norm(whitening, objective.inputs))


def _whitening(products: Floats) -> Floats | None:
    """Return B with B·products·Bᵀ = I, or None if some terms are nearly collinear."""
    sizes = np.sqrt(products.diagonal())
    if not (np.isfinite(products).all() and sizes.min() > 1e-100):
        return None
    values, vectors = np.linalg.eigh(products / sizes / sizes[:, None])
    if values[0] < MIN_EIGENVALUE * values[-1]:
        return None
    return (vectors / np.sqrt(values)).T / sizes


def _largest_whitened_norm(whitening: Floats, inputs: Floats) -> float:
    squares = []
    for block in row_blocks(inputs.T):
        check_cancelled()
        x = whitening @ inputs[:, block]
        squares.append(np.einsum("tm,tm->m", x, x).max())
    return float(np.max(squares) ** 0.5)
