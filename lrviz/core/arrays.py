"""Array types, and small operations on arrays."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
# In a browser np.intp has 32 bits. That suits indices, but ids and counts of cases need np.int64.
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
Array = TypeVar("Array", bound=NDArray[Any])

# NumPy is slow along axis 0 of an array with fewer columns.
MIN_FAST_COLUMNS = 8
JOINED_ROWS = 64
CACHED_NUMBERS = 2**16


def read_only(array: Array) -> Array:
    """Forbid writes to the array, so that threads can share it, and return it."""
    array.setflags(write=False)
    return array


class ReadOnlyArrays:
    """A base for frozen dataclasses, which makes their array fields read-only too."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                read_only(value)


def extremes(X: Floats) -> Floats:
    """Return each column's minimum and maximum, (2, n)."""
    if X.shape[1] < MIN_FAST_COLUMNS:
        return np.array([(column.min(), column.max()) for column in X.T]).reshape(-1, 2).T
    if X.flags.c_contiguous and len(X) > 2 * JOINED_ROWS:
        # It is faster still with longer rows, so several are joined and reduced first.
        whole, n = len(X) - len(X) % JOINED_ROWS, X.shape[1]
        joined = X[:whole].reshape(-1, JOINED_ROWS * n)
        X = np.vstack([joined.min(0).reshape(-1, n), joined.max(0).reshape(-1, n), X[whole:]])
    return np.array([X.min(axis=0), X.max(axis=0)])


def row_blocks(X: Floats) -> list[slice]:
    """Split the rows into blocks that stay in the cache while their columns are read."""
    size = CACHED_NUMBERS // max(X.shape[1], 1)
    return [slice(start, start + size) for start in range(0, len(X), size)]


def subsample(count: int, maximum: int) -> Ints:
    """Return up to `maximum` indices below `count`, spread over the whole range.

    The spacing is irregular, because a fixed stride could match a repeating order of classes.
    """
    if count <= maximum:
        return np.arange(count)
    jitter = np.arange(maximum) * (5**0.5 - 1) / 2 % 1
    edges = np.arange(maximum + 1) * count // maximum
    return edges[:-1] + (jitter * np.diff(edges)).astype(np.intp)
