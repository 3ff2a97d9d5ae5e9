"""A training run that can be edited as it goes and rewound to any step.

History is a list of segments, inside which points and settings are fixed, plus checkpoints. Any
step is found again by replaying from the nearest of either.
"""

import math
from bisect import bisect_right
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, Self

import numpy as np

from lrviz.core.accelerators.objective import CachingObjective
from lrviz.core.accelerators.threads import one_blas_thread
from lrviz.core.arrays import Floats, read_only
from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.points import Edit, apply_edits
from lrviz.core.errors import MAX_STEPS, MAX_WEIGHT
from lrviz.core.families import carry_parameters
from lrviz.core.model import LinearModel
from lrviz.core.progress import check_cancelled
from lrviz.core.scaling import FeatureMap
from lrviz.core.solver.search import GRADIENT_TOLERANCE
from lrviz.training.evaluation import (
    FitMetrics,
    IncrementalTask,
    Losses,
    losses_at,
    losses_by_blocks,
    metrics_at,
)
from lrviz.training.history.checkpoints import Checkpoints
from lrviz.training.history.loss_history import LossRecorder
from lrviz.training.problem import TrainingProblem
from lrviz.training.problem_checks import EXACT_SCORE_TOLERANCE
from lrviz.training.setting_kinds import check_whole_number
from lrviz.training.settings import CENTRE, Settings
from lrviz.training.step import TrainingState, step

StopReason = Literal["needs-two-classes", "diverged", "step-limit"]
# The most steps on single points that are taken between checks for cancellation.
MAX_MULTI_STEP = 256
# The most blocks of an incremental loss computation that one multi-step should advance.
BLOCKS_PER_MULTI_STEP = 2


@dataclass(frozen=True, eq=False)
class Segment:
    """A range of steps in which the points and settings do not change.

    `edit` turns the previous segment's points into this one's. `arrival` is the state that the
    previous segment reached, and `start` is that state with rows for this segment's classes.
    """

    edit: Edit
    slots: tuple[int, ...]
    settings: Settings
    arrival: TrainingState
    start: TrainingState


