"""Turning the columns of a table or data frame into categories, interactions, classes and counts.

Levels are grouped and ordered as labels are, so "Male" and "male " are one level.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice, repeat

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.core.data.labels import (
    MISSING,
    NOT_A_MEASUREMENT,
    Classes,
    group_labels,
    is_missing,
    label_key,
    spelling,
    spellings,
)
from lrviz.core.data.schema import Category
from lrviz.core.errors import MAX_CASES, MAX_TERMS, LrvizError

MAX_LEVELS = MAX_TERMS + 1
# Grouping is slow, so a column with more distinct cells than this is refused without it.
_MAX_SPELLINGS = 40 * MAX_LEVELS
_MAX_JOINED_NAME = 40


def _listed(names: Iterable[object]) -> str:
    shown = [f"“{str(name)[:30]}”" for name in islice(names, 11)]
    return ", ".join(shown[:10]) + (", …" if len(shown) > 10 else "")


def _position(names: Sequence[str], wanted: object) -> int | None:
    """Return the index of the name that matches `wanted`, preferring an exact match."""
    for normalise in (str, spelling, label_key):
        known = list(map(normalise, names))
        if (name := normalise(wanted)) in known:
            return known.index(name)
    return None


def _looked_up(cells: Sequence[object], index_of: dict[object, int]) -> Ints:
    return np.fromiter(map(index_of.get, cells, repeat(MISSING)), np.intp, len(cells))


def _check_level_count(column: str, levels: Sequence[object], case_count: int) -> None:
    if len(levels) < 2:
        found = f"only one level, {_listed(levels)}" if levels else "no values"
        raise LrvizError(f"The category “{column}” has {found}. It needs at least two levels.")
    if len(levels) >= case_count:
        raise LrvizError(
            f"The category “{column}” has a different level for every row ({_listed(levels)}), "
            "as an ID has. It cannot be a feature."
        )
    if len(levels) > MAX_LEVELS:
        raise LrvizError(
            f"The category “{column}” has too many levels: {len(levels):,} ({_listed(levels)}). "
            f"Each level after the first is a term, and the limit is {MAX_TERMS} terms."
        )


def encode_category(
    column: str,
    cells: Sequence[object],
    reference: object = None,
    counts: Ints | None = None,
    order: Callable[[list[str]], Sequence[str]] = tuple,
) -> tuple[Category, Ints]:
    """Return the category of a column, and each cell's level index or MISSING.

    Give only the rows that will be used, since every level found becomes a term. `counts` has the
    number of cases in each row. A row with none adds no level, and may get MISSING. `order`
    rearranges the sorted levels, if the source declares an order of its own.
    """
    used = cells if counts is None else [cells[row] for row in np.flatnonzero(counts).tolist()]
    cases = np.ones(len(cells)) if counts is None else counts.astype(float)
    # NaN differs from itself, so each one would count as a new value.
    distinct = [cell for cell in dict.fromkeys(used) if not isinstance(cell, float) or cell == cell]
    if len(distinct) > _MAX_SPELLINGS:
        _check_level_count(column, distinct, int(cases.sum()))
    groups = group_labels(distinct)
    levels = tuple(order(list(groups)))
    index = _looked_up(cells, {cell: k for k, name in enumerate(levels) for cell in groups[name]})
    _check_level_count(column, levels, int(cases[index != MISSING].sum()))
    chosen = 0 if reference is None else _position(levels, reference)
    if chosen is None:
        raise LrvizError(
            f"The reference “{reference}” is not a level of “{column}”. "
            f"Its levels are {_listed(levels)}."
        )
    return Category(levels, chosen), index


def level_indices(column: str, cells: Sequence[object], category: Category) -> Ints:
    """Return each cell's index in the levels of a trained model, or MISSING."""
    by_key = {label_key(level): k for k, level in enumerate(category.levels)}
    by_name: dict[object, int] = {level: k for k, level in enumerate(category.levels)}
    index_of: dict[object, int] = {}
    for cell in dict.fromkeys(cells):
        if (index := by_name.get(cell, by_key.get(label_key(cell)))) is not None:
            index_of[cell] = index
        elif not is_missing(cell):
            raise LrvizError(
                f"The column “{column}” has the level {_listed([cell])}, which was not seen in "
                f"training. The model knows {_listed(category.levels)}."
            )
    return _looked_up(cells, index_of)


