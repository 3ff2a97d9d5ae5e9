import csv
import runpy
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import lrviz
from lrviz.cli.main import main
from lrviz.io import spreadsheets
from tests.cases import AWKWARD_NAMES, SIX_CSV, SIX_X, SIX_Y, blobs

MODELS = [("binary", 2), ("ovr", 2), ("softmax", 2), ("ovr", 3), ("softmax", 6)]


@pytest.fixture(params=[(*each, n) for each in MODELS for n in (1, 2)], ids=str)
def case(request):
    """A standardised run whose classes have awkward names, in no sorted order."""
    model, class_count, features = request.param
    X, y = blobs(class_count)
    X, names = (X * (40, 0.01) + (500, 0))[:, :features], AWKWARD_NAMES[::-1][:class_count]
    data = lrviz.Dataset(X, [names[k] for k in y], names, ['@a """b', "-c\\"][:features])
    return data, lrviz.train(data, model=model, steps=30, init="random")


@pytest.mark.parametrize("suffix", [".json", ".csv", ".npz"])
def test_weights_load_back_and_start_a_run(case, tmp_path, suffix):
    data, run = case
    run.model.save(tmp_path / f"w{suffix}")
    loaded = lrviz.load_model(tmp_path / f"w{suffix}")
    assert loaded.classes == data.classes
    assert loaded.predict_proba(data.X) == pytest.approx(run.model.predict_proba(data.X))
    for standardize in (True, False):
        again = lrviz.train(data, init=tmp_path / f"w{suffix}", steps=0, standardize=standardize)
        assert again.loss_at(0) == pytest.approx(run.loss_at(30))


def test_script_and_scikit_learn_predict_alike(case, tmp_path):
    data, run = case
    run.model.save(tmp_path / "model.py")
    script, estimator = runpy.run_path(str(tmp_path / "model.py")), run.model.to_sklearn()
    assert script["FEATURES"] == data.feature_names
    frame = pd.DataFrame(data.X, columns=data.feature_names)
    labels, probabilities = run.model.predict(frame).tolist(), run.model.predict_proba(frame)
    assert script["predict"](frame.iloc[:, ::-1]).tolist() == labels
    assert script["predict_proba"](data.X) == pytest.approx(probabilities)
    assert estimator.predict(frame).tolist() == labels
    assert estimator.classes_.tolist() == sorted(data.classes)
    in_sorted_order = probabilities[:, np.argsort(data.classes)]
    assert estimator.predict_proba(frame) == pytest.approx(in_sorted_order)


def test_points_with_predictions(case, tmp_path):
    data, run = case
    run.export(tmp_path / "points.csv", "data", step=7)
    table, model = pd.read_csv(tmp_path / "points.csv"), run.model_at(7)
    assert table.iloc[:, : data.X.shape[1]].to_numpy() == pytest.approx(data.X)
    assert list(map(spreadsheets.unguarded, table["predicted"])) == model.predict(data.X).tolist()
    assert table.filter(regex=r"^p\(").to_numpy() == pytest.approx(model.predict_proba(data.X))
    scores = table.filter(regex="^z").to_numpy().squeeze()
    assert scores == pytest.approx(model.decision_function(data.X))
    if "ovr" in repr(model):
        assert table.filter(regex="^sigmoid").to_numpy() == pytest.approx(expit(scores))


def test_no_cell_is_a_formula(case, tmp_path):
    for panel in ("data", None):
        case[1].export(tmp_path / "out.csv", panel)
        cells = [
            c
            for row in csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
            for c in row
        ]
        assert not [cell for cell in cells if cell.startswith(("=", "+", "@", "-c"))]


def test_the_script_runs_alone_with_the_labels_as_given(tmp_path):
    lrviz.train(lrviz.Dataset(SIX_X, SIX_Y), optimizer="newton").model.save(tmp_path / "m.py")
    printed = subprocess.check_output([sys.executable, tmp_path / "m.py", "1", "0"], text=True)
    assert printed == "1 [0.33333333 0.66666667]\n"
    assert runpy.run_path(str(tmp_path / "m.py"))["CLASSES"] == [0, 1]
    for wrong, cause in [(["1"], b"Each row needs"), (["1,5", "0"], b"x1 needs a finite number")]:
        done = subprocess.run([sys.executable, tmp_path / "m.py", *wrong], capture_output=True)
        assert done.stderr.startswith(cause)


