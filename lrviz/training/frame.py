"""An immutable picture of a run at its cursor: all that the panels are given."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lrviz.core.arrays import Ints
from lrviz.core.dataset import Dataset
from lrviz.core.families import BINARY
from lrviz.core.links import logit
from lrviz.core.scaling import Scaler
from lrviz.training.comparison import run_titles
from lrviz.training.curve import Curve
from lrviz.training.diagnoses import Diagnosis, diagnose, is_ripe, obstacle_of
from lrviz.training.fit import Fit
from lrviz.training.run import Run, Segment
from lrviz.training.settings import Settings
from lrviz.training.stage import Stage
from lrviz.training.step import State, next_batch
from lrviz.training.tally import Tally


@dataclass(frozen=True, eq=False)
class Frame:
    """`fit` is None until two classes have training points."""

    stage: Stage
    state: State
    scaler: Scaler
    last_step: int
    curve: Curve
    segments: tuple[Segment, ...]
    fit: Fit | None
    diagnosis: Diagnosis | None
    # Some of the states before and after this one, in order.
    trail: tuple[State, ...]
    # The other runs of a comparison, each level with this one.
    rivals: tuple["Frame", ...] = ()
    threshold: float = 0.5
    awaits_diagnosis: bool = False

    @property
    def runs(self) -> tuple["Frame", ...]:
        return self, *self.rivals

    @cached_property
    def edit_steps(self) -> Ints:
        return np.array([segment.start.step for segment in self.segments[1:]], np.intp)

    @property
    def slots_ever_used(self) -> set[int]:
        return {slot for segment in self.segments for slot in segment.slots}

    @cached_property
    def titles(self) -> list[str]:
        return run_titles([run.settings for run in self.runs], len(self.dataset.slots))

    @property
    def notes(self) -> list[str]:
        """Those that hold for every run. The titles give the settings in which runs differ."""
        return [
            note for note in self.stage.notes if all(note in run.stage.notes for run in self.rivals)
        ]

    @property
    def has_diverged(self) -> bool:
        return self.diagnosis is not None and self.diagnosis.code == "diverged"

    @property
    def has_threshold(self) -> bool:
        """With several scores the largest decides, so there is none to move."""
        return self.fit is not None and self.fit.model.family is BINARY

    def at_threshold(self, threshold: float) -> "Frame":
        """With the positive class predicted where ŷ ≥ threshold."""
        if not (self.fit and self.has_threshold) or threshold == self.threshold:
            return self
        fit = replace(self.fit, cut=logit(threshold))
        rivals = tuple(rival.at_threshold(threshold) for rival in self.rivals)
        return replace(self, fit=fit, rivals=rivals, threshold=threshold)

    def shares_coordinates(self, other: "Frame") -> bool:
        """Whether each parameter multiplies the same thing in both."""
        is_alike = self.state.parameters.shape == other.state.parameters.shape
        return is_alike and np.array_equal(
            self.scaler.user_conversion, other.scaler.user_conversion
        )

    def class_index(self, slot: int) -> int:
        """Of the class that is set against the rest: the chosen one, or the positive one."""
        slots = self.dataset.slots
        return slots.index(slot) if slot in slots and not self.has_threshold else len(slots) - 1

    def row_of(self, class_index: int) -> int:
        return 0 if self.has_threshold else class_index

    def point_of(self, point_id: int | None) -> int | None:
        """Its index, if it exists at this step."""
        index, found = self.dataset.points.find(np.array([-1 if point_id is None else point_id]))
        return int(index[0]) if found[0] else None

    def features_of(self, point_id: int | None) -> tuple[float, ...] | None:
        index = self.point_of(point_id)
        return None if index is None else tuple(self.dataset.X[index].tolist())

    @property
    def dataset(self) -> Dataset:
        return self.stage.dataset

    @property
    def settings(self) -> Settings:
        return self.stage.settings

    @property
    def step(self) -> int:
        return self.state.step

    @property
    def epoch(self) -> float:
        return self.state.epochs(self.stage.size)

    def accuracy(self, held_out: bool = False) -> float | None:
        """On the training points, or on those held out. None if there are none."""
        count = len(self.dataset) - self.stage.size if held_out else self.stage.size
        return (count - self.fit.mistakes[held_out]) / count if self.fit and count else None

    @property
    def as_of(self) -> str:
        """Goes after a loss or a count, which in mid-flight may be of an earlier step."""
        tallied = self.fit.tally.state.step if self.fit else self.step
        return f" at step {tallied:,}" if tallied != self.step else ""


def frame_of(
    run: Run,
    tally: Tally | None,
    curve: Curve,
    rivals: tuple[Frame, ...],
    is_sampled: bool = False,
    is_patient: bool = True,
    is_rival: bool = False,
) -> Frame:
    """Unless it `is_patient`, it does without what the stage has not yet been examined for."""
    stage, state = run.stage, run.state
    fit, diagnosis, awaits_diagnosis = None, obstacle_of(run), False
    if tally:
        batch = next_batch(state, stage.size, stage.settings)
        batch = stage.training_rows[batch] if stage.validation and batch is not None else batch
        fit = Fit(run.model(stage, state), stage, tally, batch, stage.mark_to_beat, is_sampled)
    if tally and not is_rival:  # Nothing is said of a rival but whether it has diverged.
        is_due = is_ripe(run)
        awaits_diagnosis = is_due and not (is_patient or stage.is_examined)
        diagnosis = diagnosis or diagnose(run, curve, tally, is_due and not awaits_diagnosis)
    return Frame(
        stage=stage,
        state=state,
        scaler=run.scaler,
        last_step=run.last_step,
        curve=curve,
        segments=tuple(run.segments),
        fit=fit,
        diagnosis=diagnosis,
        trail=(run.segments[0].start, *run.checkpoints.states),
        rivals=rivals,
        awaits_diagnosis=awaits_diagnosis,
    )


def take_frame(run: Run, *rivals: Run) -> Frame:
    """From every point, and all of the step at the cursor."""
    tally = Tally(run.stage, run.state) if run.stage.training.is_trainable else None
    return frame_of(run, tally, run.curve.snapshot(), tuple(map(take_frame, rivals)))
