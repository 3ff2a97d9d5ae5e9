"""Adam: each parameter's step is scaled by the size of its recent gradients."""

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.moves import Memory, Move, Optimizer, Slope

DECAYS, EPSILON = np.array([0.9, 0.999])[:, None, None], 1e-8


def adam(slope: Slope, memory: Memory | None, rate: float) -> Move:
    """w ← w − α·m̂ / (√v̂ + ε), where m̂ and v̂ are running means of g and g²."""
    before, age = memory or (0.0, 0)
    latest = np.stack([slope.gradient, slope.gradient**2])
    kept = Memory(DECAYS * before + (1 - DECAYS) * latest, age + 1)
    mean, mean_square = _means(kept)
    reach = rate / (np.sqrt(mean_square) + EPSILON)
    return Move(slope.parameters - reach * mean, reach, kept)


def _means(memory: Memory) -> Floats:
    """m̂ and v̂: the running means, corrected for having started from 0."""
    return memory.averages / (1 - DECAYS**memory.age)


def _columns(_before: Memory | None, after: Memory) -> dict[str, Floats]:
    mean, mean_square = _means(after)
    return {"𝑚\u0302": mean, "√𝑣\u0302": np.sqrt(mean_square)}


OPTIMIZER = Optimizer("Adam", adam, "𝑤 ← 𝑤 − 𝛼𝑚\u0302 / (√𝑣\u0302 + 𝜀)", 2, _columns)
