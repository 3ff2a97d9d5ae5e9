"""Choosing the label and the features when the user names none."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from lrviz.core.data.labels import folded
from lrviz.core.errors import MAX_CLASSES
from lrviz.io.tables.column_kinds import (
    has_dates,
    has_units,
    is_id_by_values,
    is_named_as_id,
    is_row_number,
    is_tick_box,
)
from lrviz.io.tables.columns import Column
from lrviz.io.tables.numbers import decimal_places
from lrviz.io.tables.rows import shares_of
from lrviz.io.tables.table import has_fractions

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
# The next two patterns only decide whether to ask about the guess. They never change it.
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


def guess_label(free: Sequence[Column]) -> Column:
    for name in _LABEL_NAMES:
        for column in free:
            # Beside x, a column called y may be a coordinate.
            if folded(column.name) == name and (name != "y" or column.capped_count <= 2):
                return column
    largest = max(column.size for column in free)
    free = [column for column in free if 2 * column.size > largest]
    last = free[-1]
    few = [column for column in free if 2 <= column.capped_count <= MAX_CLASSES]
    repeating = [column for column in few if column.value_count < column.size]
    if named := [column for column in few if folded(column.name) in _OUTCOME_NAMES]:
        return named[-1]
    words = [column for column in repeating if not column.has_numbers]
    if last in repeating or (not last.has_numbers and not words and last.value_count == 1):
        return last
    return max(
        reversed(repeating if last.size > 4 and repeating else few),
        key=lambda column: (not column.has_numbers, column.value_count == 2),
        default=last,
    )


def is_named_as_outcome(column: Column) -> bool:
    name = folded(column.name)
    if _LIKELY_FEATURE.fullmatch(name):
        return False
    return name in (*_LABEL_NAMES, *_OUTCOME_NAMES) or bool(_LIKELY_OUTCOME.fullmatch(name))


def other_likely_labels(
    columns: Sequence[Column], free: Sequence[Column], guess: Column
) -> list[Column]:
    """Return the columns that are as likely to be the label as the guess, the likeliest first."""
    free = [column for column in free if 2 * column.size > guess.size] or [guess]

    def plausibility(column: Column) -> int:
        total = 3 * is_named_as_outcome(column) + 2 * (column in (free[0], free[-1]))
        total -= 2 * bool(_LIKELY_FEATURE.fullmatch(folded(column.name)))
        total += column is free[-1] and not column.name
        return total + (1 if column.value_count <= 2 else -column.has_numbers)

    def could_be_label(column: Column) -> bool:
        if not 2 <= column.capped_count <= min(MAX_CLASSES, column.size // 2):
            return False
        if not column.has_numbers:
            return True
        is_marked = column is free[-1] or is_named_as_outcome(column)
        return not has_fractions(column.numbers) and (column.value_count <= 2 or is_marked)

    def is_as_likely(column: Column) -> bool:
        # A column called "class" may be a ticket class or a school class, unless it comes last.
        is_vague = folded(guess.name) in ("class", "category") and guess is not free[-1]
        is_preferred = is_vague and is_named_as_outcome(column)
        return is_preferred or plausibility(column) >= max(plausibility(guess), 1)

    others = [each for each in free if each is not guess and could_be_label(each)]
    others = list(filter(is_as_likely, others))
    if not is_named_as_outcome(guess):
        last = [column for column in columns if column.is_in_use][-1]
        others += [
            column
            for column in columns
            if column.name and not column.size
            if is_named_as_outcome(column)
            or (column is last and not _REMARKS.fullmatch(folded(column.name)))
        ]
    return sorted(others, key=plausibility, reverse=True)


def why_no_feature(columns: Sequence[Column], column: Column, may_be_id: bool) -> str:
    """Return why a column cannot be a feature, or "" if it can."""
    if not column.size:
        return "empty"
    if column.capped_count == 1 and not is_tick_box(column):
        return "constant"
    if column.declared.is_ignored:
        return "ignored by the file"
    if has_dates(column):
        return "dates"
    if has_units(column):
        return "numbers with units"
    is_id = is_named_as_id(columns, column) or (may_be_id and is_id_by_values(columns, column))
    return "ID" if is_id else ""


def follows_from_counts(column: Column, counts: Mapping[str, Column]) -> bool:
    """Whether a column only restates the counts, as a total or a proportion does."""
    if not (counts and column.is_numeric):
        return False
    first, *others = (each.numbers for each in counts.values())
    with np.errstate(all="ignore"):
        if "count" in counts:
            wholes, shares = [], [first / np.nansum(first)]
        else:
            trials = others[0] if "trials" in counts else first + others[0]
            if (percent := shares_of(counts["successes"], ~np.isnan(first))) is not None:
                first = first * (percent.sum() / np.nansum(first)) * trials
            wholes, shares = [first, trials - first, trials], [first / trials, 1 - first / trials]
    rows = np.isfinite(column.numbers + shares[0])
    values = column.numbers[rows]
    rounding = 0.501 * 10.0 ** -decimal_places(values)
    candidates = [
        *wholes,
        *(100 * share for share in shares),
        *(shares if (values % 1).any() else ()),
    ]
    return len(values) > 1 and any(
        np.abs(values - each[rows]).max() <= rounding for each in candidates
    )


def guess_features(
    columns: Sequence[Column], free: Sequence[Column], has_counts: bool
) -> list[Column]:
    """Return up to two columns of numbers, or if there are none, of categories."""
    free = [column for column in free if column.capped_count > 1 and not has_dates(column)]
    free = [column for column in free if not column.declared.is_ignored] or free
    # A column that is mostly empty would cost most of the rows. In a table of counts, the first
    # column may name each group only once.
    free = [
        column
        for column in free
        if 2 * column.size > len(column.has_value) or (has_counts and column.index == 0)
    ] or free
    numeric = [column for column in free if column.is_numeric]
    numeric = [column for column in numeric if not is_id_by_values(columns, column)] or numeric
    # Hours 1, 2, 3 … look like row numbers, so they are dropped only if two features remain.
    # The same holds for years, and for codes such as 0 and 1, which make a poor plot.
    measured = [column for column in numeric if not is_row_number(column)]
    spread = [column for column in measured if column.capped_count > MAX_CLASSES]
    spread = [column for column in spread if folded(column.name) != "year"]
    if numeric:
        return next((each for each in (spread, measured) if len(each) >= 2), numeric)[:2]
    return [column for column in free if not why_no_feature(columns, column, not has_counts)][:2]
