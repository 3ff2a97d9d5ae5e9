import datetime
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlwt

from lrviz import LrvizError
from lrviz.io.tables import workbook
from lrviz.io.tables.reader import import_table
from lrviz.io.tables.table import Request

DATA = [
    ["Spring exam"],
    [],
    [None, "Hours\nstudied", "Score", "Passed"],
    [None, 1.125, "2,5", False],
    [None, "2,25", 1.234, True],
    [None, 3, " 7 ", True],
    [None, 4.5, -1e-7, False],
]
NOTES = [["Collected by the class"], ["Term", "spring"]]
OTHER = [["a", "kind"], [1, "x"], [2, "y"]]


def write(path, sheets):
    if path.suffix == ".xls":
        book = xlwt.Workbook()
        for name, rows in sheets.items():
            sheet = book.add_sheet(name)
            for row, values in enumerate(rows):
                for column, value in enumerate(values):
                    sheet.write(row, column, value)
        book.save(path)
    else:
        with pd.ExcelWriter(path) as writer:
            for name, rows in sheets.items():
                frame = pd.DataFrame([row + [None] * (4 - len(row)) for row in rows], dtype=object)
                frame.to_excel(writer, sheet_name=name, header=False, index=False)
    return path


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_the_first_usable_sheet_is_read_with_numbers_stored_as_text(tmp_path, suffix):
    path = write(tmp_path / f"exam.{suffix}", {"Notes": NOTES, "Data": DATA, "Other": OTHER})
    table = import_table(path)
    assert table.dataset.X.tolist() == [[1.125, 2.5], [2.25, 1.234], [3, 7], [4.5, -1e-7]]
    assert table.dataset.classes == ("FALSE", "TRUE")
    assert (
        table.columns == "Predicting “Passed” from “Hours studied” and “Score” on the sheet “Data”."
    )
    assert import_table(path, Request(sheet="other")).dataset.classes == ("x", "y")
    assert import_table(path, Request(label="kind")).dataset.classes == ("x", "y")
    with pytest.raises(LrvizError, match=r"no sheet “Third”. It has “Notes”, “Data”, “Other”"):
        import_table(path, Request(sheet="Third"))


def test_dates_and_errors_are_reported_by_the_sheets_own_row_numbers(tmp_path):
    rows = [*DATA, [None, datetime.date(2024, 1, 5), 1, True], [None, "#DIV/0!", 1, True]]
    (warning,) = import_table(write(tmp_path / "exam.xlsx", {"Data": rows})).warnings
    assert "(lines 8, 9)" in warning.message


def test_a_stray_cell_in_the_far_corner_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(LrvizError, match="limit"):
        import_table(tmp_path / "far.xlsx")


def test_the_size_limit_is_on_the_unpacked_workbook(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_FILE_BYTES", 2_000_000)
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(2_000_001))
    with pytest.raises(LrvizError, match="Unpacked, it is larger than the limit of 2 MB"):
        import_table(tmp_path / "big.xlsx")
