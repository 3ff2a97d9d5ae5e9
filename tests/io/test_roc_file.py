"""The ROC curve as a CSV file, against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_curve

import lrviz
from tests.cases import blobs


def exported(run, path, panel):
    run.export(path / f"{panel}.csv", panel=panel)
    return pd.read_csv(path / f"{panel}.csv", dtype={"class": str, "label": str})


@pytest.mark.parametrize("holdout", [0, 0.3])
@pytest.mark.parametrize("has_counts", [False, True])
@pytest.mark.parametrize(("class_count", "model"), [(2, None), (3, "softmax"), (3, "ovr")])
def test_the_rows_are_those_of_scikit_learn(tmp_path, class_count, model, has_counts, holdout):
    X, y = blobs(class_count)
    counts = np.arange(len(y)) % 4 + 1 if has_counts else None
    data = lrviz.Dataset(X.round(), y, counts=counts)  # Rounding makes ties.
    run = lrviz.train(data, steps=30, holdout=holdout, **({"model": model} if model else {}))
    points, curves = exported(run, tmp_path, "data"), exported(run, tmp_path, "roc")
    cases = points["held_out"] if holdout else points.get("count")
    assert curves["class"].unique().tolist() == (["1"] if class_count == 2 else ["0", "1", "2"])
    assert set(curves["held_out"]) == {int(holdout > 0)}
    for name, curve in curves.groupby("class"):
        p = points[f"sigmoid({name})" if model == "ovr" else f"p({name})"]
        expected = roc_curve(
            points["label"] == name, p, sample_weight=cases, drop_intermediate=False
        )
        found = curve[["false_positive_rate", "true_positive_rate", "threshold"]]
        np.testing.assert_allclose(found.T, expected, atol=1e-12)
        np.testing.assert_allclose(1 / (1 + np.exp(-curve["log_odds"][1:])), expected[2][1:])


def test_a_class_name_is_not_a_formula(tmp_path):
    X, y = blobs(2)
    run = lrviz.train(lrviz.Dataset(X, np.array(["1st", "=A1"])[y], classes=["1st", "=A1"]))
    assert set(exported(run, tmp_path, "roc")["class"]) == {"'=A1"}


def test_a_test_set_of_one_class_has_no_curve(tmp_path):
    data = lrviz.Dataset(*blobs(2, 12))
    runs = (lrviz.train(data, steps=1, holdout=0.1, seed=seed) for seed in range(20))
    run = next(each for each in runs if exported(each, tmp_path, "data")["held_out"].sum() == 1)
    with pytest.raises(lrviz.LrvizError, match="no ROC curve"):
        exported(run, tmp_path, "roc")
