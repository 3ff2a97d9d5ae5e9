"""The immutable snapshot of a run at its cursor, from which the panels draw."""

from dataclasses import dataclass, replace

import numpy as np

from lrviz.core.arrays import Ints
from lrviz.core.data.dataset import LabelledData
from lrviz.core.families import BINARY
from lrviz.core.links import logit
from lrviz.core.locale import _
from lrviz.core.scaling import FeatureMap
from lrviz.training.analysis.predictions import Fit
from lrviz.training.analysis.run_checks import diagnose, diagnosis_due, stop_diagnosis
from lrviz.training.diagnosis import Diagnosis
from lrviz.training.evaluation import FitMetrics
from lrviz.training.history.comparison import run_titles
from lrviz.training.history.loss_history import LossHistory
from lrviz.training.history.run import Segment, TrainingRun
from lrviz.training.problem import TrainingProblem
from lrviz.training.settings import CENTRE, Settings
from lrviz.training.step import TrainingState, next_batch


@dataclass(frozen=True, eq=False)
class Frame:
    """A read-only snapshot of a run at one step, as the panels see it.

    `fit` is None until two classes have training points. `awaits_diagnosis` says that the slow
    checks are due but have not been computed yet.
    """

    problem: TrainingProblem
    state: TrainingState
    feature_map: FeatureMap
    last_step: int
    loss_history: LossHistory
    segments: tuple[Segment, ...]
    fit: Fit | None
    diagnosis: Diagnosis | None
    # Some of the states before and after this one, in order.
    states: tuple[TrainingState, ...]
    # The other runs of a comparison, each after it has seen as many points as this one.
    compared: tuple["Frame", ...] = ()
    threshold: float = 0.5
    awaits_diagnosis: bool = False
    is_short_of_optimum: bool = False

    @property
    def runs(self) -> tuple["Frame", ...]:
        return self, *self.compared

    @property
    def edit_steps(self) -> Ints:
        return np.array([segment.start.step for segment in self.segments[1:]], np.intp)

    @property
    def slots_ever_used(self) -> set[int]:
        return {slot for segment in self.segments for slot in segment.slots}

    @property
    def titles(self) -> tuple[str, ...]:
        return run_titles(tuple(run.settings for run in self.runs), len(self.dataset.slots))

    @property
    def notes(self) -> list[str]:
        """The notes that hold for every run. The titles give the settings in which runs differ."""
        return [
            note
            for note in self.problem.notes
            if all(note in run.problem.notes for run in self.compared)
        ]

    @property
    def is_only_centred(self) -> bool:
        return self.settings.standardize == CENTRE

    @property
    def scaling(self) -> str:
        """What was done to the features, if `feature_map.active`."""
        return _("centred") if self.is_only_centred else _("standardised")

    @property
    def has_diverged(self) -> bool:
        return self.diagnosis is not None and self.diagnosis.code == "diverged"

    @property
    def is_binary(self) -> bool:
        """Only a binary model has a threshold. Others predict the class with the top score."""
        return self.fit is not None and self.fit.model.family is BINARY

    def at_threshold(self, threshold: float) -> "Frame":
        """Return a frame that predicts the positive class where ŷ ≥ threshold."""
        if not (self.fit and self.is_binary) or threshold == self.threshold:
            return self
        fit = replace(self.fit, cut=logit(threshold))
        compared = tuple(other.at_threshold(threshold) for other in self.compared)
        return replace(self, fit=fit, compared=compared, threshold=threshold)

    def shares_coordinates(self, other: "Frame") -> bool:
        """Whether each parameter multiplies the same input in both frames."""
        if self.state.parameters.shape != other.state.parameters.shape:
            return False
        return np.array_equal(self.feature_map.user_conversion, other.feature_map.user_conversion)

    def class_index(self, slot: int) -> int:
        """Return the class to show against the rest: that of `slot`, or else the last one.

        For a binary model it is always the positive class.
        """
        slots = self.dataset.slots
        return slots.index(slot) if slot in slots and not self.is_binary else len(slots) - 1

    def row_of(self, class_index: int) -> int:
        return 0 if self.is_binary else class_index

    def point_of(self, point_id: int | None) -> int | None:
        """Return the index of the point with that id, or None if it does not exist at this step."""
        index, found = self.dataset.points.find(np.array([-1 if point_id is None else point_id]))
        return int(index[0]) if found[0] else None

    def features_of(self, point_id: int | None) -> tuple[float, ...] | None:
        index = self.point_of(point_id)
        return None if index is None else tuple(self.dataset.X[index].tolist())

    @property
    def dataset(self) -> LabelledData:
        return self.problem.dataset

    @property
    def settings(self) -> Settings:
        return self.problem.settings

    @property
    def step(self) -> int:
        return self.state.step

    @property
    def epoch(self) -> float:
        return self.state.epochs(self.problem.size)

    def accuracy(self, held_out: bool = False) -> float | None:
        """Return the accuracy on the training or held-out points, or None if there are none."""
        count = self.problem.held_out_size if held_out else self.problem.size
        if not (self.fit and count):
            return None
        errors = self.fit.error_counts
        return (count - (errors.held_out if held_out else errors.training)) / count

    @property
    def step_suffix(self) -> str:
        """A suffix such as " at step 40" if the metrics are from an earlier step, or else ""."""
        evaluated = self.fit.metrics.state.step if self.fit else self.step
        return _(" at step {step:,}").format(step=evaluated) if evaluated != self.step else ""


def frame_of(
    run: TrainingRun,
    metrics: FitMetrics | None,
    loss_history: LossHistory,
    compared: tuple[Frame, ...],
    is_sampled: bool = False,
    blocking: bool = True,
    is_compared: bool = False,
    settled: FitMetrics | None = None,
) -> Frame:
    """With `blocking=False`, skip the checks that are not computed yet. See Fit for `settled`."""
    problem, state = run.problem, run.state
    fit, diagnosis, awaits_diagnosis = None, stop_diagnosis(run), False
    if metrics:
        batch = next_batch(state, problem.size, problem.settings)
        if batch is not None:
            batch = problem.points_of(batch)
        start_loss = problem.initial_weights_loss
        fit = Fit(run.model, problem, metrics, settled or metrics, batch, start_loss, is_sampled)
    if fit and not is_compared:  # A compared run reports only divergence.
        is_due = diagnosis_due(run)
        awaits_diagnosis = is_due and not (blocking or problem.checks.are_done)
        if diagnosis is None:
            diagnosis = diagnose(run, loss_history, fit, is_due and not awaits_diagnosis)
    return Frame(
        problem=problem,
        state=state,
        feature_map=run.feature_map,
        last_step=run.last_step,
        loss_history=loss_history,
        segments=tuple(run.segments),
        fit=fit,
        diagnosis=diagnosis,
        states=(run.segments[0].start, *run.checkpoints.states),
        compared=compared,
        awaits_diagnosis=awaits_diagnosis,
        is_short_of_optimum=run.is_short_of_optimum,
    )


def take_frame(run: TrainingRun, *compared: TrainingRun) -> Frame:
    """Return the frame at the cursor, with every number computed from all points."""
    metrics = run.metrics() if run.problem.training.is_trainable else None
    return frame_of(run, metrics, run.loss_history.snapshot(), tuple(map(take_frame, compared)))
