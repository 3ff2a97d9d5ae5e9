"""Questions about empty cells that may stand for a value."""

from collections.abc import Iterator

import numpy as np

from lrviz.core.arrays import Flags
from lrviz.io.tables.columns import Column
from lrviz.io.tables.options import ColumnName, Merge
from lrviz.io.tables.questions.question import Answer, Question, as_is, skip_title

CODE = "empty-cells"
_DASHES = ("", "-", "–", "—")


def _skipping(count: int) -> Answer:
    return as_is(skip_title(count, "No,"), CODE)


def ask_about_zeros(column: Column, name: ColumnName, rows: Flags) -> Iterator[Question]:
    """Ask about a count that is left empty or has a dash, in a table that never writes 0."""
    texts = column.source.texts_at(np.flatnonzero(rows & column.lacks_number))
    found = [text for text in _DASHES if text in texts and text not in column.recipe.missing]
    if found and not (column.numbers == 0).any():
        shown = " or ".join(f"“{text}”" if text else "an empty cell" for text in found)
        yes = Answer("Yes, it is 0", {"merge": [Merge(name, text, "0") for text in found]})
        no = _skipping(sum(map(texts.count, found)))
        yield Question(CODE, f"Does {shown} in {column.title} mean 0?", (yes, no))


def _is_written_once(column: Column, is_blank: Flags) -> bool:
    """Whether each value stands only in the first row of its group, as in a pivot table."""
    lengths = np.diff(np.flatnonzero(~is_blank), append=len(is_blank))
    if is_blank[0] or len(lengths) < 2 or lengths.min() < 2:
        return False
    if column.index == 0:
        return len(lengths) > 2 or not column.is_numeric or len(is_blank) > 4
    return len(is_blank) > 4 and bool(lengths.min() == lengths.max())


def ask_about_blanks(column: Column, name: ColumnName, rows: Flags) -> Iterator[Question]:
    """Ask about a feature whose cells are empty on purpose."""
    blanks = (rows & column.is_empty).nonzero()[0]
    if len(blanks) < 2 or any(column.source.texts_at(blanks[:100])):
        return
    if column.value_count == 1:
        other = "0" if column.is_numeric else "no"
        text = (
            f"{column.title} has only “{column.sample[0][:20]}”. Does an empty cell mean {other}?"
        )
        yes = Answer(f"Yes, it is {other}", {"merge": [Merge(name, "", other)]})
        yield Question(CODE, text, (yes, _skipping(len(blanks))))
    elif _is_written_once(column, column.is_empty[rows]):
        text = f"Does an empty cell in {column.title} repeat the value above it?"
        yes = Answer("Yes, fill it down", {"fill_down": [name]})
        yield Question(CODE, text, (yes, _skipping(len(blanks))))
