"""The losses and error counts over all points, computed at once or a block at a time."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple

import numpy as np

from lrviz.core.accelerators.blocks import BlockGenerator, Pass, Result, add_each
from lrviz.core.accelerators.objective import BlockedObjective
from lrviz.core.arrays import Floats
from lrviz.core.caching import cache_latest
from lrviz.core.objective import Objective
from lrviz.training.problem import TrainingProblem
from lrviz.training.step import TrainingState

# Subtracting a penalty from J leaves enough digits of a loss above this share of J.
MIN_LOSS_SHARE = 1e-3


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
    no class weights. `held_out_log_loss` is the same on the held-out points.
    """

    objective: float
    gradient: Floats
    held_out: float | None
    log_loss: float
    held_out_log_loss: float | None = None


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
        return ErrorCounts(*_error_pass(self.problem, self.state.parameters, cut).run())


def _log_loss(objective: BlockedObjective, parameters: Floats, value: float) -> Pass[float]:
    """Return the pass that gives the log loss. Often it follows from J, which is `value`."""
    loss = value - float(objective.penalty(parameters)) if objective.l1 or objective.l2 else value
    if objective.has_log_loss and loss >= MIN_LOSS_SHARE * value:
        return Pass(lambda _: loss, (slice(0),))
    mean = replace(objective, sample_weight=None).mean  # Class weights do not apply to it.

    def part(block: slice) -> float:
        logs = objective.family.log_probabilities(parameters @ objective.inputs[:, block])
        y = objective.targets[:, block]
        is_own = y if len(y) > 1 else np.vstack([~y, y])
        return abs(mean.for_block(block).of_sum(logs * is_own))

    return Pass(part, objective.blocks)


def losses_at(
    problem: TrainingProblem, parameters: Floats, objective: Objective | None = None
) -> Losses:
    """Compute the losses over all points. `objective` may be a caching copy of the problem's."""
    loss, gradient = (objective or problem.objective).value_and_gradient(parameters)
    held_out, held_out_log_loss = problem.held_out_loss(parameters), None
    if problem.held_out_objective and held_out is not None:
        held_out_log_loss = _log_loss(problem.held_out_objective, parameters, held_out).run()
    log_loss = _log_loss(problem.objective, parameters, loss).run()
    return Losses(loss, gradient, held_out, log_loss, held_out_log_loss)


def losses_by_blocks(problem: TrainingProblem, parameters: Floats) -> BlockGenerator[Losses]:
    """Compute the same result as `losses_at`, a block at a time."""
    loss, gradient = yield from problem.objective.evaluate_by_blocks(parameters)
    held_out = held_out_log_loss = None
    if objective := problem.held_out_objective:
        held_out, _ = yield from objective.evaluate_by_blocks(parameters)
        held_out_log_loss = yield from _log_loss(objective, parameters, held_out).by_blocks()
    log_loss = yield from _log_loss(problem.objective, parameters, loss).by_blocks()
    return Losses(loss, gradient, held_out, log_loss, held_out_log_loss)


def _error_pass(problem: TrainingProblem, parameters: Floats, cut: float) -> Pass[tuple[int, int]]:
    """Count the misclassified cases of the training set and of the test set."""
    family, labels = problem.objective.family, problem.dataset.labels
    counts, inputs = problem.dataset.points.counts, problem.inputs
    held_out_cases = problem.held_out_cases if problem.held_out_objective else None

    def part(block: slice) -> tuple[int, int]:
        z = parameters @ inputs[:, block]
        wrong = family.predict(z - cut if cut else z) != labels[block]
        total = int(np.count_nonzero(wrong) if counts is None else counts[block] @ wrong)
        held_out = 0 if held_out_cases is None else int(held_out_cases[block] @ wrong)
        return total - held_out, held_out

    return Pass(part, problem.blocks, add_each)


def metrics_at(problem: TrainingProblem, state: TrainingState, losses: Losses) -> FitMetrics:
    counts = _error_pass(problem, state.parameters, 0).run()
    return FitMetrics(problem, state, losses, ErrorCounts(*counts))


def metrics_by_blocks(problem: TrainingProblem, state: TrainingState) -> BlockGenerator[FitMetrics]:
    losses = yield from losses_by_blocks(problem, state.parameters)
    counts = yield from _error_pass(problem, state.parameters, 0).by_blocks()
    return FitMetrics(problem, state, losses, ErrorCounts(*counts))
