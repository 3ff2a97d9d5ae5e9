"""Times every menu command of the real window, which includes every panel and dialog.

A timer beats on the window's thread. The longest gap between beats is how long it was frozen.
"""

import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QMenu

from lrviz.io.documents.reader import load_document
from lrviz.io.samples import SAMPLES
from lrviz.scenes.panels import PANELS
from lrviz.ui.app.launch import launch
from lrviz.ui.runtime.jobs import Job
from lrviz.workspace.load_request import LoadRequest
from tests.benchmarks.everything_inputs import SMALL

# Seconds for which training is left to play, and after which any other work is given up.
PLAYING, LONGEST_WAIT = 0.3, 20
# Commands are skipped by their first words. The panels are a part of their own.
NEVER = {"quit", "tab", "enlarge"}
# These replace the data, do not use it, or repeat other work.
ONLY_IF_SMALL = {*SAMPLES, "blank", "welcome", "lesson", "copy", "tilt", "class", "type"}
ONLY_IF_SMALL |= {"manual", "glossary", "keys", "open", "save", "weights", "faster", "slower"}


def _is_busy(window):
    return not window.controller.is_settled or any(
        job.is_active for job in window.findChildren(Job)
    )


def _wait(window):
    """Yield at each beat until the window is at rest. Return the longest gap."""
    start = last = time.perf_counter()
    longest = 0
    while True:
        yield
        now = time.perf_counter()
        longest, last = max(longest, now - last), now
        if window.workspace.playing and now > start + PLAYING:
            window.controller.do(window.workspace.pause)
        if now > start + LONGEST_WAIT or not (window.workspace.playing or _is_busy(window)):
            return longest


def _put_back(window, document):
    """Take back what would change the meaning of the next command."""
    for dialog in window.findChildren(QDialog):
        dialog.reject()
    window.presenter.blank.hide()
    for name in ("leave lesson", "stop presenting"):
        window.commands.by_name[name].trigger()
    if window.workspace.latest is not document and window.workspace.undo_stack.done:
        window.controller.do(window.workspace.undo)
    if _is_busy(window):
        yield from _wait(window)


def _timed(window, title, act, rows):
    start, document = time.perf_counter(), window.workspace.latest
    act()
    acting = time.perf_counter() - start
    frozen = max(acting, (yield from _wait(window)))
    rows.append(("freeze", title, frozen, f"at rest after {time.perf_counter() - start:.2f} s"))
    yield from _put_back(window, document)


def _click_in(plot):
    middle = plot.area.center().toPoint()
    QTest.mouseMove(plot.viewport(), middle)
    QTest.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=middle)


def _panel_work(window, _name, _folder):
    """Yield each title and its work: to open a panel, to click in it and to enlarge it."""
    actions = window.commands.by_name
    for panel in filter(window.panel_layout.suits, PANELS):
        if tab := actions.get(f"tab {panel}"):
            yield f"tab {panel}", tab.trigger
        yield f"enlarge {panel}", actions[f"enlarge {panel}"].trigger
        yield f"click in {panel}", partial(_click_in, window.panels[panel].plot)
        yield f"shrink {panel}", actions["escape"].trigger


def _menu_work(window, name, folder):
    """Yield each title and its work: the other commands, then opening each kind of file."""
    # These menus are filled when they open.
    for menu in filter(QMenu.isEmpty, window.findChildren(QMenu)):
        title = menu.title().replace("&", "") or menu.parentWidget().accessibleName()
        yield f"menu {title}", menu.aboutToShow.emit
    skipped = NEVER if name == SMALL else NEVER | ONLY_IF_SMALL
    for command, action in window.commands.by_name.items():
        if command.split()[0] not in skipped and action.isEnabled():
            yield command, action.trigger
    for file in ("table.csv", "weights.json", "run.lrviz"):
        yield f"open {file}", partial(window.controller.do, window.files.open, Path(folder, file))


def _in_window(list_work, name, folder):
    rows, failures = [], []

    def tour(window):
        yield from _wait(window)
        for title, act in list_work(window, name, folder):
            yield from _timed(window, title, act, rows)

    def attach(window):
        def beat():
            try:
                next(beats)
            except Exception as error:  # The window would only show it.
                failures.extend([] if isinstance(error, StopIteration) else [error])
                timer.stop()
                QApplication.exit()

        beats = tour(window)
        timer = QTimer(window, interval=2, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(beat)
        timer.start()

    launch(LoadRequest.of_document(load_document(Path(folder, "run.lrviz")), None), attach)
    if failures:
        raise failures[0]
    return rows


panels, menus = partial(_in_window, _panel_work), partial(_in_window, _menu_work)
