"""The optimizers, and which points each looks at."""

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.moves import Memory, Move, Optimizer, Slope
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


def _velocities(before: Memory | None, after: Memory) -> dict[str, Floats]:
    new = after.averages[0]
    return {"old 𝑣": before.averages[0] if before else np.zeros_like(new), "new 𝑣": new}


def _adam_columns(_before: Memory | None, after: Memory) -> dict[str, Floats]:
    mean, mean_square = adam_means(after)
    return {"𝑚\u0302": mean, "√𝑣\u0302": np.sqrt(mean_square)}


DESCENT = "𝑤 ← 𝑤 − 𝛼𝑔"
OPTIMIZERS = {
    "gd": Optimizer("Batch GD", descend, DESCENT),
    "sgd": Optimizer("SGD", descend, DESCENT, takes="one"),
    "minibatch": Optimizer("Mini-batch", descend, DESCENT, takes="batch"),
    "momentum": Optimizer("Momentum", momentum, "𝑣 ← 0.9𝑣 + 𝑔,  𝑤 ← 𝑤 − 𝛼𝑣", 1, _velocities),
    "adam": Optimizer("Adam", adam, "𝑤 ← 𝑤 − 𝛼𝑚\u0302 / (√𝑣\u0302 + 𝜀)", 2, _adam_columns),
    "newton": Optimizer("Newton", newton, "𝐰 ← 𝐰 − 𝐻^{−1}𝐠", is_exact=True),
}
