import errno
import os
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QSettings, Qt
from PySide6.QtGui import QCursor, QFont, QFontDatabase, QKeySequence
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMenu

from lrviz.cli.window import load_request_from, preparation_from
from lrviz.core.locale import DEFAULT_LOCALE, current_locale
from lrviz.io import files
from lrviz.lessons.catalogue import NAMES, open_lesson
from lrviz.ui.runtime.garbage import collecting_on_gui_thread
from lrviz.ui.runtime.jobs import wait_for_cancelled_jobs
from lrviz.ui.services import autosave, autosaver
from lrviz.ui.window import MainWindow
from lrviz.workspace.document import Source
from lrviz.workspace.load_request import LoadRequest

LEFT = Qt.MouseButton.LeftButton
PATIENCE_MS = 60_000


prepared_built_in = cache(open_lesson)


def open_lesson_once(origin):
    """The window copies what it plays, so tests can share a built-in lesson."""
    is_shared = origin in NAMES and current_locale() == DEFAULT_LOCALE
    return prepared_built_in(origin) if is_shared else open_lesson(origin)


class User:
    """Works the window with real clicks and keys, and waits for it to catch up after each."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.workspace = qtbot, window, window.workspace
        self.plot = window.data_panel.plot

    @property
    def frame(self):
        return self.workspace.frame

    @property
    def hint(self):
        return self.window.guidance.label.text()

    def items(self, panel="data"):
        return self.window.panels[panel].plot.shown.items

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self):
        workspace, controller = self.workspace, self.window.controller
        self.wait(lambda: workspace.is_settled and (workspace.playing or controller.is_settled))

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            target = QApplication.focusWidget() or self.window
            self.qtbot.keyClick(target, combination.key(), combination.keyboardModifiers())
            self.settle()

    def click(self, widget, share=0.5):
        spot = QPointF(share * (widget.width() - 1), widget.height() / 2).toPoint()
        self.qtbot.mouseClick(widget, LEFT, pos=spot)
        self.settle()

    def type_into(self, field, text, then="Return"):
        field.setFocus()
        field.selectAll()
        self.qtbot.keyClicks(field, text)
        self.press(then)

    def choose(self, action):
        self.window.commands.by_name[action].trigger()
        self.settle()

    def open_tab(self, name):
        """Clicks the panel's tab, and then its entry in the tab's menu if that is needed."""
        layout = self.window.panel_layout
        group = next(key for key, names in layout.groups.items() if name in names)
        if layout.open_tab not in layout.groups[group]:
            self.click(self.window.panel_area.strips[layout.open_tab].tabs[group], share=0.3)
        if layout.open_tab != name:
            strip = self.window.panel_area.strips[layout.open_tab]
            self.click(strip.tabs[group])
            entry = strip.menu.actions()[layout.groups[group].index(name)]
            self.qtbot.mouseClick(strip.menu, LEFT, pos=strip.menu.actionGeometry(entry).center())
            self.return_to_window()
        return self.window.panels[name]

    @property
    def tab_names(self):
        return [name for group in self.window.panel_layout.groups.values() for name in group]

    def menu(self, title):
        menus = self.window.findChildren(QMenu)
        return next(each for each in menus if each.title().replace("&", "") == title)

    def pixel(self, point, panel="data"):
        plot = self.window.panels[panel].plot
        inside = plot.shown.view.to_pixels(np.array(point, dtype=float))
        return (plot.area.topLeft() + QPointF(*inside)).toPoint()

    def drag(self, *points, panel="data", button=LEFT):
        """One point alone is a click."""
        viewport = self.window.panels[panel].plot.viewport()
        pixels = [self.pixel(point, panel) for point in points]
        self.qtbot.mousePress(viewport, button, pos=pixels[0])
        for pixel in pixels[1:]:
            self.qtbot.mouseMove(viewport, pixel)
        self.qtbot.mouseRelease(viewport, button, pos=pixels[-1])
        self.settle()

    def turn_page(self, key="PgDown"):
        """Clicks on until another page is shown."""
        player = self.window.lesson_player
        index = player.index
        for _ in range(12):
            if player.index == index:
                self.press(key)

    def train_to(self, step):
        self.click(self.window.top_bar.speed, share=0.7)
        self.press("Space")
        self.wait(lambda: self.frame.step >= step)
        self.press("Space")

    def dialog(self, kind):
        self.wait(lambda: any(each.isVisible() for each in self.window.findChildren(kind)))
        return next(each for each in self.window.findChildren(kind) if each.isVisible())

    def preview(self, kind):
        """The dialog, once it has nothing left to work out."""
        dialog = self.dialog(kind)
        self.wait(lambda: not dialog.is_working)
        return dialog

    def pick(self, box, text):
        """Chooses from a combo box with the arrow keys."""
        target = box.findText(text)
        assert target >= 0
        while box.currentIndex() != target:
            self.qtbot.keyClick(
                box, Qt.Key.Key_Down if target > box.currentIndex() else Qt.Key.Key_Up
            )

    def answer_file_dialog(self, path, wait=True):
        field = self.dialog(QFileDialog).findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        self.qtbot.keyClick(field, Qt.Key.Key_Return)
        if not wait:
            return
        self.settle()
        if QApplication.activeModalWidget() is None:
            self.return_to_window()

    def return_to_window(self):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)
        self.settle()


@pytest.fixture(scope="session", autouse=True)
def usual_font(qapp):
    """Off screen on Windows, Qt would take whichever font comes first in the alphabet."""
    if os.name == "nt":
        families = QFontDatabase.families()
        qapp.setFont(QFont("Segoe UI" if "Segoe UI" in families else "DejaVu Sans"))


@pytest.fixture(autouse=True)
def as_in_the_application(qapp):
    with collecting_on_gui_thread():
        yield
        wait_for_cancelled_jobs()  # A thread that is still in matplotlib would abort the process.


@pytest.fixture
def disk(monkeypatch):
    """Writing fails while `disk.is_full`. `disk.attempts` counts the failures."""
    state, store = SimpleNamespace(is_full=False, attempts=0), files._store

    def store_if_there_is_room(file, pieces):
        if state.is_full:
            file.close()
            state.attempts += 1
            raise OSError(errno.ENOSPC, "No space left on device")
        store(file, pieces)

    monkeypatch.setattr(files, "_store", store_if_there_is_room)
    return state


@pytest.fixture
def start(qtbot, tmp_path, monkeypatch):
    """Opens the window on command-line arguments, a LoadRequest or a Dataset."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "ini"))

    monkeypatch.setattr(autosave, "folder", lambda: tmp_path / "autosave")
    monkeypatch.setattr(autosaver, "AUTOSAVE_MS", 100)
    monkeypatch.setattr("lrviz.cli.window.open_first_page", open_lesson_once)
    monkeypatch.chdir(tmp_path)
    QCursor.setPos(-100, -100)  # Otherwise the pointer stays where an earlier test left it.
    QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "lrviz", "lrviz").setValue(
        "folder", str(tmp_path)
    )

    def start(*arguments, size=None):
        if arguments and isinstance(arguments[0], LoadRequest):
            request = arguments[0]
        elif arguments and not isinstance(arguments[0], str):
            request = LoadRequest(arguments[0], Source("test"), *arguments[1:])
        else:
            request = load_request_from(arguments)
        window = MainWindow(request)
        qtbot.addWidget(window, before_close_func=MainWindow.shut_down)
        window.resize(*size or (1440, 900))
        if arguments and isinstance(arguments[0], str):
            preparation_from(arguments)(window)
        window.show()
        user = User(qtbot, window)
        user.return_to_window()
        if size and window.isFullScreen():  # Qt's pretend screen is small.
            window.resize(*size)
            user.settle()
        return user

    return start
