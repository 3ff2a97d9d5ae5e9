"""The window's work, done by a front end that has no Qt and no threads."""

import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from lrviz.interaction.lesson_player import LessonPlayer
from lrviz.scenes.panels import PANELS
from lrviz.training.settings import Settings
from lrviz.workspace.document import Source
from lrviz.workspace.load_request import LoadRequest
from tests.cases import dataset_of
from tests.interaction.front_end import FrontEnd

PROGRAM = """
import _thread, sys, threading

def refuse(*arguments, **options):
    raise RuntimeError("There are no threads here.")

threading.Thread.start = _thread.start_new_thread = refuse
sys.modules["PySide6"] = sys.modules["pyqtgraph"] = None  # Importing them is then an error.

from tests.interaction.test_without_qt import work_from_a_blank_plane
work_from_a_blank_plane()
"""


def work_from_a_blank_plane():
    user = FrontEnd(LoadRequest.blank(Settings()))
    workspace = user.workspace
    clicks = {0: [(-2, -1), (-1, -2), (1, 0.5)], 1: [(2, 1), (1, 2), (-1, 0)]}
    for slot, points in clicks.items():
        user.choose(f"class {slot}")
        for point in points:
            user.drag("data", point)
    assert pytest.approx(np.vstack([*clicks.values()]), abs=0.03) == workspace.frame.dataset.X
    assert workspace.frame.dataset.labels.tolist() == [0, 0, 0, 1, 1, 1]

    user.do(workspace.change_settings, learning_rate=0.5, l2=0.01)
    user.do(workspace.set_speed, math.inf)
    user.do(workspace.pause_at, 40)
    user.do(user.actions["play"].run)
    user.run_until(lambda: workspace.frame.step == 40)
    user.settle()
    X, y = np.column_stack([workspace.dataset.X, np.ones(6)]), workspace.dataset.labels
    w = np.zeros(3)
    for _ in range(40):
        w -= 0.5 * (X.T @ (1 / (1 + np.exp(-X @ w)) - y) / 6 + 0.01 * w * (1, 1, 0))
    assert workspace.frame.fit.model.user_parameters[0] == pytest.approx(w)

    left = 0.95 * user.layout.panel("sigmoid").shown.view.left
    user.drag("sigmoid", (left, 0.5), (left, 0.6), (left, 0.8))
    assert workspace.frame.threshold == 0.8
    boundary = user.layout.panel("data").shown.items["boundary"].ends[0]
    assert boundary @ w[:2] + w[2] == pytest.approx([math.log(4)] * 2)

    for name in ("surface", "loss-surface"):
        user.choose(f"tab {name}")
        panel = user.layout.panel(name)
        angles, scene = panel.angles(), panel.shown
        user.drag(name, (200, 200), (260, 220))
        assert np.subtract(panel.angles(), angles) == pytest.approx([-21, 7])
        assert panel.shown is not scene and not panel.shown.why_empty

    user.choose("undo")
    assert workspace.settings.l2 == 0

    player = LessonPlayer(user, user.layout, lambda _: None)
    player.open("linear")
    user.run_until(lambda: player.prepared_lesson and player.prepared_lesson.is_complete)
    user.do(player.turn, 1)
    user.settle()
    assert player.prepared_page.page.title == "w turns the line" and len(workspace.dataset) > 6
    user.do(player.leave)
    user.settle()
    assert len(workspace.dataset) == 6
    assert not workspace.failure


def test_clicking_training_dragging_and_turning_need_no_qt_and_no_thread():
    root = Path(__file__).parents[2]
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], cwd=root, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", PANELS)
def test_every_panel_is_drawn_and_described(name):
    user = FrontEnd(LoadRequest.welcome(Settings()))
    user.layout.show_only((name,))
    user.settle()
    panel = user.layout.panel(name)
    assert panel.shown.items and panel.description


def test_the_scene_of_the_shares_has_each_point_s_term_of_the_gradient():
    user = FrontEnd(LoadRequest.welcome(Settings(), wrong_line=False))
    user.choose("tab shares")
    dataset, lines = user.workspace.dataset, user.layout.panel("shares").description.split(". ")
    error = 0.5 - dataset.labels[0]
    cells = [float(cell.replace("minus ", "-").replace("−", "-")) for cell in lines[1].split(", ")]
    expected = [1, error, *(error * np.append(dataset.X[0], 1) / len(dataset))]
    assert cells == pytest.approx(expected, abs=1e-5)
    assert f"and {len(dataset) - 12} more" in lines


@pytest.mark.parametrize(("optimizer", "is_deferred"), [("gd", False), ("newton", True)])
def test_a_slow_newton_step_is_explained_in_the_background(optimizer, is_deferred):
    dataset = dataset_of(np.random.default_rng(0).standard_normal((300, 100)), np.arange(300) % 10)
    front = FrontEnd(LoadRequest(dataset, Source("Wide"), Settings(optimizer=optimizer, l2=0.1)))
    front.do(front.actions["tab step"].run)
    front.draw()
    panel = front.layout.panel("step")
    assert ("rule" not in panel.shown.items) == is_deferred
    front.settle()
    assert "rule" in panel.shown.items
