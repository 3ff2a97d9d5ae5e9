"""Rows of cells from delimited text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING

import clevercsv

from lrviz.core.errors import LrvizError
from lrviz.io.tables.formats.code_pages import decode_with
from lrviz.io.tables.table import Grid, Row, Table

if TYPE_CHECKING:
    from _csv import Reader

DELIMITERS = [",", ";", "\t", "|", " "]
SNIFFED_LINES = 60
SNIFFED_WIDTH = 2000
CHUNK_LENGTH = 50_000
_LINE_END = re.compile(r"\r\n?|\n")
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)', re.IGNORECASE)


def decode(content: bytes) -> str:
    return decode_with(content)[0]


def _chunks(text: str) -> Iterator[str]:
    """Yield chunks of whole lines, with every line ending changed to a line feed."""
    start = 0
    while start < len(text):
        end = _LINE_END.search(text, start + CHUNK_LENGTH)
        stop = end.end() if end else len(text)
        chunk = io.IncrementalNewlineDecoder(None, translate=True).decode(text[start:stop], True)
        yield chunk if chunk.endswith("\n") else chunk + "\n"
        start = stop


def lines_of(text: str) -> Iterator[str]:
    """Yield the lines one at a time, because a list of them all could be huge."""
    return chain.from_iterable(map(io.StringIO, _chunks(text)))


def count_lines(text: str) -> int:
    return max(text.count("\n"), text.count("\r")) + 1


def delimited_table(text: str) -> Table:
    delimiter = _find_delimiter(text)
    table = Table(
        lambda: _rows(lines_of(text), delimiter),
        count_lines(text),
        delimiter=delimiter,
        pieces=partial(_pieces, text, delimiter),
    )
    return _without_doubled_tabs(table, text) if delimiter == "\t" else table


def _filled(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def _without_doubled_tabs(table: Table, text: str) -> Table:
    """Remove the tabs that were typed to align a row, which is full without them."""
    head = [cells for _, cells in islice(table.rows(), SNIFFED_LINES)]
    width = max(map(len, map(_filled, head)), default=0)
    lengths = {len(cells) for cells in head if len(_filled(cells)) == width}
    if len(lengths) == 1 and width not in lengths:
        return table  # The same tabs in every row are empty columns.

    def closed(rows: Iterable[Row]) -> Iterator[Row]:
        for line, cells in rows:
            yield line, filled if len(filled := _filled(cells)) == width else cells

    def pieces() -> Iterator[Row | Grid]:
        for piece in _pieces(text, "\t"):
            if isinstance(piece, Grid) and not any(map(any, piece.columns[width:])):
                yield piece
            else:
                yield from closed(piece.rows() if isinstance(piece, Grid) else [piece])

    return replace(table, rows=lambda: closed(table.rows()), pieces=pieces)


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
    chunks, first = _chunks(text), 1
    for chunk in chunks:
        lines = range(first, first + chunk.count("\n"))
        if columns := _split_columns(chunk, delimiter, len(lines)):
            yield Grid(lines, columns)
        elif (rows := _one_line_rows(chunk, delimiter, len(lines))) is None:
            # A cell has a line break, so the chunks may end in the middle of a row.
            rest = map(io.StringIO, chain([chunk], chunks))
            yield from _rows(chain.from_iterable(rest), delimiter, first)
        elif len(set(map(len, rows))) == 1 and rows[0]:
            yield Grid(lines, list(zip(*rows, strict=True)))
        else:
            yield from zip(lines, rows, strict=True)
        first = lines.stop


def _split_columns(chunk: str, delimiter: str, count: int) -> list[list[str]] | None:
    """Split into columns, or return None if the lines differ in width or need a CSV parser."""
    if delimiter in ' "' or len(chunk) > csv.field_size_limit():
        return None
    cells = chunk.replace("\n", f"{delimiter}\n{delimiter}").split(delimiter)
    stride = cells.index("\n") + 1
    if cells[stride - 1 :: stride] != ["\n"] * count:
        return None
    columns = [cells[index:-1:stride] for index in range(stride - 1)]
    if '"' in chunk:
        columns = list(map(_unquoted, columns))
    return columns if all(len(column) == count for column in columns) else None


def _unquoted(column: list[str]) -> list[str]:
    """Remove the quotes if all cells have them, as R writes text.

    If only some cells are quoted, the result has a different length from the column.
    """
    text = "\n".join(column)
    if '"' not in text:
        return column
    is_wrapped = text[0] == text[-1] == '"' and text.count('"') == 2 * len(column)
    return text[1:-1].split('"\n"') if is_wrapped else []


def _one_line_rows(chunk: str, delimiter: str, count: int) -> list[list[str]] | None:
    try:
        # A quotation mark that is still open would take in the empty line added here.
        rows = list(_reader(io.StringIO(chunk + "\n"), delimiter))
    except csv.Error:
        return None
    return rows[:-1] if len(rows) > count else None
