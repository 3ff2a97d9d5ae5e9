"""Splitting a pass over the points into blocks, between which it can pause or be cancelled."""

from collections.abc import Generator, Iterator
from typing import TypeVar

from lrviz.core.arrays import CACHED_NUMBERS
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
