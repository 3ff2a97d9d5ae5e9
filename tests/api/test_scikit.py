"""The estimator from `to_sklearn` works with scikit-learn's own tools."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.metrics import get_scorer, roc_auc_score

import lrviz
from tests.cases import FIXTURES, blobs


@pytest.mark.parametrize("model", ["binary", "softmax", "ovr"])
@pytest.mark.parametrize("degree", [1, 2])
def test_scorers_agree_with_lrviz_when_its_class_order_is_not_sorted(model, degree):
    X, y = blobs(2)
    frame, labels = pd.DataFrame(X, columns=["u", "v"]), [["no", "Yes"][k] for k in y]
    run = lrviz.train(lrviz.Dataset(frame, labels), model=model, degree=degree, optimizer="newton")
    estimator = run.model.to_sklearn()
    loss = run.loss_at(run.steps) / (2 if model == "ovr" else 1)
    assert -get_scorer("neg_log_loss")(estimator, frame, labels) == pytest.approx(loss)
    area = roc_auc_score(y, run.model.predict_proba(X)[:, 1])
    assert get_scorer("roc_auc")(estimator, frame, labels) == pytest.approx(area)
    with pytest.raises(ValueError, match="feature names"):
        estimator.predict(frame[["v", "u"]])


@pytest.mark.parametrize(("l2", "slope"), [(0, 1.214), (0.5, 0.502)])
def test_a_refitted_clone_has_the_same_slope(tmp_path, l2, slope):
    X, y = [[1], [2], [3], [4], [5], [6]], [0, 0, 1, 0, 1, 1]
    lrviz.train(lrviz.Dataset(X, y), optimizer="newton", l2=l2).model.save(tmp_path / "w.json")
    estimator = lrviz.load_model(tmp_path / "w.json").to_sklearn()
    assert clone(estimator).fit(X, y).coef_.item() == pytest.approx(slope, abs=1e-3)


@pytest.mark.parametrize(
    ("class_count", "features", "options"),
    [
        (2, 2, {"model": "softmax"}),
        (3, 2, {"model": "softmax"}),
        (3, 2, {"model": "ovr"}),
        (2, 2, {"bias": False}),
        (2, 1, {"standardize": True}),
        (2, 2, {"standardize": True}),
        (3, 2, {"standardize": True, "model": "ovr"}),
        (2, 1, {"standardize": True, "bias": False}),
        (2, 2, {"standardize": "centre", "bias": False, "l2": 0}),
        (2, 2, {"degree": 2}),
        (2, 2, {"degree": 3, "standardize": True}),
        (2, 2, {"degree": 2, "standardize": "centre"}),
        (2, 2, {"optimizer": "gd", "learning_rate": 0.5, "l1": 0.05}),
        (2, 1, {"optimizer": "gd", "learning_rate": 0.5, "l1": 0.05, "l2": 0, "standardize": True}),
    ],
    ids=str,
)
def test_a_refitted_clone_has_the_same_penalty(class_count, features, options):
    X, y = blobs(class_count)
    X = (X * (2, 0.7) + 1)[:, :features]
    model = lrviz.train(lrviz.Dataset(X, y), **{"optimizer": "newton", "l2": 0.3, **options}).model
    refitted = clone(model.to_sklearn()).fit(X, y)
    assert refitted.predict_proba(X) == pytest.approx(model.predict_proba(X), abs=1e-4)


def table():
    X, y = blobs(3)
    frame = pd.DataFrame(X * (30, 1) + 9, columns=["age", "dose"])
    return frame.assign(ward=["east", "west"] * 45), y


KINDS = [
    (["age"], {}, {}),
    (["age", "dose"], {}, {}),
    (["age", "dose"], {}, {"degree": 2}),
    (["age", "dose"], {"interaction": ("age", "dose")}, {}),
    (["ward", "age"], {}, {"class_weight": "balanced"}),
]


@pytest.mark.parametrize("model", ["softmax", "ovr"])
@pytest.mark.parametrize(("columns", "terms", "options"), KINDS, ids=str)
def test_every_estimator_knows_its_columns_and_takes_counts(model, columns, terms, options):
    (frame, y), counts = table(), np.arange(90) % 4 + 1
    frame = frame[columns]
    data = lrviz.Dataset(frame, y, counts=counts, **terms)
    # One-vs-rest balances each class against the rest in scikit-learn, but not in lrviz.
    options = {**options, "class_weight": None} if model == "ovr" else options
    fitted = lrviz.train(data, model=model, optimizer="newton", l2=0.1, **options).model
    estimator = fitted.to_sklearn()
    with config_context(enable_metadata_routing=True):
        refitted = clone(estimator).fit(frame, y, sample_weight=counts)
    for each in (estimator, refitted):
        assert (each.feature_names_in_.tolist(), each.n_features_in_) == (columns, len(columns))
        assert each.predict_proba(frame) == pytest.approx(fitted.predict_proba(frame), abs=1e-4)


def test_a_pipeline_from_an_array_has_no_names():
    frame, y = table()
    estimator = lrviz.train(lrviz.Dataset(frame.to_numpy(), y), steps=1).model.to_sklearn()
    assert (estimator.n_features_in_, hasattr(estimator, "feature_names_in_")) == (3, False)


def test_the_first_step_of_a_pipeline_that_version_0_1_pickled_still_works():
    terms = pickle.loads((FIXTURES / "pipeline-step-0.1.pickle").read_bytes())
    # Its training data had the ages 30, 35, …, 65.
    expected = np.array([[0, 1], [10 / np.arange(30, 70, 5).std(), 0]])
    assert terms(pd.DataFrame({"ward": ["b", "a"], "age": [47.5, 57.5]})) == pytest.approx(expected)
