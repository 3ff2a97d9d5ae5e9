"""Descent with momentum: a velocity that gradients add to."""

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.moves import Memory, Move, Optimizer, Slope

MOMENTUM = 0.9


def momentum(slope: Slope, memory: Memory | None, rate: float) -> Move:
    """v ← 0.9·v + g, then w ← w − α·v."""
    before, age = memory or (0.0, 0)
    velocity = MOMENTUM * before + slope.gradient[None]
    moved = slope.parameters - rate * velocity[0]
    return Move(moved, rate / (1 - MOMENTUM), Memory(velocity, age + 1))


def _columns(before: Memory | None, after: Memory) -> dict[str, Floats]:
    new = after.averages[0]
    return {"old 𝑣": before.averages[0] if before else np.zeros_like(new), "new 𝑣": new}


OPTIMIZER = Optimizer("Momentum", momentum, "𝑣 ← 0.9𝑣 + 𝑔,  𝑤 ← 𝑤 − 𝛼𝑣", 1, _columns)
