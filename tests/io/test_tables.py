import pytest

import lrviz
from lrviz.io import files
from lrviz.io.tables import reader
from lrviz.io.tables.reader import import_table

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
    "label case": CLEAN.replace("7,red", "7, RED ").encode(),
}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return import_table(path, **options)

    return read


@pytest.mark.parametrize("kind", SAME_TABLE)
def test_files_as_people_save_them_read_like_a_clean_one(read, kind):
    table = read(SAME_TABLE[kind])
    dataset = table.dataset
    assert dataset.X.tolist() == [[1.5, -20], [2.25, 1300], [0.5, 7], [4, 8.5], [3, 1]]
    assert dataset.labels.tolist() == [1, 0, 1, 0, 1]
    assert (dataset.classes, dataset.feature_names) == (("blue", "red"), ("größe", "mass"))
    assert (table.rows_skipped, table.warnings) == (0, ())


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
    assert (len(table.dataset), table.rows_skipped) == (5, 4)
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
        ('x,y,k\n1,2,a\n3,4,"b\n5,6,a\n7,8,b\n', "never closed"),
        (bytes(range(256)) * 4, "not text"),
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
    monkeypatch.setattr(reader, "MAX_POINTS", 4)
    with pytest.raises(lrviz.LrvizError, match="limit of 4 points"):
        read(CLEAN)
