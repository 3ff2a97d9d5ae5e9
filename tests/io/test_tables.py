import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lrviz
from lrviz.core.data import schema
from lrviz.io import files
from lrviz.io.tables import table as table_module
from lrviz.io.tables.formats import text as text_format
from lrviz.io.tables.formats.code_pages import as_utf8
from lrviz.io.tables.options import AS_IS_CODES
from lrviz.io.tables.reader import import_table
from lrviz.io.tables.table import Remainder

ROWS = ["größe,mass,kind", "1.5,-20,red", "2.25,1300,blue", "0.5,7,red", "4,8.5,blue", "3,1,red"]
CLEAN = "\n".join(ROWS) + "\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
SAME_TABLE = {
    "clean": CLEAN.encode(),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac": CLEAN.replace("\n", "\r").encode(),
    "decimal commas": SEMICOLONS.encode(),
    "sep line": f"sep=;\n{SEMICOLONS}".encode(),
    "title and comment": f"Field notes\n# spring, 2024\n\n{CLEAN}".encode(),
    "units row": "\n".join([ROWS[0], "cm,g,", *ROWS[1:]]).encode(),
    "padded": CLEAN.replace(",", " ,  ").encode(),
    "aligned": CLEAN.replace(",", "    ").encode(),
    "empty rows and columns": "".join(f",{row},,\n,,,,,\n" for row in ROWS).encode(),
    "R row names": "\n".join(f'"{i}",{row}' if i else row for i, row in enumerate(ROWS)).encode(),
    "id column": "\n".join(f"{i or 'ID'},{row}" for i, row in enumerate(ROWS)).encode(),
    "true minus": CLEAN.replace("-", "−").encode(),
    "thousands": CLEAN.replace("1300", '"1,300"').encode(),
    "all quoted": "\n".join('"' + row.replace(",", '","') + '"' for row in ROWS).encode(),
    "money": CLEAN.replace("-20", "($20.00)").replace("1300", '"$1,300"').encode(),
    "full width": CLEAN.replace("1.5,-20,red", "１．５,-20,red")
    .replace("1,red", "1,ｒｅｄ")
    .encode(),
    "names first": "\n".join(
        f"{who},{row}" for who, row in zip("NABCDE", ROWS, strict=True)
    ).encode(),
    "remarks last": "".join(
        f"{row},{'ok' if i else 'note'}\n" for i, row in enumerate(ROWS)
    ).encode(),
    "ARFF": """% Field notes
@RELATION 'field notes'
@attribute größe NUMERIC
@attribute 'mass' real
@attribute kind {red, 'blue'}

@data
1.5,-20,red % the first
2.25, 1300, 'blue'
{0 0.5, 1 7}
% one more comment, 1, 2
4,8.5,"blue",{2}
3\t1\tred
""".encode(),
    "Orange": "\n".join(
        ["kind\tplot\tgröße\tmass", "red blue\tc\tc\tcontinuous", "class\tmeta\t\t"]
        + ["{2}\t9\t{0}\t{1}".format(*row.split(",")) for row in ROWS[1:]]
    ).encode(),
    "Orange as CSV": "\n".join([ROWS[0], "c,c,red blue", ",,class", *ROWS[1:]]).encode(),
    "Orange in one line": CLEAN.replace(ROWS[0], "C#größe,C#mass,cD#kind").encode(),
    "comma in the title": f"Birds, 2024, north, south\n{CLEAN.replace(',', ' ')}".encode(),
    "legend over spaces": f"Birds\ng = size, m = mass\n{CLEAN.replace(',', ' ')}".encode(),
    "tabs in the header alone": "\n".join(
        [
            ROWS[0].replace(",", "\t", 1).replace(",", " "),
            *(row.replace(",", "  ") for row in ROWS[1:]),
        ]
    ).encode(),
    "spaces and decimal commas": SEMICOLONS.replace(";", " ").encode(),
    "notes beside": "".join(
        f"{row},,{'see me' * (i == 2)}\n" for i, row in enumerate(ROWS)
    ).encode(),
    "label case": CLEAN.replace("7,red", "7, RED ").encode(),
}


