"""Coefficient tables, deviances and their warnings, against statsmodels."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from lrviz.core.data.dataset import LabelledData
from lrviz.training.analysis.frame import frame_of, take_frame
from lrviz.training.analysis.inference import inference_of
from lrviz.training.history.experiment import Experiment
from lrviz.training.live.frame_builder import FrameBuilder
from lrviz.training.problem import LARGE
from lrviz.training.settings import Settings
from lrviz.training.train import train_to_end
from tests.cases import ward_table, written_out


def fitted(dataset, steps=None, **options):
    run, result = train_to_end(dataset, Settings(**{"optimizer": "newton", **options}), steps)
    return inference_of(take_frame(run)), {each.code: each.message for each in result.warnings}


def design(X):
    return np.column_stack([np.ones(len(X)), X[:, 0], X[:, 1] == 1, X[:, 1] == 2, X[:, 2]])


def table(rows):
    return np.array([row[2:8] for row in rows])


def oracle_table(fit):
    columns = [each.T.ravel() for each in (fit.params, fit.bse, fit.tvalues, fit.pvalues)]
    return np.column_stack([*columns, fit.conf_int().reshape(-1, 2)])


@pytest.mark.parametrize("options", [{}, {"standardize": False}, {"holdout": 0.3}])
@pytest.mark.parametrize(("classes", "model"), [(2, sm.Logit), (3, sm.MNLogit)])
def test_the_table_and_the_deviances_match_statsmodels(classes, model, options):
    inference, warnings = fitted(ward_table(classes), **options)
    cases = written_out(inference.fit.problem.training)
    oracle = model(cases.labels, design(cases.X)).fit(disp=0)
    assert inference.reason is None
    assert "collinear" not in warnings
    assert table(inference.coefficients) == pytest.approx(oracle_table(oracle), rel=1e-5)
    totals = inference.deviance, inference.null_deviance, inference.aic
    assert totals == pytest.approx((-2 * oracle.llf, -2 * oracle.llnull, oracle.aic))
    terms = ["intercept", "age", "ward[north]", "ward[west]", "dose"]
    assert [row[:2] for row in inference.coefficients] == [
        (name, term) for name in "bc"[: classes - 1] for term in terms
    ]


def test_gradient_descent_on_many_points_reuses_standard_errors_until_the_weights_move():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((LARGE + 1, 3))
    labels = (X @ (1, -0.5, 0) + rng.logistic(size=len(X)) > 0).astype(int)
    dataset = LabelledData.of(X, labels, ("a", "b"))
    run, _ = train_to_end(dataset, Settings(learning_rate=1), 120)
    builder, runs, weights = FrameBuilder(), Experiment((run,)), run.state.parameters
    run.problem.checks.run_all()
    first = inference_of(builder.frame(runs, is_playing=True))
    run.advance()
    later = inference_of(builder.frame(runs, is_playing=True))
    assert first.root is not None
    assert not np.array_equal(weights, run.state.parameters)
    assert later.root is first.root
    oracle = sm.Logit(labels, sm.add_constant(X)).fit(disp=0)
    assert table(later.coefficients)[:, 1] == pytest.approx(oracle.bse, rel=1e-5)
    assert not run.problem.checks.is_minimum(weights + 0.01)


def test_one_vs_rest_is_a_binary_fit_for_each_class():
    inference, _ = fitted(ward_table(3), model="ovr")
    cases = written_out(ward_table(3))
    for index in range(3):
        oracle = sm.Logit(cases.labels == index, design(cases.X)).fit(disp=0)
        found = table(inference.coefficients_of(index))
        assert found == pytest.approx(oracle_table(oracle), rel=1e-5)
    assert inference.deviance is inference.null_deviance is inference.aic is None


def test_with_no_bias_there_is_no_intercept():
    inference, warnings = fitted(ward_table(features=1), bias=False)
    cases = written_out(ward_table(features=1))
    oracle = sm.Logit(cases.labels, cases.X).fit(disp=0)
    assert (inference.fit.model.feature_map.active, warnings) == (True, {})
    assert table(inference.coefficients) == pytest.approx(oracle_table(oracle), rel=1e-5)
    assert inference.aic == pytest.approx(oracle.aic)


def test_the_grouped_fit_matches_a_binomial_glm():
    dose = np.array([0.0, 1, 1, 2, 3, 4, 5])
    dead, alive = np.array([0, 2, 3, 0, 6, 9, 8]), np.array([9, 7, 8, 0, 4, 2, 0])
    inference, _ = fitted(LabelledData.of_successes(dose[:, None], dead, alive).as_measured())
    used = dead + alive > 0
    counts, X = np.column_stack([dead, alive])[used], sm.add_constant(dose[used])
    oracle = sm.GLM(counts, X, sm.families.Binomial()).fit(tol=1e-12)
    assert inference.grouped == pytest.approx((oracle.deviance, oracle.df_resid, oracle.aic))
    assert table(inference.coefficients) == pytest.approx(oracle_table(oracle), rel=1e-5)


@pytest.mark.parametrize(("offset", "standardize"), [(0, True), (1e5, False)])
def test_the_error_of_a_score_does_not_depend_on_the_origin(offset, standardize):
    cases, shift = written_out(ward_table()), np.array([offset, 0, 0])
    moved = cases.with_points(replace(cases.points, X=cases.X + shift))
    inference, _ = fitted(moved, standardize=standardize)
    covariance = sm.Logit(cases.labels, design(cases.X)).fit(disp=0).cov_params()
    at = np.array([[10.0, 0, 1], [55, 2, 3]])
    expected = np.sqrt(np.diag(design(at) @ covariance @ design(at).T))
    assert inference.score_errors(at + shift) == pytest.approx(expected, rel=1e-5)


def test_powers_have_no_odds_ratio_but_levels_and_interactions_do():
    def with_ratio(inference):
        return [row.term for row in inference.coefficients if row.odds_ratio]

    assert with_ratio(fitted(ward_table(), degree=2)[0]) == ["ward[north]", "ward[west]"]
    assert with_ratio(fitted(ward_table(interactions=((0, 2),)))[0])[-2:] == ["dose", "age*dose"]


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ({"l2": 0.1}, "penalty"),
        ({"loss": "mse", "optimizer": "gd", "steps": 5}, "squared error"),
        ({"steps": 1}, "not reached"),
    ],
)
def test_no_standard_errors_where_they_are_not_valid(options, word):
    inference, _ = fitted(ward_table(), **options)
    assert word in inference.reason
    assert {value for row in inference.coefficients for value in row[3:8]} == {None}


def test_collinear_terms_are_named_and_not_counted_twice():
    cases = written_out(ward_table())
    X = np.column_stack([cases.X[:, [0, 2]], 12 * cases.X[:, 0] + 6])
    names = "years", "dose", "months"
    inference, warnings = fitted(LabelledData.of(X, cases.labels, cases.classes, names))
    assert "“years” and “months” are collinear" in warnings["collinear"]
    oracle = sm.Logit(cases.labels, sm.add_constant(X[:, :2])).fit(disp=0)
    assert inference.aic == pytest.approx(oracle.aic)


@pytest.mark.parametrize(("level", "label"), [(0, 0), (2, 1)])
def test_a_level_that_lacks_a_class_is_named(level, label):
    dataset = ward_table()
    slots = np.where(dataset.X[:, 1] == level, label, dataset.labels)
    inference, warnings = fitted(dataset.with_points(replace(dataset.points, slots=slots)))
    name, missing = ("east", "north", "west")[level], "ab"[1 - label]
    assert f"“{name}” of “ward” has no training case of class “{missing}”" in warnings["separable"]
    assert "separable" in inference.reason


def test_a_frame_of_the_window_never_starts_a_slow_check():
    exact, _ = fitted(ward_table())
    start = tuple(exact.fit.model.parameters.ravel().tolist())
    run, _ = train_to_end(ward_table(), Settings(init=start), steps=1)
    run.apply_edit(run.problem.dataset, run.problem.settings)  # The checks are forgotten.
    frame = frame_of(run, run.metrics(), run.loss_history.snapshot(), (), blocking=False)
    assert "being checked" in inference_of(frame).reason
    assert not {"separation", "degeneracy"} & vars(run.problem).keys()
    assert inference_of(take_frame(run)).reason is None