def feature_index(feature_names: Sequence[str], name: object, option: str) -> int:
    """Return the position of a feature. `option` is what named it, such as "interaction"."""
    if (index := _position(feature_names, name)) is None:
        raise LrvizError(
            f"“{name}” is given for {option}, but it is not one of the features: "
            f"{_listed(feature_names)}."
        )
    return index


def distinct_pairs(pairs: Iterable[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
    """Drop each pair that repeats an earlier one, in either order."""
    found: dict[frozenset[int], tuple[int, int]] = {}
    for pair in pairs:
        found.setdefault(frozenset(pair), pair)
    return tuple(found.values())


def _joined_name(names: Sequence[str], fallback: str) -> str:
    joined = " or ".join(names)
    return joined if len(names) == 1 or len(joined) <= _MAX_JOINED_NAME else fallback


def merge_classes(classes: Classes, positive: Sequence[object]) -> Classes:
    """Return two classes: all the others, and then those that `positive` names.

    A class made of several is named by them, as in "mild or severe". If that is long, the negative
    class is named as in "not severe". Rows that are MISSING or LEFT_OUT stay so.
    """
    is_positive = np.zeros(len(classes.names), bool)
    for label in positive:
        if (position := _position(classes.names, label)) is None:
            raise LrvizError(
                f"No point has the positive class “{label}”. Found: {_listed(classes.names)}."
            )
        is_positive[position] = True
    if is_positive.all() or not is_positive.any():
        raise LrvizError(
            "The positive classes must be some of the classes, but not all. "
            f"Found: {_listed(classes.names)}."
        )
    sides = [np.flatnonzero(is_positive == side).tolist() for side in (False, True)]
    others, chosen = ([classes.names[k] for k in side] for side in sides)
    yes = _joined_name(chosen, f"{chosen[0]} or {len(chosen) - 1} more")
    names = (_joined_name(others, f"not {yes}" if len(chosen) == 1 else "all others"), yes)
    is_merged = len(classes.names) > 2
    if is_merged and label_key(names[0]) == label_key(names[1]):
        names = ("negative", "positive")
    values = names if is_merged else tuple(classes.values[side[0]] for side in sides)
    index = np.where(classes.index < 0, classes.index, is_positive[classes.index.clip(0)])
    return Classes(names, values, index.astype(np.intp), classes.merges)


def find_binary_classes(labels: Sequence[object], positive: Sequence[object]) -> Classes:
    """Group labels, of any number of classes, into a negative and a positive class."""
    distinct = dict.fromkeys(labels)
    if len(distinct) > _MAX_SPELLINGS:
        raise LrvizError(
            f"The labels have {len(distinct):,} different values ({_listed(distinct)}). "
            f"{NOT_A_MEASUREMENT}"
        )
    groups = group_labels(distinct)
    index = _looked_up(labels, {cell: k for k, same in enumerate(groups.values()) for cell in same})
    merges = tuple(each for same in groups.values() if len(each := spellings(same)) > 1)
    values = tuple(same[0] for same in groups.values())
    return merge_classes(Classes(tuple(groups), values, index, merges), positive)


def as_counts(column: str, values: Floats) -> Ints:
    """Return a column as whole numbers of cases. Remove rows with a missing value first."""
    faults = (
        (np.isnan(values), "a missing count"),
        (values < 0, "a negative count"),
        (values > MAX_CASES, f"a count above {MAX_CASES:g}"),
        (values != np.rint(values), "a fractional count"),
    )
    for is_bad, fault in faults:
        if is_bad.any():
            raise LrvizError(
                f"The column “{column}” has {fault}: {values[is_bad.argmax()]:.15g}. "
                "A count must be a whole number, 0 or more."
            )
    return values.astype(np.intp)


def failures_of(successes_column: str, successes: Ints, trials_column: str, trials: Ints) -> Ints:
    """Return the number of failures in each row."""
    if (is_bad := successes > trials).any():
        row = is_bad.argmax()
        raise LrvizError(
            f"A row has more successes than trials: “{successes_column}” is {successes[row]:,}, "
            f"but “{trials_column}” is {trials[row]:,}."
        )
    return trials - successes
