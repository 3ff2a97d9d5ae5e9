import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QScrollArea

from lrviz.scenes.drawing.spans import as_string
from lrviz.scenes.panels import PANELS
from lrviz.training.settings import Settings
from lrviz.ui.dialogs.exporting import ExportDialog
from tests.cases import dataset_of, dose_table, ward_table


@pytest.fixture
def user(start):
    user = start(ward_table(has_counts=False), Settings(optimizer="newton"))
    user.press("Space")
    user.wait(lambda: user.frame.step and not user.workspace.playing)
    user.settle()
    return user


def pick(user, menu, title):
    menu.aboutToShow.emit()
    next(each for each in menu.actions() if each.text() == title).trigger()
    user.settle()


def test_the_opening_window_has_no_controls_for_slices(start):
    panel = start().window.data_panel
    assert not any(each.isVisible() for each in (*panel.axis_menus, panel.case_controls))


def test_menus_choose_the_axes_and_controls_move_the_slice(user):
    panel = user.window.data_panel
    before = user.items()["boundary"].ends.copy()
    pick(user, panel.case_controls.controls[1].menu(), "west")
    assert not np.allclose(user.items()["boundary"].ends, before)
    pick(user, panel.axis_menus[1].choices, "Probability for each ward")
    assert list(panel.case_controls.controls) == [2]
    before = user.items()["curve 0.1"].points.copy()
    user.click(panel.case_controls.controls[2].slider, share=1)
    assert user.workspace.case[2] >= user.frame.dataset.X[:, 2].max()
    assert (user.items()["curve 0.1"].points[:, 1] < before[:, 1]).all()
    pick(user, panel.axis_menus[0].choices, "ward")
    assert as_string(user.plot.shown.axes[0].title) == "ward"
    user.choose("point")
    user.drag((1, 0.5))
    assert "cannot be edited" in user.hint


def test_a_case_is_typed_or_pinned_and_saved_with_the_view(user):
    user.choose("tab predict")
    controls = user.window.data_panel.case_controls.controls
    user.type_into(controls[0].field, "130")
    assert "outside" in user.items("predict")
    assert user.items()["case"].positions[0, 0] == 130 < user.plot.shown.view.right
    point = user.frame.dataset.X[7]
    user.drag(point[[0, 2]])
    assert list(user.workspace.case) == point.tolist()
    assert user.workspace.snapshot("")().saved_view["case"] == user.workspace.case
    user.choose("tab classes")
    assert "case" not in user.items()


def test_a_click_on_the_row_of_a_level_adds_a_point_of_that_level(user):
    user.window.controller.do(user.workspace.plot_features, (0, 1))
    user.choose("point")
    user.drag((40, user.items()["row 2"].ends[0, 0, 1]))
    assert (user.frame.dataset.X[-1, 1], user.frame.dataset.labels[-1]) == (2, 0)


def test_a_case_outside_the_data_stays_in_view_when_the_axes_change(user):
    panel = user.window.data_panel
    user.choose("tab predict")
    user.type_into(panel.case_controls.controls[0].field, "400")
    pick(user, panel.axis_menus[1].choices, "Probability for each ward")
    assert user.plot.shown.view.right > 400


def test_the_open_tab_stays_in_view_while_presenting(user):
    user.choose("tab coefficients")
    user.press("F5")
    assert user.window.panel_layout.shown == ("data", "coefficients")


@pytest.mark.parametrize("table", [dose_table(), ward_table(features=2)])
def test_no_hint_offers_to_edit_a_plot_of_proportions(start, table):
    user = start(table)
    hints = []
    for action in ("point", "brush", "erase", "read", "clear", "point"):
        user.choose(action)
        hints.append(user.hint)
    assert "Ctrl+Z" in user.hint and not len(user.workspace.dataset)
    user.press("Ctrl+Right")
    assert not re.search("Click|Drag|adds|another tool", " ".join([*hints, user.hint]))
    user.press("Ctrl+Z")
    assert user.workspace.dataset.case_count == table.case_count


def test_the_export_dialog_refuses_a_panel_that_does_not_apply(start):
    user = start(dose_table())
    user.press("Ctrl+E")
    dialog = user.preview(ExportDialog)
    user.pick(dialog.panel, PANELS["surface"].title)
    assert "needs two numeric features" in user.preview(ExportDialog).message.text()
    assert not dialog.confirm.isEnabled() and dialog.picture.image.isNull()
    user.pick(dialog.panel, "Loss")
    assert user.preview(ExportDialog).confirm.isEnabled()


@pytest.fixture
def wide_user(start):
    X = np.random.default_rng(0).standard_normal((40, 60))
    return start(dataset_of(X, np.arange(40) % 2), Settings())


def test_a_control_far_down_the_list_works_once_it_is_scrolled_to(wide_user):
    case_controls = wide_user.window.data_panel.case_controls
    assert 59 not in case_controls.controls
    bar = case_controls.findChild(QScrollArea).verticalScrollBar()
    bar.setValue(bar.maximum())
    wide_user.settle()
    field = case_controls.controls[59].field
    wide_user.wait(lambda: not field.visibleRegion().isEmpty())
    assert float(field.text()) == pytest.approx(wide_user.workspace.case[59])
    wide_user.type_into(field, "7")
    assert wide_user.workspace.case[59] == 7


def test_the_tab_key_reaches_every_held_feature_in_order(wide_user):
    controls = wide_user.window.data_panel.case_controls.controls
    held = list(wide_user.workspace.projection.held)
    controls[held[0]].slider.setFocus()
    for feature in held:
        for widget in (controls[feature].slider, controls[feature].field):
            assert wide_user.window.focusWidget() is widget
            QTest.keyClick(widget, Qt.Key.Key_Tab)
            QApplication.processEvents()
