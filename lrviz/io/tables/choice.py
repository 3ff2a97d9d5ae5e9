"""Which columns are the features and the label."""

import re
import unicodedata
from dataclasses import dataclass

from lrviz.core.errors import MAX_CLASSES, LrvizError
from lrviz.core.labels import label_key
from lrviz.io.tables.layout import Column, Layout

ColumnName = str | int

_LABEL_NAMES = ["label", "class", "target", "species", "outcome", "diagnosis", "category", "y"]
_ID_NAME = re.compile(
    r"(?i:#|id|idx|index|no\.?|nr\.?|row|rownames|row[ _.]?n\w*|obs|unnamed.*|.*[ _.]id)"
    r"|.*[a-z](Id|ID)"
)


@dataclass(frozen=True)
class Choice:
    features: tuple[Column, ...]
    label: Column


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


def _named(layout: Layout, name: ColumnName) -> Column:
    """By header name, or failing that by number from 1."""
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


def _counts_rows(column: Column) -> bool:
    return len(column.cells) > 3 and any(
        column.cells == tuple(str(first + row) for row in range(len(column.cells)))
        for first in (0, 1)
    )


def _is_named_as_id(layout: Layout, column: Column) -> bool:
    return bool(_ID_NAME.fullmatch(column.name)) or (layout.has_header and not column.name)


def _guess_label(layout: Layout, free: list[Column]) -> Column:
    def value_count(column: Column) -> int:
        return len(set(map(label_key, column.cells)))

    for name in _LABEL_NAMES:
        for column in free:
            # Beside x, a column called y may well be a coordinate.
            if _folded(column.name) == name and (name != "y" or value_count(column) <= 2):
                return column
    # In a sorted file, the first rows may all have one label.
    least = 2 if layout.is_whole else 1
    few = [column for column in free if least <= value_count(column) <= MAX_CLASSES]
    words = [column for column in free if not column.is_numeric and value_count(column) == 1]
    if free[-1] in few + words:
        return free[-1]
    return max(
        reversed(few),
        key=lambda column: (not column.is_numeric, value_count(column) == 2),
        default=free[-1],
    )


def choose_columns(
    layout: Layout, x1: ColumnName | None, x2: ColumnName | None, label: ColumnName | None
) -> Choice:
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
    label_column = _guess_label(layout, free) if label is None else _named(layout, label)
    if label_column in features:
        raise LrvizError(f"{label_column.title} cannot be both a feature and the label.")

    if not features:
        numeric = [column for column in free if column.is_numeric and column != label_column]
        measured = [column for column in numeric if not _counts_rows(column)]
        # Hours 1, 2, 3 … look like row numbers, so they go only if two features remain.
        features = (measured if len(measured) >= 2 else numeric)[:2]
        if not features:
            raise LrvizError(
                f"It has no column of numbers besides the label, {label_column.title}."
            )
    return Choice(tuple(features), label_column)
