import subprocess
import sys

import numpy as np
import pytest

import lrviz
from lrviz.training.history import run as run_module
from lrviz.training.settings import Settings
from tests.cases import SIX_FIT, SIX_X, SIX_Y, six


def weights(user):
    return user.frame.fit.model.user_parameters


def test_the_first_thirty_seconds(start):
    user = start()
    first = user.frame.fit
    assert user.frame.accuracy() < 0.5
    assert "boundary" in user.items()
    assert "Press Space" in user.hint

    user.press("Space")
    user.wait(lambda: user.frame.step >= 5)
    assert user.frame.fit.loss < first.loss
    user.drag((-2.5, -2.5))
    assert user.workspace.playing
    assert len(user.frame.dataset) == 61
    assert user.frame.edit_steps[0] >= 5

    user.press("Ctrl+Z")
    assert user.workspace.playing
    assert len(user.frame.dataset) == 60

    user.press("3")
    for point in [(-2, 2), (-2.5, 2.5), (-2, 2.5)]:
        user.drag(point)
    user.press("Space")
    assert user.frame.fit.model.family.name == "softmax"
    assert user.frame.dataset.class_counts.tolist() == [30, 30, 3]
    assert "edges" in user.items()
    assert "edits" in user.items("loss")


def test_keys_step_through_the_same_weights_as_python(start):
    user = start(six(), Settings(optimizer="sgd"))
    run = lrviz.train(lrviz.Dataset(SIX_X, SIX_Y), optimizer="sgd", steps=20)
    keys = ["Right", "PgDown", "Shift+Right", "Left", "PgUp", "Shift+Left", "End", "Home"]
    for key, step in zip(keys, [1, 2, 8, 7, 6, 0, 8, 0], strict=True):
        user.press(key)
        user.wait(lambda: not user.workspace.playing)
        user.settle()
        assert user.window.timeline.step.text() == f"Step {step}"
        assert weights(user)[:, :2].tolist() == run.model_at(step).weights.tolist()


def test_timeline_and_loss_curve_seek_across_an_edit(start):
    user = start(six())
    user.press(*4 * ["Right"])
    user.drag((0.5, 0.5))
    user.press(*4 * ["Right"])
    last = weights(user)

    user.drag((2, 0.3), panel="loss")
    assert (user.frame.step, len(user.items()["points"].positions)) == (2, 6)
    early = lrviz.train(lrviz.Dataset(SIX_X, SIX_Y), steps=2).model
    assert weights(user)[:, :2].tolist() == early.weights.tolist()
    user.click(user.window.timeline.slider, share=1)
    assert (user.frame.step, len(user.items()["points"].positions)) == (8, 7)
    assert (weights(user) == last).all()


def test_rate_and_optimizer_change_while_it_trains(start):
    user = start("--play")
    controls = user.window.sidebar.training
    user.wait(lambda: user.frame.step > 0)
    user.click(controls.choices["optimizer"].buttons["sgd"])
    user.type_into(controls.numbers["learning_rate"], "0,03")
    settings = user.frame.settings
    assert (settings.optimizer, settings.learning_rate) == ("sgd", 0.03)
    assert user.workspace.playing
    assert user.frame.edit_steps[0] > 0


def test_a_bad_rate_is_refused_and_space_in_a_field_trains(start):
    user = start()
    field = user.window.sidebar.training.numbers["learning_rate"]
    user.type_into(field, "-1")
    assert "above 0" in user.hint
    assert field.text() == "0.1"
    user.type_into(field, "0.5", then="Space")
    assert user.workspace.playing
    assert user.frame.settings.learning_rate == 0.5


def test_reset_and_a_change_of_model_restart_undoably(start):
    user = start(six())
    user.press(*3 * ["Right"])
    for restart in (
        lambda: user.choose("reset"),
        lambda: user.click(user.window.sidebar.training.choices["model"].buttons["ovr"]),
    ):
        restart()
        assert user.frame.last_step == 0
        user.press("Ctrl+Z")
        assert (user.frame.step, user.frame.fit.model.family.name) == (3, "binary")


def test_clearing_in_mid_run_leaves_nothing_behind(start):
    user = start("--play", "--speed", "max")
    user.wait(lambda: user.frame.step > 100)
    user.choose("clear")
    assert not user.workspace.playing
    assert (user.frame.last_step, user.frame.fit) == (0, None)
    assert list(user.items()) == ["points"]
    assert not user.items("loss")
    assert list(user.items("classes")) == ["hint"]
    assert not user.window.data_panel.headline.text()


def test_divergence_stops_and_says_why(start):
    user = start(six(), Settings(learning_rate=0.3, l2=10))
    user.click(user.window.top_bar.speed, share=1)
    user.press("Space")
    user.wait(lambda: "Diverged" in user.hint)
    user.settle()
    assert not user.workspace.playing
    assert "Lower the learning rate" in user.hint
    assert np.isfinite(weights(user)).all()
    for panel in user.window.panels.values():
        assert "nan" not in panel.headline.text()
        assert "inf" not in panel.headline.text()


def test_an_error_in_the_worker_is_a_message_and_the_points_survive(start, monkeypatch):
    user = start(six())
    user.drag((0.5, 0.5))
    with monkeypatch.context() as patch:
        patch.setattr(run_module, "step", lambda *_: 1 / 0)
        user.press("Space")
        user.wait(lambda: "ZeroDivisionError" in user.hint)
    assert len(user.items()["points"].positions) == 7
    user.press("Space")
    user.wait(lambda: user.frame and user.frame.step > 0)
    assert len(user.frame.dataset) == 7


@pytest.mark.parametrize("leave", ["window.close()", "signal.raise_signal(signal.SIGINT)"])
def test_quitting_in_mid_run_is_clean(leave, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    program = f"""
import signal, threading, time
from lrviz.cli.window import load_request_from
from lrviz.ui.app.launch import launch

def work(progress):
    while True:
        time.sleep(0.5)
        progress(0)

def prepare(window):
    window.controller.start_quietly(work, print)
    window.controller.changed.connect(lambda: window.workspace.frame.step > 50 and {leave})

launch(load_request_from(["--play", "--speed", "max"]), prepare)
print(threading.active_count())
"""
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, timeout=60
    )
    assert (done.returncode, done.stdout) == (0, "1\n")
    assert "Traceback" not in done.stderr


def test_newton_pauses_at_the_exact_fit_and_says_when_there_is_none(start):
    user = start(six())
    user.click(user.window.sidebar.training.choices["optimizer"].buttons["newton"])
    user.press("Space")
    user.wait(lambda: "exact fit" in user.hint)
    assert not user.workspace.playing
    assert weights(user)[0] == pytest.approx(SIX_FIT)
    user.choose("separable")
    user.click(user.window.top_bar.speed, share=1)
    user.press("Space")
    user.wait(lambda: "no finite optimum" in user.hint)


def test_one_click_applies_a_remedy_and_a_senseless_choice_is_refused(start):
    user = start("--sample", "rings", "--optimizer", "newton", "--play")
    user.wait(lambda: "No straight line" in user.hint)
    user.click(user.window.guidance.remedy)
    user.press(*5 * ["Right"])
    assert (user.frame.settings.degree, user.frame.accuracy()) == (2, 1)
    user.click(user.window.sidebar.training.choices["loss"].buttons["mse"])
    assert "needs a convex loss" in user.hint
    assert user.frame.settings.loss == "cross-entropy"
