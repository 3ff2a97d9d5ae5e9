"""Solving with the Hessian, also where it is singular or badly conditioned."""

from typing import NamedTuple

import numpy as np

from lrviz.core.accelerators.blocks import blocks
from lrviz.core.arrays import Flags, Floats
from lrviz.core.families import SOFTMAX
from lrviz.core.objective import Objective
from lrviz.core.optimizers.linear_algebra import (
    cholesky,
    cholesky_solver,
    extend_triangle,
    solve_if_regular,
)

# Eigenvalues of H below this share of the largest have too few correct digits to divide by.
SMALLEST_EIGENVALUE = 1e-11
# Points per block. The square root of H has a row for each point and class, so this is small.
ROOT_BLOCK = 512
# With more parameters, a Cholesky decomposition is much faster than finding the eigenvectors.
FEW_PARAMETERS = 64
# With more parameters, the most multiplications to spend on decomposing the square root of H.
MAX_ROOT_WORK = 2e9
# The share of the largest eigenvalue that is added to all, so that rounding leaves none negative.
DAMPING = 1e-14


class _Spectrum(NamedTuple):
    """The eigenvectors of H, as rows, and the square roots of their eigenvalues.

    Both are for parameters divided by `scale`, which keeps a feature in small units from looking
    like a direction in which the loss is flat.
    """

    vectors: Floats
    roots: Floats
    scale: Floats


def _term_scale(sizes: Floats, shape: tuple[int, ...]) -> Floats:
    """Return, for each parameter, 1 over the largest size that its term has in any row."""
    largest = sizes.reshape(shape).max(axis=0)
    return np.tile(1 / np.where(largest > 1e-125, largest, 1.0), shape[0])


def _from_hessian(objective: Objective, parameters: Floats, inputs: Floats) -> _Spectrum | None:
    """Decompose H directly, which is fast. Return None if H is more singular than expected.

    The expected rank allows for the parameters that the model itself makes redundant.
    """
    hessian = objective.hessian(parameters, inputs)
    if not np.isfinite(hessian).all():
        return None
    sizes = np.sqrt(np.abs(np.diag(hessian)))
    scale = _term_scale(sizes, parameters.shape)
    values, vectors = np.linalg.eigh(scale[:, None] * hessian * scale)
    terms_in_use = int(sizes.reshape(parameters.shape).any(axis=0).sum())
    rank = len(parameters) * terms_in_use
    if objective.family is SOFTMAX:
        # Adding the same number to a term in every row changes no probability.
        rank -= int(objective.has_bias) if objective.l2 else terms_in_use
    if rank <= 0 or values[-rank] <= SMALLEST_EIGENVALUE * values[-1]:
        return None
    return _Spectrum(vectors.T[-rank:], np.sqrt(values[-rank:]), scale)


def _from_square_root(objective: Objective, parameters: Floats, inputs: Floats) -> _Spectrum:
    """Decompose H = AᵀA by a QR decomposition of A. This is slower, with twice the digits."""
    penalty = np.full(parameters.shape, objective.l2**0.5)
    penalty[:, -1] = 0
    triangle = np.diag(penalty.ravel())
    for block in blocks(objective.point_count, len(parameters), ROOT_BLOCK):
        x = objective.mean.for_block(block).root_terms(inputs[:, block])
        if not objective.has_bias:
            x[-1] = 0
        factors = objective.family.hessian_root(parameters @ objective.inputs[:, block])
        rows = np.einsum("jkm,tm->mjkt", factors, x).reshape(-1, parameters.size)
        triangle = extend_triangle(triangle, rows)
    scale = _term_scale(np.hypot.reduce(triangle, axis=0), parameters.shape)
    _, roots, vectors = np.linalg.svd(triangle * scale)
    return _Spectrum(vectors, roots, scale)


def _fill_null_space(hessian: Floats, rows: int, terms: Flags) -> None:
    """Give a curvature of 1 to adding the same number to one of these terms in every row.

    For softmax that changes no probability. The gradient has no part in those directions, so the
    solution stays the same, and H can be inverted.
    """
    index = np.flatnonzero(terms)
    hessian.reshape(rows, len(terms), rows, len(terms))[:, index, :, index] += 1 / rows


