"""Building frames for the window without waiting for a pass over a large data set."""

import time
from functools import partial

import numpy as np

from lrviz.training.analysis.covariance import is_flat
from lrviz.training.analysis.frame import Frame, frame_of
from lrviz.training.evaluation import FitMetrics, IncrementalTask, metrics_by_blocks
from lrviz.training.history.experiment import Experiment
from lrviz.training.history.run import TrainingRun

# Scores that change by less than this change a standard error by at most this share.
NEGLIGIBLE_SCORE_CHANGE = 1e-4
# Counting the errors in more blocks takes a large part of a frame, so it is done less often.
SLOW_COUNT_BLOCKS, SLOW_METRICS_SECONDS = 12, 0.4


class FrameBuilder:
    """A builder of the frames that the window shows.

    With many points and small batches, it evaluates the model a block at a time between steps.
    With very many points and full batches, it counts the errors a few times a second. A frame
    then carries the latest finished metrics, which may be those of an earlier step.
    """

    def __init__(self) -> None:
        self._metrics_by_run: dict[TrainingRun, FitMetrics] = {}
        self._tasks: dict[TrainingRun, IncrementalTask[FitMetrics]] = {}
        self._due: dict[TrainingRun, float] = {}
        self._flat: FitMetrics | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self._tasks)

    def advance(self) -> None:
        for run, task in list(self._tasks.items()):
            task.advance(1)
            if task.result:
                self._metrics_by_run[run] = task.result
                del self._tasks[run]

    def _metrics(self, run: TrainingRun, is_playing: bool) -> FitMetrics | None:
        problem, state, latest = run.problem, run.state, self._metrics_by_run.get(run)
        if not problem.training.is_trainable:
            return None
        if latest and latest.problem is problem:
            if latest.state is state and run not in self._tasks:
                return latest
            may_lag = is_playing and latest.state.step <= state.step
            if may_lag and problem.is_evaluated_incrementally:
                if run not in self._tasks:
                    self._tasks[run] = IncrementalTask(partial(metrics_by_blocks, problem, state))
                return latest
            if (
                may_lag
                and len(problem.blocks) > SLOW_COUNT_BLOCKS
                and time.monotonic() < self._due[run]
            ):
                return latest
        self._tasks.pop(run, None)
        metrics = self._metrics_by_run[run] = run.metrics()
        self._due[run] = time.monotonic() + SLOW_METRICS_SECONDS
        return metrics

    def _settled(self, metrics: FitMetrics | None) -> FitMetrics | None:
        """Return the first flat step with nearly these scores, whose checks are already known.

        Gradient descent keeps changing the last digits at a minimum, and with many points the test
        for a minimum takes longer than a frame.
        """
        earlier, self._flat = self._flat, None
        if not (metrics and metrics.problem.is_large and is_flat(metrics)):
            return None
        problem, self._flat = metrics.problem, metrics
        if earlier and earlier.problem is problem and not problem.settings.is_second_order:
            moves = np.abs(metrics.state.parameters - earlier.state.parameters)
            if (moves @ problem.objective.largest_inputs).max() <= NEGLIGIBLE_SCORE_CHANGE:
                self._flat = earlier
        return self._flat

    def frame(self, experiment: Experiment, is_playing: bool) -> Frame:
        for removed in self._metrics_by_run.keys() - set(experiment.runs):
            del self._metrics_by_run[removed], self._due[removed]
            self._tasks.pop(removed, None)

        def frame(run: TrainingRun, *compared: TrainingRun) -> Frame:
            metrics, is_compared = self._metrics(run, is_playing), run is not experiment.primary
            return frame_of(
                run,
                metrics,
                run.loss_history.snapshot(may_lag=is_playing),
                tuple(map(frame, compared)),
                is_sampled=run.problem.is_large,
                blocking=not (is_playing or run.problem.is_large),
                is_compared=is_compared,
                settled=None if is_compared else self._settled(metrics),
            )

        return frame(*experiment.runs)
