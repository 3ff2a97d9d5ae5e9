"""The estimator from `to_sklearn` works with scikit-learn's own tools."""

import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import get_scorer, roc_auc_score

import lrviz
from tests.cases import blobs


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
    X = 2 * X[:, :features]
    model = lrviz.train(lrviz.Dataset(X, y), **{"optimizer": "newton", "l2": 0.3, **options}).model
    refitted = clone(model.to_sklearn()).fit(X, y)
    assert refitted.predict_proba(X) == pytest.approx(model.predict_proba(X), abs=1e-4)
