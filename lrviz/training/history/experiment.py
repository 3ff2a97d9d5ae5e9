"""Runs on the same points, synchronised by the number of points that each has seen."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from lrviz.core.data.dataset import LabelledData
from lrviz.core.progress import check_cancelled
from lrviz.training.history.run import TrainingRun
from lrviz.training.settings import Settings
from lrviz.training.step import next_batch


@dataclass(frozen=True, eq=False)
class Experiment:
    """A primary run and any runs compared with it.

    Steps are counted in the primary run. The others advance as far as they can without seeing more
    points than it has.
    """

    runs: tuple[TrainingRun, ...]

    @staticmethod
    def start(dataset: LabelledData, settings: Sequence[Settings]) -> "Experiment":
        return Experiment(tuple(TrainingRun(dataset, each) for each in settings))

    def restarted(self, dataset: LabelledData, settings: Sequence[Settings]) -> "Experiment":
        """Return `start`, which is quicker if the primary run has these points and settings."""
        others = (TrainingRun(dataset, each) for each in settings[1:])
        return Experiment((self.primary.restarted(dataset, settings[0]), *others))

    @property
    def primary(self) -> TrainingRun:
        return self.runs[0]

    def copy(self) -> "Experiment":
        return Experiment(tuple(run.copy() for run in self.runs))

    def advance(self, max_steps: int = 1) -> bool:
        """Like `TrainingRun.advance`, but take one step if any run is too slow for a multi-step."""
        is_quick = all(
            run.problem.has_multi_step or run.problem.steps_per_epoch == 1 for run in self.runs
        )
        advanced = self.primary.advance(max_steps if is_quick else 1)
        self._synchronise()
        return advanced

    def seek(self, step: int) -> None:
        self.primary.seek(step)
        points_seen = self.primary.state.points_seen
        for run in self.runs[1:]:
            states = run.checkpoints.states
            passed = bisect_right(states, points_seen, key=lambda state: state.points_seen)
            known = states[passed - 1].step if passed else 0
            is_near = known <= run.state.step and run.state.points_seen <= points_seen
            run.seek(run.state.step if is_near else known)
        self._synchronise(only_replaying=True)

    def at(self, step: int | None) -> "Experiment":
        """Return a copy with its cursor at that step, or at the current step for None."""
        duplicate = Experiment((self.primary.at(step), *(run.copy() for run in self.runs[1:])))
        duplicate.seek(duplicate.primary.state.step)
        return duplicate

    def apply_edit(self, dataset: LabelledData, settings: Sequence[Settings]) -> None:
        for run, each in zip(self.runs, settings, strict=True):
            run.apply_edit(dataset, each)

    def _synchronise(self, only_replaying: bool = False) -> None:
        for run in self.runs[1:]:
            while _points_seen_next(run) <= self.primary.state.points_seen:
                behind = self.primary.state.points_seen - run.state.points_seen
                if (only_replaying and not run.is_rewound) or not run.advance(behind):
                    break
                check_cancelled()


def _points_seen_next(run: TrainingRun) -> int:
    point_count = run.problem.size
    batch = next_batch(run.state, point_count, run.problem.settings)
    return run.state.points_seen + (point_count if batch is None else len(batch))
