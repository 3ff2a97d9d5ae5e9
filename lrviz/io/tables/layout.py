"""Finding the table among titles, comments and empty rows: its header and its first row."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from lrviz.core.caching import cached_property
from lrviz.core.data.labels import is_missing
from lrviz.core.errors import LrvizError
from lrviz.io.tables.numbers import is_number, readings
from lrviz.io.tables.table import Row

HEAD_ROWS = 300
MAX_COLUMNS = 1000
_UNIT = re.compile(r"\(.*\)|\[.*\]")


@dataclass(frozen=True)
class Column:
    """One column of a table, as seen in its first rows.

    `name` is empty if there is no header. `cells` leaves out missing values.
    """

    index: int
    name: str
    cells: tuple[str, ...]

    @property
    def title(self) -> str:
        return f"“{self.name}”" if self.name else f"column {self.index + 1}"

    @property
    def is_in_use(self) -> bool:
        return bool(self.name or self.cells)

    @cached_property
    def is_numeric(self) -> bool:
        return 2 * sum(map(is_number, self.cells)) > len(self.cells)


@dataclass(frozen=True)
class Layout:
    """The columns of a table and the line where its data starts.

    `is_whole` is True if the columns hold every row, not only the first rows.
    """

    columns: tuple[Column, ...]
    first_line: int
    has_header: bool
    is_whole: bool


def is_blank(cells: Sequence[str]) -> bool:
    return not "".join(cells).strip()


def is_comment(cells: list[str]) -> bool:
    """Whether the row is text after a #. A row of data that starts with #N/A or #1 is not."""
    return cells[0].lstrip().startswith("#") and not any(map(is_number, cells[1:]))


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _columns(rows: list[Row], names: list[str]) -> list[Column]:
    width = max(len(names), *(len(cells) for _, cells in rows))
    if width > MAX_COLUMNS:
        raise LrvizError(f"It has {width:,} columns, and the limit is {MAX_COLUMNS:,}.")
    return [
        Column(
            index,
            " ".join(names[index].split()) if index < len(names) else "",
            tuple(row[index] for _, row in rows if index < len(row) and not is_missing(row[index])),
        )
        for index in range(width)
    ]


def find_layout(rows: Iterable[Row]) -> Layout:
    content = ((line, [cell.strip() for cell in row]) for line, row in rows if not is_blank(row))
    head = list(islice(content, HEAD_ROWS))
    if not head:
        raise LrvizError("It is empty.")
    lower = head[len(head) // 2 :]
    numeric = [column.index for column in _columns(lower, []) if column.is_numeric]
    width = sorted(_filled(cells) for _, cells in lower)[len(lower) // 2]
    if width < 2:
        raise LrvizError("It has one column. lrviz needs a column of numbers and one of labels.")
    if not numeric:
        raise LrvizError("It has no rows of numbers.")

    def numbers_in(cells: list[str]) -> list[bool]:
        present = (cells[index] for index in numeric if index < len(cells))
        return [is_number(cell) for cell in present if not is_missing(cell)]

    def is_data(cells: list[str]) -> bool:
        return any(numbers_in(cells)) and all(numbers_in(cells)) and _filled(cells) >= width

    start = next((row for row, (_, cells) in enumerate(head) if is_data(cells)), len(head) - 1)
    if (start == 0 and _counts_columns(head)) or _names_by_numbers(head[start:]):
        start, header_row = start + 1, start
    else:
        text_rows = [row for row in range(start) if not all(numbers_in(head[row][1]))]
        wide = [row for row in text_rows if _filled(head[row][1]) >= max(2, width - 1)]
        # If two rows are equally good, the upper one is the header and the lower one gives units.
        header_row = max(
            wide, default=-1, key=lambda row: (not is_comment(head[row][1]), _filled(head[row][1]))
        )
        # Rows with gaps or typos just above the first clean row are data too, and get reported.
        while start - 1 > header_row and (
            any(found := numbers_in(head[start - 1][1])) or (header_row >= 0 and not found)
        ):
            start -= 1

    names = head[header_row][1] if header_row >= 0 else []
    if header_row > 0:
        above = [*head[header_row - 1][1], *[""] * len(names)]
        names = [
            f"{over} {name}".strip() if _UNIT.fullmatch(name) else name
            for over, name in zip(above, names, strict=False)
        ]
    body = head[start:]
    if names and all(len(cells) == len(names) + 1 and cells[-1] for _, cells in body[:5]):
        names = ["", *names]  # R writes no name above its row names.
    return Layout(tuple(_columns(body, names)), body[0][0], bool(names), len(head) < HEAD_ROWS)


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
    first, signs = rows[0][1], []
    for column in _columns(rows[1:], []):
        name = "".join(first[column.index : column.index + 1])
        if name and column.is_numeric:
            values = [value for cell in column.cells for value in readings(cell).values()]
            low, high = min(values), max(values)
            is_far = name.isdecimal() and abs(float(name) - (low + high) / 2) > 2 * (high - low)
            signs.append((True, is_far))
        elif name and len(set(column.cells)) < len(column.cells):
            signs.append((False, name not in column.cells))
    return set(signs) == {(True, True), (False, True)}
