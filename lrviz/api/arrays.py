"""Reading features and labels from arrays, lists and data frames."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lrviz.core.arrays import Floats
from lrviz.core.data.dataset import check_values
from lrviz.core.errors import LrvizError, quoted

TIME_UNITS = {
    "Y": "years",
    "M": "months",
    "W": "weeks",
    "D": "days",
    "h": "hours",
    "m": "minutes",
    "s": "seconds",
    "ms": "milliseconds",
    "us": "microseconds",
    "ns": "nanoseconds",
}


def as_list(name: str, values: Iterable[object] | None) -> list[object] | None:
    try:
        return None if values is None else list(values)
    except TypeError:
        raise LrvizError(f"{name} must be a list, not {quoted(values)}.") from None


def column_names(X: Any) -> tuple[str, ...] | None:
    """Return the column names of a pyarrow, pandas or polars object, if they are all text."""
    if hasattr(X, "column_names"):
        names = tuple(X.column_names)
    else:
        names = tuple(getattr(X, "columns", [getattr(X, "name", None) or None]))
    return names if all(isinstance(name, str) for name in names) else None


def _check_not_masked(name: str, values: object) -> None:
    parts = values if isinstance(values, list | tuple) else [values]
    if any(isinstance(part, np.ma.MaskedArray) and np.ma.is_masked(part) for part in parts):
        raise LrvizError(f"{name} has masked values. Remove those points, or fill the values in.")


def _columns(X: Any) -> list[NDArray[Any]]:
    """Return each column with its own dtype, which converting a whole data frame would lose."""
    if hasattr(X, "column_names"):
        return [np.asarray(column) for column in X.columns]
    if hasattr(X, "get_columns"):
        return [np.asarray(column) for column in X.get_columns()]
    if hasattr(X, "iloc"):
        series = [X] if X.ndim == 1 else [column for _, column in X.items()]
        return [np.asarray(column.values) for column in series]
    array = np.asarray(X)
    if array.ndim not in (1, 2):
        raise LrvizError(f"X must have shape (m,), (m, 1) or (m, 2), not {array.shape}.")
    return [array] if array.ndim == 1 or not array.shape[1] else list(array.T)


def _numbers(column: NDArray[Any], number: int) -> Floats:
    if column.dtype == object and any(
        isinstance(x, np.datetime64 | np.timedelta64) for x in column
    ):
        column = np.array(column.tolist())
    if np.iscomplexobj(column):
        raise TypeError("they are complex")
    if column.dtype.kind in "mM":
        if np.isnat(column).any():
            row = int(np.isnat(column).argmax())
            raise LrvizError(f"The point at index {row} has a missing time (NaT).")
        unit = np.datetime_data(column.dtype)[0]
        origin = " since 1970-01-01" if column.dtype.kind == "M" else ""
        warnings.warn(
            f"Column {number} of X holds times. They became numbers of "
            f"{TIME_UNITS.get(unit, unit)}{origin}.",
            stacklevel=5,
        )
    return column.astype(float)


def as_features(X: ArrayLike) -> Floats:
    """Return X as a new array of floats with shape (m, n)."""
    _check_not_masked("X", X)
    try:
        columns = _columns(X)
        if len(columns) not in (1, 2) or columns[0].ndim != 1:
            raise LrvizError(f"X must have shape (m,), (m, 1) or (m, 2), not {np.shape(X)}.")
        features = np.column_stack([_numbers(each, n) for n, each in enumerate(columns, 1)])
    except (TypeError, ValueError, OverflowError) as error:
        raise LrvizError(f"X must be a table of real numbers: {error}.") from error
    check_values(features)
    return features


def as_labels(y: ArrayLike, point_count: int) -> list[object]:
    _check_not_masked("y", y)
    labels = np.array(y, dtype=object)
    if labels.shape not in [(point_count,), (point_count, 1)]:
        raise LrvizError(
            f"y must hold one label for each of the {point_count:,} points, "
            f"but its shape is {labels.shape}."
        )
    return labels.ravel().tolist()
