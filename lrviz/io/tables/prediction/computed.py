"""Computing a model's stored columns for new data."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from lrviz.core.data.labels import find_name
from lrviz.core.data.recipe import PERCENT
from lrviz.core.errors import LrvizError
from lrviz.core.model import LinearModel
from lrviz.io.expressions.definitions import input_names, parsed_definitions
from lrviz.io.tables.columns import Column, find_column
from lrviz.io.tables.computing import Computation, values_of
from lrviz.io.tables.prediction.points import with_recipe
from lrviz.io.tables.table import Table


class Inputs(NamedTuple):
    """A column for each of the model's `input_names`, or for each feature if `are_features`."""

    columns: Sequence[Column]
    are_features: bool = False


class FeatureComputer:
    """`scales` multiplies some of the table's columns, by their index."""

    def __init__(
        self,
        model: LinearModel,
        table: Table,
        columns: Sequence[Column],
        inputs: Inputs,
        scales: Mapping[int, float] | None = None,
    ) -> None:
        self._model, self._table, self._columns, self._inputs = model, table, columns, inputs
        self._recipe, self._scales = model.feature_map.schema.recipe, scales or {}
        self._parsed = parsed_definitions(self._recipe)
        names = () if inputs.are_features else input_names(model)
        self._given = dict(zip(names, inputs.columns, strict=False))
        self._excluded = np.zeros(len(table), bool) if table.overlong is None else table.overlong
        statistics = {each.name: dict(each.statistics) for each in self._recipe.computed}
        self._computation = Computation(
            table, self._parsed, self._read, ~self._excluded, statistics
        )
        # The columns that have been read as numbers, which may hold codes for a missing value.
        self.numeric_sources: list[Column] = []

    def _read(self, name: str, as_text: bool) -> Any:
        source = next(each for each in self._recipe.sources if each.name == name)
        column = self._given.get(name) or find_column(self._columns, name)
        if as_text:
            recipe = replace(source.recipe, renamed=source.labels + source.recipe.renamed, unit="")
            own_labels = tuple(column.declared.value_labels.values())
            return values_of(with_recipe(column, recipe, own_labels), self._table, True)
        column = with_recipe(column, source.recipe)
        numbers, factor = values_of(column, self._table, False), self._scales.get(column.index)
        if (column.unit == PERCENT) != (source.recipe.unit == PERCENT) and factor is None:
            raise LrvizError(
                f"{column.title} has percentages here or in the training data, but not in both. "
                f"Give the factor that converts it, as in --scale {name}=100."
            )
        if column.index not in (each.index for each in self.numeric_sources):
            self.numeric_sources.append(column)
        return numbers * (factor or 1)

    def _computed(self, name: str) -> Column:
        index = len(self._columns) + list(self._parsed).index(name)
        return replace(self._computation.column(name, index, self._excluded), origins=frozenset())

    def features(self) -> Sequence[Column]:
        if self._inputs.are_features or not self._parsed:
            return self._inputs.columns
        names = self._model.feature_names
        return [
            self._computed(name) if name in self._parsed else self._given[name] for name in names
        ]

    def outcomes(self) -> list[Column]:
        """Return the computed label or counts, if the table has what they are computed from."""
        headers = [*self._given, *(each.name for each in self._columns)]
        return [
            self._computed(name)
            for _, name, _ in self._recipe.outcome
            if name in self._parsed
            and all(find_name(headers, each) for each in self._recipe.inputs_of(name))
        ]
