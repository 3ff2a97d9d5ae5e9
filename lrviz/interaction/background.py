"""Keeping a slow result up to date while its inputs change."""

import time
from collections.abc import Callable
from typing import Generic, TypeVar

from lrviz.core.errors import LrvizError
from lrviz.core.progress import Progress
from lrviz.interaction.session import Session, Task

Result = TypeVar("Result")
# Work that has taken this many seconds is restarted when its inputs change. Shorter work goes on,
# so that results keep coming during a drag.
LONG = 0.3
# With more numbers than this in the data, the status line shows the progress.
MANY_NUMBERS = 20_000


class Background(Generic[Result]):
    """`result` is the latest, which may be for earlier inputs, or a sentence if there is none."""

    def __init__(self, session: Session, title: str) -> None:
        self._session, self._title = session, title
        self.result: Result | str | None = None
        self._task: Task | None = None
        self._inputs: tuple[object, ...] = ()
        self._started = 0.0
        # The number of results so far, which is cheaper to compare than they are.
        self.version = 0

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
        self.result, self._task, self._inputs = None, None, ()

    @property
    def was_cancelled(self) -> bool:
        """Whether the user has cancelled the work. It does not start again for the same inputs."""
        return self._task is not None and not self._task.is_active

    def follow(self, inputs: tuple[object, ...], work: Callable[[Progress], Result]) -> None:
        """Start the work if the inputs have changed. Call this before each frame."""
        if inputs == self._inputs:
            return
        if self._task and self._task.is_active:
            if time.monotonic() - self._started < LONG:
                return
            self._task.cancel()

        def attempt(progress: Progress) -> Result | str:
            try:
                return work(progress)
            except LrvizError as error:
                return str(error)

        def keep(result: Result | str) -> None:
            self.result, self._task, self.version = result, None, self.version + 1
            self._session.redraw()

        self._inputs, self._started = inputs, time.monotonic()
        frame = self._session.workspace.frame
        numbers = frame.problem.objective.inputs.size * len(frame.state.parameters) if frame else 0
        title = self._title if numbers > MANY_NUMBERS else None
        self._task = self._session.start_background(title, attempt, keep)
