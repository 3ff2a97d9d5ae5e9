"""The sheets of xlsx, xls and ods files."""

import io
import tempfile
import zipfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

from lrviz.core.errors import MAX_FILE_BYTES, LrvizError
from lrviz.core.progress import check_cancelled
from lrviz.io.tables.formats.extent import SheetExtent, ods_extents, xls_extents, xlsx_extent
from lrviz.io.tables.formats.header import HEAD_ROWS, find_header
from lrviz.io.tables.formats.orange import orange_header
from lrviz.io.tables.table import UNDECLARED, SourceColumn, Table, check_table_size, text_of

ZIP_SIGNATURE, OLE_SIGNATURE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP_SIGNATURE, OLE_SIGNATURE))


def _as_shown(value: object) -> object:
    return str(value).upper() if isinstance(value, bool) else value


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


def _open(content: bytes) -> CalamineWorkbook:
    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(content))
    except CalamineError:
        # Calamine raises PasswordError only when a file's suffix tells it the format.
        with tempfile.TemporaryDirectory() as folder:
            for suffix in (".ods",) if content.startswith(ZIP_SIGNATURE) else (".xlsx", ".xls"):
                (path := Path(folder, f"book{suffix}")).write_bytes(content)
                try:
                    CalamineWorkbook.from_path(path).close()
                except PasswordError:
                    raise
                except CalamineError:
                    continue
        raise


class Workbook:
    """An open workbook. `sheets` lists the visible sheets first."""

    def __init__(self, content: bytes) -> None:
        with _translating_errors("It is damaged, or not a workbook"):
            is_zipped = content.startswith(ZIP_SIGNATURE)
            self._archive = _archive(content) if is_zipped else None
            # Calamine loads every sheet of these two formats as it opens the file.
            extents: Iterable[SheetExtent] = ()
            self._is_ods = bool(self._archive and "content.xml" in self._archive.namelist())
            if self._archive is None:
                extents = xls_extents(content)
            elif self._is_ods:
                extents = ods_extents(self._archive)
            for extent in extents:
                extent.check("A sheet")
            self._book = _open(content)
        sheets = self._book.sheets_metadata
        self.stored_order = tuple(sheet.name for sheet in sheets)
        ranked = sorted(sheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.sheets = tuple(sheet.name for sheet in ranked)

    def table(self, name: str, wanted: Collection[str] | None = None) -> Table:
        """Read a sheet. `wanted` is as in `find_header`."""
        with _translating_errors(f"The sheet “{name}” cannot be read"):
            if self._archive:
                xlsx_extent(self._archive, name).check(f"The sheet “{name}”")
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=not self._is_ods)
            check_table_size(0, sheet.width)
            rows, merged = {}, () if self._is_ods else sheet.merged_cell_ranges or ()
            for line, values in enumerate(sheet.iter_rows(), 1):
                check_cancelled()
                # Orange's three header rows may be blank.
                if line <= 3 or values.count("") < len(values):
                    rows[line] = values
        # Column A stays column 1 when it is empty.
        margin = sheet.start[1] if sheet.start else 0
        head = [
            (line, [*[""] * margin, *(text_of(_as_shown(value)) for value in values)])
            for line, values in islice(rows.items(), HEAD_ROWS)
        ]
        header = orange_header(head) or find_header(head, wanted=wanted)
        body = {
            line: values
            for line, values in rows.items()
            if line >= header.first_line and any(value != "" for value in values)
        }
        check_table_size(len(body), sheet.width)
        # A cell that is merged down several rows holds for each of them.
        for (top, left), (bottom, _) in merged:
            if top + 1 in body and 0 <= left - margin < sheet.width:
                for line in filter(
                    body.__contains__, range(top + 2, min(bottom, sheet.total_height) + 2)
                ):
                    body[line][left - margin] = body[top + 1][left - margin]

        cells = [*[[""] * len(body)] * margin, *zip(*body.values(), strict=True)]
        names, declared = dict(enumerate(header.names)), dict(enumerate(header.declared))
        columns = (
            SourceColumn.of(
                names.get(i, ""), list(map(_as_shown, values)), declared.get(i, UNDECLARED)
            )
            for i, values in enumerate(cells)
        )
        return Table(tuple(columns), np.array(list(body), np.intp))
