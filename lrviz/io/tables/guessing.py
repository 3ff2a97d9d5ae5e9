"""Choosing the label and the features when the user names none."""

import re
from collections.abc import Sequence

from lrviz.core.errors import MAX_CLASSES
from lrviz.io.tables.column_kinds import (
    constant_columns,
    folded,
    has_dates,
    has_units,
    is_id_by_values,
    is_named_as_id,
    is_row_number,
)
from lrviz.io.tables.layout import Column, Layout
from lrviz.io.tables.numbers import whole_number
from lrviz.io.tables.table import Table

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
# The next two patterns only decide whether to warn about the guess. They never change it.
_LIKELY_OUTCOME = re.compile(
    r"(?:.*[ _.])?(?:accept|approv|admi[st]|bought|buy|purchas|churn|click|convert|cure|dead"
    r"|death|died|disease|default|event|fail|fraud|hired|label|outcome|passed|recover|relapse"
    r"|respon[sd]|result|spam|status$|success|surviv|switch|target|vote|won$|win$|bestanden).*"
)
_LIKELY_FEATURE = re.compile(
    r"sex|gender|geschlecht|(?:fe)?male|race|ethnicity|age|group|treat\w*|dose|smok\w*|region"
    r"|site|year|month|day|marital.*|married|student|education"
)
_REMARKS = re.compile(r"(?:note|comment|remark|bemerkung|kommentar|notiz)\w*")


def guess_label(layout: Layout, free: list[Column]) -> Column:
    for name in _LABEL_NAMES:
        for column in free:
            # Beside x, a column called y may be a coordinate.
            if folded(column.name) == name and (name != "y" or column.value_count <= 2):
                return column
    # In a sorted file, the first rows may all have one label.
    minimum = 2 if layout.is_whole else 1
    most_cells = max(len(column.cells) for column in free)
    free = [column for column in free if 2 * len(column.cells) > most_cells]
    last = free[-1]
    few = [column for column in free if minimum <= column.value_count <= MAX_CLASSES]
    repeating = [column for column in few if column.value_count < len(column.cells)]
    if named := [column for column in few if folded(column.name) in _OUTCOME_NAMES]:
        return named[-1]
    words = [column for column in repeating if not column.is_numeric]
    if last in repeating or (not last.is_numeric and not words and last.value_count == 1):
        return last
    return max(
        reversed(repeating if len(last.cells) > 4 and repeating else few),
        key=lambda column: (not column.is_numeric, column.value_count == 2),
        default=last,
    )


def is_named_as_outcome(column: Column) -> bool:
    name = folded(column.name)
    if _LIKELY_FEATURE.fullmatch(name):
        return False
    return name in (*_LABEL_NAMES, *_OUTCOME_NAMES) or bool(_LIKELY_OUTCOME.fullmatch(name))


def other_likely_labels(
    table: Table, layout: Layout, free: Sequence[Column], guess: Column
) -> list[Column]:
    """Return the columns that are as likely to be the label as the guess, the likeliest first."""
    free = [column for column in free if 2 * len(column.cells) > len(guess.cells)] or [guess]

    def plausibility(column: Column) -> int:
        total = 3 * is_named_as_outcome(column) + 2 * (column in (free[0], free[-1]))
        total -= 2 * bool(_LIKELY_FEATURE.fullmatch(folded(column.name)))
        total += column is free[-1] and not layout.has_header
        return total + (1 if column.value_count <= 2 else -column.is_numeric)

    def could_be_label(column: Column) -> bool:
        if column.value_count > min(MAX_CLASSES, len(column.cells) // 2):
            return False
        if not column.is_numeric:
            return True
        is_whole = all(whole_number(cell) is not None for cell in set(column.cells))
        is_marked = column is free[-1] or is_named_as_outcome(column)
        return is_whole and (column.value_count <= 2 or is_marked)

    def is_as_likely(column: Column) -> bool:
        # A column called "class" may be a ticket class or a school class, unless it comes last.
        is_vague = folded(guess.name) in ("class", "category") and guess is not free[-1]
        is_preferred = is_vague and is_named_as_outcome(column)
        return is_preferred or plausibility(column) >= max(plausibility(guess), 1)

    other_labels = [each for each in free if each is not guess and could_be_label(each)]
    other_labels = list(filter(is_as_likely, other_labels))
    constants = constant_columns(table, layout, other_labels)
    other_labels = [column for column in other_labels if column.index not in constants]
    if not is_named_as_outcome(guess):
        last = [column for column in layout.columns if column.is_in_use][-1]
        empty = [column for column in layout.columns if column.name and not column.cells]
        other_labels += [
            column
            for column in empty
            if is_named_as_outcome(column)
            or (column is last and not _REMARKS.fullmatch(folded(column.name)))
        ]
    return sorted(other_labels, key=plausibility, reverse=True)


def usable_features(
    table: Table, layout: Layout, columns: Sequence[Column], has_counts: bool
) -> tuple[list[Column], dict[str, list[Column]]]:
    """Return the columns that can be features, and the others grouped by the reason."""
    constants = constant_columns(table, layout, columns)

    def reason(column: Column) -> str:
        if not column.cells:
            return "empty"
        if column.index in constants:
            return "constant"
        if column.index in table.declared.ignored:
            return "ignored by the file"
        if has_dates(column):
            return "dates"
        if has_units(column):
            return "numbers with units"
        # In a table of counts, each row may well have its own level.
        is_id = not has_counts and len(columns) > 1 and is_id_by_values(layout, column)
        return "ID" if is_id or is_named_as_id(layout, column) else ""

    groups: dict[str, list[Column]] = {}
    for column in columns:
        groups.setdefault(reason(column), []).append(column)
    return groups.pop("", []), groups


def guess_features(
    table: Table, layout: Layout, free: Sequence[Column], has_counts: bool
) -> list[Column]:
    """Return up to two columns of numbers, or if there are none, of categories."""
    set_aside = table.declared.nominal | table.declared.ignored
    numeric = [column for column in free if column.is_numeric]
    numeric = [column for column in numeric if column.index not in set_aside] or numeric
    # Hours 1, 2, 3 … look like row numbers, so they are dropped only if two features remain.
    # The same holds for codes such as 0 and 1, which make a poor plot.
    spread = [each for each in numeric if each.value_count > MAX_CLASSES]
    if len(spread := [each for each in spread if not is_row_number(each)]) >= 2:
        return spread[:2]
    constants = constant_columns(table, layout, numeric)
    numeric = [column for column in numeric if column.index not in constants]
    numeric = [column for column in numeric if not is_id_by_values(layout, column)] or numeric
    measured = [column for column in numeric if not is_row_number(column)]
    if numeric:
        return (measured if len(measured) >= 2 else numeric)[:2]
    words = [column for column in free if not column.is_numeric]
    words = [column for column in words if has_counts or not is_id_by_values(layout, column)]
    return usable_features(table, layout, words, has_counts)[0][:2]
