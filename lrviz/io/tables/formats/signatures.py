"""Unpacking files, and naming the formats that lrviz does not read."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable
from itertools import islice
from typing import Any

from lrviz.core.errors import MAX_FILE_BYTES, LrvizError
from lrviz.core.progress import check_cancelled
from lrviz.io.tables.formats.dialect import lines_of

_PACKINGS: dict[bytes, tuple[str, Callable[[io.BytesIO], Any]]] = {
    rb"\x1f\x8b": ("gzip", gzip.open),
    rb"BZh\d1AY&SY": ("bzip2", bz2.open),
    rb"\xfd7zXZ\0": ("xz", lzma.open),
}
BLOCK_BYTES = 2**22
_UNREAD_FORMATS = {
    rb"RD[AB][23]\r?\n|A\r?\n[23]\r?\n\d{6}\r?\n\d{6}\r?\n|B\n[\x02\x03]\0\0\0": "an R data file "
    "in an unusual form. In R, save it again with the default options of save() or saveRDS().",
    rb"MATLAB \d\.\d MAT-file": "a MATLAB file. In MATLAB, save the table with writetable().",
    rb"# Created by Octave": "an Octave or MATLAB file. Save the table with csvwrite().",
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB": "a SAS file. Save the table as CSV.",
    rb"%PDF-": "a PDF file. Copy the table into a spreadsheet, and save that.",
    rb"(?s:.{257})ustar[\0 ]": "a tar archive. Unpack it first.",
}
_LIBSVM_ROW = re.compile(r"[-+\d.,]+(\s+qid:\d+)?(\s+\d+:[-+.\deE]+)*\s*(#.*)?")
# A time of day, such as 9:30, looks like an index and a value.
_TIME = re.compile(r"\d\d?:[0-5]\d")


def check_unpacked_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        limit = MAX_FILE_BYTES // 1_000_000
        raise LrvizError(f"Unpacked, it is larger than the limit of {limit} MB.")


def unpacked(content: bytes) -> bytes:
    """Return the content of a gzip, bzip2 or xz file. Any other file is returned as it is."""
    packing = next((each for start, each in _PACKINGS.items() if re.match(start, content)), None)
    if packing is None:
        return content
    (name, open_packed), out = packing, io.BytesIO()
    try:
        with open_packed(io.BytesIO(content)) as file:
            while out.write(file.read(BLOCK_BYTES)):
                check_cancelled()
                check_unpacked_size(out.tell())
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise LrvizError(f"It is a damaged {name} file ({error}).") from error
    return out.getvalue()


def refuse_unread_formats(content: bytes) -> None:
    for signature, description in _UNREAD_FORMATS.items():
        if re.match(signature, content):
            raise LrvizError(f"lrviz cannot read it, because it is {description}")


def refuse_libsvm(text: bytes) -> None:
    lines = (line.strip() for line in islice(lines_of(text), 50))
    rows = [line for line in lines if line and line[0] != "#"]
    if all(map(_LIBSVM_ROW.fullmatch, rows)) and any(
        ":" in word and not _TIME.fullmatch(word) for row in rows for word in row.split()
    ):
        raise LrvizError(
            "lrviz cannot read it, because it is in libsvm format, with index:value pairs. "
            "Save the table as CSV, with one column for each feature."
        )
