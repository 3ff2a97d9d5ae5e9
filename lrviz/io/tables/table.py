"""What every kind of table file comes down to, and what a user may ask of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

Row = tuple[int, list[str]]  # The line number from 1, and the cells.
ColumnName = str | int


@dataclass(frozen=True)
class Table:
    """`rows` can be called again and again.

    Some formats say which column holds the classes, and which are not for training. Semicolons
    between the cells hint that a point may not be the decimal mark.
    """

    rows: Callable[[], Iterator[Row]]
    line_count: int
    label: int | None = None
    set_aside: frozenset[int] = frozenset()
    has_semicolons: bool = False


@dataclass(frozen=True)
class Request:
    """What is None is for lrviz to choose."""

    x1: ColumnName | None = None
    x2: ColumnName | None = None
    label: ColumnName | None = None
    classes: Sequence[object] | None = None
    sheet: str | None = None
