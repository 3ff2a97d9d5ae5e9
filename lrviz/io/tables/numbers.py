"""Numbers as people write them: decimal points or commas, grouped digits, typographic minus."""

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.data.labels import FULL_WIDTH_TO_ASCII
from lrviz.core.errors import MAX_FEATURE, LrvizError
from lrviz.core.progress import Progress, with_progress

POINT, COMMA = ".", ","
_PLAIN = FULL_WIDTH_TO_ASCII | str.maketrans("−–\u00a0\u202f\u2009’", "--   '", "$€£¥₹")
# In accounting, a negative number is written as (5) or 5-.
_ACCOUNTING_NEGATIVE = re.compile(r"\((.*)\)|(.*)-")


def _number_pattern(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+)"
    return re.compile(rf"[+-]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?")


_PATTERNS = {POINT: _number_pattern(POINT, COMMA), COMMA: _number_pattern(COMMA, POINT)}


class StoredNumber(str):
    """A numeric cell of a workbook, as text. A point in it is always a decimal point."""

    def strip(self, chars: str | None = None, /) -> str:
        return self


def readings(cell: str) -> dict[str, float]:
    """Return the cell's value for each decimal mark with which it is a valid number."""
    if isinstance(cell, StoredNumber):
        return dict.fromkeys(_PATTERNS, float(cell))
    text = cell.translate(_PLAIN).strip().removesuffix("%").strip()
    if negative := _ACCOUNTING_NEGATIVE.fullmatch(text):
        text = f"-{(negative[1] or negative[2] or '').strip()}"
    return {
        mark: float(re.sub(rf"[^\deE+\-{mark}]", "", text).replace(mark, POINT))
        for mark, pattern in _PATTERNS.items()
        if pattern.fullmatch(text)
    }


def is_number(cell: str) -> bool:
    return bool(readings(cell))


def whole_number(cell: str) -> int | None:
    """Return the cell's value if it can be read as a whole number."""
    values = readings(cell).values()
    return int(min(values, key=abs)) if values and min(values, key=abs).is_integer() else None


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """Return the decimal marks that these cells certainly use. 1,5 shows one; 1,500 does not."""
    return {next(iter(found)) for found in map(readings, set(cells)) if len(found) == 1}


def looks_grouped(cells: Sequence[str]) -> bool:
    """Whether points seem to separate thousands, as in a column with both 32.500 and 950.

    If they were decimal points, both numbers would have three decimals, or neither would end in
    a decimal zero.
    """
    return any(re.fullmatch(r"-?\d{1,3}\.\d\d0", cell) for cell in cells) and any(
        re.fullmatch(r"-?\d{3}", cell) for cell in cells
    )


class NotPlain(Exception):
    """Raised when a number can be parsed only by looking at its whole column."""


def plain_floats(cells: Sequence[str], marks_in_table: set[str]) -> Floats:
    """Quickly parse any part of a column as `parse_column` would, or raise NotPlain."""
    if len(marks_in_table) > 1:
        raise NotPlain
    texts = _in_python_syntax(cells, next(iter(marks_in_table), None))
    values: list[float] = []
    remaining = iter(texts)
    while len(values) < len(cells):
        try:
            values.extend(map(float, remaining))
        except ValueError:
            cell = cells[len(values)]
            if cell and not cell.isalpha() and is_number(cell):
                raise NotPlain from None
            values.append(math.nan)
    return _usable(np.fromiter(values, float, len(values)))


def _usable(values: Floats) -> Floats:
    return np.where(np.abs(values) <= MAX_FEATURE, values, np.nan)


def _in_python_syntax(cells: Sequence[str], mark: str | None) -> Sequence[str]:
    text, group = "\n".join(cells), POINT if mark == COMMA else COMMA
    # Python reads "1_0" as ten, which no user means.
    if "_" in text:
        raise NotPlain
    if not cells or (group not in text and mark != COMMA):
        return cells
    if mark is None or text.count("\n") >= len(cells):
        raise NotPlain
    grouped = [cell for cell in cells if group in cell] if group in text else []
    if StoredNumber in map(type, grouped) or not all(map(_PATTERNS[mark].fullmatch, grouped)):
        raise NotPlain
    return text.replace(group, "").replace(mark, POINT).split("\n")


def parse_column(
    cells: Sequence[str],
    lines: Sequence[int],
    title: str,
    marks_in_table: set[str],
    progress: Progress,
) -> Floats:
    """Parse a whole column. A missing or unusable cell becomes NaN."""
    found = {cell: readings(cell) for cell in with_progress(dict.fromkeys(cells), progress)}
    marks = {next(iter(each)) for each in found.values() if len(each) == 1} or marks_in_table
    examples = {"%" in cell: cell.strip() for cell, by_mark in found.items() if by_mark}
    if len(examples) > 1:
        raise LrvizError(
            f"{title} mixes percentages ({examples[True]}) with plain numbers "
            f"({examples[False]}), which may be on another scale. Write them all one way."
        )
    values = {}
    for cell, by_mark in found.items():
        if len(set(by_mark.values())) <= 1:
            values[cell] = next(iter(by_mark.values()), math.nan)
        elif len(marks) == 1:
            values[cell] = by_mark[next(iter(marks))]
        elif not marks and POINT in cell:
            values[cell] = by_mark[POINT]
        else:
            low, high = sorted(by_mark.values(), key=abs)
            raise LrvizError(
                f"Line {lines[cells.index(cell)]}: “{cell.strip()}” in {title} could mean {low:g} "
                f"or {high:g}. Save the table with no thousands separators, or as a workbook."
            )
    return _usable(np.fromiter(map(values.__getitem__, cells), float, len(cells)))
