import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPushButton

from lrviz.scenes.drawing.primitives import Label


@pytest.mark.parametrize("size", [(1024, 700), (1008, 748), (1920, 1080), (3840, 2160)])
def test_no_button_is_squeezed_or_pushed_out_of_the_window(start, size):
    if not QFontDatabase.families():
        pytest.skip("without fonts, text has no meaningful width")
    user = start("--sample", "many-blobs", "--optimizer", "minibatch", size=size)
    window = user.window
    assert (window.width(), window.height()) == size
    for button in window.findChildren(QPushButton):
        if button.isVisible():
            box = QRect(button.mapTo(window, QPoint()), button.size())
            assert button.width() >= button.sizeHint().width(), button.text()
            assert 0 <= box.left() < box.right() < window.width(), button.text()
    assert window.sidebar.widget().width() <= window.sidebar.viewport().width()
    bar = window.top_bar.findChildren(QPushButton)
    assert {each.text() for each in bar if not each.isVisible()} <= {"Compare"}  # It has a menu.
    places = set()
    for name in window.panel_layout.groups:
        user.choose(f"tab {name}")
        tabs = window.panel_area.strips[name].tabs.values()
        places.add(tuple(tab.mapTo(window, QPoint()).toTuple() for tab in tabs))
        assert len(places) == 1
        shown = [panel for panel in window.panels.values() if panel.isVisible()]
        assert all(panel.plot.area.height() >= 50 for panel in shown)
        assert all(panel.body.minimumSize().width() <= panel.width() for panel in shown)


@pytest.mark.parametrize("name", ["data", "sigmoid", "loss", "step", "classes", "metrics"])
def test_an_enlarged_panel_fills_its_room_in_larger_type_and_goes_back(start, name):
    user = start("--sample", "iris")
    panel, panel_area = user.window.panel_area.panel(name), user.window.panel_area
    if name in user.window.panel_layout.tab_names:
        user.choose(f"tab {name}")
    before = panel.size(), panel.theme
    user.click(panel.enlarge_button)
    visible = {key for key, each in panel_area.panels.items() if each.isVisible()}
    assert visible == ({name} if name == "metrics" else {"data", name})
    assert panel.height() == panel_area.height()
    assert panel.width() > before[0].width()
    assert panel.plot.viewport().size() == panel.plot.size()
    assert panel.theme.body_size > before[1].body_size
    user.press("Z")
    assert (panel.size(), panel.theme) == before
    user.click(panel.enlarge_button)
    user.press("Esc")
    assert (panel.size(), panel.theme) == before


def test_a_large_view_takes_the_column_can_fill_the_window_and_goes_back(start):
    user = start()
    layout = user.window.panel_layout
    user.open_tab("roc")
    assert layout.shown == ("data", "roc")
    user.click(user.window.panels["roc"].enlarge_button)
    assert layout.shown == ("roc",)
    user.press("Esc")
    assert layout.shown == ("data", "roc")
    user.click(user.window.panel_area.strips["roc"].restore_button)
    assert layout.shown == ("data", "sigmoid", "loss", "roc")


def test_keys_reach_every_tabbed_panel_while_presenting(start):
    user, seen = start("--sample", "iris", "--present"), set()
    for _ in user.window.panel_layout.groups:
        user.press("G")
        for _ in range(6):
            user.press("Shift+G")
            seen.update(user.window.panel_layout.shown)
    assert seen >= set(user.tab_names)
    user.click(user.window.timeline.buttons.exit)
    assert not user.window.isFullScreen()


def test_the_step_panel_has_readable_text_on_a_laptop(start):
    user = start(size=(1366, 740))
    items = user.open_tab("step").plot.shown.items
    assert min(item.size for item in items.values() if isinstance(item, Label)) >= 14
    user.click(user.window.panels["step"].enlarge_button)
    assert "case" in user.items("step")


def test_a_section_that_is_unfolded_comes_into_view(start):
    user = start(size=(1024, 700))
    sidebar = user.window.sidebar
    user.click(next(each for each in sidebar.findChildren(QPushButton) if each.text() == "Sample"))
    field = sidebar.sample.fields["seed"]
    user.wait(lambda: sidebar.rect().contains(field.mapTo(sidebar, field.rect().center())))


def test_tabs_change_inside_an_enlarged_place(start):
    user = start()
    panel_area = user.window.panel_area
    user.choose("enlarge step")
    user.open_tab("landscape")
    assert panel_area.panels["landscape"].height() == panel_area.height()
    assert not panel_area.panels["step"].live.is_enlarged
