"""The types that all optimizers share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from lrviz.core.arrays import Floats
from lrviz.core.objective import Objective


class OptimizerState(NamedTuple):
    """The running averages (count, R, terms + 1) kept between steps, and their age in steps."""

    averages: Floats
    age: int


class Evaluation(NamedTuple):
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


def descend(evaluation: Evaluation, _state: OptimizerState | None, rate: float) -> Update:
    """w ← w − α·g."""
    return Update(evaluation.parameters - rate * evaluation.gradient, rate)


class UpdateCode(NamedTuple):
    """An update in NumPy, for the Code panel and the training script.

    `lines` are pairs of a target and an expression. They read the gradients dw and db, and `rate`,
    and assign to w and b. `step_size` is the expression for `Update.step_size`. `averages`
    names those of the OptimizerState. They and any `counters` start at 0. `functions` defines what
    the lines call.
    """

    lines: tuple[tuple[str, str], ...]
    step_size: str
    averages: tuple[str, ...] = ()
    counters: tuple[str, ...] = ()
    functions: str = ""


# The rest of the training script uses these.
RESERVED_NAMES = frozenset(
    ["X", "y", "s", "z", "p", "loss", "step", "rate", "l1", "l2", "batches", "first_rate", "decay"]
)
# For an update that treats w and b as one array, b last.
STACKED_GRADIENT = "np.concatenate([dw, [db]])"
STACKED_MOVE = "w, b", "w - move[:-1], b - move[-1]"


@dataclass(frozen=True, kw_only=True)
class Optimizer:
    """`update` receives the state that it returned at the previous step, and the learning rate.

    The Step panel shows `rule`, and the `columns` computed from the state before and after a step.
    `batch_mode` says which points a step uses. `squared_averages` are the indices of those that
    cannot be negative. One with `is_second_order` uses the Hessian of cross-entropy to choose its
    own step length, and stops at the optimum. Its code may call `hessian(p)` and `loss_at(w, b)`.
    `l1_code` is for an update that applies L1 itself. `shortcut_of` names an optimizer whose code
    it shows, and whose result it may reach by other steps. Its state holds where it began.
    """

    title: str
    about: str
    update: Callable[[Evaluation, OptimizerState | None, float], Update]
    rule: str
    code: UpdateCode
    columns: Callable[[OptimizerState | None, OptimizerState], dict[str, Floats]] | None = None
    batch_mode: Literal["all", "batch", "one"] = "all"
    squared_averages: tuple[int, ...] = ()
    is_second_order: bool = False
    l1_code: UpdateCode | None = None
    shortcut_of: str = ""

    def __post_init__(self) -> None:
        targets = [name for target, _ in self.code.lines for name in target.split(", ")]
        if taken := RESERVED_NAMES.intersection(targets):
            raise ValueError(f"The code of {self.title} must not assign to {min(taken)}.")

    @property
    def is_gradient_descent(self) -> bool:
        """Whether the textbook step and its accelerators can take the place of `update`."""
        return self.update is descend
