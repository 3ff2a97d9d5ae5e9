import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPushButton, QStyleOptionButton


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
    for name, tabs in window.panel_layout.tabs.items():
        user.choose(f"tab {name}")
        places.add(tuple(tab.mapTo(window, QPoint()).x() for tab in tabs.values()))
        assert len(places) == 1
        shown = [panel for panel in window.panels.values() if panel.isVisible()]
        assert all(panel.plot.area.height() >= 50 for panel in shown)
        assert all(panel.body.minimumSize().width() <= panel.width() for panel in shown)


@pytest.mark.parametrize("name", ["data", "sigmoid", "loss", "step", "classes", "metrics"])
def test_an_enlarged_panel_fills_its_room_in_larger_type_and_goes_back(start, name):
    user = start("--sample", "iris")
    panel, panel_layout = user.window.panels[name], user.window.panel_layout
    if name in panel_layout.tabs:
        user.choose(f"tab {name}")
    before = panel.size(), panel.theme
    user.click(panel.enlarge_button)
    assert {key for key, each in panel_layout.panels.items() if each.isVisible()} == {"data", name}
    assert panel.height() == panel_layout.height()
    assert panel.width() > before[0].width()
    assert panel.plot.viewport().size() == panel.plot.size()
    assert panel.theme.body_size > before[1].body_size
    user.press("Z")
    assert (panel.size(), panel.theme) == before


def test_a_tab_that_is_short_of_room_keeps_the_start_of_its_title(start):
    if not QFontDatabase.families():
        pytest.skip("without fonts, text has no meaningful width")
    user, option = start(size=(1024, 768)), QStyleOptionButton()
    tab = user.window.panel_layout.tabs["classes"]["landscape"]
    tab.initStyleOption(option)
    assert option.text == "Landscape"
    user.press("Ctrl+=", "Ctrl+=", "Ctrl+=")
    user.choose("tab classes")
    tab.initStyleOption(option)
    assert option.text.startswith("La") and option.text.endswith("…")


def test_tabs_change_inside_an_enlarged_place(start):
    user = start()
    panel_layout = user.window.panel_layout
    user.choose("enlarge step")
    user.click(panel_layout.tabs["step"]["landscape"])
    assert panel_layout.panels["landscape"].height() == panel_layout.height()
    assert not panel_layout.panels["step"].is_enlarged
