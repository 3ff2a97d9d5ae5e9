"""The types that all optimizers share."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from lrviz.core.arrays import Floats
from lrviz.core.objective import Objective


class OptimizerState(NamedTuple):
    """The running averages (count, R, terms + 1) kept between steps, and their age in steps."""

    averages: Floats
    age: int


class Evaluation(NamedTuple):
    """The objective's value and gradient at some parameters."""

    objective: Objective
    parameters: Floats
    value: float
    gradient: Floats


class Update(NamedTuple):
    """The result of one optimizer step.

    `step_size` is how far a constant gradient of 1 moves each parameter. The proximal step for L1
    uses the same size.
    """

    parameters: Floats
    step_size: Floats | float = 0.0
    state: OptimizerState | None = None


class Optimizer(NamedTuple):
    """An update rule, with the details that the window shows about it.

    `update` receives the optimizer state that it returned at the previous step, and the learning
    rate. The Step panel shows `rule`, and the `columns` computed from the optimizer state before
    and after a step. `batch_mode` says which points a step uses. One with `is_second_order`
    chooses its own step length, and stops at the optimum.
    """

    title: str
    update: Callable[[Evaluation, OptimizerState | None, float], Update]
    rule: str
    averages_kept: int = 0
    columns: Callable[[OptimizerState | None, OptimizerState], dict[str, Floats]] = lambda *_: {}
    batch_mode: Literal["all", "batch", "one"] = "all"
    is_second_order: bool = False
