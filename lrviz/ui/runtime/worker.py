"""The thread that trains. It alone touches the Player.

Commands come in through a queue. Reports go out through a slot that holds only the latest, so
nothing is signalled per step and a slow reader never builds a backlog.
"""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from lrviz.core.progress import set_cancel_check
from lrviz.training.live.commands import Command, Restart
from lrviz.training.live.frame_builder import FrameBuilder
from lrviz.training.live.player import Player, PlayerReport

# How long the worker keeps the interpreter before it looks for commands or a waiting paint.
TIME_SLICE = 0.0003
# About as many steps on single points as fit in that.
MAX_MULTI_STEP = 96
# How long a thread in the background works between rests.
WORK_PERIOD = 0.0005
# However slow painting gets, training goes on after this long.
LONGEST_YIELD = 0.05
# Steps missed in a longer stall are forgotten, not raced through.
LONGEST_BACKLOG = 0.1
# A report that is nearly ready is worth this wait, since missing it costs a whole frame.
REPORT_GRACE = 0.006


class _Stopping(BaseException):
    """Unwinds a long replay when the window closes."""


@dataclass
class _QueuedCommand:
    """A command may hold many points, so it is let go once a later one takes over its work."""

    command: Command | None


class Worker:
    def __init__(self) -> None:
        self._commands: deque[_QueuedCommand] = deque()
        self._latest = _QueuedCommand(None)
        self._wake = threading.Event()
        self._screen_is_idle = threading.Event()
        self._screen_is_idle.set()
        self._slot: deque[PlayerReport] = deque(maxlen=1)
        self._published = threading.Event()
        self._stopping = False
        self._last_rest = threading.local()
        self._player = Player()
        self._frame_builder = FrameBuilder()
        self._commands_done = 0
        self._failure: str | None = None
        self._next_step_due = 0.0
        self._has_changes = False
        self._thread = threading.Thread(target=self._run, name="lrviz-worker", daemon=True)

    def start(self) -> None:
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        self._stopping = True
        self._wake.set()
        if self.is_running:
            self._thread.join()

    def send(self, command: Command) -> None:
        earlier, waiting = self._latest, self._latest.command
        merged = waiting and command.merged_with(waiting)
        self._latest = _QueuedCommand(merged or command)
        self._commands.append(self._latest)
        if merged:
            earlier.command = None
        self._wake.set()

    def take_report(self, may_wait: bool) -> PlayerReport | None:
        self._published.clear()
        if may_wait and self._has_changes and not self._slot:
            self._published.wait(REPORT_GRACE)
        if not self._slot:
            return None
        report = self._slot.pop()
        self._wake.set()
        return report

    @contextmanager
    def gui_priority(self) -> Iterator[None]:
        """While the window updates or paints, the worker leaves it the GIL."""
        is_outermost = self._screen_is_idle.is_set()
        self._screen_is_idle.clear()
        try:
            yield
        finally:
            if is_outermost:
                self._screen_is_idle.set()

    def _check_cancelled(self) -> None:
        if self._stopping:
            raise _Stopping
        self._wait_for_screen()

    def yield_to_gui(self) -> None:
        """For threads in the background. While training goes on, they rest as long as they work."""
        worked = time.thread_time() - getattr(self._last_rest, "at", 0.0)
        if worked > WORK_PERIOD:
            time.sleep(min(worked, LONGEST_YIELD) * self._player.playing)
            self._last_rest.at = time.thread_time()
        self._wait_for_screen()

    def _wait_for_screen(self) -> None:
        if not self._screen_is_idle.is_set():
            self._screen_is_idle.wait(LONGEST_YIELD)

    def _run(self) -> None:
        set_cancel_check(self._check_cancelled)
        while True:
            try:
                self._turn()
            except _Stopping:
                return
            except Exception as error:
                logging.getLogger("lrviz").exception("Training failed")
                self._failure = f"{type(error).__name__}: {error}"
                self._player.pause()
                self._publish()

    def _turn(self) -> None:
        self._wake.clear()
        self._check_cancelled()
        ran_commands = self._run_commands()
        was_playing = self._player.playing
        self._train()
        self._frame_builder.advance()
        # A frame costs a pass over the points, so one is made only if it will be seen.
        if self._has_changes and (
            ran_commands or not self._slot or was_playing != self._player.playing
        ):
            self._publish()
        if not self._player.playing:
            self._wake.wait()
        elif (
            rest := self._next_step_due - time.perf_counter()
        ) > 0 and not self._frame_builder.is_busy:
            self._wake.wait(min(rest, threading.TIMEOUT_MAX))

    def _run_commands(self) -> bool:
        waiting = len(self._commands)
        for _ in range(waiting):
            queued = self._commands.popleft()
            command, queued.command = queued.command, None
            self._commands_done += 1
            self._has_changes = True
            if command is None:
                continue
            if isinstance(command, Restart):
                self._failure = None
            pace = self._player.playing, self._player.steps_per_second
            command.apply(self._player)
            if pace != (self._player.playing, self._player.steps_per_second):
                self._next_step_due = time.perf_counter()
        return waiting > 0

    def _train(self) -> None:
        player, now = self._player, time.perf_counter()
        deadline = now + TIME_SLICE
        self._next_step_due = max(self._next_step_due, now - LONGEST_BACKLOG)
        while player.playing and self._next_step_due <= now < deadline:
            is_max_speed = math.isinf(player.steps_per_second)
            self._next_step_due += 0 if is_max_speed else 1 / player.steps_per_second
            self._has_changes = True
            player.advance(MAX_MULTI_STEP // len(player.experiment.runs) if is_max_speed else 1)
            now = time.perf_counter()

    def _publish(self) -> None:
        player = self._player
        frame = (
            None if self._failure else self._frame_builder.frame(player.experiment, player.playing)
        )
        self._slot.append(
            PlayerReport(self._commands_done, frame, self._player.playing, self._failure)
        )
        self._has_changes = False
        self._published.set()
