"""Finding the rows that are not data: totals, means and comments."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Flags, Floats
from lrviz.io.tables.column_kinds import is_row_number
from lrviz.io.tables.columns import Column
from lrviz.io.tables.numbers import decimal_places
from lrviz.io.tables.table import Cells

_WORD = re.compile(
    r"(?:(?P<sum>(?:grand |sub-?)?totals?|(?-i:All)|overall|both|combined|sum|summe|somme|suma"
    r"|(?:ins)?gesamt|tota(?:le|lt|al)|ensemble|razem|итого|всего|合计|合計)"
    r"|(?P<phrase>(?:(?:sub-?)?total|all) .*|.* total)"
    r"|(?P<mean>mean|average|avg|mittelwert|durchschnitt|moyenne|media|promedio|平均)"
    r"|(?P<other>median|sd|std\.?|st\.? ?dev\.?|standard deviation|min(?:imum)?|max(?:imum)?"
    r"|count|n)) ?:?",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"#+ +[^\W\d]")
COLUMNS_COMPARED, ROWS_PREVIEWED = 20, 10_000
# With fewer rows or a smaller sum, a row of data often fits by chance.
MIN_AVERAGED, MIN_UNNAMED_SUM = 5, 20
# With no word for it, a total must be this many times the largest value. A doubling dose is not.
UNNAMED_TOTAL_RATIO = 3


class Totals(NamedTuple):
    """The rows that are certainly totals or means, and those that may be."""

    certain: Flags
    doubtful: Flags


def comment_rows(first_column: Column) -> Flags:
    """Return the few rows that start as "# note" does. A tag such as "#maps" is data."""
    cells, none = first_column.source.content, np.zeros(len(first_column.source), bool)
    if not isinstance(cells, Cells) or first_column.declared.is_exact:
        return none
    codes = [code for code in cells.starting_with("#") if _COMMENT.match(cells.texts[code])]
    rows = np.isin(cells.codes, codes)
    is_each_once = np.count_nonzero(rows) == len(codes)
    return rows if is_each_once and 2 * len(codes) < len(rows) else none


def _rows_by_word(columns: Sequence[Column]) -> dict[str, Flags]:
    """Return the rows that have a word for a sum, for a mean, and for another statistic."""
    found = {kind: np.zeros(len(columns[0].excluded), bool) for kind in ("sum", "mean", "other")}
    for column in columns:
        if isinstance(cells := column.source.content, Cells) and not column.declared.is_exact:
            for code, text in enumerate(cells.texts):
                # The pattern is slow, and a column may have a million IDs such as "P123".
                word = (" " in text or not text[-1:].isdigit()) and _WORD.fullmatch(text)
                if word and (kind := word.lastgroup):
                    rows = cells.codes == code
                    # A level such as "Average" or "Total hip" has several rows.
                    if kind == "sum" or np.count_nonzero(rows) == 1:
                        found["sum" if kind == "phrase" else kind] |= rows
    return found


def _is_sum(totals: Floats, values: Floats) -> bool:
    """Whether the totals cover each value once, or several times as subtotals and margins do."""
    whole = values.sum()
    times = round(totals.sum() / whole) if whole else 0
    # Otherwise a column of 0 and 1 would often add up by chance.
    is_larger = np.abs(totals).max() > np.abs(values).max()
    if not (is_larger and 1 <= times <= len(totals)):
        return False
    rounding = 0.5 * 10.0 ** -max(decimal_places(totals), decimal_places(values), 1) * len(totals)
    return abs(totals.sum() - times * whole) <= rounding + 1e-9 * abs(whole)


def _is_mean(means: Floats, values: Floats) -> bool:
    """Whether there is one mean, which is right and has enough digits not to be so by chance."""
    rounding = 0.501 * 10.0 ** -decimal_places(means)
    is_right = len(means) == 1 and abs(means[0] - values.mean()) <= rounding
    return is_right and len(values) >= MIN_AVERAGED and rounding <= values.std() / 5


def _is_median_or_sd(found: Floats, values: Floats) -> bool:
    expected = np.array([np.median(values), values.std(), values.std(ddof=1)])
    is_right = np.abs(expected - found[0]).min() <= 0.501 * 10.0 ** -decimal_places(found)
    return bool(is_right) and len(values) >= MIN_AVERAGED


def _is_far_above(totals: Floats, values: Floats) -> bool:
    return bool(totals.min() > UNNAMED_TOTAL_RATIO * values.max() > 0)


class _Comparison(NamedTuple):
    """A comparison of some rows with the rows of data, in each column that has numbers in both."""

    pairs: list[tuple[Floats, Floats]]

    @staticmethod
    def of(numeric: Sequence[Column], rows: Flags, data: Flags) -> "_Comparison":
        pairs = []
        for column in numeric if rows.any() else ():
            is_known = ~column.lacks_number
            if (rows & is_known).any() and np.count_nonzero(data & is_known) > 1:
                pairs.append((column.numbers[rows & is_known], column.numbers[data & is_known]))
        return _Comparison(pairs)

    def share(self, test: Callable[[Floats, Floats], bool]) -> float:
        """Return the fraction of the columns in which the test holds."""
        return sum(test(*pair) for pair in self.pairs) / max(len(self.pairs), 1)


def _may_end_with_sum(column: Column) -> bool:
    """A sum is larger than every value, so the first rows usually show that there is none."""
    first, last = column.numbers[:-1][:ROWS_PREVIEWED], abs(column.numbers[-1])
    return not (np.isnan(last) or (np.abs(first) >= last).any())


def find_totals(columns: Sequence[Column]) -> Totals:
    numeric = [each for each in columns if each.has_numbers and not each.is_time]
    numeric = [each for each in numeric[-COLUMNS_COMPARED:] if not is_row_number(each)]
    named = _rows_by_word(columns)
    is_named = named["sum"] | named["mean"] | named["other"]
    certain, doubtful = np.zeros_like(is_named), np.zeros_like(is_named)
    if not is_named.any() and not any(map(_may_end_with_sum, numeric)):
        return Totals(certain, doubtful)
    at_end = np.logical_and.accumulate((is_named | columns[0].excluded)[::-1])[::-1] & is_named
    for rows, test in ((named["sum"], _is_sum), (named["mean"] & at_end, _is_mean)):
        comparison = _Comparison.of(numeric, rows, ~is_named)
        share, is_one_row = comparison.share(test), np.count_nonzero(rows) == 1
        # A row of totals may leave some columns unsummed, such as a rate or the label.
        if share == 1 or (share >= 0.5 and is_one_row):
            certain |= rows
        elif share or (is_one_row and comparison.share(_is_far_above)):
            doubtful |= rows
    if (certain & at_end).any():
        certain |= at_end  # Other statistics, such as the SD, stand in the same block.
    if not (certain | doubtful).any():
        last = np.arange(len(is_named)) == len(is_named) - 1
        comparison = _Comparison.of(numeric, last, ~last)
        all_add_up = len(comparison.pairs) > 1 and comparison.share(_is_sum) == 1
        has_far_sum = comparison.share(lambda *pair: _is_far_above(*pair) and _is_sum(*pair))
        has_large_sum = comparison.share(lambda total, _: total[0] >= MIN_UNNAMED_SUM)
        is_statistic = named["other"][-1] and comparison.share(_is_median_or_sd) >= 0.5
        if all_add_up and has_far_sum:
            certain = last
        elif has_far_sum or (all_add_up and has_large_sum) or is_statistic:
            doubtful = last
    return Totals(certain, doubtful & ~certain)


def is_summary_word(text: str) -> bool:
    """Whether the text is a word for a sum or a mean."""
    word = _WORD.fullmatch(text)
    return bool(word and word.lastgroup in ("sum", "mean"))
