"""Parsing the chosen columns into numbers and labels, and reporting the unusable rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from lrviz.core.arrays import Flags, Floats
from lrviz.core.errors import LrvizError
from lrviz.core.progress import Progress, part_of
from lrviz.io.tables.column_selection import ColumnSelection
from lrviz.io.tables.layout import Layout
from lrviz.io.tables.numbers import (
    COMMA,
    POINT,
    NotPlain,
    decimal_marks,
    looks_grouped,
    parse_column,
    plain_floats,
)
from lrviz.io.tables.rows import ChosenRows
from lrviz.io.tables.table import Table

LINES_NAMED = 5


@dataclass(frozen=True, eq=False)
class SkippedRows:
    """The rows that are left out. Each is counted under the first reason that applied to it."""

    lines: Sequence[int]
    flags: Flags
    reasons: tuple[str, ...] = ()

    def plus(self, which: Flags, why: str) -> "SkippedRows":
        new_rows = np.flatnonzero(which & ~self.flags)
        if not len(new_rows):
            return self
        lines = ", ".join(str(self.lines[row]) for row in new_rows[:LINES_NAMED])
        more = ", …" if len(new_rows) > LINES_NAMED else ""
        noun = "lines" if len(new_rows) > 1 else "line"
        reason = f"{len(new_rows):,} {why} ({noun} {lines}{more})"
        return SkippedRows(self.lines, self.flags | which, (*self.reasons, reason))

    @property
    def count(self) -> int:
        return int(self.flags.sum())

    @property
    def account(self) -> str:
        noun = "rows" if self.count > 1 else "row"
        return f"Skipped {self.count:,} {noun}: {'; '.join(self.reasons)}."


@dataclass(frozen=True, eq=False)
class Cells:
    """The features and labels of every row of a table.

    `labels` is "" for a skipped row. `last_rows` has all the cells of the last rows, by row index.
    """

    X: Floats
    labels: list[str]
    skips: SkippedRows
    last_rows: dict[int, list[str]]


def _plain_features(rows: ChosenRows, marks: set[str], progress: Progress) -> list[Floats]:
    """Parse each batch of text as soon as it is read, which saves time and memory."""
    batches = [[plain_floats(cells, marks) for cells in batch] for batch in rows.read(progress)]
    return [np.concatenate(parts) for parts in zip(*batches, strict=True)]


def _formatted_features(
    rows: ChosenRows, choice: ColumnSelection, marks: set[str], progress: Progress
) -> list[Floats]:
    columns = zip(*rows.read(part_of(progress, 0, 0.2)), strict=True)
    features: list[Floats] = []
    for column, parts in zip(choice.features, columns, strict=True):
        done = 0.2 + 0.4 * len(features)
        cells, parsing = list(chain.from_iterable(parts)), part_of(progress, done, done + 0.4)
        try:
            features.append(plain_floats(cells, marks))
        except NotPlain:
            features.append(parse_column(cells, rows.lines, column.title, marks, parsing))
    return features


def read_cells(table: Table, layout: Layout, choice: ColumnSelection, progress: Progress) -> Cells:
    marks = decimal_marks(c for column in layout.columns if column.is_numeric for c in column.cells)
    if not marks and (table.has_semicolons or any(looks_grouped(c.cells) for c in choice.features)):
        marks = {POINT, COMMA}  # The mark is unknown, so a number such as 32.500 is refused.
    rows = ChosenRows(table, layout, choice)
    try:
        features = _plain_features(rows, marks, progress)
    except NotPlain:
        rows = ChosenRows(table, layout, choice)
        features = _formatted_features(rows, choice, marks, progress)

    count = len(rows.lines)
    skips = SkippedRows(rows.lines, np.zeros(count, bool))
    skips = skips.plus(np.isin(np.arange(count), rows.overlong), "with more cells than the table")
    for column, values in zip(choice.features, features, strict=True):
        if np.isnan(values).all():
            start = "".join(column.cells[:1])
            raise LrvizError(f"There are no numbers in {column.title}, which starts “{start}”.")
        skips = skips.plus(np.isnan(values), f"with no usable number in {column.title}")

    # A skipped row, such as a footnote, must not add a class.
    for row in np.flatnonzero(skips.flags).tolist():
        rows.labels[row] = ""
    last_rows = dict(enumerate(rows.last_rows, count - len(rows.last_rows)))
    return Cells(np.column_stack(features), rows.labels, skips, last_rows)
