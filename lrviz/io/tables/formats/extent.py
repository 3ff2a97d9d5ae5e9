"""Finding the size of a sheet before it is loaded.

Calamine takes memory for every cell up to the last row and column, even an empty one. One stray
note far from a small table would cost gigabytes.
"""

import re
import struct
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

from lrviz.core.errors import LrvizError

# A sheet with more cells than this must have values in at least this share of them.
MAX_CELLS, MIN_FILLED_SHARE = 3_200_000, 0.05
# Past this size, scanning a sheet takes a noticeable time, so its declared size is tried first.
QUICK_SCAN_BYTES = 2_000_000
# Typical sizes of a cell in a file.
XLSX_CELL_BYTES, XLS_CELL_BYTES = 30, 6

_XLSX_DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_XLSX_FILLED_CELL = re.compile(rb'\sr="([A-Z]{1,3})(\d{1,9})"[^<>]*+(?<!/)>\s*+<(?!/)')
_ODS_REPEATS = re.compile(rb'number-(?:rows|columns)-repeated="(\d{1,12})"')
# The DIMENSIONS record: its type and length, the rows and columns in use, and two zero bytes.
_XLS_DIMENSIONS = re.compile(
    rb"\x00\x02\x0e\x00(..\x00\x00..[\x00\x01]\x00.\x00.[\x00\x01])\x00\x00", re.S
)


class SheetExtent(NamedTuple):
    """The last row and column of a sheet, and about how many of its cells have values."""

    rows: int
    columns: int
    filled: int

    @property
    def is_too_sparse(self) -> bool:
        return self.rows * self.columns > max(MAX_CELLS, self.filled / MIN_FILLED_SHARE)

    def check(self, subject: str) -> None:
        if self.is_too_sparse:
            raise LrvizError(
                f"{subject} reaches row {self.rows:,} and column {self.columns:,}, but is nearly "
                f"empty. The limit for such a sheet is {MAX_CELLS:,} cells. Delete the cells "
                "that are far from the table: Ctrl+End in a spreadsheet goes to the last one."
            )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _xlsx_part(archive: ZipFile, sheet_name: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    sheet = next(each for each in sheets if each.get("name") == sheet_name)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.get("Target", "") for each in links if each.get("Id") == link)
    return "xl/" + target.removeprefix("/").removeprefix("xl/")


def xlsx_extent(archive: ZipFile, sheet_name: str) -> SheetExtent:
    try:
        part = archive.getinfo(_xlsx_part(archive, sheet_name))
    except (KeyError, StopIteration, ElementTree.ParseError):
        # This is another kind of workbook, or an unusual one, so leave it to Calamine.
        return SheetExtent(0, 0, 0)
    if part.file_size > QUICK_SCAN_BYTES:
        with archive.open(part) as file:
            stated = _XLSX_DIMENSION.search(file.read(10_000))
        if stated:
            filled = part.file_size // XLSX_CELL_BYTES
            extent = SheetExtent(int(stated[2]), _column_number(stated[1]), filled)
            # The stated range includes cells that are only formatted, which cost nothing.
            if not extent.is_too_sparse:
                return extent
    last_row, letters, filled = 0, set(), 0
    for cell in _XLSX_FILLED_CELL.finditer(archive.read(part)):
        last_row, filled = max(last_row, int(cell[2])), filled + 1
        letters.add(cell[1])
    return SheetExtent(last_row, max(map(_column_number, letters), default=0), filled)


def _extra_repeats(xml: bytes) -> int:
    return sum(int(count) - 1 for count in _ODS_REPEATS.findall(xml))


def ods_extents(archive: ZipFile) -> Iterator[SheetExtent]:
    for sheet in re.split(rb"<table:table[\s>]", archive.read("content.xml"))[1:]:
        row_number = last_row = last_column = filled = 0
        for row in re.split(rb"<table:table-row(?=[\s>/])", sheet)[1:]:
            attributes, _, cells = row.partition(b">")
            row_number += 1 + _extra_repeats(attributes)
            if (last_value := cells.rfind(b"office:value-type")) >= 0:
                cells = cells[: cells.find(b">", last_value)]
                tags = cells.count(b"<table:table-cell") + cells.count(b"<table:covered-")
                last_row, last_column = row_number, max(last_column, tags + _extra_repeats(cells))
                filled += tags
        yield SheetExtent(last_row, last_column, filled)


def xls_extents(content: bytes) -> Iterator[SheetExtent]:
    for record in _XLS_DIMENSIONS.findall(content):
        _, rows, _, columns = struct.unpack("<IIHH", record)
        yield SheetExtent(rows, columns, len(content) // XLS_CELL_BYTES)
