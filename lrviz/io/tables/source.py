"""A file or pasted text, recognised by its content, and the tables in it."""

import threading

from lrviz.core.errors import LrvizError
from lrviz.io.tables.formats import arff, orange, text, workbook
from lrviz.io.tables.table import Table


def _text_table(content: str) -> Table:
    if arff.is_arff(content):
        return arff.arff_table(content)
    return orange.with_header_read(text.delimited_table(content))


class TableSource:
    """A file or pasted text that holds tables. `sheets` is empty unless it is a workbook."""

    def __init__(self, content: bytes | str) -> None:
        self._tables: dict[str | None, Table] = {}
        # A cancelled read may still be using the workbook when the next read begins.
        self._lock = threading.Lock()
        self.sheets: tuple[str, ...] = ()
        if isinstance(content, bytes) and workbook.is_workbook(content):
            self._book = workbook.Workbook(content)
            self.sheets = self._book.sheets
        else:
            self._tables[None] = _text_table(
                content if isinstance(content, str) else text.decode(content)
            )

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

    def is_renumbered(self, name: str) -> bool:
        """Whether this is a sheet number that differs from the sheet's place in the file."""
        sheet = self.sheet_called(name)
        is_number = name.strip().casefold() != sheet.strip().casefold()
        return is_number and self.sheets.index(sheet) != self._book.stored_order.index(sheet)

    def table(self, sheet: str | None) -> Table:
        with self._lock:
            if sheet not in self._tables:
                if sheet is None:
                    raise LrvizError("It has no sheets.")
                self._tables = {sheet: orange.with_header_read(self._book.table(sheet))}
            return self._tables[sheet]
