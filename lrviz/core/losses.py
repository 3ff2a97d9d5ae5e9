"""Loss functions, which return each point's loss and its derivative with respect to the scores.

Scores z and 0/1 targets y are both (R, m). Losses are (R, m) or (1, m), to be summed over rows.
Cross-entropy is computed from z, never from a rounded probability.
"""

from collections.abc import Callable

import numpy as np

from lrviz.core.arrays import Flags, Floats
from lrviz.core.links import sigmoid, softmax

CROSS_ENTROPY, MSE = LOSSES = "cross-entropy", "mse"
Loss = Callable[[Floats, Flags], tuple[Floats, Floats]]


def sigmoid_cross_entropy(z: Floats, y: Flags) -> tuple[Floats, Floats]:
    """L = −[y ln ŷ + (1 − y) ln(1 − ŷ)] = softplus(∓z), and ∂L/∂z = ŷ − y."""
    # These are `softplus` and `sigmoid`, sharing one exponential to halve the time.
    small = np.exp(-np.abs(z))
    loss = np.maximum((1.0 - 2.0 * y) * z, 0.0) + np.log1p(small)
    return loss, np.maximum(small, z >= 0) / (1.0 + small) - y


def softmax_cross_entropy(z: Floats, y: Flags) -> tuple[Floats, Floats]:
    """L = −ln P(y|x), and ∂L/∂zₖ = P(k|x) − 1[y = k]."""
    z = z - z.max(axis=0)  # Changes no probability, and keeps exp from overflowing.
    powers = np.exp(z)
    total = powers.sum(axis=0, keepdims=True)
    loss = np.log(total) - (y * z).sum(axis=0)
    powers /= total  # In place, which is faster: first P(k|x), and then the error.
    powers -= y
    return loss, powers


def sigmoid_squared_error(z: Floats, y: Flags) -> tuple[Floats, Floats]:
    """L = (ŷ − y)², and ∂L/∂z = 2(ŷ − y)·ŷ(1 − ŷ)."""
    predicted, rest = sigmoid(z), sigmoid(-z)
    error = np.where(y, -rest, predicted)
    return error**2, 2 * error * predicted * rest


def softmax_squared_error(z: Floats, y: Flags) -> tuple[Floats, Floats]:
    """L = Σₖ eₖ² with eₖ = P(k|x) − 1[y = k], and ∂L/∂zₖ = 2Pₖ(eₖ − Σⱼ Pⱼeⱼ)."""
    predicted = softmax(z)
    error = predicted - y
    return error**2, 2 * predicted * (error - (predicted * error).sum(axis=0))