@pytest.mark.parametrize("kind", SAME_TABLE)
def test_files_as_people_save_them_read_like_a_clean_one(read, kind):
    table = read(SAME_TABLE[kind])
    dataset = table.dataset
    assert dataset.X.tolist() == [[1.5, -20], [2.25, 1300], [0.5, 7], [4, 8.5], [3, 1]]
    assert dataset.labels.tolist() == [1, 0, 1, 0, 1]
    assert (dataset.classes, dataset.feature_names) == (("blue", "red"), ("größe", "mass"))
    assert table.skips.count == 0
    expected = {"label case": ["labels-merged"], "Windows": ["encoding-assumed"]}
    assert [each.code for each in table.warnings] == expected.get(kind, [])


def test_decimal_commas_give_the_known_fit(tmp_path):
    (tmp_path / "k.csv").write_text("x;k\n1,5;0\n1,5;0\n1,5;1\n2,5;1\n2,5;1\n2,5;0\n")
    model = lrviz.train(lrviz.read_table(tmp_path / "k.csv"), learning_rate=1).model
    assert [*model.weights[0], *model.bias] == pytest.approx([1.386294, -2.772589], abs=1e-5)


def test_no_header_loses_no_row(read):
    dataset = read("\n".join(ROWS[1:])).dataset
    assert (len(dataset), dataset.feature_names) == (5, ("x1", "x2"))


def test_columns_by_name_in_any_case_or_by_number(read):
    assert read(CLEAN, x1=" MASS ", label=3).dataset.X.ravel().tolist() == [-20, 1300, 7, 8.5, 1]


def test_every_skipped_row_is_counted_with_its_reason(read):
    table = read(f"{CLEAN}abc,1,red\n1,inf,red\n1,1,NA\n1,5,2,red\n")
    assert (len(table.dataset), table.skips.count) == (5, 4)
    for reason in ("“abc”; line 7", "“mass” (“inf”; line 8)", "“NA”; line 9", "table (line 10)"):
        assert reason in table.warnings[0].message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("x,k\n", "no rows"),
        ("1\n2\n3\n", "one column"),
        ("x,k\n1,a\n2,a\n", "only “a”"),
        ("x,k\n" + "".join(f"{i / 3},{i / 7}\n" for i in range(30)), "limit is 10 classes"),
        ("x;k\n1,500;a\n2,250;b\n", "could mean 1.5 or 1500"),
        ("x,k\n" + "".join(f"{i / 3},{i / 7}\n" for i in range(900)), "900 different values"),
        ("x;k\n32.500;a\n48.125;b\n", "could mean 32.5 or 32500"),
        ("x\tk\n32.500\ta\n950\tb\n", "could mean 32.5 or 32500"),
        ("x,k\n45%,a\n0.5,b\n", "mixes percentages"),
        ("@relation r\n@attribute x real\n", "no @data"),
        (b"PK\x03\x04 cut short", "damaged"),
        ('x,y,k\n1,2,a\n3,4,"b\n5,6,a\n7,8,b\n', "never closed"),
        (bytes(range(256)) * 4, "nor text"),
    ],
)
def test_refusals_name_their_cause(read, content, cause):
    with pytest.raises(lrviz.LrvizError, match=cause):
        read(content)


