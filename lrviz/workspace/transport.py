"""The workspace's line to the Player: commands out, reports in, and the controls of time."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame
from lrviz.training.history.experiment import Experiment
from lrviz.training.live import player
from lrviz.training.live.player import DEFAULT_SPEED, Command, PlayerReport, UndoSnapshot
from lrviz.workspace.document import DocumentState, Notice


class Transport:
    """`shown` is the content at the timeline's cursor, and `latest` that at its end."""

    def __init__(self, send: Callable[[Command], None], document: DocumentState) -> None:
        self._send_to_player = send
        self._commands_sent = self._commands_done = self._last_change = self._last_restart = 0
        self.shown = self.latest = document
        self.view_state = ViewState()
        self.frame: Frame | None = None
        self.failure: str | None = None
        self.playing, self.speed = False, DEFAULT_SPEED
        self.notice: Notice | None = None

    @property
    def is_settled(self) -> bool:
        """Whether the frame shows the effect of every command."""
        is_whole = self.playing or not (self.frame and self.frame.awaits_diagnosis)
        return self._commands_done == self._commands_sent and is_whole

    @property
    def awaits_new_run(self) -> bool:
        """Whether the frame belongs to a run that has since been replaced."""
        return self._commands_done < self._last_restart

    def _send(self, command: Command) -> None:
        self._commands_sent += 1
        if isinstance(command, player.Change | player.Rename):
            self._last_change = self._commands_sent
        if isinstance(command, player.Restart | player.Restore | player.StopComparing):
            self._last_restart = self._commands_sent
        self._send_to_player(command)

    def receive(self, report: PlayerReport) -> None:
        self._commands_done = report.commands_done
        if self.awaits_new_run:
            return
        self.frame = report.frame and report.frame.at_threshold(self.view_state.threshold)
        self.playing, self.failure = report.playing, report.failure
        if report.frame and report.commands_done >= self._last_change:
            # The cursor may have moved to a step with other points or settings.
            self.shown = replace(
                self.shown, dataset=report.frame.dataset, settings=report.frame.settings
            )
        elif report.failure:
            self.shown = self.latest

    def _recover(self) -> None:
        """After a failure, begin a fresh run from the points kept here."""
        if self.failure:
            self._send(player.Restart(self.latest.dataset, self.latest.runs, UndoSnapshot()))
            self.failure = None

    def request_copy(self) -> Future[Experiment]:
        """A copy of the history as it will be once every command so far is done."""
        copy: Future[Experiment] = Future()
        if self.failure:
            copy.set_result(Experiment.start(self.latest.dataset, self.latest.runs))
        else:
            self._send(player.RequestCopy(copy))
        return copy

    def adjust(self, **changes: Any) -> None:
        """Look at the run in another way, which changes no training."""
        self.view_state = replace(self.view_state, **changes)
        self.frame = self.frame and self.frame.at_threshold(self.view_state.threshold)

    def _drive(self, command: Command) -> None:
        self._recover()
        self.notice = None
        self._send(command)

    def toggle_play(self) -> None:
        self._drive(player.TogglePlay())

    def pause(self) -> None:
        self._send(player.Pause())

    def pause_at(self, step: int | None) -> None:
        self._send(player.PauseAt(step))

    def step(self, direction: int, whole_epoch: bool = False) -> None:
        self._drive(player.StepBy(direction, whole_epoch))

    def seek(self, step: int) -> None:
        self._drive(player.Seek(step))

    def set_speed(self, steps_per_second: float) -> None:
        self.speed = steps_per_second
        self._send(player.SetSpeed(steps_per_second))
