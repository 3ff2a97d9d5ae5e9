import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPushButton


@pytest.mark.parametrize("size", [(1024, 700), (1920, 1080), (3840, 2160)])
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
    for name in window.tabs.buttons:
        user.choose(f"tab {name}")
        shown = [panel for panel in window.panels.values() if panel.isVisible()]
        assert all(panel.plot.area.height() >= 50 for panel in shown)
        assert all(panel.heading.minimumSize().width() <= panel.width() for panel in shown)
