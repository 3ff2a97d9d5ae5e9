"""The pictures that answer "what if?", checked by their numbers."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn.metrics import log_loss

import lrviz
from lrviz.cli.main import main
from lrviz.scenes.drawing.spans import as_string
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.ghosts import Ghost
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import take_frame
from lrviz.training.history.experiment import Experiment
from lrviz.training.settings import Settings
from lrviz.training.what_if.overlays import overlays_for
from lrviz.training.what_if.refitting import fit_settings
from tests.cases import blobs, dataset_of, logistic_classes, trained_frame


def scene(frame, panel="data", **view):
    return PANELS[panel].scene(PanelInput.of(frame, ViewState(**view)), 700, 600, LIGHT)


def legend(picture):
    return [as_string(entry.text) for entry in picture.legend]


def exact(dataset, **options):
    return trained_frame(dataset, optimizer="exact", **options)


def resampled_scores(frame, X):
    resamples = overlays_for(
        frame.dataset, fit_settings(frame.settings), frame.feature_map, ("resamples",)
    )["resamples"]
    return resamples.fitted @ resamples.model.feature_map.inputs(X)


@pytest.mark.parametrize(
    ("classes", "features", "degree"), [(2, 2, 1), (4, 2, 1), (2, 4, 1), (3, 2, 2)]
)
def test_every_line_of_the_fan_is_where_some_resample_changes_class(classes, features, degree):
    frame = exact(dataset_of(*logistic_classes(120, features, classes, 3)), l2=0.01, degree=degree)
    picture = scene(frame, overlays=("resamples",))
    ends = picture.items["fan"].ends
    X = ViewState().projection_for(frame.dataset).to_features(ends.reshape(-1, 2))
    z = resampled_scores(frame, X)
    gaps = abs(z[:, 0]) if classes == 2 else np.diff(np.sort(z, axis=1)[:, -2:], axis=1)[:, 0]
    assert gaps.min(axis=0).max() < (1e-9 if degree == 1 else 0.2)
    assert len(ends) == 100 if classes == 2 else len(ends) > 200
    assert "100 resamples, 0 with no fit" in legend(picture)


def test_with_one_feature_the_fan_has_the_probability_curves():
    frame = exact(dataset_of(*logistic_classes(80, 1, 2)))
    curves = scene(frame, overlays=("resamples",)).items["fan 0.1"].ends
    z = resampled_scores(frame, curves[0, :, :1])[:, 0]
    assert curves[..., 1] == pytest.approx(1 / (1 + np.exp(-z)))


def test_the_margins_of_the_svm_lie_on_the_slice():
    frame = exact(dataset_of(*logistic_classes(100, 3, 2, 3)))
    view = {"overlays": ("svm",), "case": (0.0, 0.0, 0.7)}
    picture, projection = scene(frame, **view), ViewState(**view).projection_for(frame.dataset)
    svm = overlays_for(frame.dataset, fit_settings(frame.settings), frame.feature_map, ("svm",))[
        "svm"
    ]
    for key, score in ("svm", 0), ("svm margin -1", -1), ("svm margin 1", 1):
        ends = picture.items[f"{key} boundary"].ends[0]
        assert svm.model.scores(projection.to_features(ends)) == pytest.approx(score, abs=1e-9)
    assert picture.items["support"].positions.tolist() == frame.dataset.X[svm.support, :2].tolist()


def test_a_ghost_is_saved_exactly_and_keeps_its_own_scaling_and_threshold():
    X, y = blobs(2)
    earlier = exact(dataset_of(30 * X, y)).at_threshold(0.8)
    view_state = ViewState(ghosts=(Ghost.of(earlier.fit.model, 0.8, "before"),))
    assert ViewState.from_dict(view_state.to_dict()) == view_state
    picture = scene(exact(dataset_of(20 * X + 5, 1 - y), degree=2), ghosts=view_state.ghosts)
    ends = picture.items["ghost 1 boundary"].ends[0]
    assert earlier.fit.model.scores(ends) == pytest.approx(np.log(4))
    assert "kept: before" in legend(picture)


@given(
    st.sampled_from(list(Ghost.__annotations__)),
    st.sampled_from([None, "ovr", 0, 7, 1e308, [], [0, 0], [1], [[]], [[1]], [[1, 2, 3]] * 2, {}]),
)
def test_a_damaged_ghost_is_left_out_or_drawn(key, value):
    frame = exact(dataset_of(*blobs(2)))
    saved = Ghost.of(frame.fit.model, 0.5, "a").to_dict() | {key: value}
    ghosts = ViewState.from_dict({"ghosts": [saved]}).ghosts
    assert "boundary" in scene(frame, ghosts=ghosts).items


def test_temperature_divides_the_scores_in_the_picture_alone():
    frame = exact(dataset_of(*blobs(3)))
    plain, warm = (scene(frame, "classes", selected=4, temperature=each) for each in (None, 4.0))
    expected = softmax(frame.fit.model.scores(frame.dataset.X[4:5])[:, 0] / 4)
    assert [float(as_string(warm.items[f"p {k}"].lines[0])) for k in range(3)] == pytest.approx(
        expected, abs=5e-5
    )
    assert warm.items["weight 0.0"].lines == plain.items["weight 0.0"].lines
    plain, warm = (scene(frame, temperature=each).items for each in (None, 4.0))
    assert warm["edges"].ends == pytest.approx(plain["edges"].ends)
    assert warm["shading"].strength.mean() < 0.7 * plain["shading"].strength.mean()


@pytest.mark.parametrize(
    "changes", [{}, {"model": "ovr"}, {"loss": "mse"}, {"class_weight": "balanced"}]
)
def test_compared_runs_show_their_log_loss_on_the_test_set(changes):
    dataset, first = dataset_of(*logistic_classes(150, 2, 3)), Settings(holdout=0.3, l2=0.01)
    runs = Experiment.start(dataset, [first, replace(first, l2=1.0, **changes)])
    for _ in range(5):
        runs.advance()
    frame = take_frame(*runs.runs)
    picture, is_test = scene(frame, "loss"), frame.problem.held_out
    for index, run in enumerate(frame.runs):
        p = run.fit.model.family.probabilities(run.fit.model.scores(dataset.X[is_test]))
        expected, item = log_loss(dataset.labels[is_test], p.T), picture.items[f"held out {index}"]
        assert legend(picture)[index].endswith(f"held out {expected:.4f}")
        assert getattr(item, "points", getattr(item, "positions", None))[-1, 1] == pytest.approx(
            expected
        )


def test_the_path_panel_marks_the_best_strength_and_the_present_one():
    X, y = logistic_classes(80, 6, 2)
    path, frame = lrviz.penalty_path(lrviz.Dataset(X, y), "l1"), exact(dataset_of(X, y), l1=0.1)
    picture = scene(frame, "path")
    x, heights = picture.items["validation"].points.T
    assert picture.items["best"].positions[0] == pytest.approx([np.log10(path.best), heights.min()])
    assert (10**x, picture.items["penalty"].ends[0, 0, 0]) == (pytest.approx(path.strengths), -1)
    assert np.corrcoef(heights, path.validation_loss)[0, 1] == pytest.approx(1)


@pytest.mark.parametrize("name", ["a.svg", "a.gif", "a.html"])
def test_overlays_and_the_path_are_exported(tmp_path, capsys, name):
    lrviz.train(lrviz.Dataset(*blobs(2))).save(document := tmp_path / "a.lrviz")
    command, path = (
        ["export", str(document), "-o", str(tmp_path / name), "--frames=2"],
        tmp_path / name,
    )
    contents = set()
    for flags in [], ["--overlay", "resamples", "svm"], ["--panel", "path"]:
        assert main([*command, *flags]) == 0
        contents.add(path.read_bytes())
    assert len(contents) == 3
    assert main([*command, "--overlay", "svm", "--panel", "loss"]) == 1
    assert "on the data panel" in capsys.readouterr().err
