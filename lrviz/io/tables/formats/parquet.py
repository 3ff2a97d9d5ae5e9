"""Parquet files, which the optional pyarrow reads."""

import json
from dataclasses import replace
from typing import Any

from lrviz.core.errors import LrvizError
from lrviz.core.progress import check_cancelled
from lrviz.io.tables.formats.frames import columns_in, file_table, nested_column
from lrviz.io.tables.formats.signatures import check_unpacked_size
from lrviz.io.tables.formats.statistics import check_extra
from lrviz.io.tables.table import UNDECLARED, Declared, Kind, SourceColumn, Table, check_table_size

SIGNATURE = b"PAR1\x15"


def _check_size(metadata: Any, column_count: int) -> None:
    groups = list(map(metadata.row_group, range(metadata.num_row_groups)))
    row_count = max(metadata.num_rows, sum(group.num_rows for group in groups))
    check_table_size(row_count, column_count, are_all_read=True)
    check_unpacked_size(sum(group.total_byte_size for group in groups))


def _column(field: Any, array: Any) -> SourceColumn:
    """Return a column. `field` has the type that it was written with."""
    import pyarrow as pa

    check_cancelled()
    array.validate(full=True)
    if pa.types.is_decimal(array.type):
        array = array.cast(pa.float64())
    if not pa.types.is_dictionary(field.type):
        (column,) = columns_in(f"“{field.name}”", array)
        is_text = pa.types.is_dictionary(array.type)
        return replace(column, declared=UNDECLARED) if is_text else column
    # pandas and R declare the order of any category. A polars Categorical has that of its rows.
    has_order = not any(key.startswith(b"_PL_CATEGORICAL") for key in field.metadata or ())
    return columns_in(f"“{field.name}”", array.to_pandas() if has_order else array)[0]


def _read(content: bytes) -> list[SourceColumn]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    file = pq.ParquetFile(pa.BufferReader(content), arrow_extensions_enabled=False)
    schema = file.schema_arrow
    _check_size(file.metadata, len(schema))
    pandas = json.loads((schema.metadata or {}).get(b"pandas", "{}"))
    index = pandas.get("index_columns", [])
    # Parquet stores a category of numbers as plain numbers.
    categories = [
        each["name"] for each in pandas.get("columns", []) if each["pandas_type"] == "categorical"
    ]
    # pandas stores its index last, where the label is expected. An index with no name is not data.
    fields = sorted(schema, key=lambda field: field.name not in index)
    fields = [field for field in fields if not field.name.startswith("__index_level_")]
    flat = [field.name for field in fields if not field.type.num_fields]
    # As a dictionary, a text that many rows share is stored once.
    file = pq.ParquetFile(pa.BufferReader(content), read_dictionary=flat)
    table = file.read(flat, use_threads=False)
    columns = []
    for field in fields:
        if field.name not in flat:
            columns.append(nested_column(field.name, table.num_rows))
            continue
        column = replace(_column(field, table[field.name]), name=field.name)
        if field.name in categories and column.declared.kind is None:
            column = replace(column, declared=Declared(Kind.CATEGORY))
        columns.append(column)
    return columns


def parquet_table(content: bytes) -> Table:
    check_extra("pyarrow", "Parquet")
    from pyarrow import ArrowException

    try:
        return file_table(_read(content))
    except LrvizError:
        raise
    except (ArrowException, OSError, ValueError, LookupError, TypeError) as error:
        cause = " ".join(str(error).split())[:200]
        raise LrvizError(f"It is a damaged or incomplete Parquet file ({cause}).") from error
