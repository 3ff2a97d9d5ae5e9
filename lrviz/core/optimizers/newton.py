"""Newton's method: w ← w − H⁻¹·∂J/∂w, shortened when the full step would not lower the loss."""

import numpy as np

from lrviz.core.optimizers.base import (
    STACKED_GRADIENT,
    STACKED_MOVE,
    Evaluation,
    Optimizer,
    OptimizerState,
    Update,
    UpdateCode,
)
from lrviz.core.optimizers.hessian import solve_hessian

HALVINGS = 30
# A step must achieve this fraction of the decrease that the gradient predicts (Armijo's rule).
SUFFICIENT = 1e-4
# Relative sizes below this are rounding error.
NOISE = 1e-14
# With very large weights, the loss itself is not more accurate than this.
UNMEASURABLE = 1e-9
# Terms that agree to this relative accuracy are collinear. Weights that told them apart would be
# so large that the scores lost most of their digits.
COLLINEAR = 1e-10


def _is_flat(evaluation: Evaluation) -> bool:
    """Whether the gradient is only rounding error. The limit is lower for small terms."""
    gradient = np.abs(evaluation.gradient)
    if gradient.max() > NOISE:
        return False
    return bool((gradient <= NOISE * evaluation.objective.largest_inputs).all())


def newton(evaluation: Evaluation, _state: OptimizerState | None, _learning_rate: float) -> Update:
    objective, parameters, value, gradient = evaluation
    if _is_flat(evaluation):
        return Update(parameters)
    direction = solve_hessian(objective, parameters, gradient, objective.inputs, COLLINEAR)
    expected = float((gradient * direction).sum())
    best, best_value = parameters, value
    for length in 0.5 ** np.arange(HALVINGS):
        trial = parameters - length * direction
        trial_value, trial_gradient = objective.value_and_gradient(trial)
        is_lower = trial_value <= value * (1 + NOISE) - SUFFICIENT * length * expected
        # Near the optimum, rounding can hide the decrease. The gradient still shows the progress.
        is_flatter = abs(trial_gradient).max() < abs(gradient).max() / 2
        if is_flatter and length == 1 and is_lower:
            return Update(trial)
        if is_lower or (is_flatter and expected < UNMEASURABLE):
            best, best_value = trial, trial_value
            break
    # Saturated probabilities give the loss no curvature. Halving the weights restores it.
    if best_value > 0.99 * value:
        halved_value, _ = objective.value_and_gradient(parameters / 2)
        if halved_value < best_value * (1 - NOISE):
            return Update(parameters / 2)
    return Update(best)


_FUNCTIONS = '''\
def solve(H, g):
    """Solve H @ move = g. H can be singular, and its rows can differ greatly in size."""
    sizes = np.sqrt(H.diagonal().reshape(len(g), -1).max(axis=1)).repeat(g.size // len(g))
    sizes[sizes == 0] = 1
    inverse = np.linalg.pinv(H / sizes / sizes[:, None], 1e-13, hermitian=True)
    return (inverse @ (g.ravel() / sizes) / sizes).reshape(g.shape)


def line_search(move, g):
    """Halve the move until the loss falls enough. Halve the weights if that is better still."""
    for length in [*0.5 ** np.arange(30), 0]:
        reached = loss_at(w - length * move[:-1], b - length * move[-1])
        if reached <= loss * (1 + 1e-14) - 1e-4 * length * (g * move).sum():
            break
    if reached > 0.99 * loss and loss_at(w / 2, b / 2) < reached * (1 - 1e-14):
        return np.concatenate([w, [b]]) / 2
    return length * move
'''
OPTIMIZER = Optimizer(
    title="Newton",
    about="Newton's method also uses second derivatives, and reaches the exact fit in a few steps",
    update=newton,
    rule="𝐰 ← 𝐰 − 𝐻^{−1}𝐠",
    code=UpdateCode(
        (("g", STACKED_GRADIENT), ("move", "line_search(solve(hessian(p), g), g)"), STACKED_MOVE),
        step_size="0",
        functions=_FUNCTIONS,
    ),
    is_second_order=True,
)
