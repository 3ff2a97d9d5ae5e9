import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.utils.class_weight import compute_sample_weight

import lrviz
from tests.cases import blobs, trained_frame, ward_table, written_out


def rare(class_count):
    X, y = blobs(class_count, 300)
    kept = (y != 1) | (np.arange(300) < 50)
    return X[kept], y[kept]


@pytest.mark.parametrize("class_count", [2, 3])
@pytest.mark.parametrize("l2", [0, 0.05])
def test_balanced_weights_match_scikit_learn(class_count, l2):
    X, y = rare(class_count)
    run = lrviz.train(lrviz.Dataset(X, y), optimizer="newton", class_weight="balanced", l2=l2)
    strength = 1 / (l2 * len(y)) if l2 else np.inf
    oracle = LogisticRegression(C=strength, class_weight="balanced", tol=1e-10, max_iter=1000).fit(
        X, y
    )
    p = oracle.predict_proba(X)
    assert np.allclose(run.model.predict_proba(X), p, atol=1e-5)
    assert np.allclose(clone(run.model.to_sklearn()).fit(X, y).predict_proba(X), p, atol=1e-5)
    assert run.status == "converged" and run.coefficients[0]["std_error"] is None
    if not l2:
        weighted = log_loss(y, p, sample_weight=compute_sample_weight("balanced", y))
        assert run.loss_at(run.steps) == pytest.approx(weighted)


def test_one_vs_rest_gives_every_binary_model_the_same_weights():
    X, y = rare(3)
    run = lrviz.train(lrviz.Dataset(X, y), model="ovr", optimizer="newton", class_weight="balanced")
    oracle = LogisticRegression(C=np.inf, tol=1e-10).fit(
        X, y == 1, compute_sample_weight("balanced", y)
    )
    assert np.allclose(run.model.weights[1], oracle.coef_[0], atol=1e-5)


def test_an_sgd_step_is_scaled_by_the_weight_of_its_class():
    data = lrviz.Dataset([2, 1, 3, 4], [1, 0, 0, 0])
    run = lrviz.train(data, optimizer="sgd", shuffle=False, steps=1, class_weight="balanced")
    assert run.model.weights.item() == pytest.approx(0.1 * 2 * 0.5 * 2)  # α × weight × error × x


@pytest.mark.parametrize("optimizer", ["gd", "minibatch"])
def test_counts_weigh_as_cases_do_and_the_log_loss_is_unweighted(optimizer):
    options = {"optimizer": optimizer, "class_weight": "balanced", "holdout": 0.2}
    counted, written = (
        trained_frame(each, 9, **options) for each in (ward_table(), written_out(ward_table()))
    )
    assert np.allclose(counted.state.parameters, written.state.parameters)
    assert counted.fit.held_out_loss == pytest.approx(written.fit.held_out_loss)
    model, training = written.fit.model, written.problem.training
    p = model.family.probabilities(model.scores(training.X)).T
    assert counted.fit.log_loss == pytest.approx(log_loss(training.labels, p))


def test_a_weighted_run_reopens(tmp_path):
    run = lrviz.train(lrviz.Dataset(*rare(2)), steps=20, class_weight="balanced")
    run.save(tmp_path / "a.lrviz")
    assert lrviz.load_run(tmp_path / "a.lrviz").loss_at(7) == run.loss_at(7)


def test_another_class_weight_is_refused():
    with pytest.raises(lrviz.LrvizError, match="class_weight"):
        lrviz.train(lrviz.Dataset(*rare(2)), class_weight={0: 1, 1: 5})
