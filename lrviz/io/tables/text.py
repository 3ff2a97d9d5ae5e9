"""Rows of cells from delimited text."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING

import charset_normalizer
import clevercsv

from lrviz.core.errors import LrvizError
from lrviz.io.tables.table import Grid, Row, Table

if TYPE_CHECKING:
    from _csv import Reader

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
DELIMITERS = [",", ";", "\t", "|", " "]
SNIFFED_LINES = 60
SNIFFED_WIDTH = 2000
STRETCH_LENGTH = 50_000
_LINE_END = re.compile(r"\r\n?|\n")
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)', re.IGNORECASE)


def decode(content: bytes) -> str:
    matches = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=math.inf)
    # Its own ranking looks for prose, which a table of numbers is not.
    match = min(matches, key=lambda each: ENCODINGS.index(each.encoding), default=None)
    if match is None or "\0" in str(match):
        raise LrvizError("It is neither a workbook nor text in UTF-8, UTF-16 or Windows-1252.")
    return str(match)


def _stretches(text: str) -> Iterator[str]:
    """Whole lines, each ending in a line feed whatever it ended in."""
    start = 0
    while start < len(text):
        end = _LINE_END.search(text, start + STRETCH_LENGTH)
        stop = end.end() if end else len(text)
        stretch = io.IncrementalNewlineDecoder(None, translate=True).decode(text[start:stop], True)
        yield stretch if stretch.endswith("\n") else stretch + "\n"
        start = stop


def lines_of(text: str) -> Iterator[str]:
    """One at a time, since a list of them all could be huge."""
    return chain.from_iterable(map(io.StringIO, _stretches(text)))


def count_lines(text: str) -> int:
    return max(text.count("\n"), text.count("\r")) + 1


def delimited_table(text: str) -> Table:
    delimiter = _find_delimiter(text)
    return Table(
        lambda: _rows(lines_of(text), delimiter),
        count_lines(text),
        has_semicolons=delimiter == ";",
        pieces=partial(_pieces, text, delimiter),
    )


def _find_delimiter(text: str) -> str:
    if declared := _DECLARED_DELIMITER.match(text):
        return declared[1]
    lines = (line for line in lines_of(text) if line.strip() and not line.startswith("#"))
    head = [line.strip(" \n")[:SNIFFED_WIDTH] for line in islice(lines, SNIFFED_LINES)]
    # Titles sit at the top, so the lower part shows the table's own shape.
    sample = "\n".join(head[len(head) // 3 :])
    # Spaces that pad another delimiter would otherwise look like the delimiter.
    sample = re.sub(r" *([,;\t|]) *", r"\1", re.sub(" +", " ", sample))
    dialect = clevercsv.Detector().detect(sample, delimiters=DELIMITERS) if sample else None
    return dialect.delimiter if dialect and dialect.delimiter else ","


def _reader(lines: Iterable[str], delimiter: str) -> "Reader":
    if delimiter == " ":
        lines = map(str.strip, lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _rows(lines: Iterable[str], delimiter: str, first: int = 1) -> Iterator[Row]:
    reader, line = _reader(lines, delimiter), first
    try:
        for cells in reader:
            if first + reader.line_num > line + 1 and cells[-1].count(delimiter) > 1:
                raise LrvizError(f"Line {line} opens a quotation mark that is never closed.")
            yield line, cells
            line = first + reader.line_num
    except csv.Error as error:
        raise LrvizError(f"Line {line} cannot be read as CSV: {error}.") from error


def _pieces(text: str, delimiter: str) -> Iterator[Row | Grid]:
    stretches, first = _stretches(text), 1
    for stretch in stretches:
        lines = range(first, first + stretch.count("\n"))
        if columns := _split_columns(stretch, delimiter, len(lines)):
            yield Grid(lines, columns)
        elif (rows := _one_line_rows(stretch, delimiter, len(lines))) is None:
            # A cell has a line break, so the stretches may no longer end where rows do.
            rest = map(io.StringIO, chain([stretch], stretches))
            yield from _rows(chain.from_iterable(rest), delimiter, first)
        elif len(set(map(len, rows))) == 1 and rows[0]:
            yield Grid(lines, list(zip(*rows, strict=True)))
        else:
            yield from zip(lines, rows, strict=True)
        first = lines.stop


def _split_columns(stretch: str, delimiter: str, count: int) -> list[list[str]] | None:
    """None unless the lines are equally wide and have nothing that needs a CSV parser."""
    if delimiter in ' "' or len(stretch) > csv.field_size_limit():
        return None
    cells = stretch.replace("\n", f"{delimiter}\n{delimiter}").split(delimiter)
    stride = cells.index("\n") + 1
    if cells[stride - 1 :: stride] != ["\n"] * count:
        return None
    columns = [cells[index:-1:stride] for index in range(stride - 1)]
    if '"' in stretch:
        columns = list(map(_unquoted, columns))
    return columns if all(len(column) == count for column in columns) else None


def _unquoted(column: list[str]) -> list[str]:
    """It has as many cells as before only if none is quoted or all are, as R writes text."""
    text = "\n".join(column)
    if '"' not in text:
        return column
    is_wrapped = text[0] == text[-1] == '"' and text.count('"') == 2 * len(column)
    return text[1:-1].split('"\n"') if is_wrapped else []


def _one_line_rows(stretch: str, delimiter: str, count: int) -> list[list[str]] | None:
    try:
        # A quotation mark that is still open would swallow the line added here.
        rows = list(_reader(io.StringIO(stretch + "\n"), delimiter))
    except csv.Error:
        return None
    return rows[:-1] if len(rows) > count else None
