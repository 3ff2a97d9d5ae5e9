"""A trained classifier."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lrviz.api.data import as_features, label_array
from lrviz.api.scikit import as_estimator
from lrviz.core.arrays import Floats
from lrviz.core.errors import LrvizError
from lrviz.core.families import BINARY
from lrviz.core.model import LinearModel
from lrviz.io.files import PathLike
from lrviz.io.weights.forms import load_weights, save_weights


class Model:
    """Comes from a Run or from `load_model`. Everything is in the user's units."""

    def __init__(self, model: LinearModel) -> None:
        self._model, self._label_values = model, label_array(model.classes, model.given_labels)

    @property
    def classes(self) -> list[str]:
        return list(self._model.classes)

    @property
    def weights(self) -> Floats:
        """(R, terms), where R is 1 for the binary model and otherwise the number of classes."""
        return self._model.user_parameters[:, :-1].copy()

    @property
    def terms(self) -> list[list[int]]:
        """For each column of `weights`, the exponent of each feature."""
        return [list(term) for term in self._model.scaler.terms]

    @property
    def bias(self) -> Floats:
        """(R,)"""
        return self._model.user_parameters[:, -1].copy()

    def _scores(self, X: ArrayLike) -> Floats:
        names, columns = self._model.feature_names, list(getattr(X, "columns", ()))
        features, needed = as_features(X), len(names)
        if columns == list(names[::-1]) != list(names):
            features = features[:, ::-1]  # A data frame's names count for more than their order.
        if features.shape[1] != needed:
            raise LrvizError(f"X must have shape (m, {needed}) for this model, not {np.shape(X)}.")
        return self._model.scores(features)

    def decision_function(self, X: ArrayLike) -> Floats:
        """The scores z: (m,) for the binary model, as in scikit-learn, and otherwise (m, K)."""
        scores = self._scores(X)
        return scores[0] if self._model.family is BINARY else scores.T

    def predict_proba(self, X: ArrayLike) -> Floats:
        """(m, K), with rows that sum to 1. One-vs-rest probabilities are divided by their sum."""
        return self._model.family.probabilities(self._scores(X)).T

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """(m,) labels, as they were given."""
        return self._label_values[self._model.family.predict(self._scores(X))]

    def save(self, path: PathLike) -> None:
        """Write .json, .csv, .npz, a .py script or a .tex equation."""
        save_weights(self._model, path)

    def to_sklearn(self) -> Any:
        """A fitted LogisticRegression or OneVsRestClassifier; for a polynomial, in a Pipeline."""
        return as_estimator(self._model, self._label_values)

    def __repr__(self) -> str:
        return f"<Model: {self._model.family.name}, classes {self.classes}>"


def load_model(path: PathLike) -> Model:
    """Read weights from .json, .csv or .npz."""
    return Model(load_weights(path))
