"""Passing the arguments of `Dataset` to the builder, as one table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lrviz.core.arrays import Flags
from lrviz.core.data.dataset import DEFAULT_FEATURE_NAMES
from lrviz.core.errors import MAX_FEATURE, MAX_POINTS, MAX_TERMS, LrvizError
from lrviz.io.tables.builder import ImportedTable, TableReading, build_dataset, read_columns
from lrviz.io.tables.columns import Column, find_column
from lrviz.io.tables.formats.frames import column_names, columns_in, frame_table
from lrviz.io.tables.missing import is_missing
from lrviz.io.tables.options import TableOptions
from lrviz.io.tables.questions.asking import check_settled
from lrviz.io.tables.table import Cells, SourceColumn, text_of
from lrviz.training.diagnosis import Diagnosis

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


def _feature_names(X: ArrayLike, given: Sequence[object] | None, count: int) -> tuple[str, ...]:
    if count > MAX_TERMS:
        raise LrvizError(f"X has {count:,} columns, and the limit is {MAX_TERMS} terms.")
    if given is None:
        return column_names(X) or DEFAULT_FEATURE_NAMES[:count]
    if len(given) != count:
        raise LrvizError(f"X has {count} feature(s), but {len(given)} feature names were given.")
    return tuple(map(str, given))


def _vector(name: str, values: ArrayLike, size: int, noun: str) -> SourceColumn:
    columns = columns_in(name, values)
    if (len(columns[0]), len(columns)) != (size, 1):
        raise LrvizError(
            f"{name} must hold one {noun} for each of the {size:,} points, "
            f"but its shape is {np.shape(values)}."
        )
    return columns[0]


def _check_column_numbers(X: Any, options: TableOptions) -> None:
    """Raise an error if a column's number is also the name of another column of a data frame."""
    names = list(getattr(X, "columns", ())) if hasattr(X, "iloc") else []
    given = [*(options.categorical or ()), *(options.numeric or ()), *(options.reference or ())]
    given += [name for pair in options.interaction or () for name in pair]
    given += [each.column or "" for each in options.missing or ()]
    given += [each.column for each in options.merge or ()]
    for number in given:
        if isinstance(number, Integral) and number in names and names.index(number) != number - 1:
            raise LrvizError(
                f"The column {number} is ambiguous: lrviz counts columns from 1, but another "
                f"column of X is named {number}. Give the columns names that are text."
            )


def gap_error(column: Column, row: int) -> str:
    """Return a sentence about a cell that has no usable value."""
    text = column.source.texts_at(np.array([row]))[0]
    if column.is_coded_missing[row]:
        return (
            f"The point at index {row} has {text} in {column.title}, which means a missing value."
        )
    if not column.is_empty[row]:
        return (
            f"The column {column.title} must hold real numbers, finite and within "
            f"±{MAX_FEATURE:g}, but the point at index {row} has “{text[:30]}”."
        )
    found = f" (“{text}”)" if text else ""
    return f"The point at index {row} has a missing value{found} in {column.title}."


def _unusable(column: Column) -> Flags:
    content = column.source.content
    if isinstance(content, Cells) or column.is_time or column.source.extent:
        return column.is_empty
    return column.is_empty | (np.abs(content) > np.float64(MAX_FEATURE))


def _refuse_gaps(reading: TableReading) -> None:
    """In Python, a row with NaN or None is skipped only if `missing` says so."""
    choice = reading.choice
    gaps = {column: _unusable(column) for column in (*choice.features, *choice.roles.values())}
    if not any(map(np.count_nonzero, gaps.values())):
        return
    is_skipped = np.any([each.is_coded_missing | each.excluded for each in gaps], axis=0)
    for name, value in reading.options.missing or ():
        if is_missing(text_of(value)):
            for column in gaps if name is None else [find_column(reading.columns, name)]:
                is_skipped |= gaps[column]
    if reading.cases is not None:
        has_gap = np.any([gaps[column] for column in choice.counts.values()], axis=0)
        is_skipped |= (reading.cases == 0) & ~has_gap
    for column, rows in gaps.items():
        if (rows := rows & ~is_skipped).any():
            message = gap_error(column, int(rows.argmax()))
            raise LrvizError(f"{message} To skip such rows, give missing=[None].")


def _time_warning(column: Column) -> Diagnosis:
    kind = np.dtype(column.unit)
    unit, step = np.datetime_data(kind)
    origin = " since 1970-01-01" if kind.kind == "M" else ""
    became = (
        f"They became numbers of {f'{step} ' * (step > 1)}{TIME_UNITS.get(unit, unit)}{origin}."
    )
    return Diagnosis("times", f"Column {column.number} of X holds times. {became}")


def import_arrays(
    X: ArrayLike,
    y: ArrayLike,
    counts: Mapping[str, ArrayLike],
    feature_names: Sequence[object] | None,
    options: TableOptions,
) -> ImportedTable:
    """Build a data set. `counts` has the argument counts, trials or failures, if one was given."""
    if len(counts) > 1:
        raise LrvizError("Give only one of counts, trials and failures.")
    has_successes = bool(counts) and "counts" not in counts
    if has_successes and (options.classes is not None or options.positive is not None):
        raise LrvizError(
            "With trials or failures, y has the successes, and the classes are “failure” and "
            "“success”. Leave out classes and positive."
        )
    _check_column_numbers(X, options)
    columns = columns_in("X", X)
    names, size = list(_feature_names(X, feature_names, len(columns))), len(columns[0])
    if not size:
        raise LrvizError("There are no points.")
    if size > MAX_POINTS:
        raise LrvizError(f"There are {size:,} points, and the limit is {MAX_POINTS:,}.")

    everything = [*range(1, len(columns) + 1), *(options.define or ())]
    numbers: dict[str, Any] = {
        "features": everything if options.takes_all else options.features or everything
    }
    roles = {"y": "successes" if has_successes else "label", "counts": "count"}
    for argument, values in {"y": y, **counts}.items():
        role = roles.get(argument, argument)
        columns.append(_vector(argument, values, size, "label" if role == "label" else "count"))
        name = (column_names(values) or [argument])[0]
        names.append(f"{name} ({argument})" if name in names else name)
        numbers[role] = len(columns)
    reading = read_columns(frame_table(columns, names), replace(options, **numbers))
    _refuse_gaps(reading)
    check_settled(reading)
    imported = build_dataset(reading)

    pairs = zip(imported.dataset.classes, imported.label_values, strict=True)
    dataset = replace(
        imported.dataset,
        given_labels={name: label for name, label in pairs if label != name},
        label_name=(column_names(y) or [""])[0],
    )
    times = (_time_warning(column) for column in reading.choice.numeric if column.is_time)
    # The rows of a class that `classes` leaves out need no warning.
    warnings = [
        each for each in imported.warnings if reading.skips.count or each.code != "rows-skipped"
    ]
    return replace(imported, dataset=dataset, warnings=(*warnings, *times))
