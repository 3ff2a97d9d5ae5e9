"""Gradient descent on all the points at once."""

from lrviz.core.optimizers.base import Evaluation, Optimizer, OptimizerState, Update


def descend(evaluation: Evaluation, _state: OptimizerState | None, rate: float) -> Update:
    """w ← w − α·g, where g = ∂J/∂w, and the same for b."""
    return Update(evaluation.parameters - rate * evaluation.gradient, rate)


OPTIMIZER = Optimizer("Batch GD", descend, "𝑤 ← 𝑤 − 𝛼𝑔")
