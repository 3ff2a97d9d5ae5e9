"""A trained classifier."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lrviz.api.data import label_array, levels_of, references_of
from lrviz.api.display import model_html, model_text
from lrviz.api.new_points import PointReader
from lrviz.api.pickles import pickled_state, unpickled
from lrviz.api.scikit import as_estimator
from lrviz.core.accelerators.blocks import pass_blocks
from lrviz.core.accelerators.threads import in_parallel, one_blas_thread
from lrviz.core.arrays import Floats
from lrviz.core.families import BINARY
from lrviz.core.model import LinearModel
from lrviz.io.files import PathLike
from lrviz.io.replacing import check_replaceable
from lrviz.io.weights.formats import load_weights, save_weights
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import take_frame
from lrviz.training.analysis.further import full_inference
from lrviz.training.analysis.inference import Inference
from lrviz.training.history.run import TrainingRun


class Model:
    """A trained classifier, from a Run or `load_model`. Everything is in the user's units."""

    # The run at this model's step, which has the data that standard errors need.
    _run: TrainingRun | None = None
    _view_state = ViewState()

    def __init__(self, model: LinearModel, columns: tuple[str, ...] | None = None) -> None:
        # The names in the data frame that it was trained on, if there was one.
        self._columns = columns
        self._model, self._label_values = model, label_array(model.classes, model.given_labels)

    @property
    def classes(self) -> list[str]:
        return list(self._model.classes)

    @property
    def feature_names(self) -> list[str]:
        return list(self._model.feature_names)

    @property
    def levels(self) -> dict[str, list[str]]:
        """The levels of each categorical feature."""
        return levels_of(self._model.feature_names, self._model.feature_map.schema)

    @property
    def reference(self) -> dict[str, str]:
        """The level of each categorical feature that has no weight."""
        return references_of(self._model.feature_names, self._model.feature_map.schema)

    @property
    def term_names(self) -> list[str]:
        """A name for each column of `weights`, such as "age", "sex[male]" or "age*sex[male]"."""
        return self._model.term_names

    @property
    def weights(self) -> Floats:
        """The weights, with shape (R, terms). R is 1 if binary, or else the number of classes."""
        return self._model.user_parameters[:, :-1].copy()

    @property
    def terms(self) -> list[list[int]]:
        """For each column of `weights`, the exponent of each feature.

        A category has the number of the term's level, counting from 1, or 0 if it is not a factor.
        """
        return [term.as_list(len(self.feature_names)) for term in self._model.feature_map.terms]

    @property
    def bias(self) -> Floats:
        """The bias of each row of `weights`, with shape (R,)."""
        return self._model.user_parameters[:, -1].copy()

    def _of_scores(self, X: ArrayLike, convert: Callable[[Floats], NDArray[Any]]) -> NDArray[Any]:
        model, features = self._model, PointReader(self._model, self._columns).features(X)
        parts = pass_blocks(len(features), *model.parameters.shape)
        with one_blas_thread:
            found = in_parallel(lambda block: convert(model.scores(features[block])), parts)
            return np.concatenate(list(found), axis=-1)

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return the scores z. The shape is (m,) if binary, as in scikit-learn, or else (m, K)."""
        scores = self._of_scores(X, np.asarray)
        return scores[0] if self._model.family is BINARY else scores.T

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return the class probabilities, with shape (m, K).

        Each row sums to 1. One-vs-rest probabilities are divided by their sum.
        """
        return self._of_scores(X, self._model.family.probabilities).T

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the predicted labels, with shape (m,), in the form given for training."""
        return self._label_values[self._of_scores(X, self._model.predicted)]

    def save(self, path: PathLike, *, force: bool = False) -> None:
        """Write .json, .csv, .npz, a .py script or a .tex equation.

        A file that lrviz did not write is replaced only with `force`.
        """
        check_replaceable(path, force)
        save_weights(self._model, path)

    def to_sklearn(self) -> Any:
        """Return a fitted LogisticRegression or OneVsRestClassifier.

        A model with powers, categories or interactions is wrapped in a Pipeline.
        """
        return as_estimator(PointReader(self._model, self._columns), self._label_values)

    def __getstate__(self) -> dict[str, Any]:
        return pickled_state(self._model, self._columns)

    def __setstate__(self, state: dict[str, Any]) -> None:
        Model.__init__(self, *unpickled(state))

    @property
    def _inference(self) -> Inference | None:
        tests, intervals = self._view_state.lr_tests, self._view_state.intervals
        return full_inference(take_frame(self._run), tests, intervals) if self._run else None

    def _repr_html_(self) -> str:
        return model_html(self._model, self._inference)

    def _repr_mimebundle_(self, **_options: object) -> dict[str, str]:
        return {"text/plain": f"{self!r}\n{model_text(self._model, self._inference)}"}

    def __repr__(self) -> str:
        note = f", {self._model.note}" if self._model.note else ""
        return f"<Model: {self._model.family.name}, classes {self.classes}{note}>"


def load_model(path: PathLike) -> Model:
    """Read weights from .json, .csv or .npz."""
    return Model(load_weights(path))
