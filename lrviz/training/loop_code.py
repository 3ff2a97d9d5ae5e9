"""The body of the training loop as lines of NumPy, for the Code panel and the exported script.

X is (m, n). The binary model has y (m,), w (n,) and a number b. Other models have one column for
each class in y, w and b. With counts or class weights, s (m,) has each row's weight, with mean 1.
"""

from typing import NamedTuple

from lrviz.core.families import BINARY, SOFTMAX
from lrviz.core.losses import MSE
from lrviz.training.problem import TrainingProblem

_STACK = "np.concatenate([dw, [db]])"
_MOVE = "w, b", "w - move[:-1], b - move[-1]"
# The lines of each optimizer, as pairs of a target and an expression.
UPDATES = {
    "momentum": [("g", _STACK), ("v", "0.9 * v + g"), ("move", "rate * v"), _MOVE],
    "adam": [
        ("g, t", f"{_STACK}, t + 1"),
        ("m", "0.9 * m + 0.1 * g"),
        ("v", "0.999 * v + 0.001 * g**2"),
        ("size", "rate / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)"),
        ("move", "size * m / (1 - 0.9**t)"),
        _MOVE,
    ],
    "newton": [("g", _STACK), ("move", "line_search(solve(hessian(p), g), g)"), _MOVE],
}
DESCENT = "gd", "sgd", "minibatch"
# How far a gradient of 1 moves a weight, which the L1 step needs. For momentum: rate / (1 - 0.9).
_STEP_SIZES = {"momentum": "10 * rate", "adam": "size[:-1]"}


class Assignment(NamedTuple):
    """One line of code."""

    target: str
    expression: str

    def __str__(self) -> str:
        return f"{self.target} = {self.expression}"


def has_loop_code(problem: TrainingProblem) -> bool:
    return problem.settings.optimizer in (*DESCENT, *UPDATES)


def has_row_weights(problem: TrainingProblem) -> bool:
    """Whether the code needs s. Batches are taken from single cases, so they need no counts."""
    has_counts = problem.objective.counts is not None and not problem.settings.points_per_step
    return has_counts or problem.settings.class_weight is not None


def loss_expression(problem: TrainingProblem) -> str:
    """Return J in terms of z, p, y and w."""
    settings, family = problem.settings, problem.objective.family
    losses = "(p - y) ** 2" if settings.loss == MSE else "np.logaddexp(0, z) - y * z"
    if family is SOFTMAX and settings.loss != MSE:
        losses = "-np.log((y * p).sum(1))"
    elif family is not BINARY:
        losses = f"({losses}).sum(1)"
    mean = f"np.average({losses}, weights=s)" if has_row_weights(problem) else f"np.mean({losses})"
    if has_row_weights(problem) and settings.points_per_step:
        mean = f"np.mean(s * ({losses}))"  # The weights of one batch need not have mean 1.
    return f"{mean} + penalty(w)" if settings.is_penalised else mean


def _error_lines(problem: TrainingProblem) -> list[tuple[str, str]]:
    family, lines = problem.objective.family, [("error", "p - y")]
    if problem.settings.loss == MSE and family is SOFTMAX:
        lines.append(("error", "2 * p * (error - (p * error).sum(1)[:, None])"))
    elif problem.settings.loss == MSE:
        lines.append(("error", "2 * error * p * (1 - p)"))
    if has_row_weights(problem):
        lines.append(("error", "s * error" if family is BINARY else "s[:, None] * error"))
    return lines


def loop_body(problem: TrainingProblem) -> list[Assignment]:
    settings, family = problem.settings, problem.objective.family
    lines = []
    if settings.points_per_step:
        lines.append(("X, y, s" if has_row_weights(problem) else "X, y", "next(batches)"))
    lines += [
        ("z", "X @ w + b"),
        ("p", "softmax(z)" if family is SOFTMAX else "1 / (1 + np.exp(-z))"),
        ("loss", loss_expression(problem)),
        *_error_lines(problem),
        ("dw", "X.T @ error / len(X)" + (" + l2 * w" if settings.l2 else "")),
        (
            "db",
            ("error.mean()" if family is BINARY else "error.mean(0)") if settings.bias else "0 * b",
        ),
    ]
    if settings.optimizer in DESCENT:
        lines += [("w", "w - rate * dw"), ("b", "b - rate * db")]
    else:
        lines += UPDATES[settings.optimizer]
    if settings.l1:
        size = _STEP_SIZES.get(settings.optimizer, "rate")
        lines.append(("w", f"np.sign(w) * np.maximum(abs(w) - {size} * l1, 0)"))
    return [Assignment(*line) for line in lines]
