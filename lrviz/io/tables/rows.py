"""Which rows can be used, and how many cases each stands for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints
from lrviz.core.data.recipe import PERCENT
from lrviz.core.errors import MAX_CASES, LrvizError
from lrviz.io.tables.columns import Column
from lrviz.io.tables.numbers import decimal_places
from lrviz.io.tables.table import Table, selected
from lrviz.io.tables.wording import quoted_values

_PERCENT_NAME = re.compile(r"%|per ?cent|pct|prozent", re.IGNORECASE)
ROWS_NAMED, VALUES_NAMED, ROWS_SEARCHED = 5, 3, 1000


@dataclass(frozen=True, eq=False)
class SkippedRows:
    """The rows that are left out. Each is counted under the first reason that applied to it.

    `flags` also marks the rows that are `filtered` out. They are no fault, and are not counted.
    """

    table: Table
    flags: Flags
    reasons: tuple[str, ...] = ()
    filtered: Flags | bool = False

    @staticmethod
    def of(table: Table) -> "SkippedRows":
        skips = SkippedRows(table, np.zeros(len(table), bool))
        if table.overlong is None:
            return skips
        return skips.plus(table.overlong, "with more cells than the table")

    def plus(self, which: Flags, why: str, column: Column | None = None) -> "SkippedRows":
        """Skip these rows too. The reason quotes what they have in `column`."""
        rows = (which & ~self.flags).nonzero()[0]
        if not len(rows):
            return self
        numbers = ", ".join(map(str, self.table.row_numbers[rows[:ROWS_NAMED]]))
        where = f"{self.table.row_nouns[len(rows) > 1]} {numbers}{', …' * (len(rows) > ROWS_NAMED)}"
        texts = column.source.texts_at(rows[:ROWS_SEARCHED]) if column else []
        if values := quoted_values(dict.fromkeys(filter(None, texts)), VALUES_NAMED):
            where = f"{values}; {where}"
        reasons = (*self.reasons, f"{len(rows):,} {why} ({where})")
        return replace(self, flags=self.flags | which, reasons=reasons)

    def plus_filtered(self, which: Flags) -> "SkippedRows":
        return replace(self, flags=self.flags | which, filtered=which & ~self.flags)

    def plus_gaps(
        self, column: Column, is_numeric: bool, among: Flags | bool = True
    ) -> "SkippedRows":
        """Skip the rows that have no usable value in the column."""
        if is_numeric:
            column.check_numbers(self.table)
            gaps, lack = column.lacks_number, "no usable number"
        else:
            gaps, lack = ~column.has_value, "no value"
        return self.plus(gaps & among, f"with {lack} in {column.title}", column)

    @property
    def filtered_count(self) -> int:
        return int(np.count_nonzero(self.filtered))

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.flags)) - self.filtered_count

    @property
    def counted(self) -> str:
        return f"{self.count:,} {'rows' if self.count > 1 else 'row'}"

    @property
    def account(self) -> str:
        return f"Skipped {self.counted}: {'; '.join(self.reasons)}."


def _as_counts(column: Column, values: Floats) -> Ints:
    faults = (
        (values < 0, "a negative count"),
        (values > MAX_CASES, f"a count above {MAX_CASES:g}"),
        (values != np.rint(values), "a fractional count"),
    )
    for is_bad, fault in faults:
        if is_bad.any():
            message = (
                f"The column {column.title} has {fault}: {values[is_bad.argmax()]:.15g}. "
                "A count must be a whole number, 0 or more."
            )
            if column.declared.is_count:
                message += " To fit without the file's weights, give --as-is counts-unused."
            raise LrvizError(message)
    return values.astype(np.intp)


def shares_of(column: Column, rows: Flags) -> Floats | None:
    """Return the values in these rows from 0 to 1, if they are proportions or percentages."""
    values = selected(column.numbers, rows)
    is_percent = column.unit == PERCENT or bool(
        _PERCENT_NAME.search(column.name) and (values > 1).any()
    )
    shares = values / 100 if is_percent else values
    is_inside = (shares > 0) & (shares < 1)
    is_share = (is_percent or is_inside.any()) and ((shares >= 0) & (shares <= 1)).all()
    return shares if is_share else None


def misfit_shares(shares: Floats, trials: Floats | Ints) -> Flags:
    """Return the shares that are not a whole number of their trials, even after rounding."""
    successes = shares * trials
    # A spreadsheet or 32 bits may have kept only about seven digits.
    rounding = max(0.5 * 10.0 ** -max(decimal_places(shares), 1), 1e-7)
    return np.abs(successes - np.rint(successes)) > trials * rounding * (1 + 1e-9)


def count_cases(roles: Mapping[str, Column], is_known: Flags) -> tuple[Ints, Ints | None]:
    """Return the cases in each row, and the successes if there are any. Other rows have none."""

    def counts(role: str) -> Ints:
        return _as_counts(roles[role], np.where(is_known, roles[role].numbers, 0))

    if "count" in roles:
        return counts("count"), None
    if "failures" in roles:
        return counts("successes") + counts("failures"), counts("successes")
    column, trials = roles["successes"], counts("trials")
    if (shares := shares_of(column, is_known)) is None:
        successes = counts("successes")
    else:
        known = trials[is_known]
        if (is_bad := misfit_shares(shares, known)).any():
            share, total = shares[is_bad.argmax()], known[is_bad.argmax()]
            raise LrvizError(
                f"The proportion {share:g} in {column.title} is {share * total:g} of the {total:,} "
                f"trials in {roles['trials'].title}, which is not a whole number."
            )
        successes = np.zeros_like(trials)
        successes[is_known] = np.rint(shares * known)
    if (is_bad := successes > trials).any():
        raise LrvizError(
            f"A row has more successes than trials: {column.title} is "
            f"{successes[is_bad.argmax()]:,}, but {roles['trials'].title} is "
            f"{trials[is_bad.argmax()]:,}."
        )
    return trials, successes
