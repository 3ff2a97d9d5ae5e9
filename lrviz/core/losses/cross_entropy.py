"""Cross-entropy. It is computed from the scores, never from a rounded probability."""

import numpy as np

from lrviz.core.arrays import Flags, Floats
from lrviz.core.locale import N_
from lrviz.core.losses.base import Loss, LossForm


def with_sigmoid(z: Floats, y: Flags) -> tuple[Floats, Floats]:
    """L = −[y ln ŷ + (1 − y) ln(1 − ŷ)] = softplus(∓z), and ∂L/∂z = ŷ − y."""
    # These are `softplus` and `sigmoid`, sharing one exponential to halve the time.
    small = np.exp(-np.abs(z))
    loss = np.maximum((1.0 - 2.0 * y) * z, 0.0) + np.log1p(small)
    return loss, np.maximum(small, z >= 0) / (1.0 + small) - y


def with_softmax(z: Floats, y: Flags) -> tuple[Floats, Floats]:
    """L = −ln P(y|x), and ∂L/∂zₖ = P(k|x) − 1[y = k]."""
    z = z - z.max(axis=0)  # Changes no probability, and keeps exp from overflowing.
    powers = np.exp(z)
    total = powers.sum(axis=0, keepdims=True)
    loss = np.log(total) - (y * z).sum(axis=0)
    powers /= total  # In place, which is faster: first P(k|x), and then the error.
    powers -= y
    return loss, powers


LOSS = Loss(
    title="Cross-entropy",
    noun=N_("cross-entropy"),
    about="The usual loss: −ln of the probability of the true class",
    is_convex=True,
    is_cross_entropy=True,
    reaches_zero=False,
    sigmoid=LossForm(with_sigmoid, "ln(1 + 𝑒^{𝑧}) − 𝑦𝑧", "np.logaddexp(0, z) - y * z", ("p - y",)),
    softmax=LossForm(with_softmax, "−ln 𝑃(𝑦)", "-np.log((y * p).sum(1))", ("p - y",)),
)
