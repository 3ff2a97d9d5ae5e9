"""The chosen columns of every row, as numbers and labels, with an account of unusable rows."""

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
    """Which rows are left out, each for the first reason that applied."""

    lines: Sequence[int]
    flags: Flags
    reasons: tuple[str, ...] = ()

    def plus(self, which: Flags, why: str) -> "SkippedRows":
        fresh = np.flatnonzero(which & ~self.flags)
        if not len(fresh):
            return self
        lines = ", ".join(str(self.lines[row]) for row in fresh[:LINES_NAMED])
        more = ", …" if len(fresh) > LINES_NAMED else ""
        reason = f"{len(fresh):,} {why} (line{'s' * (len(fresh) > 1)} {lines}{more})"
        return SkippedRows(self.lines, self.flags | which, (*self.reasons, reason))

    @property
    def count(self) -> int:
        return int(self.flags.sum())

    @property
    def account(self) -> str:
        return f"Skipped {self.count:,} row{'s' * (self.count > 1)}: {'; '.join(self.reasons)}."


@dataclass(frozen=True, eq=False)
class Cells:
    """`labels` are empty in skipped rows. `last_rows` are whole, by their index."""

    X: Floats
    labels: list[str]
    skips: SkippedRows
    last_rows: dict[int, list[str]]


def _plain_features(rows: ChosenRows, marks: set[str], progress: Progress) -> list[Floats]:
    """Each batch of text is let go as soon as it is read, which saves time and memory."""
    batches = [[plain_floats(cells, marks) for cells in batch] for batch in rows.read(progress)]
    return [np.concatenate(parts) for parts in zip(*batches, strict=True)]


def _written_features(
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
        marks = {POINT, COMMA}  # Nothing shows which, so a number such as 32.500 is refused.
    try:
        features = _plain_features(rows := ChosenRows(table, layout, choice), marks, progress)
    except NotPlain:
        rows = ChosenRows(table, layout, choice)
        features = _written_features(rows, choice, marks, progress)

    count = len(rows.lines)
    skips = SkippedRows(rows.lines, np.zeros(count, bool))
    skips = skips.plus(np.isin(np.arange(count), rows.overlong), "with more cells than the table")
    for column, values in zip(choice.features, features, strict=True):
        if np.isnan(values).all():
            start = "".join(column.cells[:1])
            raise LrvizError(f"There are no numbers in {column.title}, which starts “{start}”.")
        skips = skips.plus(np.isnan(values), f"with no usable number in {column.title}")

    # A skipped row, such as a footnote, must not bring a class of its own.
    for row in np.flatnonzero(skips.flags).tolist():
        rows.labels[row] = ""
    last_rows = dict(enumerate(rows.last_rows, count - len(rows.last_rows)))
    return Cells(np.column_stack(features), rows.labels, skips, last_rows)
