import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lrviz
from lrviz.io import files
from lrviz.io.tables import rows as chosen_rows
from lrviz.io.tables.formats.text import decode
from lrviz.io.tables.reader import import_table
from lrviz.io.tables.table import TableOptions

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
    "label case": CLEAN.replace("7,red", "7, RED ").encode(),
}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return import_table(path, TableOptions(**options))

    return read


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
    for reason in ("“größe” (line 7)", "“mass” (line 8)", "“kind” (line 9)", "table (line 10)"):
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
        ("x,k\n" + "".join(f"{i / 3},{i / 7}\n" for i in range(900)), "first 300 rows"),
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
    monkeypatch.setattr(chosen_rows, "MAX_POINTS", 4)
    with pytest.raises(lrviz.LrvizError, match="limit of 4 points"):
        read(CLEAN)


def test_column_numbers_may_leave_empty_columns_uncounted(read):
    padded = "".join(f",{row}\n" for row in ROWS[1:])
    for x1, label in ((1, 3), (2, 4)):
        assert read(padded, x1=x1, label=label).dataset.X.ravel().tolist() == [1.5, 2.25, 0.5, 4, 3]


def test_missing_numbers_in_arff_and_orange_files_are_reported(read):
    for kind, row in (("ARFF", "?,1,red"), ("Orange", "\nred\t9\t?\t1")):
        assert read(SAME_TABLE[kind] + row.encode()).skips.count == 1


def codes(table):
    return [warning.code for warning in table.warnings]


def with_labels(common, rare):
    return "x,k\n" + "".join(f"{i}.5,{common}\n{i},other\n" for i in range(6)) + f"2,{rare}\n"


@pytest.mark.parametrize(
    "pair",
    [("benign", "bening"), ("pass", "pas"), ("café", "cafe"), ("yes", "yes."), ("a b", "a_b")],
)
def test_a_near_duplicate_label_is_pointed_out(read, pair):
    table = read(with_labels(*pair))
    assert codes(table) == ["similar-labels"]
    assert f"“{pair[1]}” (1)" in table.warnings[0].message


@pytest.mark.parametrize(
    "pair",
    [("female", "male"), ("Class A", "Class B"), ("type1", "type2"), ("A+", "A-"), ("1", "-1")],
)
def test_labels_that_differ_on_purpose_are_no_alarm(read, pair):
    assert codes(read(with_labels(*pair))) == []


@pytest.mark.parametrize("last", ["Total,9,9,red", ",11.25,1296.5,5", "x,2.25,259.3,Average"])
def test_a_totals_row_is_pointed_out(read, last):
    rows = "".join(f"{who},{row}\n" for who, row in zip("NABCDE", ROWS, strict=True))
    table = read(rows + last, label="kind")
    assert codes(table) == ["totals-row"]
    assert "Line 7" in table.warnings[0].message


def test_a_class_called_average_is_no_totals_row(read):
    assert codes(read(CLEAN.replace("red", "Average"))) == []


@given(
    cells=st.lists(st.sampled_from(["−0.4955457898", "größe", "m²", "€5", "猫", "да", "ß", "1.5"])),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
@settings(max_examples=300)
def test_short_files_keep_their_letters(cells, encoding):
    content = ",".join(cells).encode(encoding, errors="ignore")
    assert decode(content) == content.decode(encoding)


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
    assert table.columns == "Predicting “passed” from “h” and “s”."


def test_a_mostly_empty_column_is_not_the_label(read):
    text = "h,k,Comment\n1,0,late\n2,1,\n3,0,\n4,1,ill\n5,1,\n6,0,\n7,0,late\n"
    assert read(text).columns == "Predicting “k” from “h”."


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
