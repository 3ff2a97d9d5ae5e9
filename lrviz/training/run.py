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

from lrviz.core.arrays import Floats
from lrviz.core.dataset import Dataset
from lrviz.core.errors import MAX_STEPS, MAX_WEIGHT
from lrviz.core.families import carry_parameters
from lrviz.core.model import LinearModel
from lrviz.core.objective import block_size
from lrviz.core.points import Edit, apply_edits
from lrviz.core.progress import breathe
from lrviz.core.scaling import Scaler
from lrviz.training.checkpoints import Checkpoints
from lrviz.training.curve import CurveRecorder
from lrviz.training.settings import CENTRE, Settings, check_whole_number
from lrviz.training.stage import Stage
from lrviz.training.step import State, step
from lrviz.training.tally import Chore, losses_at, losses_by_blocks

Obstacle = Literal["needs-two-classes", "diverged", "step-limit"]
GRADIENT_TOLERANCE = 1e-8
# Newton's method goes on until its next step would change no score by more than this.
EXACT_SCORE_TOLERANCE = 1e-6
# The most steps on single points that are taken between breaths.
LEAP = 256
# The most blocks of a pass over the points that go with one leap.
BLOCKS_A_LEAP = 4


@dataclass(frozen=True, eq=False)
class Segment:
    """`edit` leads here from the previous segment's points.

    `arrival` is the state that the previous segment reached; `start` is the same with its rows
    fitted to this segment's classes.
    """

    edit: Edit
    slots: tuple[int, ...]
    settings: Settings
    arrival: State
    start: State


