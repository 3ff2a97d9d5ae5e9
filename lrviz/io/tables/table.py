"""What every kind of table file comes down to, and what a user may ask of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

Row = tuple[int, list[str]]  # The line number from 1, and the cells.
ColumnName = str | int


@dataclass(frozen=True)
class Grid:
    """Consecutive lines with equally many cells, held by column."""

    lines: range
    columns: Sequence[Sequence[str]]

    def rows(self) -> Iterator[Row]:
        return zip(self.lines, map(list, zip(*self.columns, strict=True)), strict=True)


@dataclass(frozen=True)
class Table:
    """`rows` can be called again and again.

    Some formats say which column holds the classes, and which are not for training. Semicolons
    between the cells hint that a point may not be the decimal mark. `pieces`, if the format has
    it, gives the same rows with as many as possible in grids, which are far quicker to read.
    """

    rows: Callable[[], Iterator[Row]]
    line_count: int
    label: int | None = None
    set_aside: frozenset[int] = frozenset()
    has_semicolons: bool = False
    pieces: Callable[[], Iterator[Row | Grid]] | None = None


@dataclass(frozen=True)
class TableOptions:
    """What is None is for lrviz to choose."""

    x1: ColumnName | None = None
    x2: ColumnName | None = None
    label: ColumnName | None = None
    classes: Sequence[object] | None = None
    sheet: str | None = None
