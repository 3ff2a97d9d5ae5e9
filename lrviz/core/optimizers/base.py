"""What every optimizer is given, and what it gives back."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from lrviz.core.arrays import Floats
from lrviz.core.objective import Objective


class OptimizerState(NamedTuple):
    """Kept between steps: running averages (count, R, terms + 1), and their age in steps."""

    averages: Floats
    age: int


class Evaluation(NamedTuple):
    """Where the parameters stand, and the objective's value and gradient there."""

    objective: Objective
    parameters: Floats
    value: float
    gradient: Floats


class Update(NamedTuple):
    """`step_size` is how far a steady gradient of 1 moves each parameter. L1's step matches it."""

    parameters: Floats
    step_size: Floats | float = 0.0
    state: OptimizerState | None = None


class Optimizer(NamedTuple):
    """`update` is given the learning rate, and the memory that it returned at the step before.

    The Step panel shows the `rule`, and the `columns` made of the memory before and after a step.
    One that `is_exact` chooses its own step length, and ends at the optimum.
    """

    title: str
    update: Callable[[Evaluation, OptimizerState | None, float], Update]
    rule: str
    averages_kept: int = 0
    columns: Callable[[OptimizerState | None, OptimizerState], dict[str, Floats]] = lambda *_: {}
    takes: Literal["all", "batch", "one"] = "all"
    is_exact: bool = False
