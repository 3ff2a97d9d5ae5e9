"""Newton's method: w ← w − H⁻¹·∂J/∂w, shortened when the full step would not lower the loss.

With L1 it is the proximal Newton method, whose step leads to the minimum of the same quadratic
approximation plus the penalty.
"""

import numpy as np

from lrviz.core.locale import N_
from lrviz.core.optimizers.base import (
    STACKED_GRADIENT,
    STACKED_MOVE,
    Evaluation,
    Optimizer,
    OptimizerState,
    Update,
    UpdateCode,
)
from lrviz.core.solver.hessian import COLLINEAR, newton_move
from lrviz.core.solver.search import SUFFICIENT, expected_decrease

# Where misclassified points have saturated, a full step can be 10¹⁸ times too long.
HALVINGS = 70
# Relative sizes below this are rounding error.
NOISE = 1e-14
# With very large weights, the loss itself is not more accurate than this.
UNMEASURABLE = 1e-9


def newton(evaluation: Evaluation, _state: OptimizerState | None, _learning_rate: float) -> Update:
    objective, parameters, value, gradient = evaluation
    slopes = np.abs(objective.subgradient(parameters, gradient))
    if (slopes <= NOISE * np.minimum(objective.largest_inputs, 1)).all():
        return Update(parameters)
    direction = newton_move(objective, parameters, gradient, objective.inputs, COLLINEAR)
    expected = float(expected_decrease(objective, parameters, gradient, direction))
    best, best_value = parameters, value
    for length in 0.5 ** np.arange(HALVINGS):
        trial = parameters - length * direction
        if np.array_equal(trial, parameters):
            break
        trial_value, trial_gradient = objective.value_and_gradient(trial)
        is_lower = trial_value <= value * (1 + NOISE) - SUFFICIENT * length * expected
        # Near the optimum, rounding can hide the decrease. The gradient still shows the progress.
        is_flatter = objective.max_abs_gradient(trial, trial_gradient) < slopes.max() / 2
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


_SOLVE = '''\
def solve(H, g):
    """Solve H @ move = g. H can be singular, and its rows can differ greatly in size."""
    sizes = np.sqrt(H.diagonal().reshape(len(g), -1).max(axis=1)).repeat(g.size // len(g))
    sizes[sizes == 0] = 1
    inverse = np.linalg.pinv(H / sizes / sizes[:, None], 1e-13, hermitian=True)
    return (inverse @ (g.ravel() / sizes) / sizes).reshape(g.shape)
'''
_SOLVE_WITH_L1 = '''\
def solve_l1(H, g):
    """Minimise the quadratic approximation of the loss plus L1, one parameter at a time."""
    old = np.concatenate([w, [b]]).ravel()
    new, strength = old.copy(), l1 * (np.arange(len(old)) < w.size)
    for _ in range(100_000):
        before = new.copy()
        for j in np.flatnonzero(H.diagonal()):
            best = new[j] - (g.flat[j] + H[j] @ (new - old)) / H[j, j]
            new[j] = np.sign(best) * max(abs(best) - strength[j] / H[j, j], 0)
        if abs(new - before).max() < 1e-13:
            break
    move = (old - new).reshape(g.shape)
    if np.size(b) > 1 and np.allclose(H[-b.size :].sum(0), 0):
        move[-1] -= move[-1].mean()  # Adding one number to all biases changes nothing.
    return move
'''
_LINE_SEARCH = '''

def line_search(move, g):
    """Halve the move until the loss falls enough. Halve the weights if that is better still."""
    expected = (g * move).sum() + l1 * (abs(w) - abs(w - move[:-1])).sum()
    for length in [*0.5 ** np.arange(70), 0]:
        reached = loss_at(w - length * move[:-1], b - length * move[-1])
        if reached <= loss * (1 + 1e-14) - 1e-4 * length * expected:
            break
    if reached > 0.99 * loss and loss_at(w / 2, b / 2) < reached * (1 - 1e-14):
        return np.concatenate([w, [b]]) / 2
    return length * move
'''


def _code(solver: str, definition: str) -> UpdateCode:
    move = f"line_search({solver}(hessian(p), g), g)"
    lines = ("g", STACKED_GRADIENT), ("move", move), STACKED_MOVE
    return UpdateCode(lines, step_size="0", functions=definition + _LINE_SEARCH)


OPTIMIZER = Optimizer(
    title=N_("Newton"),
    about="Newton's method also uses second derivatives, and reaches the exact fit in a few steps",
    update=newton,
    rule="𝐰 ← 𝐰 − 𝐻^{−1}𝐠",
    code=_code("solve", _SOLVE),
    l1_code=_code("solve_l1", _SOLVE_WITH_L1),
    is_second_order=True,
)
