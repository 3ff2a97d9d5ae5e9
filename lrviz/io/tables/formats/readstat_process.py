"""A script that runs pyreadstat in its own process, because a damaged file can crash it.

Its arguments are the name of the reading function and the limits on rows and on cells. It reads
the file from standard input. It writes a pickle of the columns and the metadata, or of a message.
"""

import io
import pickle
import sys


def read(content: bytes, function: str, max_rows: int, max_cells: int) -> object:
    import pyreadstat

    reader = getattr(pyreadstat, function)
    _, meta = reader(io.BytesIO(content), metadataonly=True, output_format="dict")
    max_rows = min(max_rows, max_cells // max(meta.number_columns, 1))
    too_long = f"It has more rows than the limit of {max_rows:,} for its number of columns."
    if (meta.number_rows or 0) > max_rows:
        return too_long
    # Not every file states its number of rows.
    limit = 0 if meta.number_rows else max_rows + 1
    # The values that the file declares as missing are read as None.
    columns, meta = reader(io.BytesIO(content), output_format="dict", row_limit=limit)
    return too_long if meta.number_rows > max_rows else (columns, vars(meta))


if __name__ == "__main__":
    result = read(sys.stdin.buffer.read(), sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
    pickle.dump(result, sys.stdout.buffer)
