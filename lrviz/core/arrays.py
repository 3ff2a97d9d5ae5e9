"""Array types, and small operations on arrays."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
Array = TypeVar("Array", bound=NDArray[Any])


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
    """Return each column's minimum and maximum, (2, n). NumPy is slow along axis 0 of (m, 2)."""
    return np.array([(column.min(), column.max()) for column in X.T]).reshape(-1, 2).T


def subsample(count: int, maximum: int) -> Ints:
    """Return up to `maximum` indices below `count`, spread over the whole range.

    The spacing is irregular, because a fixed stride could match a repeating order of classes.
    """
    if count <= maximum:
        return np.arange(count)
    jitter = np.arange(maximum) * (5**0.5 - 1) / 2 % 1
    edges = np.arange(maximum + 1) * count // maximum
    return edges[:-1] + (jitter * np.diff(edges)).astype(np.intp)
