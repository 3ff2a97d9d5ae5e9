"""Shuffled orders, test sets and random starts that are the same with every version of NumPy."""

from functools import lru_cache

import numpy as np

from lrviz.core.arrays import Floats, Ints, read_only

# 2⁶⁴ divided by the golden ratio. Its multiples, modulo 2⁶⁴, are spread as evenly as possible.
GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def raw_stream(seed: int, stream: int, count: int) -> np.typing.NDArray[np.uint64]:
    """Return raw PCG64 output, which NumPy promises never to change."""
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


def _golden_sequence(seed: int, ids: Ints) -> np.typing.NDArray[np.uint64]:
    return ids.astype(np.uint64) * GOLDEN + raw_stream(seed, 0, 1)


def even_fractions(seed: int, ids: Ints) -> Floats:
    """Return a number from 0 to 1 for each id. Any range of ids covers the interval evenly."""
    return _golden_sequence(seed, ids) / 2.0**64


def random_fractions(seed: int, ids: Ints) -> Floats:
    """Return an independent, uniform number from 0 to 1 for each id, by SplitMix64."""
    bits = _golden_sequence(seed, ids)
    bits = (bits ^ bits >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> 27) * np.uint64(0x94D049BB133111EB)
    return (bits ^ bits >> 31) / 2.0**64
