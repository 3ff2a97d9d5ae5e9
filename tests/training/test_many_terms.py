"""The methods that are used only for many terms or many points, against oracles and plain ones."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.multiclass import OneVsRestClassifier

import lrviz
from lrviz.core.arrays import extremes
from lrviz.core.checks import separation, squared_hinge
from lrviz.core.checks.design import robust_design
from lrviz.core.data.dataset import DEFAULT_CLASS_NAMES, LabelledData
from lrviz.core.scaling import FeatureMap, Summary
from lrviz.core.solver import hessian
from lrviz.io.samples import SAMPLES
from lrviz.training.history import checkpoints
from lrviz.training.history.run import TrainingRun
from lrviz.training.settings import Settings
from lrviz.training.step import TrainingState, next_batch, step
from lrviz.training.train import train_to_end
from tests.cases import logistic_classes
from tests.oracles import lowest_loss_by_statsmodels, separation_by_linear_programming


def data(X, y):
    return LabelledData.of(X, y, DEFAULT_CLASS_NAMES[: y.max() + 1])


def newton(X, y, steps=None, **options):
    return train_to_end(data(X, y), Settings(optimizer="newton", **options), steps)


def problem_of(X, y, **options):
    return TrainingRun(data(X, y), Settings(**options)).problem


@pytest.mark.parametrize(("model", "features"), [("softmax", 25), ("ovr", 25), ("softmax", 150)])
@pytest.mark.parametrize(("l2", "bias"), [(0, True), (0.01, True), (0.01, False)])
def test_newton_agrees_with_scikit_learn(model, features, l2, bias):
    X, y = logistic_classes(1200, features, 3)
    run, result = newton(X, y, model=model, l2=l2, bias=bias)
    C = 1 / (l2 * len(y)) if l2 else np.inf
    oracle = LogisticRegression(C=C, fit_intercept=bias, solver="newton-cg", tol=1e-11)
    oracle = (OneVsRestClassifier(oracle) if model == "ovr" else oracle).fit(X, y)
    assert result.status == "converged"
    assert run.model.scores(X) == pytest.approx(oracle.decision_function(X).T, abs=1e-5)


@pytest.mark.parametrize("model", ["softmax", "ovr"])
@pytest.mark.parametrize("options", [{}, {"bias": False}, {"l2": 1e-3, "init": "random"}])
def test_the_whitened_solver_takes_the_steps_of_the_square_root(monkeypatch, model, options):
    X, y = logistic_classes(300, 25, 3)
    X[:, 0], X[:, 1] = X[:, 2] - 3 * X[:, 3], 0
    options = {"model": model, "standardize": False, **options}
    monkeypatch.setattr(hessian, "SMALLEST_EIGENVALUE", 1)
    expected = newton(X, y, 3, **options)[0].model.scores(X)
    monkeypatch.setattr(hessian, "MAX_ROOT_WORK", 0)
    assert newton(X, y, 3, **options)[0].model.scores(X) == pytest.approx(expected, abs=1e-8)


def test_nearly_collinear_terms_are_still_told_apart(monkeypatch):
    monkeypatch.setattr(hessian, "MAX_ROOT_WORK", 0)
    X, y = logistic_classes(400, 25, 3)
    best = lowest_loss_by_statsmodels(X, y)
    X[:, 0] = X[:, 1] + 1e-7 * X[:, 0]
    assert newton(X, y, 12)[0].loss == pytest.approx(best, abs=1e-7)


def test_separation_agrees_with_linear_programming():
    kinds = set()
    for seed in range(24):
        X, y = logistic_classes(30 + 12 * seed, 30, 2 + seed % 3, seed=seed)
        X[:, 5:] = X[:, 5:] > (0, 2)[seed % 2]
        expected = separation_by_linear_programming(X, y)
        assert problem_of(1e4 * X + 7, y).checks.separation == expected
        kinds.add(expected)
    assert kinds == {None, "partial", "complete"}


@pytest.mark.parametrize(
    ("name", "model", "kind"),
    [
        ("digits", "softmax", "complete"),
        ("digits", "ovr", "partial"),
        ("breast-cancer-30", "binary", "complete"),
    ],
)
def test_the_wide_samples_are_separable(name, model, kind):
    assert TrainingRun(SAMPLES[name].load(), Settings(model)).problem.checks.separation == kind


def test_an_undecided_search_claims_nothing_or_leaves_it_to_least_squares(monkeypatch):
    monkeypatch.setattr(squared_hinge, "MAX_HESSIANS", 0)
    monkeypatch.setattr(separation, "FEW_PARAMETERS", 0)
    assert problem_of(*logistic_classes(12, 20, 2)).checks.separation == "complete"
    assert problem_of(*logistic_classes(40, 50, 2)).checks.separation is None


@pytest.mark.parametrize("optimizer", ["newton", "exact"])
@pytest.mark.parametrize("rare_rows", [1, 200])
def test_many_points_do_not_hide_a_few_separable_ones(rare_rows, optimizer):
    X, y = logistic_classes(200_001, 3, 2)
    X[:, 0] = 0
    X[np.flatnonzero(y)[:rare_rows], 0] = 1
    _, result = train_to_end(data(X, y), Settings(optimizer=optimizer))
    assert (result.status, [each.code for each in result.warnings]) == ("finished", ["separable"])


def test_the_scale_of_a_rare_feature_comes_from_all_points():
    X = np.zeros((50_000, 1))
    X[1:6, 0] = 3, 3, 3, 3, 1e12
    assert robust_design(X, FeatureMap.identity(1), True).inputs[0, 1] == 1


def test_summaries_of_many_columns():
    X, _ = logistic_classes(30_001, 40, 2)
    X[-1, :2], X[:, 2] = (9, -9), 0.1
    fitted = FeatureMap.fit(Summary.of(X))
    assert extremes(X).tolist() == [X.min(axis=0).tolist(), X.max(axis=0).tolist()]
    assert fitted.scale == pytest.approx(np.where(np.arange(40) == 2, 1, X.std(axis=0)))
    assert np.allclose(fitted.inputs(X)[:-1].T, (X - X.mean(axis=0)) / fitted.scale)


def test_a_small_softmax_loss_keeps_its_digits():
    X, _ = logistic_classes(5000, 3, 3)
    y = X.argmax(axis=1)
    X += 3 * np.eye(3)[y]
    loss, _ = problem_of(X, y).objective.value_and_gradient(5 * np.eye(3, 4))
    assert loss < 1e-7
    assert loss == pytest.approx(log_loss(y, softmax(5 * X, axis=1)), rel=1e-8, abs=0)


@pytest.mark.parametrize(("model", "classes"), [("binary", 2), ("softmax", 3), ("ovr", 3)])
@pytest.mark.parametrize("features", [1, 2, 9])
@pytest.mark.parametrize("loss", ["cross-entropy", "mse"])
@pytest.mark.parametrize(
    "options", [{}, {"l2": 0.3, "bias": False}, {"l1": 0.4, "class_weight": "balanced"}]
)
def test_sgd_takes_the_textbook_steps(model, classes, features, loss, options):
    settings = Settings(model, "sgd", loss, init="random", **options)
    run = TrainingRun(data(*logistic_classes(20, features, classes)), settings)
    objective, state = run.problem.objective, run.state
    assert run.problem.has_multi_step
    for _ in range(20):
        batch = next_batch(state, 20, settings)
        value, gradient = objective.value_and_gradient(state.parameters, batch)
        expected = objective.soft_threshold(state.parameters - 0.1 * gradient, 0.1)
        state, losses = step(state, objective, settings)
        assert [*losses, *state.parameters.flat] == pytest.approx(
            [value, *expected.flat], rel=1e-10
        )
        assert ((state.parameters == 0) == (expected == 0)).all()
    at_once = step(run.state, objective, settings, 20).state
    assert at_once.parameters.tolist() == state.parameters.tolist()


@pytest.mark.parametrize(("last", "interval"), [(5000, 1), (10_000_000, 512)])
def test_large_checkpoints_are_few_but_never_too_far_apart(last, interval):
    saved, parameters = checkpoints.Checkpoints(), np.zeros((10, 257))
    for at in range(interval, last + 1, interval):
        saved.offer(TrainingState(parameters, at))
    steps = [0, *(state.step for state in saved.states), last]
    most = max(checkpoints.MAX_NUMBERS // parameters.size, last // checkpoints.LONGEST_REPLAY)
    assert len(saved.states) <= most + 1
    assert np.diff(steps).max() <= checkpoints.LONGEST_REPLAY


def test_a_wide_run_with_few_checkpoints_is_saved_and_rewound_exactly(tmp_path):
    dataset = lrviz.Dataset(*logistic_classes(40, 200, 10))
    run = lrviz.train(dataset, optimizer="adam", steps=150)
    run.save(tmp_path / "wide.lrviz")
    expected = lrviz.train(dataset, optimizer="adam", steps=77).model.weights
    assert len(run._run.checkpoints.states) < 75
    assert (lrviz.load_run(tmp_path / "wide.lrviz").model_at(77).weights == expected).all()
