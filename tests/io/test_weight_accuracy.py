"""Every form of the weights predicts as the model does, or saving says that it cannot."""

import re
import runpy

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import lrviz
from lrviz.cli.main import main
from tests.cases import IMAGE_PANELS, SIX_X, SIX_Y, blobs


def scores_from_latex(text, X):
    """Evaluates the equations as a reader would."""
    text = text.replace("\\\\\n  &\\quad", "").replace(r"\,", "*")
    text = re.sub(r" \\times 10\^\{(-?\d+)\}", r"e\1", text)
    text = re.sub(r"\\frac\{(.*?)\}\{(.*?)\}", r"(\1)/(\2)", text).replace("^", "**")
    text = re.sub(r"(\d) ([ux]_)", r"\1*\2", text)
    values = {f"x_{index}": column for index, column in enumerate(X.T, 1)}
    for name, expression in re.findall(r"(u_\d) &= ([^\\\n]*)", text):
        values[name] = eval(expression, values)
    return np.transpose([eval(z, values) for z in re.findall(r"\n  z\S* &= ([^\\\n]*)", text)])


def far_from_zero(degree=5):
    X, y = blobs(2)
    X = X * 0.003 + (48.137, 11.575)
    return X, y, lrviz.train(lrviz.Dataset(X, y), optimizer="newton", degree=degree, steps=8)


@given(
    class_count=st.integers(2, 3),
    features=st.integers(1, 2),
    degree=st.integers(1, 6),
    scale=st.sampled_from([1e-7, 0.01, 1, 50, 1e6]),
    offset=st.sampled_from([0, 9, -300, 2e4]),
    standardize=st.sampled_from([None, True, False, "centre"]),
    is_reloaded=st.booleans(),
)
@example(
    class_count=2,
    features=1,
    degree=3,
    scale=1e-7,
    offset=2e4,
    standardize="centre",
    is_reloaded=False,
)
def test_every_form(
    tmp_path, class_count, features, degree, scale, offset, standardize, is_reloaded
):
    X, y = blobs(class_count, 40)
    X = (X[:, :features] + offset) * scale
    options = {"optimizer": "newton", "steps": 4, "degree": degree, "standardize": standardize}
    model = lrviz.train(lrviz.Dataset(X, y), **options).model
    z = model.decision_function(X)
    # The model's own scores are no more accurate than the largest term that adds up to them.
    internal = model._model
    noise = 1e-14 * (abs(internal.parameters) @ abs(internal.feature_map.inputs(X))).max()
    expected = pytest.approx(z, rel=1e-5, abs=2e-4 + noise)
    for suffix in (".json", ".npz"):
        model.save(tmp_path / f"w{suffix}")
        assert (lrviz.load_model(tmp_path / f"w{suffix}").decision_function(X) == z).all()
    if is_reloaded:
        model = lrviz.load_model(tmp_path / "w.npz")
    model.save(tmp_path / "w.py")
    assert runpy.run_path(str(tmp_path / "w.py"))["decision_function"](X) == expected
    model.save(tmp_path / "w.tex")
    assert scores_from_latex((tmp_path / "w.tex").read_text(), X).squeeze() == expected
    assert model.to_sklearn().decision_function(X) == expected
    try:
        model.save(tmp_path / "w.csv")
    except lrviz.LrvizError:
        assert offset and degree > 1
    else:
        assert lrviz.load_model(tmp_path / "w.csv").decision_function(X) == expected


def test_a_csv_that_would_predict_otherwise_is_refused_and_the_rest_is_saved(tmp_path, capsys):
    X, y, _ = far_from_zero()
    np.savetxt(tmp_path / "gps.csv", np.column_stack([X, y]), delimiter=",")
    outputs = ["--weights", str(tmp_path / "w.csv"), "--weights", str(tmp_path / "w.json")]
    options = ["--degree", "5", "--optimizer", "newton", "--save", str(tmp_path / "run.lrviz")]
    assert main(["train", str(tmp_path / "gps.csv"), *options, *outputs]) == 1
    printed = capsys.readouterr()
    assert "cannot hold this model" in printed.err
    assert "too few digits to predict with" in printed.out
    assert {path.name for path in tmp_path.iterdir()} == {"gps.csv", "w.json", "run.lrviz"}


def test_the_equation_scales_features_that_are_far_from_zero(tmp_path):
    far_from_zero()[2].model.save(tmp_path / "w.tex")
    assert re.search(r"u_1 &= \\frac\{x_1 - 48.1\d+\}\{0.00\d+\}", (tmp_path / "w.tex").read_text())


def test_column_names_that_read_as_other_terms_are_refused(tmp_path):
    data = lrviz.Dataset(SIX_X + 3, SIX_Y, feature_names=["x", "x^2"])
    with pytest.raises(lrviz.LrvizError, match="column names"):
        lrviz.train(data, steps=5).model.save(tmp_path / "w.csv")


@pytest.mark.parametrize("suffix", [".json", ".npz"])
def test_labels_of_mixed_types_come_back_as_they_were(tmp_path, suffix):
    model = lrviz.train(lrviz.Dataset([0, 1], [1, "many"]), steps=50).model
    model.save(tmp_path / f"w{suffix}")
    assert lrviz.load_model(tmp_path / f"w{suffix}").predict([0, 1]).tolist() == [1, "many"]


@pytest.mark.parametrize(
    ("suffix", "panel"), [(".tex", "sigmoid"), (".json", "loss"), (".py", "metrics")]
)
def test_a_panel_that_the_file_would_not_hold_is_refused(tmp_path, suffix, panel):
    run = lrviz.train(lrviz.Dataset(SIX_X, SIX_Y), steps=1)
    with pytest.raises(lrviz.LrvizError, match=f"not the {panel} panel"):
        run.export(tmp_path / f"out{suffix}", panel)
    run.export(tmp_path / f"out{suffix}", "classes", size=(300, 200), theme="dark")
    assert (tmp_path / f"out{suffix}").exists()


@pytest.mark.parametrize(
    ("name", "panel"),
    [
        *((f"w{suffix}", None) for suffix in (".json", ".csv", ".py", ".tex")),
        ("points.csv", "data"),
        *(("figure.svg", panel) for panel in lrviz.exports.PANELS if panel not in IMAGE_PANELS),
    ],
)
def test_settings_in_force_are_written_beside_the_numbers(tmp_path, name, panel):
    run = lrviz.train(lrviz.Dataset(*blobs(2)), l2=0.01, degree=2, holdout=0.2, steps=3)
    run.export(tmp_path / name, panel)
    text = (tmp_path / name).read_text("utf-8").replace("\\%", "%")
    assert "L2 penalty 0.01, degree 2, 20 % held out" in text
    assert "L2 penalty 0.01, degree 2, 20 % held out" in repr(run)
