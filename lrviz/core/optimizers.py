"""The optimizers, and which points each looks at."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.core.newton import newton
from lrviz.core.objective import Objective


def descend(
    _objective: Objective, parameters: Floats, _value: float, gradient: Floats, learning_rate: float
) -> Floats:
    """w ← w − α·∂J/∂w, and the same for b."""
    return parameters - learning_rate * gradient


@dataclass(frozen=True)
class Optimizer:
    """`points_per_step` maps the chosen batch size to the one used; None means every point.

    One that `is_exact` chooses its own step length, and ends at the optimum.
    """

    title: str
    points_per_step: Callable[[int], int | None]
    update: Callable[[Objective, Floats, float, Floats, float], Floats] = descend
    is_exact: bool = False


OPTIMIZERS = {
    "gd": Optimizer("Batch GD", lambda batch_size: None),
    "sgd": Optimizer("SGD", lambda batch_size: 1),
    "minibatch": Optimizer("Mini-batch", lambda batch_size: batch_size),
    "newton": Optimizer("Newton", lambda batch_size: None, newton, is_exact=True),
}


def raw_stream(seed: int, stream: int, count: int) -> np.typing.NDArray[np.uint64]:
    """Raw PCG64 output: the only random numbers that NumPy promises never to change."""
    return np.random.PCG64([seed, stream]).random_raw(count)


@lru_cache(maxsize=4)
def epoch_order(seed: int, epoch: int, point_count: int) -> Ints:
    """The shuffled order in which an epoch takes its points."""
    return raw_stream(seed, epoch + 1, point_count).argsort(kind="stable")


def random_parameters(seed: int, shape: tuple[int, int]) -> Floats:
    """Starting values, uniform in [−1, 1)."""
    return (raw_stream(seed, 0, shape[0] * shape[1]) / 2.0**63 - 1.0).reshape(shape)
