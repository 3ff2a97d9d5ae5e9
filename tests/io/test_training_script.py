import json
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import lrviz
from lrviz.io.training_script import MAX_SEGMENTS, training_script
from lrviz.scenes.panels.code import line_values
from lrviz.training.analysis.frame import take_frame
from lrviz.training.history.run import TrainingRun
from lrviz.training.loop_code import loop_body
from lrviz.training.settings import Settings
from tests.cases import AWKWARD_NAMES, blobs, dataset_of, logistic_classes, ward_table

OPTIMIZERS = "gd", "sgd", "minibatch", "momentum", "adam", "newton", "exact"
DATA = {
    "binary": dataset_of(*blobs(2, 37)),
    "softmax": dataset_of(30 * blobs(3, 40)[0], blobs(3, 40)[1]),
    "counts": ward_table(),
    "interaction": ward_table(3, interactions=((0, 1),)),
}
OPTIONS = [
    {},
    {"model": "ovr", "l2": 0.1, "decay": 0.2, "init": "random", "shuffle": False},
    {"class_weight": "balanced", "holdout": 0.2, "seed": 3, "l2": 0.01},
    {"loss": "mse", "l1": 0.02, "degree": 2, "bias": False},
]


def train(run, steps):
    for _ in range(steps):
        run.advance()
    return run


def assert_repeats(run, capsys):
    exec(training_script(run), {})
    printed, expected = json.loads(capsys.readouterr().out), run.model.user_parameters
    found = np.column_stack([printed["weights"], printed["bias"]])
    assert np.allclose(found, expected, rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("data", DATA)
def test_the_script_repeats_the_run_and_the_panel_shows_its_values(
    data, optimizer, options, capsys
):
    if optimizer in ("newton", "exact") and "loss" in options:
        options = {"degree": 2, "bias": optimizer == "exact", "l1": 0.02, "l2": 0.01}
    run = train(TrainingRun(DATA[data], Settings(optimizer=optimizer, **options)), 2)
    frame, lines = take_frame(run), loop_body(run.problem)
    shown = line_values(frame, frame.fit, 1, lines)
    names = {}
    exec(training_script(run), names)
    capsys.readouterr()
    names["step"] = frame.step
    for line, text in zip(lines, shown, strict=True):
        exec(str(line), names)
        if numbers := re.findall(r"−?\d+\.\d+", text):
            value = np.asarray(names[line.target.partition(",")[0]])
            value = value if frame.is_binary or line.target in ("loss", "rate") else value[..., 1]
            expected = [float(each.replace("−", "-")) for each in numbers]
            assert np.ravel(value)[: len(numbers)] == pytest.approx(expected, abs=6e-5), line
    assert_repeats(train(run, 1 if optimizer in ("newton", "exact") else 60), capsys)


@pytest.mark.parametrize("first", OPTIMIZERS)
def test_edits_and_changed_settings_are_repeated(first, capsys):
    X, y = blobs(3, 45)
    three, settings = dataset_of(X, y), Settings(optimizer=first)
    two = replace(three, points=three.points[y < 2], slots=(0, 1))
    run = train(TrainingRun(two, settings), 3)
    for dataset, changes in [
        (two.with_points(two.points[:25]), {}),
        (three, {"l2": 0.1}),
        (three, {"optimizer": "sgd", "decay": 0.5}),
        (two, {"optimizer": "adam"}),
    ]:
        run.apply_edit(dataset, replace(settings, **changes))
        assert_repeats(train(run, 2), capsys)
    assert_repeats(run.at(4), capsys)


def test_the_exported_file_runs_alone_and_names_stay_text(tmp_path):
    X, y = blobs(6)
    data = lrviz.Dataset(X, [AWKWARD_NAMES[k] for k in y], feature_names=['"""', "a\nimport b"])
    run = lrviz.train(data, optimizer="newton")
    run.export(tmp_path / "train.py", "code")
    result = subprocess.run(
        [sys.executable, "-I", tmp_path / "train.py"], capture_output=True, check=True
    )
    assert not result.stderr and b"lrviz" not in result.stdout
    assert np.allclose(json.loads(result.stdout)["weights"], run.model.weights)


def test_a_large_exact_fit_is_repeated_as_far_as_its_optimum(capsys):
    run = lrviz.train(lrviz.Dataset(*logistic_classes(2000, 30, 3)))._run
    exec(training_script(run), {})
    weights = json.loads(capsys.readouterr().out)["weights"]
    assert np.allclose(weights, run.model.user_parameters[:, :-1], atol=1e-6)
    with pytest.raises(lrviz.LrvizError, match="Export the last step"):
        training_script(run.at(2))


def test_a_run_with_too_many_edits_is_refused():
    run = TrainingRun(DATA["binary"], Settings())
    for index in range(MAX_SEGMENTS):
        train(run, 1).apply_edit(DATA["binary"], Settings(l2=index + 1))
    with pytest.raises(lrviz.LrvizError, match="Press Reset"):
        training_script(run)
