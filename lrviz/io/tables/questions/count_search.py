"""Recognising a table of counts by its shape, its numbers and the names of its columns."""

import math
import re
from collections.abc import Sequence
from itertools import combinations, permutations

import numpy as np

from lrviz.core.arrays import Flags, Floats
from lrviz.core.data.labels import folded
from lrviz.core.errors import MAX_CLASSES
from lrviz.io.tables.column_kinds import is_named_as_id, is_row_number
from lrviz.io.tables.column_selection import ColumnSelection
from lrviz.io.tables.columns import Column
from lrviz.io.tables.guessing import is_named_as_outcome

_COUNT_NAME = re.compile(
    r"counts?|cnt|freq\w*|n|num|number|cases|total|f|fw|anzahl|häufigkeit|effectifs?|frecuencia"
    r"|people|persons|personen|students|patients|respondents|nombre|cantidad|aantal|tally|人数"
    r"|(number|no\.?|n)[ _.](of .*|cases|people|obs)"
)
_TRIALS_NAME = re.compile(
    r"n|m|num|number|total|cases|size|(.*[ _.]|n)?(trials|total|tested|exposed|treated|attempts"
    r"|subjects|at risk)|gesamt"
)
_SUCCESSES_NAME = re.compile(
    r"y|r|k|(.*[ _.]|n|num)?(yes|success(es)?|events|dead|deaths|died|killed|positive|cases|cured"
    r"|survived|passed|admitted|germinated)"
)
_OPPOSITES = {
    "yes": "no",
    "success": "failure",
    "successes": "failures",
    "dead": "alive",
    "survived": "died",
    "cases": "controls",
    "ncases": "ncontrols",
    "positive": "negative",
    "passed": "failed",
    "pass": "fail",
    "admitted": "rejected",
    "present": "absent",
    "disease": "healthy",
    "ja": "nein",
}
# A table of successes has a row for each group, so it is short and narrow.
MAX_GROUPS, USUAL_GROUPS, MAX_COLUMNS_SEARCHED = 1000, 100, 40
# Among more columns of integers than this, one is often below another by chance.
FEW_COLUMNS = 4


def _is_named(pattern: re.Pattern[str], column: Column) -> bool:
    return bool(pattern.fullmatch(folded(column.name)))


def _are_opposites(successes: Column, failures: Column) -> bool:
    """Whether the names are such as "dead" and "alive", or "smoking" and "not smoking"."""
    yes, no = folded(successes.name), folded(failures.name)
    negated = rf"(no[nt]?|un)[ _.-]?{re.escape(yes)}"
    return bool(yes) and (_OPPOSITES.get(yes) == no or bool(re.fullmatch(negated, no)))


def is_named_as_trials(column: Column) -> bool:
    return _is_named(_TRIALS_NAME, column)


