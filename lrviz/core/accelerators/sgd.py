"""SGD on one point after another.

These are the steps of `gradient_descent_step`. On a single point, the overhead of each NumPy call
exceeds the arithmetic. So two weights a row use Python's own floats, and more use a few calls.
"""

from collections.abc import Callable
from math import exp, log, log1p
from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.core.families import SOFTMAX
from lrviz.core.losses import cross_entropy, mse
from lrviz.core.losses.base import Loss
from lrviz.core.objective import Objective

# w₁, w₂ and b.
Row = tuple[float, float, float]
# x₁, x₂, the label, the point's weight in the loss, and the learning rate of its step.
Point = tuple[float, float, int, float, float]
# Each gives one point's loss and ∂L/∂z: from a score and y, or from all scores and the class.
SigmoidLoss = Callable[[float, int], tuple[float, float]]
SoftmaxLoss = Callable[[list[float], int], tuple[float, list[float]]]


def _sigmoid_cross_entropy(z: float, y: int) -> tuple[float, float]:
    if z < 0:
        small = exp(z)
        return log1p(small) - z * y, small / (1.0 + small) - y
    small = exp(-z)
    return log1p(small) + (0.0 if y else z), 1.0 / (1.0 + small) - y


def _sigmoid_mse(z: float, y: int) -> tuple[float, float]:
    small = exp(-abs(z))
    high, low = 1.0 / (1.0 + small), small / (1.0 + small)
    predicted, rest = (low, high) if z < 0 else (high, low)
    error = -rest if y else predicted
    return error * error, 2.0 * error * predicted * rest


def _softmax_cross_entropy(z: list[float], own: int) -> tuple[float, list[float]]:
    top = max(z)
    powers = [exp(score - top) for score in z]
    total = sum(powers)
    errors = [power / total for power in powers]
    errors[own] -= 1.0
    return log(total) - (z[own] - top), errors


def _softmax_mse(z: list[float], own: int) -> tuple[float, list[float]]:
    top = max(z)
    powers = [exp(score - top) for score in z]
    total = sum(powers)
    predicted = [power / total for power in powers]
    mean_error = sum([p * p for p in predicted]) - predicted[own]
    slopes = [2.0 * p * (p - mean_error) for p in predicted]
    slopes[own] -= 2.0 * predicted[own]
    predicted[own] -= 1.0
    return sum([error * error for error in predicted]), slopes


# Any other loss takes the general step, which is slower.
_POINT_LOSSES: dict[Loss, tuple[SigmoidLoss, SoftmaxLoss]] = {
    cross_entropy.LOSS: (_sigmoid_cross_entropy, _softmax_cross_entropy),
    mse.LOSS: (_sigmoid_mse, _softmax_mse),
}


def supports(objective: Objective) -> bool:
    return objective.loss in _POINT_LOSSES


class _Model(NamedTuple):
    """`bias` is 1, or 0 for a model with no bias."""

    bias: float
    l1: float
    l2: float


def _sigmoid_steps(
    row: Row, points: list[Point], point_loss: SigmoidLoss, model: _Model
) -> tuple[Row, list[float]]:
    (w1, w2, b), (bias, l1, l2), losses = row, model, []
    for x1, x2, y, weight, rate in points:
        loss, slope = point_loss(w1 * x1 + w2 * x2 + b, y)
        loss, slope = weight * loss, weight * slope
        if l1 or l2:
            loss += l1 * (abs(w1) + abs(w2)) + 0.5 * l2 * w1 * w1 + 0.5 * l2 * w2 * w2
        losses.append(loss)
        w1 -= rate * (slope * x1 + l2 * w1)
        w2 -= rate * (slope * x2 + l2 * w2)
        b -= bias * rate * slope
        if l1:
            t = rate * l1
            w1 -= t if w1 > t else -t if w1 < -t else w1
            w2 -= t if w2 > t else -t if w2 < -t else w2
    return (w1, w2, b), losses


