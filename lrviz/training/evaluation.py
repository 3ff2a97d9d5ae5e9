"""The losses and error counts over all points, computed at once or a block at a time."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple

import numpy as np

from lrviz.core.accelerators.blocks import (
    BlockGenerator,
    Result,
    blocks,
    run_to_end,
    scoring_block_size,
)
from lrviz.core.arrays import Floats
from lrviz.core.caching import cache_latest
from lrviz.core.objective import Objective
from lrviz.training.problem import TrainingProblem
from lrviz.training.step import TrainingState


class IncrementalTask(Generic[Result]):
    """A computation that its own thread advances a block at a time, between training steps.

    After an exception, or in a copy, it starts again.
    """

    def __init__(self, begin: Callable[[], BlockGenerator[Result]]) -> None:
        self.begin = begin
        self._work = begin()
        self.result: Result | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return IncrementalTask, (self.begin,)

    def advance(self, block_count: int) -> None:
        if self.result is not None:
            return
        try:
            for _ in range(block_count):
                next(self._work)
        except StopIteration as end:
            self.result = end.value
        except BaseException:
            self._work = self.begin()  # A generator that has raised cannot go on.
            raise

    def finish(self) -> Result:
        while self.result is None:
            self.advance(1)
        return self.result


class Losses(NamedTuple):
    """The losses at one step.

    `objective` is J over the training points, and `gradient` is its gradient. `held_out` is the
    loss on the held-out points. `log_loss` is the mean of −ln P(true class), with no penalty and
    no class weights.
    """

    objective: float
    gradient: Floats
    held_out: float | None
    log_loss: float


class ErrorCounts(NamedTuple):
    training: int
    held_out: int


@dataclass(frozen=True, eq=False)
class FitMetrics:
    """The losses and error counts of one state, over all points."""

    problem: TrainingProblem
    state: TrainingState
    losses: Losses
    error_counts: ErrorCounts

    @cache_latest
    def error_counts_at(self, cut: float) -> ErrorCounts:
        """Count the errors of a binary model that predicts the positive class where z ≥ cut."""
        return run_to_end(_count_errors(self.problem, self.state.parameters, cut))


def _log_loss(problem: TrainingProblem, parameters: Floats, loss: float) -> BlockGenerator[float]:
    """Return the log loss. Often the objective's value, `loss`, is already that."""
    objective, total = problem.objective, 0.0
    if objective.is_log_loss:
        return loss
    mean = replace(objective, sample_weight=None).mean  # Class weights do not apply to it.
    for block in blocks(objective.point_count, len(parameters)):
        logs = objective.family.log_probabilities(parameters @ objective.inputs[:, block])
        of_true_class = logs[problem.training.labels[block], np.arange(logs.shape[1])]
        total += mean.for_block(block).of_sum(of_true_class)
        yield
    return abs(total)


def losses_at(
    problem: TrainingProblem, parameters: Floats, objective: Objective | None = None
) -> Losses:
    """Compute the losses over all points. `objective` may be a caching copy of the problem's."""
    loss, gradient = (objective or problem.objective).value_and_gradient(parameters)
    log_loss = run_to_end(_log_loss(problem, parameters, loss))
    return Losses(loss, gradient, problem.held_out_loss(parameters), log_loss)


def losses_by_blocks(problem: TrainingProblem, parameters: Floats) -> BlockGenerator[Losses]:
    """Compute the same result as `losses_at`, a block at a time."""
    loss, gradient = yield from problem.objective.evaluate_by_blocks(parameters)
    held_out = None
    if problem.held_out_objective:
        held_out, _ = yield from problem.held_out_objective.evaluate_by_blocks(parameters)
    log_loss = yield from _log_loss(problem, parameters, loss)
    return Losses(loss, gradient, held_out, log_loss)


def _count_errors(
    problem: TrainingProblem, parameters: Floats, cut: float
) -> BlockGenerator[ErrorCounts]:
    family, labels = problem.objective.family, problem.dataset.labels
    counts, total, held_out = problem.dataset.points.counts, 0, 0
    if len(parameters) == 1 and problem.is_large and not problem.settings.holdout:
        wrong = (parameters @ problem.inputs >= cut) != problem.objective.targets
        total = int(np.count_nonzero(wrong) if counts is None else counts[wrong[0]].sum())
        return ErrorCounts(total, 0)
    for block in blocks(len(labels), len(parameters), scoring_block_size(*parameters.shape)):
        z = parameters @ problem.inputs[:, block]
        wrong = family.predict(z - cut if cut else z) != labels[block]
        total += int(np.count_nonzero(wrong) if counts is None else counts[block][wrong].sum())
        if problem.held_out_objective:
            held_out += int(problem.held_out_cases[block][wrong].sum())
        yield
    return ErrorCounts(total - held_out, held_out)


def metrics_at(problem: TrainingProblem, state: TrainingState, losses: Losses) -> FitMetrics:
    counts = run_to_end(_count_errors(problem, state.parameters, 0))
    return FitMetrics(problem, state, losses, counts)


def metrics_by_blocks(problem: TrainingProblem, state: TrainingState) -> BlockGenerator[FitMetrics]:
    losses = yield from losses_by_blocks(problem, state.parameters)
    counts = yield from _count_errors(problem, state.parameters, 0)
    return FitMetrics(problem, state, losses, counts)
