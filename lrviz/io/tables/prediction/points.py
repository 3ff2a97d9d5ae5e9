"""Reading new data for a trained model, by the recipe that it was trained with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints
from lrviz.core.data.recipe import PERCENT, ColumnRecipe
from lrviz.core.errors import LrvizError
from lrviz.core.model import LinearModel
from lrviz.io.tables.column_kinds import has_dates
from lrviz.io.tables.columns import Column, quoted_values
from lrviz.io.tables.levels import NO_LEVEL, find_levels, position_of
from lrviz.io.tables.numbers import parse_numbers
from lrviz.io.tables.rows import SkippedRows
from lrviz.io.tables.spellings import are_one
from lrviz.io.tables.table import Cells, SourceColumn, Table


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
    return replace(column.source, content=numbers, read_spellings=None)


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
    column = replace(column, source=source, recipe=recipe)
    if saved.unit not in ("", PERCENT) and (column.is_time or has_dates(column)):
        return replace(column, source=_in_time_unit(column, saved.unit))
    return column


def level_indices(column: Column, levels: Sequence[str], rows: Flags) -> tuple[Ints, list[str]]:
    """Return each row's index in the model's levels, and the values that are none of them."""
    found = find_levels(column, rows)
    # True is 1, and 1,5 is 1.5.
    known, given = (parse_numbers(each, column.marks).values for each in (levels, found.names))
    positions, unseen = [], []
    for spellings, number in zip(found.spellings, given.tolist(), strict=True):
        matches = (position_of(levels, text) for text in spellings)
        position = next((each for each in matches if each is not None), None)
        if position is None and np.count_nonzero(known == number) == 1:
            position = int((known == number).argmax())
        elif (
            position is not None
            and len(level := levels[position]) > 1
            and not are_one([level, spellings[0]])
        ):
            position = None if np.isnan(number) else position  # "Co" is not "CO".
        if position is None:
            unseen.append(spellings[0])
        positions.append(NO_LEVEL if position is None else position)
        if len(unseen) > 10:
            return np.full(len(rows), NO_LEVEL), unseen
    return np.array([*positions, NO_LEVEL])[found.index], unseen


def _check_has_numbers(column: Column) -> None:
    is_text = isinstance(column.source.content, Cells) and np.isnan(column.numbers).all()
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
    X = np.empty((len(table), len(columns)))
    for feature, column in enumerate(columns):
        if category := schema.category(feature):
            # A footnote is skipped, and is not an unseen level.
            X[:, feature], unseen = level_indices(column, category.levels, ~skips.flags)
            if unseen:
                raise LrvizError(
                    f"The column {column.title} has the level {quoted_values(unseen[:1])}, which "
                    f"was not seen in training. The model knows {quoted_values(category.levels)}."
                )
        else:
            X[:, feature] = column.numbers * (scales or {}).get(column.index, 1)
    X[skips.flags] = 0
    return NewPoints(X, columns, skips)
