"""Two ways to invert a matrix AᵀA. Both return a root F, with FᵀF the inverse.

`inverse_root` needs the product itself, and is quick. `whitening` needs A, and keeps twice the
digits.
"""

from collections.abc import Callable

import numpy as np

from lrviz.core.accelerators.blocks import Pass, pass_blocks
from lrviz.core.arrays import Floats
from lrviz.core.progress import check_cancelled

# A larger triangular matrix is inverted in halves.
SMALL_TRIANGLE = 32
# The share of its norm that is added to a matrix that rounding has left with an eigenvalue below 0.
DAMPING = 1e-14


def _inverse_triangle(lower: Floats) -> Floats:
    """NumPy's own inverse ignores the zeros, and takes several times as long."""
    if (size := lower.shape[-1]) <= SMALL_TRIANGLE:
        return np.asarray(np.linalg.inv(lower))
    check_cancelled(is_in_numpy=True)
    a, b, inverse = slice(size // 2), slice(size // 2, size), np.zeros(lower.shape)
    inverse[..., a, a] = first = _inverse_triangle(lower[..., a, a])
    inverse[..., b, b] = second = _inverse_triangle(lower[..., b, b])
    inverse[..., b, a] = -second @ (lower[..., b, a] @ first)
    return inverse


def inverse_root(matrices: Floats, shift: float = 0.0) -> Floats:
    """Return F with FᵀF = (matrix + shift·I)⁻¹, for one finite matrix or a stack.

    The matrices must be positive semi-definite. A singular one gives a very large F.
    """
    size = matrices.shape[-1]
    try:
        lower = np.linalg.cholesky(matrices + shift * np.eye(size) if shift else matrices)
    except np.linalg.LinAlgError:
        norms = np.linalg.norm(matrices, axis=(-2, -1), keepdims=True)
        lower = np.linalg.cholesky(matrices + (shift + DAMPING * norms + 1e-200) * np.eye(size))
    return _inverse_triangle(np.asarray(lower))


def solve_with_root(root: Floats, b: Floats) -> Floats:
    """Return FᵀF·b, in the shape of b."""
    return (root.mT @ (root @ b.reshape(*root.shape[:-2], -1, 1))).reshape(b.shape)


def triangle(*parts: Floats) -> Floats:
    """Return the R of a QR decomposition of these matrices, one above the other: RᵀR = AᵀA."""
    return np.asarray(np.linalg.qr(np.vstack(parts), mode="r"))


def triangle_of(
    rows_of: Callable[[slice], Floats], point_count: int, columns: int, rows_per_point: int = 1
) -> Floats:
    """Return that R, which is square, for a matrix whose rows are made a block at a time."""
    # A QR decomposition is about as slow as four products.
    parts = pass_blocks(point_count, rows_per_point, columns, 4 * rows_per_point)
    found = Pass(lambda block: triangle(rows_of(block)), parts, triangle).run()
    return np.pad(found, ((0, columns - len(found)), (0, 0)))


def whitening(matrix: Floats, cutoff: float, scale: Floats | float = 1.0) -> Floats:
    """Return F, (rank, columns), such that the columns of A·Fᵀ are orthonormal.

    `matrix` is A or its triangle. Its columns are first multiplied by `scale`. Directions whose
    singular value is then below `cutoff` times the largest are left out.
    """
    _, sizes, vectors = np.linalg.svd(matrix * scale, full_matrices=False)
    kept = sizes > cutoff * sizes[0]
    return vectors[kept] / sizes[kept, None] * scale
