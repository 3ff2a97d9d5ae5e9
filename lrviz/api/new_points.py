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
from lrviz.io.tables.columns import columns_of
from lrviz.io.tables.formats.frames import column_names, columns_in, frame_table
from lrviz.io.tables.options import TableOptions
from lrviz.io.tables.prediction.points import read_points
from lrviz.io.tables.prediction.units import ask_about_units, far_values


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
        names = self.model.feature_names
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

    def features(self, X: ArrayLike) -> Floats:
        """Return the points with shape (m, n), with each level replaced by its index."""
        columns, names = columns_in("X", X), self.model.feature_names
        if (given := column_names(X)) and (positions := self._positions(given)):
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
