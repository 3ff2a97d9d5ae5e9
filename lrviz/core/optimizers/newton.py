"""Newton's method: w ← w − H⁻¹·∂J/∂w, shortened when the full step would not lower the loss."""

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.moves import Memory, Move, Optimizer, Slope

HALVINGS = 30
# The share of the decrease that the gradient promises which a step must deliver.
SUFFICIENT = 1e-4
# Relative sizes below this are rounding error.
NOISE = 1e-14


def newton_direction(hessian: Floats, gradient: Floats) -> Floats:
    """H⁻¹·∂J/∂w. Where H is singular, the shortest solution, which leaves flat directions alone."""
    rows, columns = gradient.shape
    # Without this rescaling, a feature in small units would look like a flat direction.
    curvature = np.diag(hessian).reshape(rows, columns).max(axis=0)
    unit = np.tile(np.where(curvature > 1e-250, curvature, 1.0) ** -0.5, rows)
    scaled = unit[:, None] * hessian * unit
    inverse = np.linalg.pinv(scaled, rcond=10 * NOISE, hermitian=True)
    return (unit * (inverse @ (unit * gradient.ravel()))).reshape(rows, columns)


def newton(slope: Slope, _memory: Memory | None, _learning_rate: float) -> Move:
    objective, parameters, value, gradient = slope
    if np.abs(gradient).max() <= NOISE:
        return Move(parameters)
    direction = newton_direction(objective.hessian(parameters), gradient)
    promised = float((gradient * direction).sum())

    best, best_value = parameters, value
    for length in 0.5 ** np.arange(HALVINGS):
        trial = parameters - length * direction
        trial_value, _ = objective.value_and_gradient(trial)
        if trial_value <= value * (1 + NOISE) - SUFFICIENT * length * promised:
            best, best_value = trial, trial_value
            break

    # Saturated probabilities have no curvature to steer by. Smaller weights bring it back.
    if best_value > 0.99 * value:
        halved_value, _ = objective.value_and_gradient(parameters / 2)
        if halved_value < best_value * (1 - NOISE):
            return Move(parameters / 2)
    return Move(best)


OPTIMIZER = Optimizer("Newton", newton, "𝐰 ← 𝐰 − 𝐻^{−1}𝐠", is_exact=True)
