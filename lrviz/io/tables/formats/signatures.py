"""Unpacking gzip files, and naming the formats that lrviz does not read."""

import gzip
import io
import re
import zlib
from itertools import islice

from lrviz.core.errors import MAX_FILE_BYTES, LrvizError
from lrviz.core.progress import check_cancelled
from lrviz.io.tables.formats.dialect import lines_of

GZIP_SIGNATURE = b"\x1f\x8b"
BLOCK_BYTES = 2**22
_FROM_R = "In R, save the table with write.csv()."
_UNREAD_FORMATS = {
    rb"RD[ABX][23]\r?\n|X\n\0\0\0[\x02\x03]": f"an R data file. {_FROM_R}",
    rb"MATLAB \d\.\d MAT-file": "a MATLAB file. In MATLAB, save the table with writetable().",
    rb"# Created by Octave": "an Octave or MATLAB file. Save the table with csvwrite().",
    rb"BZh\d1AY&SY|\xfd7zXZ\0": f"packed with bzip2 or xz, as R data files often are. {_FROM_R} "
    "If it is another file, unpack it first.",
    rb"PAR1\x15": "a Parquet file. Save the table as CSV.",
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB": "a SAS file. Save the table as CSV.",
    rb"%PDF-": "a PDF file. Copy the table into a spreadsheet, and save that.",
    rb"(?s:.{257})ustar[\0 ]": "a tar archive. Unpack it first.",
}
_LIBSVM_ROW = re.compile(r"[-+\d.,]+(\s+qid:\d+)?(\s+\d+:[-+.\deE]+)*\s*(#.*)?")
# A time of day, such as 9:30, looks like an index and a value.
_TIME = re.compile(r"\d\d?:[0-5]\d")


def unpacked(content: bytes) -> bytes:
    """Return the content of a gzip file. Any other file is returned as it is."""
    if not content.startswith(GZIP_SIGNATURE):
        return content
    out = io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(content)) as file:
            while out.write(file.read(BLOCK_BYTES)):
                check_cancelled()
                if out.tell() > MAX_FILE_BYTES:
                    limit = MAX_FILE_BYTES // 1_000_000
                    raise LrvizError(f"Unpacked, it is larger than the limit of {limit} MB.")
    except (OSError, EOFError, zlib.error) as error:
        raise LrvizError(f"It is a damaged gzip file ({error}).") from error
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
