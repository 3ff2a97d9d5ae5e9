"""A model as a fitted scikit-learn classifier."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lrviz.core.arrays import Floats
from lrviz.core.errors import LrvizError
from lrviz.core.families import OVR
from lrviz.core.model import LinearModel


def as_estimator(model: LinearModel, labels: NDArray[Any]) -> Any:
    try:
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import PolynomialFeatures, StandardScaler
    except ImportError as error:
        raise LrvizError("to_sklearn needs scikit-learn: pip install scikit-learn") from error
    scaler = model.scaler
    if scaler.degree == 1:
        return _classifier(model, model.user_parameters, labels)
    scaling = StandardScaler().fit(scaler.centre[None])
    scaling.scale_, scaling.var_ = scaler.scale.copy(), scaler.scale**2
    terms = PolynomialFeatures(scaler.degree, include_bias=False).fit(scaler.centre[None])
    return make_pipeline(scaling, terms, _classifier(model, model.parameters, labels))


def _classifier(model: LinearModel, rows: Floats, labels: NDArray[Any]) -> Any:
    from sklearn.linear_model import LogisticRegression
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.preprocessing import LabelBinarizer

    def fitted(rows: Floats, classes: NDArray[Any]) -> Any:
        estimator = LogisticRegression()
        estimator.coef_, estimator.intercept_ = rows[:, :-1].copy(), rows[:, -1].copy()
        estimator.classes_, estimator.n_features_in_ = classes, len(model.scaler.terms)
        return estimator

    if model.family is not OVR:
        # Scikit-learn keeps one row for two classes, whatever the model.
        return fitted(rows[1:] - rows[:1] if len(rows) == 2 else rows, labels)
    each = OneVsRestClassifier(LogisticRegression())
    each.estimators_ = [fitted(row[None], np.arange(2)) for row in rows]
    each.classes_, each.n_features_in_ = labels, len(model.scaler.terms)
    # Only its kind is looked at. "Binary" would make it use the first row alone.
    each.label_binarizer_ = LabelBinarizer().fit(range(3))
    each.label_binarizer_.classes_ = labels
    return each