def test_limits_are_named(read, tmp_path, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(files.MAX_FILE_BYTES + 1)
    with pytest.raises(lrviz.LrvizError, match="limit of 500 MB"):
        import_table(tmp_path / "huge.csv")
    monkeypatch.setattr(table_module, "MAX_POINTS", 4)
    with pytest.raises(lrviz.LrvizError, match="limit of 4 points"):
        read(CLEAN)


def test_column_numbers_may_leave_empty_columns_uncounted(read):
    padded = "".join(f",{row}\n" for row in ROWS[1:])
    for x1, label in ((1, 3), (2, 4)):
        assert read(padded, x1=x1, label=label).dataset.X.ravel().tolist() == [1.5, 2.25, 0.5, 4, 3]


def test_missing_numbers_in_arff_and_orange_files_are_reported(read):
    for kind, row in (("ARFF", "?,1,red"), ("Orange", "\nred\t9\t?\t1")):
        assert read(SAME_TABLE[kind] + row.encode()).skips.count == 1


@given(
    cells=st.lists(st.sampled_from(["−0.4955457898", "größe", "m²", "€5", "猫", "да", "ß", "1.5"])),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
@settings(max_examples=300)
def test_short_files_keep_their_letters(cells, encoding):
    content = ",".join(cells).encode(encoding, errors="ignore")
    assert as_utf8(content)[0].decode() == content.decode(encoding)


@pytest.mark.parametrize("delimiter", [",", ";"])
def test_three_decimals_are_decimals_where_the_table_shows_it(read, delimiter):
    text = "x,k\n1.250,a\n0.125,b\n".replace(",", delimiter)
    assert read(text).dataset.X.ravel().tolist() == [1.25, 0.125]


MARKS = [
    "10432,6.1,7.2,1,f",
    "10877,2.5,6,0,m",
    "10219,4,8.5,1,m",
    "10500,1,5,0,f",
    "10001,3,7,0,m",
]


@pytest.mark.parametrize(
    "header",
    [
        "Student No",
        "Candidate number",
        "Student #",
        "Matrikelnummer",
        "学号",
        "Matrikel",
        "Student",
    ],
)
def test_numbering_is_no_feature_and_an_outcome_is_the_label(read, header):
    table = read("\n".join([f"{header},h,s,passed,Gender", *MARKS]))
    assert table.summary == "Predicting “passed” from “h” and “s”."


def test_a_mostly_empty_column_is_not_the_label(read):
    text = "h,k,Comment\n1,0,late\n2,1,\n3,0,\n4,1,ill\n5,1,\n6,0,\n7,0,late\n"
    assert read(text).summary == "Predicting “k” from “h”."


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("2023,2024,Result", ("2023", "2024")),
        ("Study,Sleep,\n(hours),(hours),Result", ("Study (hours)", "Sleep (hours)")),
    ],
)
def test_headers_of_years_and_of_two_rows(read, header, names):
    dataset = read(f"{header}\n6.1,7.2,fail\n2,6,pass\n4,8.5,fail\n1,5,pass\n").dataset
    assert (dataset.feature_names, dataset.classes) == (names, ("fail", "pass"))


@pytest.mark.parametrize(("name", "first"), [("Student number", 2210400), ("Seat", 1)])
def test_a_footer_does_not_turn_a_numbering_into_a_feature(tmp_path, name, first):
    rows = [f"{first + n},{n * 1.5},{90 - n * 2.5},{'ab'[n % 2]}" for n in range(14)]
    path = tmp_path / "t.csv"
    path.write_text("\n".join([f"{name},hours,attendance,result", *rows, "Average,9.75,73.75,"]))
    with pytest.warns(UserWarning):
        assert list(lrviz.read_table(path).feature_names) == ["hours", "attendance"]


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|"])
@pytest.mark.parametrize("has_header", [True, False])
def test_labels_of_several_words_are_not_split(read, delimiter, has_header):
    rows = [
        f"0.{i}5,{i % 4},Income is above the median: {'yes' if i % 3 else 'no'}" for i in range(9)
    ]
    text = "\n".join(["x,z,answer"] * has_header + rows).replace(",", delimiter)
    dataset = read(text).dataset
    assert dataset.classes[1] == "Income is above the median: yes"
    assert dataset.X[1].tolist() == [0.15, 1]


