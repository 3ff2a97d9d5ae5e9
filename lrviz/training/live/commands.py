"""The commands that other threads send to the Player."""

from abc import ABC, abstractmethod
from concurrent.futures import Future
from dataclasses import dataclass, replace

from lrviz.core.data.dataset import LabelledData
from lrviz.training.history.experiment import Experiment
from lrviz.training.live.player import Player
from lrviz.training.settings import Settings


class UndoSnapshot:
    """A holder for the history that a command replaced. Only the Player's thread accesses it."""

    def __init__(self) -> None:
        self.experiment: Experiment | None = None


class Command(ABC):
    """A request that the Player carries out on its own thread."""

    @abstractmethod
    def apply(self, player: Player) -> None: ...

    def merged_with(self, earlier: "Command") -> "Command | None":
        """Return one command equivalent to `earlier` followed by this one, or None."""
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
    """A command that sets the step at which to pause. None clears it."""

    step: int | None

    def apply(self, player: Player) -> None:
        player.goal = self.step


@dataclass(frozen=True)
class Seek(Command):
    """A command that pauses, and moves the cursor to a past step."""

    step: int

    def apply(self, player: Player) -> None:
        player.pause()
        player.experiment.seek(self.step)

    def merged_with(self, earlier: Command) -> Command | None:
        return self if isinstance(earlier, Seek) else None


@dataclass(frozen=True)
class StepBy(Command):
    """A command that moves one step or one epoch, forward (1) or back (−1)."""

    direction: int
    whole_epoch: bool = False

    def apply(self, player: Player) -> None:
        run = player.experiment.primary
        size = run.problem.steps_per_epoch if self.whole_epoch else 1
        start = run.state.step
        if player.is_fast_forwarding and player.goal is not None:
            start = player.goal
        target = start + self.direction * size
        Seek(target).apply(player)
        if target == run.state.step + 1:
            player.advance()
        elif target > run.state.step:
            # An epoch of a million points must not block the commands behind it.
            player.goal = target
            player.is_fast_forwarding = player.playing = True


@dataclass(frozen=True)
class RequestCopy(Command):
    """A command that gives another thread a copy of the history, to save or export."""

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
    """A change that continues from the cursor. An exact fit follows it, and other weights stay."""

    def apply(self, player: Player) -> None:
        follows = player.shows_exact_fit and self.runs[0].is_exact
        if player.experiment.primary.is_rewound and self.snapshot.experiment is None:
            self.snapshot.experiment = player.experiment.copy()
        player.experiment.apply_edit(self.dataset, self.runs)
        if player.experiment.primary.stop_reason:
            player.pause()
        elif follows:
            player.finish_exact_fit()

    def merged_with(self, earlier: Command) -> Command | None:
        # This command includes the earlier edits, but the earlier one's snapshot is the one that
        # must receive any dropped steps.
        return replace(self, snapshot=earlier.snapshot) if isinstance(earlier, ApplyEdit) else None


@dataclass(frozen=True, eq=False)
class Restart(Change):
    """A change that starts again at step 0, or adopts a `history` that was made elsewhere."""

    keep_playing: bool = False
    history: Experiment | None = None

    def apply(self, player: Player) -> None:
        if self.snapshot.experiment is None:
            self.snapshot.experiment = player.experiment
        player.experiment = self.history or player.experiment.restarted(self.dataset, self.runs)
        if player.is_fast_forwarding or not self.keep_playing:
            player.pause()


class FitExactly(Restart):
    """A restart that goes straight to the optimum."""

    def apply(self, player: Player) -> None:
        super().apply(player)
        player.finish_exact_fit()

    def merged_with(self, earlier: Command) -> Command | None:
        is_same_drag = isinstance(earlier, FitExactly) and earlier.snapshot is self.snapshot
        return self if is_same_drag else None


class StopComparing(Change):
    def apply(self, player: Player) -> None:
        self.snapshot.experiment = player.experiment
        player.experiment = Experiment((player.experiment.primary.copy(),))


class Restore(Change):
    """An undo or redo, which swaps in the snapshot's history, or else edits the last step."""

    def apply(self, player: Player) -> None:
        kept = self.snapshot.experiment
        if kept is not None:
            self.snapshot.experiment, player.experiment = player.experiment, kept
            Rename(self.dataset.slot_names).apply(player)
            player.pause()
            return
        player.experiment.seek(player.experiment.primary.last_step)
        ApplyEdit(self.dataset, self.runs, self.snapshot).apply(player)
