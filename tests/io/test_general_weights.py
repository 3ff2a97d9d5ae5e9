"""Weights files for many features, categories and interactions."""

import json
import re
import runpy
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import lrviz
from lrviz.io.weights.latex import _text
from tests.cases import AWKWARD_NAMES, FIXTURES

VERSION_2 = FIXTURES / "weights-v2.json"
SCALED = json.loads(VERSION_2.read_text())["scaled"]
RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "age": RNG.integers(20, 80, 90),
        "ward": RNG.choice(["east", "north", "west"], 90),
        "dose[mg]": RNG.choice(["(0, 5]", "[6, 9)"], 90),
        "odd": RNG.choice([*AWKWARD_NAMES, "a + -b"], 90),
        "code": RNG.choice([1.0, 2.5, 10.0], 90),
        "mass": RNG.normal(70, 9, 90),
        "far": RNG.normal(48, 0.003, 90),
    }
)
WIDE = pd.DataFrame(RNG.normal(size=(90, 256)), columns=[f"gene {n}" for n in range(256)])
CASES = {
    "one category": (TABLE[["ward"]], 2, {"reference": {"ward": "west"}}, 1),
    "three numbers": (TABLE[["age", "code", "mass"]], 3, {}, 2),
    "two numbers": (TABLE[["age", "mass"]], 2, {"interaction": [("mass", "age")]}, 1),
    "everything": (
        TABLE.iloc[:, :6],
        3,
        {
            "categorical": "code",
            "reference": {"ward": "north"},
            "interaction": [("odd", "age"), ("ward", "dose[mg]"), ("age", "mass")],
        },
        2,
    ),
    "far from zero": (TABLE[["ward", "far"]], 2, {"interaction": [("ward", "far")]}, 5),
    "largest": (WIDE, 10, {}, 1),
}


@pytest.fixture(scope="module", params=CASES)
def case(request):
    X, class_count, options, degree = CASES[request.param]
    data = lrviz.Dataset(X, np.arange(90) % class_count, **options)
    return X, data, lrviz.train(data, steps=3, init="random", degree=degree).model


def test_version_2_opens_whole(tmp_path):
    model = lrviz.load_model(VERSION_2)
    points = [[64, "north", 2], [64, "west", 3]]
    assert model.decision_function(points) == pytest.approx([2.25, -0.25])
    model.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text()) == json.loads(
        VERSION_2.read_text()
    ) | {"version": 3}


def test_version_3_opens_whole(tmp_path):
    model = lrviz.load_model(FIXTURES / "weights-v3.json")
    assert model.decision_function([[64, "wset"], [60, "north"]]) == pytest.approx([1.5, 0])
    with pytest.raises(lrviz.LrvizError, match="means a missing value"):
        model.predict([[999, "north"]])
    model.save(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text() == (FIXTURES / "weights-v3.json").read_text()


@pytest.mark.parametrize("suffix", [".json", ".npz", ".csv"])
def test_weights_load_back_and_start_a_run(case, tmp_path, suffix):
    X, data, model = case
    path = tmp_path / f"w{suffix}"
    if suffix == ".csv" and "far" in X:
        with pytest.raises(lrviz.LrvizError, match="far from 0"):
            model.save(path)
        return
    model.save(path)
    for again in (lrviz.load_model(path), lrviz.train(data, init=path, steps=0).model):
        assert (again.levels, again.reference) == (model.levels, model.reference)
        assert again.term_names == model.term_names
        assert again.decision_function(X) == pytest.approx(model.decision_function(X))


def test_the_script_takes_raw_columns(case, tmp_path):
    X, data, model = case
    model.save(tmp_path / "m.py")
    script = runpy.run_path(str(tmp_path / "m.py"))
    for points in (X.iloc[:, ::-1], data.X, X.to_numpy().tolist()):
        assert script["predict_proba"](points) == pytest.approx(model.predict_proba(X))
    assert script["predict"](X).tolist() == model.predict(X).tolist()


def test_the_script_runs_alone_and_refuses_an_unseen_level(tmp_path):
    lrviz.load_model(VERSION_2).save(tmp_path / "m.py")

    def output(*point):
        done = subprocess.run([sys.executable, tmp_path / "m.py", *point], capture_output=True)
        return (done.stdout + done.stderr).decode()

    assert output("64", "West", "3").startswith("no [0.5621765 0.4378235]")
    assert output("64", "south", "3").startswith("ward has the level 'south', not one of")
    assert output("64", "west").startswith("Each row needs one value for each of")


def test_the_equation_gives_the_scores(case, tmp_path):
    X, _, model = case
    model.save(tmp_path / "m.tex")
    text = (tmp_path / "m.tex").read_text("utf-8")
    assert not re.search(r"_\d\d", text)
    values = {f"x_{n}": X[name].to_numpy() for n, name in enumerate(X, 1)}
    for n, name in enumerate(X, 1):
        for k, level in enumerate(model.levels.get(name, ())):
            values[f"i_{n}_{k}"] = X[name].astype(str).str.removesuffix(".0").to_numpy() == level
            text = text.replace(f"I(x_{n} = {_text(level)})", f"i_{n}_{k}")
    text = text.replace("\\\\\n  &\\quad", "").replace(r"\,", "*")
    text = re.sub(r" \\times 10\^\{(-?\d+)\}", r"e\1", re.sub(r"_\{(\d+)\}", r"_\1", text))
    text = re.sub(r"\\frac\{(.*?)\}\{(.*?)\}", r"(\1)/(\2)", text).replace("^", "**")
    text = re.sub(r"(\d) ([uxi]_)", r"\1*\2", text)
    for name, expression in re.findall(r"(u_\d+) &= ([^\\\n]*)", text):
        values[name] = eval(expression, values)
    scores = [eval(z, values) for z in re.findall(r"\n  z\S* &= ([^\\\n]*)", text)]
    assert np.transpose(scores).squeeze() == pytest.approx(model.decision_function(X), abs=2e-4)


def test_a_csv_has_a_column_for_the_reference(tmp_path):
    lrviz.load_model(VERSION_2).save(tmp_path / "w.csv")
    assert (tmp_path / "w.csv").read_text().splitlines() == [
        "class,age,ward[east],ward[north],ward[west],dose,age*ward[east],age*ward[west],"
        "bias,model,against",
        "yes,0.125,-2.0,reference,5.0,0.5,0.0625,-0.125,-6.75,binary,no",
    ]


def test_levels_that_a_csv_would_misread_are_refused(tmp_path):
    data = lrviz.Dataset(["a][b", "c", "c"], [0, 1, 0])
    with pytest.raises(lrviz.LrvizError, match="column names"):
        lrviz.train(data, steps=2).model.save(tmp_path / "w.csv")


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"categories": [None]}, "categories"),
        ({"categories": [None, {"levels": ["a", "b"], "reference": "c"}, None]}, "reference"),
        ({"interactions": [[0, 3]]}, "interactions"),
        ({"interactions": []}, "terms"),
        ({"scaled": SCALED | {"weights": [[1e308] * 6]}}, "weights"),
        ({"features": list("x" * 256), "categories": []}, "features"),
    ],
)
def test_a_damaged_field_is_named(tmp_path, change, field):
    (tmp_path / "w.json").write_text(json.dumps(json.loads(VERSION_2.read_text()) | change))
    with pytest.raises(lrviz.LrvizError, match=f'"{field}"'):
        lrviz.load_model(tmp_path / "w.json")
