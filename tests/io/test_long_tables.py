"""Cells far down a table that do not fit the type of its first rows."""

import pytest

from lrviz.core.progress import no_progress
from lrviz.io.tables.formats.text import SHORT_WIDTH, text_table


def last_rows(first, late, wanted=None):
    rows = [f"{n},{first}" for n in range(400)] + [f"1,{cell}" for cell in late]
    table = text_table("\n".join(["x,other", *rows]).encode(), no_progress, wanted)
    cells = table.columns[1].cells
    return [cells.texts[code] for code in cells.codes[400:]]


@pytest.mark.parametrize("length", [7, 8, 9, 16, 24, SHORT_WIDTH - 2, SHORT_WIDTH, 100])
def test_text_that_differs_only_at_its_end_stays_apart(length):
    late = ["a" * length + end for end in ("", "b", "é", "b")]
    assert last_rows("word", late) == late


@pytest.mark.parametrize("cell", ["007", "1.50", "NA", "-inf", "1E200", "0." + "1" * 40, "<5"])
def test_numbers_keep_their_text_for_a_prediction(cell):
    assert last_rows("2.5", [cell, "3 "], wanted=["x"]) == [cell, "3"]
