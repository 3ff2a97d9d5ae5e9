"""Background jobs, pacing, actions, and the rule that drawing changes nothing."""

import gc
import threading

import numpy as np
import pytest
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMainWindow

from lrviz import LrvizError
from lrviz.core.progress import check_cancelled
from lrviz.interaction.actions import Action, Menu
from lrviz.scenes.projection import Projection
from lrviz.scenes.view_state import ViewState
from lrviz.ui.actions.registry import Actions
from lrviz.ui.render.painter import _polygon
from lrviz.ui.runtime.jobs import Job, JobQueue
from lrviz.ui.widgets.base import WorkspaceWidget
from lrviz.workspace.guidance import UNEXPECTED_ERROR


class FakeController(QObject):
    changed = Signal()


def test_a_job_works_on_its_own_thread_and_reports_on_the_guis(qtbot):
    parent, threads = QObject(), []

    def done(worker):
        threads.extend([worker, threading.current_thread()])

    Job(parent, lambda _: threading.current_thread(), done, pytest.fail, lambda: None)
    qtbot.waitUntil(lambda: bool(threads))
    assert [each is threading.main_thread() for each in threads] == [False, True]


@pytest.mark.parametrize(
    ("error", "message"), [(LrvizError("No."), "No."), (KeyError("x"), UNEXPECTED_ERROR)]
)
def test_a_job_that_fails_gives_a_message(qapp, error, message):
    def work(_progress):
        raise error

    parent, errors = QObject(), []
    Job(parent, work, pytest.fail, errors.append, lambda: None).finish()
    assert [str(each) for each in errors] == [message]


def test_a_cancelled_job_stops_at_its_next_check_and_reports_nothing(qapp):
    def endless(_progress):
        while True:
            check_cancelled()

    parent, results = QObject(), []
    job = Job(parent, endless, results.append, results.append, lambda: None)
    job.cancel()
    job.join()
    job.finish()
    assert results == [] and not job.is_active


def test_queued_jobs_run_in_order_even_if_the_first_is_slow(qapp):
    parent, release, order = QObject(), threading.Event(), []
    queue = JobQueue(parent, lambda: None)
    queue.add(lambda _: (release.wait(), order.append(1)), str, pytest.fail)
    queue.add(lambda _: order.append(2), str, pytest.fail)
    assert queue.is_busy and order == []
    release.set()
    queue.finish()
    assert order == [1, 2] and not queue.is_busy


def test_two_actions_cannot_share_a_name(qapp):
    menu = Menu("File", [Action("open", "Open", print), Action("open", "Other", print)])
    with pytest.raises(ValueError, match="open"):
        Actions(QMainWindow(), FakeController(), [menu], bool)


def test_pyqtgraphs_undocumented_helpers_make_the_polygon(qapp):
    corners = np.array([(0.5, 1), (2, -3), (4e4, 5)])
    assert [list(point.toTuple()) for point in _polygon(corners)] == corners.tolist()


def test_drawing_changes_nothing_in_the_workspace(start, monkeypatch):
    refresh, drawn = WorkspaceWidget.refresh, set()

    def checked_refresh(widget):
        before = dict(vars(widget.workspace))
        refresh(widget)
        changed = [key for key, old in before.items() if vars(widget.workspace)[key] is not old]
        assert changed == [], type(widget).__name__
        drawn.add(widget)

    monkeypatch.setattr(WorkspaceWidget, "refresh", checked_refresh)
    user = start()
    for tab in user.tab_names:
        user.choose(f"tab {tab}")
        user.press("3", "Right", "Ctrl+Up", "Z", "Z", "1")
        user.drag((0, 1), (1, 1))
    user.press("Ctrl+N")
    assert drawn >= set(user.window.panels.values())


def test_gestures_go_through_the_projection(start, monkeypatch):
    monkeypatch.setattr(ViewState, "projection_for", lambda *_: Projection((1, 0), (0.0, 0.0)))
    user = start()
    user.drag((2, -1))
    assert user.workspace.dataset.X[-1] == pytest.approx((-1, 2), abs=0.02)
    user.press("M")
    user.drag((2, -1), (1, -2))
    assert user.workspace.dataset.X[-1] == pytest.approx((-2, 1), abs=0.03)


def test_an_idle_window_collects_the_answer_to_a_command_from_a_job(start):
    user = start()
    user.wait(lambda: not user.window.controller._timer.isActive())
    user.workspace.refresh()
    assert not user.workspace.is_settled
    user.wait(lambda: user.workspace.is_settled)


def test_garbage_is_collected_only_on_the_gui_thread(start):
    user, threads = start(), set()

    def note_thread(*_):
        threads.add(threading.current_thread())

    def make_cycles(_):
        for _ in range(50_000):
            cycle = []
            cycle.append(cycle)

    gc.callbacks.append(note_thread)
    try:
        job = user.window.controller.start_quietly(make_cycles, lambda _: None)
        user.wait(lambda: threads and not job.is_active)
    finally:
        gc.callbacks.remove(note_thread)
    assert threads == {threading.main_thread()}
