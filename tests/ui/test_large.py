"""The window with more points than it marks one by one."""

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage, QPainter
from sklearn.metrics import accuracy_score, log_loss, roc_auc_score

from lrviz.core.data.dataset import LabelledData
from lrviz.scenes.drawing.primitives import Markers, Scene
from lrviz.scenes.drawing.spans import as_string
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.panels.loss import loss_scene
from lrviz.scenes.view_state import LossOptions, ViewState
from lrviz.training.settings import Settings
from lrviz.ui.render import painter, sprites
from tests.benchmarks.measuring import blob_points

X, LABELS = blob_points(40_000, 2)


def words(user, panel, key):
    user.wait(lambda: key in user.items(panel))
    return as_string(user.items(panel)[key].lines[0])


def test_samples_are_named_and_numbers_are_of_every_point(start):
    user = start(LabelledData.of(X, LABELS, ("a", "b")), Settings(optimizer="minibatch"))
    window = user.window
    user.press("Space")
    user.wait(lambda: "at step" in window.loss_panel.headline.text())
    user.wait(lambda: "at step" in window.timeline.accuracy.text())
    user.wait(lambda: user.frame.step_suffix)
    cursor = loss_scene(
        PanelInput.of(user.frame, ViewState(loss=LossOptions())), 600, 300, LIGHT
    ).items["cursor"]
    assert cursor.positions[0, 1] == user.frame.loss_history.losses[-1]
    user.press("Space")

    w1, w2, b = user.frame.fit.model.user_parameters[0]
    z = X @ (w1, w2) + b
    assert window.loss_panel.headline.text().endswith(
        f"{log_loss(LABELS, 1 / (1 + np.exp(-z))):.4f}"
    )
    assert (
        window.timeline.accuracy.text() == f"Accuracy {100 * accuracy_score(LABELS, z >= 0):.1f} %"
    )
    wrong = as_string(window.data_panel.legend.entries[0].text).strip()
    assert wrong == f"{((z >= 0) != LABELS).sum():,} misclassified (some ringed)"
    assert "a sample of" in as_string(window.sigmoid_panel.plot.shown.axes[0].title)
    assert len(user.items()["points"].positions) == len(X)

    user.choose("tab metrics")
    assert words(user, "metrics", "AUC") == f"{roc_auc_score(LABELS, z):.4f}"
    user.choose("optimizer gd")
    user.choose("tab step")
    assert words(user, "step", "point").startswith("Largest error of a sample")
    user.choose("tab shares")
    assert "÷ 40,000: a sample of" in window.panels["shares"].caption.text()


def test_a_slow_diagnosis_arrives_after_training_has_paused(start):
    user = start(LabelledData.of(X / 20 + LABELS[:, None], LABELS, ("a", "b")))
    user.train_to(100)
    assert "completely separable" in user.hint


def drawn(points, slots, size, ratio):
    image = QImage(round(200 * ratio), round(100 * ratio), sprites.FORMAT)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    scene = Scene(Viewport(0, 20, 0, 10, 200, 100), {"all": Markers(points, slots, size, True)})
    with QPainter(image) as brush:
        painter.ScenePainter().paint(brush, scene, LIGHT)
    return sprites.pixels_of(image).copy()


@pytest.mark.parametrize("ratio", [1, 1.5, 2])
@pytest.mark.parametrize(("limit", "size"), [("MAX_PLACED", 5), ("MAX_SHAPED", 2)])
def test_a_cloud_shows_each_point_where_it_would_be_placed(qapp, monkeypatch, limit, size, ratio):
    inside = np.column_stack([np.linspace(0.01, 19.99, 10), np.linspace(9.99, 0.01, 10)])
    points = np.vstack([inside, [(-3, 5), (25, 5), (5, 1e99), (-1e99, -1e99)]])
    slots = np.arange(len(points)) % 10
    placed = drawn(points, slots, size, ratio)
    monkeypatch.setattr(painter, limit, 0)
    cloudy = drawn(points, slots, size, ratio)
    columns, rows = ((inside * (10, -10) + (0, 100)) * ratio).astype(int).T
    if limit == "MAX_PLACED":
        assert np.where(placed >> 24 > 40, placed, 0).tolist() == cloudy.tolist()
    else:
        assert cloudy[rows, columns].tolist() == [QColor(c).rgba() for c in LIGHT.classes]
        assert np.count_nonzero(cloudy) <= 10 * (size * ratio) ** 2


def test_points_added_to_a_kept_layer_look_as_if_all_were_drawn_afresh(start):
    user = start()
    for spot in ((0, 2), (0.05, 2), (-3, 1)):
        user.drag(spot)
    kept = user.plot.grab().toImage()
    user.plot._painter = painter.ScenePainter()
    assert user.plot.grab().toImage() == kept


@pytest.mark.parametrize("count", [3500, 40_000])
def test_a_dragged_point_leaves_no_trace_in_the_cached_layer(qapp, count):
    def paint(scene_painter, last_position):
        positions = np.vstack([np.full((count, 2), 1.0), last_position])
        markers = Markers(positions, np.zeros(count + 1, np.intp), 4, static=True)
        image = QImage(200, 100, sprites.FORMAT)
        image.fill(0)
        with QPainter(image) as brush:
            scene = Scene(Viewport(0, 20, 0, 10, 200, 100), {"all": markers})
            scene_painter.paint(brush, scene, LIGHT)
        return sprites.pixels_of(image).copy()

    scene_painter = painter.ScenePainter()
    for x in (5, 10, 15):
        pixels = paint(scene_painter, (x, 5))
        assert [bool(pixels[50, 10 * at]) for at in (5, 10, 15)] == [at == x for at in (5, 10, 15)]
        assert pixels[90, 10]
