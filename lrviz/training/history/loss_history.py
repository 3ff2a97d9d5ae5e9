"""The loss history, kept for drawing. Exact losses at any step come from replay instead."""

import math
from dataclasses import dataclass

import numpy as np

from lrviz.core.arrays import Floats, ReadOnlyArrays
from lrviz.training.evaluation import IncrementalTask, Losses
from lrviz.training.history.checkpoints import stride_at

# Every step up to here is kept, then half this many for each doubling of the run's length. So the
# longest run has about 4,200 rows, and a run cut short by an edit still has a detailed history.
DENSE_STEPS = 512

# A pass over this many points costs about as much as a step on a single point.
POINTS_PER_STEP_COST = 2048
# Beyond FEW_TERMS, a point counts as one for each TERMS_PER_POINT_COST of its terms.
FEW_TERMS, TERMS_PER_POINT_COST = 28, 8
# With more points, rows are spaced out until steps cost this many times more than passes.
EVALUATION_COST_RATIO = 16
# The first rows are never further apart than this.
FIRST_STRIDE = 64
# The recorder has a column for each field of LossHistory, in the same order.
LOSS_COLUMNS, BATCH_RANGE_COLUMNS = [2, 5, 6], slice(3, 5)


@dataclass(frozen=True, eq=False)
class LossHistory(ReadOnlyArrays):
    """The loss over all points at the recorded steps.

    `low` and `high` bound the losses of the batches used from that step up to the next one kept;
    `low` is above `high` where no step has been taken yet. `held_out` is the loss on the points
    held out, or 0 if there are none. `log_losses` can be compared between any runs.
    """

    steps: Floats
    epochs: Floats
    losses: Floats
    low: Floats
    high: Floats
    held_out: Floats
    log_losses: Floats


class LossRecorder:
    def __init__(self) -> None:
        self._rows = np.empty((DENSE_STEPS, 7))
        self._count = 0
        self._low, self._high = math.inf, -math.inf
        # Computes the losses of the last row, while they are pending.
        self.task: IncrementalTask[Losses] | None = None

    @staticmethod
    def of(loss_history: LossHistory) -> "LossRecorder":
        recorder = LossRecorder()
        for step, epoch, loss, low, high, *others in zip(*vars(loss_history).values(), strict=True):
            recorder.record(step, epoch, Losses(loss, np.empty(0), *others))
            if low <= high:
                recorder.note_batches([low, high])
        return recorder

    def copy(self) -> "LossRecorder":
        duplicate = LossRecorder()
        duplicate._rows, duplicate._count = self._rows.copy(), self._count
        duplicate._low, duplicate._high = self._low, self._high
        duplicate.task = IncrementalTask(self.task.begin) if self.task else None
        return duplicate

    @staticmethod
    def stride(step: int, point_count: int, points_per_step: int | None, terms: int) -> int:
        """Return the number of steps between rows. Each row costs a pass over all points."""
        width = terms // TERMS_PER_POINT_COST if terms > FEW_TERMS else 1
        step_cost = POINTS_PER_STEP_COST + width * (points_per_step or point_count)
        usual, pass_cost = stride_at(step, DENSE_STEPS), stride_at(width * point_count, step_cost)
        if pass_cost == 1:
            return usual
        # From 32 rows for each doubling of the run's length, down to 4 for the largest data.
        growing = stride_at(step, max(8, min(64, 1024 // pass_cost)))
        return max(
            usual, min(pass_cost, FIRST_STRIDE), min(growing, EVALUATION_COST_RATIO * pass_cost)
        )

    def note_batches(self, losses: list[float]) -> None:
        self._low, self._high = min(self._low, *losses), max(self._high, *losses)

    def record(self, step: int, epoch: float, losses: Losses | IncrementalTask[Losses]) -> None:
        self._finish_row()
        self._close_row()
        if self._count == len(self._rows):
            self._rows = np.concatenate([self._rows, np.empty_like(self._rows)])
        self._low, self._high = math.inf, -math.inf
        self._rows[self._count, :2] = step, epoch
        self._count += 1
        if isinstance(losses, IncrementalTask):
            self.task = losses
        else:
            self._fill(losses)

    def advance(self, block_count: int) -> None:
        if self.task:
            self.task.advance(block_count)
            if self.task.result:
                self._fill(self.task.result)

    def _finish_row(self) -> None:
        if self.task:
            self._fill(self.task.finish())

    def _fill(self, losses: Losses) -> None:
        values = losses.objective, losses.held_out or 0.0, losses.log_loss
        self._rows[self._count - 1, LOSS_COLUMNS] = values
        self.task = None

    def drop_from(self, step: int) -> None:
        self._finish_row()
        self._close_row()
        self._count = int(np.searchsorted(self._rows[: self._count, 0], step))
        if self._count:
            self._low, self._high = self._rows[self._count - 1, BATCH_RANGE_COLUMNS].tolist()

    def snapshot(self, may_lag: bool = False) -> LossHistory:
        """Return a copy of the rows. With `may_lag`, omit a row whose losses are pending."""
        if not may_lag:
            self._finish_row()
        self._close_row()
        count = self._count - 1 if self.task else self._count
        steps, epochs, *rest = self._rows[:count].T.copy()
        # Adding points during an epoch lowers the fraction done, but epochs must never decrease.
        return LossHistory(steps, np.maximum.accumulate(epochs), *rest)

    def _close_row(self) -> None:
        if self._count:
            self._rows[self._count - 1, BATCH_RANGE_COLUMNS] = self._low, self._high
