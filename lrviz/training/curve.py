"""The loss history, kept for drawing. Exact losses at any step come from replay instead."""

import math
from dataclasses import dataclass

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.training.checkpoints import stride_at

# Every step up to here is kept, then half this many for each doubling of the run's length. So the
# longest run has about 4,200 rows, and a run cut short by an edit still has a detailed curve.
DENSE_STEPS = 512

# A pass over this many points costs about as much as a step on a single point.
POINTS_PER_STEP_COST = 2048


@dataclass(frozen=True, eq=False)
class Curve:
    """The full loss at some steps.

    `low` and `high` bound the losses of the batches used from that step up to the next one kept;
    `low` is above `high` where no step has been taken yet. `held_out` is the loss on the points
    held out, or 0 if there are none. `log_losses` are the measure common to all runs.
    """

    steps: Floats
    epochs: Floats
    losses: Floats
    low: Floats
    high: Floats
    held_out: Floats
    log_losses: Floats


class CurveRecorder:
    def __init__(self) -> None:
        self._rows = np.empty((DENSE_STEPS, 7))
        self._count = 0
        self._low, self._high = math.inf, -math.inf

    @staticmethod
    def of(curve: Curve) -> "CurveRecorder":
        recorder = CurveRecorder()
        for step, epoch, loss, low, high, *others in zip(*vars(curve).values(), strict=True):
            recorder.record(step, epoch, loss, *others)
            if low <= high:
                recorder.note_batch(low)
                recorder.note_batch(high)
        return recorder

    def copy(self) -> "CurveRecorder":
        twin = CurveRecorder()
        twin._rows, twin._count = self._rows.copy(), self._count
        twin._low, twin._high = self._low, self._high
        return twin

    @staticmethod
    def is_due(step: int, point_count: int, points_per_step: int | None) -> bool:
        """Whether to pay for a pass over every point at this step."""
        step_cost = POINTS_PER_STEP_COST + (points_per_step or point_count)
        stride = max(stride_at(step, DENSE_STEPS), stride_at(point_count, step_cost))
        return step % stride == 0

    def note_batch(self, loss: float) -> None:
        self._low, self._high = min(self._low, loss), max(self._high, loss)

    def record(
        self, step: int, epoch: float, loss: float, held_out: float, log_loss: float
    ) -> None:
        self._close_row()
        if self._count == len(self._rows):
            self._rows = np.concatenate([self._rows, np.empty_like(self._rows)])
        self._low, self._high = math.inf, -math.inf
        self._rows[self._count] = step, epoch, loss, self._low, self._high, held_out, log_loss
        self._count += 1

    def drop_from(self, step: int) -> None:
        self._close_row()
        self._count = int(np.searchsorted(self._rows[: self._count, 0], step))
        if self._count:
            self._low, self._high = self._rows[self._count - 1, 3:5].tolist()

    def snapshot(self) -> Curve:
        self._close_row()
        steps, epochs, *rest = self._rows[: self._count].T.copy()
        # Adding points in mid-epoch shrinks the share that is done; time must not run backwards.
        return Curve(steps, np.maximum.accumulate(epochs), *rest)

    def _close_row(self) -> None:
        if self._count:
            self._rows[self._count - 1, 3:5] = self._low, self._high
