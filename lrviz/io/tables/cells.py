"""The chosen columns of every row, as numbers and labels, with an account of unusable rows."""

from dataclasses import dataclass, field

import numpy as np

from lrviz.core.arrays import Flags, Floats
from lrviz.core.errors import MAX_POINTS, LrvizError
from lrviz.core.progress import Progress, part_of
from lrviz.io.tables.choice import Choice
from lrviz.io.tables.layout import Layout, is_blank, is_comment
from lrviz.io.tables.numbers import COMMA, POINT, decimal_marks, looks_grouped, parse_column
from lrviz.io.tables.table import Table

LINES_NAMED = 5
ROWS_PER_REPORT = 4096


@dataclass(frozen=True, eq=False)
class Skips:
    """Which rows are left out, each for the first reason that applied."""

    lines: list[int]
    flags: Flags
    reasons: tuple[str, ...] = ()

    def plus(self, which: Flags, why: str) -> "Skips":
        fresh = np.flatnonzero(which & ~self.flags)
        if not len(fresh):
            return self
        lines = ", ".join(str(self.lines[row]) for row in fresh[:LINES_NAMED])
        more = ", …" if len(fresh) > LINES_NAMED else ""
        reason = f"{len(fresh):,} {why} (line{'s' * (len(fresh) > 1)} {lines}{more})"
        return Skips(self.lines, self.flags | which, (*self.reasons, reason))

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
    skips: Skips
    last_rows: dict[int, list[str]]


@dataclass
class _Texts:
    """The chosen columns, label last. `overlong` lists the rows that have too many cells."""

    columns: list[list[str]]
    lines: list[int] = field(default_factory=list)
    overlong: list[int] = field(default_factory=list)
    last_rows: dict[int, list[str]] = field(default_factory=dict)


def _collect(table: Table, layout: Layout, choice: Choice, progress: Progress) -> _Texts:
    indices = [column.index for column in (*choice.features, choice.label)]
    found = _Texts([[] for _ in indices])
    needed = max(indices) + 1
    most = max(len(column.cells) for column in layout.columns)
    in_use = [each.index for each in layout.columns if each.name or 2 * len(each.cells) > most]
    width = max(needed, max(in_use) + 1)
    for line, cells in table.rows():
        if line % ROWS_PER_REPORT == 0:
            progress(line / table.line_count)
        if line < layout.first_line or is_blank(cells) or is_comment(cells):
            continue
        row = len(found.lines)
        if row == MAX_POINTS:
            raise LrvizError(f"It has more rows than the limit of {MAX_POINTS:,} points.")
        # An unquoted decimal comma shifts every later cell into the wrong column.
        if len(cells) > width and not is_blank(cells[width:]):
            found.overlong.append(row)
        cells += [""] * (needed - len(cells))
        found.lines.append(line)
        found.last_rows[row] = cells
        found.last_rows.pop(row - LINES_NAMED, None)
        for column, index in zip(found.columns, indices, strict=True):
            column.append(cells[index])
    return found


def read_cells(table: Table, layout: Layout, choice: Choice, progress: Progress) -> Cells:
    texts = _collect(table, layout, choice, part_of(progress, 0, 0.7))
    marks = decimal_marks(c for column in layout.columns if column.is_numeric for c in column.cells)
    if not marks and (table.has_semicolons or any(looks_grouped(c.cells) for c in choice.features)):
        marks = {POINT, COMMA}  # Nothing shows which, so a number such as 32.500 is refused.
    rows = np.arange(len(texts.lines))
    skips = Skips(texts.lines, np.zeros(len(rows), bool))
    skips = skips.plus(np.isin(rows, texts.overlong), "with more cells than the table")
    features: list[Floats] = []
    for column, cells in zip(choice.features, texts.columns, strict=False):
        done = 0.7 + 0.15 * len(features)
        parsing = part_of(progress, done, done + 0.15)
        features.append(parse_column(cells, texts.lines, column.title, marks, parsing))
        if np.isnan(features[-1]).all():
            raise LrvizError(f"There are no numbers in {column.title}, which starts “{cells[0]}”.")
        skips = skips.plus(np.isnan(features[-1]), f"with no usable number in {column.title}")

    # A skipped row, such as a footnote, must not bring a class of its own.
    labels = texts.columns[-1]
    for row in np.flatnonzero(skips.flags).tolist():
        labels[row] = ""
    return Cells(np.column_stack(features), labels, skips, texts.last_rows)
