"""Writing the table of predictions as CSV, a block of rows at a time.

The `csv` module and pandas make a Python object of every number, which takes several times longer.
"""

import codecs
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lrviz.core.accelerators.threads import in_parallel
from lrviz.core.progress import Progress
from lrviz.io.tables.prediction.digits import Bytes, as_bytes, probability_texts
from lrviz.io.tables.table import Cells

# Text, numbers as they were written, or probabilities.
OutputColumn = Cells | NDArray[np.bytes_] | NDArray[np.float64]
ROWS_WRITTEN = 20_000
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

    def lines_from(start: int) -> bytes:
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
        padded = np.hstack(parts)
        template = padded[padded != 0].tobytes()
        cells = np.column_stack([values[codes[rows]] for values, codes in texts])
        return template % tuple(cells.ravel().tolist())

    pieces = [delimiter.encode().join(_quoted(header, delimiter)) + LINE_END]
    starts = range(0, row_count, ROWS_WRITTEN)
    for start, lines in zip(starts, in_parallel(lines_from, starts), strict=True):
        progress(start / row_count)
        pieces.append(lines)
    # Excel reads UTF-8 only after a byte-order mark.
    return b"".join(pieces if all(map(bytes.isascii, pieces)) else [codecs.BOM_UTF8, *pieces])
