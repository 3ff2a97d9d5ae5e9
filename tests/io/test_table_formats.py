"""Code pages, packed files, statistics packages, and the details of ARFF and Orange."""

import bz2
import gzip
import io
import struct
import sys

import pandas as pd
import pyreadstat
import pytest
from scipy.io import savemat

from lrviz import LrvizError
from lrviz.io.tables.formats import signatures
from lrviz.io.tables.formats.code_pages import CODE_PAGES
from lrviz.io.tables.options import TableOptions
from lrviz.io.tables.reader import import_table

ROWS = ["1.5 7 a", "2 5.5 b", "2.5 8 a", "3 6 b"]
SPACED = "\n".join(["hours sleep k", *ROWS])
TABBED = SPACED.replace(" ", "\t")
ARFF = "@relation r\n@attribute hours real\n@attribute sleep real\n@attribute k {a b}\n@data\n"


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(SPACED.encode()),
        f"Results of the spring exam\n{SPACED}",
        f"Spring exam results\n\n{SPACED}",
        f"Exam, spring, 2024, room 4, first sitting\n{SPACED.replace(' ', ',')}",
        TABBED.replace("2\t", "2\t\t"),
        TABBED.replace("hours\t", "hours\t\t").replace("8\t", "8\t\t\t"),
        ARFF + "\n".join(ROWS),
        TABBED.replace("k\n", "k\nn\tnumeric\td\n\t\tclass\n"),
        TABBED.replace("hours\tsleep\tk", "N#hours\tN#sleep\tcD#k"),
    ],
    ids=range(9),
)
def test_these_read_like_the_clean_table(read, content):
    table = read(content)
    assert table.dataset.X.tolist() == [[1.5, 7], [2, 5.5], [2.5, 8], [3, 6]]
    assert (table.dataset.feature_names, table.warnings) == (("hours", "sleep"), ())


def test_an_empty_cell_between_tabs_is_still_missing(read):
    assert "“sleep” (line 3)" in read(TABBED.replace("5.5", "")).skips.account


@pytest.mark.parametrize("error", ["#NV", "#WERT!", "#¡VALOR!", "#NOM?", "#Н/Д", "Err:502"])
def test_error_cells_are_missing_in_any_language(read, error):
    table = read(f"{TABBED}\n4\t5\t{error}")
    assert (table.dataset.classes, table.skips.count) == (("a", "b"), 1)


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1250", "věk"), ("windows-1251", "часы"), ("cp1253", "ώρες"), ("cp1254", "yaş"),
     ("GBK", "时间"), ("big5", "時間"), ("shift-jis", "勉強"), ("cp949", "시간"),
     ("latin1", "año")],
)  # fmt: skip
def test_a_named_code_page_is_used_unless_the_text_is_unicode(read, encoding, name):
    for stored in (encoding, "utf-8"):
        table = read(SPACED.replace("hours", name).encode(stored), encoding=encoding)
        assert (table.dataset.feature_names[0], table.warnings) == (name, ())


@pytest.mark.parametrize("encoding", CODE_PAGES)
def test_every_code_page_on_offer_can_be_read(read, encoding):
    name = next(text for text in ("é", "я", "ω", "א", "ก", "時") if text.encode(encoding, "ignore"))
    content = SPACED.replace("hours", name).encode(encoding)
    assert read(content, encoding=encoding).dataset.feature_names[0] == name


def test_the_assumed_code_page_is_named(read):
    content = SPACED.replace("hours", "часы").encode("cp1251")
    assert "Windows-1252" in read(content).warnings[0].message
    with pytest.raises(LrvizError, match=r"no column “часы”.*Windows-1252.*--encoding"):
        read(content, x1="часы")
    for name in ("klingon", "base64"):
        with pytest.raises(LrvizError, match="no encoding"):
            read(content, encoding=name)


def matlab_file():
    savemat(file := io.BytesIO(), {"X": [[1, 2]]})
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("-1 1:1.5 2:1\n+1 1:2\n", "libsvm"),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3"), "R data file"),
        (gzip.compress(b"X\n\0\0\0\3\0\4"), "R data file"),
        (bz2.compress(b"RDA2\n"), "R data file in an unusual form"),
        (matlab_file(), "MATLAB"),
        (gzip.compress(SPACED.encode())[:-9], "damaged gzip"),
        (b"$FL2 cut short", "damaged SPSS"),
        (ARFF + "1,2,a,{0.5}\n2,3,b", "fractional count"),
    ],
    ids=range(8),
)
def test_refusals_name_the_format(read, content, cause):
    with pytest.raises(LrvizError, match=cause):
        read(content)


