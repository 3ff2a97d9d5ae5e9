"""An immutable picture of a run at its cursor: all that the panels are given."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints
from lrviz.core.dataset import Dataset
from lrviz.core.families import BINARY
from lrviz.core.links import logit
from lrviz.core.model import LinearModel
from lrviz.core.scaling import Scaler
from lrviz.training.comparison import run_titles
from lrviz.training.curve import Curve
from lrviz.training.diagnoses import Diagnosis, diagnose
from lrviz.training.run import Run
from lrviz.training.settings import Settings
from lrviz.training.stage import Stage
from lrviz.training.step import State, next_batch


@dataclass(frozen=True, eq=False)
class Fit:
    """How the model does on every point, held out or not.

    `loss` and `gradient` are over the training points. `batch` is what the next step uses, if not
    all of them.
    """

    model: LinearModel
    loss: float
    gradient: Floats
    held_out_loss: float | None
    mark_to_beat: float | None
    scores: Floats
    predicted: Ints
    wrong: Flags
    batch: Ints | None


@dataclass(frozen=True, eq=False)
class Frame:
    """`fit` is None until two classes have training points."""

    stage: Stage
    state: State
    scaler: Scaler
    last_step: int
    curve: Curve
    edit_steps: Ints
    fit: Fit | None
    diagnosis: Diagnosis | None
    # Some of the states before and after this one, in order.
    trail: tuple[State, ...]
    # The other runs of a comparison, each level with this one.
    rivals: tuple["Frame", ...] = ()
    threshold: float = 0.5

    @property
    def runs(self) -> tuple["Frame", ...]:
        return self, *self.rivals

    @cached_property
    def titles(self) -> list[str]:
        return run_titles([run.settings for run in self.runs], len(self.dataset.slots))

    @cached_property
    def log_loss(self) -> float:
        return self.stage.log_loss(self.state.parameters)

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
        predicted = BINARY.predict(self.fit.scores - logit(threshold))
        fit = replace(self.fit, predicted=predicted, wrong=predicted != self.dataset.labels)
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
        wrong = self.fit.wrong[self.stage.held_out == held_out] if self.fit else ()
        return (len(wrong) - int(np.count_nonzero(wrong))) / len(wrong) if len(wrong) else None


def _measure_fit(run: Run) -> Fit:
    stage, state = run.stage, run.state
    model, scores = run.model(stage, state), state.parameters @ stage.objective.inputs
    batch = next_batch(state, stage.size, stage.settings)
    if stage.validation:
        scores = model.scores(stage.dataset.X)
        batch = None if batch is None else stage.training_rows[batch]
    predicted = model.family.predict(scores)
    wrong = predicted != stage.dataset.labels
    return Fit(
        model,
        run.loss,
        run.gradient,
        run.held_out_loss,
        stage.mark_to_beat,
        scores,
        predicted,
        wrong,
        batch,
    )


def take_frame(run: Run, *rivals: Run) -> Frame:
    curve = run.curve.snapshot()
    return Frame(
        stage=run.stage,
        state=run.state,
        scaler=run.scaler,
        last_step=run.last_step,
        curve=curve,
        edit_steps=np.array([segment.start.step for segment in run.segments[1:]], np.intp),
        fit=_measure_fit(run) if run.stage.training.is_trainable else None,
        diagnosis=diagnose(run, curve),
        trail=(run.segments[0].start, *run.checkpoints.states),
        rivals=tuple(map(take_frame, rivals)),
    )
