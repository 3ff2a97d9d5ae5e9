"""The losses and mistakes over every point, taken at once or a block at a time between steps."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.caching import cached_property
from lrviz.core.objective import Objective, blocks
from lrviz.training.problem import TrainingProblem
from lrviz.training.step import TrainingState

Result = TypeVar("Result")
# Yields after each block.
BlockGenerator = Generator[None, None, Result]


class IncrementalTask(Generic[Result]):
    """Work that is done a block at a time. After an exception, or in a copy, it starts again."""

    def __init__(self, begin: Callable[[], BlockGenerator[Result]]) -> None:
        self.begin, self._work = begin, begin()
        self.result: Result | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return IncrementalTask, (self.begin,)

    def advance(self, block_count: int) -> None:
        try:
            for _ in range(block_count * (self.result is None)):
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
    """`objective` and `gradient` are over the training points. `log_loss` has no penalty."""

    objective: float
    gradient: Floats
    held_out: float | None
    log_loss: float


def losses_at(problem: TrainingProblem, parameters: Floats) -> Losses:
    loss, gradient = problem.objective.value_and_gradient(parameters)
    held_out = problem.validation.value_and_gradient(parameters)[0] if problem.validation else None
    log_loss = loss if problem.objective.is_log_loss else problem.log_loss(parameters)
    return Losses(loss, gradient, held_out, log_loss)


def _mean(objective: Objective, parameters: Floats) -> BlockGenerator[tuple[float, Floats]]:
    m, value, gradient = objective.point_count, 0.0, np.zeros(parameters.shape)
    for block in blocks(m, len(parameters)):
        own, own_gradient = objective.value_and_gradient(parameters, block)
        share = (block.stop - block.start) / m
        value, gradient = value + share * own, gradient + share * own_gradient
        yield
    return value, gradient


def losses_by_blocks(problem: TrainingProblem, parameters: Floats) -> BlockGenerator[Losses]:
    """As `losses_at`, but for rounding."""
    loss, gradient = yield from _mean(problem.objective, parameters)
    held_out = (yield from _mean(problem.validation, parameters))[0] if problem.validation else None
    if problem.objective.is_log_loss:
        return Losses(loss, gradient, held_out, loss)
    total = 0.0
    for block in blocks(problem.size, len(parameters)):
        total += problem.log_likelihood(parameters, block)
        yield
    return Losses(loss, gradient, held_out, abs(total) / problem.size)


class ErrorCounts(NamedTuple):
    training: int
    held_out: int


def _count_errors(
    problem: TrainingProblem, parameters: Floats, cut: float
) -> BlockGenerator[ErrorCounts]:
    family, labels, every, held_out = problem.objective.family, problem.dataset.labels, 0, 0
    for block in blocks(len(labels), len(parameters)):
        wrong = family.predict(parameters @ problem.inputs[:, block] - cut) != labels[block]
        every += int(np.count_nonzero(wrong))
        held_out += int(np.count_nonzero(wrong & problem.held_out[block]))
        yield
    return ErrorCounts(every - held_out, held_out)


@dataclass(eq=False)
class FitMetrics:
    """Each part is worked out when first asked for, unless it was taken `by_blocks`."""

    problem: TrainingProblem
    state: TrainingState

    @cached_property
    def losses(self) -> Losses:
        return losses_at(self.problem, self.state.parameters)

    @cached_property
    def error_counts(self) -> ErrorCounts:
        return _count_errors_at_once(self, 0)

    def by_blocks(self) -> BlockGenerator["FitMetrics"]:
        self.losses = yield from losses_by_blocks(self.problem, self.state.parameters)
        self.error_counts = yield from _count_errors(self.problem, self.state.parameters, 0)
        return self

    def taken(self) -> "FitMetrics":
        self.losses, self.error_counts = self.losses, self.error_counts
        return self


def _count_errors_at_once(metrics: FitMetrics, cut: float) -> ErrorCounts:
    return IncrementalTask(
        lambda: _count_errors(metrics.problem, metrics.state.parameters, cut)
    ).finish()


@lru_cache(maxsize=4)
def error_counts_at(metrics: FitMetrics, cut: float) -> ErrorCounts:
    """Of a binary model that says yes from a score of `cut`."""
    return _count_errors_at_once(metrics, cut)
