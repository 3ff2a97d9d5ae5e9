"""Reading a table's chosen columns into a Dataset, with an account of every row left out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from lrviz.core.arrays import Flags
from lrviz.core.dataset import DEFAULT_FEATURE_NAMES, Dataset
from lrviz.core.errors import MAX_POINTS, LrvizError
from lrviz.core.labels import LEFT_OUT, MISSING, find_classes
from lrviz.io.files import PathLike, read_file
from lrviz.io.tables.choice import Choice, ColumnName, choose_columns
from lrviz.io.tables.layout import Layout, find_layout, is_blank, is_comment
from lrviz.io.tables.numbers import decimal_marks, parse_column
from lrviz.io.tables.text import Row, TextTable
from lrviz.training.diagnoses import TWO_CLASSES_NEEDED, Diagnosis

LINES_NAMED = 5


@dataclass(frozen=True, eq=False)
class Imported:
    """`columns` says in a sentence which columns were used."""

    dataset: Dataset
    columns: str
    rows_skipped: int
    warnings: tuple[Diagnosis, ...]


def import_table(
    path: PathLike,
    x1: ColumnName | None = None,
    x2: ColumnName | None = None,
    label: ColumnName | None = None,
    classes: Sequence[object] | None = None,
) -> Imported:
    content = read_file(path)
    try:
        table = TextTable(content)
        layout = find_layout(table.rows())
        return _import(table.rows(), layout, choose_columns(layout, x1, x2, label), classes)
    except LrvizError as error:
        raise LrvizError(f"Cannot use {path}. {error}") from error


@dataclass(frozen=True)
class _Cells:
    """The chosen columns, label last. `overlong` lists the rows that have too many cells."""

    lines: list[int]
    columns: list[list[str]]
    overlong: list[int]


def _collect(rows: Iterable[Row], layout: Layout, choice: Choice) -> _Cells:
    indices = [column.index for column in (*choice.features, choice.label)]
    found = _Cells([], [[] for _ in indices], [])
    needed = max(indices) + 1
    most = max(len(column.cells) for column in layout.columns)
    in_use = [each.index for each in layout.columns if each.name or 2 * len(each.cells) > most]
    width = max(needed, max(in_use) + 1)
    for line, cells in rows:
        if line < layout.first_line or is_blank(cells) or is_comment(cells):
            continue
        if len(found.lines) == MAX_POINTS:
            raise LrvizError(f"It has more rows than the limit of {MAX_POINTS:,} points.")
        # An unquoted decimal comma shifts every later cell into the wrong column.
        if len(cells) > width and not is_blank(cells[width:]):
            found.overlong.append(len(found.lines))
        cells += [""] * (needed - len(cells))
        found.lines.append(line)
        for column, index in zip(found.columns, indices, strict=True):
            column.append(cells[index])
    return found


def _import(
    rows: Iterable[Row], layout: Layout, choice: Choice, wanted: Sequence[object] | None
) -> Imported:
    cells = _collect(rows, layout, choice)
    marks = decimal_marks(c for column in layout.columns if column.is_numeric for c in column.cells)
    unusable = np.zeros(len(cells.lines), bool)
    reasons: list[str] = []

    def skip(which: Flags, why: str) -> None:
        fresh = np.flatnonzero(which & ~unusable)
        if len(fresh):
            unusable[fresh] = True
            lines = ", ".join(str(cells.lines[row]) for row in fresh[:LINES_NAMED])
            more = ", …" if len(fresh) > LINES_NAMED else ""
            reasons.append(f"{len(fresh):,} {why} (line{'s' * (len(fresh) > 1)} {lines}{more})")

    skip(np.isin(np.arange(len(unusable)), cells.overlong), "with more cells than the table")
    features = []
    for column, texts in zip(choice.features, cells.columns, strict=False):
        features.append(parse_column(texts, cells.lines, column.title, marks))
        if np.isnan(features[-1]).all():
            raise LrvizError(f"There are no numbers in {column.title}, which starts “{texts[0]}”.")
        skip(np.isnan(features[-1]), f"with no usable number in {column.title}")

    # A skipped row, such as a footnote, must not bring a class of its own.
    labels = ["" if bad else text for text, bad in zip(cells.columns[-1], unusable, strict=True)]
    classes = find_classes(labels, wanted)
    skip(classes.index == MISSING, f"with no label in {choice.label.title}")
    skip(classes.index == LEFT_OUT, "of classes left out")
    if len(classes.names) < 2:
        held = f"only “{classes.names[0]}”" if classes.names else "no labels"
        raise LrvizError(
            f"{TWO_CLASSES_NEEDED} The usable rows have {held} in {choice.label.title}."
        )

    names = zip(choice.features, DEFAULT_FEATURE_NAMES, strict=False)
    dataset = Dataset.of(
        np.column_stack(features)[~unusable],
        classes.index[~unusable],
        classes.names,
        tuple(column.name or default for column, default in names),
    )
    skipped = int(unusable.sum())
    account = f"Skipped {skipped:,} row{'s' * (skipped > 1)}: {'; '.join(reasons)}."
    titles = " and ".join(column.title for column in choice.features)
    return Imported(
        dataset,
        f"Predicting {choice.label.title} from {titles}.",
        skipped,
        (Diagnosis("rows-skipped", account),) if skipped else (),
    )
