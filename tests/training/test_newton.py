import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

import lrviz
from tests.cases import SIX_FIT, SIX_LOSS, SIX_X, SIX_Y, blobs


def newton(X, y, **options):
    return lrviz.train(lrviz.Dataset(X, y), optimizer="newton", **options)


def codes(run):
    return [warning["code"] for warning in run.warnings]


@pytest.mark.parametrize(("class_count", "model"), [(2, "binary"), (3, "ovr"), (5, "softmax")])
@pytest.mark.parametrize("l2", [0, 0.1])
def test_exact_fit_in_a_few_steps(class_count, model, l2):
    X, y = blobs(class_count, 200)
    run = newton(X, y, model=model, l2=l2)
    oracle = LogisticRegression(C=1 / (l2 * len(y)) if l2 else np.inf, tol=1e-12, max_iter=9999)
    oracle = (OneVsRestClassifier(oracle) if model == "ovr" else oracle).fit(X, y)
    assert (run.status, run.warnings) == ("converged", [])
    assert run.steps <= 7
    assert run.model.decision_function(X) == pytest.approx(oracle.decision_function(X), abs=1e-5)


def test_first_step_by_hand():
    # At w = 0 the Hessian is mean[xxᵀ] / 4, so the step is 4 × the least-squares fit of y − ½.
    model = newton(SIX_X, SIX_Y, steps=1).model
    assert [*model.weights[0], *model.bias] == pytest.approx([4 / 3, 0, -2 / 3])


@pytest.mark.parametrize("second", [SIX_X[:, 0], np.full(6, 7.0), np.zeros(6)])
@pytest.mark.parametrize("model", ["binary", "softmax"])
@pytest.mark.parametrize("standardize", [True, False])
def test_singular_hessians(second, model, standardize):
    run = newton(
        np.column_stack([SIX_X[:, 0], second]), SIX_Y, model=model, standardize=standardize
    )
    assert run.status == "converged"
    assert [warning["code"] for warning in run.warnings] == ["collinear"]
    assert run.loss_at(run.steps) == pytest.approx(SIX_LOSS, abs=1e-6)


@given(
    model=st.sampled_from(["ovr", "softmax"]),
    size=st.sampled_from([1, 10, 100, 1e4, 1e9]),
    seed=st.integers(0, 99),
)
def test_any_start_goes_downhill_to_the_same_minimum(model, size, seed):
    X, y = blobs(3, 40)
    start = size * np.random.default_rng(seed).normal(size=9)
    run, from_zero = newton(X, y, model=model, init=start), newton(X, y, model=model)
    losses = [run.loss_at(step) for step in range(run.steps + 1)]
    assert (np.diff(losses) <= 1e-12).all()
    assert losses[-1] == pytest.approx(from_zero.loss_at(from_zero.steps), abs=1e-6)


def test_unscaled_features_of_very_different_sizes():
    model = newton(SIX_X * (1e5, 1e-6), SIX_Y, standardize=False).model
    assert [1e5 * model.weights[0, 0], *model.bias] == pytest.approx(SIX_FIT[::2])


@pytest.mark.parametrize(
    ("x", "y", "kind"),
    [
        ([0, 1, 2, 3], "0011", "completely"),
        ([0, 1, 1, 2], "0011", "partly"),
        ([0, 1, 0, 1, 5, 6], "aabbcc", "partly"),
    ],
)
@pytest.mark.parametrize(
    "options",
    [
        {"optimizer": "newton"},
        {"optimizer": "newton", "steps": 200, "model": "ovr"},
        {"optimizer": "newton", "steps": 200, "model": "softmax"},
        {"steps": 10},
    ],
)
@pytest.mark.filterwarnings("ignore:.*no finite optimum")
def test_separation_is_reported_with_finite_numbers(x, y, kind, options):
    data = lrviz.Dataset(x, list(y))
    run = lrviz.train(data, **options)
    assert (run.status, codes(run)) == ("finished", ["separable"])
    assert kind in run.warnings[0]["message"]
    assert "no finite optimum" in run.warnings[0]["message"]
    assert np.abs(run.model.weights).max() < 1000
    assert codes(lrviz.train(data, l2=0.01, **options)) == []
