"""The textbook Newton step, also where the Hessian is singular or badly conditioned."""

import numpy as np

from lrviz.core.accelerators.threads import one_blas_thread
from lrviz.core.arrays import Flags, Floats
from lrviz.core.families import SOFTMAX
from lrviz.core.objective import Objective
from lrviz.core.solver.curvature import Curvature, Scaling, centred, move_of_mean
from lrviz.core.solver.linear_algebra import (
    DAMPING,
    inverse_root,
    solve_with_root,
    triangle,
    triangle_of,
    whitening,
)

# Terms that agree to this relative accuracy are collinear. Weights that told them apart would be
# so large that the scores lost most of their digits.
COLLINEAR = 1e-10
# Smaller eigenvalues of the scaled Hessian have too few correct digits to divide by.
SMALLEST_EIGENVALUE = 1e-11
# The square root of H is decomposed up to this many parameters, or if it takes few multiplications.
SMALL_ROOT, MAX_ROOT_WORK = 64, 2e9


def _term_scale(sizes: Floats, terms: int) -> Floats:
    """Return 1 over the largest size that each term has in any row, or 0 if it has none."""
    largest = sizes.reshape(-1, terms).max(axis=0)
    return (largest > 0) / np.where(largest > 1e-125, largest, 1.0)


def _is_fitted(objective: Objective) -> Flags:
    return objective.is_weight | objective.has_bias


def hessian_triangle(
    objective: Objective, parameters: Floats, inputs: Floats, is_pooled: bool = False
) -> Floats:
    """Return R with RᵀR = H, without forming H. With `is_pooled`, H is summed over its rows."""
    rows, is_fitted = 1 if is_pooled else len(parameters), _is_fitted(objective)

    def root(block: slice) -> Floats:
        x = objective.mean.for_block(block).root_terms(inputs[:, block]) * is_fitted[:, None]
        factors = objective.family.hessian_root(parameters @ objective.inputs[:, block])
        if is_pooled:
            return (x * np.linalg.norm(factors, axis=(0, 1))).T
        return np.einsum("jkm,tm->mjkt", factors, x).reshape(-1, parameters.size)

    found = triangle_of(root, objective.point_count, rows * len(inputs), rows)
    return triangle(found, np.diag(np.tile(objective.l2**0.5 * objective.is_weight, rows)))


def _whitened(matrix: Floats, terms: int, cutoff: float) -> Floats:
    scale = _term_scale(np.hypot.reduce(matrix, axis=0), terms)
    return whitening(matrix, cutoff, np.tile(scale, len(matrix) // terms))


def _solve_singular(
    objective: Objective, parameters: Floats, gradient: Floats, inputs: Floats, cutoff: float
) -> Floats:
    """Whiten the square root of H, or for many parameters only the inputs.

    That keeps as many digits where terms are nearly collinear. It shortens the step in a
    direction in which the probabilities of only some classes have saturated.
    """
    (rows, terms), size = parameters.shape, parameters.size
    work = (objective.targets.size + 10 * size) * size**2
    is_pooled = rows > 1 and size > SMALL_ROOT and work > MAX_ROOT_WORK
    root = _whitened(hessian_triangle(objective, parameters, inputs, is_pooled), terms, cutoff)
    if not is_pooled or not len(root):
        return solve_with_root(root, gradient) if len(root) else np.zeros(parameters.shape)
    hessian = objective.hessian(parameters, root @ inputs).reshape(rows, len(root), rows, -1)
    np.einsum("kakb->kab", hessian)[:] += objective.l2 * root[:, :-1] @ root[:, :-1].T
    np.einsum("kaja->kja", hessian)[:] += (objective.family is SOFTMAX) / rows
    matrix = hessian.reshape(rows * len(root), -1)
    inverse = inverse_root(matrix, DAMPING * float(np.linalg.norm(matrix)))
    move = solve_with_root(inverse, centred(objective, gradient) @ root.T) @ root
    return move + move_of_mean(objective, parameters)


@one_blas_thread
def newton_move(
    objective: Objective, parameters: Floats, gradient: Floats, inputs: Floats, cutoff: float
) -> Floats:
    """Return H⁻¹·gradient, where both are derivatives with respect to weights on `inputs`.

    Where H is singular this is the shortest solution. A direction counts as singular if the
    square root of its eigenvalue is below `cutoff` times the largest. With L1, the move leads to
    the minimum of the same quadratic plus the penalty.
    """
    if objective.point_count < len(inputs) - 1 and not (objective.l1 or objective.l2):
        return _solve_singular(objective, parameters, gradient, inputs, cutoff)
    hessian = objective.hessian(parameters, inputs)
    diagonal = hessian.diagonal().reshape(parameters.shape) + objective.l2 * objective.is_weight
    scale = _term_scale(np.sqrt(diagonal) * _is_fitted(objective), len(inputs))
    curvature = Curvature(Scaling(objective, scale, len(parameters)), hessian[None, None])
    if objective.l1 or curvature.exceeds(max(SMALLEST_EIGENVALUE, cutoff**2))[0]:
        return curvature.newton_move(parameters[None], gradient[None])[0]
    return _solve_singular(objective, parameters, gradient, inputs, cutoff)
