"""The exported model.py accepts and refuses the same points as the Model that wrote it."""

import json
import runpy

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import lrviz
from tests.cases import FIXTURES, blobs

X, Y = blobs(2, 12)
FRAME = pd.DataFrame(X, columns=["age", "chol"])
WARDS = FRAME[["age"]].assign(ward=["east", "None", "2"] * 4)


def both(tmp_path, features, **options):
    model = lrviz.train(lrviz.Dataset(features, Y), steps=2, init="random", **options).model
    model.save(tmp_path / "model.py")
    return model, runpy.run_path(str(tmp_path / "model.py"))


def case(name, trained_on, points):
    return pytest.param(trained_on, points, id=name)


@pytest.mark.parametrize(
    ("trained_on", "points"),
    [
        case("other case and order", FRAME, FRAME[["chol", "age"]].rename(columns=str.title)),
        case("spaces", FRAME, FRAME.set_axis([" chol", "ａｇｅ "], axis=1)),
        case("exact name wins", FRAME, FRAME.assign(AGE=1.0, note="-").iloc[:, ::-1]),
        case("numbered columns", FRAME, pd.DataFrame(X)),
        case("polars", WARDS, pl.DataFrame({"WARD": ["east", "2"], "age": [1, 2]})),
        case("arrow", WARDS, pa.table({"WARD": ["east", "2"], "age": [1, 2]})),
        case("trained without names", X, FRAME),
        case("default names", X, FRAME.set_axis(["X2", "X1"], axis=1)),
        case("one feature", FRAME[["age"]], [1, 2, 3]),
        case("series", FRAME[["age"]], FRAME["age"]),
        case("unnamed series", FRAME[["age"]], pl.Series([1, 2])),
        case("numbers as text", FRAME, [["1.5", "2"]]),
        case("booleans", FRAME, [[True, 3.5]]),
        case("no rows", WARDS, WARDS[:0]),
        case("levels", WARDS, [[1, " EAST"], [1, 2.0], [1, "2.00"], [1, "None"]]),
    ],
)
def test_the_same_points_are_accepted(tmp_path, trained_on, points):
    model, script = both(tmp_path, trained_on, degree=2, standardize=True)
    assert script["predict_proba"](points) == pytest.approx(model.predict_proba(points))
    assert script["predict"](points).tolist() == model.predict(points).tolist()


@pytest.mark.parametrize(
    ("trained_on", "points"),
    [
        case("other names", FRAME, FRAME.set_axis(["age", "mass"], axis=1)),
        case("unclear name", FRAME, FRAME.set_axis(["Age", "chol"], axis=1).assign(AGE=1)),
        case("repeated name", FRAME, FRAME[["age", "chol", "age"]]),
        case("one column for two", FRAME.set_axis(["a", "A"], axis=1), pd.DataFrame({"a": [1]})),
        case("another series", FRAME[["age"]], FRAME["chol"]),
        case("3 by 4", FRAME, np.ones((3, 4))),
        case("transposed", FRAME, X.T),
        case("flat", FRAME, [1, 2]),
        case("a row for one feature", FRAME[["age"]], [[1, 2]]),
        case("a number", FRAME[["age"]], 1),
        case("three axes", FRAME, np.ones((3, 2, 1))),
        case("ragged", FRAME, [[1, 2], [3]]),
        *(case(str(x), FRAME, [[1, 2], [1, x]]) for x in (np.nan, np.inf, 1e200, None, pd.NA, 1j)),
        case("text", FRAME, [[1, "high"]]),
        case("masked", FRAME, np.ma.masked_greater(X, 0)),
        case("null", FRAME, pl.DataFrame({"age": [1, None], "chol": [1, 2]})),
        *(case(f"level {x}", WARDS, [[1, x]]) for x in ("south", "", pd.NA, "0_2")),
    ],
)
def test_the_same_points_are_refused(tmp_path, trained_on, points):
    model, script = both(tmp_path, trained_on)
    with pytest.raises(lrviz.LrvizError):
        model.predict(points)
    with pytest.raises(ValueError, match=r"needs|has"):
        script["predict"](points)


@pytest.mark.parametrize("cell", [None, np.nan])
def test_a_missing_value_is_not_the_level_called_none(tmp_path, cell):
    with pytest.raises(ValueError, match="ward needs a level"):
        both(tmp_path, WARDS)[1]["predict"]([[1, cell]])


@pytest.mark.parametrize("unit", ["D", "us", "ns"])
def test_dates_are_refused_because_their_unit_is_unknown(tmp_path, unit):
    script, days = both(tmp_path, X[:, 0])[1], np.array(["2024-01-01"], f"datetime64[{unit}]")
    for points in (days, list(days), pd.Series(days)):
        with pytest.raises(ValueError, match="needs a finite number"):
            script["predict"](points)


def test_levels_that_differ_only_in_case_stay_apart(tmp_path):
    text = (FIXTURES / "weights-v2.json").read_text()
    for old, new in (("east", "AA"), ("north", "Aa"), ("west", "aa")):
        text = text.replace(old, new)
    assert json.loads(text)["categories"][1]["levels"] == ["AA", "Aa", "aa"]
    (tmp_path / "w.json").write_text(text)
    lrviz.load_model(tmp_path / "w.json").save(tmp_path / "model.py")
    scores = runpy.run_path(str(tmp_path / "model.py"))["decision_function"]
    # 0.125 age + 0.5 dose - 6.75, plus 0.0625 age - 2 for AA, or 5 - 0.125 age for aa.
    assert scores([[64, level, 2] for level in ("AA", "Aa", "aa")]).tolist() == [4.25, 2.25, -0.75]
    with pytest.raises(ValueError, match="'aA'"):
        scores([[64, "aA", 2]])