def _solve_by_cholesky(
    objective: Objective, parameters: Floats, gradient: Floats, inputs: Floats
) -> Floats | None:
    """Return what `_from_hessian` would lead to, without finding the eigenvectors."""
    hessian = objective.hessian(parameters, inputs)
    sizes = np.sqrt(np.abs(hessian.diagonal()))
    scale = _term_scale(sizes, parameters.shape)
    hessian *= scale
    hessian *= scale[:, None]
    largest = np.linalg.norm(hessian)  # No eigenvalue is larger.
    if not 0 < largest < np.inf:
        return None
    is_used = sizes.reshape(parameters.shape).any(axis=0)
    in_use = np.tile(is_used, len(parameters))
    hessian[~in_use, ~in_use] = 1
    if objective.family is SOFTMAX:
        _fill_null_space(hessian, len(parameters), _is_unpenalised(objective))
    solution = solve_if_regular(
        hessian, in_use * scale * gradient.ravel(), SMALLEST_EIGENVALUE * largest
    )
    return None if solution is None else (scale * solution).reshape(parameters.shape)


def _is_unpenalised(objective: Objective) -> Flags:
    return np.append(np.full(len(objective.inputs) - 1, not objective.l2), True)


def _whitening(objective: Objective, parameters: Floats, inputs: Floats, cutoff: float) -> Floats:
    """Return a matrix (rank, terms + 1) that decorrelates the inputs and drops collinear ones.

    Each point counts by its curvature, summed over the rows of parameters.
    """
    triangle = np.diag(objective.l2**0.5 * ~_is_unpenalised(objective))
    for block in blocks(objective.point_count, len(inputs)):
        factors = objective.family.hessian_root(parameters @ objective.inputs[:, block])
        x = objective.mean.for_block(block).root_terms(inputs[:, block])
        x[-1] *= objective.has_bias
        triangle = extend_triangle(triangle, (x * np.linalg.norm(factors, axis=(0, 1))).T)
    sizes = np.hypot.reduce(triangle, axis=0)
    scale = _term_scale(sizes, (1, -1))
    _, roots, vectors = np.linalg.svd(triangle * scale)
    kept = roots > cutoff * roots[0]
    return vectors[kept] / roots[kept, None] * scale * (sizes > 0)


def _solve_whitened(
    objective: Objective, parameters: Floats, gradient: Floats, inputs: Floats, cutoff: float
) -> Floats:
    """Solve for weights on whitened inputs. For many parameters this replaces the square root.

    It keeps as many digits where terms are nearly collinear. It shortens the step in a direction
    in which the probabilities of only some classes have saturated.
    """
    basis = _whitening(objective, parameters, inputs, cutoff)
    rows, rank = len(parameters), len(basis)
    if not rank:
        return np.zeros(parameters.shape)
    hessian: Floats = np.zeros((rows, rank, rows, rank))
    for block in blocks(objective.point_count, rank):
        z, mean = parameters @ objective.inputs[:, block], objective.mean.for_block(block)
        hessian += objective.family.hessian(z, basis @ inputs[:, block], mean.shares())
    penalty = objective.l2 * basis[:, :-1] @ basis[:, :-1].T
    for row in range(rows):
        hessian[row, :, row] += penalty
    hessian = hessian.reshape(rows * rank, -1)
    if objective.family is SOFTMAX:
        _fill_null_space(hessian, rows, np.ones(rank, bool))
    lower = cholesky(hessian, DAMPING * np.linalg.norm(hessian))
    if objective.family is not SOFTMAX:
        return cholesky_solver(lower)(gradient @ basis.T) @ basis
    # Only the penalty acts on the mean of the rows, and its minimum is at 0.
    solution = cholesky_solver(lower)((gradient - gradient.mean(axis=0)) @ basis.T) @ basis
    return solution + parameters.mean(axis=0) * ~_is_unpenalised(objective)


def solve_hessian(
    objective: Objective, parameters: Floats, gradient: Floats, inputs: Floats, cutoff: float
) -> Floats:
    """Return H⁻¹·gradient, where both are derivatives with respect to weights on `inputs`.

    Where H is singular this is the shortest solution. A direction counts as singular if the
    square root of its eigenvalue is below `cutoff` times the largest.
    """
    size, spectrum = parameters.size, None
    if size <= FEW_PARAMETERS:
        spectrum = _from_hessian(objective, parameters, inputs)
    elif (found := _solve_by_cholesky(objective, parameters, gradient, inputs)) is not None:
        return found
    elif (objective.targets.size + 10 * size) * size**2 > MAX_ROOT_WORK:
        return _solve_whitened(objective, parameters, gradient, inputs, cutoff)
    vectors, roots, scale = spectrum or _from_square_root(objective, parameters, inputs)
    kept = roots > cutoff * roots.max()
    vectors, roots = vectors[kept], roots[kept]
    solution = scale * ((vectors @ (scale * gradient.ravel())) / roots / roots @ vectors)
    return solution.reshape(parameters.shape)
