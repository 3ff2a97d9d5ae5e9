"""Finding the table among titles, comments and empty rows: its header and its first row."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from lrviz.core.caching import cached_property
from lrviz.core.data.labels import is_missing, label_key
from lrviz.core.errors import LrvizError
from lrviz.io.tables.missing import PLACEHOLDERS, MissingCodes
from lrviz.io.tables.numbers import is_number, readings
from lrviz.io.tables.table import Row, Table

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
        cells = [cell for cell in self.cells if cell.casefold() not in PLACEHOLDERS]
        return 2 * sum(map(is_number, cells)) > len(cells)

    @cached_property
    def value_count(self) -> int:
        return len(set(map(label_key, set(self.cells))))


@dataclass(frozen=True)
class Layout:
    """The columns of a table and the line where its data starts.

    `is_whole` is True if the columns hold every row, not only the first rows. `head` has those
    rows, with "" for a missing value.
    """

    columns: tuple[Column, ...]
    first_line: int
    has_header: bool
    is_whole: bool
    head: tuple[tuple[str, ...], ...]
    missing: MissingCodes


def is_blank(cells: Sequence[str]) -> bool:
    return not "".join(cells).strip()


def is_comment(cells: list[str]) -> bool:
    """Whether the row is text after a #. A row of data that starts with #N/A or #1 is not."""
    first = cells[0].lstrip()
    if not first.startswith("#") or first[1:].isdecimal() or is_missing(first):
        return False
    return not any(map(is_number, cells[1:]))


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _cleaned(rows: list[Row], missing: MissingCodes, width: int) -> tuple[tuple[str, ...], ...]:
    """Return rows of equal length, with "" for each missing value."""
    width = max([width, *(len(cells) for _, cells in rows)])
    if width > MAX_COLUMNS:
        raise LrvizError(f"It has {width:,} columns, and the limit is {MAX_COLUMNS:,}.")
    absent = {cell for cell in {cell for _, cells in rows for cell in cells} if cell in missing}
    return tuple(
        (*("" if cell in absent else cell for cell in cells), *[""] * (width - len(cells)))
        for _, cells in rows
    )


def _columns(rows: Sequence[Sequence[str]], names: Sequence[str] = ()) -> list[Column]:
    return [
        Column(i, " ".join("".join(names[i : i + 1]).split()), tuple(filter(None, cells)))
        for i, cells in enumerate(zip(*rows, strict=True))
    ]


def first_rows(table: Table) -> list[Row]:
    rows = (row for row in table.rows() if not is_blank(row[1]))
    head = [(line, [cell.strip() for cell in cells]) for line, cells in islice(rows, HEAD_ROWS)]
    if not head:
        raise LrvizError("It is empty.")
    return head


def layout_of(head: list[Row], names: list[str], start: int, missing: MissingCodes) -> Layout:
    """Return the layout in which the data starts at `head[start]`."""
    if not (body := head[start:]):
        raise LrvizError("It has no rows of data.")
    rows = _cleaned(body, missing, len(names))
    columns = tuple(_columns(rows, names))
    return Layout(columns, body[0][0], bool(names), len(head) < HEAD_ROWS, rows, missing)


