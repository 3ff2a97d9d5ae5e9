"""The exact solver, against scikit-learn and against the conditions for an optimum."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

import lrviz
from lrviz.core.exact_fit import exact_fit, exact_fits
from lrviz.core.solver import directions, trajectory
from lrviz.training.history.run import TrainingRun
from lrviz.training.settings import Settings
from lrviz.training.train import train_to_end
from tests.cases import blobs, dataset_of, logistic_classes
from tests.oracles import separation_by_linear_programming

MODELS = [("binary", 2), ("ovr", 3), ("softmax", 3)]
PENALTIES = [(0, 0), (0, 0.02), (0.02, 0), (0.02, 0.01)]


def objective_of(X, y, **options):
    return TrainingRun(dataset_of(X, y), Settings(standardize=False, **options)).problem.objective


def optimality_gap(X, y, parameters, model, l1=0, l2=0, cases=None):
    """The largest violation of the Karush–Kuhn–Tucker conditions, by the formulas alone."""
    w, b = parameters[:, :-1], parameters[:, -1]
    z, targets = X @ w.T + b, np.eye(y.max() + 1)[y][:, -len(w) :]
    errors = (softmax(z, axis=1) if model == "softmax" else expit(z)) - targets
    errors *= 1 / len(y) if cases is None else cases[:, None] / cases.sum()
    slopes = errors.T @ X + l2 * w
    gaps = np.where(w == 0, np.abs(slopes) - l1, np.abs(slopes + l1 * np.sign(w)))
    return max(gaps.max(), np.abs(errors.sum(axis=0)).max())


@pytest.mark.parametrize("optimizer", ["exact", "newton"])
@pytest.mark.parametrize(("l1", "l2"), PENALTIES[2:])
@pytest.mark.parametrize(("model", "classes"), MODELS)
def test_the_lasso_has_the_weights_and_the_zeros_of_scikit_learn(model, classes, l1, l2, optimizer):
    X, y = logistic_classes(300, 12, classes)
    run = lrviz.train(lrviz.Dataset(X, y), model=model, l1=l1, l2=l2, optimizer=optimizer)
    oracle = LogisticRegression(
        C=1 / (l1 + l2) / len(y), l1_ratio=l1 / (l1 + l2), solver="saga", tol=1e-11, max_iter=9999
    )
    if model == "ovr":
        expected = np.vstack(
            [each.coef_ for each in OneVsRestClassifier(oracle).fit(X, y).estimators_]
        )
    else:
        expected = oracle.fit(X, y).coef_
    assert (run.status, run.warnings, run.steps < 10) == ("converged", [], True)
    assert run.model.weights == pytest.approx(expected, abs=1e-6)
    assert ((run.model.weights == 0) == (expected == 0)).all()
    assert (expected == 0).any()


@pytest.mark.parametrize("shape", [(100, 3), (900, 70), (70_000, 12)])
@pytest.mark.parametrize(("l1", "l2"), PENALTIES)
@pytest.mark.parametrize(("model", "classes"), MODELS)
def test_the_default_fit_is_the_optimum_at_any_size(model, classes, l1, l2, shape):
    X, y = logistic_classes(*shape, classes)
    X += X[:, :1]
    run = lrviz.train(lrviz.Dataset(X, y), model=model, l1=l1, l2=l2, standardize=False)
    parameters = np.column_stack([run.model.weights, run.model.bias])
    assert (run.status, run.warnings) == ("converged", [])
    assert optimality_gap(X, y, parameters, model, l1, l2) < 1.1e-8
    assert (np.diff([run.loss_at(step) for step in range(run.steps + 1)]) < 1e-10).all()


@given(
    seed=st.integers(0, 999),
    shape=st.sampled_from([(8, 2), (12, 30), (60, 5)]),
    kind=st.sampled_from([*MODELS, ("softmax", 2), ("softmax", 4)]),
    l1=st.sampled_from([1e-4, 0.01, 10]),
    init=st.sampled_from(["zeros", "random"]),
)
def test_the_lasso_converges_with_repeated_features_and_few_points(seed, shape, kind, l1, init):
    X, _ = logistic_classes(*shape, 2, seed=seed)
    X, y = np.column_stack([X, X[:, 0], 0 * X[:, 0]]), np.arange(len(X)) % kind[1]
    settings = Settings(kind[0], "exact", l1=l1, init=init, seed=seed, standardize=False)
    run, result = train_to_end(dataset_of(X, y), settings)
    assert result.status == "converged"
    assert optimality_gap(X, y, run.state.parameters, kind[0], l1) < 1.1e-8


@pytest.mark.parametrize(("l1", "l2"), PENALTIES)
@pytest.mark.parametrize(("model", "classes"), MODELS)
def test_on_small_data_the_steps_are_those_of_the_textbook(model, classes, l1, l2):
    data, options = lrviz.Dataset(*blobs(classes, 200)), {"model": model, "l1": l1, "l2": l2}
    exact, newton = (lrviz.train(data, optimizer=name, **options) for name in ("exact", "newton"))
    for step in range(newton.steps + 1):
        expected = newton.model_at(step).weights
        assert exact.model_at(step).weights == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("size", [60, directions.FEW_POINTS + 1])
@pytest.mark.parametrize(("l1", "l2"), PENALTIES)
@pytest.mark.parametrize(("model", "classes"), MODELS)
def test_each_problem_of_a_stack_reaches_its_own_optimum(model, classes, l1, l2, size):
    X, y = logistic_classes(size, 2, classes)
    objective = objective_of(X, y, model=model, l1=l1, l2=l2)
    cases = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), 6).astype(float)
    fits = exact_fits(objective, cases, exact_fit(objective))
    assert fits.has_optimum.all()
    for parameters, own in zip(fits.parameters, cases, strict=True):
        assert optimality_gap(X, y, parameters, model, l1, l2, own) < 1.1e-8


@pytest.mark.parametrize("classes", [2, 3])
def test_a_stack_says_which_problems_have_no_optimum(classes):
    X, y = logistic_classes(8 * classes, 2, classes, strength=2)
    cases = np.random.default_rng(0).integers(3, size=(40, len(y))).astype(float)
    cases[0] = y > 0
    objective = objective_of(X, y)
    fits = exact_fits(objective, cases, np.zeros((len(objective.targets), 3)))
    expected = [
        len(set(y[used])) == classes and not separation_by_linear_programming(X[used], y[used])
        for used in cases > 0
    ]
    assert fits.has_optimum.tolist() == expected
    assert 1 < sum(expected) < 39


def test_a_stack_with_collinear_terms_has_the_same_scores():
    X, y = blobs(2, 80)
    cases = np.random.default_rng(0).integers(1, 3, size=(3, len(y))).astype(float)
    plain, repeated = objective_of(X, y), objective_of(X[:, [0, 1, 1]], y)
    found, expected = (
        exact_fits(each, cases, np.zeros((1, len(each.inputs)))) for each in (repeated, plain)
    )
    assert found.has_optimum.all()
    assert found.parameters @ repeated.inputs == pytest.approx(expected.parameters @ plain.inputs)


@pytest.mark.parametrize("size", [200, 50_000])
def test_a_warm_start_needs_fewer_steps(size):
    X, y = logistic_classes(size, 20, 2, strength=3)
    near, objective = exact_fit(objective_of(X, y, l2=0.0101)), objective_of(X, y, l2=0.01)
    warm, cold = (
        trajectory.trajectory_from(objective, near),
        trajectory.trajectory_from(objective, 0 * near),
    )
    assert warm.ends_at_optimum and len(warm.iterates) < len(cold.iterates) - 1
    assert warm.points[-1] == pytest.approx(cold.points[-1], abs=1e-6)


@pytest.mark.filterwarnings("ignore:.*no finite optimum")
def test_a_wide_softmax_sees_that_two_groups_of_classes_are_separable():
    X, y = logistic_classes(3000, 30, 4)
    X[:, 0] = np.where(y < 2, 1, -1) * np.abs(X[:, 0])
    run = lrviz.train(lrviz.Dataset(X, y))
    assert (run.status, run.warnings[0]["code"]) == ("finished", "separable")


def test_a_level_that_the_sample_misses_gets_its_weight():
    X, y = logistic_classes(200_000, 3, 2)
    X[:, 0], X[1:4, 0], y[1:4] = 0, 1, (0, 1, 1)
    run, result = train_to_end(dataset_of(X, y), Settings(optimizer="exact", standardize=False))
    probabilities = expit(run.model.scores(X[1:4]))
    assert (result.status, probabilities.mean()) == ("converged", pytest.approx(2 / 3, abs=1e-5))


def test_every_step_of_a_large_fit_is_replayed_exactly_also_from_a_document(tmp_path):
    run = lrviz.train(lrviz.Dataset(*logistic_classes(20_000, 25, 4)), l2=1e-3)
    expected = [run.model_at(step).weights.tolist() for step in range(run.steps + 1)]
    run.save(tmp_path / "fit.lrviz")
    opened = lrviz.load_run(tmp_path / "fit.lrviz")
    opened._run.seek(0)
    del opened._run.checkpoints.states[::2]
    steps = range(run.steps + 1)
    assert run.steps > 5
    assert [opened.model_at(step).weights.tolist() for step in steps] == expected


def test_an_edit_on_the_way_leads_to_the_new_optimum():
    X, y = logistic_classes(20_000, 25, 2)
    run = TrainingRun(dataset_of(X, y), Settings(optimizer="exact", standardize=False))
    run.advance()
    run.apply_edit(run.problem.dataset, Settings(optimizer="exact", standardize=False, l1=0.05))
    while not run.is_finished:
        run.advance()
    assert optimality_gap(X, y, run.state.parameters, "binary", l1=0.05) < 1.1e-8


@pytest.mark.parametrize("optimizer", ["exact", "newton"])
def test_a_start_that_saturates_some_points_does_not_stall(optimizer):
    random = np.random.default_rng(11)
    X, y = np.exp(2 * random.normal(size=(100, 100))), random.integers(5, size=100)
    run = lrviz.train(lrviz.Dataset(X, y), init="random", optimizer=optimizer, steps=25)
    assert run.loss_at(run.steps) < 1e-3