class TrainingRun:
    """The history of one model's training, with a cursor. Only one thread at a time may use it.

    `problem` and `state` are those at the cursor, which is anywhere from step 0 to `last_step`.
    """

    # The segment and step at which an exact optimizer last failed to lower the loss.
    _stalled_at: tuple[int, int] | None = None
    # Whether training ran to its end in one call, and did not reach an optimum.
    ended_short = False

    def __init__(self, dataset: LabelledData, settings: Settings) -> None:
        self.feature_map = settings.feature_map(dataset)
        self._begin(dataset, settings)

    @classmethod
    def restored(
        cls,
        first: LabelledData,
        feature_map: FeatureMap,
        segments: list[Segment],
        checkpoints: Checkpoints,
        loss_history: LossRecorder,
        last_step: int,
        has_diverged: bool,
    ) -> Self:
        """Rebuild a saved run, with the cursor at step 0. `first` has the points at that step."""
        run = cls.__new__(cls)
        run.feature_map, run.segments = feature_map, segments
        run.checkpoints, run.loss_history = checkpoints, loss_history
        run._set_problem(run._problem(0, first, segments[0].settings))
        run.state = segments[0].start
        run.last_step, run.has_diverged = last_step, has_diverged
        return run

    def restarted(self, dataset: LabelledData, settings: Settings) -> "TrainingRun":
        """Return a new run at step 0. It shares this run's problem if that would be the same."""
        run, problem, old = copy(self), self.problem, self.feature_map
        run.feature_map = new = settings.feature_map(dataset)
        is_same = (problem.index, problem.settings) == (0, settings) and problem.dataset is dataset
        is_same = is_same and np.array_equal([new.centre, new.scale], [old.centre, old.scale])
        run._begin(dataset, settings, problem if is_same and new.active == old.active else None)
        return run

    def _begin(
        self, dataset: LabelledData, settings: Settings, problem: TrainingProblem | None = None
    ) -> None:
        self.state = TrainingState(read_only(settings.starting_parameters(dataset)))
        empty_edit = Edit(dataset.points[:0], dataset.points[:0])
        self.segments = [Segment(empty_edit, dataset.slots, settings, self.state, self.state)]
        self.checkpoints = Checkpoints()
        self.loss_history = LossRecorder()
        self._open_last_segment(problem or self._problem(0, dataset, settings))

    def _open_last_segment(self, problem: TrainingProblem) -> None:
        self._set_problem(problem)
        self.last_step = self.state.step
        self.has_diverged, self.ended_short, self._stalled_at = False, False, None
        self.checkpoints.drop_after(self.last_step)
        self.loss_history.drop_from(self.last_step)
        if self.problem.training.is_trainable:
            self.loss_history.record(self.last_step, self.epoch, self.losses)

    def _set_problem(self, problem: TrainingProblem) -> None:
        self.problem: TrainingProblem = problem
        self._objective = CachingObjective.of(problem.objective)
        self._latest_losses: tuple[TrainingState, Losses] | None = None

    def _problem(self, index: int, dataset: LabelledData, settings: Settings) -> TrainingProblem:
        return TrainingProblem.of(index, dataset, settings, self.feature_map)

    def copy(self) -> "TrainingRun":
        duplicate = copy(self)
        duplicate.segments = self.segments.copy()
        duplicate.checkpoints = self.checkpoints.copy()
        duplicate.loss_history = self.loss_history.copy()
        duplicate._objective = CachingObjective.of(self._objective)
        return duplicate

    @property
    def known_states(self) -> list[TrainingState]:
        """The states that are available without replay."""
        return [*(segment.start for segment in self.segments), *self.checkpoints.states]

    @property
    def is_rewound(self) -> bool:
        return self.state.step < self.last_step

    @property
    def is_short_of_optimum(self) -> bool:
        """Whether the cursor is at a final result that is not an optimum."""
        return self.ended_short and not self.is_rewound

    @property
    def is_standardized(self) -> bool:
        return self.feature_map.active and self.problem.settings.standardize != CENTRE

    @property
    def stop_reason(self) -> StopReason | None:
        """The reason why no step can follow the cursor, or None if one can."""
        if self.is_rewound:
            return None
        if self.has_diverged:
            return "diverged"
        if self.last_step >= MAX_STEPS:
            return "step-limit"
        return None if self.problem.training.is_trainable else "needs-two-classes"

    @property
    def losses(self) -> Losses:
        """The losses at the cursor, over all points."""
        if self._latest_losses is None or self._latest_losses[0] is not self.state:
            losses = losses_at(self.problem, self.state.parameters, self._objective)
            self._latest_losses = self.state, losses
        return self._latest_losses[1]

    def metrics(self) -> FitMetrics:
        return metrics_at(self.problem, self.state, self.losses)

    @property
    def loss(self) -> float:
        """The objective over all training points at the cursor."""
        return self._objective.value_and_gradient(self.state.parameters)[0]

    @property
    def gradient(self) -> Floats:
        return self._objective.value_and_gradient(self.state.parameters)[1]

    @property
    def held_out_loss(self) -> float | None:
        return self.problem.held_out_loss(self.state.parameters)

    @property
    def max_abs_gradient(self) -> float:
        return self._objective.max_abs_gradient(self.state.parameters, self.gradient)

    @property
    def epoch(self) -> float:
        return self.state.epochs(self.problem.size)

    @property
    def is_finished(self) -> bool:
        """Whether an exact optimizer has nothing left to do."""
        problem = self.problem
        if not problem.settings.is_second_order or self.max_abs_gradient > GRADIENT_TOLERANCE:
            return False
        if problem.empty_classes or self._stalled_at == (problem.index, self.state.step):
            return True
        distance = problem.checks.distance_to_minimum(self.state.parameters)
        return distance <= EXACT_SCORE_TOLERANCE or not problem.checks.has_minimum

    @property
    def model(self) -> LinearModel:
        """The model at the cursor."""
        dataset, family = self.problem.dataset, self.problem.objective.family
        names = dataset.classes, dataset.feature_names, dataset.given_labels
        return LinearModel(family, self.state.parameters, self.feature_map, *names)

    def at(self, step: int | None) -> "TrainingRun":
        """Return a copy with its cursor at that step, or at the current step for None."""
        duplicate = self.copy()
        if step is not None:
            check_whole_number("step", step, 0, self.last_step)
            duplicate.seek(int(step))
        return duplicate

    @one_blas_thread
    def advance(self, max_steps: int = 1) -> bool:
        """Take a step, replaying history if rewound. Return False if there is a `stop_reason`.

        Where it saves time, up to `max_steps` are taken, which leaves the same history.
        """
        problem, before = self.problem, self.state
        max_steps = min(max_steps, MAX_MULTI_STEP) if problem.has_multi_step else 1
        if self.is_rewound:
            self.seek(before.step + max_steps)
            return True
        if self.stop_reason:
            return False
        sizes = len(problem.training), problem.settings.points_per_step, before.parameters.shape[1]
        stride = self.loss_history.stride(before.step + 1, *sizes)
        if max_steps > 1:
            max_steps = min(max_steps, self._steps_until_next_record(stride))
        if has_task := self.loss_history.task is not None:
            # Enough blocks to finish the loss history's last row before the next is due.
            blocks_per_step = 2 * len(problem.blocks) / stride
            max_steps = min(max_steps, math.ceil(BLOCKS_PER_MULTI_STEP / blocks_per_step))
        with np.errstate(over="ignore", invalid="ignore"):
            state, batch_losses = step(before, self._objective, problem.settings, max_steps)
        optimizer_state = state.optimizer_state
        is_state_finite = optimizer_state is None or np.isfinite(optimizer_state.averages).all()
        if not (np.abs(state.parameters).max() <= MAX_WEIGHT and is_state_finite):
            self.has_diverged = True
            return False

        self.state, self.last_step, self.ended_short = state, state.step, False
        if problem.settings.is_second_order and self.loss >= batch_losses[0]:
            self._stalled_at = problem.index, state.step
        self.checkpoints.offer(state)
        self.loss_history.note_batches(batch_losses)
        if has_task:
            block_count = int(blocks_per_step * state.step) - int(blocks_per_step * before.step)
            self.loss_history.advance(block_count)
        if state.step % stride == 0:
            self._record_loss()
        return True

    def _steps_until_next_record(self, history_stride: int) -> int:
        """Return the steps until the next recorded step, or 1 if a weight could overflow."""
        settings, now = self.problem.settings, self.state.step
        stride = min(history_stride, self.checkpoints.stride(now + 1, self.state))
        if stride == 1:
            return 1
        rate, largest = settings.learning_rate, float(np.abs(self.state.parameters).max())
        max_growth = MAX_MULTI_STEP * rate * self.problem.largest_input
        if self.problem.class_weights is not None:
            max_growth *= self.problem.size
        if rate * settings.l2 > 1 or largest + max_growth > MAX_WEIGHT:
            return 1
        return min(stride - now % stride, MAX_STEPS - now)

    def _record_loss(self) -> None:
        problem, parameters = self.problem, self.state.parameters
        if problem.is_evaluated_incrementally:
            task = IncrementalTask(partial(losses_by_blocks, problem, parameters))
            self.loss_history.record(self.last_step, self.epoch, task)
        else:
            self.loss_history.record(self.last_step, self.epoch, self.losses)

    def seek(self, target: int) -> None:
        """Move the cursor to a past step, or as near to it as history reaches."""
        problem, self.state = self.recall(min(max(target, 0), self.last_step))
        if problem is not self.problem:
            self._set_problem(problem)

    @one_blas_thread
    def recall(self, target: int) -> tuple[TrainingProblem, TrainingState]:
        """Return the problem and state of a past step, without moving the cursor."""
        index = bisect_right(self.segments, target, key=lambda segment: segment.start.step) - 1
        problem = self._problem_of(index)
        state = self.segments[index].start
        for known in (self.checkpoints.latest(target), self.state):
            if known is not None and state.step < known.step <= target:
                state = known
        objective = self._objective if problem is self.problem else problem.objective
        while state.step < target:
            count = min(target - state.step, MAX_MULTI_STEP)
            state = step(state, objective, problem.settings, count).state
            check_cancelled()
        return problem, state

    def first_dataset(self) -> LabelledData:
        return self._dataset_of(0)

    def last_problem(self) -> TrainingProblem:
        return self._problem_of(len(self.segments) - 1)

    def _problem_of(self, index: int) -> TrainingProblem:
        if index == self.problem.index:
            return self.problem
        return self._problem(index, self._dataset_of(index), self.segments[index].settings)

    def _dataset_of(self, index: int) -> LabelledData:
        here = self.problem.index
        if index > here:
            edits = [segment.edit for segment in self.segments[here + 1 : index + 1]]
        else:
            edits = [segment.edit.inverse() for segment in self.segments[here:index:-1]]
        segment, dataset = self.segments[index], self.problem.dataset
        return replace(dataset, points=apply_edits(dataset.points, edits), slots=segment.slots)

    def apply_edit(self, dataset: LabelledData, settings: Settings) -> None:
        """Continue from the cursor with other points or settings. Later steps are dropped."""
        if self.state.step == 0:
            # Refitting the feature map would move a line that is already on screen.
            if not (self.state.parameters.any() and self.problem.training.is_trainable):
                self.feature_map = settings.feature_map(dataset)
            self._begin(dataset, settings)
            return

        del self.segments[self.problem.index + 1 :]
        points, arrival = self.problem.dataset.points, self.state
        if self.segments[-1].start.step == arrival.step:
            # Changes with no step between them merge, so undoing one leaves no trace.
            unused = self.segments.pop()
            points, arrival = apply_edits(points, [unused.edit.inverse()]), unused.arrival

        previous, edit = self.segments[-1], Edit.between(points, dataset.points)
        self.state = _carried(arrival, previous, dataset, settings)
        if not edit.is_empty or (dataset.slots, settings) != (previous.slots, previous.settings):
            self.segments.append(Segment(edit, dataset.slots, settings, arrival, self.state))
        self._open_last_segment(self._problem(len(self.segments) - 1, dataset, settings))

    def rename(self, slot_names: tuple[str, ...]) -> None:
        """Rename the classes for the whole history, since names do not belong to a step."""
        dataset = replace(self.problem.dataset, slot_names=slot_names)
        training = dataset.with_points(self.problem.training.points)
        self.problem = replace(self.problem, dataset=dataset, training=training)


def _carried(
    state: TrainingState, previous: Segment, dataset: LabelledData, settings: Settings
) -> TrainingState:
    parameters = carry_parameters(
        state.parameters,
        previous.settings.family(len(previous.slots)),
        previous.slots,
        settings.family(len(dataset.slots)),
        dataset.slots,
    )
    is_new = (previous.slots, previous.settings.optimizer) != (dataset.slots, settings.optimizer)
    if is_new or settings.is_exact:  # The exact solver starts a new search for a new problem.
        state = state._replace(optimizer_state=None)
    if state.taken and state.taken >= settings.training_part(dataset).case_count:
        state = state._replace(epoch=state.epoch + 1, taken=0)
    return state._replace(parameters=read_only(parameters))
