"""Connects the workspace to the worker, and tells the widgets when to draw."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal

from lrviz.core.errors import LrvizError
from lrviz.core.locale import DEFAULT_LOCALE, activate
from lrviz.core.progress import Progress
from lrviz.interaction.session import Session
from lrviz.training.live.commands import Command
from lrviz.ui.runtime.jobs import Job
from lrviz.ui.runtime.worker import Worker
from lrviz.workspace.load_request import LoadRequest
from lrviz.workspace.workspace import Workspace

FRAME_MS = 16


class Controller(Session, QObject):
    """The Session of the window, with its timer and its threads.

    Widgets draw on `changed`, which comes at most once a frame.
    """

    # The last chance in a frame to run commands or start jobs. Drawing must change nothing.
    about_to_draw = Signal()
    changed = Signal()
    # Comes just before `changed`, in a frame that answers the user.
    interacting = Signal()
    # Says whether the file was written.
    export_ended = Signal(bool)

    def __init__(self, request: LoadRequest, parent: QObject | None = None) -> None:
        QObject.__init__(self, parent)
        self.worker = Worker()
        self._timer = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.tick)
        Session.__init__(self, Workspace(self._send, request))
        self._jobs: dict[Job, str | None] = {}  # With their titles.
        self._export_names: dict[Job, str] = {}
        self.worker.start()
        self.redraw()

    @property
    def is_settled(self) -> bool:
        return super().is_settled and not self.job

    def do(self, action: Callable[..., object], *arguments: Any, **options: Any) -> None:
        super().do(action, *arguments, **options)
        if self.is_streaming and not self.is_interacting and self._timer.isActive():
            self._timer.start(0)  # A click need not wait for the next frame.

    def redraw(self) -> None:
        super().redraw()
        self._keep_ticking()

    def _send(self, command: Command) -> None:
        self.worker.send(command)
        self._keep_ticking()  # Only a tick collects the worker's answer.

    def _keep_ticking(self) -> None:
        if not self._timer.isActive() and self.worker.is_running:
            self._timer.start()

    @property
    def job(self) -> Job | None:
        """The latest work in the background that the user is waiting for."""
        return next((job for job in reversed(self._jobs) if job.is_active), None)

    def start(
        self,
        title: str | None,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[LrvizError], object] | None = None,
    ) -> Job:
        """Do slow work off the GUI thread, with its progress shown. `done` gets the result.

        With no `title`, the status line keeps its message.
        """

        def finish(result: object) -> None:
            if title:
                self.end_message(title)
            self.do(done, result)

        job = self.start_quietly(work, finish, failed)
        job.advanced.connect(self.redraw)
        self._jobs = {each: self._jobs[each] for each in self._jobs if each.is_active}
        self._jobs[job] = title
        if title:
            self.show_message(f"{title}…")
        return job

    def start_quietly(
        self,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[LrvizError], object] | None = None,
    ) -> Job:
        return Job(self, work, done, failed or self.show_error, self.worker.yield_to_gui)

    def start_export(
        self,
        path: Path,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[LrvizError], object] | None = None,
    ) -> None:
        """As `start`, for work that writes a file and must not be cut off by quitting."""

        def end(is_written: bool, tell: Callable[[Any], object], result: object) -> None:
            self._export_names.pop(job)
            tell(result)
            self.export_ended.emit(is_written)

        on_success = partial(end, True, done)
        on_failure = partial(end, False, failed or self.show_error)
        job = self.start(f"Writing {path.name}", work, on_success, on_failure)
        self._export_names[job] = path.name

    @property
    def exports(self) -> list[str]:
        """The names of the files that are being written."""
        return list(self._export_names.values())

    def cancel_exports(self) -> None:
        for job in self._export_names:
            job.cancel()
        self._export_names.clear()

    def cancel_job(self) -> None:
        if job := self.job:
            job.cancel()
            remaining = self.job and self._jobs[self.job]
            self.show_message(f"{remaining}…" if remaining else "Cancelled.")
            if self._export_names.pop(job, None):
                self.export_ended.emit(False)

    def tick(self) -> None:
        if self._timer.interval() != FRAME_MS:
            self._timer.start(FRAME_MS)
        may_wait = not self._was_commanded and self._quiet_ticks == 0
        report = self.worker.take_report(may_wait)
        with self.worker.gui_priority(self._was_commanded):
            self.next_frame(report)
        if self.is_settled and not self.workspace.playing:
            self._timer.stop()  # A paused window uses no processor time.

    def draw(self) -> None:
        self.about_to_draw.emit()
        if self.is_interacting:
            self.interacting.emit()
        self.changed.emit()
        self.paint_now()

    def paint_now(self) -> None:
        """Paint while the worker is waiting, so that they do not compete for the GIL."""
        for kind in (QEvent.Type.LayoutRequest, QEvent.Type.UpdateRequest):
            QCoreApplication.sendPostedEvents(None, kind)

    def stop(self) -> None:
        for job in self.findChildren(Job):
            job.cancel()
        self._timer.stop()
        self.worker.stop()
        activate(DEFAULT_LOCALE)  # A script that opened the window goes on in this thread.
