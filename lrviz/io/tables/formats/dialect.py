"""The first rows of delimited text, from which its delimiter and its header are found."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

import clevercsv

from lrviz.core.data.labels import folded
from lrviz.core.errors import LrvizError
from lrviz.io.spreadsheets import unguarded
from lrviz.io.tables.formats.header import HEAD_ROWS, Row
from lrviz.io.tables.numbers import is_number

# This stands for any run of spaces and tabs.
SPACES = " "
PUNCTUATION = [",", ";", "\t", "|"]
SNIFFED_LINES, SNIFFED_WIDTH = 60, 20_000
_DECLARED_DELIMITER = re.compile(rb'"?sep=([ -~\t])', re.IGNORECASE)


def lines_of(text: bytes) -> Iterator[str]:
    """Yield the lines of UTF-8 text one at a time, because a list of them all could be huge."""
    yield from io.TextIOWrapper(io.BytesIO(text), "utf-8")


def _records(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    if delimiter == SPACES:
        lines = (line.strip().replace("\t", " ") for line in lines)
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1
    try:
        for cells in reader:
            yield line, [unguarded(cell.strip()) for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise LrvizError(f"Line {line} cannot be read as CSV: {error}.") from error


def first_rows(text: bytes, delimiter: str) -> list[Row]:
    """Return the first rows. Blank ones are left out, apart from those of Orange's header."""
    rows = (row for row in _records(lines_of(text), delimiter) if row[0] <= 3 or any(row[1]))
    return list(islice(rows, HEAD_ROWS))


def _fit(lines: list[str], delimiter: str) -> tuple[bool, bool, int]:
    """Rate a delimiter: are the rows even, does a header fit them, and how many are numbers?"""
    rows = [cells for line in lines for _, cells in _records([line], delimiter)]
    body = rows[len(rows) // 3 :]
    width, count = Counter(map(len, body)).most_common(1)[0]
    numbers = sum(is_number(cell) for cells in body[-10:] for cell in cells[:50])
    first = next(
        (i for i, cells in enumerate(rows) if len(cells) == width and any(map(is_number, cells))), 0
    )
    # R writes no name above its row names.
    has_header = any(0 <= width - len(cells) <= (width > 2) for cells in rows[:first])
    return width > 1 and 4 * count >= 3 * len(body), has_header and width > 1, numbers


def find_delimiter(text: bytes, wanted: Collection[str] | None = None) -> str:
    """Find the delimiter. `wanted` is as in `find_header`."""
    if declared := _DECLARED_DELIMITER.match(text):
        return declared[1].decode()
    filled = (line.strip(" \n")[:SNIFFED_WIDTH] for line in lines_of(text) if line.strip())
    lines = list(islice(filled, SNIFFED_LINES))
    lines = [line for line in lines if not line.startswith("# ")] or lines
    if not lines:
        return ","
    if wanted and len(wanted) == 1 and folded(*wanted) in map(folded, lines):
        return ";"  # There is only that column, so a comma in it is a decimal comma.
    # Titles sit at the top, so the lower part shows the table's own shape.
    sample = "\n".join(line[:2000] for line in lines[len(lines) // 3 :])
    dialect = clevercsv.Detector().detect(re.sub(r" *([,;\t|]) *", r"\1", sample), PUNCTUATION)
    found = dialect.delimiter if dialect and dialect.delimiter else ","
    # Spaces also stand inside cells, so they are the delimiter only if they fit better.
    as_found, as_spaced = _fit(lines, found), _fit(lines, SPACES)
    is_absent = (
        2 * sum(found in line for line in lines[len(lines) // 3 :]) < len(lines) - len(lines) // 3
    )
    is_padded = as_found[0] and any(
        re.search(f" [{found}]|[{found}] ", line) for line in lines[-3:]
    )
    return (
        SPACES if is_absent or (as_spaced[0] and as_spaced > as_found and not is_padded) else found
    )
