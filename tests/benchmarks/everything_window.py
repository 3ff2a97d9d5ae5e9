"""Times every menu command of the real window, which includes every panel and dialog.

A timer beats on the window's thread. The longest gap between beats is how long it was frozen.
"""

import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialog

from lrviz.io.documents.reader import load_document
from lrviz.io.samples import SAMPLES
from lrviz.ui.app.launch import launch
from lrviz.ui.runtime.jobs import Job
from lrviz.workspace.load_request import LoadRequest
from tests.benchmarks.everything_inputs import SMALL

# Seconds for which training is left to play, and after which any other work is given up.
PLAYING, LONGEST_WAIT = 0.3, 20
# The first words of commands that replace the data, do not use it, or repeat other work.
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


def _timed(window, title, act, rows):
    start = time.perf_counter()
    act()
    acting = time.perf_counter() - start
    frozen = max(acting, (yield from _wait(window)))
    rows.append(("freeze", title, frozen, f"at rest after {time.perf_counter() - start:.2f} s"))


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


def _is_panel(command):
    return command.split()[0] in ("tab", "enlarge")


def _tour(window, name, folder, is_wanted, rows):
    actions = window.commands.by_name
    yield from _wait(window)
    for command in actions:
        is_skipped = command == "quit" or (command.split()[0] in ONLY_IF_SMALL and name != SMALL)
        if is_wanted(command) and not is_skipped and actions[command].isEnabled():
            document = window.workspace.latest
            yield from _timed(window, command, actions[command].trigger, rows)
            yield from _put_back(window, document)
    if is_wanted("open"):
        for file in ("table.csv", "weights.json", "run.lrviz"):
            document = window.workspace.latest
            act = partial(window.controller.do, window.files.open, Path(folder, file))
            yield from _timed(window, f"open {file}", act, rows)
            yield from _put_back(window, document)


def _in_window(is_wanted, name, folder):
    rows, failures = [], []

    def attach(window):
        def beat():
            try:
                next(tour)
            except Exception as error:  # The window would only show it.
                failures.extend([] if isinstance(error, StopIteration) else [error])
                timer.stop()
                QApplication.exit()

        tour = _tour(window, name, folder, is_wanted, rows)
        timer = QTimer(window, interval=2, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(beat)
        timer.start()

    launch(LoadRequest.of_document(load_document(Path(folder, "run.lrviz")), None), attach)
    if failures:
        raise failures[0]
    return rows


panels = partial(_in_window, _is_panel)
menus = partial(_in_window, lambda command: not _is_panel(command))
