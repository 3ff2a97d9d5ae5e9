"""SGD on one point after another, for cross-entropy and at most two weights a row.

These are the steps of `gradient_descent_step`, in Python's own floats. On a single point they are
many times faster than NumPy, where the overhead of each call exceeds the arithmetic.
"""

from math import exp, log, log1p

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.core.families import SOFTMAX
from lrviz.core.losses import CROSS_ENTROPY
from lrviz.core.objective import Objective

# w₁, w₂ and b.
Row = tuple[float, float, float]
# x₁, x₂ and the label.
Point = tuple[float, float, int]


def supports(objective: Objective) -> bool:
    is_plain = objective.loss == CROSS_ENTROPY and not objective.l1
    return is_plain and objective.sample_weight is None and len(objective.inputs) <= 3


def _sigmoid_steps(
    row: Row, points: list[Point], rate: float, bias_rate: float, l2: float
) -> tuple[Row, list[float]]:
    w1, w2, b = row
    losses = []
    for x1, x2, y in points:
        z = w1 * x1 + w2 * x2 + b
        small = exp(-abs(z))
        is_wrong = z < 0 if y else z >= 0
        loss = log1p(small) + (abs(z) if is_wrong else 0.0)
        losses.append(loss + 0.5 * l2 * w1 * w1 + 0.5 * l2 * w2 * w2)
        error = (small if z < 0 else 1.0) / (1.0 + small) - y
        w1 -= rate * (error * x1 + l2 * w1)
        w2 -= rate * (error * x2 + l2 * w2)
        b -= bias_rate * error
    return (w1, w2, b), losses


def _softmax_steps(
    rows: list[Row], points: list[Point], rate: float, bias_rate: float, l2: float
) -> tuple[list[Row], list[float]]:
    losses = []
    for x1, x2, y in points:
        z = [w1 * x1 + w2 * x2 + b for w1, w2, b in rows]
        top = max(z)
        powers = [exp(score - top) for score in z]
        total = sum(powers)
        penalty = 0.0
        if l2:
            penalty = sum([0.5 * l2 * w1 * w1 + 0.5 * l2 * w2 * w2 for w1, w2, _ in rows])
        losses.append(log(total) - (z[y] - top) + penalty)
        for k, (w1, w2, b) in enumerate(rows):
            error = powers[k] / total - (k == y)
            rows[k] = (
                w1 - rate * (error * x1 + l2 * w1),
                w2 - rate * (error * x2 + l2 * w2),
                b - bias_rate * error,
            )
    return rows, losses


def sgd_steps(
    objective: Objective, parameters: Floats, order: Ints, rate: float
) -> tuple[Floats, list[float]]:
    """Take a step on each point. Return the parameters, and each point's J before its step."""
    order = objective.points_of(order)
    x1, x2, *_ = objective.inputs.take(order, axis=1).tolist()
    targets = objective.targets.take(order, axis=1)
    has_two_weights = parameters.shape[1] == 3
    # With one feature, x₂ and w₂ are 0 throughout.
    x2 = x2 if has_two_weights else [0.0] * len(order)
    rows = [(row[0], row[1] if has_two_weights else 0.0, row[-1]) for row in parameters.tolist()]
    bias_rate = float(rate) if objective.has_bias else 0.0
    rates = float(rate), bias_rate, float(objective.l2)

    if objective.family is SOFTMAX:
        points = list(zip(x1, x2, targets.argmax(axis=0).tolist(), strict=True))
        rows, losses = _softmax_steps(rows, points, *rates)
    else:
        models = [
            _sigmoid_steps(row, list(zip(x1, x2, y, strict=True)), *rates)
            for row, y in zip(rows, targets.tolist(), strict=True)
        ]
        rows = [row for row, _ in models]
        losses = list(map(sum, zip(*(own for _, own in models), strict=True)))
    return np.array(rows if has_two_weights else [(w1, b) for w1, _, b in rows]), losses
