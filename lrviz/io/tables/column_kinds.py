"""Recognising the columns that cannot be features: IDs, dates and numbers with a unit."""

import re
from collections.abc import Sequence

import numpy as np

from lrviz.core.errors import MAX_CLASSES
from lrviz.io.tables.columns import Column
from lrviz.io.tables.numbers import is_number
from lrviz.io.tables.table import Kind, selected

# These names can also mean a count, so the values must look like identifiers too.
_NUMBERING_NAME = re.compile(
    r"(?i:.*([ _.](no\.?|num|number)|nr\.?|nummer|#|号)|matri[ck].*|matrícula|roll|serial|code"
    r"|(student|pupil|candidate|applicant|participant|respondent|subject|patient|customer|case"
    r"|person|user|record)(id|no)?|id[ _.]?(no|num|code)|ident\w*|seqn?)"
)
_ID_NAME = re.compile(
    r"(?i:#|id|idx|index|no\.?|nr\.?|row|rownames|row[ _.]?n\w*|obs|unnamed.*|.*[ _.]id)"
    r"|.*[a-z](Id|ID)"
)
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?"
_DATE = re.compile(
    rf"(?:\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}|\d{{4}}年\d\d?月\d\d?日|{_MONTH} \d\d?,? \d{{4}}"
    rf"|\d\d?\.?[- ]?{_MONTH}[- ]?\d{{2,4}})(?:[ T]{_TIME}\S*)?|{_TIME}",
    re.IGNORECASE,
)
_WITH_UNIT = re.compile(r"[-−]?\d[\d.,]* ?([^\d.,]+)")
_TICKS = frozenset(["1", "x", "y", "yes", "true", "✓", "✔"])
# A shorter run of 1, 2, 3 … is as likely to be doses or hours.
MIN_ROW_NUMBERS = 21


def is_tick_box(column: Column) -> bool:
    """Whether the column has one mark such as "x", and is empty where the answer is no."""
    is_mark = column.value_count == 1 and column.sample[0].casefold() in _TICKS
    return is_mark and int((column.is_empty & ~column.excluded).sum()) > 1


def is_row_number(column: Column) -> bool:
    if not column.has_numbers:
        return False
    values = selected(column.numbers, ~column.lacks_number)
    starts_right = len(values) > 3 and values[0] in (0, 1) and values[3] == values[0] + 3
    return bool(starts_right and (np.diff(values) == 1).all())


def is_named_as_id(columns: Sequence[Column], column: Column) -> bool:
    if _NUMBERING_NAME.fullmatch(column.name):
        # A last row may say "Average" there.
        texts = [text for text in column.sample if is_number(text) or not column.has_numbers]
        if all(map(str.isdecimal, texts)):
            return len(set(texts)) == len(texts)
    if column.name.casefold() == "obs" and column.has_numbers:  # It may also mean a count.
        return column.value_count == column.size == np.nanmax(column.numbers) or is_row_number(
            column
        )
    # Words under no name may be the groups of a table of counts.
    is_unnamed = not column.name and column.has_numbers and any(each.name for each in columns)
    return is_unnamed or bool(_ID_NAME.fullmatch(column.name))


def is_id_by_values(columns: Sequence[Column], column: Column) -> bool:
    """Whether it is a first column of row numbers, or has text that seldom repeats."""
    if column.is_numeric:
        words = {text for text in column.sample if not is_number(text)}
        if len(words) > max(MAX_CLASSES, len(column.sample) // 10):
            return True  # Like ticket numbers, of which some have letters.
        is_first = not any(each.size for each in columns if each.index < column.index)
        return is_first and column.size >= MIN_ROW_NUMBERS and is_row_number(column)
    if column.value_count > MAX_CLASSES:
        return 2 * column.value_count > column.size
    return column.value_count == column.size


def has_dates(column: Column) -> bool:
    if column.declared.kind is not None or column.is_numeric:
        return column.declared.kind is Kind.DATE
    return 2 * sum(bool(_DATE.fullmatch(text)) for text in column.sample) > len(column.sample)


def has_units(column: Column) -> bool:
    """Whether it has many values such as "5 kg", which are measurements and not levels."""
    if column.declared.kind is not None or column.is_numeric:
        return False
    units = {found[1] if (found := _WITH_UNIT.fullmatch(text)) else "" for text in column.sample}
    return column.value_count > MAX_CLASSES and len(units) == 1 and "" not in units
