"""The common form of all table files, and the options for importing one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

Row = tuple[int, list[str]]  # The line number from 1, and the cells.
ColumnName = str | int


@dataclass(frozen=True)
class Grid:
    """A block of consecutive lines with the same number of cells, stored by column."""

    lines: range
    columns: Sequence[Sequence[str]]

    def rows(self) -> Iterator[Row]:
        return zip(self.lines, map(list, zip(*self.columns, strict=True)), strict=True)


@dataclass(frozen=True)
class Table:
    """A table as rows of text cells, whatever its file format.

    `rows` can be called many times. Some formats say which column holds the classes (`label`) and
    which columns are not for training (`set_aside`). Semicolons between the cells suggest that the
    decimal mark may be a comma. `pieces`, if the format has it, yields the same rows with as many
    as possible in grids, which are much faster to read.
    """

    rows: Callable[[], Iterator[Row]]
    line_count: int
    label: int | None = None
    set_aside: frozenset[int] = frozenset()
    has_semicolons: bool = False
    pieces: Callable[[], Iterator[Row | Grid]] | None = None


@dataclass(frozen=True)
class TableOptions:
    """The user's choice of how to read a table. lrviz chooses those that are None.

    Each field is named as its flag. `features` may be "all".
    """

    x1: ColumnName | None = None
    x2: ColumnName | None = None
    label: ColumnName | None = None
    classes: Sequence[object] | None = None
    sheet: str | None = None
    features: Sequence[ColumnName] | None = None
    categorical: Sequence[ColumnName] | None = None
    reference: Mapping[ColumnName, object] | None = None
    interaction: Sequence[Sequence[ColumnName]] | None = None
    count: ColumnName | None = None
    successes: ColumnName | None = None
    trials: ColumnName | None = None
    failures: ColumnName | None = None
    positive: Sequence[object] | None = None
    missing: Sequence[object] | None = None
    encoding: str | None = None
