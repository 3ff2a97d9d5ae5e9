"""Finding the table among titles, comments and empty rows: its header and its first row."""

import re
from collections.abc import Collection, Sequence
from itertools import zip_longest
from typing import NamedTuple

from lrviz.core.data.labels import folded, label_key
from lrviz.core.errors import LrvizError
from lrviz.io.tables.missing import PLACEHOLDERS, is_missing
from lrviz.io.tables.numbers import is_number, readings
from lrviz.io.tables.table import Declared, check_table_size

Row = tuple[int, list[str]]  # The line number from 1, and the cells.
HEAD_ROWS = 300
_UNIT = re.compile(r"\(.*\)|\[.*\]")


class Header(NamedTuple):
    """The names of the columns, if any, the line where the data starts, and any declarations."""

    names: list[str]
    first_line: int
    declared: Sequence[Declared] = ()


def _is_comment(cells: list[str]) -> bool:
    """Whether the row is text after a #. A row of data that starts with #N/A or #1 is not."""
    first = cells[0]
    if not first.startswith("#") or first[1:].isdecimal() or is_missing(first):
        return False
    return not any(map(is_number, cells[1:]))


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def values_by_column(rows: Sequence[Row]) -> list[list[str]]:
    """Return the cells of each column, without the missing ones."""
    columns = zip_longest(*(cells for _, cells in rows), fillvalue="")
    return [[cell for cell in cells if not is_missing(cell)] for cells in columns]


def are_mostly_numbers(cells: Sequence[str]) -> bool:
    cells = [cell for cell in cells if cell.casefold() not in PLACEHOLDERS]
    numbers = set(filter(is_number, set(cells)))
    return 2 * sum(map(numbers.__contains__, cells)) > len(cells)


def _header_at(head: list[Row], header_row: int, start: int) -> Header:
    if start >= len(head):
        raise LrvizError("It has no rows of data.")
    names = head[header_row][1] if header_row >= 0 else []
    if header_row > 0:
        above = [*head[header_row - 1][1], *[""] * len(names)]
        names = [
            f"{over} {name}".strip() if _UNIT.fullmatch(name) else name
            for over, name in zip(above, names, strict=False)
        ]
    body = head[start : start + 5]
    if names and all(len(cells) == len(names) + 1 and cells[-1] for _, cells in body):
        names = ["", *names]  # R writes no name above its row names.
    return Header([" ".join(name.split()) for name in names], head[start][0])


