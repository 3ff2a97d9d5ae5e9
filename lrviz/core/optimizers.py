"""The optimizers, and which points each looks at."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.core.moves import Memory, Move, Slope
from lrviz.core.newton import newton

MOMENTUM = 0.9
ADAM_DECAYS, ADAM_EPSILON = np.array([0.9, 0.999])[:, None, None], 1e-8


def descend(slope: Slope, _memory: Memory | None, rate: float) -> Move:
    """w ← w − α·g, where g = ∂J/∂w, and the same for b."""
    return Move(slope.parameters - rate * slope.gradient, rate)


def momentum(slope: Slope, memory: Memory | None, rate: float) -> Move:
    """v ← 0.9·v + g, then w ← w − α·v."""
    before, age = memory or (0.0, 0)
    velocity = MOMENTUM * before + slope.gradient[None]
    moved = slope.parameters - rate * velocity[0]
    return Move(moved, rate / (1 - MOMENTUM), Memory(velocity, age + 1))


def adam(slope: Slope, memory: Memory | None, rate: float) -> Move:
    """w ← w − α·m̂ / (√v̂ + ε), where m̂ and v̂ are running means of g and g²."""
    before, age = memory or (0.0, 0)
    latest = np.stack([slope.gradient, slope.gradient**2])
    averages = ADAM_DECAYS * before + (1 - ADAM_DECAYS) * latest
    kept = Memory(averages, age + 1)
    mean, mean_square = adam_means(kept)
    reach = rate / (np.sqrt(mean_square) + ADAM_EPSILON)
    return Move(slope.parameters - reach * mean, reach, kept)


def adam_means(memory: Memory) -> Floats:
    """m̂ and v̂: the running means, corrected for having started from 0."""
    return memory.averages / (1 - ADAM_DECAYS**memory.age)


@dataclass(frozen=True)
class Optimizer:
    """`points_per_step` maps the chosen batch size to the one used; None means every point.

    One that `is_exact` chooses its own step length, and ends at the optimum.
    """

    title: str
    points_per_step: Callable[[int], int | None]
    update: Callable[[Slope, Memory | None, float], Move] = descend
    averages_kept: int = 0
    is_exact: bool = False


OPTIMIZERS = {
    "gd": Optimizer("Batch GD", lambda batch_size: None),
    "sgd": Optimizer("SGD", lambda batch_size: 1),
    "minibatch": Optimizer("Mini-batch", lambda batch_size: batch_size),
    "momentum": Optimizer("Momentum", lambda batch_size: None, momentum, averages_kept=1),
    "adam": Optimizer("Adam", lambda batch_size: None, adam, averages_kept=2),
    "newton": Optimizer("Newton", lambda batch_size: None, newton, is_exact=True),
}


def raw_stream(seed: int, stream: int, count: int) -> np.typing.NDArray[np.uint64]:
    """Raw PCG64 output: the only random numbers that NumPy promises never to change."""
    return np.random.PCG64([seed, stream]).random_raw(count)


@lru_cache(maxsize=4)
def epoch_order(seed: int, epoch: int, point_count: int) -> Ints:
    """The shuffled order in which an epoch takes its points."""
    keys, bits = raw_stream(seed, epoch + 1, point_count), point_count.bit_length()
    # Sorting keys with each one's place in its last bits is ten times as fast as `argsort`.
    marked = np.sort(keys >> bits << bits | np.arange(point_count, dtype=np.uint64))
    order = (marked & (2**bits - 1)).astype(np.intp)
    is_tied = (np.diff(marked) < 2**bits).any()
    return order[keys[order].argsort(kind="stable")] if is_tied else order


def random_parameters(seed: int, shape: tuple[int, int]) -> Floats:
    """Starting values, uniform in [−1, 1)."""
    return (raw_stream(seed, 0, shape[0] * shape[1]) / 2.0**63 - 1.0).reshape(shape)
