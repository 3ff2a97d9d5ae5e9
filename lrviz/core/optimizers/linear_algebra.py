"""Matrix decompositions for Newton's method and the checks."""

from collections.abc import Callable

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.progress import check_cancelled

# Rows of a triangular matrix that are solved together.
SOLVE_BLOCK = 64
# Iterative refinement has ended when it changes the solution by less than this share.
REFINEMENT_TOLERANCE = 1e-10


def extend_triangle(triangle: Floats, rows: Floats) -> Floats:
    """Update the R of a QR decomposition for more rows of the matrix."""
    return np.asarray(np.linalg.qr(np.vstack([triangle, rows]), mode="r"))


def cholesky(matrix: Floats, shift: float = 0.0) -> Floats:
    """Return L with LLᵀ = matrix + shift·I. Raise LinAlgError unless that is positive definite."""
    check_cancelled()
    diagonal = matrix.diagonal().copy()
    np.fill_diagonal(matrix, diagonal + shift)  # In place, because the matrix can be 50 MB.
    try:
        return np.asarray(np.linalg.cholesky(matrix.T))
    finally:
        np.fill_diagonal(matrix, diagonal)


def cholesky_solver(lower: Floats) -> Callable[[Floats], Floats]:
    """Return the function b ↦ (LLᵀ)⁻¹b. NumPy has no solver for triangular matrices."""
    parts = [slice(start, start + SOLVE_BLOCK) for start in range(0, len(lower), SOLVE_BLOCK)]
    inverses = [(part, np.linalg.inv(lower[part, part])) for part in parts]

    def solve(b: Floats) -> Floats:
        x = b.flatten()
        for part, inverse in inverses:
            x[part] = inverse @ (x[part] - lower[part, : part.start] @ x[: part.start])
        for part, inverse in reversed(inverses):
            x[part] = x[part] @ inverse
            x[: part.start] -= x[part] @ lower[part, : part.start]
        return x.reshape(b.shape)

    return solve


def solve_if_regular(matrix: Floats, b: Floats, smallest: float) -> Floats | None:
    """Return matrix⁻¹b for a symmetric matrix, or None if an eigenvalue is below `smallest`."""
    try:
        solve_shifted = cholesky_solver(cholesky(matrix, -smallest))
    except np.linalg.LinAlgError:
        return None
    # The shift is usually so small that refinement removes its effect, with no second Cholesky.
    x = solve_shifted(b)
    for _ in range(3):
        correction = solve_shifted(b - matrix @ x)
        x += correction
        if np.abs(correction).max() <= REFINEMENT_TOLERANCE * np.abs(x).max():
            return x
    return cholesky_solver(cholesky(matrix))(b)
