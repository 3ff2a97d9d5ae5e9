"""The common form of every source of data: typed columns, with what the source declares."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from lrviz.core.arrays import Array, Flags, Floats, Ints, row_blocks
from lrviz.core.caching import cached_property
from lrviz.core.errors import MAX_COLUMNS, MAX_FEATURE, MAX_POINTS, MAX_TABLE_CELLS, LrvizError
from lrviz.core.progress import Progress, check_cancelled

# The least and the greatest of some numbers.
Extent = tuple[float, float]


class Kind(Enum):
    NUMBER = auto()
    CATEGORY = auto()
    DATE = auto()


@dataclass(frozen=True, eq=False)
class Declared:
    """What a source says about a column.

    `levels` are real values of a category, even if one is spelt "NA". `is_ordered` makes theirs the
    order of the levels, and `is_exact` says that no two are spellings of one level. `value_labels`
    has the name of each code, in the order of the codes. `missing` has the format's own codes.
    """

    kind: Kind | None = None
    levels: tuple[str, ...] = ()
    is_ordered: bool = False
    is_exact: bool = False
    value_labels: Mapping[str, str] = field(default_factory=dict)
    missing: tuple[str, ...] = ()
    is_ignored: bool = False
    is_label: bool = False
    is_count: bool = False


UNDECLARED = Declared()


def text_of(value: object) -> str:
    """Return a cell as text, which is "" for None and for each library's own missing value."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, bytes):
        return value.decode(errors="replace").strip()
    text = str(value)
    if isinstance(value, float):
        text = text.removesuffix(".0")
    return "" if text in ("None", "nan", "<NA>", "NaT") else text


def selected(values: Array, rows: Flags) -> Array:
    """Return the values in these rows. Usually those are all the rows, and nothing is copied."""
    return values if rows.all() else cast(Array, values[rows])


def side_by_side(columns: Sequence[NDArray[Any]], rows: Ints | None = None) -> Floats:
    """Return a new array with these columns, (m, n). It has these rows, or else all."""
    X = np.empty((len(columns[0] if rows is None else rows), len(columns)))
    for block in row_blocks(X):
        check_cancelled()
        source = block if rows is None else rows[block]
        for target, column in zip(X[block].T, columns, strict=True):
            target[:] = column[source]
    return X


def has_fractions(numbers: NDArray[Any]) -> bool:
    return numbers.dtype.kind == "f" and bool((numbers > np.floor(numbers)).any())


def extent_of(numbers: NDArray[Any]) -> Extent:
    return (float(numbers.min()), float(numbers.max())) if len(numbers) else (np.inf, -np.inf)


@dataclass(frozen=True, eq=False)
class Cells:
    """The distinct `values` of a column, as the source holds them, and each row's index in them."""

    values: Sequence[object]
    codes: Ints

    @staticmethod
    def of(cells: Sequence[object]) -> "Cells":
        code_of = {value: code for code, value in enumerate(dict.fromkeys(cells))}
        return Cells(list(code_of), np.fromiter(map(code_of.get, cells), np.intp, len(cells)))

    @cached_property
    def texts(self) -> list[str]:
        if set(map(type, self.values)) == {str}:
            return list(map(str.strip, cast(Sequence[str], self.values)))
        return list(map(text_of, self.values))

    @cached_property
    def _initials(self) -> NDArray[np.uint32]:
        return np.array(self.texts, "U1").view(np.uint32)

    def starting_with(self, initials: Iterable[str]) -> list[int]:
        """Return the codes of the texts that start with one of these characters.

        It spares a slow test of every text in a column of IDs. The empty text starts with "".
        """
        wanted = np.array(list(initials), "U1").view(np.uint32)
        return list((self._initials == wanted[:, None]).any(axis=0).nonzero()[0].tolist())


