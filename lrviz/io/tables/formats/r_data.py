"""The tables in R's .rda and .rds files."""

import math
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from lrviz.core.arrays import Ints
from lrviz.core.errors import LrvizError
from lrviz.io.tables.formats.code_pages import code_page_called
from lrviz.io.tables.formats.frames import TRUTH_VALUES, file_table, nested_column
from lrviz.io.tables.formats.statistics import check_extra, declared_by_labels
from lrviz.io.tables.table import Cells, Declared, Kind, SourceColumn, Table, check_table_size

if TYPE_CHECKING:
    from lrviz.io.tables.formats.r_parser import RValue

# `save` writes the first part, and `saveRDS` does not.
SIGNATURE = re.compile(rb"(RDX[23]\n)?X\n(?=\0\0\0[\x02\x03])")
_TIME_TYPES = {"Date": "datetime64[D]", "POSIXct": "datetime64[s]"}
_INTEGER64_NA = -(2**63)


@contextmanager
def _explaining_damage() -> Iterator[None]:
    try:
        yield
    except LrvizError:
        raise
    except (NotImplementedError, RecursionError) as error:
        raise LrvizError(
            f"It is a damaged R data file, or has an object that lrviz cannot read ({error}). "
            "In R, save the table alone with saveRDS()."
        ) from error
    # rdata checks nothing, so a wrong byte can raise any of these.
    except (
        ArithmeticError,
        AssertionError,
        AttributeError,
        LookupError,
        NameError,
        TypeError,
        ValueError,
        struct.error,
    ) as error:
        raise LrvizError("It is a damaged or incomplete R data file.") from error


def _factor(levels: list[str | None], codes: Ints) -> SourceColumn:
    """Return a category. Its codes count from 1, and 0 is missing."""
    if ((codes < 0) | (codes > len(levels))).any():
        raise ValueError("a code has no level")
    # A level that is NA, as from addNA(), is a real one.
    names = tuple("<NA>" if level is None else level.strip() for level in levels)
    declared = Declared(Kind.CATEGORY, names, is_ordered=True, is_exact=True)
    return SourceColumn("", Cells([None, *names], codes.astype(np.intp)), declared)


def _vector(value: "RValue") -> SourceColumn:
    if value.type == "text":
        return SourceColumn("", value.cells())
    numbers, classes = value.numbers(), value.texts("class")
    if "factor" in classes:
        return _factor(value.texts("levels"), numbers.filled(0))
    if value.type == "logical":
        codes = numbers.astype(np.intp).filled(2)
        return SourceColumn("", Cells([False, True, None], codes), TRUTH_VALUES)
    if "integer64" in classes:
        numbers = np.ma.masked_equal(numbers.data.view(np.int64), _INTEGER64_NA)
    array = numbers.data
    if np.ma.is_masked(numbers) or array.dtype.kind == "f":
        # R's own NA is a signalling NaN, with which NumPy's arithmetic would warn.
        array = np.where(numbers.mask | np.isnan(array), np.nan, array)
    for name in _TIME_TYPES.keys() & classes:
        times = np.floor(np.where(np.abs(array) < 2**53, array, np.nan))
        return SourceColumn("", times.astype(_TIME_TYPES[name]))
    # The package haven keeps the value labels of SPSS and Stata.
    if (labels := value.attributes.get("labels")) and labels.type == "number":
        pairs = zip(labels.numbers().tolist(), labels.texts("names"), strict=False)
        names = {code: name for code, name in pairs if math.isfinite(code)}
        return SourceColumn("", array, declared_by_labels(np.unique(array).tolist(), names))
    return SourceColumn("", array)


def _shape(value: "RValue") -> list[int]:
    return value.attributes["dim"].numbers().tolist() if "dim" in value.attributes else []


def _dimension_names(value: "RValue", axis: int) -> list[str | None]:
    names = value.attributes.get("dimnames")
    return names.items()[axis].as_texts() if names else []


def _matrix_columns(matrix: "RValue", prefix: str) -> list[SourceColumn]:
    row_count, column_count = _shape(matrix)
    check_table_size(row_count, column_count, are_all_read=True)
    whole, names = _vector(matrix), _dimension_names(matrix, 1)
    rows = np.arange(len(whole)).reshape(column_count, row_count)
    return [
        replace(
            whole.at(rows[k]), name=f"{prefix}{names[k]}" if names else f"{prefix or 'V'}{k + 1}"
        )
        for k in range(column_count)
    ]