def find_layout(table: Table, missing: MissingCodes) -> Layout:
    head = first_rows(table)
    if table.declared.has_header:
        return layout_of(head, head[0][1], 1, missing)
    lower = head[len(head) // 2 :]
    numeric = [
        column.index for column in _columns(_cleaned(lower, missing, 0)) if column.is_numeric
    ]
    width = sorted(_filled(cells) for _, cells in lower)[len(lower) // 2]
    if width < 2:
        raise LrvizError("It has one column. lrviz needs a column of numbers and one of labels.")
    if numeric:
        header_row, start = _find_numbers(table, head, numeric, width, missing)
    else:
        header_row, start = _find_words(table, head, width, missing)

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
    return layout_of(head, names, start, missing)


def _best_header(table: Table, head: list[Row], rows: Sequence[int], width: int) -> int:
    """Return which of these rows above the data is the header, or -1 if none is."""
    span = max(len(cells) for _, cells in head[len(head) // 2 :])
    wide = [row for row in rows if _filled(head[row][1]) >= max(2, width - 1)]
    if table.delimiter == " ":
        # Each word of a title looks like a cell. An empty line may divide it from the header.
        wide = [row for row in wide if _filled(head[row][1]) <= span + is_comment(head[row][1])]
        is_single_spaced = head[-1][0] - head[0][0] < 2 * (len(head) - 1)
        after_gap = [row for row in wide if row and head[row][0] > head[row - 1][0] + 1]
        if after_gap and is_single_spaced:
            wide = [row for row in wide if row >= after_gap[-1]]

    def rank(row: int) -> tuple[bool, bool, int]:
        cells = head[row][1]
        return not is_comment(cells), width <= _filled(cells) <= span, _filled(cells)

    # If two rows are equally good, the upper one is the header and the lower one gives units.
    return max(wide, default=-1, key=rank)


def _find_numbers(
    table: Table, head: list[Row], numeric: list[int], width: int, missing: MissingCodes
) -> tuple[int, int]:
    """Return the header's row, or -1, and the first row of data, in a table with numbers."""

    def numbers_in(cells: list[str]) -> list[bool]:
        present = (cells[index] for index in numeric if index < len(cells))
        present = (cell for cell in present if cell.casefold() not in PLACEHOLDERS)
        return [is_number(cell) for cell in present if is_number(cell) or cell not in missing]

    def is_data(cells: list[str]) -> bool:
        return any(numbers_in(cells)) and all(numbers_in(cells)) and _filled(cells) >= width

    start = next((row for row, (_, cells) in enumerate(head) if is_data(cells)), len(head) - 1)
    if (start == 0 and _counts_columns(head)) or _names_by_numbers(head[start:], missing):
        return start, start + 1
    text_rows = [row for row in range(start) if not all(numbers_in(head[row][1]))]
    header_row = _best_header(table, head, text_rows, width)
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


def _find_words(
    table: Table, head: list[Row], width: int, missing: MissingCodes
) -> tuple[int, int]:
    """Return the same for a table of categories. A row of data shares values with later rows."""
    rows = [[label_key(cell) for cell in cells] for cells in _cleaned(head, missing, 0)]
    last_row = {(i, cell): row for row, cells in enumerate(rows) for i, cell in enumerate(cells)}
    repeated = (
        row
        for row, cells in enumerate(rows)
        if any(cell and last_row[i, cell] > row for i, cell in enumerate(cells))
        and _filled(head[row][1]) >= width
        and not is_comment(head[row][1])
    )
    if (start := next(repeated, None)) is None:
        raise LrvizError("It has no rows of numbers or categories.")
    header_row = _best_header(table, head, range(start), width)
    return header_row, header_row + 1 if header_row >= 0 else start


def _counts_columns(head: list[Row]) -> bool:
    """Whether the first row is 0, 1, 2 …, the header that pandas gives to unnamed columns."""
    first = [cell for cell in head[0][1] if cell]
    return (
        len(first) > 2
        and first == [str(index) for index in range(len(first))]
        and all(cells[-1] != first[-1] for _, cells in head[1:])
    )


def _names_by_numbers(rows: list[Row], missing: MissingCodes) -> bool:
    """Whether the first row is a header such as 2023, 2024, Result.

    Its numbers are integers far from the values below, and its words do not appear below.
    """
    if len(rows) < 4:
        return False
    first, signs = rows[0][1], []
    for column in _columns(_cleaned(rows[1:], missing, 0)):
        name = "".join(first[column.index : column.index + 1])
        if name and column.is_numeric:
            values = [value for cell in column.cells for value in readings(cell).values()]
            low, high = min(values), max(values)
            is_far = name.isdecimal() and abs(float(name) - (low + high) / 2) > 2 * (high - low)
            signs.append((True, is_far))
        elif name and len(set(column.cells)) < len(column.cells):
            signs.append((False, name not in column.cells))
    return set(signs) == {(True, True), (False, True)}
