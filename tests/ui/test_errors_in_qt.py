"""An exception in a method that Qt calls gives the one-line error, and nothing worse."""

import inspect
import os
import pkgutil
import subprocess
import sys
from importlib import import_module

import pytest
import shiboken6

import lrviz.ui
from lrviz.scenes.drawing.spans import prose
from lrviz.scenes.text.typesetting import Typesetter

# They share a name with a method of Qt's, which Qt never calls through Python.
NOT_VIRTUAL = {"setMenu", "screen", "text"}
PROGRAM = """
import pkgutil, sys
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from lrviz.cli.window import load_request_from
from lrviz.workspace.guidance import UNEXPECTED_ERROR
from lrviz.ui.services import autosave
from lrviz.ui.app.launch import launch
from pathlib import Path

autosave.folder = lambda: Path("autosave")
owner, name = pkgutil.resolve_name(sys.argv[1]), sys.argv[2]
working = getattr(owner, name)

def prepare(window):
    def use():
        window.workspace.add_points(window.workspace.dataset.X[:1])
        setattr(owner, name, lambda *_, **__: 1 / 0)
        window.resize(900, 700)
        QTest.mouseClick(window.data_panel.plot.viewport(), Qt.RightButton)
        window.commands.by_name["play"].trigger()
        poll()

    def poll():
        QTimer.singleShot(50, mend if window.error_reporter.details else poll)

    def mend():
        setattr(owner, name, working)
        print(window.workspace.notice.text == UNEXPECTED_ERROR, len(window.workspace.dataset))
        window.close()

    QTimer.singleShot(100, use)

launch(load_request_from([]), prepare)
"""


def qt_classes():
    for module in pkgutil.walk_packages(lrviz.ui.__path__, "lrviz.ui."):
        for _, cls in inspect.getmembers(import_module(module.name), inspect.isclass):
            if cls.__module__ == module.name and issubclass(cls, shiboken6.Shiboken.Object):
                yield cls


def test_every_override_of_a_qt_method_is_guarded():
    unguarded = []
    for cls in qt_classes():
        base = next(each for each in cls.__mro__ if each.__module__.startswith("PySide6"))
        for name in dir(base):
            method = inspect.getattr_static(cls, name, None)
            if inspect.isfunction(method) and not hasattr(method, "is_guarded"):
                is_own = method.__module__.startswith("lrviz") and not name.startswith("_")
                if (is_own and name not in NOT_VIRTUAL) or name.endswith(("Event", "paint")):
                    unguarded.append(f"{cls.__name__}.{name}")
    assert unguarded == []


@pytest.mark.parametrize(
    "place",
    [
        "lrviz.scenes.text.typesetting:Typesetter fitted",
        "lrviz.ui.render.painter:ScenePainter paint",
        "pyqtgraph:AxisItem generateDrawSpecs",
        "lrviz.ui.render.plot:Plot _pixel",
        "lrviz.ui.window:MainWindow _restyle",
        "lrviz.interaction.pacing:Pacer _take_turns",
    ],
)
def test_the_process_and_the_work_survive(tmp_path, place):
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, *place.split()],
        cwd=tmp_path,
        env=os.environ | {"XDG_CONFIG_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (done.returncode, done.stdout.strip()) == (0, "True 61"), done.stderr
    assert "ZeroDivisionError" in (tmp_path / "errors.log").read_text("utf-8")


def test_text_of_no_width_fits_in_no_room():
    assert Typesetter(lambda *_: 0).fitted(prose("a"), 12, -1) == (prose("a"), 12)