def _frame_columns(frame: "RValue") -> list[SourceColumn]:
    row_names = frame.attributes["row.names"]
    if row_names.type == "text":
        row_count = len(row_names.cells().codes)
    else:  # The usual row names, from 1 to n, are stored as NA and −n.
        numbers = row_names.numbers()
        row_count = abs(int(numbers[1])) if np.ma.is_masked(numbers) else len(numbers)
    values, columns = frame.items(), list[SourceColumn]()
    check_table_size(row_count, len(values), are_all_read=True)
    for name, value in zip(frame.texts("names") or [""] * len(values), values, strict=True):
        shape = _shape(value)
        if value.type in ("list", "other") or len(shape) > 2:
            columns.append(nested_column(name or "", row_count))
        elif len(shape) == 2 and shape[1] != 1:  # scale() makes a matrix of one column.
            columns += _matrix_columns(value, f"{name}.")
        else:
            columns.append(replace(_vector(value), name=name or ""))
        if any(len(column) != row_count for column in columns[-1:]):
            raise ValueError("the columns differ in length")
        check_table_size(row_count, len(columns), are_all_read=True)
    return columns


def _count_columns(table: "RValue") -> list[SourceColumn]:
    """Return a contingency table with a row for each cell, as R's as.data.frame() does."""
    shape, counts = _shape(table), _vector(table)
    check_table_size(len(counts), len(shape) + 1, are_all_read=True)
    names = table.attributes["dimnames"].texts("names") or [""] * len(shape)
    codes = np.unravel_index(np.arange(len(counts)), shape, order="F")
    factors = (
        replace(_factor(_dimension_names(table, k), codes[k] + 1), name=name or f"Var{k + 1}")
        for k, name in enumerate(names)
    )
    return [*factors, replace(counts, name="Freq", declared=Declared(is_count=True))]


def _is_frame(value: "RValue") -> bool:
    return value.type == "list" and "data.frame" in value.texts("class")


def _is_counts(value: "RValue") -> bool:
    return "table" in value.texts("class") and "dimnames" in value.attributes


def _other_tables(variables: dict[str, "RValue"]) -> Iterator[tuple[str, "RValue"]]:
    """Yield the matrices, the contingency tables, and the data frames in plain lists."""
    for name, value in variables.items():
        if value.type == "list" and not value.texts("class"):
            keys = value.texts("names")
            for k, item in enumerate(value.items()):
                if _is_frame(item):
                    yield keys[k] if keys and keys[k] else f"{name} {k + 1}", item
        elif value.type not in ("list", "other") and (_is_counts(value) or len(_shape(value)) == 2):
            yield name, value


class RFile:
    """An R data file. Its `sheets` are its data frames, or if it has none, its other tables.

    `needs_code_page` says whether the last table had text in an encoding that is not stated.
    """

    def __init__(self, content: bytes) -> None:
        check_extra("rdata", "R")
        from lrviz.io.tables.formats import r_parser

        self._encoding: str | None = None
        self.needs_code_page = False
        signature = SIGNATURE.match(content)
        assert signature, "the caller has recognised the file"
        with _explaining_damage():
            node, encoding = r_parser.parse(content[signature.end() :])
            root = r_parser.RValue(node, encoding, self._decode)
            variables = root.variables() if signature[1] else {"data": root}
            frames = {name: value for name, value in variables.items() if _is_frame(value)}
            self._tables = frames or dict(_other_tables(variables))
        if not self._tables:
            raise LrvizError(
                "It is an R data file with no data frame, matrix or table. "
                "In R, put the columns in a data.frame(), and save that."
            )
        self.sheets = tuple(self._tables)

    def _decode(self, text: bytes, stated: str) -> str:
        try:
            return text.decode(stated)
        except (UnicodeError, LookupError):
            self.needs_code_page = True
            return text.decode(code_page_called(self._encoding), "replace")

    def table(self, sheet: str, encoding: str | None) -> Table:
        self._encoding, self.needs_code_page = encoding, False
        value = self._tables[sheet]
        with _explaining_damage():
            if _is_frame(value):
                return file_table(_frame_columns(value))
            return file_table(
                _count_columns(value) if _is_counts(value) else _matrix_columns(value, "")
            )
