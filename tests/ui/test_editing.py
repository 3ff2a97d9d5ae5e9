import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from lrviz.scenes.drawing.spans import as_string
from lrviz.training.settings import Settings
from tests.cases import SIX_X, six


def points(user):
    return user.frame.dataset.X.tolist()


def test_a_click_lands_under_the_pointer_and_the_axes_hold_still(start):
    user = start(six())
    view = user.workspace.view
    user.press("1")
    user.drag((-0.5, 1.1))
    assert points(user)[-1] == pytest.approx([-0.5, 1.1], abs=0.005)
    assert user.workspace.view == view
    assert [row.count for row in user.window.sidebar.classes.rows[:2]] == [4, 3]


@pytest.mark.parametrize("tool", "PRME")
def test_each_gesture_is_one_undo(start, tool):
    user = start(six())
    user.press(tool)
    user.drag((0, 1), (0, 0.5), (0, 0), (0.3, -0.4))
    after = points(user)
    if tool == "R":
        assert len(after) > 30
    else:
        rest = {
            "P": [*SIX_X, (0.3, -0.4)],
            "M": [(0.3, -0.4), *SIX_X[1:]],
            "E": SIX_X[[1, 3, 4, 5]],
        }
        assert np.array(after) == pytest.approx(np.array(rest[tool]), abs=0.01)
    user.press("Ctrl+Z")
    assert points(user) == SIX_X.tolist()
    user.press("Ctrl+Shift+Z")
    assert points(user) == after


def test_undo_covers_clear_and_loading_a_sample(start):
    user = start(six())
    user.press("Right")
    user.choose("clear")
    user.choose("iris")
    assert user.frame.dataset.class_counts.tolist() == [50, 50, 50]
    user.press("Ctrl+Z")
    assert points(user) == []
    user.press("Ctrl+Z")
    assert (points(user), user.frame.step) == (SIX_X.tolist(), 1)


def test_classes_are_added_renamed_and_removed(start):
    user = start(six())
    classes = user.window.sidebar.classes
    user.press("3", "F2")
    user.type_into(classes.name_field, "<b>1 & 2</b>")
    assert user.frame.dataset.classes == ("0", "1", "<b>1 & 2</b>")
    assert not user.workspace.playing
    assert "<b>1 & 2</b>" in user.hint
    assert user.window.guidance.label.textFormat() == Qt.TextFormat.PlainText
    user.click(classes.rows[0])
    user.choose("remove class")
    assert [row.slot for row in classes.rows if row.isVisible()] == [1, 2]


def test_a_sample_is_drawn_again_at_another_size(start):
    user = start("--sample", "moons")
    user.type_into(user.window.sidebar.sample.fields["size"], "500")
    assert len(user.frame.dataset) == 500


def test_zoom_pan_and_fit(start):
    user = start(six())
    fitted = user.workspace.view
    spot = QPointF(user.pixel((1, 1)))
    wheel = QWheelEvent(
        spot, spot, QPoint(), QPoint(0, 240), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
    )
    QApplication.sendEvent(user.plot.viewport(), wheel)
    user.settle()
    assert user.workspace.view.span == pytest.approx(fitted.span / 1.25**2)
    assert (QPointF(user.pixel((1, 1))) - spot).manhattanLength() <= 2

    before = user.workspace.view
    user.drag((1, 1), (0.5, 0.5), button=Qt.MouseButton.MiddleButton)
    assert user.workspace.view.origin == pytest.approx(before.origin + 0.5, abs=0.01)
    user.press("F")
    assert user.workspace.view == fitted
    assert points(user) == SIX_X.tolist()


def test_pointing_at_a_point_gives_its_exact_numbers(start):
    user = start(six(), Settings(init=(3.0, -2.0, 0.25)))
    user.qtbot.mouseMove(user.plot.viewport(), user.pixel((1, 1)) + QPoint(3, 2))
    user.wait(lambda: user.window.data_panel.legend.readout)  # There is a point in every corner.
    user.settle()
    phrases = [*map(as_string, user.window.data_panel.legend.readout)]
    assert phrases == ["𝑝 = 0.7773 1", "𝑧 = 1.2500", "𝐱 = (1, 1)"]
    assert as_string(user.items("classes")["p 1"].lines[0]) == "0.7773"


def test_one_feature_is_an_s_curve_that_takes_clicks(start):
    user = start()
    user.choose("blank line")
    for point in [(-3, 0), (1, 0.05), (-1, 1), (3, 0.95), (4, 0.5)]:
        user.drag(point)
    user.press("Right")
    assert user.items()["points"].positions == pytest.approx(
        np.array([(-3, 0), (1, 0), (-1, 1), (3, 1), (4, 1)]), abs=0.02
    )
    (w, b), (x, p) = user.frame.fit.model.user_parameters[0], user.items()["curve 1"].points.T
    assert p == pytest.approx(1 / (1 + np.exp(-w * x - b)))
    user.press("3")
    user.drag((0, 0.5))
    assert sum(user.items()[f"curve {k}"].points[:, 1] for k in range(3)) == pytest.approx(1)


def test_the_readout_does_not_outlast_a_resize_of_the_window(start):
    user = start()
    user.qtbot.mouseMove(user.plot.viewport(), user.pixel((1, 1)))
    user.wait(lambda: "readout" in user.items())
    user.window.resize(1100, 700)
    user.settle()
    assert "readout" not in user.items()


def test_clear_starts_a_new_drawing(start):
    user = start()
    user.press("]")
    user.choose("clear")
    user.drag((1, 1))
    assert user.frame.dataset.points.ids.tolist() == [0]
    assert "Blank plane" in user.window.windowTitle()
    assert not user.window.sidebar.sample.isVisible()
    user.press("Ctrl+Z", "Ctrl+Z")
    assert len(user.frame.dataset) == 60 and "Overlapping" in user.window.windowTitle()
    assert user.frame.threshold == 0.55


def test_equal_scales_can_be_switched_on_and_off(start):
    def ratio():
        view = user.plot.shown.view
        return view.span[0] / view.width / (view.span[1] / view.height)

    user = start("--sample", "breast-cancer")
    assert ratio() != pytest.approx(1, abs=0.05)
    user.choose("equal aspect")
    user.press("F")
    assert ratio() == pytest.approx(1)
    user.choose("equal aspect")
    assert ratio() != pytest.approx(1, abs=0.05)


@pytest.mark.parametrize(
    ("change", "words", "mark"),
    [
        ({"optimizer": "sgd"}, "continues from", "SGD"),
        ({"l2": 0.5}, "includes the penalty", "L2 0.5"),
    ],
)
def test_a_change_during_a_run_is_explained_and_offers_a_restart(start, change, words, mark):
    user = start()
    user.press("Right", "Right")
    user.window.controller.do(user.workspace.change_settings, **change)
    user.settle()
    assert words in user.hint
    assert as_string(user.items("loss")["change"].lines[0]) == mark
    user.click(user.window.guidance.remedy)
    assert user.frame.last_step == 0
