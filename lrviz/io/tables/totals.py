"""Finding the rows that sum up the others, and are not data."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Flags, Floats
from lrviz.io.tables.column_kinds import is_row_number
from lrviz.io.tables.columns import Column
from lrviz.io.tables.numbers import decimal_places
from lrviz.io.tables.table import Cells

_SUM = (
    r"(?:grand |sub-?)?totals?(?: .*)?|.* total|all|sum"
    r"|summe|somme|suma|(?:ins)?gesamt|totale|合计|合計"
)
_MEAN = r"mean|average|avg|mittelwert|durchschnitt|moyenne|media|promedio|平均"
_OTHER = r"median|sd|std\.?|st\.? ?dev\.?|standard deviation|min(?:imum)?|max(?:imum)?|count|n"
_WORD = re.compile(rf"(?:(?P<sum>{_SUM})|(?P<mean>{_MEAN})|(?P<other>{_OTHER})) ?:?", re.IGNORECASE)
COLUMNS_COMPARED = 20
LAST_ROWS = 8
# With fewer rows, the last one is too often the sum of the others by chance.
MIN_ROWS = 5


class Totals(NamedTuple):
    """The rows that are certainly totals or means, and one more that may be."""

    rows: Flags
    doubtful: int | None = None


def _rows_by_word(columns: Sequence[Column]) -> dict[str, Flags]:
    """Return the rows that have a word for a sum, for a mean, and for another statistic."""
    found = {kind: np.zeros(len(columns[0].excluded), bool) for kind in _WORD.groupindex}
    for column in columns:
        if isinstance(cells := column.source.content, Cells) and not column.declared.is_exact:
            for code, word in enumerate(map(_WORD.fullmatch, cells.texts)):
                if word and word.lastgroup:
                    rows = cells.codes == code
                    # A class or a level may be called "Average", but then it has several rows.
                    if word.lastgroup == "sum" or np.count_nonzero(rows) == 1:
                        found[word.lastgroup] |= rows
    return found


def _is_sum(totals: Floats, values: Floats) -> bool:
    """Whether the totals cover each value once, or several times as subtotals and margins do."""
    whole = values.sum()
    times = round(totals.sum() / whole) if whole else 0
    if not (1 <= times <= len(totals) and np.abs(totals).mean() > 1.5 * np.abs(values).mean()):
        return False
    rounding = 0.5 * 10.0 ** -max(decimal_places(totals), decimal_places(values), 1) * len(totals)
    return abs(totals.sum() - times * whole) <= rounding + 1e-9 * abs(whole)


def _is_mean(means: Floats, values: Floats) -> bool:
    return len(means) == 1 and abs(means[0] - values.mean()) <= 0.501 * 10.0 ** -decimal_places(
        means
    )


def _agreements(
    numeric: Sequence[Column], rows: Flags, data: Flags, test: Callable[[Floats, Floats], bool]
) -> Iterator[bool]:
    """Yield whether the test holds, for each column that has numbers in these rows."""
    for column in numeric:
        is_known = ~np.isnan(column.numbers)
        if (rows & is_known).any() and np.count_nonzero(data & is_known) > 1:
            yield test(column.numbers[rows & is_known], column.numbers[data & is_known])


def find_totals(columns: Sequence[Column]) -> Totals:
    size = len(columns[0].excluded)
    numeric = [each for each in columns if each.has_numbers and not each.is_time]
    numeric = [each for each in numeric[-COLUMNS_COMPARED:] if not is_row_number(each)]
    named = _rows_by_word(columns)
    is_named = np.any(list(named.values()), axis=0)
    found = np.zeros(size, bool)
    for rows, test in ((named["sum"], _is_sum), (named["mean"], _is_mean)):
        if rows.any() and any(_agreements(numeric, rows, ~is_named, test)):
            found |= rows
    is_at_end = np.arange(size) >= size - LAST_ROWS
    if found.any():
        # Other statistics, such as the SD, stand in the same block at the end.
        block = np.logical_and.accumulate(is_named[::-1])[::-1]
        return Totals(found | (block & is_at_end))
    if size <= MIN_ROWS:
        return Totals(found)

    last = np.arange(size) == size - 1
    sums = list(_agreements(numeric, last, ~last, _is_sum))
    if sum(sums) >= 2 and all(sums):
        return Totals(last)
    # The numbers of a total may be out of date, but they are still the largest.
    is_largest = _agreements(
        numeric, last, ~last, lambda total, rest: total[0] > 2 * rest.max() > 0
    )
    has_only_word = np.count_nonzero(named["sum"]) == 1 and named["sum"][-1]
    is_doubtful = (has_only_word and any(is_largest)) or (any(sums) and 2 * sum(sums) >= len(sums))
    return Totals(found, size - 1 if is_doubtful else None)


def is_summary_word(text: str) -> bool:
    """Whether the text is a word for a sum or a mean."""
    word = _WORD.fullmatch(text)
    return bool(word and word.lastgroup != "other")
