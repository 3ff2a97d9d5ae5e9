"""The losses and mistakes over every point, taken at once or a block at a time between steps."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.caching import cached_property
from lrviz.core.objective import Objective, blocks
from lrviz.training.stage import Stage
from lrviz.training.step import State

Result = TypeVar("Result")
# Yields after each block.
Piecework = Generator[None, None, Result]


class Chore(Generic[Result]):
    """Work that is done a block at a time. After an exception, or in a copy, it starts again."""

    def __init__(self, begin: Callable[[], Piecework[Result]]) -> None:
        self.begin, self._work = begin, begin()
        self.result: Result | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return Chore, (self.begin,)

    def go_on(self, block_count: int) -> None:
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
            self.go_on(1)
        return self.result


class Losses(NamedTuple):
    """`objective` and `gradient` are over the training points. `log_loss` has no penalty."""

    objective: float
    gradient: Floats
    held_out: float | None
    log_loss: float


def losses_at(stage: Stage, parameters: Floats) -> Losses:
    loss, gradient = stage.objective.value_and_gradient(parameters)
    held_out = stage.validation.value_and_gradient(parameters)[0] if stage.validation else None
    log_loss = loss if stage.objective.is_log_loss else stage.log_loss(parameters)
    return Losses(loss, gradient, held_out, log_loss)


def _mean(objective: Objective, parameters: Floats) -> Piecework[tuple[float, Floats]]:
    m, value, gradient = objective.point_count, 0.0, np.zeros(parameters.shape)
    for block in blocks(m, len(parameters)):
        own, own_gradient = objective.value_and_gradient(parameters, block)
        share = (block.stop - block.start) / m
        value, gradient = value + share * own, gradient + share * own_gradient
        yield
    return value, gradient


def losses_by_blocks(stage: Stage, parameters: Floats) -> Piecework[Losses]:
    """As `losses_at`, but for rounding."""
    loss, gradient = yield from _mean(stage.objective, parameters)
    held_out = (yield from _mean(stage.validation, parameters))[0] if stage.validation else None
    if stage.objective.is_log_loss:
        return Losses(loss, gradient, held_out, loss)
    total = 0.0
    for block in blocks(stage.size, len(parameters)):
        total += stage.log_likelihood(parameters, block)
        yield
    return Losses(loss, gradient, held_out, abs(total) / stage.size)


class Mistakes(NamedTuple):
    training: int
    held_out: int


def _count_mistakes(stage: Stage, parameters: Floats, cut: float) -> Piecework[Mistakes]:
    family, labels, every, held_out = stage.objective.family, stage.dataset.labels, 0, 0
    for block in blocks(len(labels), len(parameters)):
        wrong = family.predict(parameters @ stage.inputs[:, block] - cut) != labels[block]
        every += int(np.count_nonzero(wrong))
        held_out += int(np.count_nonzero(wrong & stage.held_out[block]))
        yield
    return Mistakes(every - held_out, held_out)


@dataclass(eq=False)
class Tally:
    """Each part is worked out when first asked for, unless it was taken `by_blocks`."""

    stage: Stage
    state: State

    @cached_property
    def losses(self) -> Losses:
        return losses_at(self.stage, self.state.parameters)

    @cached_property
    def mistakes(self) -> Mistakes:
        return _mistakes_at_once(self, 0)

    def by_blocks(self) -> Piecework["Tally"]:
        self.losses = yield from losses_by_blocks(self.stage, self.state.parameters)
        self.mistakes = yield from _count_mistakes(self.stage, self.state.parameters, 0)
        return self

    def taken(self) -> "Tally":
        self.losses, self.mistakes = self.losses, self.mistakes
        return self


def _mistakes_at_once(tally: Tally, cut: float) -> Mistakes:
    return Chore(lambda: _count_mistakes(tally.stage, tally.state.parameters, cut)).finish()


@lru_cache(maxsize=4)
def mistakes_at(tally: Tally, cut: float) -> Mistakes:
    """Of a binary model that says yes from a score of `cut`."""
    return _mistakes_at_once(tally, cut)
