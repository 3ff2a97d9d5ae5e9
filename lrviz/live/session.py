"""The Session of a page. One thread trains, does the slow work and draws, each in turn."""

import logging
import time
from collections.abc import Callable
from contextvars import copy_context
from dataclasses import dataclass
from typing import Any

from lrviz.core.errors import LrvizError
from lrviz.core.progress import Cancelled, Progress, check_cancelled, set_cancel_check
from lrviz.interaction.session import IDLE_TICKS, Session
from lrviz.interaction.training_loop import TrainingLoop
from lrviz.io.documents.document import Document
from lrviz.workspace.guidance import UNEXPECTED_ERROR
from lrviz.workspace.load_request import LoadRequest
from lrviz.workspace.workspace import Workspace

# In seconds: the training in one frame, and the longest that one task may hold up the page.
TRAINING_TIME, LONGEST_TASK = 0.008, 6
TOO_SLOW = "That takes too long here. Download the document, and open it in the lrviz app."


@dataclass(eq=False)
class _Task:
    work: Callable[[Progress], Any]
    done: Callable[[Any], object]
    failed: Callable[[LrvizError], object] | None
    is_active: bool = True
    # Whether it prepares a lesson's later page. That can wait, and must then be finished.
    can_wait: bool = False

    def cancel(self) -> None:
        self.is_active = False

    def result(self) -> Any:
        deadline = time.monotonic() + LONGEST_TASK

        def check_time(_is_in_numpy: bool) -> None:
            if time.monotonic() > deadline and not self.can_wait:
                raise Cancelled

        set_cancel_check(check_time)
        return self.work(lambda _: check_cancelled())


class PageSession(Session):
    def __init__(self, request: LoadRequest, draw: Callable[[], None]) -> None:
        self._loop, self._draw = TrainingLoop(), draw
        self._tasks: list[_Task] = []
        super().__init__(Workspace(self._loop.send, request))

    def draw(self) -> None:
        self._draw()

    def start_quietly(
        self,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[LrvizError], object] | None = None,
    ) -> _Task:
        self._tasks.append(_Task(work, done, failed))
        return self._tasks[-1]

    def start(
        self,
        title: str | None,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[LrvizError], object] | None = None,
    ) -> _Task:
        task = self.start_quietly(work, done, failed)
        task.can_wait = title is None
        return task

    @property
    def needs_frame(self) -> bool:
        is_drawing = self._is_stale or self.is_streaming or self._quiet_ticks < IDLE_TICKS
        return is_drawing or self.workspace.playing or any(each.is_active for each in self._tasks)

    def document(self, title: str) -> Document:
        snapshot = self.workspace.snapshot(title)
        self._loop.run_once()
        self.redraw()
        return snapshot()

    def show_fault(self) -> None:
        """Report the exception that is being handled, which is a fault of lrviz."""
        logging.getLogger("lrviz").exception("The live page failed")
        self.show_error(LrvizError(UNEXPECTED_ERROR))

    def tick(self, is_idle: bool) -> None:
        """Do the work of one frame. Tasks that can wait are run only if the page `is_idle`."""
        rest = self._loop.run_once()
        self._run_task(is_idle)
        deadline = time.perf_counter() + TRAINING_TIME
        while not rest and time.perf_counter() < deadline:
            rest = self._loop.run_once()
        self._loop.run_once()  # The task may have sent commands.
        self.next_frame(self._loop.take_report())

    def _run_task(self, is_idle: bool) -> None:
        self._tasks = [each for each in self._tasks if each.is_active]
        ready = (each for each in self._tasks if is_idle or not each.can_wait)
        if (task := min(ready, key=lambda each: each.can_wait, default=None)) is None:
            return
        task.is_active = False
        try:
            result = copy_context().run(task.result)
        except Cancelled:
            if task.failed:  # Otherwise nobody has asked for it.
                self.do(task.failed, LrvizError(TOO_SLOW))
        except LrvizError as error:
            self.do(task.failed or self.show_error, error)
        else:
            self.do(task.done, result)
