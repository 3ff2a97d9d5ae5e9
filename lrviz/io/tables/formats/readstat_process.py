"""A script that runs pyreadstat in its own process, because a damaged file can crash it.

Its arguments are the name of the reading function, the limits on rows and on cells, and an encoding
or "". It reads the file from standard input. It writes a pickle of the columns and the metadata, or
of a message.
"""

import io
import pickle
import sys
from functools import partial


def read(content: bytes, function: str, max_rows: int, max_cells: int, encoding: str) -> object:
    import pyreadstat

    reader = partial(getattr(pyreadstat, function), output_format="dict", encoding=encoding or None)
    _, meta = reader(io.BytesIO(content), metadataonly=True, user_missing=True)
    missing_ranges = meta.missing_ranges
    max_rows = min(max_rows, max_cells // max(meta.number_columns, 1))
    too_long = f"It has more rows than the limit of {max_rows:,} for its number of columns."
    if (meta.number_rows or 0) > max_rows:
        return too_long
    # Not every file states its number of rows.
    limit = 0 if meta.number_rows else max_rows + 1
    # The values that the file declares as missing are read as None.
    columns, meta = reader(io.BytesIO(content), row_limit=limit)
    return (
        too_long
        if meta.number_rows > max_rows
        else (columns, vars(meta) | {"missing_ranges": missing_ranges})
    )


if __name__ == "__main__":
    function, rows, cells, encoding = sys.argv[1:]
    result = read(sys.stdin.buffer.read(), function, int(rows), int(cells), encoding)
    pickle.dump(result, sys.stdout.buffer)
