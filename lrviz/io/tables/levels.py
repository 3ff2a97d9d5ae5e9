"""The levels of a category and the classes of a label, which are found in the same way."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lrviz.core.arrays import Flags, Ints
from lrviz.core.caching import cache_latest
from lrviz.core.data.labels import in_order, label_key
from lrviz.core.data.schema import Category
from lrviz.core.errors import MAX_TERMS, LrvizError
from lrviz.io.tables.columns import MAX_SPELLINGS, Column
from lrviz.io.tables.spellings import group_spellings, position_of
from lrviz.io.tables.table import selected
from lrviz.io.tables.wording import quoted_values

NO_LEVEL = -1
MAX_LEVELS = MAX_TERMS + 1
ROWS_AT_ONCE = 50_000
_MAX_JOINED_NAME = 40


@dataclass(frozen=True, eq=False)
class Levels:
    """The different values of a column, in order.

    `index` has each row's level, or NO_LEVEL. For each level, `values` has its first cell as the
    source holds it, and `spellings` has all the ways that it is written.
    """

    names: tuple[str, ...]
    index: Ints
    values: tuple[object, ...]
    spellings: tuple[tuple[str, ...], ...]

    def sizes(self, cases: Ints | None = None) -> dict[str, int]:
        """Return the number of rows of each level, or of cases."""
        totals = np.bincount(self.index - NO_LEVEL, cases, len(self.names) + 1)[1:]
        return dict(zip(self.names, map(int, totals), strict=True))

    def chosen(self, positions: Sequence[int]) -> "Levels":
        """Return only these levels, in this order."""
        new_index = np.full(len(self.names) + 1, NO_LEVEL)  # The last is for NO_LEVEL itself.
        new_index[list(positions)] = np.arange(len(positions))
        return Levels(
            tuple(self.names[k] for k in positions),
            new_index[self.index],
            tuple(self.values[k] for k in positions),
            tuple(self.spellings[k] for k in positions),
        )


def _in_order_of_appearance(codes: Ints, count: int) -> list[int]:
    """Return those of `count` codes that appear. The first rows often have them all."""
    first_row = np.full(count, len(codes))
    for start in range(0, len(codes), ROWS_AT_ONCE):
        part = codes[start : start + ROWS_AT_ONCE]
        np.minimum.at(first_row, part, np.arange(start, start + len(part)))
        if first_row.max() < len(codes):
            break
    return list(first_row.argsort()[: np.count_nonzero(first_row < len(codes))].tolist())


def find_levels(column: Column, rows: Flags, apart: Collection[str] = ()) -> Levels:
    """Find the levels that these rows have. `apart` is as in `group_spellings`."""
    # The questions and the builder ask for the same rows. As bytes, those can be compared.
    return _levels(column, (rows & column.has_value).tobytes(), frozenset(apart))


@cache_latest
def _levels(column: Column, flags: bytes, apart: frozenset[str]) -> Levels:
    cells, rows = column.source.cells, np.frombuffer(flags, bool)
    codes = _in_order_of_appearance(selected(cells.codes, rows), len(cells.values))
    texts = [column.names[code] for code in codes]
    if column.declared.is_exact or len(codes) > MAX_SPELLINGS:
        groups = {text: [text] for text in texts}
    else:
        groups = group_spellings(texts, apart)
    names = in_order(groups) if len(groups) <= MAX_SPELLINGS else list(groups)
    if column.declared.is_ordered:
        rank = {level: k for k, level in enumerate(column.declared.levels)}
        names.sort(key=lambda name: min(rank.get(text, len(rank)) for text in groups[name]))

    level_of = {text: k for k, name in enumerate(names) for text in groups[name]}
    level_of_code = np.full(len(cells.values), NO_LEVEL)
    level_of_code[codes] = [level_of[text] for text in texts]
    # A cell that was renamed does not give its level a value.
    value_of = {cells.texts[code]: cells.values[code] for code in reversed(codes)}
    index = level_of_code[cells.codes]
    index[~rows] = NO_LEVEL
    return Levels(
        tuple(names),
        index,
        tuple(value_of.get(groups[name][0], name) for name in names),
        tuple(tuple(groups[name]) for name in names),
    )


def as_category(column: Column, levels: Levels, case_count: int, reference: object) -> Category:
    """Return a feature's category, or raise an error if it cannot be fitted."""
    names, subject = levels.names, f"The category {column.title}"
    shown = quoted_values(names)
    if len(names) < 2:
        found = f"only one level, {shown}" if names else "no values"
        raise LrvizError(f"{subject} has {found}. It needs at least two levels.")
    if len(names) >= case_count:
        raise LrvizError(
            f"{subject} has a different level for every row ({shown}), as an ID has. "
            "It cannot be a feature."
        )
    if len(names) > MAX_LEVELS:
        raise LrvizError(
            f"{subject} has too many levels: {len(names):,} ({shown}). "
            f"Each level after the first is a term, and the limit is {MAX_TERMS} terms."
        )
    chosen = 0 if reference is None else position_of(names, column.name_of(reference))
    if chosen is None:
        raise LrvizError(
            f"The reference “{reference}” is not a level of {column.title}. Its levels are {shown}."
        )
    return Category(names, chosen)


def class_positions(
    column: Column, classes: Levels, wanted: Sequence[object], noun: str
) -> list[int]:
    """Return the index of each class that the user named. `noun` is what they named it as."""
    positions = []
    for label in wanted:
        if (position := position_of(classes.names, column.name_of(label))) is None:
            found = quoted_values(classes.names)
            raise LrvizError(f"No point has the {noun} “{label}”. Found: {found}.")
        positions.append(position)
    return positions


def _joined_name(names: Sequence[str], fallback: str) -> str:
    joined = " or ".join(names)
    return joined if len(names) == 1 or len(joined) <= _MAX_JOINED_NAME else fallback


def merge_classes(classes: Levels, positive: Collection[int]) -> Levels:
    """Return two classes: all the others, and then those at the `positive` positions.

    A class made of several is named by them, as in "mild or severe". If that is long, the negative
    class is named as in "not severe".
    """
    sides = [[k for k in range(len(classes.names)) if (k in positive) == side] for side in (0, 1)]
    if not all(sides):
        raise LrvizError(
            "The positive classes must be some of the classes, but not all. "
            f"Found: {quoted_values(classes.names)}."
        )
    if len(classes.names) == 2:
        return classes.chosen([side[0] for side in sides])
    others, chosen = ([classes.names[k] for k in side] for side in sides)
    yes = _joined_name(chosen, f"{chosen[0]} or {len(chosen) - 1} more")
    names = (_joined_name(others, f"not {yes}" if len(chosen) == 1 else "all others"), yes)
    if label_key(names[0]) == label_key(names[1]):
        names = ("negative", "positive")
    index = np.where(classes.index == NO_LEVEL, NO_LEVEL, np.isin(classes.index, sides[1]))
    spellings = tuple(tuple(s for k in side for s in classes.spellings[k]) for side in sides)
    return replace(classes, names=names, index=index, values=names, spellings=spellings)
