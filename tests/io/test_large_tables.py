"""The quick ways through a large table give what reading it cell by cell gives."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lrviz import LrvizError
from lrviz.core.progress import no_progress
from lrviz.io.tables import numbers
from lrviz.io.tables.formats import text
from lrviz.io.tables.reader import import_cells, import_table, open_table
from lrviz.io.tables.table import TableOptions

ODD_LINES = [
    "", " ", ",,", " , , ", "# a remark,b,c", " # padded,b,c", "#N/A,1,a", "1,2", "1,2,a,3",
    "1,2,a,", '"1","2","a"', '"3","4","b"', '1,2,"a"', '1,2,"b,c"', '1,2, "a"', '1,2,"a\nb"',
    '1,2,"a""b"', '1,2,a"', '1,",a', "NA,2,a", "1,2,", "−1,2,b", " 1, 2, B", '"1,200.5",2,a',
]  # fmt: skip


def outcome(proposal):
    try:
        table = import_cells(proposal, proposal.read(), None)
    except LrvizError as error:
        return str(error)
    data = table.dataset
    return data.X.tolist(), data.labels.tolist(), data.classes, table.warnings


@given(
    lines=st.lists(st.sampled_from(ODD_LINES) | st.just("5.5,6,a"), max_size=12),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    stretch=st.integers(1, 40),
)
@settings(max_examples=300)
def test_grids_change_nothing(lines, line_end, stretch):
    head = ["sep=,", "x,y,k", *["0.5,1,a", "1.5,2,b"] * 10]
    _, proposal = open_table("\n".join(head), TableOptions())
    content = line_end.join(head + lines)
    table = text.delimited_table(content)
    by_row = outcome(replace(proposal, table=replace(table, pieces=None)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "CHUNK_LENGTH", stretch)
        assert outcome(replace(proposal, table=table)) == by_row


SPELLINGS = [
    "1", "-2.5", "2,5", "1.500", "1,500", "1,500.25", "1.500,25", "12,34.5", "", " 7 ", "NA", "inf",
    "1e3", "1,5e3", "1_0", "−3", "5%", "1\n2", "1e999", "a.b", numbers.StoredNumber("1.234"),
]  # fmt: skip


@given(
    cells=st.lists(st.sampled_from(SPELLINGS), max_size=3),
    marks=st.sets(st.sampled_from(".,")),
)
@settings(max_examples=500)
def test_plain_numbers_are_read_as_written_ones_are(cells, marks):
    with suppress(numbers.NotPlain):
        quick = numbers.plain_floats(cells, marks)
        careful = numbers.parse_column(cells, range(len(cells)), "x", marks, no_progress)
        np.testing.assert_array_equal(quick, careful)


@pytest.mark.parametrize(("last", "value"), [("-1.5", -1.5), ("−1.5", -1.5), ('"1,200.5"', 1200.5)])
def test_a_long_table_keeps_its_numbers_and_line_numbers(tmp_path, last, value):
    body = "".join(f'{row}.5,"{"ab"[row % 2]}"\n' for row in range(20_000))
    (tmp_path / "long.csv").write_text(f'x,k\n{body}NA,"a"\n{last},"b"\n', encoding="utf-8")
    table = import_table(tmp_path / "long.csv")
    assert table.dataset.X.ravel().tolist() == [*np.arange(20_000) + 0.5, value]
    assert table.dataset.labels.tolist() == [0, 1] * 10_000 + [1]
    assert "(line 20002)" in table.skips.account
