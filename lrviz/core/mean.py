"""The mean over points. Every loss, gradient and Hessian is averaged here."""

from collections.abc import Generator, Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from lrviz.core.arrays import CACHED_NUMBERS, Floats
from lrviz.core.progress import check_cancelled

# Scores per block. Larger arrays exceed the CPU cache, and allocating them causes page faults.
BLOCK_SCORES = 10_240
# NumPy is slow to broadcast along shorter rows.
MIN_BLOCK = 4096
# Matrix products are slow over fewer points.
MIN_PRODUCT_BLOCK = 2048
MANY_TERMS, LARGE_BLOCK = 16, 131_072

Result = TypeVar("Result")
# A generator that yields after each block of points, and returns its result at the end.
BlockGenerator = Generator[None, None, Result]


def run_to_end(work: BlockGenerator[Result]) -> Result:
    try:
        while True:
            next(work)
    except StopIteration as end:
        return end.value


def block_size(rows: int) -> int:
    return max(BLOCK_SCORES // rows, MIN_BLOCK)


def scoring_block_size(rows: int, terms: int) -> int:
    """Return a block size for a pass that computes scores.

    With one row and many terms, most of the time goes to reading the inputs. One large product
    then lets BLAS use every core, and lets the window draw meanwhile.
    """
    return LARGE_BLOCK if rows == 1 and terms >= MANY_TERMS else block_size(rows)


def hessian_block_size(rows: int, terms: int) -> int:
    """Return a block size whose inputs also fit in the cache, since a Hessian rereads them."""
    return min(block_size(rows), max(CACHED_NUMBERS // terms, MIN_PRODUCT_BLOCK))


def blocks(point_count: int, rows: int, size: int | None = None) -> Iterator[slice]:
    """Split the points into blocks that fit in the cache, for a model with that many rows."""
    size = size or block_size(rows)
    for start in range(0, point_count, size):
        if start:
            check_cancelled()
        yield slice(start, min(start + size, point_count))


def outer_sum(weights: Floats, x: Floats) -> Floats:
    """Return Σ wᵢ·xᵢxᵢᵀ for weights (m,) of at least 0 and points (T, m)."""
    scaled = np.einsum("tm,m->tm", x, np.sqrt(weights))  # Faster than x * √w.
    return scaled @ scaled.T  # An array times its own transpose takes half the work.


class PointMean(NamedTuple):
    """The weighted mean Σ sᵢ·vᵢ / Σ sᵢ over points, which lie along the last axis of an array.

    `total` is Σ sᵢ. With no `sample_weight`, every sᵢ is 1, so `total` is the number of points.
    """

    total: float
    sample_weight: Floats | None = None

    def for_block(self, block: slice) -> "PointMean":
        """Return one block's part of this mean. The parts of all blocks add up to the mean."""
        if self.sample_weight is None:
            return self
        return PointMean(self.total, self.sample_weight[block])

    def _weighted(self, values: Floats) -> Floats:
        return values if self.sample_weight is None else values * self.sample_weight

    def terms(self, values: Floats) -> Floats:
        """Return each point's term of the mean."""
        return self._weighted(values) / self.total

    def of(self, values: Floats) -> Floats:
        """Return the mean over the last axis: (..., m) → (...)."""
        return self._weighted(values).sum(axis=-1) / self.total

    def of_sum(self, values: Floats) -> float:
        """Return the mean of each point's sum over the rows: (R, m) → a number."""
        return float(self._weighted(values).sum()) / self.total

    def of_products(self, a: Floats, b: Floats) -> Floats:
        """Return the mean of the outer products aᵢbᵢᵀ: (R, m) and (T, m) → (R, T)."""
        if len(a) < len(b):  # The weights go on the smaller array.
            return self._weighted(a) @ b.T / self.total
        return a @ self._weighted(b).T / self.total

    def shares(self) -> Floats | float:
        """Return sᵢ / Σ s, the factor that turns a sum over the points into their mean."""
        return (1.0 if self.sample_weight is None else self.sample_weight) / self.total

    def root_terms(self, x: Floats) -> Floats:
        """Scale each point by √(sᵢ / Σ s), so that a sum of products xᵢxᵢᵀ becomes their mean."""
        return x * np.sqrt(self.shares())
