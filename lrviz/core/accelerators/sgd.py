"""SGD on one point after another, for cross-entropy.

These are the steps of `gradient_descent_step`. On a single point, the overhead of each NumPy call
exceeds the arithmetic. So two weights a row use Python's own floats, and more use a few calls.
"""

from math import exp, log, log1p

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.core.families import SOFTMAX
from lrviz.core.objective import Objective

# w₁, w₂ and b.
Row = tuple[float, float, float]
# x₁, x₂ and the label.
Point = tuple[float, float, int]


def supports(objective: Objective) -> bool:
    return objective.loss.is_cross_entropy and not objective.l1 and objective.sample_weight is None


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


def _point_errors(z: list[float], y: list[bool], is_softmax: bool) -> tuple[float, list[float]]:
    """Return one point's loss, and ŷ − y for each row."""
    if is_softmax:
        top = max(z)
        powers = [exp(score - top) for score in z]
        total, own = sum(powers), y.index(True)
        errors = [power / total for power in powers]
        errors[own] -= 1
        return log(total) - (z[own] - top), errors
    loss, errors = 0.0, []
    for score, target in zip(z, y, strict=True):
        small = exp(-abs(score))
        is_wrong = score < 0 if target else score >= 0
        loss += log1p(small) + (abs(score) if is_wrong else 0.0)
        errors.append((small if score < 0 else 1.0) / (1.0 + small) - target)
    return loss, errors


def _steps_on_many_terms(
    objective: Objective, parameters: Floats, rows: Ints, rate: float
) -> tuple[Floats, list[float]]:
    inputs = np.ascontiguousarray(objective.inputs.take(rows, axis=1).T)
    targets = objective.targets.take(rows, axis=1).T.tolist()
    moves, l2 = rate * inputs[:, None], np.full(parameters.shape, float(objective.l2))
    moves[..., -1] *= objective.has_bias
    l2[:, -1] = 0
    decay, parameters, losses = 1 - rate * l2, parameters.copy(), []
    for x, y, move in zip(inputs, targets, moves, strict=True):
        loss, errors = _point_errors(parameters.dot(x).tolist(), y, objective.family is SOFTMAX)
        if objective.l2:
            loss += 0.5 * float(np.vdot(l2 * parameters, parameters))
            parameters *= decay
        parameters -= np.array(errors)[:, None].dot(move)
        losses.append(loss)
    return parameters, losses


def sgd_steps(
    objective: Objective, parameters: Floats, order: Ints, rate: float
) -> tuple[Floats, list[float]]:
    """Take a step on each point. Return the parameters, and each point's J before its step."""
    order = objective.points_of(order)
    if parameters.shape[1] > 3:
        return _steps_on_many_terms(objective, parameters, order, rate)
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
