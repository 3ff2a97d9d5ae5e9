"""The 3-D panels and the metrics panels, worked with the mouse and the keys."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from lrviz.scenes.drawing.primitives import Mesh
from lrviz.scenes.drawing.spans import as_string
from lrviz.scenes.panels.metrics.curves import binary_plot
from lrviz.scenes.view_state import ViewState


def trained(start):
    user = start("--sample", "imbalanced", "--optimizer", "newton")
    user.press(*4 * ["Right"])
    return user


@pytest.mark.parametrize(
    ("name", "field"), [("surface", "surface_angles"), ("loss-surface", "loss_angles")]
)
def test_dragging_and_keys_turn_a_3d_view(start, name, field):
    user = trained(start)
    panel = user.open_tab(name)
    user.wait(lambda: panel.plot.shown.items)
    user.press("K")
    first, scene = getattr(user.workspace.view_state, field), panel.plot.shown
    user.drag((200, 200), (260, 220), panel=name)
    dragged = getattr(user.workspace.view_state, field)
    assert np.subtract(dragged, first) == pytest.approx([-21, 7])
    assert panel.plot.shown is not scene
    user.press("H", *20 * ["J"])
    assert getattr(user.workspace.view_state, field) == pytest.approx((dragged.azimuth + 6, 90))
    saved = user.workspace.view_state.to_dict()
    assert getattr(ViewState.from_dict(saved), field) == getattr(user.workspace.view_state, field)
    user.click(panel.buttons["Reset view"])
    assert getattr(user.workspace.view_state, field) is None


def test_one_key_tilts_from_above_to_the_s_curve_and_back(start, monkeypatch):
    user, tilts = trained(start), []
    user.press("S")
    clock = SimpleNamespace(monotonic=lambda: len(tilts) / 10)
    with monkeypatch.context() as patch:
        patch.setattr("lrviz.interaction.panels.spatial.time", clock)
        user.window.commands.by_name["tilt"].trigger()
        for _ in range(40):
            user.window.controller.tick()
            tilts.append(user.workspace.view_state.tilt)
    tilts = [each for each in tilts if each is not None]
    assert (tilts[0], tilts[-1]) == (0, 1) and 0 <= min(np.diff(tilts)) <= max(np.diff(tilts)) < 0.1
    user.settle()
    assert "curve" in user.items("surface")
    user.press("V")
    user.wait(lambda: user.workspace.view_state.tilt == 0)


def test_one_threshold_moves_every_panel(start):
    user = trained(start)
    bar = user.open_tab("roc").threshold
    user.type_into(bar.field, "0.125")
    w1, w2, b = user.frame.fit.model.user_parameters[0]
    assert user.items()["boundary"].ends[0] @ (w1, w2) + b == pytest.approx(math.log(1 / 7))
    user.click(bar.slider, share=0.75)
    threshold = user.frame.threshold
    assert threshold == pytest.approx(0.76, abs=0.02) and bar.slider.width() > 300
    recalls = set()
    for name in ("precision-recall", "confusion", "metrics", "roc"):
        assert user.open_tab(name).threshold.field.text() == f"{threshold:g}"
        recalls.add(as_string(user.items(name)["recall"].lines[0]))
    assert len(recalls) == 1
    user.type_into(bar.field, "1.5")
    assert "must be a probability" in user.hint and user.frame.threshold == threshold


@pytest.mark.parametrize(
    ("name", "rates"),
    [("roc", (0.3, 1)), ("precision-recall", (1, 0.3)), ("calibration", (0.1, 0.5))],
)
def test_dragging_in_a_plot_moves_the_threshold_there(start, name, rates):
    user = trained(start)
    panel = user.open_tab(name)
    plot = binary_plot(*panel.plot.area.size().toTuple(), panel.theme)
    user.drag(plot.to_pixels(np.full(2, 0.5)), plot.to_pixels(np.array(rates)), panel=name)
    assert user.frame.threshold <= 0.1
    if name != "calibration":
        here = plot.from_pixels(user.items(name)["here"].positions[0])
        assert here == pytest.approx(rates, abs=0.06)


def test_a_model_without_a_threshold_says_why(start):
    bar = start("--sample", "iris").open_tab("roc").threshold
    assert not bar.slider.isVisible() and bar._reason.isVisible()


def test_class_weights_are_one_click_in_the_sidebar(start):
    user = trained(start)
    user.open_tab("metrics")
    before = user.frame.fit.all_points.predicted.sum()
    user.choose("class_weight balanced")
    user.press(*5 * ["Right"])
    assert user.frame.fit.all_points.predicted.sum() > before
    assert user.window.sidebar.training.loss_summary.text() == "balanced class weights"


@pytest.mark.parametrize("name", ["surface", "loss-surface"])
def test_a_3d_view_has_less_detail_only_while_it_is_dragged(start, name):
    def face_count():
        user.settle()
        return sum(
            len(item.corners) for item in user.items(name).values() if isinstance(item, Mesh)
        )

    user = start("--sample", "iris")
    user.press("Right")
    panel = user.open_tab(name)
    user.wait(lambda: face_count() > 500)
    full, viewport = face_count(), panel.plot.viewport()
    user.qtbot.mousePress(viewport, Qt.MouseButton.LeftButton, pos=QPoint(200, 200))
    user.qtbot.mouseMove(viewport, QPoint(220, 200))
    assert 0 < face_count() < full / 2
    user.qtbot.mouseRelease(viewport, Qt.MouseButton.LeftButton, pos=QPoint(220, 200))
    assert face_count() == full
