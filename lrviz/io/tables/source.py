"""A file or pasted text, recognised by its content, and the tables in it."""

import threading

from lrviz.core.errors import LrvizError
from lrviz.io.tables.formats import arff, orange, signatures, statistics, text, workbook
from lrviz.io.tables.formats.code_pages import decode_with
from lrviz.io.tables.table import Table


def _text_table(content: str) -> Table:
    if arff.is_arff(content):
        return arff.arff_table(content)
    signatures.refuse_libsvm(content)
    return orange.with_header_read(text.delimited_table(content))


class TableSource:
    """A file or pasted text that holds tables. `sheets` is empty unless it is a workbook.

    `needs_code_page` becomes True once `table` has found text that is not Unicode.
    """

    def __init__(self, content: bytes | str) -> None:
        self._tables: dict[tuple[str | None, str | None], Table] = {}
        # A cancelled read may still be using the workbook when the next read begins.
        self._lock = threading.Lock()
        self._book: workbook.Workbook | None = None
        self.sheets: tuple[str, ...] = ()
        self.needs_code_page = False
        if isinstance(content, bytes):
            content = signatures.unpacked(content)
            signatures.refuse_unread_formats(content)
            if workbook.is_workbook(content):
                self._book = workbook.Workbook(content)
                self.sheets = self._book.sheets
        self._content = content

    def sheet_called(self, name: str) -> str:
        """Find a sheet by its name, ignoring case, or else by its number, counting from 1."""
        if not self.sheets:
            raise LrvizError(f"It is not a workbook, so it has no sheet “{name}”.")
        known = {str(number): sheet for number, sheet in enumerate(self.sheets, 1)}
        known |= {sheet.strip().casefold(): sheet for sheet in self.sheets}
        if (sheet := known.get(name.strip().casefold())) is None:
            listed = ", ".join(f"“{each}”" for each in self.sheets)
            raise LrvizError(f"There is no sheet “{name}”. It has {listed}.")
        return sheet

    def sheet_note(self, sheet: str | None) -> str:
        """Return words that name the sheet, if there are several."""
        return f" on the sheet “{sheet}”" if len(self.sheets) > 1 else ""

    def is_renumbered(self, name: str) -> bool:
        """Whether this is a sheet number that differs from the sheet's place in the file."""
        sheet = self.sheet_called(name)
        assert self._book, "only a workbook has sheets"
        is_number = name.strip().casefold() != sheet.strip().casefold()
        return is_number and self.sheets.index(sheet) != self._book.stored_order.index(sheet)

    def table(self, sheet: str | None, encoding: str | None = None) -> Table:
        with self._lock:
            if (sheet, encoding) not in self._tables:
                self._tables = {(sheet, encoding): self._read(sheet, encoding)}
            return self._tables[sheet, encoding]

    def _read(self, sheet: str | None, encoding: str | None) -> Table:
        content = self._content
        if self._book:
            if sheet is None:
                raise LrvizError("It has no sheets.")
            return orange.with_header_read(self._book.table(sheet))
        if isinstance(content, str):
            return _text_table(content)
        if package := statistics.statistics_package(content):
            return statistics.statistics_table(content, package)
        # If decoding fails, another code page may still succeed.
        self.needs_code_page = b"\0" not in content
        decoded, code_page = decode_with(content, encoding)
        self.needs_code_page = code_page is not None
        if code_page is None:
            self._content = decoded  # This frees the bytes of a large file.
        return _text_table(decoded)
