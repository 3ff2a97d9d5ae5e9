"""Uses the window at random."""

import random
import re
import shutil
import time
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
)

from lrviz.scenes.drawing.primitives import Label
from lrviz.scenes.drawing.spans import as_string
from lrviz.training.live.commands import Command
from lrviz.training.settings import Settings
from lrviz.training.step import step
from lrviz.ui.runtime.jobs import Job
from lrviz.ui.runtime.worker import Worker
from lrviz.ui.services import autosave
from lrviz.ui.services.save_timer import SaveTimer
from lrviz.ui.widgets.labels import LiveText
from lrviz.ui.widgets.slider import Slider
from lrviz.ui.window import MainWindow
from lrviz.workspace.document import Source
from lrviz.workspace.load_request import LoadRequest
from tests.cases import FIXTURES, SIX_CSV, ward_table
from tests.ui.ledger import Ledger

BUTTONS = [Qt.MouseButton.LeftButton] * 8 + [
    Qt.MouseButton.MiddleButton,
    Qt.MouseButton.RightButton,
]
NUMBERS = ["0", "1", "2", "7", "0.5", "0.001", "30", "1e3", "1e9", "1e-9", "1e300", "-1", "2,5"]
NUMBERS += ["1,2,3", "1e150,1e150,0", "0;0"]
WORDS = ["", "<b>a&b", "$x^2$ [[loss]]", "[[z]] $\\frac{", "=1+1", "w" * 60]
TABLES = {
    "six.csv": SIX_CSV,
    "line.csv": "hours;result\n1,5;no\n2,5;yes\n3;no\n4;yes\n;yes\n",
    "vast.csv": "a,b,k\n1e90,1e-90,x\n-1e90,2e-90,y\n3e90,0,z\n0,0,x\n",
    "flat.csv": "a,b,k\n1,1,x\n1,1,y\n1,1,x\n1,1,y\n",
    "doses.csv": "dose,sex,dead,n\n1,f,1,9\n2,f,4,9\n1,m,3,8\n2,m,8,8\n",
    "empty.csv": "",
}
NOT_A_NUMBER = re.compile(r"\b(nan|inf)\b", re.IGNORECASE)
FIXTURE_RUN = re.compile(r"(document|autosave)-v\d")
# Of the steps before the one on screen.
REPLAYED = 12


class Train(Command):
    def apply(self, player):
        for _ in range(7):
            if player.playing:
                player.advance()


