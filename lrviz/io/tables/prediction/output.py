"""Writing the table of predictions as CSV, a block of rows at a time.

The `csv` module and pandas make a Python object of every number, which takes several times longer.
"""

import codecs
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lrviz.core.progress import Progress, with_progress
from lrviz.io.tables.prediction.digits import Bytes, as_bytes, probability_texts
from lrviz.io.tables.table import Cells

# Text, numbers as they were written, or probabilities.
OutputColumn = Cells | NDArray[np.bytes_] | NDArray[np.float64]
ROWS_WRITTEN = 8000
LINE_END = b"\r\n"


def _quoted(texts: Iterable[object], delimiter: str) -> list[bytes]:
    special = re.compile(f'["\r\n{re.escape(delimiter)}]')
    return [
        ('"{}"'.format(text.replace('"', '""')) if special.search(text) else text).encode()
        for text in map(str, texts)
    ]


def _number_cells(numbers: NDArray[Any], delimiter: str, mark: str) -> Bytes:
    cells = as_bytes(numbers) if numbers.dtype.kind == "S" else probability_texts(numbers, mark)
    if not (is_delimiter := cells == ord(delimiter)).any():
        return cells
    quotes = is_delimiter.any(axis=1) * np.uint8(ord('"'))
    return np.column_stack([quotes, cells, quotes])


def csv_of(
    header: Sequence[str],
    columns: Sequence[OutputColumn],
    row_count: int,
    delimiter: str,
    mark: str,
    progress: Progress,
) -> bytes:
    """Return a CSV file. The caller must pass any text through `escape_formula`."""
    texts = [
        (np.array(_quoted(each.values, delimiter), object), each.codes)
        for each in columns
        if isinstance(each, Cells)
    ]
    endings = [delimiter.replace("%", "%%").encode()] * (len(columns) - 1) + [LINE_END]
    pieces = [delimiter.encode().join(_quoted(header, delimiter)) + LINE_END]
    for start in with_progress(range(0, row_count, ROWS_WRITTEN), progress):
        rows, size = slice(start, start + ROWS_WRITTEN), min(ROWS_WRITTEN, row_count - start)
        # The rows are laid out with a fixed width, and then the padding is removed. Text may have
        # any length, so "%s" keeps its place.
        parts = []
        for column, ending in zip(columns, endings, strict=True):
            if isinstance(column, Cells):
                ending = b"%s" + ending
            else:
                parts.append(_number_cells(column[rows], delimiter, mark))
            parts.append(as_bytes(np.full(size, ending)))
        template = np.hstack(parts).tobytes().translate(None, b"\0")
        cells = np.column_stack([values[codes[rows]] for values, codes in texts])
        pieces.append(template % tuple(cells.ravel().tolist()))
    # Excel reads UTF-8 only after a byte-order mark.
    return b"".join(pieces if all(map(bytes.isascii, pieces)) else [codecs.BOM_UTF8, *pieces])