def find_header(
    rows: Sequence[Row], is_spaced: bool = False, wanted: Collection[str] | None = None
) -> Header:
    """Find the header among the first rows. `is_spaced` says that spaces separate the cells.

    The `wanted` names of a model's features show it even in a table of one row or one column.
    """
    head = [row for row in rows if any(row[1])]
    if not head:
        raise LrvizError("It is empty.")
    check_table_size(0, max(len(cells) for _, cells in head))
    for row, (_, cells) in enumerate(head if wanted else ()):
        names = _header_at(head, row, row).names
        if set(map(folded, wanted or ())) <= set(map(folded, names)) and not all(
            map(is_number, cells)
        ):
            # Every row below the header is kept, even one that looks like units.
            return _header_at(head, row, row + 1)
    lower = head[len(head) // 2 :]
    numeric = [i for i, cells in enumerate(values_by_column(lower)) if are_mostly_numbers(cells)]
    width = sorted(_filled(cells) for _, cells in lower)[len(lower) // 2]
    # A column with a name may be empty for many rows.
    has_gaps = len(head) > 1 and _filled(head[0][1]) > 1 and all(len(row[1]) > 1 for row in lower)
    if width < 2 and not (has_gaps or (wanted is not None and numeric)):
        raise LrvizError("It has one column. lrviz needs a column of numbers and one of labels.")
    if numeric:
        return _header_at(head, *_find_numbers(head, numeric, width, is_spaced))
    return _header_at(head, *_find_words(head, width, is_spaced))


def _best_header(head: list[Row], rows: Sequence[int], width: int, is_spaced: bool) -> int:
    """Return which of these rows above the data is the header, or -1 if none is."""
    span = max(len(cells) for _, cells in head[len(head) // 2 :])
    wide = [row for row in rows if _filled(head[row][1]) >= max(min(width, 2), width - 1)]
    if is_spaced:
        # Each word of a title looks like a cell. An empty line may divide it from the header.
        wide = [row for row in wide if _filled(head[row][1]) <= span + _is_comment(head[row][1])]
        is_single_spaced = head[-1][0] - head[0][0] < 2 * (len(head) - 1)
        after_gap = [row for row in wide if row and head[row][0] > head[row - 1][0] + 1]
        if after_gap and is_single_spaced:
            wide = [row for row in wide if row >= after_gap[-1]]

    def rank(row: int) -> tuple[bool, bool, int]:
        cells = head[row][1]
        return not _is_comment(cells), width <= _filled(cells) <= span, _filled(cells)

    # If two rows are equally good, the upper one is the header and the lower one gives units.
    return max(wide, default=-1, key=rank)


def _find_numbers(
    head: list[Row], numeric: list[int], width: int, is_spaced: bool
) -> tuple[int, int]:
    """Return the header's row, or -1, and the first row of data, in a table with numbers."""

    def numbers_in(cells: list[str]) -> list[bool]:
        present = (cells[index] for index in numeric if index < len(cells))
        present = (cell for cell in present if cell.casefold() not in PLACEHOLDERS)
        return [is_number(cell) for cell in present if not is_missing(cell)]

    def is_data(cells: list[str]) -> bool:
        return any(numbers_in(cells)) and all(numbers_in(cells)) and _filled(cells) >= width

    start = next((row for row, (_, cells) in enumerate(head) if is_data(cells)), len(head) - 1)
    if (start == 0 and _counts_columns(head)) or _names_by_numbers(head[start:]):
        return start, start + 1
    text_rows = [row for row in range(start) if not all(numbers_in(head[row][1]))]
    header_row = _best_header(head, text_rows, width, is_spaced)
    words = {(i, cell) for _, cells in head[start:] for i, cell in enumerate(cells) if cell}

    def is_faulty_data(cells: list[str]) -> bool:
        found = numbers_in(cells)
        # Unlike a row of units, it may share a label or a level with the rows below.
        is_alike = not words.isdisjoint(each for each in enumerate(cells) if each[0] not in numeric)
        return any(found) or (header_row >= 0 and (is_alike or not found))

    # Rows with gaps or typos just above the first clean row are data too, and get reported.
    while start - 1 > header_row and is_faulty_data(head[start - 1][1]):
        start -= 1
    return header_row, start


def _find_words(head: list[Row], width: int, is_spaced: bool) -> tuple[int, int]:
    """Return the same for a table of categories. A row of data shares values with later rows."""
    rows = [["" if is_missing(c) else label_key(c) for c in cells] for _, cells in head]
    last_row = {(i, cell): row for row, cells in enumerate(rows) for i, cell in enumerate(cells)}
    repeated = (
        row
        for row, cells in enumerate(rows)
        if any(cell and last_row[i, cell] > row for i, cell in enumerate(cells))
        and _filled(head[row][1]) >= width
        and not _is_comment(head[row][1])
    )
    if (start := next(repeated, None)) is None:
        raise LrvizError("It has no rows of numbers or categories.")
    header_row = _best_header(head, range(start), width, is_spaced)
    return header_row, header_row + 1 if header_row >= 0 else start


def _counts_columns(head: list[Row]) -> bool:
    """Whether the first row is 0, 1, 2 …, the header that pandas gives to unnamed columns."""
    first = [cell for cell in head[0][1] if cell]
    return (
        len(first) > 2
        and first == [str(index) for index in range(len(first))]
        and all(cells[-1] != first[-1] for _, cells in head[1:])
    )


def _names_by_numbers(rows: list[Row]) -> bool:
    """Whether the first row is a header such as 2023, 2024, Result.

    Its numbers are integers far from the values below, and its words do not appear below.
    """
    if len(rows) < 4:
        return False
    first, has_number, has_word = rows[0][1], False, False
    for name, cells in zip(first, values_by_column(rows[1:]), strict=False):
        if name and are_mostly_numbers(cells):
            values = [value for cell in cells for value in readings(cell).values()]
            low, high = min(values), max(values)
            if not (name.isdecimal() and abs(float(name) - (low + high) / 2) > 2 * (high - low)):
                return False
            has_number = True
        elif name and len(set(cells)) < len(cells):
            if name in cells:
                return False
            has_word = True
    return has_number and has_word
