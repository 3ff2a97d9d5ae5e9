"""Adam: each parameter's step is scaled by the size of its recent gradients."""

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.optimizers.base import (
    STACKED_GRADIENT,
    STACKED_MOVE,
    Evaluation,
    Optimizer,
    OptimizerState,
    Update,
    UpdateCode,
)

DECAYS = np.array([0.9, 0.999])[:, None, None]
EPSILON = 1e-8


def adam(evaluation: Evaluation, state: OptimizerState | None, rate: float) -> Update:
    """w ← w − α·m̂ / (√v̂ + ε), where m̂ and v̂ are running means of g and g²."""
    before, age = state or (0.0, 0)
    latest = np.array([evaluation.gradient, evaluation.gradient**2])
    new_state = OptimizerState(DECAYS * before + (1 - DECAYS) * latest, age + 1)
    mean, mean_square = _means(new_state)
    step_size = rate / (np.sqrt(mean_square) + EPSILON)
    return Update(evaluation.parameters - step_size * mean, step_size, new_state)


def _means(state: OptimizerState) -> Floats:
    """Return m̂ and v̂: the running means, corrected for having started from 0."""
    return state.averages / (1 - DECAYS**state.age)


def _columns(_before: OptimizerState | None, after: OptimizerState) -> dict[str, Floats]:
    mean, mean_square = _means(after)
    return {"𝑚\u0302": mean, "√𝑣\u0302": np.sqrt(mean_square)}


_LINES = (
    ("g, t", f"{STACKED_GRADIENT}, t + 1"),
    ("m", "0.9 * m + 0.1 * g"),
    ("v", "0.999 * v + 0.001 * g**2"),
    ("size", "rate / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)"),
    ("move", "size * m / (1 - 0.9**t)"),
    STACKED_MOVE,
)
OPTIMIZER = Optimizer(
    title="Adam",
    about="Gradient descent that adapts the size of the step for each weight",
    update=adam,
    rule="𝑤 ← 𝑤 − 𝛼𝑚\u0302 / (√𝑣\u0302 + 𝜀)",
    code=UpdateCode(_LINES, step_size="size[:-1]", averages=("m", "v"), counters=("t",)),
    columns=_columns,
    squared_averages=(1,),
)
