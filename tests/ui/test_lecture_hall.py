"""Clickers, screens, keyboards and screen readers."""

import json
import os
import subprocess
import sys
import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAccessible, QFileOpenEvent, QImage, QKeyEvent, QPainter
from PySide6.QtWidgets import QApplication, QDialog

from lrviz.interaction import lesson_player
from lrviz.ui.actions import digit_row
from lrviz.ui.app.application import FileOpenFilter
from lrviz.ui.controls import lesson_card
from lrviz.ui.dialogs.keys import KeysDialog
from tests.cases import FIXTURES, six

TWO_SCREENS = """
import sys
from lrviz.cli.window import load_request_from, preparation_from
from lrviz.ui.app.application import application
from lrviz.ui.window import MainWindow
from PySide6.QtCore import QSettings

QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, ".")
app = application()
for arguments in (["--screen", "2", "--present"], []):
    window = MainWindow(load_request_from(arguments))
    preparation_from(arguments)(window)
    window.show_to_suit_screen()
    for action in ("present", "stop presenting"):
        app.processEvents()
        print(window.screen().name(), window.isFullScreen())
        window.commands.refresh()
        window.commands.by_name[action].trigger()
    app.processEvents()
    print(window.screen().name(), window.isFullScreen())
    window.shut_down()
    window.close()
"""


def test_arrows_turn_pages_only_while_a_lesson_is_presented(start):
    user = start("--lesson", "descent")
    lesson_player = user.window.lesson_player
    user.press("Right", "Down")
    assert (lesson_player.index, user.frame.step) == (0, 1)
    assert "press →" in user.window.lesson_card.words.accessibleDescription()
    user.press("Shift+F5", "Alt+Right", "Alt+Down", "Alt+Left", "T")
    assert (lesson_player.index, user.frame.step) == (0, 2)
    assert "press Alt+→" in user.window.lesson_card.words.accessibleDescription()
    for key, page in (("Right", 1), ("Down", 2), ("Left", 1), ("Up", 0)):
        user.press(key)
        assert lesson_player.index == page
    user.press("Ctrl+W", "Right")
    assert (user.window.isFullScreen(), user.frame.step) == (True, 1)


def test_presenting_follows_the_state_that_the_system_gives_the_window(start):
    user = start()
    window = user.window
    user.press("F5")
    window.setWindowState(Qt.WindowState.WindowNoState)
    user.wait(window.sidebar.isVisible)
    assert not window.presenter.is_on
    user.press("F5")
    assert window.isFullScreen()
    user.press("Esc")
    window.setWindowState(Qt.WindowState.WindowFullScreen)
    user.wait(lambda: window.presenter.is_on)
    user.settle()
    user.press("Esc")
    assert not window.isFullScreen()


