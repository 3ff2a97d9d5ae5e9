"""The part of the workspace that sends commands to the Player and receives its reports."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace

from lrviz.core.data.dataset import LabelledData
from lrviz.training.analysis.frame import Frame
from lrviz.training.history.experiment import Experiment
from lrviz.training.live import commands
from lrviz.training.live.commands import Command, UndoSnapshot
from lrviz.training.live.player import DEFAULT_SPEED, PlayerReport
from lrviz.training.settings import Settings
from lrviz.workspace.document import DocumentState, Notice


class PlayerConnection:
    """The workspace's connection to the Player, with the playback controls.

    `shown` is the document state at the timeline's cursor, and `latest` is the one at its end.
    """

    def __init__(self, send: Callable[[Command], None], document: DocumentState) -> None:
        self._send_to_player = send
        self._commands_sent = self._commands_done = self._last_change = self._last_restart = 0
        self.shown = self.latest = document
        self.frame: Frame | None = None
        self.failure: str | None = None
        self.playing, self.speed = False, DEFAULT_SPEED
        self.notice: Notice | None = None

    @property
    def dataset(self) -> LabelledData:
        return self.shown.dataset

    @property
    def settings(self) -> Settings:
        return self.shown.settings

    @property
    def is_settled(self) -> bool:
        """Whether the frame shows the effect of every command."""
        is_complete = self.playing or not (self.frame and self.frame.awaits_diagnosis)
        return self._commands_done == self._commands_sent and is_complete

    @property
    def awaits_new_run(self) -> bool:
        """Whether the frame belongs to a run that has since been replaced."""
        return self._commands_done < self._last_restart

    def _send(self, command: Command) -> None:
        self._commands_sent += 1
        if isinstance(command, commands.Change | commands.Rename):
            self._last_change = self._commands_sent
        if isinstance(command, commands.Restart | commands.Restore | commands.StopComparing):
            self._last_restart = self._commands_sent
        self._send_to_player(command)

    def receive(self, report: PlayerReport) -> None:
        self._commands_done = report.commands_done
        if self.awaits_new_run:
            return
        self.frame = report.frame
        self.playing, self.failure = report.playing, report.failure
        if report.frame and report.commands_done >= self._last_change:
            # The cursor may have moved to a step with other points or settings.
            frame = report.frame
            self.shown = replace(self.shown, dataset=frame.dataset, settings=frame.settings)
        elif report.failure:
            self.shown = self.latest

    def _recover(self) -> None:
        """After a failure, begin a fresh run from the points kept here."""
        if self.failure:
            self._send(
                commands.Restart(self.latest.dataset, self.latest.run_settings, UndoSnapshot())
            )
            self.failure = None

    def request_copy(self) -> Future[Experiment]:
        """Request a copy of the history, taken after all commands sent so far are done."""
        copy: Future[Experiment] = Future()
        if self.failure:
            copy.set_result(Experiment.start(self.latest.dataset, self.latest.run_settings))
        else:
            self._send(commands.RequestCopy(copy))
        return copy

    def show_notice(self, notice: Notice | None) -> None:
        self.notice = notice

    def refresh(self) -> None:
        """Ask for a new frame of the same step."""
        self._send(commands.Refresh())

    def _send_playback(self, command: Command) -> None:
        self._recover()
        self.notice = None
        self._send(command)

    def toggle_play(self) -> None:
        self._send_playback(commands.TogglePlay())

    def pause(self) -> None:
        self._send(commands.Pause())

    def pause_at(self, step: int | None) -> None:
        self._send(commands.PauseAt(step))

    def step(self, direction: int, whole_epoch: bool = False) -> None:
        self._send_playback(commands.StepBy(direction, whole_epoch))

    def seek(self, step: int) -> None:
        self._send_playback(commands.Seek(step))

    def set_speed(self, steps_per_second: float) -> None:
        self.speed = steps_per_second
        self._send(commands.SetSpeed(steps_per_second))
