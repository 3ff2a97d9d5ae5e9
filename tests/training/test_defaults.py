"""With no options the result is the optimum, and a result that is not one says so."""

import csv
import json

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit

import lrviz
from lrviz.cli.main import main
from lrviz.cli.window import load_request_from
from lrviz.core.data.dataset import LabelledData
from lrviz.io.samples import SAMPLES, GeneratedSample
from lrviz.training import train as train_module
from lrviz.training.analysis.frame import take_frame
from lrviz.training.history.run import TrainingRun
from lrviz.training.settings import Settings
from tests.cases import blobs

RNG = np.random.default_rng(0)
PH = RNG.uniform(7.3, 7.5, 120).round(3)
ILL = (RNG.random(120) < expit(-20 * (PH - 7.4))).astype(int)
DATA = lrviz.Dataset(PH, ILL, feature_names=["ph"])
FIT = sm.Logit(ILL, sm.add_constant(PH)).fit(disp=0)


@pytest.fixture(autouse=True)
def short_descent(monkeypatch):
    monkeypatch.setattr(train_module, "DEFAULT_STEPS", 50)


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "ph.csv"
    np.savetxt(path, np.column_stack([PH, ILL]), "%g", ",", header="ph,ill", comments="")
    return [str(path), "--label", "ill"]


def report(capsys, *arguments):
    assert main(["train", *arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def column(rows, key):
    return [row[key] for row in rows]


@pytest.mark.parametrize(
    "options", [{}, {"standardize": False}, {"init": "random", "seed": 3}, {"init": [50, -9]}]
)
def test_python_returns_the_optimum(options):
    run = lrviz.train(DATA, **options)
    assert (run.status, run.warnings) == ("converged", [])
    assert column(run.coefficients, "estimate") == pytest.approx(FIT.params)
    assert column(run.coefficients, "std_error") == pytest.approx(FIT.bse)


def test_softmax_returns_the_optimum():
    X, y = blobs(3, 200)
    fit, run = sm.MNLogit(y, sm.add_constant(X)).fit(disp=0), lrviz.train(lrviz.Dataset(X, y))
    assert column(run.coefficients, "estimate") == pytest.approx(fit.params.T.ravel(), rel=1e-5)


def test_the_command_returns_the_optimum_and_the_window_starts_with_descent(table, capsys):
    result = report(capsys, *table)
    assert column(result["coefficients"], "estimate") == pytest.approx(FIT.params)
    assert result["aic"] == pytest.approx(FIT.aic)
    assert load_request_from(table).settings.optimizer == "gd"


@pytest.mark.parametrize("name", SAMPLES)
def test_every_sample_reaches_its_optimum_or_has_none(capsys, name):
    result = report(capsys, "--sample", name)
    outcome = result["status"], column(result["warnings"], "code")
    assert outcome in [("converged", []), ("finished", ["separable"])]


@pytest.mark.filterwarnings("ignore:Not converged")
@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("optimizer", "gd"), ("learning_rate", 0.1), ("batch_size", 16), ("steps", 50)],
        *[("epochs", 50), ("loss", "mse")],
    ],
)
def test_an_option_of_descent_gives_descent_even_at_its_usual_value(table, capsys, name, value):
    run = lrviz.train(DATA, **{name: value})
    result = report(capsys, *table, f"--{name.replace('_', '-')}={value}")
    assert (run._run.problem.settings.optimizer, run.steps, result["steps"]) == ("gd", 50, 50)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--learning-rate 0.01", "--optimizer exact"),
        ("--l1 0.01 --optimizer gd", "--optimizer exact"),
        ("--loss mse", "more steps"),
        ("--sample separable", "--l2 0.01"),
    ],
)
def test_a_run_that_ends_short_says_so_first_and_has_no_odds_ratios(
    table, tmp_path, capsys, flags, words
):
    arguments, saved = [*([] if "sample" in flags else table), *flags.split()], tmp_path / "a.lrviz"
    main(["train", *arguments, "--save", str(saved)])
    text = capsys.readouterr().out
    result, run = report(capsys, *arguments), lrviz.load_run(saved)
    assert text.splitlines()[0] == result["warnings"][0]["message"]
    assert words in text.splitlines()[0]
    assert result["aic"] is None
    assert set(column(result["coefficients"] + run.coefficients, "odds_ratio")) == {None}
    assert "not converged" in result["model"]["training"]["note"]

    for name, panel in ("a.csv", "coefficients"), ("a.tex", "coefficients"), ("a.svg", "forest"):
        run.export(tmp_path / name, panel)
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert set(column(rows, "odds_ratio") + column(rows, "unit_odds_ratio")) == {""}
    files = [(tmp_path / name).read_text("utf-8") for name in ("a.tex", "a.svg")]
    for shown in text, run.model._repr_html_(), *files:
        assert "No odds ratios" in shown
        assert not any(each in shown for each in ("AIC", "per 0.01", "per 1"))


