"""Numbers as people write them: decimal points or commas, grouped digits, typographic minus."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.data.labels import FULL_WIDTH_TO_ASCII
from lrviz.core.progress import check_cancelled, with_progress

POINT, COMMA = ".", ","
_TO_ASCII = FULL_WIDTH_TO_ASCII | str.maketrans("−–\u00a0\u202f\u2009’", "--   '", "$€£¥₹")
_SAME_DIGITS = str.maketrans("23456789", "11111111")
_TRUTH_VALUES = {"false": 0.0, "true": 1.0}
# In accounting, a negative number is written as (5) or 5-.
_ACCOUNTING_NEGATIVE = re.compile(r"\((.*)\)|(.*)-")
# Most cells have these forms, which need no cleaning. Three decimals could be a group of digits.
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(?:[.,][0-9]+)?")
_PLAIN_DECIMAL = re.compile(r"-?[0-9]+([.,])(?![0-9]{3}$)[0-9]+")


def _number_pattern(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+)"
    return re.compile(rf"[+-]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?")


_PATTERNS = {POINT: _number_pattern(POINT, COMMA), COMMA: _number_pattern(COMMA, POINT)}


def readings(cell: str) -> dict[str, float]:
    """Return the cell's value for each decimal mark with which it is a valid number."""
    if plain := _PLAIN_DECIMAL.fullmatch(cell):
        return {plain[1]: float(cell.replace(COMMA, POINT))}
    text = cell.translate(_TO_ASCII).strip().removesuffix("%").strip()
    if negative := _ACCOUNTING_NEGATIVE.fullmatch(text):
        text = f"-{(negative[1] or negative[2] or '').strip()}"
    found = {
        mark: float(re.sub(rf"[^\deE+\-{mark}]", "", text).replace(mark, POINT))
        for mark, pattern in _PATTERNS.items()
        if pattern.fullmatch(text)
    }
    # Dollars and pounds are written with a decimal point.
    return (
        {POINT: found[POINT]}
        if POINT in found and COMMA in text and cell.lstrip(" (-")[:1] in "$£"
        else found
    )


def number_of(cell: str) -> float | None:
    """Return the cell's value, if it is a number. A dot is read as a decimal point if possible."""
    return next(iter(readings(cell).values()), None)


def is_number(cell: str) -> bool:
    return bool(_PLAIN_NUMBER.fullmatch(cell) or readings(cell))


def _marks_shown(cells: Iterable[str]) -> frozenset[str]:
    """Return the decimal marks that these cells certainly use. 1,5 shows one; 1,500 does not."""
    # Only the places of the digits matter, and whether they are 0.
    forms = {cell.translate(_SAME_DIGITS) for cell in cells}
    return frozenset(next(iter(found)) for found in map(readings, forms) if len(found) == 1)


def _looks_grouped(cells: Sequence[str]) -> bool:
    """Whether points seem to separate thousands, as in a column with both 32.500 and 950.

    If they were decimal points, both numbers would have three decimals, or neither would end in
    a decimal zero.
    """
    return any(re.fullmatch(r"-?\d{1,3}\.\d\d0", cell) for cell in cells) and any(
        re.fullmatch(r"-?\d{3}", cell) for cell in cells
    )


def decimal_marks(columns: Sequence[Sequence[str]], delimiter: str = "") -> frozenset[str]:
    """Return the decimal marks that a table may use, from some cells of its columns of numbers.

    With none, a point is taken for one. With both, a number such as 32.500 is ambiguous.
    """
    if shown := _marks_shown(cell for cells in columns for cell in cells):
        return shown
    # Semicolons between the cells suggest that the decimal mark may be a comma.
    is_unknown = delimiter == ";" or any(map(_looks_grouped, columns))
    return frozenset([POINT, COMMA] if is_unknown else [])


class ParsedNumbers(NamedTuple):
    """The value of each cell, or NaN, and the first cell that could mean two values, if any."""

    values: Floats
    ambiguous: int | None = None


def _quick_value(cell: object, mark: str) -> float | None:
    """Return the value of a cell that needs no look at the others, or else None."""
    if not isinstance(cell, str):
        try:
            return float(cell)  # type: ignore[arg-type]
        except (TypeError, ValueError, OverflowError):
            return math.nan
    # Python reads "1_0" as ten, which no user means.
    if "_" in cell or (mark != POINT and POINT in cell) or (mark != COMMA and COMMA in cell):
        return None
    try:
        return float(cell.replace(COMMA, POINT))
    except ValueError:
        return _TRUTH_VALUES.get(cell.strip().casefold())


def parse_numbers(cells: Sequence[object], marks_in_table: frozenset[str]) -> ParsedNumbers:
    """Parse the distinct cells of a column. A cell that is not text keeps its own value."""
    usual = "" if len(marks_in_table) > 1 else next(iter(marks_in_table), POINT)
    quick = [_quick_value(cell, usual) for cell in with_progress(cells, _check)]
    values = np.array(quick, dtype=float)
    others = [index for index, value in enumerate(quick) if value is None]
    found = {index: readings(str(cells[index])) for index in with_progress(others, _check)}
    shown = {next(iter(each)) for each in found.values() if len(each) == 1}
    if usual and shown - {usual}:
        # The column does not follow the table, so the quick values may be wrong.
        return parse_numbers(cells, frozenset([POINT, COMMA]))
    marks = shown or marks_in_table
    ambiguous = []
    for index, by_mark in found.items():
        if len(set(by_mark.values())) > 1 and len(marks) == 1:
            values[index] = by_mark[next(iter(marks))]
        else:
            values[index] = next(iter(by_mark.values()), math.nan)
            if len(set(by_mark.values())) > 1 and (marks or POINT not in str(cells[index])):
                ambiguous.append(index)
    return ParsedNumbers(values, next(iter(ambiguous), None))


def _check(_share: float) -> None:
    check_cancelled()


def decimal_places(values: Floats) -> int:
    """Return how many decimals these numbers were rounded to."""
    is_exact = (np.allclose(values.round(places), values, 1e-12, 0) for places in range(12))
    return next((places for places, holds in enumerate(is_exact) if holds), 12)