def test_unpacking_is_bounded(read, monkeypatch):
    monkeypatch.setattr(signatures, "MAX_FILE_BYTES", 1_000_000)
    with pytest.raises(LrvizError, match="Unpacked, it is larger than the limit of 1 MB"):
        read(gzip.compress(b"1,a\n" * 300_000))


@pytest.mark.parametrize(
    "content",
    [
        ARFF + "1,7,a,{8}\n2,5,b\n{0 3, 1 1}, {3} % sparse\n4,2,?,{2}",
        "x\tz\tk\tn\nc\tc\td\tc\n\t\tclass\tweight\n1\t7\ta\t8\n2\t5\tb\t1\n3\t1\ta\t3\n4\t2\t~\t2",
        "x,z,cD#k,w#n\n1,7,a,8\n2,5,b,1\n3,1,a,3\n4,2,.,2",
    ],
)
def test_declared_weights_are_counts(read, content):
    table = read(content)
    assert (table.dataset.points.counts.tolist(), table.skips.count) == ([8, 1, 3], 1)
    assert table.dataset.X.tolist() == [[1, 7], [2, 5], [3, 1]]


def test_a_declared_category_is_one_unless_it_is_named_as_numeric(read):
    content = ARFF.replace("hours real", "hours {1,2}") + "1,7,a\n2,5,b\n1,4,b"
    for options in ({"features": ["hours"]}, {"x1": "hours"}):
        assert read(content, **options).dataset.schema.categories[0].levels == ("1", "2")
        assert not read(content, numeric="hours", **options).dataset.schema.categories


@pytest.mark.parametrize(
    "levels", [("AS", "EU", "NA"), ("AA", "Aa", "aa"), ("250.1", "250.10", "9")]
)
@pytest.mark.parametrize("form", ["ARFF", "Orange"])
def test_declared_levels_win_over_every_guess(read, levels, form):
    rows = [f"{levels[i % 3]}\t{'ab'[i % 2]}" for i in range(12)] + ["?\ta"]
    head = f"g\tk\n{' '.join(levels)}\ta b\n\tclass"
    if form == "ARFF":
        head = f"@relation r\n@attribute g {{{','.join(levels)}}}\n@attribute k {{a,b}}\n@data"
    table = read("\n".join([head, *rows]))
    assert set(table.dataset.schema.categories[0].levels) == set(levels)
    assert (len(table.dataset), table.skips.count, table.dataset.classes) == (12, 1, ("a", "b"))


def test_declared_numbers_and_dates_win_too(read):
    content = ARFF.replace("sleep real", 'day date "yyyyMMdd"')
    content += "5.800,20200101,a\n950,20200102,b\n1.250,20200105,a"
    table = read(content, features="all")
    assert (table.dataset.X.ravel().tolist(), table.choice.left_out_note) == (
        [5.8, 950, 1.25],
        "Left out: “day” (dates).",
    )
    with pytest.raises(LrvizError, match="“day” holds dates"):
        read(content, x1="day")


def spss_file(path, columns, **options):
    pyreadstat.write_sav(pd.DataFrame(columns), path, **options)
    return path.read_bytes()


def test_an_spss_label_called_na_is_a_level(read, tmp_path):
    columns, labels = {"g": [1, 2, 3] * 4, "y": [0, 1] * 6}, {"g": {1: "EU", 2: "NA", 3: "AS"}}
    dataset = read(spss_file(tmp_path / "t.sav", columns, variable_value_labels=labels)).dataset
    assert (dataset.schema.categories[0].levels, len(dataset)) == (("EU", "NA", "AS"), 12)


