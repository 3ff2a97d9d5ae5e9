"""The sheets of xlsx, xls and ods files."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from python_calamine import CalamineWorkbook, PasswordError, SheetVisibleEnum

from lrviz.core.errors import MAX_FILE_BYTES, LrvizError
from lrviz.io.tables.formats.extent import SheetExtent, ods_extents, xls_extents, xlsx_extent
from lrviz.io.tables.numbers import StoredNumber
from lrviz.io.tables.table import Row, Table

ZIP_SIGNATURE, OLE_SIGNATURE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP_SIGNATURE, OLE_SIGNATURE))


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return StoredNumber(repr(value).removesuffix(".0"))
    return str(value)


@contextmanager
def _translating_errors(message: str) -> Iterator[None]:
    try:
        yield
    except PasswordError as error:
        raise LrvizError("It has a password. Save a copy without one.") from error
    except (LrvizError, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # A panic in calamine, on a damaged file, is not an Exception.
        raise LrvizError(f"{message} ({error}).") from error


def _archive(content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(part.file_size for part in archive.infolist()) > MAX_FILE_BYTES:
        limit = MAX_FILE_BYTES // 1_000_000
        raise LrvizError(f"Unpacked, it is larger than the limit of {limit} MB.")
    return archive


class Workbook:
    """An open workbook. `sheets` lists the visible sheets first."""

    def __init__(self, content: bytes) -> None:
        with _translating_errors("It is damaged, or not a workbook"):
            is_zipped = content.startswith(ZIP_SIGNATURE)
            self._archive = _archive(content) if is_zipped else None
            # Calamine loads every sheet of these two formats as it opens the file.
            extents: Iterable[SheetExtent] = ()
            if self._archive is None:
                extents = xls_extents(content)
            elif "content.xml" in self._archive.namelist():
                extents = ods_extents(self._archive)
            for extent in extents:
                extent.check("A sheet")
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = self._book.sheets_metadata
        self.stored_order = tuple(sheet.name for sheet in sheets)
        ranked = sorted(sheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.sheets = tuple(sheet.name for sheet in ranked)

    def table(self, name: str) -> Table:
        message = f"The sheet “{name}” cannot be read"
        with _translating_errors(message):
            if self._archive:
                xlsx_extent(self._archive, name).check(f"The sheet “{name}”")
            sheet = self._book.get_sheet_by_name(name)
        # Column A stays column 1 when it is empty.
        margin = [""] * (sheet.start[1] if sheet.start else 0)

        def rows() -> Iterator[Row]:
            with _translating_errors(message):
                for line, values in enumerate(sheet.iter_rows(), 1):
                    # Orange's three header rows may be blank. Other blank rows only take time.
                    if line <= 3 or values.count("") < len(values):
                        yield line, [*margin, *map(_text, values)]

        return Table(rows, sheet.total_height + 1)
