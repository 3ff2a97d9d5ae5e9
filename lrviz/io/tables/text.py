"""Rows of cells from delimited text."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

import charset_normalizer
import clevercsv

from lrviz.core.errors import LrvizError

Row = tuple[int, list[str]]  # The line number from 1, and the cells.

DELIMITERS = [",", ";", "\t", "|", " "]
SNIFFED_LINES = 60
SNIFFED_WIDTH = 2000
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)', re.IGNORECASE)


class TextTable:
    def __init__(self, content: bytes) -> None:
        match = charset_normalizer.from_bytes(
            content, cp_isolation=["utf_8", "utf_16", "cp1252"]
        ).best()
        self._text = "" if match is None else str(match)
        if match is None or "\0" in self._text:
            raise LrvizError("It is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV.")
        self.delimiter = self._find_delimiter()

    def _lines(self) -> Iterator[str]:
        return io.StringIO(self._text, newline=None)

    def _find_delimiter(self) -> str:
        if declared := _DECLARED_DELIMITER.match(self._text):
            return declared[1]
        lines = (line for line in self._lines() if line.strip() and not line.startswith("#"))
        head = [line.strip(" \n")[:SNIFFED_WIDTH] for line in islice(lines, SNIFFED_LINES)]
        # Titles sit at the top, so the lower part shows the table's own shape.
        sample = "\n".join(head[len(head) // 3 :])
        # Spaces that pad another delimiter would otherwise look like the delimiter.
        sample = re.sub(r" *([,;\t|]) *", r"\1", re.sub(" +", " ", sample))
        dialect = clevercsv.Detector().detect(sample, delimiters=DELIMITERS) if sample else None
        return dialect.delimiter if dialect and dialect.delimiter else ","

    def rows(self) -> Iterator[Row]:
        lines = self._lines()
        if self.delimiter == " ":
            lines = (line.strip() for line in lines)
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True)
        line = 1
        try:
            for cells in reader:
                if reader.line_num > line and cells[-1].count(self.delimiter) > 1:
                    raise LrvizError(f"Line {line} opens a quotation mark that is never closed.")
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise LrvizError(f"Line {line} cannot be read as CSV: {error}.") from error
