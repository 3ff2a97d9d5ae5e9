"""“Separable” and “converged” are said only when they are true.

The oracles get well-scaled data. lrviz gets the same data in other units, which changes neither
the separation nor the lowest loss.
"""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.special import expit

import lrviz
from lrviz.core.checks.design import robust_design
from lrviz.core.checks.separation import find_separation
from lrviz.core.families import OVR, SOFTMAX
from lrviz.core.scaling import FeatureMap
from lrviz.training import train as train_module
from lrviz.training.analysis.frame import take_frame
from lrviz.training.exported_model import model_to_export
from lrviz.training.history.run import TrainingRun
from lrviz.training.settings import Settings
from tests.cases import blobs, dataset_of
from tests.oracles import (
    lowest_loss_by_statsmodels,
    polynomial_terms,
    separation_by_linear_programming,
)

# These tests read the same messages from `run.warnings`.
pytestmark = pytest.mark.filterwarnings("ignore:Not converged", "ignore:.*no finite optimum")


@pytest.fixture(autouse=True)
def short_runs(monkeypatch):
    """Runs that converge need fewer steps than this. The others would only take time."""
    monkeypatch.setattr(train_module, "DEFAULT_EXACT_STEPS", 60)


OPTIMIZERS = st.sampled_from(["exact", "newton"])
SEEDS = st.integers(0, 10**6)
SCALES = st.sampled_from([1e-9, 1e-3, 0.1, 1, 300, 1e9])
# In units of the spread.
OFFSETS = st.sampled_from([0, 7, -400, 1e5])
UNITS = st.tuples(SCALES, SCALES, OFFSETS, OFFSETS)


def in_units(X, units):
    return (X + units[2:]) * units[:2]


def separation(family, X, labels, degree=1):
    design = robust_design(X, FeatureMap.identity(X.shape[1], degree), has_bias=True)
    return find_separation(family, design, labels)


def train(X, y, **options):
    return lrviz.train(lrviz.Dataset(X, y, as_is="suspect-missing"), **options)


def codes(run):
    return [warning["code"] for warning in run.warnings]


def logistic_data(seed, size=300):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(size, 2))
    return X, (rng.random(size) < expit(X @ (1.3, -1) + 0.4)).astype(int)


@given(
    rows=st.lists(st.tuples(*3 * [st.integers(0, 3)]), min_size=2, max_size=24),
    units=UNITS,
    degree=st.integers(1, 3),
)
def test_separation_with_ties_agrees_with_linear_programming(rows, units, degree):
    X, labels = np.array(rows)[:, :2], np.array(rows)[:, 2]
    assume(len(set(labels)) > 1)
    terms = polynomial_terms(X - 1.5, degree)
    expected = separation_by_linear_programming(terms, labels)
    assert separation(SOFTMAX, in_units(X, units), labels, degree) == expected
    each = [separation_by_linear_programming(terms, (labels == k).astype(int)) for k in set(labels)]
    assert bool(separation(OVR, in_units(X, units), labels, degree)) == any(each)


@given(
    seed=SEEDS,
    units=UNITS,
    degree=st.integers(1, 5),
    class_count=st.integers(2, 3),
    size=st.sampled_from([12, 40, 150]),
    standardize=st.sampled_from([None, True, False]),
    optimizer=OPTIMIZERS,
)
def test_both_claims_hold_in_any_units(
    seed, units, degree, class_count, size, standardize, optimizer
):
    X, y = blobs(class_count, size, seed)
    terms = polynomial_terms(X, degree)
    run = train(in_units(X, units), y, degree=degree, standardize=standardize, optimizer=optimizer)
    is_separable = separation_by_linear_programming(terms, y) is not None
    assert ("separable" in codes(run)) == is_separable
    if run.status == "converged":
        assert not is_separable
        assert not run.loss_at(run.steps) > lowest_loss_by_statsmodels(terms, y) + 1e-6
    elif standardize and degree <= 2:
        assert is_separable


@given(seed=SEEDS, decimals=st.integers(1, 17))
def test_a_rounded_copy_of_a_feature_is_no_separation(seed, decimals):
    X, y = logistic_data(seed, 100)
    kilometres = (50 + 10 * X[:, 0]).round(1)
    miles = (kilometres / 1.609344).round(decimals)
    run = train(np.column_stack([kilometres, miles]), y)
    assert "separable" not in codes(run)
    if not 6 < decimals < 15:
        assert run.status == "converged"
    if run.status == "converged":
        # With 13 decimals or more, what is left over is floating-point rounding.
        columns = [kilometres, miles - kilometres / 1.609344][: 2 if decimals < 12 else 1]
        assert run.loss_at(run.steps) < lowest_loss_by_statsmodels(np.transpose(columns), y) + 1e-6


