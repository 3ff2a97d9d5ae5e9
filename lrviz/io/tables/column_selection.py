"""Choosing the feature columns and the label column."""

import re
import unicodedata
from dataclasses import dataclass, replace

from lrviz.core.data.labels import label_key
from lrviz.core.errors import MAX_CLASSES, LrvizError
from lrviz.io.tables.layout import Column, Layout
from lrviz.io.tables.numbers import is_number
from lrviz.io.tables.table import ColumnName, Table, TableOptions

_LABEL_NAMES = ["label", "class", "target", "species", "outcome", "diagnosis", "category", "y"]
_OUTCOME_NAMES = {
    "result",
    "passed",
    "pass",
    "survived",
    "admitted",
    "admit",
    "default",
    "response",
}
# These names can also mean a count, so the values must look like identifiers too.
_NUMBERING_NAME = re.compile(
    r"(?i:.*([ _.](no\.?|num|number)|nr\.?|nummer|#|号)|matri[ck].*|matrícula|roll|serial|code"
    r"|student|pupil|candidate|applicant|participant|respondent|subject|patient|customer|case)"
)
_ID_NAME = re.compile(
    r"(?i:#|id|idx|index|no\.?|nr\.?|row|rownames|row[ _.]?n\w*|obs|unnamed.*|.*[ _.]id)"
    r"|.*[a-z](Id|ID)"
)


@dataclass(frozen=True)
class ColumnSelection:
    """The columns that are used as the features and as the label."""

    features: tuple[Column, ...]
    label: Column


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split()).casefold()


def _named(layout: Layout, name: ColumnName) -> Column:
    """Find a column by its header name, or else by its number, counting from 1."""
    wanted = _folded(str(name))
    matches = [column for column in layout.columns if _folded(column.name) == wanted]
    if len(matches) > 1 and not isinstance(name, int):
        raise LrvizError(f"{len(matches)} columns are called “{name}”. Give the column's number.")
    if matches and not isinstance(name, int):
        return matches[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(layout.columns):
        return layout.columns[int(wanted) - 1]
    titles = ", ".join(column.title for column in layout.columns[:30])
    raise LrvizError(f"There is no column “{name}”. It has {titles}.")


def _is_row_number(column: Column) -> bool:
    cells = [cell for cell in column.cells if is_number(cell)]
    return len(cells) > 3 and any(
        cells == [str(first + row) for row in range(len(cells))] for first in (0, 1)
    )


def _is_named_as_id(layout: Layout, column: Column) -> bool:
    # A last row may say "Average" there.
    cells = [cell for cell in column.cells if is_number(cell) or not column.is_numeric]
    if _NUMBERING_NAME.fullmatch(column.name) and all(map(str.isdecimal, cells)):
        return len(set(cells)) == len(cells)
    return bool(_ID_NAME.fullmatch(column.name)) or (layout.has_header and not column.name)


def _value_count(column: Column) -> int:
    return len(set(map(label_key, column.cells)))


def _guess_label(layout: Layout, free: list[Column]) -> Column:
    for name in _LABEL_NAMES:
        for column in free:
            # Beside x, a column called y may be a coordinate.
            if _folded(column.name) == name and (name != "y" or _value_count(column) <= 2):
                return column
    # In a sorted file, the first rows may all have one label.
    minimum = 2 if layout.is_whole else 1
    most_cells = max(len(column.cells) for column in free)
    free = [column for column in free if 2 * len(column.cells) > most_cells]
    last = free[-1]
    few = [column for column in free if minimum <= _value_count(column) <= MAX_CLASSES]
    repeating = [column for column in few if _value_count(column) < len(column.cells)]
    if named := [column for column in few if _folded(column.name) in _OUTCOME_NAMES]:
        return named[-1]
    words = [column for column in repeating if not column.is_numeric]
    if last in repeating or (not last.is_numeric and not words and _value_count(last) == 1):
        return last
    return max(
        reversed(repeating if len(last.cells) > 4 and repeating else few),
        key=lambda column: (not column.is_numeric, _value_count(column) == 2),
        default=last,
    )


def choose_columns(layout: Layout, table: Table, options: TableOptions) -> ColumnSelection:
    x1, x2, label = options.x1, options.x2, options.label
    given = [name for name in (x1, x2, label) if name is not None]
    if not all(_named(layout, name).is_in_use for name in given):
        # The user did not count the empty columns when giving these numbers.
        layout = replace(layout, columns=tuple(each for each in layout.columns if each.is_in_use))
    if x1 is None and x2 is not None:
        raise LrvizError("A second feature (x2) needs a first (x1).")
    features = [_named(layout, name) for name in (x1, x2) if name is not None]
    free = [
        column
        for column in layout.columns
        if column.cells and column not in features and not _is_named_as_id(layout, column)
    ]
    if label is None and not free:
        raise LrvizError("No column is left for the labels.")
    if label is None:
        declared = [column for column in free if column.index == table.label]
        label_column = declared[0] if declared else _guess_label(layout, free)
    else:
        label_column = _named(layout, label)
    if label_column in features:
        raise LrvizError(f"{label_column.title} cannot be both a feature and the label.")

    if not features:
        numeric = [column for column in free if column.is_numeric and column != label_column]
        numeric = [column for column in numeric if column.index not in table.set_aside] or numeric
        measured = [column for column in numeric if not _is_row_number(column)]
        # Hours 1, 2, 3 … look like row numbers, so they are dropped only if two features remain.
        # The same holds for codes such as 0 and 1, which make a poor plot.
        spread = [column for column in measured if _value_count(column) > MAX_CLASSES]
        features = next((each for each in (spread, measured) if len(each) >= 2), numeric)[:2]
        if not features:
            raise LrvizError(
                f"It has no column of numbers besides the label, {label_column.title}."
            )
    return ColumnSelection(tuple(features), label_column)
