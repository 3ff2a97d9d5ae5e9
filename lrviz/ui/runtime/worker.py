"""The thread that trains. No other thread changes the Player.

Commands come in through a queue. Reports go out through a queue that holds only the latest, so
nothing is signalled for each step and a slow reader never builds a backlog.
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

# All times are in seconds.
# The worker trains for this long before it looks for commands or a waiting paint.
TIME_SLICE = 0.0003
# About this many SGD steps fit in that time.
STEPS_PER_SLICE = 96
# A background job works for this long between rests.
WORK_PERIOD = 0.0005
# However slow painting gets, training goes on after this long.
LONGEST_YIELD = 0.05
# After a longer stall, the missed steps are skipped and not made up.
LONGEST_BACKLOG = 0.1
# The GUI waits this long for a report that is nearly ready, since missing it costs a whole frame.
REPORT_GRACE = 0.006
# Where a step takes longer than this, so does counting its errors and drawing it. At maximum speed
# a frame then follows several steps, unless they would take longer than LONGEST_FRAME_GAP.
SLOW_STEP = 0.016
SLOW_STEPS_PER_FRAME = 4
LONGEST_FRAME_GAP = 0.25


class _Stopping(BaseException):
    """Raised to end a long replay when the window closes."""


@dataclass
class _QueuedCommand:
    """A place in the queue. It is emptied if a later command replaces it, to free its points."""

    command: Command | None


class Worker:
    """The training thread, with the queues that connect it to the GUI thread."""

    def __init__(self) -> None:
        self._commands: deque[_QueuedCommand] = deque()
        self._latest = _QueuedCommand(None)
        self._wake = threading.Event()
        self._gui_is_idle = threading.Event()
        self._gui_is_idle.set()
        self._reports: deque[PlayerReport] = deque(maxlen=1)
        self._published = threading.Event()
        self._stopping = False
        self._last_rest = threading.local()
        self._player = Player()
        self._frame_builder = FrameBuilder()
        self._commands_done = 0
        self._failure: str | None = None
        self._next_step_due = self._published_at = 0.0
        self._slow_steps = 0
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
        merged = command.merged_with(waiting) if waiting else None
        self._latest = _QueuedCommand(merged or command)
        self._commands.append(self._latest)
        if merged:
            earlier.command = None
        self._wake.set()

    def take_report(self, may_wait: bool) -> PlayerReport | None:
        self._published.clear()
        if may_wait and self._has_changes and not self._reports:
            self._published.wait(REPORT_GRACE)
        if not self._reports:
            return None
        report = self._reports.pop()
        self._wake.set()
        return report

    @contextmanager
    def gui_priority(self) -> Iterator[None]:
        """Keep the other threads waiting, so that the GUI need not compete for the GIL."""
        is_outermost = self._gui_is_idle.is_set()
        self._gui_is_idle.clear()
        try:
            yield
        finally:
            if is_outermost:
                self._gui_is_idle.set()

    def _check_cancelled(self) -> None:
        if self._stopping:
            raise _Stopping
        self._wait_for_gui()

    def yield_to_gui(self) -> None:
        """Pause a background job for the GUI. During training it also rests as long as it works."""
        worked = time.thread_time() - getattr(self._last_rest, "at", 0.0)
        if worked > WORK_PERIOD:
            time.sleep(min(worked, LONGEST_YIELD) if self._player.playing else 0)
            self._last_rest.at = time.thread_time()
        self._wait_for_gui()

    def _wait_for_gui(self) -> None:
        if not self._gui_is_idle.is_set():
            self._gui_is_idle.wait(LONGEST_YIELD)

    def _run(self) -> None:
        set_cancel_check(self._check_cancelled)
        while True:
            try:
                self._run_once()
            except _Stopping:
                return
            except Exception as error:
                logging.getLogger("lrviz").exception("Training failed")
                self._failure = f"{type(error).__name__}: {error}"
                self._player.pause()
                self._publish()

    def _run_once(self) -> None:
        self._wake.clear()
        self._check_cancelled()
        ran_commands = self._run_commands()
        was_playing = self._player.playing
        self._train()
        self._frame_builder.advance()
        is_urgent = ran_commands or was_playing != self._player.playing
        if self._has_changes and (is_urgent or self._is_frame_due()):
            self._publish()
        rest = self._next_step_due - time.perf_counter()
        if not self._player.playing:
            self._wake.wait()
        elif rest > 0 and not self._frame_builder.is_busy:
            self._wake.wait(min(rest, threading.TIMEOUT_MAX))

    def _is_frame_due(self) -> bool:
        """A frame costs a pass over the points, so make one only after the last has been taken."""
        if self._reports:
            return False
        if 0 < self._slow_steps < SLOW_STEPS_PER_FRAME:
            return time.perf_counter() - self._published_at > LONGEST_FRAME_GAP
        return True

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
        deadline, work_before = now + TIME_SLICE, time.thread_time()
        self._next_step_due = max(self._next_step_due, now - LONGEST_BACKLOG)
        is_max_speed = math.isinf(player.steps_per_second)
        while player.playing and self._next_step_due <= now < deadline:
            self._has_changes = True
            if is_max_speed:
                player.advance(STEPS_PER_SLICE // len(player.experiment.runs))
            else:
                self._next_step_due += 1 / player.steps_per_second
                player.advance()
            now = time.perf_counter()
        is_batch = player.experiment.primary.problem.steps_per_epoch == 1
        is_slow = is_max_speed and is_batch and time.thread_time() - work_before > SLOW_STEP
        self._slow_steps = self._slow_steps + 1 if is_slow else 0

    def _publish(self) -> None:
        player = self._player
        frame = None
        if not self._failure:
            frame = self._frame_builder.frame(player.experiment, player.playing)
        self._reports.append(
            PlayerReport(self._commands_done, frame, player.playing, self._failure)
        )
        self._has_changes, self._slow_steps = False, 0
        self._published_at = time.perf_counter()
        self._published.set()
