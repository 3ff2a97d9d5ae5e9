"""The Coefficients panel, worked with the mouse."""

import math

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QLineEdit

from lrviz.io.documents.journal import load_saved_work
from lrviz.scenes.drawing.spans import as_string
from lrviz.training.analysis.inference import inference_of
from lrviz.training.analysis.likelihood_ratio import lr_test
from tests.cases import six, ward_table


def cell(panel, key):
    return as_string(panel.plot.shown.items[key].lines[0])


def pick(user, menu, text):
    user.wait(menu.isVisible)
    action = next(each for each in menu.actions() if each.text() == text)
    user.qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    user.return_to_window()


def test_from_an_untrained_table_to_a_saved_forest_plot(start, tmp_path):
    user = start(ward_table(features=1))
    panel = user.open_tab("coefficients")
    user.click(panel.buttons["Exact fit"])
    user.wait(lambda: "term 1 p" in panel.plot.shown.items and not user.workspace.playing)
    user.settle()
    assert not panel.buttons["Exact fit"].isVisible()

    user.drag(panel.plot.shown.items["term 1 unit"].at, panel="coefficients")
    pick(user, panel.row_menu, "per 10")
    ratio = f"{math.exp(10 * inference_of(user.frame).coefficients[1].estimate):.3f}"
    assert (cell(panel, "term 1 ratio"), cell(panel, "term 1 unit")) == (ratio, "per 10")
    assert f"odds ratio {ratio}, per 10" in panel.plot.accessibleDescription()

    user.drag(panel.plot.shown.items["term 1 unit"].at, panel="coefficients")
    pick(user, panel.row_menu, "Another unit…")
    dialog = user.dialog(QInputDialog)
    user.qtbot.keyClicks(dialog.findChild(QLineEdit), "10 years")
    dialog.accept()
    user.return_to_window()
    assert cell(panel, "term 1 unit") == "per 10 years"

    panel = user.open_tab("forest")
    assert "no effect" in panel.plot.shown.items
    assert cell(panel, "term 0 ratio") == ratio
    user.press("Ctrl+S")
    user.answer_file_dialog(tmp_path / "work.lrviz")
    assert load_saved_work(tmp_path / "work.lrviz").saved_view["units"] == {"age": [10, "years"]}


def test_every_row_column_and_class_can_be_reached_in_a_small_window(start):
    user = start(ward_table(3, interactions=((0, 1), (1, 2))), size=(1024, 768))
    panel = user.open_tab("coefficients")
    user.click(panel.buttons["Exact fit"])
    user.wait(lambda: panel.buttons["More columns"].isVisible() and not user.workspace.playing)
    user.click(panel.buttons["More columns"])
    assert "head estimate" not in panel.plot.shown.items
    assert "term 9 name" not in panel.plot.shown.items
    panel.scroll_bar.setFocus()
    user.press(*9 * ["Down"])
    assert "term 9 name" in panel.plot.shown.items
    for title in ("For b against a", "For c against a"):
        panel.buttons["Class"].menu().popup(
            panel.buttons["Class"].mapToGlobal(panel.buttons["Class"].rect().center())
        )
        pick(user, panel.buttons["Class"].menu(), title)
        assert cell(panel, "about") == title


def test_drawn_points_have_no_tab_but_a_lesson_page_can_show_both_panels(start):
    user = start(six())
    layout = user.window.panel_layout
    assert list(layout.groups) == ["step", "classes", "landscape", "metrics"]
    layout.show_only(("coefficients", "forest"))
    user.settle()
    assert layout.shown == ("coefficients", "forest")


def test_a_click_on_a_name_tests_it_and_draws_the_fit_without_it(start):
    user = start(ward_table(features=2))
    panel, name = user.open_tab("coefficients"), user.workspace.dataset.feature_names[1]
    user.click(panel.buttons["Exact fit"])
    user.wait(lambda: "term 1 p" in panel.plot.shown.items and not user.workspace.playing)
    x, y = panel.plot.shown.items["term 2 name"].at
    user.drag((x + 4, y), panel="coefficients")
    user.wait(lambda: any(key.startswith("smaller fit") for key in user.items()))
    chi2 = lr_test(user.frame.problem, (name,)).chi2
    user.wait(lambda: f"without {name}: χ² = {chi2:.2f}" in panel.plot.accessibleDescription())

    user.click(panel.buttons["Tests"])
    pick(user, panel.buttons["Tests"].menu(), "Profile intervals")
    user.wait(lambda: "profile intervals" in panel.plot.accessibleDescription())
    user.press("Ctrl+Z")
    assert not any(key.startswith("smaller fit") for key in user.items())