def test_the_chosen_screen_is_used_and_remembered(tmp_path):
    screens = [
        {"name": name, "x": x, "y": 0, "width": 1280, "height": 800, "logicalDpi": 96}
        for name, x in (("laptop", 0), ("projector", 1280))
    ]
    (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    own = {"QT_QPA_PLATFORM": "offscreen:configfile=screens.json", "XDG_DATA_HOME": str(tmp_path)}
    command = [sys.executable, "-c", TWO_SCREENS]
    printed = subprocess.check_output(command, cwd=tmp_path, env=os.environ | own, text=True)
    assert printed.split("\n")[:6] == [
        *("projector True", "projector True", "projector False"),
        *("laptop False", "projector True", "laptop False"),
    ]


def test_a_screen_that_is_not_there_is_named_and_the_window_opens(start):
    user = start("--screen", "7", "--present")
    assert user.hint.startswith("There is no screen 7.")
    assert user.window.isFullScreen()


@pytest.mark.parametrize("scale", [0.4, 0.5, 0.6, 0.7, 0.85, 1, 1.75])
def test_axes_have_numbers_at_every_scale(start, scale):
    user = start()
    panel = user.window.data_panel
    panel.set_theme(replace(panel.theme, scale=scale))
    panel.refresh()
    image = QImage(10, 10, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        for axis, item in zip(panel.plot.shown.axes, panel.plot._axes, strict=True):
            _, _, labels = item.generateDrawSpecs(painter)
            assert len(labels) >= len(axis.ticks) - 1 >= 2


def test_the_digit_row_of_an_azerty_keyboard_chooses_classes(start):
    user = start("--sample", "many-blobs")
    codes = digit_row.KEY_CODES.get(sys.platform, digit_row.LINUX_KEY_CODES)

    def send(kind, place, key):
        event = QKeyEvent(kind, key, Qt.NoModifier, codes[place], codes[place], 0)
        event.ignore()
        QApplication.sendEvent(QApplication.focusWidget(), event)
        return event.isAccepted()

    for place, key in enumerate([Qt.Key.Key_Ampersand, Qt.Key.Key_Eacute]):
        send(QEvent.Type.KeyPress, place, key)
        assert user.workspace.chosen_slot == place
    # The key of class 6 gives a minus, which must not zoom out.
    assert send(QEvent.Type.ShortcutOverride, 5, Qt.Key.Key_Minus)


def test_macos_launch_events_for_the_arguments_are_ignored(start, monkeypatch):
    user, opened, document = start(), [], FIXTURES / "document-v1.lrviz"
    monkeypatch.setattr(user.window.files, "open", opened.append)
    opener = FileOpenFilter(user.window, ["bin/lrviz", str(document)])
    for path in (os.path.realpath("bin/lrviz"), document, document):
        opener.eventFilter(user.window, QFileOpenEvent(str(path)))
    assert opened == [document]


def test_the_list_of_keys_has_a_button_that_closes_it(start):
    user = start()
    user.press("?")
    dialog = user.dialog(KeysDialog)
    user.qtbot.mouseClick(dialog.close_button, Qt.LeftButton)
    assert QApplication.activeModalWidget() is None


def heard(widget):
    interface = QAccessible.queryAccessibleInterface(widget)
    return f"{interface.text(QAccessible.Text.Name)} {interface.text(QAccessible.Text.Description)}"


def is_checked(widget):
    return bool(QAccessible.queryAccessibleInterface(widget).state().checked)


@pytest.mark.parametrize(
    ("action", "panel", "words"),
    [
        ("usual", "data", "6 points: 3 of 0, 3 of 1. Boundary: 1.3863 x1 + 0.0000 x2 − 0.6931 = 0"),
        ("usual", "loss", "is 0.6365"),
        ("usual", "sigmoid", "run from −0.6931 to 0.6931"),
        ("usual", "classes", "x1 1.3863, x2 0.0000, bias −0.6931"),
        ("tab step", "step", "odds = e^(z) ="),
        ("tab landscape", "landscape", "is now 0.6365"),
        ("tab metrics", "metrics", "accuracy 66.7 %"),
        ("tab roc", "roc", "AUC 0.6667"),
        ("tab surface", "surface", "x1 1.3863"),
        ("tab coefficients", "coefficients", "x1: estimate 1.3863, std. error 1.7321, z 0.80"),
    ],
)
def test_every_panel_takes_the_focus_and_tells_its_numbers(start, action, panel, words):
    user = start(six())
    user.choose("optimizer newton")
    user.choose(action)
    user.press(*5 * ["Right"])
    plot = user.window.panels[panel].plot
    for _ in range(100):
        if not plot.hasFocus():
            user.qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
    assert plot.hasFocus()
    assert words in heard(plot)
    assert "Accuracy 66.7 %" in heard(user.window.timeline.accuracy)


def test_buttons_and_tabs_tell_their_state(start):
    user = start()
    window = user.window
    user.open_tab("step")
    tabs = window.panel_area.strips["step"].tabs
    assert [name for name, tab in tabs.items() if is_checked(tab)] == ["step"]
    user.click(window.sidebar.classes.rows[0])
    assert [is_checked(row) for row in window.sidebar.classes.rows[:2]] == [True, False]
    user.press("Space")
    user.wait(lambda: heard(window.top_bar.play).startswith("Pause"))


def test_a_turned_page_is_announced_once(start, monkeypatch):
    user, said = start("--lesson", "odds"), []
    monkeypatch.setattr(lesson_card, "announce", lambda _, words: said.append(words))
    user.press("PgDown", "Right")
    (words,) = said
    assert words.startswith("Page 2 of")
    assert heard(user.window.lesson_card.words).startswith("Page 2 of")


def test_a_dialog_opens_one_window_and_no_stray_one(start, qapp):
    """A widget that is shown before it has a parent flashes up, and takes the focus on Wayland."""

    class Watcher(QObject):
        def eventFilter(self, with_progress, event):
            if (
                event.type() == QEvent.Type.Show
                and with_progress.isWidgetType()
                and with_progress.isWindow()
            ):
                shown.append(type(with_progress).__name__)
            return False

    user, shown, watcher = start(), [], Watcher()
    qapp.installEventFilter(watcher)
    try:
        for key in ("Ctrl+E", "Ctrl+L"):
            user.press(key)
            user.dialog(QDialog).reject()
            user.return_to_window()
    finally:
        qapp.removeEventFilter(watcher)
    assert shown == ["ExportDialog", "LessonEditor"]


def test_a_clicker_does_not_step_the_users_work_while_a_lesson_loads(start, monkeypatch):
    user, release, load = start(), threading.Event(), lesson_player.open_lesson
    monkeypatch.setattr(
        lesson_player, "open_lesson", lambda *given: release.wait() and load(*given)
    )
    user.window.commands.by_name["lesson odds"].trigger()
    for key in (Qt.Key.Key_F5, Qt.Key.Key_Right):
        user.qtbot.keyClick(user.window, key)
    last_step = user.workspace.request_copy().result().primary.last_step
    release.set()
    user.settle()
    assert last_step == 0 and user.window.lesson_player.prepared_lesson
