"""Names for the array types."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]


def extremes(X: Floats) -> Floats:
    """The least and the greatest of each column, (2, n). NumPy is slow along axis 0 of (m, 2)."""
    return np.array([(column.min(), column.max()) for column in X.T]).reshape(-1, 2).T
