"""Being killed, a full disk, a locked folder, and errors that nobody foresaw."""

import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QGuiApplication

import lrviz
from lrviz.io.documents.journal import load_journal
from lrviz.io.documents.reader import load_document
from lrviz.workspace.guidance import UNEXPECTED_ERROR

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")
# Adds a point, saves or waits for the autosave, and does both again with the trouble given.
PROGRAM = """
import os, resource, signal, sys
from pathlib import Path
import numpy as np
from PySide6.QtWidgets import QApplication
from lrviz.cli.window import load_request_from
from lrviz.io import files
from lrviz.ui.services import autosave
from lrviz.ui.services import autosaver
from lrviz.ui.app.application import application
from lrviz.ui.window import MainWindow

way, trouble = sys.argv[1:]
autosave.folder = lambda: Path("autosave")
autosaver.AUTOSAVE_MS = 50 if way == "autosave" else 10**6
app, window = application(), MainWindow(load_request_from(["work.lrviz"]))
window.show()
store = files._store

def die_half_way(file, pieces):
    content = b"".join(pieces)
    store(file, [content[: len(content) // 2]])
    os.kill(os.getpid(), signal.SIGKILL)

def work(until):
    window.controller.do(window.workspace.add_points, np.ones((1, 2)))
    if way == "save":
        window.commands.by_name["save"].trigger()
    while not (until() and window.controller.is_settled):
        app.processEvents()
        assert not hasattr(sys, "last_value")  # Where Python leaves an uncaught error.

def written():
    if way == "autosave":
        return list(Path("autosave").glob("*.lrautosave"))
    return [] if window.documents.has_unsaved_changes else [Path("work.lrviz")]

work(written)
(path,) = written()
if trouble == "killed":
    files._store = die_half_way
if trouble == "full":
    resource.setrlimit(resource.RLIMIT_FSIZE, 2 * [path.stat().st_size + 10])
if trouble == "locked":
    path.chmod(0o444)
    path.resolve().parent.chmod(0o555)
    if os.geteuid() == 0:
        os.seteuid(65534)  # No folder is locked to root.
work(lambda: "Cannot write" in window.guidance.label.text())
print(len(window.workspace.dataset), window.guidance.label.text(), flush=True)
os._exit(0)
"""


@posix_only
@pytest.mark.parametrize("trouble", ["killed", "full", "locked"])
@pytest.mark.parametrize("way", ["save", "autosave"])
def test_the_earlier_save_is_whole_and_only_the_last_change_is_at_risk(tmp_path, way, trouble):
    data = lrviz.Dataset([[0, 0], [2, 2]], ["a", "b"])
    lrviz.train(data, steps=3).save(tmp_path / "work.lrviz")
    command = [sys.executable, "-c", PROGRAM, way, trouble]
    own = os.environ | {"XDG_CONFIG_HOME": str(tmp_path)}
    done = subprocess.run(
        command, cwd=tmp_path, env=own, capture_output=True, text=True, timeout=60
    )
    for folder in (tmp_path, *tmp_path.glob("autosave")):
        folder.chmod(0o755)
    assert done.returncode == (-9 if trouble == "killed" else 0), done.stderr
    (kept,) = tmp_path.glob("*.lrviz" if way == "save" else "autosave/*.lrautosave")
    load = load_document if way == "save" else load_journal
    assert len(load(kept).experiment.primary.last_problem().dataset) == 3
    if trouble != "killed":
        assert done.stdout.startswith("4 ")
        assert not list(kept.parent.glob("*.tmp"))


@pytest.mark.parametrize("place", ["a panel", "a command", "an export", "training"])
def test_an_unforeseen_error_is_logged_and_the_lecture_goes_on(start, monkeypatch, tmp_path, place):
    user = start()
    window = user.window

    def fail(*_):
        raise ZeroDivisionError("the cause")

    with window.error_reporter.catching(), monkeypatch.context() as broken:
        if place == "a panel":
            broken.setattr("lrviz.scenes.panels.loss._loss_range", fail)
            user.press("Right")
        elif place == "a command":
            broken.setattr("lrviz.workspace.edits.with_added", fail)
            user.press("A")
        elif place == "an export":
            broken.setattr("lrviz.ui.services.exporter.render", fail)
            user.press("Ctrl+C")
        else:
            broken.setattr("lrviz.training.history.run.step", fail)
            user.press("Right")
        user.wait(window.guidance.details.isVisible)
    assert user.hint == UNEXPECTED_ERROR or "Your points are safe" in user.hint
    user.click(window.guidance.details)
    for text in (QGuiApplication.clipboard().text(), (tmp_path / "errors.log").read_text()):
        assert "ZeroDivisionError: the cause" in text
    user.train_to(5)
    assert window.loss_panel.headline.text().endswith(f"{user.frame.fit.loss:.4f}")
    assert not window.guidance.details.isVisible()


def test_what_a_killed_autosave_left_behind_is_cleared_away_later(start, tmp_path):
    window = start().window
    (tmp_path / "autosave").mkdir(exist_ok=True)
    old, fresh = (tmp_path / "autosave" / f".lrviz-{name}.tmp" for name in "ab")
    old.touch(), fresh.touch()
    os.utime(old, (0, 0))
    window.close()
    assert (old.exists(), fresh.exists()) == (False, True)
