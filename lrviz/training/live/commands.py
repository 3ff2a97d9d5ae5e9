"""The commands that other threads send to the Player."""

from abc import ABC, abstractmethod
from concurrent.futures import Future
from dataclasses import dataclass, replace

from lrviz.core.data.dataset import LabelledData
from lrviz.training.history.experiment import Experiment
from lrviz.training.live.player import Player
from lrviz.training.settings import Settings


class UndoSnapshot:
    """Holds the history that a command destroyed, for undo. Only the Player's thread opens it."""

    def __init__(self) -> None:
        self.experiment: Experiment | None = None


class Command(ABC):
    @abstractmethod
    def apply(self, player: Player) -> None: ...

    def merged_with(self, earlier: "Command") -> "Command | None":
        """One command that does the work of the one before and then of this, if there is one."""
        return None


@dataclass(frozen=True)
class TogglePlay(Command):
    def apply(self, player: Player) -> None:
        if player.playing:
            player.pause()
        else:
            player.playing = player.experiment.primary.stop_reason is None


@dataclass(frozen=True)
class Refresh(Command):
    """A request for a new report, after a background job has finished the slow checks."""

    def apply(self, player: Player) -> None:
        pass


@dataclass(frozen=True)
class Pause(Command):
    def apply(self, player: Player) -> None:
        player.pause()


@dataclass(frozen=True)
class SetSpeed(Command):
    steps_per_second: float

    def apply(self, player: Player) -> None:
        player.speed = self.steps_per_second


@dataclass(frozen=True)
class PauseAt(Command):
    step: int | None

    def apply(self, player: Player) -> None:
        player.goal = self.step


@dataclass(frozen=True)
class Seek(Command):
    step: int

    def apply(self, player: Player) -> None:
        player.pause()
        player.experiment.seek(self.step)

    def merged_with(self, earlier: Command) -> Command | None:
        return self if isinstance(earlier, Seek) else None


@dataclass(frozen=True)
class StepBy(Command):
    """One step, or one epoch, forward (1) or back (−1)."""

    direction: int
    whole_epoch: bool = False

    def apply(self, player: Player) -> None:
        run = player.experiment.primary
        size = run.problem.steps_per_epoch if self.whole_epoch else 1
        start = (
            player.goal if player.is_fast_forwarding and player.goal is not None else run.state.step
        )
        target = start + self.direction * size
        Seek(target).apply(player)
        if target == run.state.step + 1:
            player.advance()
        elif target > run.state.step:
            # An epoch of a million points must not block the commands behind it.
            player.goal, player.is_fast_forwarding, player.playing = target, True, True


@dataclass(frozen=True)
class RequestCopy(Command):
    """Hand a copy of the history to another thread, to save or export."""

    copy: Future[Experiment]

    def apply(self, player: Player) -> None:
        self.copy.set_result(player.experiment.copy())


@dataclass(frozen=True)
class Rename(Command):
    slot_names: tuple[str, ...]

    def apply(self, player: Player) -> None:
        for run in player.experiment.runs:
            run.rename(self.slot_names)


@dataclass(frozen=True, eq=False)
class Change(Command):
    """A command that sets the points, and the settings of each run."""

    dataset: LabelledData
    runs: tuple[Settings, ...]
    snapshot: UndoSnapshot


class ApplyEdit(Change):
    """Go on from the cursor, with the same weights."""

    def apply(self, player: Player) -> None:
        if player.experiment.primary.is_rewound and self.snapshot.experiment is None:
            self.snapshot.experiment = player.experiment.copy()
        player.experiment.apply_edit(self.dataset, self.runs)
        if player.experiment.primary.stop_reason:
            player.pause()

    def merged_with(self, earlier: Command) -> Command | None:
        # The last holds all the edits, but it is the first that drops any later steps.
        return replace(self, snapshot=earlier.snapshot) if isinstance(earlier, ApplyEdit) else None


@dataclass(frozen=True, eq=False)
class Restart(Change):
    """Begin again at step 0, or take over a `history` that was made elsewhere."""

    keep_playing: bool = False
    history: Experiment | None = None

    def apply(self, player: Player) -> None:
        if self.snapshot.experiment is None:
            self.snapshot.experiment = player.experiment
        player.experiment = self.history or Experiment.start(self.dataset, self.runs)
        if player.is_fast_forwarding or not self.keep_playing:
            player.pause()


class StopComparing(Change):
    def apply(self, player: Player) -> None:
        self.snapshot.experiment = player.experiment
        player.experiment = Experiment((player.experiment.primary.copy(),))


class Restore(Change):
    """Undo or redo: swap with the history that was kept, or else change the latest step."""

    def apply(self, player: Player) -> None:
        kept = self.snapshot.experiment
        if kept is not None:
            self.snapshot.experiment, player.experiment = player.experiment, kept
            Rename(self.dataset.slot_names).apply(player)
            player.pause()
            return
        player.experiment.seek(player.experiment.primary.last_step)
        ApplyEdit(self.dataset, self.runs, self.snapshot).apply(player)
