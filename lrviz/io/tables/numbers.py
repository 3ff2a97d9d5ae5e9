"""Numbers as people write them: decimal points or commas, grouped digits, typographic minus."""

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.errors import MAX_FEATURE, LrvizError

POINT, COMMA = ".", ","
_PLAIN = str.maketrans({"−": "-", "–": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "’": "'"})


def _spelling(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+)"
    return re.compile(rf"[+-]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?")


_SPELLINGS = {POINT: _spelling(POINT, COMMA), COMMA: _spelling(COMMA, POINT)}


def readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark with which it is a number."""
    text = cell.translate(_PLAIN).strip()
    return {
        mark: float(re.sub(rf"[^\deE+\-{mark}]", "", text).replace(mark, POINT))
        for mark, spelling in _SPELLINGS.items()
        if spelling.fullmatch(text)
    }


def is_number(cell: str) -> bool:
    return bool(readings(cell))


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that these cells prove to be in use: 1,5 does, and 1,500 does not."""
    return {next(iter(found)) for found in map(readings, set(cells)) if len(found) == 1}


def parse_column(
    cells: Sequence[str], lines: Sequence[int], title: str, marks_in_table: set[str]
) -> Floats:
    """NaN stands for a cell that is missing or unusable."""
    values = None if COMMA in marks_in_table else _plain_floats(cells)
    if values is None:
        values = _written_floats(cells, lines, title, marks_in_table)
    return np.where(np.abs(values) <= MAX_FEATURE, values, np.nan)


def _plain_floats(cells: Sequence[str]) -> Floats | None:
    try:
        return np.fromiter(map(float, cells), float, len(cells))
    except ValueError:
        return None


def _written_floats(
    cells: Sequence[str], lines: Sequence[int], title: str, marks_in_table: set[str]
) -> Floats:
    found = {cell: readings(cell) for cell in dict.fromkeys(cells)}
    marks = {next(iter(each)) for each in found.values() if len(each) == 1} or marks_in_table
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
                f"or {high:g}. Save the column with decimal points and no thousands separators."
            )
    return np.fromiter(map(values.__getitem__, cells), float, len(cells))
