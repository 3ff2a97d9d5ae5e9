"""A trained classifier."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lrviz.api.arrays import as_features, column_names
from lrviz.api.data import label_array
from lrviz.api.scikit import as_estimator
from lrviz.core.arrays import Floats
from lrviz.core.data.dataset import DEFAULT_FEATURE_NAMES
from lrviz.core.data.labels import label_key
from lrviz.core.errors import LrvizError
from lrviz.core.families import BINARY
from lrviz.core.mean import blocks
from lrviz.core.model import LinearModel
from lrviz.io.files import PathLike
from lrviz.io.weights.formats import load_weights, save_weights


class Model:
    """A trained classifier, from a Run or `load_model`. Everything is in the user's units."""

    # The names in the data frame that it was trained on, if there was one.
    _columns: tuple[str, ...] | None = None

    def __init__(self, model: LinearModel, columns: tuple[str, ...] | None = None) -> None:
        self._columns = columns
        self._model, self._label_values = model, label_array(model.classes, model.given_labels)

    @property
    def classes(self) -> list[str]:
        return list(self._model.classes)

    @property
    def weights(self) -> Floats:
        """The weights, with shape (R, terms). R is 1 if binary, or else the number of classes."""
        return self._model.user_parameters[:, :-1].copy()

    @property
    def terms(self) -> list[list[int]]:
        """For each column of `weights`, the exponent of each feature."""
        return [list(term) for term in self._model.feature_map.terms]

    @property
    def bias(self) -> Floats:
        """The bias of each row of `weights`, with shape (R,)."""
        return self._model.user_parameters[:, -1].copy()

    @property
    def _expected_columns(self) -> tuple[str, ...] | None:
        """The column names that X should have, or None if the model was trained without names."""
        names = self._model.feature_names
        return self._columns or (None if names == DEFAULT_FEATURE_NAMES[: len(names)] else names)

    def _column_order(self, given: tuple[str, ...]) -> list[int]:
        """Return the position of each of the model's features among the given columns."""
        for names in filter(None, (self._columns, self._model.feature_names)):
            for normalise in (str, label_key):
                wanted, present = list(map(normalise, names)), list(map(normalise, given))
                if wanted == present:
                    return list(range(len(names)))
                if sorted(wanted) == sorted(present):
                    return [present.index(name) for name in wanted]
        if expected := self._expected_columns:
            raise LrvizError(
                f"The model was trained on the columns {list(expected)}, but X has {list(given)}. "
                "Give those columns, or an array with no names."
            )
        return list(range(len(given)))

    def _scores(self, X: ArrayLike) -> Floats:
        features, needed = as_features(X), len(self._model.feature_names)
        if features.shape[1] != needed:
            raise LrvizError(f"X must have shape (m, {needed}) for this model, not {np.shape(X)}.")
        if names := column_names(X):
            features = features[:, self._column_order(names)]
        scores = np.empty((len(self._model.parameters), len(features)))
        for part in blocks(len(features), len(scores)):
            scores[:, part] = self._model.scores(features[part])
        return scores

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return the scores z. The shape is (m,) if binary, as in scikit-learn, or else (m, K)."""
        scores = self._scores(X)
        return scores[0] if self._model.family is BINARY else scores.T

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return the class probabilities, with shape (m, K).

        Each row sums to 1. One-vs-rest probabilities are divided by their sum.
        """
        return self._model.family.probabilities(self._scores(X)).T

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the predicted labels, with shape (m,), in the form given for training."""
        return self._label_values[self._model.family.predict(self._scores(X))]

    def save(self, path: PathLike) -> None:
        """Write .json, .csv, .npz, a .py script or a .tex equation."""
        save_weights(self._model, path)

    def to_sklearn(self) -> Any:
        """Return a fitted LogisticRegression or OneVsRestClassifier.

        A polynomial model is wrapped in a Pipeline.
        """
        return as_estimator(self._model, self._label_values, self._expected_columns)

    def __repr__(self) -> str:
        note = f", {self._model.note}" if self._model.note else ""
        return f"<Model: {self._model.family.name}, classes {self.classes}{note}>"


def load_model(path: PathLike) -> Model:
    """Read weights from .json, .csv or .npz."""
    return Model(load_weights(path))
