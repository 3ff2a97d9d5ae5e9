"""R data files. R itself wrote the fixtures, from the values in fixtures/r/make.R."""

import bz2
import gzip
import lzma
import struct
import sys

import numpy as np
import pandas as pd
import pytest

from lrviz import LrvizError
from lrviz.cli.main import main
from lrviz.io.tables.formats import r_parser, signatures
from lrviz.io.tables.source import TableSource
from tests.cases import FIXTURES

FORMS = ["plain-v2.rds", "tibble.rds", "data-table.rds", "bzip2-v2.rda", "plain-v3.rda"]


def content(name):
    return (FIXTURES / "r" / name).read_bytes()


def cells(data, sheet=None, encoding=None):
    """Return each column as one text, with nothing between the bars for a missing value."""
    table = TableSource(data).table(sheet, encoding)
    return {each.name: "|".join(each.texts_at(np.arange(len(table)))) for each in table.columns}


@pytest.mark.parametrize("name", [*FORMS, "workspace.rda"])
def test_every_form_has_the_values_that_r_was_given(name):
    found = cells(content(name))
    assert found.pop("day").split("|")[1::2] == ["2024-02-28", "2024-03-01", "2024-03-03", "NaT"]
    assert found.pop("seen").startswith("NaT|2024-02-27T09:30:01|")
    assert found == {
        "dose": "1.5|2||4|2.5|3|1|5",
        "visits": "3||1|2|2|5|4|1",
        "countdown": "8|7|6|5|4|3|2|1",
        "smokes": "True|False|True||False|True|False|True",
        "town": "Zürich|Genève||Łódź|Zürich|Genève|Zürich|Genève",
        "age": "<20|20-39|NA||<20|20-39|NA|",
        "stage": "low|low|low|low|high|high|high|high",
        "arm": "0|1|1|0|0|1|1|0",
        "lived": "1|0|0|1|0|1|1|0",
    }


def test_factors_keep_the_order_of_the_levels_in_use(read):
    dataset = read(content("tibble.rds"), features=["age", "stage", "arm"]).dataset
    levels = [category.levels for category in dataset.schema.categories]
    assert levels == [("20-39", "NA", "<20"), ("low", "high"), ("0", "1")]
    assert (dataset.label_name, dataset.classes) == ("lived", ("1", "0"))
    assert dataset.labels.tolist() == [0, 1, 1, 1, 0, 0]


@pytest.mark.parametrize("feature", ["dose", "visits", "smokes", "town", "day", "seen"])
def test_a_row_with_na_is_skipped(read, feature):
    assert len(read(content("tibble.rds"), features=[feature]).dataset) == 7


def test_only_the_data_frames_of_a_workspace_are_sheets(read):
    data = content("workspace.rda")
    assert TableSource(data).sheets == ("patients", "Patients")
    for sheet, size in [(None, 7), ("patients", 7), ("Patients", 4), ("2", 4)]:
        assert len(read(data, sheet=sheet, features=["dose"]).dataset) == size
    with pytest.raises(LrvizError, match=r"no sheet “fit”\. It has “patients”, “Patients”"):
        read(data, sheet="fit")


def test_predict_reads_the_chosen_data_frame(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = str(FIXTURES / "r" / "workspace.rda")
    assert main(["train", path, "--features", "dose", "--weights", "w.json"]) == 0
    assert main(["predict", "w.json", path, "--sheet", "Patients", "-o", "p.csv"]) == 0
    written = pd.read_csv("p.csv")
    assert written["dose"].tolist() == [2.5, 3, 1, 5]
    assert written["predicted"].notna().all()


def test_unusual_columns(read):
    data = content("odd-columns.rds")
    assert cells(data) == {
        "sorted": "1|2.5|4",
        "digits": "10||0.5",
        "scaled": "-1|0|1",
        "pair.a": "1|2|3",
        "pair.b": "4|5|6",
        "tags": "|".join(["(nested values)"] * 3),
        "big": "5000000000||-1",
        "sex": "2|1|2",
        "asked": "yes|<NA>|yes",
        "unmarked": "café|tea|tea",
    }
    assert cells(data, encoding="cp1251")["unmarked"] == "cafй|tea|tea"
    table = read(data, label="sex", features=["asked"])
    assert (table.dataset.classes, len(table.dataset)) == (("male", "female"), 3)
    assert "Windows-1252" in table.summary
    with pytest.raises(LrvizError, match="nested values"):
        read(data, label="sex", features=["tags"])


def test_a_file_with_no_data_frame_gives_its_other_tables(read):
    data = content("no-frame.rda")
    assert TableSource(data).sheets == ("scores", "counts", "train")
    assert cells(data, "scores") == {"hours": "1|2|3|4", "passed": "0|1|0|1"}
    assert cells(data, "train")["countdown"] == "8|7|6|5"
    dataset = read(data, sheet="counts").dataset
    assert dataset.schema.categories[0].levels == ("low", "mid", "high")
    assert dataset.X[:, 0].tolist() == [0, 1, 2, 0, 1, 2]
    assert dataset.labels.tolist() == [0, 0, 0, 1, 1, 1]
    assert dataset.points.counts.tolist() == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    ("name", "cause"), [("no-table.rda", "no data frame"), ("long.rds", "more rows than the limit")]
)
def test_refusals_name_the_cause(read, name, cause):
    with pytest.raises(LrvizError, match=cause):
        read(content(name))


def test_a_missing_extra_is_named(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "rdata", None)
    with pytest.raises(LrvizError, match=r"R files need an optional extra.*\[stats\]"):
        read(content("tibble.rds"))


@pytest.mark.parametrize("name", FORMS)
def test_a_file_that_is_cut_short_is_refused(read, name):
    data = content(name)
    for end in range(20, len(data), 29):
        with pytest.raises(LrvizError, match="damaged"):
            read(data[:end])


def test_a_wrong_byte_gives_a_table_or_a_message(read):
    data, rng, messages = content("plain-v3.rda"), np.random.default_rng(0), []
    for place in rng.integers(len(data), size=400):
        try:
            read(data[:place] + rng.bytes(1) + data[place + 1 :])
        except LrvizError as error:
            messages.append(str(error))
    assert any("damaged" in message for message in messages)


@pytest.mark.parametrize("packing", [gzip, bz2, lzma])
def test_unpacking_is_bounded(read, monkeypatch, packing):
    monkeypatch.setattr(signatures, "MAX_FILE_BYTES", 1_000_000)
    with pytest.raises(LrvizError, match="larger than the limit of 1 MB"):
        read(packing.compress(b"RDX3\nX\n\0\0\0\3" + bytes(2_000_000)))


def test_the_number_of_objects_is_bounded(read, monkeypatch):
    monkeypatch.setattr(r_parser, "MAX_PARTS", 1000)
    list_of_nulls = struct.pack(">2i", 19, 2000) + struct.pack(">i", 254) * 2000
    with pytest.raises(LrvizError, match="too many R objects"):
        read(content("plain-v2.rds")[:14] + list_of_nulls)