class CountSearch:
    """A search for columns of counts among the rows that are used.

    `counts` has the values of each column that could hold counts, if the table is short. A *key*
    is one of the first columns, which together name each row once.
    """

    def __init__(self, columns: Sequence[Column], choice: ColumnSelection, rows: Flags) -> None:
        self.choice, self.label = choice, choice.outcome
        self.rows, self.size = rows, int(np.count_nonzero(rows))
        self.filled = [each for each in columns if each.size and not is_named_as_id(columns, each)]
        searched = columns[-MAX_COLUMNS_SEARCHED:] if self.size <= MAX_GROUPS else []
        self.counts = {each: x for each in searched if (x := self._counts_in(each)) is not None}

    def _counts_in(self, column: Column) -> Floats | None:
        if not column.is_numeric or column.is_time or is_row_number(column):
            return None
        values, gaps = column.numbers[self.rows], column.lacks_number[self.rows]
        # A count of none is often left empty, or written as a dash.
        if 3 * np.count_nonzero(gaps) <= self.size:
            values[gaps] = 0
        return values if ((values >= 0) & (values == np.floor(values))).all() else None

    def _is_meant_as_feature(self, column: Column) -> bool:
        return self.choice.are_features_named and column in self.choice.features

    def _combinations(self, keys: Sequence[Column]) -> int:
        """Return how many different combinations of these columns the rows have."""
        groups = np.zeros(self.size, np.intp)
        for cells in (column.source.cells for column in keys):
            pairs = groups * len(cells.values) + cells.codes[self.rows]
            groups = np.unique(pairs, return_inverse=True)[1]
        return int(groups.max()) + 1

    def _is_crossed(self, keys: Sequence[Column], inner: Column, may_have_gaps: bool) -> bool:
        """Whether each combination of the other keys has one row for each value of `inner`."""
        if len(keys) < 2 or any(4 * column.value_count > 3 * self.size for column in keys):
            return False
        if self._combinations(keys) < self.size:
            return False
        groups = self._combinations([column for column in keys if column is not inner])
        is_full = groups * self._combinations([inner]) == self.size > groups > 1
        # Empty combinations may be absent, but a quarter of the rows must repeat a group.
        return is_full or (may_have_gaps and 4 * groups <= 3 * self.size)

    def label_seldom_repeats(self, least: int = 5) -> bool:
        """Whether the label could be a count, and nearly every row has its own value."""
        if self.label not in self.counts:
            return False
        count = self.label.value_count
        is_numbered = count <= MAX_CLASSES and np.ptp(self.counts[self.label]) == count - 1
        return count >= least and 3 * count > 2 * self.size and not is_numbered

    def frequency_column(self) -> Column | None:
        """Return a column that gives the number of cases for each combination of the others."""
        label, last = self.label, self.filled[-1]
        named = [column for column in reversed(self.filled) if _is_named(_COUNT_NAME, column)]
        # A designed experiment has the same shape, with a measurement in the last column.
        unnamed = [] if last is label or self._is_meant_as_feature(last) else [last]
        for column in (*named, *unnamed) if self.size >= 4 else ():
            values = self._counts_in(column)
            if values is None or values.max() < 2:
                continue
            others = [each for each in self.filled if each is not column]
            chosen = [each for each in (*self.choice.features, label) if each is not column]
            cells = math.prod(each.value_count for each in others)
            may_have_gaps = column in named or (self.size > 6 and 4 * self.size >= 3 * cells)
            for keys in (others, chosen) if column in named else (others,):
                if keys and self._is_crossed(
                    keys, keys[-1] if column is label else label, may_have_gaps
                ):
                    return column
        return None

    def _may_be_successes(self, column: Column, other: Column) -> bool:
        """Whether a column looks like the successes among the trials in the other."""
        values, totals = self.counts[column], self.counts[other]
        if (values > totals).any() or (values == totals).all():
            return False
        is_named, is_short = is_named_as_trials(other), self.size <= USUAL_GROUPS
        if column is not self.label:
            return is_named and is_short and _is_named(_SUCCESSES_NAME, column)
        is_narrow = len(self.counts) <= FEW_COLUMNS
        is_varied = column.value_count >= 4 and 2 * column.value_count > self.size
        reaches_total = bool((values == totals).any())
        if other.value_count == 1 and totals[0] <= 10 * values.max():
            return (
                is_named
                or is_varied
                or reaches_total
                or (is_short and is_narrow and not values.min())
            )
        if is_named and (is_varied or reaches_total):
            return True
        return is_narrow and (self.label_seldom_repeats() or (is_varied and reaches_total))

    def named_pair(self) -> dict[str, Column] | None:
        """Return the successes and the trials or failures, as names or sizes show them."""
        found = []
        for column, other in permutations(self.counts, 2):
            # With only 0 and 1, each row is one case.
            if self.counts[column].max() < 2 or all(
                map(self._is_meant_as_feature, (column, other))
            ):
                continue
            if _are_opposites(column, other):
                return {"successes": column, "failures": other}
            if self._may_be_successes(column, other):
                found.append({"successes": column, "trials": other})
        return max(
            found,
            key=lambda each: is_named_as_trials(each["trials"]) or each["trials"].value_count == 1,
            default=None,
        )

    def after_keys(self) -> list[Column]:
        """Return the counts that follow the keys, if the label is only a key or such a count."""
        if not self.counts:
            return []
        widths = range(1, min(len(self.filled), FEW_COLUMNS + 2))
        width = next((n for n in widths if self._combinations(self.filled[:n]) == self.size), None)
        keys, rest = self.filled[:width], self.filled[width or len(self.filled) :]
        block = [each for each in rest if each in self.counts and self.counts[each].max() > 1]
        # One more column may give the proportion.
        if len(rest) - len(block) > 1 or any(map(self._is_meant_as_feature, block)):
            return []
        if self.label not in keys:
            return block if self.label in block and self.label_seldom_repeats(2) else []
        is_key = keys == [self.label] or self._is_crossed(keys, self.label, may_have_gaps=False)
        return block if is_key and not is_named_as_outcome(self.label) else []

    def pair_in(self, block: Sequence[Column]) -> dict[str, Column] | None:
        """Return the roles of two columns of counts, or of two whose sum is a third."""
        for total in block if len(block) <= FEW_COLUMNS else ():
            for first, second in combinations([each for each in block if each is not total], 2):
                if (self.counts[first] + self.counts[second] == self.counts[total]).all():
                    if _are_opposites(second, first):
                        first, second = second, first
                    return {"successes": first, "failures": second}
        if len(block) != 2:
            return None
        for successes, trials in permutations(block):
            if (self.counts[successes] <= self.counts[trials]).all():
                return {"successes": successes, "trials": trials}
        return {"successes": block[0], "failures": block[1]}
