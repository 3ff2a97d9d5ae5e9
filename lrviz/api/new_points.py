"""Reading the points that a trained model is asked about."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lrviz.api import arrays
from lrviz.core.arrays import Floats
from lrviz.core.data.dataset import DEFAULT_FEATURE_NAMES
from lrviz.core.data.encoding import level_indices
from lrviz.core.data.labels import label_key
from lrviz.core.errors import LrvizError
from lrviz.core.model import LinearModel


@dataclass(frozen=True, eq=False)
class PointReader:
    """A converter from the user's X to the features of one model.

    `columns` has the names in the data frame that the model was trained on, if there was one.
    """

    model: LinearModel
    columns: tuple[str, ...] | None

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
        columns, names = arrays.as_columns(X), self.model.feature_names
        if (given := arrays.column_names(X)) and (positions := self._positions(given)):
            columns = [columns[position] for position in positions]
        if len(columns) != len(names):
            shape = f"(m, {len(names)})"
            raise LrvizError(f"X must have shape {shape} for this model, not {np.shape(X)}.")
        rows = np.arange(len(columns[0]))
        features = np.empty((len(rows), len(names)))
        for j, (name, column) in enumerate(zip(names, columns, strict=True)):
            if category := self.model.feature_map.schema.category(j):
                try:
                    features[:, j] = index = level_indices(name, arrays.as_cells(column), category)
                except TypeError as error:
                    raise LrvizError(f"The levels of “{name}” must be numbers or text.") from error
                arrays.check_levels_present(name, index, rows)
            else:
                features[:, j] = arrays.as_numbers(name, column, j + 1, rows)
        return features

    def terms(self, X: ArrayLike) -> Floats:
        """Return the inputs that the weights were trained on, with shape (m, terms)."""
        return self.model.feature_map.inputs(self.features(X))[:-1].T
