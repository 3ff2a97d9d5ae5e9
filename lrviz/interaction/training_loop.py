"""Training at the chosen speed, in slices so short that commands never wait for long.

Commands come in through a queue. Reports go out through a queue that holds only the latest, so
nothing is signalled for each step and a slow reader never builds a backlog.
"""

import logging
import math
import time
from collections import deque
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


@dataclass
class _QueuedCommand:
    """A place in the queue. It is emptied if a later command replaces it, to free its points."""

    command: Command | None


class TrainingLoop:
    """The owner of the Player. A front end calls `run_once` from a thread or between its frames."""

    def __init__(self) -> None:
        self._commands: deque[_QueuedCommand] = deque()
        self._latest = _QueuedCommand(None)
        self._reports: deque[PlayerReport] = deque(maxlen=1)
        self._player = Player()
        self._frame_builder = FrameBuilder()
        self._commands_done = 0
        self._failure: str | None = None
        self._next_step_due = 0.0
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
            if self._run_commands():
                self._publish()  # The user need not wait for a step, which can be slow.
            was_playing = self._player.playing
            self._train()
            self._frame_builder.advance()
            is_urgent = was_playing != self._player.playing
            # A frame is costly, so make one only after the last has been taken.
            if self._has_changes and (is_urgent or not self._reports):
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
        is_max_speed = math.isinf(player.steps_per_second)
        while player.playing and self._next_step_due <= now < deadline:
            self._has_changes = True
            if is_max_speed:
                player.advance(STEPS_PER_SLICE // len(player.experiment.runs))
            else:
                self._next_step_due += 1 / player.steps_per_second
                player.advance()
            now = time.perf_counter()

    def _publish(self) -> None:
        player = self._player
        frame = None
        if not self._failure:
            frame = self._frame_builder.frame(player.experiment, player.playing)
        self._reports.append(
            PlayerReport(self._commands_done, frame, player.playing, self._failure)
        )
        self._has_changes = False
