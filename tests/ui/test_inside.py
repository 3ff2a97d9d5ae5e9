import math

import pytest
from PySide6.QtCore import QPoint, Qt

import lrviz
from lrviz.scenes.drawing.spans import as_string
from lrviz.training.settings import Settings
from tests.cases import six

START = Settings(init=(3.0, -2.0, 0.25))


def text_of(user, panel, key):
    return as_string(user.items(panel)[key].lines[0])


def test_a_point_selected_anywhere_is_marked_everywhere(start):
    user = start(six(), START)
    user.drag((1.25, 0.7773), panel="sigmoid")
    assert user.items()["selected"].positions.tolist() == [[1, 1]]
    assert text_of(user, "classes", "p 1") == "0.7773"
    user.open_tab("step")
    assert "Selected:  𝐱 = (1, 1)" in text_of(user, "step", "point")
    user.press("M")
    user.drag((0, -1))
    assert user.items("sigmoid")["current"].positions[0, 0] == 2.25
    assert not user.workspace.undo_stack.done
    user.drag((0.5, 0.5))
    assert "Largest error:  𝐱 = (1, 0)" in text_of(user, "step", "point")
    assert user.items()["selected"].positions.tolist() == [[1, 0]]
    user.open_tab("classes")
    assert "selected" not in user.items()


def test_shares_sort_and_select(start):
    user = start(six(), START)
    panel = user.open_tab("shares")
    header = panel.table.horizontalHeader()
    for _ in range(2):
        spot = QPoint(header.sectionViewportPosition(1) + 20, 8)
        user.qtbot.mouseClick(header.viewport(), Qt.LeftButton, pos=spot)
    user.qtbot.mouseClick(panel.table.viewport(), Qt.LeftButton, pos=QPoint(20, 8))
    user.settle()
    assert panel.shares.index(0, 1).data() == "0.9627"
    assert user.items()["selected"].positions.tolist() == [[1, 0]]


def test_the_boundary_and_the_metrics_follow_the_threshold_which_is_saved(start, tmp_path):
    user = start(six(), START)
    user.open_tab("metrics")
    assert text_of(user, "metrics", "recall") == "100.0 %"
    user.drag((-5, 0.5), (-5, 0.7), (-5, 0.8), panel="sigmoid")
    threshold = user.frame.threshold
    assert threshold == pytest.approx(0.8, abs=0.011)
    ends = user.items()["boundary"].ends[0]
    assert ends @ (3, -2) + 0.25 == pytest.approx(math.log(threshold / (1 - threshold)))
    assert text_of(user, "metrics", "recall") == "33.3 %"
    user.press("Ctrl+S")
    user.answer_file_dialog(tmp_path / "work")
    user.wait(lambda: "Saved" in user.hint)
    assert start("work.lrviz").frame.threshold == threshold
    assert lrviz.load_run("work.lrviz").model.predict([[0.2, 0]]).tolist() == ["0"]  # ŷ is 0.70.


def test_points_are_sized_by_their_error(start):
    user = start(six(), START)
    user.choose("sizes")
    layers = [item for key, item in user.items().items() if key.startswith("points")]
    size_at = {tuple(point): layer.size for layer in layers for point in layer.positions.tolist()}
    assert size_at[1, 0] > size_at[1, 1] > size_at[1, -1]


def test_hidden_panels_are_not_drawn(start):
    user = start(six(), START)
    user.press("Right")
    assert user.window.panel_area.panel("step").plot.shown is None
    before = user.window.panels["classes"].plot.shown
    user.open_tab("step")
    user.press("Right")
    assert user.window.panels["classes"].plot.shown is before


def test_shares_scroll_to_the_selected_point_and_give_their_sums(start):
    user = start()
    panel = user.open_tab("shares")
    user.press("M")
    user.drag(user.frame.dataset.X[-1])
    row = panel.table.visualRect(panel.shares.index(59, 0))
    assert panel.table.viewport().rect().contains(row)
    sums = ", ".join(f"{value:.4f}" for value in user.frame.fit.gradient[0]).replace("-", "−")
    assert panel.caption.text() == f"Gradients ÷ 60 sum to ({sums})"


def test_counts_say_which_points_they_cover_when_some_are_held_out(start):
    user = start("--sample", "overlapping", "--holdout", "0.5", "--init=1,-1,0")
    frame = user.frame
    wrong = (frame.dataset.X @ (1, -1) >= 0) != frame.dataset.labels
    held = frame.problem.held_out
    key = as_string(user.plot.shown.legend[0].text)
    assert key.startswith(f"{wrong.sum()} misclassified, {wrong[held].sum()} of them hollow")
    accuracy = 100 * (1 - wrong[~held].mean())
    assert user.window.timeline.accuracy.text() == f"Training accuracy {accuracy:.1f} %"
