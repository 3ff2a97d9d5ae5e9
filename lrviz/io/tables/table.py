"""The common form of all table files, and the options for importing one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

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
class Declarations:
    """What a file says about itself. Columns are given by their index.

    `has_header` says that the first row has the names. `ignored` columns are not for training.
    `missing` has the format's own codes for a missing value. `value_labels` has the name of each
    code of a column, in the order of the codes.
    """

    has_header: bool = False
    label: int | None = None
    count: int | None = None
    nominal: frozenset[int] = frozenset()
    ignored: frozenset[int] = frozenset()
    missing: tuple[str, ...] = ()
    value_labels: Mapping[int, Mapping[str, str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Table:
    """A table as rows of text cells, whatever its file format.

    `rows` can be called many times. `pieces`, if the format has it, yields the same rows with as
    many as possible in grids, which are much faster to read. `delimiter` is set for delimited text.
    """

    rows: Callable[[], Iterator[Row]]
    line_count: int
    declared: Declarations = field(default_factory=Declarations)
    delimiter: str = ""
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
