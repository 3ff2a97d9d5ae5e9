"""The squared error of the probabilities."""

import numpy as np

from lrviz.core.arrays import Flags, Floats
from lrviz.core.links import sigmoid, softmax
from lrviz.core.locale import N_
from lrviz.core.losses.base import Loss, LossForm


def with_sigmoid(z: Floats, y: Flags) -> tuple[Floats, Floats]:
    """L = (ŷ − y)², and ∂L/∂z = 2(ŷ − y)·ŷ(1 − ŷ)."""
    predicted, rest = sigmoid(z), sigmoid(-z)
    error = np.where(y, -rest, predicted)
    return error**2, 2 * error * predicted * rest


def with_softmax(z: Floats, y: Flags) -> tuple[Floats, Floats]:
    """L = Σₖ eₖ² with eₖ = P(k|x) − 1[y = k], and ∂L/∂zₖ = 2Pₖ(eₖ − Σⱼ Pⱼeⱼ)."""
    predicted = softmax(z)
    error = predicted - y
    return error**2, 2 * predicted * (error - (predicted * error).sum(axis=0))


LOSS = Loss(
    title="MSE",
    noun=N_("squared error"),
    about="Mean squared error, (ŷ − y)². Through a sigmoid it is not convex",
    is_convex=False,
    is_cross_entropy=False,
    reaches_zero=False,
    sigmoid=LossForm(
        with_sigmoid,
        formula="(𝑦\u0302 − 𝑦)^{2}",
        code="(p - y) ** 2",
        derivative_code=("p - y", "2 * error * p * (1 - p)"),
    ),
    softmax=LossForm(
        with_softmax,
        formula="Σ_{𝑘} (𝑦\u0302_{𝑘} − 𝑦_{𝑘})^{2}",
        code="((p - y) ** 2).sum(1)",
        derivative_code=("p - y", "2 * p * (error - (p * error).sum(1)[:, None])"),
    ),
)
