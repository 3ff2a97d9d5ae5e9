"""Nothing changes the numbers unseen: neither a setting, nor a stray click."""

import pytest
from PySide6.QtWidgets import QLabel

import lrviz
from lrviz.scenes.drawing.spans import as_string
from tests.cases import SIX_CSV, SIX_FIT, dataset_of, six
from tests.ui.test_documents import saved_as
from tests.ui.test_importing import accept, opened


def key_text(user):
    return " ".join(as_string(entry.text) for entry in user.window.data_panel.legend.entries)


def labels_in(widget):
    return [each.text() for each in widget.findChildren(QLabel) if each.isVisible()]


def test_a_table_opens_with_the_plain_fit(start, tmp_path):
    flags = "--l2", "0.5", "--degree", "3", "--holdout", "0.3", "--no-bias", "--optimizer", "newton"
    user = start(*flags)
    accept(user, opened(user, tmp_path / "six.csv", SIX_CSV))
    user.press(*6 * ["Right"])
    assert user.frame.fit.model.user_parameters[0] == pytest.approx(SIX_FIT, abs=1e-9)


def test_settings_in_force_show_while_their_sections_are_folded(start):
    user = start("--l2", "0.5", "--degree", "3", "--holdout", "0.3")
    assert {"L2 penalty 0.5, 30 % held out", "degree 3"} <= set(labels_in(user.window.sidebar))
    user.press("F5")
    assert "L2 penalty 0.5, degree 3, 30 % held out" in key_text(user)
    user.press("T")
    user.window.panel_layout.show_only(("coefficients", "loss"))
    user.settle()
    assert labels_in(user.window.panel_area).count("L2 penalty 0.5, degree 3, 30 % held out") == 1


def test_a_click_on_a_table_only_reads_and_an_edit_is_told_everywhere(start, tmp_path):
    user = start()
    assert not user.window.sidebar.tools.tool.buttons["read"].isVisible()
    accept(user, opened(user, tmp_path / "six.csv", SIX_CSV))
    user.press("Right", "1", "A", "N", "Del")
    user.drag((0.5, 0.5))
    user.drag((1, 1), (0.7, 0.7))
    assert user.frame.dataset.X.tolist() == six().X.tolist()
    assert user.window.windowTitle() == "six.csv – lrviz"

    user.press("P")
    user.drag((0.5, 0.5))
    assert user.window.windowTitle() == "six.csv, edited data – lrviz"
    assert "edited data" in key_text(user)
    user.press("Ctrl+S")
    user.answer_file_dialog(tmp_path / "six.lrviz")
    user.wait((tmp_path / "six.lrviz").exists)
    run = lrviz.load_run(tmp_path / "six.lrviz")
    for name, panel in [("a.svg", "loss"), ("a.json", None), ("a.tex", None), ("a.py", None)] + [
        ("a.csv", panel) for panel in (None, "data", "loss", "roc")
    ]:
        run.export(name, panel)
        assert "edited data" in (tmp_path / name).read_text("utf-8")
    run.export("a.svg", step=0)
    assert "edited data" not in (tmp_path / "a.svg").read_text("utf-8")
    user.press("Ctrl+Z")
    assert "edited data" not in user.window.windowTitle()


def test_a_drawing_is_never_called_edited_data(start, tmp_path):
    user = start("--sample", "iris")
    user.press("Ctrl+N")
    user.drag((1, 1))
    assert len(user.frame.dataset) == 1
    saved_as(user, tmp_path / "drawing.lrviz")


def test_each_starting_weight_has_a_field_that_reads_decimal_commas(start):
    user = start(six())
    weights = user.window.sidebar.training.start
    user.choose("type init")
    for field, text in zip((*weights.fields, weights.bias), ("0,5", "-1", "1,5"), strict=True):
        user.type_into(field, text)
    assert user.frame.state.parameters.tolist() == [[0.5, -1, 1.5]]
    user.press("3")
    user.type_into(weights.bias, "2")
    assert user.frame.state.parameters[2].tolist() == [0, 0, 2]


def test_a_name_in_use_at_another_step_is_refused(start):
    user = start(six())
    user.press("Right", "3", "A", "Right", "Home", "1", "F2")
    user.type_into(user.window.sidebar.classes.name_field, "Class C")
    assert "at another step" in user.hint
    user.press("End")
    assert user.frame.dataset.classes == ("0", "1", "Class C")


@pytest.mark.parametrize("moved", [[(6, 5), (1, 2)], [(5.5, 5.5), (1, 2)], [(1, 6), (5, 2)]])
def test_moves_that_cancel_in_a_plain_sum_are_still_edits(moved):
    data = dataset_of([(5, 6), (1, 2)], "ab").as_measured()
    assert data.with_points(dataset_of(moved, "ab").points).is_edited
