"""Gradient descent with momentum: each gradient is added to a decaying velocity."""

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.locale import N_, _
from lrviz.core.optimizers.base import (
    STACKED_GRADIENT,
    STACKED_MOVE,
    Evaluation,
    Optimizer,
    OptimizerState,
    Update,
    UpdateCode,
)

MOMENTUM = 0.9


def momentum(evaluation: Evaluation, state: OptimizerState | None, rate: float) -> Update:
    """v ← 0.9·v + g, then w ← w − α·v."""
    before, age = state or (0.0, 0)
    velocity = MOMENTUM * before + evaluation.gradient[None]
    moved = evaluation.parameters - rate * velocity[0]
    return Update(moved, rate / (1 - MOMENTUM), OptimizerState(velocity, age + 1))


def _columns(before: OptimizerState | None, after: OptimizerState) -> dict[str, Floats]:
    new = after.averages[0]
    return {_("old 𝑣"): before.averages[0] if before else np.zeros_like(new), _("new 𝑣"): new}


OPTIMIZER = Optimizer(
    title=N_("Momentum"),
    about="Gradient descent that keeps a part of its previous step",
    update=momentum,
    rule="𝑣 ← 0.9𝑣 + 𝑔,  𝑤 ← 𝑤 − 𝛼𝑣",
    code=UpdateCode(
        (("g", STACKED_GRADIENT), ("v", "0.9 * v + g"), ("move", "rate * v"), STACKED_MOVE),
        step_size="10 * rate",
        averages=("v",),
    ),
    columns=_columns,
)
