"""Runs the user's commands on the workspace, and decides in which frames to draw."""

import math
from abc import abstractmethod
from collections.abc import Callable
from typing import Any, Protocol
from weakref import ref

from lrviz.core.errors import LrvizError
from lrviz.core.locale import DEFAULT_LOCALE, Locale, activate, current_locale
from lrviz.core.progress import Progress
from lrviz.training.live.player import PlayerReport
from lrviz.training.problem import TrainingProblem
from lrviz.workspace.document import Notice
from lrviz.workspace.workspace import Workspace

# This many ticks with no change end a stream of frames, and every widget is then drawn. At maximum
# speed such a pause is more likely a busy worker, which drawing everything would hold up further.
IDLE_TICKS, IDLE_TICKS_AT_MAX_SPEED = 2, 5


class Task(Protocol):
    """Slow work that a front end has started."""

    is_active: bool

    def cancel(self) -> None: ...


class Session:
    """The part of a front end that every toolkit shares.

    A front end calls `next_frame` about 60 times a second, and implements `draw` and
    `start_quietly`. Controls run their commands through `do`.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._checks: tuple[ref[TrainingProblem], Task] | None = None
        self._is_stale, self._quiet_ticks = True, IDLE_TICKS
        # Whether changes are following each other with no pause.
        self.is_streaming = False
        # Whether this frame answers the user, who should not be kept waiting.
        self.is_interacting = self._was_commanded = False
        # The user's own choice. `current_locale()` is the one on screen.
        self.locale = DEFAULT_LOCALE
        self.lesson_locale: Locale | None = None
        # These reword whatever `draw` does not, when the locale on screen has changed.
        self.locale_listeners: list[Callable[[], object]] = []

    @abstractmethod
    def draw(self) -> None:
        """Bring the screen up to date."""

    @abstractmethod
    def start_quietly(
        self,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[LrvizError], object] | None = None,
    ) -> Task:
        """Start slow work, with no progress shown. `done` gets the result, after this returns."""

    def start(
        self,
        title: str | None,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[LrvizError], object] | None = None,
    ) -> Task:
        """Start work that the user waits for. A front end may show its title and progress."""
        return self.start_quietly(work, done, failed)

    def set_locale(self, locale: Locale) -> None:
        self.locale = locale
        self.set_lesson_locale(self.lesson_locale)

    def set_lesson_locale(self, locale: Locale | None) -> None:
        """Override the user's choice while a teacher's lesson is open. None ends that."""
        self.lesson_locale = locale
        if (shown := locale or self.locale) != current_locale():
            activate(shown)
            for listener in self.locale_listeners:
                listener()
            self.redraw()

    def end_message(self, title: str) -> None:
        """Remove the title of some work from the status line, unless something has replaced it."""
        if self.workspace.notice == Notice(f"{title}…"):
            self.workspace.show_notice(None)

    @property
    def is_settled(self) -> bool:
        """Whether the screen shows the effect of everything asked for."""
        is_drawing = self._is_stale or self.is_streaming or self._quiet_ticks < IDLE_TICKS
        return self.workspace.is_settled and not is_drawing

    def do(self, action: Callable[..., object], *arguments: Any, **options: Any) -> None:
        """Run a command. An LrvizError is shown at the bottom of the window."""
        self._was_commanded = True
        try:
            action(*arguments, **options)
        except LrvizError as error:
            self.show_error(error)
        self.redraw()

    def show_error(self, error: LrvizError) -> None:
        self.workspace.show_notice(Notice(str(error), is_error=True))
        self.redraw()

    def show_message(self, sentence: str) -> None:
        self.workspace.show_notice(Notice(sentence))
        self.redraw()

    def redraw(self) -> None:
        self._is_stale = True

    def next_frame(self, report: PlayerReport | None) -> None:
        """Receive the latest report of training, if there is one, and draw what has changed."""
        self.is_interacting, self._was_commanded = self._was_commanded, False
        if report:
            self.workspace.receive(report)
            self._start_slow_checks()
            self._is_stale = True
        if not self.workspace.awaits_new_run:
            self._draw_if_due()

    def _start_slow_checks(self) -> None:
        """Compute the diagnostics that the frame is waiting for, while training goes on."""
        frame = self.workspace.frame
        if self._checks and not (frame and frame.problem is self._checks[0]()):
            self._checks[1].cancel()
            self._checks = None
        if frame and frame.awaits_diagnosis and not self._checks:
            problem = frame.problem
            job = self.start_quietly(
                lambda _: problem.checks.run_all(), lambda _: self.workspace.refresh()
            )
            self._checks = ref(problem), job

    def _draw_if_due(self) -> None:
        is_max_speed = self.workspace.playing and math.isinf(self.workspace.speed)
        idle_ticks = IDLE_TICKS_AT_MAX_SPEED if is_max_speed else IDLE_TICKS
        if self._is_stale:
            self.is_streaming = self._quiet_ticks < idle_ticks
            self._is_stale, self._quiet_ticks = False, 0
            self.draw()
            return
        self._quiet_ticks += 1
        if self.is_streaming and self._quiet_ticks >= idle_ticks:
            # One more round follows a stream, for the widgets that were skipped.
            self.is_streaming = False
            self.draw()
