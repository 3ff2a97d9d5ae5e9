"""Solving with the Hessian, also where it is singular or badly conditioned."""

from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.families import SOFTMAX
from lrviz.core.mean import blocks
from lrviz.core.objective import Objective

# Eigenvalues of H below this share of the largest have too few correct digits to divide by.
SMALLEST_EIGENVALUE = 1e-11
# Points per block. The square root of H has a row for each point and class, so this is small.
ROOT_BLOCK = 512


class _Spectrum(NamedTuple):
    """The eigenvectors of H, as rows, and the square roots of their eigenvalues.

    Both are for parameters divided by `scale`, which keeps a feature in small units from looking
    like a direction in which the loss is flat.
    """

    vectors: Floats
    roots: Floats
    scale: Floats


def extend_triangle(triangle: Floats, rows: Floats) -> Floats:
    """Update the R of a QR decomposition for more rows of the matrix."""
    return np.asarray(np.linalg.qr(np.vstack([triangle, rows]), mode="r"))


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


def solve_hessian(
    objective: Objective, parameters: Floats, gradient: Floats, inputs: Floats, cutoff: float
) -> Floats:
    """Return H⁻¹·gradient, where both are derivatives with respect to weights on `inputs`.

    Where H is singular this is the shortest solution. A direction counts as singular if the
    square root of its eigenvalue is below `cutoff` times the largest.
    """
    spectrum = _from_hessian(objective, parameters, inputs)
    vectors, roots, scale = spectrum or _from_square_root(objective, parameters, inputs)
    kept = roots > cutoff * roots.max()
    vectors, roots = vectors[kept], roots[kept]
    solution = scale * ((vectors @ (scale * gradient.ravel())) / roots / roots @ vectors)
    return solution.reshape(parameters.shape)