class Run:
    """`stage` and `state` are at the cursor, which is anywhere from step 0 to `last_step`."""

    # The segment and step at which an exact optimizer last failed to lower the loss.
    _stalled_at: tuple[int, int] | None = None

    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self.scaler = settings.scaler(dataset)
        self._begin(dataset, settings)

    @classmethod
    def restored(
        cls,
        first: Dataset,
        scaler: Scaler,
        segments: list[Segment],
        checkpoints: Checkpoints,
        curve: CurveRecorder,
        last_step: int,
        has_diverged: bool,
    ) -> Self:
        """From a saved history, with the cursor at step 0. `first` has the points there."""
        run = cls.__new__(cls)
        run.scaler, run.segments, run.checkpoints, run.curve = scaler, segments, checkpoints, curve
        run.stage, run.state = run._stage(0, first, segments[0].settings), segments[0].start
        run.last_step, run.has_diverged = last_step, has_diverged
        return run

    def _begin(self, dataset: Dataset, settings: Settings) -> None:
        self.state = State(settings.starting_parameters(dataset))
        nothing = Edit(dataset.points[:0], dataset.points[:0])
        self.segments = [Segment(nothing, dataset.slots, settings, self.state, self.state)]
        self.checkpoints = Checkpoints()
        self.curve = CurveRecorder()
        self._open_last_segment(dataset, settings)

    def _open_last_segment(self, dataset: Dataset, settings: Settings) -> None:
        self.stage = self._stage(len(self.segments) - 1, dataset, settings)
        self.last_step = self.state.step
        self.has_diverged, self._stalled_at = False, None
        self.checkpoints.drop_after(self.last_step)
        self.curve.drop_from(self.last_step)
        if self.stage.training.is_trainable:
            losses = losses_at(self.stage, self.state.parameters)
            self.curve.record(self.last_step, self.epoch, losses)

    def _stage(self, index: int, dataset: Dataset, settings: Settings) -> Stage:
        return Stage.of(index, dataset, settings, self.scaler)

    def copy(self) -> "Run":
        twin = copy(self)
        twin.segments = self.segments.copy()
        twin.checkpoints, twin.curve = self.checkpoints.copy(), self.curve.copy()
        return twin

    @property
    def known_states(self) -> list[State]:
        """Those that need no replay."""
        return [*(segment.start for segment in self.segments), *self.checkpoints.states]

    @property
    def is_rewound(self) -> bool:
        return self.state.step < self.last_step

    @property
    def is_standardized(self) -> bool:
        return self.scaler.active and self.stage.settings.standardize != CENTRE

    @property
    def obstacle(self) -> Obstacle | None:
        """Why no step can follow the cursor."""
        if self.is_rewound:
            return None
        if self.has_diverged:
            return "diverged"
        if self.last_step >= MAX_STEPS:
            return "step-limit"
        return None if self.stage.training.is_trainable else "needs-two-classes"

    @property
    def loss(self) -> float:
        """The objective over all training points at the cursor."""
        return self.stage.objective.value_and_gradient(self.state.parameters)[0]

    @property
    def gradient(self) -> Floats:
        return self.stage.objective.value_and_gradient(self.state.parameters)[1]

    @property
    def held_out_loss(self) -> float | None:
        validation = self.stage.validation
        return validation.value_and_gradient(self.state.parameters)[0] if validation else None

    @property
    def steepness(self) -> float:
        return self.stage.objective.steepness(self.state.parameters, self.gradient)

    @property
    def epoch(self) -> float:
        return self.state.epochs(self.stage.size)

    @property
    def has_arrived(self) -> bool:
        """Whether an exact optimizer has nothing left to do."""
        stage = self.stage
        if not stage.settings.is_exact or self.steepness > GRADIENT_TOLERANCE:
            return False
        if stage.empty_classes or self._stalled_at == (stage.index, self.state.step):
            return True
        is_close = stage.distance_to_minimum(self.state.parameters) <= EXACT_SCORE_TOLERANCE
        return is_close or not stage.has_minimum

    def model(self, stage: Stage, state: State) -> LinearModel:
        dataset, family = stage.dataset, stage.objective.family
        names = dataset.classes, dataset.feature_names, dataset.given_labels
        return LinearModel(family, state.parameters, self.scaler, *names)

    def model_to_export(self) -> LinearModel:
        """The model at the cursor, with facts about its training that take a pass to find."""
        return replace(self.model(self.stage, self.state), training=self.stage.info)

    def at(self, step: int | None) -> "Run":
        """A copy with its cursor at that step, or where it is now."""
        twin = self.copy()
        if step is not None:
            check_whole_number("step", step, 0, self.last_step)
            twin.seek(int(step))
        return twin

    def advance(self, most: int = 1) -> bool:
        """Take a step, replaying history if rewound. False if there is an obstacle.

        Where it saves time, up to `most` are taken, which leaves the same history.
        """
        stage, before = self.stage, self.state
        most = min(most, LEAP) if stage.can_leap else 1
        if self.is_rewound:
            self.seek(before.step + most)
            return True
        if self.obstacle:
            return False
        stride = self.curve.stride(before.step + 1, stage.size, stage.settings.points_per_step)
        # Enough to finish the curve's last row before the next is due.
        blocks_a_step = 2 * len(stage.dataset) / block_size(len(before.parameters)) / stride
        if most > 1:
            most = min(most, self._steps_unwatched(stride))
            most = min(most, math.ceil(BLOCKS_A_LEAP / blocks_a_step)) if self.curve.chore else most
        with np.errstate(over="ignore", invalid="ignore"):
            state, batch_losses = step(before, stage.objective, stage.settings, most)
        is_remembered = state.memory is None or np.isfinite(state.memory.averages).all()
        if not (np.abs(state.parameters).max() <= MAX_WEIGHT and is_remembered):
            self.has_diverged = True
            return False

        self.state, self.last_step = state, state.step
        if stage.settings.is_exact and self.loss >= batch_losses[0]:
            self._stalled_at = stage.index, state.step
        self.checkpoints.offer(state)
        self.curve.note_batches(batch_losses)
        self.curve.go_on(int(blocks_a_step * state.step) - int(blocks_a_step * before.step))
        if state.step % stride == 0:
            self._record_loss()
        return True

    def _steps_unwatched(self, curve_stride: int) -> int:
        """Up to the next step that is recorded; or only one, if a weight could overflow."""
        settings, now = self.stage.settings, self.state.step
        rate, largest = settings.learning_rate, float(np.abs(self.state.parameters).max())
        if rate * settings.l2 > 1 or largest + LEAP * rate * self.stage.largest_input > MAX_WEIGHT:
            return 1
        stride = min(curve_stride, self.checkpoints.stride(now + 1))
        return min(stride - now % stride, MAX_STEPS - now)

    def _record_loss(self) -> None:
        stage, parameters = self.stage, self.state.parameters
        if stage.is_tallied_between_steps:
            chore = Chore(partial(losses_by_blocks, stage, parameters))
            self.curve.record(self.last_step, self.epoch, chore)
        else:
            self.curve.record(self.last_step, self.epoch, losses_at(stage, parameters))

    def seek(self, target: int) -> None:
        """Move the cursor to a past step, or as near to it as history reaches."""
        self.stage, self.state = self.recall(min(max(target, 0), self.last_step))

    def recall(self, target: int) -> tuple[Stage, State]:
        """The points, settings and state of a past step. The cursor stays where it is."""
        index = bisect_right(self.segments, target, key=lambda segment: segment.start.step) - 1
        stage = self._walk_to(index)
        state = self.segments[index].start
        for known in (self.checkpoints.latest(target), self.state):
            if known is not None and state.step < known.step <= target:
                state = known
        while state.step < target:
            state = step(
                state, stage.objective, stage.settings, min(target - state.step, LEAP)
            ).state
            breathe()
        return stage, state

    def first_dataset(self) -> Dataset:
        return self._dataset_of(0)

    def last_stage(self) -> Stage:
        return self._walk_to(len(self.segments) - 1)

    def _walk_to(self, index: int) -> Stage:
        if index == self.stage.index:
            return self.stage
        return self._stage(index, self._dataset_of(index), self.segments[index].settings)

    def _dataset_of(self, index: int) -> Dataset:
        here = self.stage.index
        if index > here:
            edits = [segment.edit for segment in self.segments[here + 1 : index + 1]]
        else:
            edits = [segment.edit.inverse() for segment in self.segments[here:index:-1]]
        segment, dataset = self.segments[index], self.stage.dataset
        return replace(dataset, points=apply_edits(dataset.points, edits), slots=segment.slots)

    def revise(self, dataset: Dataset, settings: Settings) -> None:
        """Go on from the cursor with other points or settings. Later steps are dropped."""
        if self.state.step == 0:
            # Refitting the scaler would move a line that is already on screen.
            if not (self.state.parameters.any() and self.stage.training.is_trainable):
                self.scaler = settings.scaler(dataset)
            self._begin(dataset, settings)
            return

        del self.segments[self.stage.index + 1 :]
        points, arrival = self.stage.dataset.points, self.state
        if self.segments[-1].start.step == arrival.step:
            # Changes with no step between them merge, so undoing one leaves no trace.
            unused = self.segments.pop()
            points, arrival = apply_edits(points, [unused.edit.inverse()]), unused.arrival

        previous, edit = self.segments[-1], Edit.between(points, dataset.points)
        self.state = _carried(arrival, previous, dataset, settings)
        if not edit.is_empty or (dataset.slots, settings) != (previous.slots, previous.settings):
            self.segments.append(Segment(edit, dataset.slots, settings, arrival, self.state))
        self._open_last_segment(dataset, settings)

    def rename(self, slot_names: tuple[str, ...]) -> None:
        """Names belong to no step, so they change for the whole history."""
        self.stage = replace(self.stage, dataset=replace(self.stage.dataset, slot_names=slot_names))


def _carried(state: State, previous: Segment, dataset: Dataset, settings: Settings) -> State:
    parameters = carry_parameters(
        state.parameters,
        previous.settings.family(len(previous.slots)),
        previous.slots,
        settings.family(len(dataset.slots)),
        dataset.slots,
    )
    if (previous.slots, previous.settings.optimizer) != (dataset.slots, settings.optimizer):
        state = state._replace(memory=None)
    if state.taken and state.taken >= len(settings.training_part(dataset)):
        state = state._replace(epoch=state.epoch + 1, taken=0)
    return state._replace(parameters=parameters)
