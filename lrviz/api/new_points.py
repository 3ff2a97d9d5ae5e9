"""Reading the points that a trained model is asked about."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lrviz.api.from_arrays import gap_error
from lrviz.api.pickles import pickled_state, unpickled
from lrviz.core.arrays import Floats
from lrviz.core.data.dataset import DEFAULT_FEATURE_NAMES
from lrviz.core.data.labels import label_key
from lrviz.core.errors import LrvizError
from lrviz.core.model import LinearModel
from lrviz.io.expressions.definitions import input_names, inputs_by_name
from lrviz.io.tables.columns import columns_of, find_column
from lrviz.io.tables.formats.frames import column_names, columns_in, frame_table
from lrviz.io.tables.options import TableOptions
from lrviz.io.tables.prediction.computed import FeatureComputer, Inputs
from lrviz.io.tables.prediction.points import read_points
from lrviz.io.tables.prediction.units import ask_about_units, far_values
from lrviz.io.tables.table import SourceColumn


@dataclass(frozen=True, eq=False)
class PointReader:
    """A converter from the user's X to the features of one model.

    `columns` has the names in the data frame that the model was trained on, if there was one.
    Pickled pipelines from `to_sklearn` refer to this class and its method `terms` by name.
    """

    model: LinearModel
    columns: tuple[str, ...] | None

    def __getstate__(self) -> dict[str, Any]:
        return pickled_state(self.model, self.columns)

    def __setstate__(self, state: dict[str, Any]) -> None:
        PointReader.__init__(self, *unpickled(state))

    @property
    def expected_columns(self) -> tuple[str, ...] | None:
        """The column names that X should have, or None if the model was trained without names."""
        names = tuple(input_names(self.model))
        return self.columns or (None if names == DEFAULT_FEATURE_NAMES[: len(names)] else names)

    def _positions(self, given: tuple[str, ...]) -> list[int] | None:
        """Return where each feature is among the given columns, or None to take them in order."""
        for names in filter(None, (self.columns, self.model.feature_names)):
            for normalise in (str, label_key):
                wanted, present = list(map(normalise, names)), list(map(normalise, given))
                if wanted == present:
                    return None
                is_clear = len(set(wanted)) == len(wanted)
                if is_clear and all(present.count(name) == 1 for name in wanted):
                    return [present.index(name) for name in wanted]
        if expected := self.expected_columns:
            raise LrvizError(
                f"The model was trained on the columns {list(expected)}, but X has {list(given)}. "
                "Give those columns, or an array with no names."
            )
        return None

    def _computed(self, sources: list[SourceColumn], given: tuple[str, ...]) -> list[SourceColumn]:
        model, inputs = self.model, input_names(self.model)
        if not (found := inputs_by_name(model, given)):
            # Without names, X could hold either the features or what they are computed from.
            raise LrvizError(
                f"The model computes some of its features, so X must be a data frame with the "
                f"columns {inputs}, or with {list(model.feature_names)}."
            )
        table = frame_table(sources, given)
        columns = columns_of(table, TableOptions())
        chosen = Inputs([find_column(columns, name) for name in found], found != inputs)
        return [each.source for each in FeatureComputer(model, table, columns, chosen).features()]

    def features(self, X: ArrayLike) -> Floats:
        """Return the points with shape (m, n), with each level replaced by its index."""
        columns, names = columns_in("X", X), self.model.feature_names
        if list(names) != input_names(self.model):
            columns = self._computed(columns, column_names(X) or ())
        elif (given := column_names(X)) and (positions := self._positions(given)):
            columns = [columns[position] for position in positions]
        if len(columns) != len(names):
            shape = f"(m, {len(names)})"
            raise LrvizError(f"X must have shape {shape} for this model, not {np.shape(X)}.")
        table = frame_table(columns, names)
        points = read_points(self.model, table, columns_of(table, TableOptions()))
        if points.skips.count:
            row = int(points.skips.flags.argmax())
            category = self.model.feature_map.schema.category
            for feature, column in enumerate(points.columns):
                if not column.has_value[row] or (
                    not category(feature) and np.isnan(column.numbers[row])
                ):
                    raise LrvizError(gap_error(column, row))
        # Numbers may be far from the training data on purpose, but "45%" has no certain value.
        if question := next(ask_about_units(self.model, points, compares_sizes=False), None):
            raise LrvizError(f"{question.text} Give the values as they were given for training.")
        for message in far_values(self.model, points):
            warnings.warn(message, stacklevel=4)
        return points.X

    def terms(self, X: ArrayLike) -> Floats:
        """Return the inputs that the weights were trained on, with shape (m, terms)."""
        return self.model.feature_map.inputs(self.features(X))[:-1].T