@given(
    seed=SEEDS,
    outlier=st.sampled_from([1e4, 1e7, 999999999, 1e12, 1e18, 1e60]),
    standardize=st.sampled_from([None, False]),
    model=st.sampled_from(["binary", "softmax", "ovr"]),
    size=st.sampled_from([120, 120, 4000]),
)
def test_one_huge_value_gives_the_true_fit_or_no_claim(seed, outlier, standardize, model, size):
    X, y = logistic_data(seed, size)
    best = lowest_loss_by_statsmodels(X[1:], y[1:]) * (len(y) - 1) / len(y)
    X[0, 0], y[0] = outlier, 1
    run = train(X, y, standardize=standardize, model=model)
    assert "separable" not in codes(run)
    if outlier <= 1e9:
        assert run.status == "converged"
    if run.status == "converged":
        models = 2 if model == "ovr" else 1
        assert run.loss_at(run.steps) / models == pytest.approx(best, abs=1e-6)


def test_newton_goes_on_past_a_small_gradient_until_it_has_converged():
    X, y = logistic_data(0)
    clean = train(X[1:], y[1:])
    X[0, 0], y[0] = 999999999, 1
    run = train(X, y)
    assert (run.status, run.warnings) == ("converged", [])
    assert run.model.weights == pytest.approx(clean.model.weights, abs=1e-5)


@pytest.mark.parametrize("options", [{}, {"l1": 1e-15}, {"l2": 1e-30}, {"loss": "mse"}])
def test_a_tiny_feature_has_a_tiny_gradient_and_has_not_converged(options):
    x = 1e-10 * np.array([1, 2, 3, 4, 5, 6])
    run = train(x, [0, 0, 1, 0, 1, 1], optimizer="gd", standardize=False, **options)
    assert (run.steps, run.status, codes(run)) == (0, "finished", ["not-converged"])


def test_the_window_makes_the_same_claims():
    X, y = logistic_data(0)
    X[0, 0], y[0] = 1e18, 1
    run = train(X, y, optimizer="newton", steps=120)._run
    assert take_frame(run).diagnosis.code == "not-converged"


def test_one_point_in_many_decides():
    X = np.random.default_rng(0).normal(size=(50_000, 2))
    labels = (X @ (1, 2) > 0.3).astype(int)
    assert separation(SOFTMAX, X, labels) == "complete"
    X[0], labels[0] = (0.1, 0.099), 1
    assert separation(SOFTMAX, X, labels) is None


@pytest.mark.parametrize(("gap", "kind"), [(1e-9, "complete"), (0, "partial"), (-1e-9, None)])
def test_the_narrowest_gap_is_told_from_the_narrowest_overlap(gap, kind):
    X = np.array([[0], [1], [1 + gap], [2]])
    assert separation(SOFTMAX, X, np.array([0, 0, 1, 1])) == kind


@pytest.mark.parametrize("options", [{}, {"l2": 0.1}, {"model": "ovr"}, {"optimizer": "adam"}])
def test_a_class_that_is_all_held_out_is_named(options):
    with pytest.warns(UserWarning, match="no training points"):
        run = train(range(1, 11), list("ababcbabac"), holdout=0.2, **options)
    assert run.status == "finished"
    assert "overfitting" not in codes(run)
    assert codes(run)[0] == "empty-class"
    assert "“c” has no training points" in run.warnings[0]["message"]
    assert take_frame(run._run).diagnosis.code == "empty-class"


def test_no_bias_says_when_it_holds_only_for_centred_features():
    centred = train([10, 20, 30, 40, 50, 60], [0, 0, 1, 0, 1, 1], bias=False, standardize=True)
    assert centred.model.bias == pytest.approx(-4.249, abs=1e-3)
    assert codes(centred) == ["centred-origin"]


@pytest.mark.parametrize(
    ("init", "status"),
    [
        ((-40, 10), "finished"),
        ((0, 50), "finished"),
        ((0, 900), "finished"),
        ("zeros", "converged"),
    ],
)
def test_a_plateau_of_squared_error_is_not_convergence(init, status):
    data = lrviz.Dataset([1, 2, 3, 4, 5, 6], [0, 1, 0, 1, 0, 1])
    run = lrviz.train(data, loss="mse", init=init, learning_rate=1)
    assert run.status == status
    assert ("not-converged" in [each["code"] for each in run.warnings]) == (status == "finished")


def test_exported_weights_name_a_penalty_that_earlier_steps_had():
    dataset = dataset_of(*blobs(2))
    run = TrainingRun(dataset, Settings(l2=0.1))
    run.advance()
    run.apply_edit(dataset, Settings())
    assert model_to_export(run).note == "earlier L2 penalty 0.1"
    assert model_to_export(run.at(0)).note == "L2 penalty 0.1"
