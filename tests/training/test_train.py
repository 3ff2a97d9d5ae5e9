import json

import numpy as np
import pytest

import lrviz
from tests.cases import SIX_X, SIX_Y, blobs

SIX = lrviz.Dataset(SIX_X, SIX_Y)


def codes(run):
    return [warning["code"] for warning in run.warnings]


@pytest.mark.parametrize(
    "options", [{"learning_rate": 0.3, "l2": 10}, {"learning_rate": 1e300, "optimizer": "sgd"}]
)
def test_divergence_stops_on_finite_weights_and_says_why(options, tmp_path):
    with pytest.warns(UserWarning, match="^Diverged"):
        run = lrviz.train(SIX, steps=5000, **options)
    assert run.status == "diverged"
    assert run.steps < 5000
    assert "Lower the learning rate" in run.warnings[0]["message"]
    assert np.isfinite(run.loss_at(run.steps))
    assert np.isfinite(run.model.predict_proba(SIX_X)).all()
    run.model.save(tmp_path / "w.json")
    assert np.isfinite(json.loads((tmp_path / "w.json").read_text())["weights"]).all()


def test_a_rate_that_overshoots_is_named():
    assert codes(lrviz.train(SIX, learning_rate=30, steps=200)) == ["learning-rate-high"]


def test_sgd_noise_gives_no_warning():
    assert codes(lrviz.train(lrviz.Dataset(*blobs(2)), optimizer="sgd", epochs=5)) == []


@pytest.mark.parametrize(
    ("options", "steps"),
    [
        ({"learning_rate": 1e-4}, 10_000),
        ({"optimizer": "sgd"}, 120),
        ({"optimizer": "minibatch", "batch_size": 4}, 40),
    ],
)
def test_default_length(options, steps):
    with pytest.warns(UserWarning, match="^Not converged.*--optimizer exact"):
        run = lrviz.train(SIX, **options)
    assert (run.steps, run.status, codes(run)) == (steps, "finished", ["not-converged"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"steps": 1, "epochs": 1}, "not both"),
        ({"steps": -1}, "whole number"),
        ({"steps": 10_000_001}, "10,000,000"),
        ({"learning_rate": 0}, "above 0"),
        ({"learning_rate": float("nan")}, "finite"),
        ({"l2": -1}, "L2"),
        ({"batch_size": 0}, "batch size"),
        ({"model": "tree"}, "binary, ovr, softmax"),
        ({"init": [1, 2]}, "needs 3 starting numbers"),
        ({"init": [1, 2, float("inf")]}, "finite"),
    ],
)
def test_invalid_options_raise_an_error_that_names_the_cause(options, cause):
    with pytest.raises(lrviz.LrvizError, match=cause):
        lrviz.train(SIX, **options)


def test_one_class_and_a_binary_model_of_three_are_errors():
    with pytest.raises(lrviz.LrvizError, match="at least two classes"):
        lrviz.train(lrviz.Dataset([0, 1], ["a", "a"]))
    with pytest.raises(lrviz.LrvizError, match="exactly two classes"):
        lrviz.train(lrviz.Dataset(*blobs(3)), model="binary")