class Monkey:
    """A random user who never waits for work in the background to end."""

    def __init__(self, user, seed, folder, disk):
        self.rng, self.done, self.folder, self.disk = random.Random(seed), [], folder, disk
        for name, content in TABLES.items():
            (folder / name).write_text(content)
        shutil.copytree(FIXTURES, folder, dirs_exist_ok=True)
        self.sit_at(user)

    def sit_at(self, user):
        self.window, self.workspace, self.ledger = user.window, user.workspace, Ledger(user.window)
        self.actions = dict(self.window.commands.by_name)
        del self.actions["quit"]
        self.keys = [keys for action in self.actions.values() for keys in action.shortcuts()]

    def pick(self, choices):
        chosen = self.rng.choice(list(choices))
        self.done[-1] += f" {getattr(chosen, 'accessibleName', lambda: chosen)()}"
        return chosen

    def usable(self, root, kind):
        return [each for each in root.findChildren(kind) if each.isVisible() and each.isEnabled()]

    def spot_in(self, widget):
        """Now and then outside it."""
        return QPoint(*(round(self.rng.uniform(-0.03, 1.03) * n) for n in widget.size().toTuple()))

    def stroke(self, widget, moves):
        button, at = self.rng.choice(BUTTONS), self.spot_in(widget)
        QTest.mousePress(widget, button, pos=at + QPoint(0, at.isNull()))
        for _ in range(moves):
            at = (at * 3 + self.spot_in(widget)) / 4
            QTest.mouseMove(widget, at)
            if self.rng.random() < 0.05:
                self.key()
            self.pause()
        QTest.mouseRelease(widget, button, pos=at)

    def pause(self):
        QApplication.processEvents()

    def surface(self):
        shown = self.window.panel_layout.shown
        return self.window.panels[self.pick([*shown, shown[0], shown[0]])].plot.viewport()

    def click(self):
        self.stroke(self.surface(), 0)

    def drag(self):
        self.stroke(self.surface(), 3)

    def scroll(self):
        surface, turn = self.surface(), QPoint(0, self.pick([120, -120, 1200, -1200, 30000]))
        at, rest = QPointF(self.spot_in(surface)), (Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase)
        QApplication.sendEvent(surface, QWheelEvent(at, at, QPoint(), turn, *rest, False))

    def slide(self):
        if sliders := self.usable(self.window, Slider):
            self.stroke(self.pick(sliders), self.rng.choice([0, 2]))

    def press(self, keys):
        target = QApplication.focusWidget() or self.window
        QTest.keyClick(target, keys[0].key(), keys[0].keyboardModifiers())

    def key(self):
        self.press(self.pick(self.keys))

    def common_key(self):
        common = ["Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z", "PgDown", "PgUp", "Right", "Left", "Tab"]
        self.press(QKeySequence(self.pick(common)))

    def train(self):
        if not self.workspace.playing:
            self.actions["play"].trigger()

    def menu(self):
        self.actions[self.pick(self.actions)].trigger()

    def button(self, root=None):
        buttons = self.usable(root or self.window, QAbstractButton)
        if buttons := [each for each in buttons if not getattr(each, "menu", lambda: None)()]:
            chosen = self.pick(buttons)
            self.done[-1] += chosen.text()
            chosen.click()

    def button_menu(self):
        menus = (each.menu() for each in self.usable(self.window.panel_area, QPushButton))
        if menus := list(filter(None, menus)):
            menu = self.rng.choice(menus)
            menu.aboutToShow.emit()
            entry = self.rng.choice(menu.actions())
            self.done[-1] += f" {entry.text()}"
            entry.trigger()

    def load_course_data(self):
        shape = self.pick([(2, 3, (), False), (2, 3, ((0, 1),), True), (3, 2, (), True), (4, 3)])
        request = LoadRequest(ward_table(*shape), Source("wards.csv"))
        self.window.controller.do(self.workspace.load_table, request)

    def type(self, root=None):
        if fields := self.usable(root or self.window, QLineEdit):
            field = self.pick(fields)
            field.setFocus()
            field.selectAll()
            QTest.keyClicks(field, self.pick(NUMBERS + WORDS))
            QTest.keyClick(field, Qt.Key.Key_Return)

    def open(self):
        files = sorted(path.name for path in self.folder.glob("*.*"))
        self.window.controller.do(self.window.files.open, self.folder / self.pick(files))

    def resize(self):
        self.window.resize(*self.pick([(480, 340), (800, 600), (1024, 768), (1400, 500)]))

    def quit(self):
        self.window.close()

    def lesson(self):
        self.actions[self.pick(["lesson odds", "leave lesson", "page again", "blank"])].trigger()

    def fill_or_free_the_disk(self):
        self.disk.is_full = self.pick([True, False])

    def delete_autosaves(self):
        shutil.rmtree(autosave.folder(), ignore_errors=True)

    def use_another_window(self):
        other = MainWindow(LoadRequest.blank(Settings()))
        other.workspace.add_points(np.ones((1, 2)))
        other.shut_down()
        other.deleteLater()

    def answer(self, dialog):
        chance = self.rng.random()
        if chance < 0.15:
            dialog.reject()
        elif isinstance(dialog, QFileDialog):
            field = dialog.findChild(QLineEdit, "fileNameEdit")
            is_saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            names = ["one", "two"] if is_saving else sorted(p.name for p in self.folder.glob("*.*"))
            field.setText(str(self.folder / self.pick(names)))
            QTimer.singleShot(0, self.answer_question)  # Qt may ask one, and wait for the answer.
            dialog.accept()
        elif chance < 0.3 and (boxes := self.usable(dialog, QComboBox)):
            box = self.pick(boxes)
            QTest.keyClick(box, self.pick([Qt.Key.Key_Down, Qt.Key.Key_Up]))
        elif chance < 0.3 and (edits := self.usable(dialog, QPlainTextEdit)):
            QTest.keyClicks(self.pick(edits), self.pick(WORDS))
        elif chance < 0.6 and hasattr(dialog, "confirm"):
            self.catch_up(lambda: not dialog.is_working)
            dialog.confirm.click()
        else:
            self.button(dialog)

    def answer_question(self):
        box = QApplication.activeModalWidget()
        if isinstance(box, QMessageBox) and isinstance(box.parent(), QFileDialog):
            self.button(box)

    def catch_up(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, "The window has hung."
            time.sleep(0.0005)
            self.window.controller.tick()
            QApplication.processEvents()

    def act(self):
        if popup := QApplication.activePopupWidget():
            self.done.append("menu of a tab")
            self.rng.choice(popup.actions()).trigger()
            popup.close()
        elif dialog := QApplication.activeModalWidget():
            self.done.append(f"answer {type(dialog).__name__}")
            self.answer(dialog)
        elif (blank := self.window.presenter.blank).isVisible():
            self.done.append("unblank")  # No hand can reach the controls under it.
            QTest.mouseClick(blank, Qt.MouseButton.LeftButton)
        else:
            self.window.activateWindow()
            self.done.append(self.rng.choices(list(HABITS), list(HABITS.values()))[0])
            getattr(self, self.done[-1])()
        self.pause()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.catch_up(lambda: self.workspace.is_settled or not self.window.isVisible())
        if self.window.isVisible():
            self.ledger.note(self.window.open_work.current)

    def check_screen(self):
        texts = [each.text() for each in self.usable(self.window, LiveText)]
        for name in self.window.panel_layout.shown:
            scene = self.window.panels[name].plot.shown
            for key, item in scene.items.items() if scene else ():
                texts += map(as_string, item.lines) if isinstance(item, Label) else []
                arrays = (each for each in vars(item).values() if isinstance(each, np.ndarray))
                assert not any(
                    np.isnan(each).any() for each in (*arrays, getattr(item, "at", 0))
                ), key
            texts += [text for axis in (scene and scene.axes) or () for _, text in axis.ticks]
        texts.append(self.window.lesson_card.words.accessibleDescription())
        assert not [text for text in texts if NOT_A_NUMBER.search(text)]

    def check_replay(self):
        """Step by step, from a saved state that is some way back."""
        frame, history = self.workspace.frame, self.workspace.request_copy()
        assert self.workspace.failure is None
        # The fixtures were trained on another machine, which may round differently.
        tolerance = 1e-9 if any(FIXTURE_RUN.search(each) for each in self.done) else 0
        for shown, run in zip(frame.runs, history.result(60).runs, strict=True):
            first = run.segments[shown.problem.index].start.step
            problem, state = run.recall(max(first, shown.step - REPLAYED))
            while state.step < shown.step:
                state = step(state, problem.objective, problem.settings).state
            np.testing.assert_allclose(state.parameters, shown.state.parameters, *[tolerance] * 2)
            assert problem.dataset.X.tolist() == shown.dataset.X.tolist()
        # Further back, a rival can have other points: edits between two of its steps are one to it.
        for shown in frame.runs if frame.step == frame.last_step else [frame]:
            assert shown.dataset.X.tolist() == self.workspace.dataset.X.tolist()


class RepeatableMonkey(Monkey):
    """A random user whose seed decides everything, so that a failure can be repeated.

    Training and autosave happen only between actions, and every job ends before the next action.
    """

    @staticmethod
    def stop_the_clocks(monkeypatch, seed):
        monkeypatch.setattr(Worker, "_train", lambda _: time.sleep(0.001))
        monkeypatch.setattr(SaveTimer, "start", lambda *_: None)
        monkeypatch.setattr(np.random, "default_rng", partial(seeded_rng, seed))

    def is_idle(self):
        controller, dialog = self.window.controller, QApplication.activeModalWidget()
        is_busy = getattr(dialog, "is_working", False) or controller._is_stale
        is_busy |= any(job.is_active for job in self.window.findChildren(Job))
        return self.workspace.is_settled and not (is_busy or controller.is_streaming)

    def pause(self):
        QApplication.processEvents()
        self.catch_up(lambda: not self.window.isVisible() or self.is_idle())

    def act(self):
        if self.workspace.playing:
            self.workspace._send(Train())
        if len(self.done) % 10 == 0:
            self.window.autosaver.timer.timeout.emit()
        self.pause()
        super().act()


def seeded_rng(default, seed=None):
    return np.random.Generator(np.random.PCG64(default if seed is None else seed))


HABITS = {
    "click": 16,
    "drag": 10,
    "scroll": 3,
    "slide": 6,
    "key": 12,
    "common_key": 12,
    "train": 8,
    "menu": 16,
    "button": 10,
    "button_menu": 5,
    "type": 4,
    "load_course_data": 1.5,
    "open": 1,
    "lesson": 2,
    "quit": 1,
    "fill_or_free_the_disk": 1,
    "delete_autosaves": 0.5,
    "use_another_window": 0.3,
    "resize": 0.3,
}
