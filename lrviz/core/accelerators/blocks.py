"""Passes over the points in blocks, which can share the cores, pause or be cancelled."""

import math
import operator
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any, Generic, TypeVar

from lrviz.core.accelerators.threads import in_parallel, one_blas_thread
from lrviz.core.progress import check_cancelled

# Scores per block. Larger arrays exceed the CPU cache, and allocating them causes page faults.
BLOCK_SCORES = 10_240
# NumPy is slow to broadcast along shorter rows.
MIN_BLOCK = 4096
# The work in one block of a Pass, in rough nanoseconds. With less, threads wait for the GIL.
BLOCK_WORK = 500_000
# A pass with more blocks than this can share them evenly even at twice that size.
MANY_BLOCKS = 32

Blocks = tuple[slice, ...]
Result = TypeVar("Result")
# A generator that yields after each block of points, and returns its result at the end.
BlockGenerator = Generator[None, None, Result]


def blocks(point_count: int, rows: int) -> Iterator[slice]:
    """Split the points into blocks that fit in the cache, for a loop on one thread."""
    size = max(BLOCK_SCORES // rows, MIN_BLOCK)
    for start in range(0, point_count, size):
        if start:
            check_cancelled()
        yield slice(start, min(start + size, point_count))


def pass_blocks(point_count: int, rows: int, terms: int, matrices: int = 0) -> Blocks:
    """Split the points for a Pass. The blocks depend only on these numbers, not on the machine.

    Each point has `rows` scores, and adds to that many `matrices` of terms × terms.
    """
    # For one point: an exponential and a product for each score, reading the terms, and an outer
    # product for each matrix.
    work = rows * (7 + terms / 10) + terms / 2 + matrices * terms * (1 + terms / 20) / 2
    # Adding up the blocks' matrices must take much less time than computing them.
    size = max(BLOCK_WORK / work, 8 * terms if matrices else 0, 256)
    if point_count > MANY_BLOCKS * size:
        size *= 2
    if point_count <= size:
        return (slice(0, point_count),)
    # An even number of equal blocks keeps two cores equally busy.
    size = 8 * math.ceil(point_count / (2 * math.ceil(point_count / size / 2)) / 8)
    return tuple(slice(start, start + size) for start in range(0, point_count, size))


def add_each(first: tuple[Any, ...], second: tuple[Any, ...]) -> Any:
    return tuple(map(operator.add, first, second))


@dataclass(frozen=True)
class Pass(Generic[Result]):
    """A computation on each block, whose results are combined in the order of the blocks.

    The result is therefore the same to the last bit, on any number of cores.
    """

    compute: Callable[[slice], Result]
    blocks: Blocks
    combine: Callable[[Result, Result], Result] = operator.add

    @one_blas_thread
    def run(self) -> Result:
        if len(self.blocks) == 1:
            return self.compute(self.blocks[0])
        return reduce(self.combine, in_parallel(self.compute, self.blocks))

    def by_blocks(self) -> BlockGenerator[Result]:
        """Compute the same result on this thread, and yield between the blocks."""
        compute = one_blas_thread(self.compute)
        total = compute(self.blocks[0])
        for block in self.blocks[1:]:
            yield
            total = self.combine(total, compute(block))
        yield
        return total


def for_each_block(work: Callable[[slice], None], parts: Blocks) -> None:
    """Run a Pass that writes its results into an array."""
    Pass(work, parts, lambda *_: None).run()
