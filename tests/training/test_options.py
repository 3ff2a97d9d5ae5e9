import runpy

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer
from sklearn.preprocessing import PolynomialFeatures

import lrviz
from lrviz.cli.main import main
from lrviz.cli.window import load_request_from
from lrviz.core.data.points import Points
from lrviz.training.settings import Settings
from tests.cases import SIX_CSV, SIX_X, SIX_Y, VALLEY_X, VALLEY_Y, blobs


def parameters(run):
    return np.column_stack([run.model.weights, run.model.bias])


@pytest.mark.parametrize(
    ("loss", "start", "weight", "value"),
    [
        ("mse", -2, -3.35435, 0.518304),
        ("mse", 2, 0.48398, 0.166850),
        ("cross-entropy", -2, 0.69874, 0.472646),
        ("cross-entropy", 2, 0.69874, 0.472646),
    ],
)
def test_squared_error_has_a_false_valley(loss, start, weight, value):
    data = lrviz.Dataset(VALLEY_X, VALLEY_Y)
    run = lrviz.train(data, loss=loss, learning_rate=1, init=[start, 0.3])
    assert run.model.weights[0, 0] == pytest.approx(weight, abs=1e-5)
    assert run.loss_at(run.steps) == pytest.approx(value, abs=1e-6)


@pytest.mark.parametrize("name", ["momentum", "adam"])
def test_steps_match_scikit_learns_optimizers(name):
    X, y = blobs(2)
    inputs, w = np.column_stack([X, np.ones(len(y))]), np.zeros(3)
    oracle = AdamOptimizer([w], 0.1) if name == "adam" else SGDOptimizer([w], 0.1, nesterov=False)
    for _ in range(25):
        oracle.update_params([w], [(expit(inputs @ w) - y) @ inputs / len(y)])
    run = lrviz.train(lrviz.Dataset(X, y), optimizer=name, steps=25)
    assert parameters(run)[0] == pytest.approx(w, abs=1e-4)


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adam"])
@pytest.mark.parametrize(("class_count", "l2"), [(2, 0), (3, 0.05)])
def test_l1_reaches_scikit_learns_optimum_with_exact_zeros(optimizer, class_count, l2):
    X, y = blobs(class_count)
    X[:, 1], l1 = np.random.default_rng(5).normal(size=len(y)), 0.1
    run = lrviz.train(lrviz.Dataset(X, y), optimizer=optimizer, l1=l1, l2=l2)
    oracle = LogisticRegression(
        C=1 / ((l1 + l2) * len(y)), l1_ratio=l1 / (l1 + l2), solver="saga", tol=1e-10, max_iter=9999
    ).fit(X, y)
    assert run.status == "converged"
    assert run.model.weights == pytest.approx(oracle.coef_, abs=1e-5)
    assert (run.model.weights[:, 1] == 0).all()


@pytest.mark.parametrize(("features", "degree"), [(1, 4), (2, 2), (2, 3)])
def test_polynomial_weights_in_user_units_match_statsmodels(features, degree):
    X, y = blobs(2, 400)
    X = (X * (4, 0.5) + (12, -1))[:, :features]
    run = lrviz.train(lrviz.Dataset(X, y), optimizer="newton", degree=degree)
    terms = PolynomialFeatures(degree, include_bias=False).fit(X)
    oracle = sm.Logit(y, sm.add_constant(terms.transform(X), prepend=False)).fit(disp=False)
    assert run.model.terms == terms.powers_.tolist()
    assert parameters(run)[0] == pytest.approx(oracle.params, rel=1e-4)


