"""Parsing the chosen columns into numbers and text, and reporting the unusable rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints
from lrviz.core.data.encoding import as_counts, failures_of
from lrviz.core.errors import LrvizError
from lrviz.core.progress import Progress, part_of
from lrviz.io.tables.column_selection import ColumnSelection
from lrviz.io.tables.layout import Column, Layout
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
# A column with more different cells will be refused, so there is no need to look at each.
MAX_DISTINCT_TEXTS = 20_000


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
    def counted(self) -> str:
        return f"{self.count:,} {'rows' if self.count > 1 else 'row'}"

    @property
    def account(self) -> str:
        return f"Skipped {self.counted}: {'; '.join(self.reasons)}."


@dataclass(frozen=True, eq=False)
class ParsedColumns:
    """Some columns of every row of a table, by their index.

    A missing value is NaN in `numbers` and "" in `texts`. `skips` has the rows with too many cells.
    `last_rows` has all the cells of the last rows, by row index.
    """

    numbers: dict[int, Floats]
    texts: dict[int, list[str]]
    skips: SkippedRows
    last_rows: dict[int, list[str]]

    def gaps(self, column: Column) -> tuple[Flags, str]:
        """Return the rows that have no value in the column, and that reason in words."""
        if column.index in self.numbers:
            return np.isnan(self.numbers[column.index]), f"with no usable number in {column.title}"
        cells = self.texts[column.index]
        is_present = np.fromiter(map(bool, cells), bool, len(cells))
        return ~is_present, f"with no value in {column.title}"


@dataclass(frozen=True, eq=False)
class Cells:
    """The chosen columns of a table, checked but not yet encoded.

    `cases` has the number of cases in each row, or is None if each row is one case. `labels` is ""
    for a row that is skipped or has no cases. `successes` is set in place of labels.
    """

    parsed: ParsedColumns
    labels: list[str]
    skips: SkippedRows
    cases: Ints | None = None
    successes: Ints | None = None


def _plain_numbers(rows: ChosenRows, marks: set[str], progress: Progress) -> list[Floats]:
    """Parse each batch of text as soon as it is read, which saves time and memory."""
    batches = [[plain_floats(cells, marks) for cells in batch] for batch in rows.read(progress)]
    return [np.concatenate(parts) for parts in zip(*batches, strict=True)]


def _formatted_numbers(
    rows: ChosenRows, numeric: Sequence[Column], marks: set[str], progress: Progress
) -> list[Floats]:
    columns = zip(*rows.read(part_of(progress, 0, 0.2)), strict=True)
    numbers: list[Floats] = []
    share = 0.8 / len(numeric)
    for column, parts in zip(numeric, columns, strict=True):
        done = 0.2 + share * len(numbers)
        cells, parsing = list(chain.from_iterable(parts)), part_of(progress, done, done + share)
        try:
            numbers.append(plain_floats(cells, marks))
        except NotPlain:
            numbers.append(parse_column(cells, rows.lines, column.title, marks, parsing))
    return numbers


def _named(cells: list[str], layout: Layout, names: Mapping[str, str]) -> list[str]:
    """Return the cells with "" for each missing value, and with a name for each labelled code."""
    distinct = set(cells)
    if len(distinct) > MAX_DISTINCT_TEXTS:
        return cells
    changes = {cell: names[cell] for cell in distinct if cell in names}
    changes |= {
        cell: ""
        for cell in distinct
        if cell and (cell in layout.missing or changes.get(cell, cell) in layout.missing)
    }
    return list(map(changes.get, cells, cells)) if changes else cells


def parse_columns(
    table: Table,
    layout: Layout,
    numeric: Sequence[Column],
    text: Sequence[Column],
    progress: Progress,
) -> ParsedColumns:
    marks = decimal_marks(c for column in layout.columns if column.is_numeric for c in column.cells)
    # Semicolons between the cells suggest that the decimal mark may be a comma.
    if not marks and (table.delimiter == ";" or any(looks_grouped(c.cells) for c in numeric)):
        marks = {POINT, COMMA}  # The mark is unknown, so a number such as 32.500 is refused.
    rows = ChosenRows(table, layout, numeric, text)
    try:
        numbers = _plain_numbers(rows, marks, progress)
    except NotPlain:
        rows = ChosenRows(table, layout, numeric, text)
        numbers = _formatted_numbers(rows, numeric, marks, progress)

    count, names = len(rows.lines), table.declared.value_labels
    skips = SkippedRows(rows.lines, np.zeros(count, bool))
    return ParsedColumns(
        {c.index: layout.missing.removed_from(v) for c, v in zip(numeric, numbers, strict=True)},
        {
            column.index: _named(cells, layout, names.get(column.index, {}))
            for column, cells in zip(text, rows.texts, strict=True)
        },
        skips.plus(np.isin(np.arange(count), rows.overlong), "with more cells than the table"),
        dict(enumerate(rows.last_rows, count - len(rows.last_rows))),
    )


def _counts(
    parsed: ParsedColumns, columns: Mapping[str, Column], is_known: Flags
) -> tuple[Ints, Ints | None]:
    """Return the cases and the successes in each row. They are 0 where they are not known."""
    names = {role: column.name or column.title for role, column in columns.items()}
    counts = {
        role: as_counts(names[role], np.where(is_known, parsed.numbers[column.index], 0))
        for role, column in columns.items()
    }
    if "count" in counts:
        return counts["count"], None
    successes = counts["successes"]
    if "trials" in counts:
        failures = failures_of(names["successes"], successes, names["trials"], counts["trials"])
    else:
        failures = counts["failures"]
    return successes + failures, successes


def read_cells(table: Table, layout: Layout, choice: ColumnSelection, progress: Progress) -> Cells:
    text = [column for column in choice.features if column.index in choice.categorical]
    numeric = [column for column in choice.features if column.index not in choice.categorical]
    numeric += choice.counts.values()
    parsed = parse_columns(table, layout, numeric, [*text, *filter(None, [choice.label])], progress)
    for column in numeric:
        if np.isnan(parsed.numbers[column.index]).all():
            start = f", which starts “{column.cells[0]}”" if column.cells else ""
            raise LrvizError(f"There are no numbers in {column.title}{start}.")

    skips, cases, successes = parsed.skips, None, None
    has_cases = np.ones(len(skips.flags), bool)
    if choice.counts:
        for column in choice.counts.values():
            skips = skips.plus(*parsed.gaps(column))
        cases, successes = _counts(parsed, choice.counts, ~skips.flags)
        has_cases = cases > 0
    for column in choice.features:
        gaps, why = parsed.gaps(column)
        skips = skips.plus(gaps & has_cases, why)

    labels = parsed.texts[choice.label.index] if choice.label else []
    # A skipped row, such as a footnote, must not add a class.
    for row in np.flatnonzero(skips.flags | ~has_cases).tolist() if labels else ():
        labels[row] = ""
    return Cells(parsed, labels, skips, cases, successes)
