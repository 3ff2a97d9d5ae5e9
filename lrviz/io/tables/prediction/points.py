"""Reading new data for a trained model, by the recipe that it was trained with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints
from lrviz.core.data.recipe import PERCENT, ColumnRecipe
from lrviz.core.errors import LrvizError
from lrviz.core.model import LinearModel
from lrviz.io.tables.column_kinds import has_dates
from lrviz.io.tables.columns import Column
from lrviz.io.tables.levels import NO_LEVEL, find_levels
from lrviz.io.tables.numbers import parse_numbers
from lrviz.io.tables.rows import SkippedRows
from lrviz.io.tables.spellings import are_one, position_of
from lrviz.io.tables.table import Cells, SourceColumn, Table, side_by_side
from lrviz.io.tables.wording import quoted_values


@dataclass(frozen=True, eq=False)
class NewPoints:
    """The features of each row, (m, n), which are 0 in the rows that are skipped."""

    X: Floats
    columns: Sequence[Column]
    skips: SkippedRows


def _in_time_unit(column: Column, unit: str) -> SourceColumn:
    """Return times as numbers of the unit that the model was trained on."""
    times = column.source.content
    try:
        if isinstance(times, Cells):
            texts = np.array(times.texts)[times.codes]
            times = np.where(column.has_value, texts, "NaT").astype("datetime64")
        if np.dtype(unit).kind != times.dtype.kind:
            raise TypeError("one is a date and the other a duration")
        whole = times.astype(unit)
        # A time between two whole units keeps its fraction.
        one = np.ones((), unit.replace("datetime", "timedelta"))
        elapsed, remaining = times - whole, whole + one - times
        fraction = elapsed / (elapsed + remaining)
    except (TypeError, ValueError) as error:
        raise LrvizError(
            f"The model needs times in {column.title}, such as 2024-01-31: {error}."
        ) from error
    numbers = np.where(np.isnat(times), np.nan, whole.astype(float) + fraction)
    return replace(column.source, content=numbers, read_spellings=None, known_extent=None)


def with_recipe(column: Column, saved: ColumnRecipe, levels: Sequence[str] = ()) -> Column:
    """Return the column as it is read by the model's recipe, together with its own options."""
    own = column.recipe
    recipe = ColumnRecipe(
        (*saved.missing, *own.missing),
        (*saved.not_missing, *own.not_missing, *levels),
        (*saved.renamed, *own.renamed),
    )
    source = column.source
    if source.declared.value_labels and set(levels).isdisjoint(
        source.declared.value_labels.values()
    ):
        # The model was trained on the codes.
        source = replace(source, declared=replace(source.declared, value_labels={}))
    # The table's own decimal mark wins, if it shows one.
    marks = (
        frozenset(saved.decimal_mark)
        if saved.decimal_mark and len(column.marks) != 1
        else column.marks
    )
    column = replace(column, source=source, marks=marks).read_by(recipe)
    if saved.unit not in ("", PERCENT) and (column.is_time or has_dates(column)):
        return replace(column, source=_in_time_unit(column, saved.unit))
    return column


def _level_of(spellings: Sequence[str], levels: Sequence[str], marks: frozenset[str]) -> int:
    """Return the index of the level that is certainly the one with these spellings, or NO_LEVEL."""
    for text in spellings:
        position = position_of(levels, text)
        # "Co" is not "CO", but one letter may have either case.
        if position is not None and (len(text) == 1 or are_one([levels[position], text])):
            return position
    # True is 1, and 1,5 is 1.5.
    given, *known = parse_numbers([spellings[0], *levels], marks).values.tolist()
    equal = [index for index, number in enumerate(known) if number == given]
    return equal[0] if len(equal) == 1 else NO_LEVEL


def level_indices(column: Column, levels: Sequence[str], rows: Flags) -> tuple[Ints, str | None]:
    """Return each row's index in the model's levels, or else the first value that is none."""
    found, positions = find_levels(column, rows), []
    for spellings in found.spellings:
        positions.append(_level_of(spellings, levels, column.marks))
        if positions[-1] == NO_LEVEL:
            return np.full(len(rows), NO_LEVEL), spellings[0]
    return np.array([*positions, NO_LEVEL])[found.index], None


def _check_has_numbers(column: Column) -> None:
    is_text = isinstance(column.source.content, Cells) and column.lacks_number.all()
    if column.size and (column.is_time or is_text):
        kind = "dates" if column.is_time or has_dates(column) else "text"
        raise LrvizError(
            f"The model needs numbers in {column.title}, but it holds {kind} such as "
            f"“{column.sample[0][:30]}”."
        )


def read_points(
    model: LinearModel,
    table: Table,
    features: Sequence[Column],
    scales: Mapping[int, float] | None = None,
) -> NewPoints:
    """Read the model's features from these columns. `scales` multiplies some, by their index."""
    schema, skips, columns = model.feature_map.schema, SkippedRows.of(table), []
    for feature, column in enumerate(features):
        category = schema.category(feature)
        column = with_recipe(
            column, schema.recipe.feature(feature), category.levels if category else ()
        )
        if not category:
            _check_has_numbers(column)
        skips = skips.plus_gaps(column, is_numeric=not category)
        columns.append(column)
    values: list[Floats | Ints] = []
    for feature, column in enumerate(columns):
        if category := schema.category(feature):
            # A footnote is skipped, and is not an unseen level.
            indices, unseen = level_indices(column, category.levels, ~skips.flags)
            if unseen:
                raise LrvizError(
                    f"The column {column.title} has the level {quoted_values([unseen])}, which "
                    f"was not seen in training. The model knows {quoted_values(category.levels)}."
                )
            values.append(indices)
        elif scales and column.index in scales:
            values.append(column.numbers * scales[column.index])
        else:
            values.append(column.numbers)
    X = side_by_side(values)
    X[np.flatnonzero(skips.flags)] = 0
    return NewPoints(X, columns, skips)