@pytest.mark.parametrize(
    ("values", "labels", "code"),
    [
        ([21, 35, 48, 52, 67, 888], {888: "Don't know"}, "888"),
        ([21, 35, 48, 52, 67, 70], {70: "Refused"}, "70"),
        ([1, 2, 3, 4, 5, 8], {1: "nie", 5: "immer", 8: "trifft nicht zu"}, "8"),
        ([1, 2, 3, 4, 5, 5], {1: "never", 5: "always"}, None),
        ([61, 75, 80, 86, 88, 89], {89: "89 or older"}, None),
    ],
)
def test_a_labelled_code_among_numbers_is_a_question(read, asked, tmp_path, values, labels, code):
    columns = {"x": values * 2, "y": [0, 1, 1] * 4}
    content = spss_file(tmp_path / "t.sav", columns, variable_value_labels={"x": labels})
    if code:
        assert f"--missing x={code}\n" in str(asked(content))
    assert len(read(content, missing=code).dataset) == (10 if code else 12)


@pytest.mark.parametrize(("text", "block"), [("a", 4), ("a" * 20, 6), ("a" * 600, 79)])
def test_the_weights_of_an_spss_file_are_counts(read, tmp_path, text, block):
    columns = {"note": [text] * 4, "x": [1.5, 2, 3, 4], "y": [0, 1, 0, 1], "pondera": [3, 1, 2, 5]}
    content = bytearray(spss_file(tmp_path / "t.sav", columns))
    assert struct.unpack_from("<i", content, 68) == (block,)  # The weights are in the last block.
    struct.pack_into("<i", content, 76, block)
    dataset = read(bytes(content), features="all", label="y").dataset
    assert (dataset.feature_names, dataset.points.counts.tolist()) == (("x",), [3, 1, 2, 5])
    unweighted = read(bytes(content), features="all", label="y", as_is="counts-unused").dataset
    assert (unweighted.feature_names, unweighted.case_count) == (("x",), 4)


def test_an_old_stata_file_takes_an_encoding(read):
    frame = pd.DataFrame({"x": [1.5, 2, 3, 4], "k": pd.Categorical(["AAA", "BB", "AAA", "BB"])})
    frame.to_stata(file := io.BytesIO(), write_index=False, version=114)
    content = (
        file.getvalue()
        .replace(b"AAA", "нет".encode("cp1251"))
        .replace(b"BB", "да".encode("cp1251"))
    )
    assert read(content, encoding="cp1251").dataset.classes == ("нет", "да")
    assert [each.code for each in read(content).warnings] == ["encoding-assumed"]


@pytest.fixture(params=["sav", "dta"])
def package_file(request, tmp_path):
    """Its names sort the other way from its codes, and one age is declared missing."""
    is_spss = request.param == "sav"
    ages = [20.5, 31, 99 if is_spss else "a", 45, 28, 39]
    frame = pd.DataFrame({"age": ages, "race": [1, 2, 1, 3, 2, 1], "low": [0, 1, 1, 0, 1, 0]})
    labels = {"race": {1: "white", 2: "black", 3: "other"}, "low": {0: "normal", 1: "low"}}
    path = tmp_path / f"births.{request.param}"
    if is_spss:
        labels["age"] = {99: "refused"}
        pyreadstat.write_sav(
            frame, path, variable_value_labels=labels, missing_ranges={"age": [99]}
        )
    else:
        missing = {"age": ["a"]}
        pyreadstat.write_dta(frame, path, variable_value_labels=labels, missing_user_values=missing)
    return path


def test_value_labels_name_the_codes_and_keep_their_order(package_file):
    table = import_table(package_file, TableOptions(features=["all"], label="low"))
    dataset = table.dataset
    assert dataset.schema.term_names(dataset.feature_names, 1) == [
        "age",
        "race[black]",
        "race[other]",
    ]
    assert dataset.X.tolist() == [[20.5, 0], [31, 1], [45, 2], [28, 1], [39, 0]]
    assert (dataset.classes, table.skips.count) == (("normal", "low"), 1)


@pytest.mark.parametrize(("level", "positive"), [("other", "normal"), ("3", "0")])
def test_a_code_or_its_name_can_be_given(package_file, level, positive):
    options = TableOptions(
        label="low", features=["race"], reference={2: level}, positive=[positive]
    )
    dataset = import_table(package_file, options).dataset
    assert (dataset.classes, dataset.schema.categories[0].reference) == (("low", "normal"), 2)


def test_a_crash_of_the_reader_is_only_an_error(package_file, tmp_path, monkeypatch):
    (tmp_path / "pyreadstat.py").write_text("import os; os._exit(139)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(LrvizError, match=r"damaged .* crashed"):
        import_table(package_file)


def test_the_missing_extra_is_named(package_file, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(LrvizError, match=r"\[stats\]"):
        import_table(package_file)
