"""Arrays, lists, and the data frames of pandas, polars and Arrow. None of those is imported."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lrviz.core.arrays import extremes
from lrviz.core.errors import LrvizError
from lrviz.io.tables.table import UNDECLARED, Cells, Declared, Kind, SourceColumn, Table, text_of

TRUTH_VALUES = Declared(Kind.CATEGORY)


def column_names(X: Any) -> tuple[str, ...] | None:
    """Return the column names of a pyarrow, pandas or polars object, if they are all text."""
    if hasattr(X, "column_names"):
        names = tuple(X.column_names)
    else:
        names = tuple(getattr(X, "columns", [getattr(X, "name", None) or None]))
    return names if all(isinstance(name, str) for name in names) else None


def _category(levels: Sequence[object], is_ordered: bool) -> Declared:
    return Declared(Kind.CATEGORY, tuple(map(text_of, levels)), is_ordered)


def _array_column(array: NDArray[Any], declared: Declared = UNDECLARED) -> SourceColumn:
    first = (
        next((cell for cell in array if cell is not None), None) if array.dtype == object else None
    )
    if isinstance(first, np.datetime64 | datetime.date):
        array = array.astype("datetime64")
    elif isinstance(first, np.timedelta64 | datetime.timedelta):
        array = array.astype("timedelta64")
    if array.dtype.kind == "c":
        raise TypeError("they are complex")
    if array.dtype.kind in "fiumM":
        return SourceColumn("", array, declared)
    if array.dtype.kind == "b":
        return SourceColumn("", Cells([False, True], array.astype(np.intp)), declared)
    return SourceColumn.of("", array.tolist(), declared)


def _arrow_column(array: Any) -> SourceColumn:
    if not hasattr(array.type, "ordered"):
        is_boolean = str(array.type) == "bool"
        return _array_column(np.asarray(array), TRUTH_VALUES if is_boolean else UNDECLARED)
    whole = array.combine_chunks() if hasattr(array, "chunks") else array
    levels = whole.dictionary.to_pylist()
    codes = np.asarray(whole.indices.cast("int64").fill_null(len(levels)))
    return SourceColumn("", Cells([*levels, None], codes), _category(levels, array.type.ordered))


def _categorical_column(array: Any) -> SourceColumn:
    levels, codes = array.categories.tolist(), array.codes.astype(np.intp)
    # Given no order, pandas sorts text by its characters, which nobody means for "<20" and "20-39".
    are_bands = all(re.search(r"\d", str(level)) for level in levels)
    is_ordered = bool(array.ordered) or not (are_bands and array.categories.is_monotonic_increasing)
    cells = Cells([*levels, None], np.where(codes < 0, len(levels), codes))
    return SourceColumn("", cells, _category(levels, is_ordered))


def _pandas_column(series: Any) -> SourceColumn:
    dtype = series.dtype
    if hasattr(dtype, "pyarrow_dtype"):
        return _arrow_column(series.array.__arrow_array__())
    if hasattr(dtype, "categories"):
        return _categorical_column(series.array)
    declared = TRUTH_VALUES if dtype.kind == "b" else UNDECLARED
    if isinstance(dtype, np.dtype) or dtype.kind in "fmM":
        in_utc = series.dt.tz_convert(None) if hasattr(dtype, "tz") else series
        return _array_column(in_utc.to_numpy(), declared)
    codes, distinct = series.factorize(use_na_sentinel=False)
    return SourceColumn.of("", distinct.tolist(), declared).at(codes)


def _polars_column(series: Any) -> SourceColumn:
    kind = type(series.dtype).__name__
    if kind == "Enum":
        declared = _category(series.dtype.categories.to_list(), is_ordered=True)
    elif kind == "Categorical":
        declared = _category(series.drop_nulls().unique().to_list(), is_ordered=False)
    else:
        declared = TRUTH_VALUES if kind == "Boolean" else UNDECLARED
    return _array_column(series.to_numpy(), declared)


def _columns(X: Any) -> list[SourceColumn]:
    """Return each column with its own type, which converting a whole data frame would lose."""
    if hasattr(X, "column_names") or (hasattr(X, "null_count") and hasattr(X, "type")):
        return list(map(_arrow_column, getattr(X, "columns", [X])))
    if hasattr(X, "get_columns") or hasattr(X, "to_physical"):
        return list(map(_polars_column, X.get_columns() if hasattr(X, "get_columns") else [X]))
    if hasattr(X, "iloc"):
        return list(map(_pandas_column, [X] if X.ndim == 1 else (each for _, each in X.items())))
    if hasattr(X, "categories"):  # A pandas Categorical that is not in a Series.
        return [_categorical_column(X)]
    array = np.asarray(X)
    if array.dtype.kind == "U" and not isinstance(X, np.ndarray):
        array = np.array(X, dtype=object)  # NumPy made text of the numbers beside the text.
    if array.ndim not in (1, 2):
        return []
    if array.ndim == 2 and array.size and array.dtype.kind in "fiu":
        # One pass along the rows is much faster than a pass down each column.
        lows, highs = extremes(array).astype(float).tolist()
        return [
            SourceColumn("", column, known_extent=(low, high))
            for column, low, high in zip(array.T, lows, highs, strict=True)
        ]
    columns = [_array_column(each) for each in ([array] if array.ndim == 1 else array.T)]
    # An array has one type for all its columns, so True and False there are the numbers 1 and 0.
    is_boolean = array.dtype == bool
    return (
        [replace(each, declared=Declared(Kind.NUMBER)) for each in columns]
        if is_boolean
        else columns
    )


def columns_in(name: str, X: ArrayLike) -> list[SourceColumn]:
    """Return the columns of an argument, with no names. `name` is the argument's."""
    parts = X if isinstance(X, list | tuple) else [X]
    if any(isinstance(part, np.ma.MaskedArray) and np.ma.is_masked(part) for part in parts):
        raise LrvizError(f"{name} has masked values. Remove those points, or fill the values in.")
    try:
        columns = _columns(X)
    except (TypeError, ValueError, OverflowError) as error:
        raise LrvizError(f"{name} must hold real numbers or text: {error}.") from error
    if not columns:
        raise LrvizError(f"{name} must have shape (m,) or (m, n), not {np.shape(X)}.")
    return columns


def frame_table(columns: Sequence[SourceColumn], names: Sequence[str]) -> Table:
    named = (replace(column, name=name) for column, name in zip(columns, names, strict=True))
    return Table(tuple(named), np.arange(len(columns[0])), ("index", "indices"))


def nested_column(name: str, row_count: int) -> SourceColumn:
    """Return what stands for a column of lists or records, which cannot be a feature."""
    cells = Cells(["(nested values)"], np.zeros(row_count, np.intp))
    return SourceColumn(name, cells, Declared(is_ignored=True))


def file_table(columns: Sequence[SourceColumn]) -> Table:
    """Return a data frame that was stored in a file, whose rows count from 1."""
    if not (columns and len(columns[0])):
        raise LrvizError("Its table is empty.")
    named = (replace(column, name=column.name.strip()) for column in columns)
    return Table(tuple(named), np.arange(1, len(columns[0]) + 1), ("row", "rows"))