def test_quoted_names_among_spaces(read):
    rows = [
        f'{i % 2}   {20 + i}  "{["red fox", "small brown owl", "hare"][i % 3]}"' for i in range(9)
    ]
    dataset = read("\n".join(["y\tage name", *rows]), features="all", label="y").dataset
    assert dataset.schema.categories[1].levels == ("hare", "red fox", "small brown owl")


def test_rows_that_start_with_a_hash_are_data_below_the_header(read):
    table = read(
        "# Posts\ntag,y\n#maps,no\nnews,no\n#maps,yes\nnews,yes\n#maps,yes\n# The end, by hand\n"
    )
    assert table.dataset.schema.categories[0].levels == ("#maps", "news")
    assert (len(table.dataset), table.skips.count) == (5, 1)


@pytest.mark.parametrize("name", ["C# score", "C#", "D#major", "i#1"])
def test_a_hash_in_a_name_is_kept(read, name):
    assert read(f"{name},y\n1.5,a\n2,b\n3,a\n").dataset.feature_names == (name,)


def test_a_row_of_missing_values_is_reported_and_a_blank_line_is_not(read):
    assert read("x,y\n1.5,0\n\nNA,NA\n2,1\n,\n3,0\n\n").skips.account.endswith("(line 4).")


def test_two_stray_quotation_marks_do_not_swallow_the_rows_between(read):
    text = "x,z,k\n" + "1.5,2,a\n2,3,b\n" * 200
    with pytest.raises(lrviz.LrvizError, match="Line 402 opens a quotation mark"):
        read(f'{text}3,4,"a\n5,6,b\n7,8,a"\n9,1,b\n')
    quoted = f'{text}3,4,"a\nand more"\n9,1,b\n'
    assert len(read(quoted, label="k", x1="z", as_is="suspect-missing").dataset) == 402


@pytest.mark.parametrize(("last", "value"), [("-1.5", -1.5), ("−1.5", -1.5), ('"1,200.5"', 1200.5)])
def test_a_long_table_keeps_its_numbers_and_line_numbers(read, monkeypatch, last, value):
    monkeypatch.setattr(text_format, "CHUNK_CELLS", 3000)
    body = "".join(f'{row}.5,"{"ab"[row % 2]}"\n' for row in range(5000))
    table = read(f'x,k\n{body}NA,"a"\n{last},"b"\n')
    assert table.dataset.X.ravel().tolist() == [*np.arange(5000) + 0.5, value]
    assert table.dataset.labels.tolist() == [0, 1] * 2500 + [1]
    assert "line 5002)" in table.skips.account


@given(st.lists(st.floats(-1e50, 1e50), min_size=4, max_size=8), st.sampled_from([",", ";"]))
def test_numbers_are_read_to_the_last_bit(read, values, delimiter):
    text = "x,k\n0.25,a\n" + "".join(f"{x!r},{'ab'[i % 2]}\n" for i, x in enumerate(values))
    text = text.replace(",", ";").replace(".", ",") if delimiter == ";" else text
    table = read(text, x1="x", label="k", as_is=AS_IS_CODES)
    assert table.dataset.X.ravel().tolist() == [0.25, *values]


def test_of_a_huge_table_only_the_chosen_columns_are_read(read, monkeypatch):
    for module in (text_format, schema):
        monkeypatch.setattr(module, "MAX_DESIGN_CELLS", 1000)
    monkeypatch.setattr(text_format, "PREVIEW_ROWS", 50)
    X = np.random.default_rng(0).normal(size=(200, 6)).round(2)
    text = "a,b,c,d,e,f,y\n" + "".join(
        f"{','.join(map(str, x))},{i % 2}\n" for i, x in enumerate(X)
    )
    assert (X[:, :2] == read(text).dataset.X).all()
    assert (X[:, [5, 2]] == read(text, features=["f", "c"], label="y").dataset.X).all()
    monkeypatch.setattr(text_format, "Remainder", lambda rows, _: Remainder(rows, None))
    with pytest.raises(lrviz.LrvizError, match="too many terms for 200 rows"):
        read(text, features="all", label="y")  # It is refused before the rest is read.
