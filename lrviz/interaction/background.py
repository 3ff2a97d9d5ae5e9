"""Keeping a slow result up to date while its inputs change."""

import time
from collections.abc import Callable
from typing import Generic, TypeVar

from lrviz.core.progress import Progress
from lrviz.interaction.session import Session, Task

Result = TypeVar("Result")
# Work that has taken this many seconds is restarted when its inputs change, and its earlier result
# is no longer shown. Shorter work goes on, so that results keep coming during a drag.
LONG = 0.3
# With more numbers than this in the data, the status line shows the progress.
MANY_NUMBERS = 20_000


class Background(Generic[Result]):
    """Work that is done again whenever its inputs change."""

    def __init__(self, session: Session, title: str) -> None:
        self._session, self._title = session, title
        self._result: Result | str | None = None
        self._task: Task | None = None
        # The latest inputs, and those of the work that was last started.
        self._wanted: tuple[object, ...] = ()
        self._inputs: tuple[object, ...] = ()
        self._started, self._count = 0.0, 0

    @property
    def _is_long(self) -> bool:
        return self._task is not None and time.monotonic() - self._started >= LONG

    @property
    def result(self) -> Result | str | None:
        """The latest result, which may be a moment old, or a sentence if the work failed."""
        return None if self._is_long else self._result

    @property
    def is_current(self) -> bool:
        return self._task is None and self._inputs == self._wanted

    @property
    def was_cancelled(self) -> bool:
        """Whether the user has cancelled the work. It does not start again for the same inputs."""
        return self._task is not None and not self._task.is_active

    @property
    def version(self) -> tuple[object, ...]:
        """A value that changes with the state of the work, and is cheap to compare."""
        return self._count, self._is_long, self.is_current, self.was_cancelled

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
            self._session.end_message(self._title)
        self._result, self._task, self._inputs, self._wanted = None, None, (), ()

    def follow(self, inputs: tuple[object, ...], work: Callable[[Progress], Result]) -> None:
        """Start the work if the inputs have changed. Call this before each frame."""
        self._wanted = inputs
        if self._task and not self._is_long:
            self._session.redraw()  # Nothing else would take the old result off the screen.
        if inputs == self._inputs or (self._task and self._task.is_active and not self._is_long):
            return
        if self._task:
            self._task.cancel()
            self._result = None
        self._inputs, self._started = inputs, time.monotonic()
        frame = self._session.workspace.frame
        numbers = frame.problem.objective.inputs.size * len(frame.state.parameters) if frame else 0
        callbacks = self._keep, lambda error: self._keep(str(error))
        if numbers > MANY_NUMBERS:
            self._task = self._session.start(self._title, work, *callbacks)
        else:
            self._task = self._session.start_quietly(work, *callbacks)
        self._session.redraw()

    def _keep(self, result: Result | str) -> None:
        self._result, self._task, self._count = result, None, self._count + 1
        self._session.end_message(self._title)
        self._session.redraw()