def test_python_warns_and_training_on_from_a_short_run_brings_the_odds_ratios_back():
    with pytest.warns(UserWarning, match="^Not converged") as caught:
        run = lrviz.train(DATA, optimizer="gd")
    assert caught[0].filename == __file__
    history = run._run
    history.apply_edit(history.problem.dataset, Settings(optimizer="newton"))
    for _ in range(8):
        history.advance()
    assert run.coefficients[1]["odds_ratio"] == pytest.approx(np.exp(FIT.params[1]))


def test_a_run_of_a_given_length_is_labelled_with_its_step(table, tmp_path, capsys):
    main(["train", *table, "--steps", "7"])
    text, run = capsys.readouterr().out, lrviz.train(DATA, steps=7)
    run.export(tmp_path / "a.csv", "coefficients")
    for shown in text, run.model._repr_html_(), (tmp_path / "a.csv").read_text("utf-8"):
        assert "at step 7" in shown
        assert "AIC" not in shown
    assert run.coefficients[1]["odds_ratio"] == pytest.approx(np.exp(run.model.weights[0, 0]))


@pytest.mark.parametrize(
    "flags", ["--l2 0.1", "--l1 0.1", "--loss mse", "--class-weight balanced", "--steps 3"]
)
def test_there_is_an_aic_only_at_the_maximum_of_the_likelihood(tmp_path, capsys, flags):
    path = tmp_path / "doses.csv"
    path.write_text("dose,dead,total\n1,1,5\n3,2,5\n4,3,5\n")
    result = report(capsys, str(path), "--successes=dead", "--trials=total", *flags.split())
    assert result["aic"] is result["grouped"]["aic"] is None
    assert result["deviance"] > result["grouped"]["residual_deviance"] > 0


def test_a_redundant_term_has_no_odds_ratio_and_the_others_keep_theirs():
    X, y = blobs(2)
    rows = lrviz.train(lrviz.Dataset(np.column_stack([X, 2 * X[:, 1]]), y)).coefficients
    expected = np.exp(sm.Logit(y, sm.add_constant(X)).fit(disp=0).params[1:])
    assert column(rows, "odds_ratio") == [None, *map(pytest.approx, expected), None]


def test_descent_learns_from_a_feature_that_is_far_from_0_for_its_spread():
    assert lrviz.train(DATA, steps=1000).model.weights[0, 0] == pytest.approx(FIT.params[1], 1e-3)
    unscaled = lrviz.train(DATA, steps=100, learning_rate=0.01, standardize=False)
    assert take_frame(unscaled._run).diagnosis.remedy.changes == {"standardize": True}


def test_drawn_points_generated_samples_and_constants_are_not_standardised():
    generated = [each.load() for each in SAMPLES.values() if isinstance(each, GeneratedSample)]
    constant = LabelledData.of(np.array([[7.1, 0], [7.1, 1], [7.1, 2]]), ILL[:3], ("a", "b"))
    for dataset in (
        LabelledData.of(PH[:, None], ILL, ("a", "b")),
        constant.as_measured(),
        *generated,
    ):
        assert not TrainingRun(dataset, Settings()).is_standardized


def test_a_category_with_no_bias_is_refused(table):
    data = lrviz.Dataset(["a", "b"], [4, 10], trials=[20, 20])
    with pytest.raises(lrviz.LrvizError, match=r"needs a bias.*“a”"):
        lrviz.train(data, bias=False)
    with pytest.raises(lrviz.LrvizError, match="needs a bias"):
        load_request_from([*table, "--categorical", "ph", "--no-bias"])


@pytest.mark.parametrize(
    ("features", "classes", "is_refused"),
    [
        (["Mass", "age"], ["no", "yes"], False),
        (["age", "height"], ["no", "yes"], True),
        (["x1", "age"], ["no", "yes"], True),
        (["age", "mass"], ["ja", "nein"], True),
    ],
)
def test_saved_weights_are_not_paired_with_other_names(features, classes, is_refused):
    X, y = blobs(2)
    named = lrviz.Dataset(X, np.array(["no", "yes"])[y], feature_names=["age", "mass"])
    model = lrviz.train(named).model
    data = lrviz.Dataset(X, np.array(classes)[y], feature_names=features)
    if is_refused:
        with pytest.raises(lrviz.LrvizError, match=r"The weights are for the .* but the data has"):
            lrviz.train(data, init=model, steps=0)
    else:
        start = lrviz.train(data, init=model, steps=0).model
        assert start.weights == pytest.approx(model.weights[:, ::-1])
