"""Training at the chosen speed, in slices so short that commands never wait for long.

Commands come in through a queue. Reports go out through a queue that holds only the latest, so
nothing is signalled for each step and a slow reader never builds a backlog.
"""

import logging
import math
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from lrviz.training.live.commands import Command, Restart
from lrviz.training.live.frame_builder import FrameBuilder
from lrviz.training.live.player import Player, PlayerReport

# All times are in seconds.
# The loop trains for this long before it looks for commands or a waiting paint.
TIME_SLICE = 0.0003
# About this many SGD steps fit in that time.
STEPS_PER_SLICE = 96
# After a longer stall, the missed steps are skipped and not made up.
LONGEST_BACKLOG = 0.1
# Where a step takes longer than this, so does counting its errors and drawing it. At maximum speed
# a frame then follows several steps, unless they would take longer than LONGEST_FRAME_GAP.
SLOW_STEP = 0.016
SLOW_STEPS_PER_FRAME = 4
LONGEST_FRAME_GAP = 0.25


@dataclass
class _QueuedCommand:
    """A place in the queue. It is emptied if a later command replaces it, to free its points."""

    command: Command | None


class TrainingLoop:
    """The owner of the Player. A front end calls `run_once` from a thread or between its frames.

    `work_time` is a clock that counts the time that the loop itself has run.
    """

    def __init__(self, work_time: Callable[[], float] = time.perf_counter) -> None:
        self._work_time = work_time
        self._commands: deque[_QueuedCommand] = deque()
        self._latest = _QueuedCommand(None)
        self._reports: deque[PlayerReport] = deque(maxlen=1)
        self._player = Player()
        self._frame_builder = FrameBuilder()
        self._commands_done = 0
        self._failure: str | None = None
        self._next_step_due = self._published_at = 0.0
        self._slow_steps = 0
        self._has_changes = False

    def send(self, command: Command) -> None:
        earlier, waiting = self._latest, self._latest.command
        merged = command.merged_with(waiting) if waiting else None
        self._latest = _QueuedCommand(merged or command)
        self._commands.append(self._latest)
        if merged:
            earlier.command = None

    def take_report(self) -> PlayerReport | None:
        return self._reports.pop() if self._reports else None

    def run_once(self) -> float:
        """Run the waiting commands and one slice of training. Return the seconds to rest."""
        try:
            ran_commands = self._run_commands()
            was_playing = self._player.playing
            self._train()
            self._frame_builder.advance()
            is_urgent = ran_commands or was_playing != self._player.playing
            if self._has_changes and (is_urgent or self._is_frame_due()):
                self._publish()
        except Exception as error:
            logging.getLogger("lrviz").exception("Training failed")
            self._failure = f"{type(error).__name__}: {error}"
            self._player.pause()
            self._publish()
            return 0.0  # More commands may be waiting.
        if not self._player.playing:
            return math.inf
        if self._frame_builder.is_busy:
            return 0.0
        return max(self._next_step_due - time.perf_counter(), 0.0)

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
        deadline, work_before = now + TIME_SLICE, self._work_time()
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
        is_slow = is_max_speed and is_batch and self._work_time() - work_before > SLOW_STEP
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