@pytest.mark.parametrize("model", ["ovr", "softmax"])
@pytest.mark.parametrize("features", [1, 2])
def test_every_form_of_a_polynomial_model_predicts_alike(tmp_path, model, features):
    X, y = blobs(3)
    X = (X * 10 + 30)[:, :features]
    data = lrviz.Dataset(X, y)
    run = lrviz.train(data, model=model, degree=4, optimizer="adam", steps=30, holdout=0.2)
    for suffix in ("json", "npz", "csv", "py"):
        run.model.save(tmp_path / f"w.{suffix}")
    run.save(tmp_path / "run.lrviz")
    forms = [lrviz.load_model(tmp_path / f"w.{suffix}") for suffix in ("json", "npz", "csv")]
    forms += [run.model.to_sklearn(), lrviz.load_run(tmp_path / "run.lrviz").model]
    forms.append(lrviz.train(data, init=run.model, steps=0, degree=5, standardize="centre").model)
    script = runpy.run_path(str(tmp_path / "w.py"))["predict_proba"]
    for predict_proba in (script, *(form.predict_proba for form in forms)):
        assert predict_proba(X) == pytest.approx(run.model.predict_proba(X))


@pytest.mark.parametrize("optimizer", ["gd", "newton"])
def test_centred_with_no_bias_matches_scikit_learn(optimizer):
    X, y = blobs(2)
    options = {"optimizer": optimizer, "learning_rate": 1, "standardize": "centre", "bias": False}
    run = lrviz.train(lrviz.Dataset(X + 3, y), init="random", **options)
    oracle = LogisticRegression(C=np.inf, fit_intercept=False, tol=1e-12).fit(X - X.mean(0), y)
    assert not run.standardized
    assert run.model.weights == pytest.approx(oracle.coef_, abs=1e-5)
    assert run.model.decision_function([X.mean(0) + 3]) == pytest.approx(0, abs=1e-12)


def test_separation_depends_on_the_terms_and_the_bias():
    def is_separable(x, y, **options):
        run = lrviz.train(lrviz.Dataset(x, y), steps=1, **options)
        return [warning["code"] for warning in run.warnings] == ["separable"]

    assert not is_separable([1, 2, 3, 4], [0, 0, 1, 1], bias=False)
    assert is_separable([-1, -2, 3, 4], [0, 0, 1, 1], bias=False)
    assert not is_separable([1, 2, 3], [0, 1, 0])
    assert is_separable([1, 2, 3], [0, 1, 0], degree=2)


def test_held_out_points_do_not_train_and_have_their_own_loss():
    X, y = blobs(2, 200)
    X = X * 50
    held = Settings(holdout=0.25, seed=3).held_out_cases(Points(np.arange(200), X, y), None) > 0
    assert abs(held.sum() - 50) <= 15
    options = {"optimizer": "sgd", "epochs": 2, "seed": 3}
    run = lrviz.train(lrviz.Dataset(X, y), holdout=0.25, **options)
    alone = lrviz.train(lrviz.Dataset(X[~held], y[~held]), **options)
    assert (run.steps, parameters(run).tolist()) == (alone.steps, parameters(alone).tolist())
    expected = log_loss(y[held], run.model.predict_proba(X[held]))
    assert run.held_out_loss_at(run.steps) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("options", "flags", "cause"),
    [
        ({"optimizer": "newton", "loss": "mse"}, "--optimizer newton --loss mse", "convex"),
        ({"degree": 7}, "--degree 7", "from 1 to 6"),
        ({"bias": False, "init": [1, 1, 1]}, "--no-bias --init 1,1,1", "b must be 0"),
        ({"holdout": 1}, "--holdout 1", "from 0 to 0.9"),
    ],
)
def test_one_validator_serves_python_the_command_line_and_the_window(
    tmp_path, capsys, options, flags, cause
):
    (tmp_path / "six.csv").write_text(SIX_CSV)
    with pytest.raises(lrviz.LrvizError, match=cause):
        lrviz.train(lrviz.Dataset(SIX_X, SIX_Y), **options)
    with pytest.raises(lrviz.LrvizError, match=cause):
        load_request_from(flags.split())
    assert main(["train", str(tmp_path / "six.csv"), *flags.split()]) == 1
    assert cause in capsys.readouterr().err
