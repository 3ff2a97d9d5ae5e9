"""Evaluating a parsed expression on whole columns.

Exported scripts contain the part of this file after the imports, so it may use only those.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

# A node of an expression is (operation, the text that it was parsed from, operands...).
Node = tuple[Any, ...]
ARITHMETIC = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "**": np.power},
    **{"//": np.floor_divide, "%": np.mod},
}
FUNCTIONS = {"log": np.log, "log10": np.log10, "exp": np.exp, "sqrt": np.sqrt, "abs": np.abs}
STATISTICS: dict[str, Any] = {
    "mean": np.mean,
    "median": np.median,
    "sd": lambda x: np.std(x, ddof=1) if len(x) > 1 else np.nan,
}
COMPARISONS = {
    **{"==": np.equal, "!=": np.not_equal, "<": np.less, "<=": np.less_equal},
    **{">": np.greater, ">=": np.greater_equal},
}


class Labels(NamedTuple):
    """A column of text: each row's index in `names`, or -1 if it is missing.

    Any other value is an array of floats, with NaN for missing, 1 for true and 0 for false.
    """

    names: list[str]
    codes: Any

    def mapped(self, values: Any) -> Any:
        """Return each row's entry in `values`, which has a number for each name."""
        return np.append(np.asarray(values, float), np.nan)[self.codes]


class Undefined(ValueError):
    """An expression has no value in some rows. The arguments are a sentence, and those rows."""


@dataclass
class Evaluator:
    """`read(name, as_text)` gives a column, and `is_same` compares two spellings.

    `statistics` has the value of each mean, median and sd by its text. Any that it lacks is taken
    over `rows`, and added.
    """

    read: Callable[[str, bool], Any]
    is_same: Callable[[str, str], bool]
    statistics: dict[str, float]
    rows: Any = True

    def value(self, node: Node, needed: Any) -> Any:
        """Only a row that is `needed` can be an error, so `log(x) if x > 0 else 0` is none."""
        operation, text, *operands = node
        match operation:
            case "number":
                return np.float64(operands[0])
            case "text":
                return Labels(operands, np.intp(0))
            case "numbers" | "texts":
                return self.read(operands[0], operation == "texts")
            case "and" | "or":
                return self._logical(operands, needed, decisive=float(operation == "or"))
            case "if":
                return self._conditional(operands, needed)
            case "mean" | "median" | "sd":
                return self._statistic(node)
            case "compare":
                values = [self.value(each, needed) for each in operands[1:]]
                pairs = zip(operands[0], pairwise(values), strict=True)
                return reduce(np.minimum, (self._compared(how, *pair) for how, pair in pairs))
        first, *rest = values = [self.value(each, needed) for each in operands]
        match operation:
            case "in":
                return reduce(np.maximum, (self._compared("==", first, each) for each in rest))
            case "truth":
                _refuse(
                    needed & (first != 0) & (first != 1) & ~np.isnan(first), text, "true or false"
                )
                return first
            case "not":
                return 1 - first
            case "date":
                return _seconds(first, text, needed)
            case "cut":
                return _intervals(first, rest, text)
        with np.errstate(all="ignore"):
            is_function = operation in FUNCTIONS
            result = (
                FUNCTIONS[operation](first)
                if is_function
                else reduce(ARITHMETIC[operation], values)
            )
        if np.isfinite(result).all() and operation != "**":  # To NumPy, NaN ** 0 is 1.
            return result
        is_missing = reduce(np.logical_or, map(np.isnan, values))
        _refuse(needed & ~is_missing & ~np.isfinite(result), text, "a finite number")
        return np.where(is_missing, np.nan, np.where(np.isfinite(result), result, 0.0))

    def _compared(self, how: str, left: Any, right: Any) -> Any:
        if not isinstance(left, Labels):
            return np.where(np.isnan(left) | np.isnan(right), np.nan, COMPARISONS[how](left, right))
        if len(left.names) < len(right.names):
            left, right = right, left
        result: Any = np.nan
        for code, name in enumerate(right.names):
            matches = left.mapped(
                [self.is_same(each, name) == (how == "==") for each in left.names]
            )
            result = np.where(right.codes == code, matches, result)
        return result

    def _logical(self, operands: list[Node], needed: Any, decisive: float) -> Any:
        """A missing operand makes the result missing, even after a `decisive` one."""
        result = self.value(operands[0], needed)
        for each in operands[1:]:
            later = self.value(each, needed & (result == 1 - decisive))
            result = np.where((result == 1 - decisive) | np.isnan(later), later, result)
        return result

    def _conditional(self, operands: list[Node], needed: Any) -> Any:
        test = self.value(operands[0], needed)
        yes, no = (
            self.value(each, needed & (test == side))
            for each, side in zip(operands[1:], (1, 0), strict=True)
        )
        if not isinstance(yes, Labels):
            return np.select([test == 1, test == 0], [yes, no], np.nan)
        code_of = {name: code for code, name in enumerate(dict.fromkeys(yes.names + no.names))}
        codes = [np.array([*map(code_of.get, each.names), -1])[each.codes] for each in (yes, no)]
        return Labels(list(code_of), np.select([test == 1, test == 0], codes, -1))

    def _statistic(self, node: Node) -> Any:
        operation, text, operand = node
        if text not in self.statistics:
            values, rows = np.broadcast_arrays(self.value(operand, self.rows), self.rows)
            known = values[rows & ~np.isnan(values)]
            result = float(STATISTICS[operation](known)) if len(known) else np.nan
            _refuse(self.rows & ~np.isfinite(result), text, "a finite number")
            self.statistics[text] = result
        return np.float64(self.statistics[text])


def _refuse(rows: Any, text: str, wanted: str) -> None:
    if np.any(rows):
        raise Undefined(f"“{text}” is not {wanted}", rows)


def _seconds(dates: Labels, text: str, needed: Any) -> Any:
    def seconds(name: str) -> float:
        try:
            return float(np.datetime64(name, "s").astype(float)) if name[4:5] == "-" else np.inf
        except ValueError:
            return np.inf

    result = dates.mapped([*map(seconds, dates.names)])
    _refuse(needed & np.isinf(result), text, "a date such as 2024-01-31")
    return result


def _intervals(x: Any, edges: list[Any], text: str) -> Labels:
    """Return the interval (low, high] of each number. One outside them all is missing."""
    _refuse((np.diff(edges) <= 0).any(), text, "valid, because its edges must increase")
    names = [f"({low:.15g}, {high:.15g}]" for low, high in pairwise(edges)]
    codes = np.searchsorted(edges, x) - 1
    return Labels(names, np.where(codes < len(names), codes, -1))
