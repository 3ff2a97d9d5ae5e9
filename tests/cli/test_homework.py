"""A data set and a key for each student."""

import json

import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import lrviz
from lrviz.cli.main import main
from lrviz.cli.window import load_request_from

OPTIONS = (
    "--sample",
    "overlapping",
    "--sample-size",
    "70",
    "--sample-noise",
    "2",
    "--sample-seed",
    "7",
)


def test_the_points_alone_give_the_fit_of_the_key(tmp_path, capsys):
    document, table = str(tmp_path / "a.lrviz"), str(tmp_path / "a.csv")
    assert main(["train", *OPTIONS, "--save", document, "--json"]) == 0
    key = json.loads(capsys.readouterr().out)
    assert main(["export", document, "--panel", "points", "-o", table]) == 0
    points, data = pd.read_csv(table), lrviz.sample("overlapping", size=70, noise=2, seed=7)
    assert list(points) == ["x1", "x2", "label"]
    assert points[["x1", "x2"]].to_numpy().tolist() == data.X.tolist()
    assert load_request_from(OPTIONS).dataset.X.tolist() == data.X.tolist()
    assert (data.X != lrviz.sample("overlapping", size=70, noise=2).X).any()
    fit = LogisticRegression(C=1e12, tol=1e-10).fit(data.X, points["label"])
    assert [
        row["estimate"] for row in key["coefficients"] if row["term"] in ("x1", "x2")
    ] == pytest.approx(fit.coef_[0], abs=1e-5)
    assert main(["export", document, "--panel", "points", "-o", f"{tmp_path}/a.png"]) == 1


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("iris", {"seed": 1}, "real data"),
        ("xor", {"size": 10**9}, "number of points"),
        ("xor", {"size": 7.5}, "number of points"),
        ("xor", {"noise": "1"}, "noise"),
        ("xor", {"noise": float("nan")}, "noise"),
        ("xor", {"seed": -1}, "seed"),
        (["xor"], {}, "no sample"),
    ],
)
def test_a_wrong_option_of_a_sample_is_named(name, options, words):
    with pytest.raises(lrviz.LrvizError, match=words):
        lrviz.sample(name, **options)


def test_the_options_of_a_sample_need_a_sample():
    with pytest.raises(lrviz.LrvizError, match="need --sample"):
        load_request_from(["--sample-seed", "1"])
