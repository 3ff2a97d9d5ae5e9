"""A file or pasted text, recognised by its content, and the tables in it."""

import threading
from collections.abc import Collection

from lrviz.core.errors import LrvizError
from lrviz.core.progress import Progress, no_progress
from lrviz.io.tables.formats import arff, parquet, r_data, signatures, statistics, text, workbook
from lrviz.io.tables.formats.code_pages import as_utf8
from lrviz.io.tables.table import Cells, SourceColumn, Table


def _is_ascii(table: Table) -> bool:
    def texts(column: SourceColumn) -> list[str]:
        cells = column.content.texts if isinstance(column.content, Cells) else []
        return [column.name, *column.declared.value_labels.values(), *cells]

    return all("".join(texts(column)).isascii() for column in table.columns)


class TableSource:
    """A file or pasted text that holds tables. Only a workbook or an R file has `sheets`.

    `needs_code_page` becomes True once `table` has found text that is not Unicode. `wanted`
    has the names of a model's features, if the table is read for its predictions.
    """

    def __init__(self, content: bytes | str, wanted: Collection[str] | None = None) -> None:
        self._wanted = wanted
        self._tables: dict[tuple[str | None, str | None], Table] = {}
        # A cancelled read may still be using the workbook when the next read begins.
        self._lock = threading.Lock()
        self._book: workbook.Workbook | None = None
        self._r_file: r_data.RFile | None = None
        self.sheets: tuple[str, ...] = ()
        self.needs_code_page = False
        if isinstance(content, bytes):
            content = signatures.unpacked(content)
            signatures.refuse_unread_formats(content)
            if workbook.is_workbook(content):
                self._book = workbook.Workbook(content)
                self.sheets = self._book.sheets
            elif r_data.SIGNATURE.match(content):
                self._r_file = r_data.RFile(content)
                self.sheets, content = self._r_file.sheets, b""
        self._content = content.encode(errors="replace") if isinstance(content, str) else content

    def sheet_called(self, name: str) -> str:
        """Find a sheet by its name, ignoring case, or else by its number, counting from 1."""
        if not self.sheets:
            raise LrvizError(f"It is not a workbook, so it has no sheet “{name}”.")
        if name in self.sheets:  # In R, two names may differ only in case.
            return name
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
        if not self._book:
            return False
        is_number = name.strip().casefold() != sheet.strip().casefold()
        return is_number and self.sheets.index(sheet) != self._book.stored_order.index(sheet)

    def table(
        self, sheet: str | None, encoding: str | None = None, progress: Progress = no_progress
    ) -> Table:
        with self._lock:
            if (sheet, encoding) not in self._tables:
                self._tables.clear()  # This frees the last one before the next is read.
                self._tables[sheet, encoding] = self._read(sheet, encoding, progress)
            return self._tables[sheet, encoding]

    def _read(self, sheet: str | None, encoding: str | None, progress: Progress) -> Table:
        content = self._content
        if self._book:
            if sheet is None:
                raise LrvizError("It has no sheets.")
            return self._book.table(sheet, self._wanted)
        if self._r_file:
            table = self._r_file.table(sheet or self.sheets[0], encoding)
            self.needs_code_page = self._r_file.needs_code_page
            return table
        if content.startswith(parquet.SIGNATURE):
            return parquet.parquet_table(content)
        # If decoding fails, another code page may still succeed.
        if package := statistics.statistics_package(content):
            self.needs_code_page = statistics.needs_code_page(content)
            table = statistics.statistics_table(content, package, encoding)
            self.needs_code_page &= not _is_ascii(table)
            return table
        self.needs_code_page = b"\0" not in content
        content, code_page = as_utf8(content, encoding)
        self.needs_code_page = code_page is not None
        if arff.is_arff(content):
            return arff.arff_table(content)
        signatures.refuse_libsvm(content)
        return text.text_table(content, progress, self._wanted)
