"""The body of the training loop as lines of NumPy, for the Code panel and the exported script.

X is (m, n). The binary model has y (m,), w (n,) and a number b. Other models have one column for
each class in y, w and b. With counts or class weights, s (m,) has each row's weight, with mean 1.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

from lrviz.core.families import BINARY, OVR, SOFTMAX
from lrviz.training.problem import TrainingProblem

# The values that the Code panel can show beside a line. "slope" is ∂L/∂z.
Quantity = Literal[
    "batch",
    "z",
    "p",
    "loss",
    "p - y",
    "slope",
    "weighted slope",
    "dw",
    "db",
    "rate",
    "next w",
    "next b",
]


class Assignment(NamedTuple):
    target: str
    expression: str
    gives: Quantity | None = None

    def __str__(self) -> str:
        return f"{self.target} = {self.expression}"


_DECAY = Assignment("rate", "first_rate / (1 + decay * step)", "rate")


def has_decay(problem: TrainingProblem) -> bool:
    return bool(problem.settings.decay) and not problem.settings.is_second_order


def rate_line(problem: TrainingProblem, number: Callable[[float], str]) -> str:
    """Return the line that sets the learning rate before the loop."""
    rate, decay = map(number, map(float, (problem.settings.learning_rate, problem.settings.decay)))
    return f"first_rate, decay = {rate}, {decay}" if has_decay(problem) else f"rate = {rate}"


def has_row_weights(problem: TrainingProblem) -> bool:
    """Whether the code needs s. Batches are taken from single cases, so they need no counts."""
    has_counts = problem.objective.counts is not None and not problem.settings.points_per_step
    return has_counts or problem.class_weights is not None


def probability_expression(problem: TrainingProblem) -> str:
    return "softmax(z)" if problem.objective.family is SOFTMAX else "1 / (1 + np.exp(-z))"


def loss_expression(problem: TrainingProblem) -> str:
    """Return J in terms of z, p, y and w."""
    settings, losses = problem.settings, problem.objective.loss_form.code
    if problem.objective.family is OVR:
        losses = f"({losses}).sum(1)"
    mean = f"np.average({losses}, weights=s)" if has_row_weights(problem) else f"np.mean({losses})"
    if has_row_weights(problem) and settings.points_per_step:
        mean = f"np.mean(s * ({losses}))"  # The weights of one batch need not have mean 1.
    return f"{mean} + penalty(w)" if settings.is_penalised else mean


def _gradient_lines(problem: TrainingProblem) -> list[Assignment]:
    settings, is_binary = problem.settings, problem.objective.family is BINARY
    *first, last = problem.objective.loss_form.derivative_code
    lines = [Assignment("error", each, "p - y" if each == "p - y" else None) for each in first]
    lines.append(Assignment("error", last, "slope"))
    if has_row_weights(problem):
        weighted = "s * error" if is_binary else "s[:, None] * error"
        lines.append(Assignment("error", weighted, "weighted slope"))
    mean_error = "error.mean()" if is_binary else "error.mean(0)"
    return [
        *lines,
        Assignment("dw", "X.T @ error / len(X)" + (" + l2 * w" if settings.l2 else ""), "dw"),
        Assignment("db", mean_error if settings.bias else "0 * b", "db"),
    ]


def _update_lines(problem: TrainingProblem) -> list[Assignment]:
    code = problem.settings.update_code
    lines = [Assignment(*line) for line in code.lines]
    if problem.settings.l1 and not problem.settings.update_rule.l1_code:
        lines.append(Assignment("w", f"np.sign(w) * np.maximum(abs(w) - {code.step_size} * l1, 0)"))
    # Only the last line that assigns to a parameter gives its value at the next step.
    last_line = {name: i for i, line in enumerate(lines) for name in line.target.split(", ")}
    gives: dict[int, Quantity] = {last_line["w"]: "next w"}
    if lines[last_line["b"]].target == "b":
        gives[last_line["b"]] = "next b"
    return [line._replace(gives=gives.get(index)) for index, line in enumerate(lines)]


def loop_body(problem: TrainingProblem) -> list[Assignment]:
    arrays = "X, y, s" if has_row_weights(problem) else "X, y"
    batch = Assignment(arrays, "next(batches)", "batch")
    return [
        *([batch] if problem.settings.points_per_step else []),
        Assignment("z", "X @ w + b", "z"),
        Assignment("p", probability_expression(problem), "p"),
        Assignment("loss", loss_expression(problem), "loss"),
        *_gradient_lines(problem),
        *([_DECAY] if has_decay(problem) else []),
        *_update_lines(problem),
    ]
