import datetime
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow

from lrviz import LrvizError
from lrviz.io.tables.formats import workbook
from lrviz.io.tables.options import TableOptions
from lrviz.io.tables.reader import import_table
from tests.cases import FIXTURES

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
        table.summary == "Predicting “Passed” from “Hours studied” and “Score” on the sheet “Data”."
    )
    assert import_table(path, TableOptions(sheet="other")).dataset.classes == ("x", "y")
    assert import_table(path, TableOptions(label="kind")).dataset.classes == ("x", "y")
    with pytest.raises(LrvizError, match=r"no sheet “Third”. It has “Notes”, “Data”, “Other”"):
        import_table(path, TableOptions(sheet="Third"))


def test_dates_and_errors_are_reported_by_the_sheets_own_row_numbers(tmp_path):
    rows = [*DATA, [None, datetime.date(2024, 1, 5), 1, True], [None, "#DIV/0!", 1, True]]
    (warning,) = import_table(write(tmp_path / "exam.xlsx", {"Data": rows})).warnings
    assert "lines 8, 9)" in warning.message


def with_stray_note(path, row, column):
    """OTHER, and a note in the cell with those numbers, from 1."""
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for values in OTHER:
            book.active.append(values)
        book.active.cell(row, column, "note")
    elif path.suffix == ".xls":
        book = xlwt.Workbook()
        sheet = book.add_sheet("Sheet")
        sheet.write(0, 0, "a")
        sheet.write(row - 1, column - 1, "note")
    else:
        book, sheet = OpenDocumentSpreadsheet(), Table(name="Sheet")
        gap, last = TableRow(numberrowsrepeated=row - 1), TableRow()
        gap.addElement(TableCell(valuetype="float", value=1))
        last.addElement(TableCell(numbercolumnsrepeated=column - 1))
        last.addElement(TableCell(valuetype="float", value=2))
        sheet.addElement(gap)
        sheet.addElement(last)
        book.spreadsheet.addElement(sheet)
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("suffix", "row", "column"),
    [
        ("xlsx", 5000, 16384),
        ("xlsx", 1048576, 26),
        ("xlsx", 1048576, 16384),
        ("xls", 65536, 256),
        ("ods", 5000, 16384),
        ("ods", 1048576, 26),
    ],
)
def test_a_stray_cell_far_from_the_table_is_refused_before_loading(tmp_path, suffix, row, column):
    with pytest.raises(LrvizError, match=f"reaches row {row:,} and column {column:,}"):
        import_table(with_stray_note(tmp_path / f"far.{suffix}", row, column))


def test_far_formatting_and_other_sheets_do_no_harm(tmp_path):
    book = openpyxl.load_workbook(with_stray_note(tmp_path / "far.xlsx", 20_000, 5))
    book.active["XFD900000"].number_format = "0.0"
    book.create_sheet("Scrap")["Z1048576"] = "note"
    book.save(tmp_path / "far.xlsx")
    table = import_table(tmp_path / "far.xlsx", TableOptions("a", None, "kind"))
    assert table.dataset.X.tolist() == [[1], [2]]


def test_a_sheet_number_that_passes_over_a_hidden_sheet_is_reported(tmp_path):
    book = openpyxl.load_workbook(write(tmp_path / "a.xlsx", dict.fromkeys("ABC", OTHER)))
    book["B"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    (warning,) = import_table(tmp_path / "a.xlsx", TableOptions(sheet="2")).warnings
    assert (warning.code, warning.message[:14]) == ("hidden-sheet", "Sheet 2 is “C”")
    for sheet in ("1", "C", "B"):
        assert not import_table(tmp_path / "a.xlsx", TableOptions(sheet=sheet)).warnings


def test_the_size_limit_is_on_the_unpacked_workbook(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_FILE_BYTES", 2_000_000)
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(2_000_001))
    with pytest.raises(LrvizError, match="Unpacked, it is larger than the limit of 2 MB"):
        import_table(tmp_path / "big.xlsx")


def test_a_merged_cell_holds_for_all_its_rows_and_a_side_note_costs_no_row(tmp_path):
    book = openpyxl.Workbook()
    for values in [["arm", "k"], ["drug", 0], [None, 1, "late"], [None, 1], ["none", 0], [None, 1]]:
        book.active.append(values)
    for cells in ("A2:A4", "A5:A6"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "a.xlsx")
    table = import_table(tmp_path / "a.xlsx", TableOptions("arm", label="k"))
    assert (table.dataset.X.ravel().tolist(), table.warnings) == ([0, 0, 0, 1, 1], ())


def test_a_password_is_named():
    with pytest.raises(LrvizError, match="It has a password"):
        import_table(FIXTURES / "password.xlsx")
