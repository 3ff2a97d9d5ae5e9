"""Resamples, penalty paths, other classifiers and decay, against scikit-learn and by hand."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight

import lrviz
from lrviz.cli.main import main
from lrviz.core.data.dataset import LabelledData
from lrviz.core.scaling import FeatureMap
from lrviz.training.settings import Settings
from lrviz.training.what_if.overlays import overlays_for
from lrviz.training.what_if.penalty_path import dealt_folds
from tests.cases import SIX_X, SIX_Y, blobs, dataset_of, logistic_classes, ward_table, written_out
from tests.oracles import separation_by_linear_programming

STRENGTHS = [0.03, 0.001, 0.01]


def oracle(strength, count, penalty="l2", **options):
    solver = "saga" if penalty == "l1" else "newton-cholesky"
    return LogisticRegression(
        C=1 / (strength * count) if strength else np.inf,
        l1_ratio=float(penalty == "l1"),
        solver=solver,
        tol=1e-11,
        max_iter=50_000,
        **options,
    )


@pytest.mark.parametrize(
    ("penalty", "shape", "degree", "class_weight"),
    [
        ("l2", (90, 3, 2), 1, None),
        ("l1", (90, 3, 2), 1, None),
        ("l2", (90, 2, 3), 2, "balanced"),
        ("l2", (200, 30, 3), 1, None),
    ],
)
def test_each_fold_is_standardised_and_fitted_without_itself(penalty, shape, degree, class_weight):
    X, y = logistic_classes(*shape)
    X, folds = np.exp(X / 2) * 40, np.arange(len(y)) % 4
    options = {
        "strengths": STRENGTHS,
        "folds": folds,
        "degree": degree,
        "class_weight": class_weight,
    }
    path = lrviz.penalty_path(lrviz.Dataset(X, y), penalty, **options)

    def fit(strength, rows):
        model = oracle(strength, rows.sum(), penalty, class_weight=class_weight)
        terms = PolynomialFeatures(degree, include_bias=False)
        return make_pipeline(StandardScaler(), terms, model).fit(X[rows], y[rows])

    def loss(model, rows):
        weights = compute_sample_weight(class_weight, y)[rows]
        return log_loss(y[rows], model.predict_proba(X[rows]), sample_weight=weights)

    for index, strength in enumerate(STRENGTHS):
        losses = [loss(fit(strength, folds != k), folds == k) for k in range(4)]
        whole = fit(strength, folds >= 0)
        terms = PolynomialFeatures(degree, include_bias=False).fit_transform(X)
        scores = terms @ path.weights[index].T + path.bias[index]
        assert path.validation_loss[index] == pytest.approx(np.mean(losses), abs=1e-6)
        assert path.train_loss[index] == pytest.approx(loss(whole, folds >= 0), abs=1e-6)
        assert scores.squeeze() == pytest.approx(whole.decision_function(X), abs=1e-4)
    assert path.best == STRENGTHS[path.validation_loss.argmin()]


def test_the_test_set_takes_no_part_in_the_choice():
    X, y = logistic_classes(120, 4, 2)
    is_held_out = Settings(holdout=0.3).held_out(dataset_of(X, y))
    spoiled = np.where(is_held_out[:, None], -50 * X, X)
    first, second = (
        lrviz.penalty_path(lrviz.Dataset(each, y), holdout=0.3) for each in (X, spoiled)
    )
    assert first.validation_loss.tolist() == second.validation_loss.tolist()


@given(st.integers(0, 99), st.integers(2, 7))
def test_folds_share_each_class_evenly_and_counts_are_dealt_like_rows(seed, count):
    table = ward_table(3)
    rows = written_out(table)
    folds = dealt_folds(table, count, seed)
    by_class = folds @ np.eye(3)[table.labels]
    assert (folds.sum(axis=0) == table.points.counts).all()
    assert np.ptp(by_class, axis=0).max() <= 1
    starts = np.cumsum(table.points.counts) - table.points.counts
    assert (np.add.reduceat(dealt_folds(rows, count, seed), starts, axis=1) == folds).all()


def test_cv_trains_with_the_best_strength_in_python_and_on_the_command_line(tmp_path, capsys):
    X, y = logistic_classes(80, 6, 2, strength=3)
    data, table = lrviz.Dataset(X, y), tmp_path / "a.csv"
    np.savetxt(table, np.column_stack([X, y]), "%.17g", ",")
    path = lrviz.penalty_path(data, "l1", folds=4, seed=2)
    arguments = [
        "train",
        str(table),
        "--features=all",
        "--label=7",
        "--l1=cv",
        "--folds=4",
        "--seed=2",
    ]
    assert main([*arguments, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    expected = pytest.approx(path.weights[path.strengths == path.best][0], abs=1e-6)
    assert path.strengths[0] < path.best < path.strengths[-1]
    assert lrviz.train(data, l1="cv", folds=4, seed=2).model.weights == expected
    assert np.array(report["model"]["weights"]) == expected
    assert (report["cv"]["best"], report["cv"]["folds"]) == (path.best, 4)
    assert report["cv"]["validation_loss"] == pytest.approx(path.validation_loss)
    main(arguments)
    assert f"chose the L1 penalty {path.best:g}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda data: lrviz.penalty_path(data), "5 folds need 5 training cases.*has 3"),
        (lambda data: lrviz.penalty_path(data, folds=1), "from 2 to 100"),
        (lambda data: lrviz.penalty_path(data, folds=[0, 1]), "each of the 6 points"),
        (lambda data: lrviz.penalty_path(data, folds=SIX_Y), "has every case of"),
        (lambda data: lrviz.penalty_path(data, "l3"), "one of l2, l1"),
        (lambda data: lrviz.penalty_path(data, l2=1), "give strengths"),
        (lambda data: lrviz.penalty_path(data, folds=2, strengths=[0]), "above 0"),
        (lambda data: lrviz.penalty_path(data, folds=2, loss="mse"), "needs cross-entropy"),
        (lambda data: lrviz.penalty_path(data, folds=[[0], 1]), "each of the 6 points"),
        (lambda data: lrviz.resample(data, optimizer="sgd"), "optimizer has no effect"),
        (lambda data: lrviz.resample(data, 1001), "from 1 to 1,000"),
        (lambda data: lrviz.train(data, l1="cv", l2="cv"), "one penalty"),
        (lambda data: lrviz.train(data, folds=3), "Add --l2 cv"),
    ],
)
def test_what_cannot_be_done_is_named(call, words):
    with pytest.raises(lrviz.LrvizError, match=words):
        call(lrviz.Dataset(SIX_X, SIX_Y))


@pytest.mark.parametrize("options", [{}, {"holdout": 0.2}, {"class_weight": "balanced"}])
@pytest.mark.parametrize("classes", [2, 3])
def test_a_resample_is_the_fit_of_the_points_that_it_drew(classes, options):
    X, y = logistic_classes(150, 2, classes)
    X = 30 * X + 100
    fits = lrviz.resample(lrviz.Dataset(X, y), 5, seed=4, **options)
    is_training = ~Settings(seed=4, **options).held_out(dataset_of(X, y))
    assert (fits.counts.sum(axis=1) == is_training.sum()).all()
    assert not fits.counts[:, ~is_training].any()
    for counts, weights, bias in zip(fits.counts, fits.weights, fits.bias, strict=True):
        model = oracle(0, 1, class_weight=options.get("class_weight"))
        model.fit(X.repeat(counts, axis=0), y.repeat(counts))
        assert (X @ weights.T + bias).squeeze() == pytest.approx(
            model.decision_function(X), abs=1e-5
        )


def test_resamples_with_no_fit_are_the_separable_ones():
    X, y = blobs(2, 14)
    fits = lrviz.resample(lrviz.Dataset(X, y), 40)
    expected = [
        len(set(y[used])) < 2 or bool(separation_by_linear_programming(X[used], y[used]))
        for used in fits.counts > 0
    ]
    assert np.isnan(fits.bias[:, 0]).tolist() == expected
    assert 0 < sum(expected) < 40


def test_a_resample_that_lacks_a_level_has_no_fit():
    X, y = logistic_classes(80, 2, 2)
    X[:, 1], X[:2, 1], y[:2] = 0, 1, (0, 1)
    fits = lrviz.resample(lrviz.Dataset(X, y, categorical=2))
    assert (np.isfinite(fits.bias[:, 0]) == fits.counts[:, :2].all(axis=1)).all()
    assert not fits.counts[:, :2].any(axis=1).all()


def test_the_spread_of_resampled_counts_is_the_standard_error():
    data = lrviz.Dataset([1, 2, 3, 4], [900, 2100, 3000, 4100], trials=[5000] * 4)
    error = lrviz.train(data).coefficients[1]["std_error"]
    assert lrviz.resample(data, 1000).weights.std() == pytest.approx(error, rel=0.08)


def line(dataset, name):
    return overlays_for(dataset, Settings(), FeatureMap.identity(dataset.feature_count), (name,))[
        name
    ]


@given(st.integers(0, 999), st.sampled_from([6, 40, 150]), st.integers(1, 4), st.booleans())
def test_the_svm_and_lda_are_those_of_scikit_learn(seed, size, features, has_counts):
    X, y = logistic_classes(size, features, 2, strength=3, seed=seed)
    y[:4], counts = (0, 1, 0, 1), np.random.default_rng(seed).integers(1, 2 + 2 * has_counts, size)
    dataset = LabelledData.of(X, y, ("a", "b"), counts=counts if has_counts else None)
    found, svc = line(dataset, "svm"), SVC(kernel="linear", tol=1e-9).fit(X, y, counts)
    assert found.model.scores(X)[0] == pytest.approx(svc.decision_function(X), abs=1e-3)
    # A point can lie on the margin and still have a multiplier of 0.
    is_listed = np.isin(dataset.points.ids, found.support)
    assert is_listed[svc.support_].all()
    assert ((2 * y - 1) * svc.decision_function(X))[is_listed].max() < 1.001
    lda = LinearDiscriminantAnalysis(solver="lsqr").fit(X.repeat(counts, 0), y.repeat(counts))
    assert line(dataset, "lda").model.scores(X)[0] == pytest.approx(lda.decision_function(X))


@pytest.mark.parametrize(
    ("gap", "epochs", "remark"), [(None, 10, "never stops; epoch 10"), (0.02, 5000, "has stopped")]
)
def test_the_perceptron_is_that_of_scikit_learn(gap, epochs, remark):
    X, y = logistic_classes(60, 2, 2)
    if gap:
        X = X[abs(X @ (1, 2) - 2) > gap]
        y = (X @ (1, 2) > 2).astype(int)
    found = line(dataset_of(X, y), "perceptron")
    expected = Perceptron(shuffle=False, tol=None, max_iter=epochs).fit(X, y).decision_function(X)
    assert (found.remark.format(epoch=found.epoch), found.model.scores(X)[0]) == (
        remark,
        pytest.approx(expected),
    )


@pytest.mark.parametrize("features", [2, 5])
@pytest.mark.parametrize("optimizer", ["gd", "sgd"])
def test_decay_divides_the_rate_of_each_step(optimizer, features):
    X, y = logistic_classes(7, features, 2)
    options = {"learning_rate": 0.5, "decay": 0.3, "l1": 0.01, "l2": 0.1, "shuffle": False}
    run = lrviz.train(lrviz.Dataset(X, y), optimizer=optimizer, steps=20, **options)
    w, b = np.zeros(features), 0.0
    for t in range(20):
        rows, rate = [t % 7] if optimizer == "sgd" else slice(None), 0.5 / (1 + 0.3 * t)
        errors = expit(X[rows] @ w + b) - y[rows]
        w, b = w - rate * (errors @ X[rows] / len(errors) + 0.1 * w), b - rate * errors.mean()
        w = np.sign(w) * np.maximum(abs(w) - rate * 0.01, 0)
    assert [*run.model.weights[0], *run.model.bias] == pytest.approx([*w, b])


def test_sgd_settles_only_with_decay():
    data = lrviz.Dataset(*logistic_classes(100, 2, 2))
    best = lrviz.train(data).model.weights
    options = {"optimizer": "sgd", "epochs": 100, "learning_rate": 0.5}
    runs = (lrviz.train(data, decay=each, **options) for each in (0, 0.01))
    constant, decaying = (abs(run.model.weights - best).max() for run in runs)
    assert decaying < 0.005 < 0.03 < constant
