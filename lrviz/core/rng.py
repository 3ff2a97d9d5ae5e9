"""Shuffled orders and random initial parameters that are the same with every version of NumPy."""

from functools import lru_cache

import numpy as np

from lrviz.core.arrays import Floats, Ints, read_only


def raw_stream(seed: int, stream: int, count: int) -> np.typing.NDArray[np.uint64]:
    """Return raw PCG64 output, the only random numbers that NumPy promises never to change."""
    return np.random.PCG64([seed, stream]).random_raw(count)


@lru_cache(maxsize=4)
def epoch_order(seed: int, epoch: int, point_count: int) -> Ints:
    """Return the shuffled order in which an epoch uses the points."""
    keys, bits = raw_stream(seed, epoch + 1, point_count), point_count.bit_length()
    # Sorting keys that hold their own index in the low bits is faster than a stable `argsort`.
    marked = np.sort(keys >> bits << bits | np.arange(point_count, dtype=np.uint64))
    order = (marked & (2**bits - 1)).astype(np.intp)
    is_tied = (np.diff(marked) < 2**bits).any()
    return read_only(order[keys[order].argsort(kind="stable")] if is_tied else order)


def random_parameters(seed: int, shape: tuple[int, int]) -> Floats:
    """Return initial parameters, uniform in [−1, 1)."""
    return (raw_stream(seed, 0, shape[0] * shape[1]) / 2.0**63 - 1.0).reshape(shape)
