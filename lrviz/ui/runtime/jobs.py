"""Background jobs that report progress and can be cancelled."""

import logging
import threading
import time
from collections.abc import Callable
from contextvars import copy_context
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from lrviz.core.errors import LrvizError
from lrviz.core.progress import Cancelled, Progress, set_cancel_check
from lrviz.workspace.guidance import UNEXPECTED_ERROR

# A job is first polled soon, since many end within a frame.
FIRST_POLL_MS, POLL_MS = 3, 25
THREAD_NAME = "lrviz-job"
# A job that is blocked, as on a lost network drive, must not keep the program open.
LONGEST_WAIT_SECONDS = 5


class Job(QObject):
    """A function call, `work`, that runs on its own thread.

    Unless the job is cancelled, `done` or `failed` is then called on the GUI thread.
    """

    advanced = Signal()

    def __init__(
        self,
        parent: QObject,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[LrvizError], object],
        yield_to_gui: Callable[[], None],
    ) -> None:
        super().__init__(parent)
        self.share, self.is_active = 0.0, True
        self._yield_to_gui, self._is_awaited = yield_to_gui, False
        self._callback: Callable[[], object] | None = None
        self._timer = QTimer(self, interval=FIRST_POLL_MS)
        self._timer.timeout.connect(self._poll)
        self._timer.start()
        self._thread = threading.Thread(
            target=copy_context().run,  # The work is in the locale of whoever asked for it.
            args=(self._run, work, done, failed),
            name=THREAD_NAME,
            daemon=True,
        )
        self._thread.start()

    def _progress(self, share: float) -> None:
        if not self.is_active:
            raise Cancelled
        self.share = share
        if not self._is_awaited:
            self._yield_to_gui()

    def _run(
        self,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[LrvizError], object],
    ) -> None:
        set_cancel_check(lambda _: self._progress(self.share))
        try:
            self._callback = partial(done, work(self._progress))
        except Cancelled:
            pass
        except LrvizError as error:
            self._callback = partial(failed, error)
        except Exception:
            logging.getLogger("lrviz").exception("Background work failed")
            self._callback = partial(failed, LrvizError(UNEXPECTED_ERROR))

    def _poll(self) -> None:
        self._timer.setInterval(min(self._timer.interval() + 1, POLL_MS))
        if not self._thread.is_alive():
            self.finish()
        self.advanced.emit()

    def join(self) -> None:
        """Wait for the work to end, without calling `done` or `failed`. Safe on any thread."""
        self._is_awaited = True
        self._thread.join()

    def finish(self) -> None:
        """Wait for the work to end, then call `done` or `failed` immediately."""
        if self.is_active:
            self.join()
            callback, self._callback = self._callback, None
            self.cancel()
            if callback:
                callback()

    def cancel(self) -> None:
        if self.is_active:
            self.is_active = False
            self._timer.stop()
            self.deleteLater()


def wait_for_cancelled_jobs() -> None:
    """Wait for the threads of all jobs. A cancelled job runs on until it next reports progress."""
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    for thread in threading.enumerate():
        if thread.name == THREAD_NAME:
            thread.join(max(deadline - time.monotonic(), 0))


class JobQueue:
    """A queue that runs jobs in order, so that an older save never overwrites a newer one."""

    def __init__(self, parent: QObject, yield_to_gui: Callable[[], None]) -> None:
        self._parent, self._yield_to_gui = parent, yield_to_gui
        self._jobs: list[Job] = []

    @property
    def is_busy(self) -> bool:
        return any(job.is_active for job in self._jobs)

    def add(
        self,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[LrvizError], object],
    ) -> None:
        earlier = [job for job in self._jobs if job.is_active]

        def run_after_earlier(progress: Progress) -> object:
            for job in earlier:
                job.join()
            return work(progress)

        new_job = Job(self._parent, run_after_earlier, done, failed, self._yield_to_gui)
        self._jobs = [*earlier, new_job]

    def finish(self) -> None:
        for job in self._jobs:
            job.finish()