def test_latex_equation(tmp_path):
    labels = [["no", "50% & $x_1$ <b>"][k] for k in SIX_Y]
    data = lrviz.Dataset(SIX_X[:, 0] * 2e7, labels, feature_names=["a\\b{"], classes=labels[1:3])
    lrviz.train(data, optimizer="newton").model.save(tmp_path / "m.tex")
    text = (tmp_path / "m.tex").read_text()
    assert r"z &= 6.93147 \times 10^{-8}\,x_1 - 0.693147" in text
    assert r"P(\text{50\% \& \$x\_1\$ \textless{}b\textgreater{}} \mid x)" in text
    assert r"x_1 &= \text{a\textbackslash{}b\{}" in text


def test_a_start_matches_classes_and_features_by_name():
    X, y = blobs(2)
    model = lrviz.train(lrviz.Dataset(X, y, feature_names=["u", "v"])).model
    swapped = lrviz.Dataset(X[:, ::-1], y, classes=[1, 0], feature_names=["v", "u"])
    start = lrviz.train(swapped, init=model, steps=0).model
    assert start.predict_proba(X[:, ::-1]) == pytest.approx(model.predict_proba(X)[:, ::-1])
    with pytest.raises(lrviz.LrvizError, match=r"for 2 classes \(0, 1\), but the data has 3"):
        lrviz.train(lrviz.Dataset(*blobs(3)), init=model)


def test_weights_resaved_by_a_spreadsheet_with_decimal_commas(tmp_path):
    (tmp_path / "w.csv").write_text(
        "My fit\r\nClass;Bias;x;Model;Against;Note\r\nyes;-0,25;1,5;binary;no;good\r\n;;;;\r\n"
    )
    model = lrviz.load_model(tmp_path / "w.csv")
    assert (model.classes, model.weights.tolist(), model.bias.tolist()) == (
        ["no", "yes"],
        [[1.5]],
        [-0.25],
    )


@pytest.mark.parametrize("name", ["w.csv", "w.npz", "w.json"])
@pytest.mark.parametrize("content", ["", SIX_CSV])
def test_other_files_are_no_weights(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(lrviz.LrvizError, match="not a weights file"):
        lrviz.load_model(tmp_path / name)


def test_command_line_goes_on_from_saved_weights(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "six.csv").write_text(SIX_CSV)
    main(["train", "six.csv", "--steps", "10", "--weights", "ten.npz"])
    main(["train", "six.csv", "--steps", "5", "--init", "ten.npz", "--weights", "on.json"])
    main(["train", "six.csv", "--steps", "15", "--weights", "all.json"])
    assert (tmp_path / "on.json").read_text() == (tmp_path / "all.json").read_text()
    assert main(["train", "six.csv", "--weights", "./six.csv"]) == 1
    assert (tmp_path / "six.csv").read_text() == SIX_CSV


@pytest.mark.parametrize("budget", [spreadsheets.REPLAY_BUDGET, 0])
def test_loss_history(tmp_path, monkeypatch, budget):
    monkeypatch.setattr(spreadsheets, "REPLAY_BUDGET", budget)
    run = lrviz.train(lrviz.Dataset(SIX_X, SIX_Y), optimizer="sgd", steps=1201)
    run.export(tmp_path / "loss.csv", "loss")
    steps, epochs, losses = np.loadtxt(tmp_path / "loss.csv", delimiter=",", skiprows=1).T
    assert (steps[0], steps[-1], len(steps) == 1202) == (0, 1201, bool(budget))
    assert epochs == pytest.approx(steps / 6)
    assert losses[::50].tolist() == [run.loss_at(int(step)) for step in steps[::50]]


def test_a_start_matched_by_position_says_so():
    model = lrviz.train(lrviz.Dataset([0, 1], [0, 1]), steps=1).model
    with pytest.warns(UserWarning, match="“x1” for “hours”"):
        lrviz.train(lrviz.Dataset([0, 1], [0, 1], feature_names=["hours"]), init=model, steps=0)


def test_a_data_frames_columns_go_by_name():
    X, y = blobs(2)
    frame = pd.DataFrame(X, columns=["u", "v"])
    model = lrviz.train(lrviz.Dataset(frame, y), steps=9).model
    assert (model.decision_function(frame[["v", "u"]]) == model.decision_function(X)).all()
