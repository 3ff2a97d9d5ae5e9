"""The values that mean "missing", and finding others that look as if they do."""

from collections.abc import Iterable, Mapping

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.data.labels import is_missing, label_key
from lrviz.io.tables.numbers import readings

# These often stand for a missing value, but they can be real, so they are kept.
PLACEHOLDERS = frozenset([".", "..", "-", "--", "–", "—", "null", "none", "missing", "\\n"])
_OFTEN_REAL = frozenset(["-", "--", "–", "none"])
_NINES = frozenset(
    sign * float("9" * digits + decimals)
    for sign in (1, -1)
    for digits in range(1, 11)
    for decimals in ("", ".9", ".99")
)


class MissingCodes:
    """The usual words for a missing value, together with the user's and the format's own codes."""

    def __init__(self, codes: Iterable[object] = ()) -> None:
        self._keys = {label_key(code) for code in codes}
        # -999 also matches -999.0 and -999,0.
        self._numbers = {value for key in self._keys for value in _values_of(key)}

    def __contains__(self, cell: str) -> bool:
        if is_missing(cell):
            return True
        if not self._keys:
            return False
        return label_key(cell) in self._keys or not self._numbers.isdisjoint(_values_of(cell))

    def removed_from(self, values: Floats) -> Floats:
        """Return the numbers, with NaN in place of each code."""
        if not self._numbers:
            return values
        return np.where(np.isin(values, list(self._numbers)), np.nan, values)


def _values_of(text: str) -> list[float]:
    """Return the text's value, if it is a number. A dot is read as a decimal point if possible."""
    return list(readings(text).values())[:1]


def suspect_numbers(values: Floats) -> list[float]:
    """Return the codes such as -999 and 9999 that lie far from all the other values."""
    ends = {float(values.min()), float(values.max())} & _NINES if len(values) else set()
    found = []
    for code in sorted(ends):
        # A code at the other end would hide this one, unless it is a small number.
        others = values[~np.isin(values, [code, *(end for end in ends if abs(end) > 90)])]
        if not len(others) or (low := others.min()) == (high := others.max()):
            continue
        gap = max(low - code, code - high)
        # 9 and 99 are common as real values, so they must lie further away.
        is_far = gap > (high - low) * (1 if abs(code) > 900 else 2)
        if is_far or (code <= -99 and low >= 0):
            found.append(code)
    return found


def suspect_levels(counts: Mapping[str, int]) -> list[str]:
    """Return the classes or levels that look like missing values, given the size of each."""
    if len(counts) < 3:
        return []

    def is_rare(name: str) -> bool:
        mean_of_others = (sum(counts.values()) - counts[name]) / (len(counts) - 1)
        return counts[name] == min(counts.values()) and 2 * counts[name] <= mean_of_others

    numbers = {name: value for name in counts for value in _values_of(name)}
    far = suspect_numbers(np.array(list(numbers.values())))
    found = [name for name, value in numbers.items() if value in far]
    for name in counts:
        # If there is also a "+", a dash means a negative result.
        if (key := name.casefold()) in PLACEHOLDERS and not (key != "." and "+" in counts):
            found += [name] if key not in _OFTEN_REAL or is_rare(name) else []
    return found
