"""One pass over a table's rows of data, keeping what the chosen columns need."""

import sys
from array import array
from collections import deque
from collections.abc import Iterator, Sequence

from lrviz.core.errors import MAX_POINTS, LrvizError
from lrviz.core.progress import Progress
from lrviz.io.tables.layout import Column, Layout, is_blank, is_comment
from lrviz.io.tables.table import Grid, Table

LAST_ROWS_KEPT = 5
BATCH_LINES = 1024


class ChosenRows:
    """A reader that collects the chosen columns from a table's rows of data.

    `read` fills the attributes. `texts` has the cells of each text column, and `overlong` lists
    the rows that have too many cells.
    """

    def __init__(
        self, table: Table, layout: Layout, numeric: Sequence[Column], text: Sequence[Column]
    ) -> None:
        self._table, self._first_line = table, layout.first_line
        self._indices = [column.index for column in (*numeric, *text)]
        self._needed = max(self._indices) + 1
        columns = layout.columns
        most_cells = max(len(column.cells) for column in columns)
        in_use = [each.index for each in columns if each.name or 2 * len(each.cells) > most_cells]
        self._width = max(self._needed, max(in_use) + 1)
        self._batch: list[list[str]] = [[] for _ in numeric]
        self.texts: list[list[str]] = [[] for _ in text]
        self.lines = array("q")
        self.overlong: list[int] = []
        self.last_rows: deque[list[str]] = deque(maxlen=LAST_ROWS_KEPT)

    def read(self, progress: Progress) -> Iterator[Sequence[list[str]]]:
        """Yield the cells of the numeric columns in batches, with one list for each column."""
        reported = 0
        for piece in (self._table.pieces or self._table.rows)():
            if isinstance(piece, Grid):
                line = piece.lines.stop - 1
                self._add_grid(piece)
            else:
                line = piece[0]
                self._add_row(*piece)
            if len(self.lines) > MAX_POINTS:
                raise LrvizError(f"It has more rows than the limit of {MAX_POINTS:,} points.")
            if line >= reported + BATCH_LINES:
                reported = line
                progress(line / self._table.line_count)
                yield self._batch
                self._batch = [[] for _ in self._batch]
        yield self._batch

    def _add_row(self, line: int, cells: list[str]) -> None:
        if line < self._first_line or is_blank(cells) or is_comment(cells):
            return
        # An unquoted decimal comma shifts every later cell into the wrong column.
        if len(cells) > self._width and not is_blank(cells[self._width :]):
            self.overlong.append(len(self.lines))
        cells += [""] * (self._needed - len(cells))
        self.lines.append(line)
        self.last_rows.append(cells)
        for column, index in zip([*self._batch, *self.texts], self._indices, strict=True):
            column.append(cells[index])

    def _add_grid(self, grid: Grid) -> None:
        if not self._is_all_data(grid):
            for line, cells in grid.rows():
                self._add_row(line, cells)
            return
        self.lines.extend(grid.lines)
        ends = (column[-LAST_ROWS_KEPT:] for column in grid.columns)
        self.last_rows.extend(map(list, zip(*ends, strict=True)))
        for column, index in zip(self._batch, self._indices, strict=False):
            column.extend(grid.columns[index])
        # Equal cells share one string.
        for column, index in zip(self.texts, self._indices[len(self._batch) :], strict=True):
            column.extend(map(sys.intern, map(str, grid.columns[index])))

    def _is_all_data(self, grid: Grid) -> bool:
        """Whether `_add_row` would take every row as it is."""
        columns = grid.columns
        return (
            grid.lines.start >= self._first_line
            and len(columns) >= self._needed
            and all(map(is_blank, columns[self._width :]))
            and "#" not in "".join(columns[0])
            and any(all(map(str.strip, columns[index])) for index in reversed(self._indices))
        )
