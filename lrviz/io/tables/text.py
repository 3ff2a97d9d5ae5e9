"""Rows of cells from delimited text."""

import csv
import math
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

import charset_normalizer
import clevercsv

from lrviz.core.errors import LrvizError
from lrviz.io.tables.table import Row, Table

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
DELIMITERS = [",", ";", "\t", "|", " "]
SNIFFED_LINES = 60
SNIFFED_WIDTH = 2000
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)', re.IGNORECASE)


def decode(content: bytes) -> str:
    matches = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=math.inf)
    # Its own ranking looks for prose, which a table of numbers is not.
    match = min(matches, key=lambda each: ENCODINGS.index(each.encoding), default=None)
    if match is None or "\0" in str(match):
        raise LrvizError("It is neither a workbook nor text in UTF-8, UTF-16 or Windows-1252.")
    return str(match)


def lines_of(text: str) -> Iterator[str]:
    """One at a time and with any line ends, since a list of them all could be huge."""
    for line in re.finditer(r"([^\r\n]*)(?:\r\n?|\n|$)", text):
        yield line[1] + "\n"


def count_lines(text: str) -> int:
    return max(text.count("\n"), text.count("\r")) + 1


def delimited_table(text: str) -> Table:
    delimiter = _find_delimiter(text)
    return Table(
        partial(_rows, text, delimiter), count_lines(text), has_semicolons=delimiter == ";"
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


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    lines = lines_of(text)
    if delimiter == " ":
        lines = (line.strip() for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and cells[-1].count(delimiter) > 1:
                raise LrvizError(f"Line {line} opens a quotation mark that is never closed.")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise LrvizError(f"Line {line} cannot be read as CSV: {error}.") from error