def _softmax_steps(
    rows: list[Row], points: list[Point], point_loss: SoftmaxLoss, model: _Model
) -> tuple[list[Row], list[float]]:
    (bias, l1, l2), losses = model, []
    for x1, x2, y, weight, rate in points:
        loss, slopes = point_loss([w1 * x1 + w2 * x2 + b for w1, w2, b in rows], y)
        loss *= weight
        for k, (w1, w2, b) in enumerate(rows):
            slope = weight * slopes[k]
            if l1 or l2:
                loss += l1 * (abs(w1) + abs(w2)) + 0.5 * l2 * w1 * w1 + 0.5 * l2 * w2 * w2
            w1 -= rate * (slope * x1 + l2 * w1)
            w2 -= rate * (slope * x2 + l2 * w2)
            if l1:
                t = rate * l1
                w1 -= t if w1 > t else -t if w1 < -t else w1
                w2 -= t if w2 > t else -t if w2 < -t else w2
            rows[k] = w1, w2, b - bias * rate * slope
        losses.append(loss)
    return rows, losses


def _steps_on_many_terms(
    objective: Objective, parameters: Floats, rows: Ints, weights: Floats, rates: list[float]
) -> tuple[Floats, list[float]]:
    inputs = np.ascontiguousarray(objective.inputs.take(rows, axis=1).T)
    targets = objective.targets.take(rows, axis=1).T.tolist()
    moves = ((weights * rates)[:, None] * inputs)[:, None]
    moves[..., -1] *= objective.has_bias
    # For each step: the share of a weight that L2 keeps, and the distance that L1 takes away.
    sizes = np.multiply.outer(rates, objective.is_weight)
    if len(parameters) == 1:
        sizes = sizes[:, None]  # Arrays of one shape are quicker than broadcasting.
    kept, high = 1 - objective.l2 * sizes, objective.l1 * sizes
    low, (sigmoid_loss, softmax_loss) = -high, _POINT_LOSSES[objective.loss]
    # The penalties are computed afterwards, for all steps at once.
    before, losses = [], []
    for step, (x, y, move) in enumerate(zip(inputs, targets, moves, strict=True)):
        before.append(parameters)
        z = parameters.dot(x).tolist()
        if objective.family is SOFTMAX:
            loss, slopes = softmax_loss(z, y.index(True))
        else:
            loss, slopes = 0.0, []
            for row_loss, slope in map(sigmoid_loss, z, y):
                loss += row_loss
                slopes.append(slope)
        losses.append(loss)
        shrunk = parameters * kept[step] if objective.l2 else parameters
        parameters = shrunk - np.array(slopes)[:, None].dot(move)
        if objective.l1:
            parameters -= np.minimum(np.maximum(parameters, low[step]), high[step])
    penalties = objective.penalty(np.array(before)) if objective.l1 or objective.l2 else 0.0
    return parameters, (weights * losses + penalties).tolist()


def sgd_steps(
    objective: Objective, parameters: Floats, order: Ints, rates: list[float]
) -> tuple[Floats, list[float]]:
    """Take a step on each point. Return the parameters, and each point's J before its step."""
    order, weights = objective.points_of(order), np.ones(len(order))
    if objective.sample_weight is not None:
        weights = objective.sample_weight[order] * (objective.case_count / objective.mean.total)
    if parameters.shape[1] > 3:
        return _steps_on_many_terms(objective, parameters, order, weights, rates)
    x1, x2, *_ = objective.inputs.take(order, axis=1).tolist()
    targets = objective.targets.take(order, axis=1)
    has_two_weights = parameters.shape[1] == 3
    # With one feature, x₂ and w₂ are 0 throughout.
    x2 = x2 if has_two_weights else [0.0] * len(order)
    rows = [(row[0], row[1] if has_two_weights else 0.0, row[-1]) for row in parameters.tolist()]
    model = _Model(float(objective.has_bias), float(objective.l1), float(objective.l2))
    sigmoid_loss, softmax_loss = _POINT_LOSSES[objective.loss]

    def points(labels: list[int]) -> list[Point]:
        return list(zip(x1, x2, labels, weights.tolist(), rates, strict=True))

    if objective.family is SOFTMAX:
        labels = targets.argmax(axis=0).tolist()
        rows, losses = _softmax_steps(rows, points(labels), softmax_loss, model)
    else:
        models = [
            _sigmoid_steps(row, points(y), sigmoid_loss, model)
            for row, y in zip(rows, targets.tolist(), strict=True)
        ]
        rows = [row for row, _ in models]
        losses = list(map(sum, zip(*(own for _, own in models), strict=True)))
    return np.array(rows if has_two_weights else [(w1, b) for w1, _, b in rows]), losses
