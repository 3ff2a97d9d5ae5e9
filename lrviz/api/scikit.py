"""A model as a fitted scikit-learn classifier."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lrviz.api.new_points import PointReader
from lrviz.core.arrays import Floats
from lrviz.core.errors import LrvizError
from lrviz.core.families import BINARY, OVR, SOFTMAX
from lrviz.core.model import LinearModel
from lrviz.io.expressions.definitions import input_names

# With these, fitting a clone converges as closely as lrviz does.
STOPPING = {"tol": 1e-8, "max_iter": 10_000}


def as_estimator(reader: PointReader, labels: NDArray[Any]) -> Any:
    """Return a fitted estimator. It checks the column names of a data frame, if they are known."""
    try:
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures, StandardScaler
    except ImportError as error:
        raise LrvizError("to_sklearn needs scikit-learn: pip install scikit-learn") from error
    model, columns = reader.model, reader.expected_columns
    feature_map = model.feature_map
    inputs = input_names(model)
    if not feature_map.schema.is_polynomial or inputs != list(model.feature_names):
        first = FunctionTransformer(reader.terms)
        first.n_features_in_ = len(inputs)
        estimator = make_pipeline(first, _classifier(model, model.parameters, labels, 1.0))
    elif _needs_scaler(model):
        is_scaled = bool((feature_map.scale != 1).any())
        first = _taking_weights(StandardScaler(with_mean=feature_map.active, with_std=is_scaled))
        first.fit(feature_map.centre[None])
        first.scale_, first.var_ = feature_map.scale.copy(), feature_map.scale**2
        terms = PolynomialFeatures(feature_map.degree, include_bias=False)
        terms.fit(feature_map.centre[None])
        estimator = make_pipeline(first, terms, _classifier(model, model.parameters, labels, 1.0))
    else:
        scale = float(feature_map.scale[0])
        first = estimator = _classifier(model, model.user_parameters, labels, scale)
    if columns:
        for each in (first, *getattr(first, "estimators_", ())):
            each.feature_names_in_ = np.array(columns, dtype=object)
    return (
        estimator
        if model.threshold == LinearModel.threshold
        else _at_threshold(estimator, model.threshold, labels[1])
    )


def _at_threshold(estimator: Any, threshold: float, positive: object) -> Any:
    from sklearn.model_selection import FixedThresholdClassifier

    wrapper = FixedThresholdClassifier(estimator, threshold=threshold, pos_label=positive)
    wrapper.estimator_ = estimator
    for name in ("n_features_in_", "feature_names_in_"):
        if hasattr(estimator, name):
            setattr(wrapper, name, getattr(estimator, name))
    return wrapper


def _needs_scaler(model: LinearModel) -> bool:
    """Whether a classifier on the user's features would predict or fit differently."""
    feature_map, info = model.feature_map, model.training
    if feature_map.degree > 1 or not model.agrees_with(model.in_user_units()):
        return True
    if info is None:
        return False
    # The penalty acts on the scaled weights, and one C can make up for only one scale.
    has_unequal_penalties = (info.l1 or info.l2) and len(set(feature_map.scale)) > 1
    return bool(has_unequal_penalties or (not info.has_bias and feature_map.centre.any()))


def _taking_weights(step: Any) -> Any:
    """Make a Pipeline or OneVsRestClassifier pass `sample_weight` on, if routing is enabled."""
    from sklearn import config_context

    with config_context(enable_metadata_routing=True):
        return step.set_fit_request(sample_weight=True)


def _unfitted(model: LinearModel, scale: float) -> Any:
    """Return a LogisticRegression with the model's objective, for weights divided by `scale`.

    lrviz minimises the mean loss plus the penalty, while scikit-learn minimises C times the summed
    loss plus a penalty of strength 1.
    """
    from sklearn.linear_model import LogisticRegression

    info = model.training
    if info is None:
        return _taking_weights(LogisticRegression(C=math.inf, **STOPPING))
    l1, l2 = info.l1 * scale, info.l2 * scale**2
    if model.family is SOFTMAX and len(model.classes) == 2:
        l2 /= 2  # The rows w/2 and −w/2 become the one row w.
    strength = (l1 + l2) * info.point_count
    estimator = LogisticRegression(
        C=1 / strength if strength else math.inf, fit_intercept=info.has_bias, **STOPPING
    )
    if info.is_balanced:
        estimator.set_params(class_weight="balanced")
    if l1:
        estimator.set_params(solver="saga", l1_ratio=l1 / (l1 + l2))
        if estimator.get_params().get("penalty") == "l2":  # Before scikit-learn 1.8.
            estimator.set_params(penalty="elasticnet")
    return _taking_weights(estimator)


def _sorted_order(labels: NDArray[Any]) -> list[int]:
    """Return the order that sorts the labels. Scikit-learn's scorers need sorted `classes_`."""
    try:
        return labels.argsort().tolist()
    except TypeError:  # A mixture of numbers and strings.
        return labels.astype(str).argsort().tolist()


def _classifier(model: LinearModel, rows: Floats, labels: NDArray[Any], scale: float) -> Any:
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.preprocessing import LabelBinarizer

    def fitted(rows: Floats, classes: NDArray[Any]) -> Any:
        estimator = _unfitted(model, scale)
        estimator.coef_, estimator.intercept_ = rows[:, :-1].copy(), rows[:, -1].copy()
        estimator.classes_, estimator.n_features_in_ = classes, len(model.feature_map.terms)
        return estimator

    order = _sorted_order(labels)
    labels = labels[order]
    if model.family is BINARY:
        return fitted(rows if order == [0, 1] else -rows, labels)
    rows = rows[order]
    if model.family is not OVR:
        # Scikit-learn keeps one row for two classes, whatever the model.
        return fitted(rows[1:] - rows[:1] if len(rows) == 2 else rows, labels)
    if len(rows) == 2 and np.allclose(rows[0], -rows[1], rtol=1e-9, atol=1e-12 * abs(rows).max()):
        rows = rows[1:]
    ovr = OneVsRestClassifier(_unfitted(model, scale))
    ovr.estimators_ = [fitted(row[None], np.arange(2)) for row in rows]
    ovr.classes_, ovr.n_features_in_ = labels, len(model.feature_map.terms)
    # Fitting sets the binarizer's target type: "binary" for one row, and "multiclass" for more.
    ovr.label_binarizer_ = LabelBinarizer().fit(range(2 if len(rows) == 1 else 3))
    ovr.label_binarizer_.classes_ = labels
    return ovr
