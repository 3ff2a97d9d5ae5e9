"""Parquet files, as pandas, polars and pyarrow write them."""

import datetime
import io
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lrviz import LrvizError
from lrviz.core.errors import MAX_COLUMNS, MAX_POINTS
from lrviz.io.tables.formats import signatures
from lrviz.io.tables.source import TableSource

X = [1.5, 2.0, 3.5, 4.0, 2.5, 6.0]
RESULTS = ["pass", "fail", "fail", "pass", "fail", "pass"]


def parquet(columns, **options):
    pq.write_table(pa.table(columns), file := io.BytesIO(), **options)
    return file.getvalue()


@pytest.mark.parametrize("row_group_size", [2, 100])
def test_the_categories_of_pandas_keep_their_order(read, row_group_size):
    frame = pd.DataFrame(
        {
            "age": pd.Categorical(["<20", "NA", "20-39"] * 2, ["20-39", "unused", "NA", "<20"]),
            "arm": pd.Categorical([1, 2, 3, 3, 2, 1]),
            "result": pd.Categorical(RESULTS, ["pass", "fail"]),
        }
    )
    dataset = read(frame.to_parquet(row_group_size=row_group_size), features=["age", "arm"]).dataset
    levels = [category.levels for category in dataset.schema.categories]
    assert levels == [("20-39", "NA", "<20"), ("1", "2", "3")]
    assert dataset.X.T.tolist() == [[2, 1, 0, 2, 1, 0], [0, 1, 2, 2, 1, 0]]
    assert dataset.classes == ("pass", "fail")


@pytest.mark.parametrize(
    ("kind", "classes"),
    [
        (pl.String, ("fail", "pass")),
        (pl.Categorical, ("fail", "pass")),
        (pl.Enum(["pass", "fail"]), ("pass", "fail")),
    ],
)
def test_polars_declares_an_order_only_for_an_enum(read, kind, classes):
    frame = pl.DataFrame({"x": X, "result": pl.Series(RESULTS, dtype=kind)})
    frame.write_parquet(file := io.BytesIO())
    dataset = read(file.getvalue()).dataset
    assert dataset.classes == classes
    assert [classes[label] for label in dataset.labels] == RESULTS


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([3, 1, 4, 1, 5], [3, 1, 4, 1, 5]),
        ([True, False, True, True, False], [1, 0, 1, 1, 0]),
        (list("babba"), [1, 0, 1, 1, 0]),
        (["1.5", "2", "3", "2", "7"], [1.5, 2, 3, 2, 7]),
        ([Decimal(k) / 4 for k in range(5)], [0, 0.25, 0.5, 0.75, 1]),
        ([datetime.date(1970, 1, day) for day in (1, 5, 2, 9, 3)], [0, 4, 1, 8, 2]),
    ],
)
def test_each_type_is_read_and_a_null_is_missing(read, values, expected):
    dataset = read(parquet({"x": [None, *values], "result": RESULTS}), features=["x"]).dataset
    assert dataset.X[:, 0].tolist() == expected


@pytest.mark.parametrize(
    ("name", "names"), [(None, ["x", "result"]), ("id", ["id", "x", "result"])]
)
def test_the_index_of_pandas_is_not_taken_for_the_label(read, name, names):
    data = pd.DataFrame({"x": X, "result": RESULTS}, pd.Index([9, 4, 7, 1, 3, 8], name=name))
    assert [each.name for each in TableSource(data.to_parquet()).table(None).columns] == names
    dataset = read(data.to_parquet()).dataset
    assert (dataset.feature_names, dataset.label_name) == (("x",), "result")


def test_nested_columns_are_not_used(read):
    data = parquet({"tags": [[1, 2]] * 6, "x": X, "result": RESULTS, "more": [{"a": 1}] * 6})
    assert read(data).dataset.X[:, 0].tolist() == X
    with pytest.raises(LrvizError, match="nested values"):
        read(data, features=["tags"])


def test_the_limits_are_checked_before_any_cell_is_read(read, monkeypatch):
    monkeypatch.delattr(pq.ParquetFile, "read")
    with pytest.raises(LrvizError, match="more rows than the limit"):
        read(parquet({"x": pa.nulls(MAX_POINTS + 1, pa.int8())}))
    with pytest.raises(LrvizError, match="1,001 columns"):
        read(parquet({str(k): [1] for k in range(MAX_COLUMNS + 1)}))
    monkeypatch.setattr(signatures, "MAX_FILE_BYTES", 1_000_000)
    with pytest.raises(LrvizError, match="larger than the limit of 1 MB"):
        read(parquet({"x": ["a" * 2_000_000]}, compression="zstd"))


def test_a_damaged_file_gives_a_table_or_a_message(read):
    frame = pd.DataFrame({"x": X, "note": RESULTS, "result": pd.Categorical(RESULTS)})
    data, rng, messages = frame.to_parquet(), np.random.default_rng(0), []
    for end in range(5, len(data), 97):
        with pytest.raises(LrvizError, match="damaged or incomplete Parquet"):
            read(data[:end])
    for place in rng.integers(len(data), size=400):
        try:
            read(data[:place] + rng.bytes(1) + data[place + 1 :])
        except LrvizError as error:
            messages.append(str(error))
    assert any("damaged" in message for message in messages)


def test_an_empty_table_and_a_missing_extra_are_named(read, monkeypatch):
    data = parquet({"x": pa.array([], pa.float64())})
    with pytest.raises(LrvizError, match="table is empty"):
        read(data)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(LrvizError, match=r"Parquet files need an optional extra.*\[stats\]"):
        read(data)
