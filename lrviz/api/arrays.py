"""Reading features and labels from arrays, lists and data frames."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lrviz.core.arrays import Floats, Ints
from lrviz.core.data.labels import MISSING, label_key
from lrviz.core.errors import MAX_FEATURE, LrvizError, quoted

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


def one_or_many(values: Any) -> list[Any] | None:
    """Return an option as a list. A single name or number needs no list around it."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        return None if values is None else [values]
    return as_list("An option", values)


def as_pairs(interaction: Any) -> list[tuple[Any, Any]]:
    """Return the `interaction` option, which is a list of pairs or a single pair."""
    items = one_or_many(interaction) or []
    is_single = items and all(isinstance(item, str | int) for item in items)
    pairs = [one_or_many(item) or [] for item in ([items] if is_single else items)]
    if any(len(pair) != 2 for pair in pairs):
        raise LrvizError(
            f'interaction must be pairs, such as [("age", "sex")], not {quoted(interaction)}.'
        )
    return [(a, b) for a, b in pairs]


def as_references(reference: Any) -> dict[Any, Any]:
    if reference is not None and not isinstance(reference, Mapping):
        raise LrvizError(
            f'reference must be a dict, such as {{"sex": "male"}}, not {quoted(reference)}.'
        )
    return dict(reference or {})


def column_names(X: Any) -> tuple[str, ...] | None:
    """Return the column names of a pyarrow, pandas or polars object, if they are all text."""
    if hasattr(X, "column_names"):
        names = tuple(X.column_names)
    else:
        names = tuple(getattr(X, "columns", [getattr(X, "name", None) or None]))
    return names if all(isinstance(name, str) for name in names) else None


def declared_levels(X: Any) -> dict[int, list[str]]:
    """Return the levels of each pandas `Categorical` column, by the column's position."""
    if not hasattr(X, "iloc"):
        return {}
    dtypes = enumerate([X.dtype] if X.ndim == 1 else X.dtypes)
    return {j: list(map(label_key, t.categories)) for j, t in dtypes if hasattr(t, "categories")}


def check_column_number(X: Any, number: int, option: str) -> None:
    """Raise an error if the number is also the name of another column of a data frame."""
    names = list(getattr(X, "columns", ())) if hasattr(X, "iloc") else []
    if number in names and names.index(number) != number - 1:
        raise LrvizError(
            f"{number} in `{option}` is ambiguous: lrviz counts columns from 1, but another column "
            f"of X is named {number}. Give the columns names that are text."
        )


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
    if array.dtype.kind == "U" and not isinstance(X, np.ndarray):
        array = np.array(X, dtype=object)  # NumPy made text of the numbers beside the text.
    if array.ndim not in (1, 2):
        return []
    return [array] if array.ndim == 1 else list(array.T)


def as_columns(X: ArrayLike) -> list[NDArray[Any]]:
    _check_not_masked("X", X)
    try:
        columns = _columns(X)
    except (TypeError, ValueError, OverflowError) as error:
        raise LrvizError(f"X must be a table of real numbers or text: {error}.") from error
    if not columns or any(column.ndim != 1 for column in columns):
        raise LrvizError(f"X must have shape (m,) or (m, n), not {np.shape(X)}.")
    return columns


def as_cells(column: NDArray[Any]) -> list[object]:
    """Return a column as Python values, with None in place of NaN."""
    if column.dtype.kind == "f":
        return np.where(np.isnan(column), np.array(None), column).tolist()
    return (column.astype(str) if column.dtype.kind in "mMS" else column).tolist()


def is_text(column: NDArray[Any]) -> bool:
    """Whether a column has text, or intervals from `pandas.cut`, and does not read as numbers."""
    if column.dtype.kind not in "OUST":
        return False
    try:
        column.astype(float)
    except (TypeError, ValueError, OverflowError):
        return any(isinstance(cell, str) or hasattr(cell, "closed") for cell in as_cells(column))
    return False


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
            stacklevel=6,
        )
    return column.astype(float)


def as_numbers(name: str, column: NDArray[Any], number: int, rows: Ints) -> Floats:
    """Return a feature as floats. `number` counts from 1, and `rows` has each cell's index in X."""
    try:
        values = _numbers(column, number)
    except (TypeError, ValueError, OverflowError) as error:
        raise LrvizError(f"The column “{name}” of X must hold real numbers: {error}.") from error
    if not (usable := np.abs(values) <= MAX_FEATURE).all():
        raise LrvizError(
            f"Features must be finite and within ±{MAX_FEATURE:g}, but the point at index "
            f"{rows[usable.argmin()]} has {values[usable.argmin()]} in “{name}”."
        )
    return values


def check_levels_present(name: str, index: Ints, rows: Ints) -> None:
    if (is_absent := index == MISSING).any():
        raise LrvizError(f"The point at index {rows[is_absent.argmax()]} has no level in “{name}”.")


def as_vector(name: str, values: ArrayLike, point_count: int, noun: str) -> NDArray[Any]:
    """Return an argument that has one value for each point, as an array of objects."""
    _check_not_masked(name, values)
    try:
        vector = np.array(values, dtype=object)
    except ValueError as error:
        raise LrvizError(f"{name} must hold one {noun} for each point: {error}.") from error
    if vector.shape not in [(point_count,), (point_count, 1)]:
        raise LrvizError(
            f"{name} must hold one {noun} for each of the {point_count:,} points, "
            f"but its shape is {vector.shape}."
        )
    return vector.ravel()