@dataclass(frozen=True, eq=False)
class SourceColumn:
    """A column as its source gives it: an array of numbers or times, or else Cells.

    `name` is empty if there is no header. If the numbers were parsed from text, `read_spellings`
    reads that text, which tells the code 250.1 from 250.10. In a table that will be written again,
    `written` has that text for every row. `known_extent` is set if the source has a faster way to
    find the `extent`.
    """

    name: str
    content: NDArray[Any] | Cells
    declared: Declared = UNDECLARED
    read_spellings: Callable[[], Cells] | None = None
    # Of a huge table, the columns that are not needed are left unread, and seem empty.
    is_read: bool = True
    written: NDArray[np.bytes_] | None = None
    known_extent: Extent | None = None

    @staticmethod
    def of(name: str, values: Sequence[object], declared: Declared = UNDECLARED) -> "SourceColumn":
        """Make a column of any Python values."""
        if set(map(type, values)) in ({float}, {int}):
            array = np.array(values)
            if array.dtype != object:  # Otherwise an integer does not fit in 64 bits.
                return SourceColumn(name, array, declared)
        return SourceColumn(name, Cells.of(values), declared)

    def __len__(self) -> int:
        return len(self.content.codes if isinstance(self.content, Cells) else self.content)

    @cached_property
    def extent(self) -> Extent | None:
        """The extent of the numbers, if every row has a usable one. This saves many passes."""
        if isinstance(self.content, Cells) or self.content.dtype.kind in "mM":
            return None
        low, high = self.known_extent or extent_of(self.content)
        return (low, high) if -MAX_FEATURE <= low <= high <= MAX_FEATURE else None

    @cached_property
    def cells(self) -> Cells:
        content = self.content
        if isinstance(content, Cells):
            return content
        if self.written is not None:
            cells = Cells.of(self.written.tolist())
            return Cells(cells.texts, cells.codes)
        if self.read_spellings and has_fractions(content):
            return self.read_spellings()
        low, high = self.extent or (-1, -1)
        if content.dtype.kind in "iu" and 0 <= low <= high < len(content):
            # Counting is several times faster than sorting, and most labels are small integers.
            integers = content.astype(np.intp, copy=False)
            is_used = np.bincount(integers) > 0
            return Cells(np.flatnonzero(is_used).tolist(), (is_used.cumsum() - 1)[integers])
        distinct, codes = np.unique(content, return_inverse=True)
        if distinct.dtype == np.float32:  # Otherwise 0.1 would be named 0.10000000149.
            distinct = distinct.astype(str).astype(float)
        return Cells(
            (distinct.astype(str) if content.dtype.kind in "mM" else distinct).tolist(), codes
        )

    def as_written(self) -> "SourceColumn":
        """Return the column with its `written` text in place of its numbers, if it has that."""
        return self if self.written is None else replace(self, content=self.cells, written=None)

    def texts_at(self, rows: Ints) -> list[str]:
        if self.written is not None:
            return list(map(text_of, self.written[rows].tolist()))
        if isinstance(self.content, Cells):
            return [self.content.texts[code] for code in self.content.codes[rows].tolist()]
        texts = self.content[rows].astype(str).tolist()
        return ["" if text == "nan" else text.removesuffix(".0") for text in texts]

    def at(self, rows: Ints) -> "SourceColumn":
        """Return the column with only these rows."""

        def taken(cells: Cells) -> Cells:
            return Cells(cells.values, cells.codes[rows])

        content, read = self.content, self.read_spellings
        return replace(
            self,
            content=taken(content) if isinstance(content, Cells) else content[rows],
            read_spellings=read and (lambda: taken(read())),
            written=None if self.written is None else self.written[rows],
            known_extent=None,
        )


@dataclass(frozen=True, eq=False)
class Remainder:
    """The way to the rest of a table that is too large to read whole."""

    row_count: int
    # It returns a table with every row, in which only the columns with these indices have values.
    read: Callable[[Collection[int], Progress], "Table"]


@dataclass(frozen=True, eq=False)
class Table:
    """A set of columns of equal length, whatever their source.

    `row_numbers` and `row_nouns` name the rows in messages. `overlong` marks the rows that have
    more cells than the table. `delimiter` is set for delimited text. `decimal_marks` has the marks
    that numbers written as text may use. With a `remainder`, these are only the first rows.
    """

    columns: tuple[SourceColumn, ...]
    row_numbers: Ints
    row_nouns: tuple[str, str] = ("line", "lines")
    overlong: Flags | None = None
    delimiter: str = ""
    decimal_marks: frozenset[str] | None = None
    remainder: Remainder | None = None

    def __len__(self) -> int:
        return len(self.row_numbers)

    @property
    def has_header(self) -> bool:
        return any(column.name for column in self.columns)

    def row_title(self, row: int) -> str:
        return f"{self.row_nouns[0]} {self.row_numbers[row]}"


def check_table_size(row_count: int, column_count: int, are_all_read: bool = False) -> None:
    if column_count > MAX_COLUMNS:
        raise LrvizError(f"It has {column_count:,} columns, and the limit is {MAX_COLUMNS:,}.")
    if row_count > MAX_POINTS:
        raise LrvizError(f"It has more rows than the limit of {MAX_POINTS:,} points.")
    if are_all_read and row_count * column_count > MAX_TABLE_CELLS:
        raise LrvizError(
            f"It has {row_count:,} rows of {column_count:,} columns, and the limit is "
            f"{MAX_TABLE_CELLS:,} cells. Use fewer columns."
        )
