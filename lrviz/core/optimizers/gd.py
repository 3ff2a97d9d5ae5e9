"""Gradient descent on all the points at once."""

from lrviz.core.moves import Memory, Move, Optimizer, Slope


def descend(slope: Slope, _memory: Memory | None, rate: float) -> Move:
    """w ← w − α·g, where g = ∂J/∂w, and the same for b."""
    return Move(slope.parameters - rate * slope.gradient, rate)


OPTIMIZER = Optimizer("Batch GD", descend, "𝑤 ← 𝑤 − 𝛼𝑔")
