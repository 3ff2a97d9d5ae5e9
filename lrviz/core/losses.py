"""Cross-entropy, summed over points, beside its derivative with respect to the scores.

Scores z and 0/1 targets y are both (R, m). The loss comes from z, never from a rounded probability.
"""

import numpy as np

from lrviz.core.arrays import Flags, Floats
from lrviz.core.links import sigmoid, softplus


def sigmoid_cross_entropy(z: Floats, y: Flags) -> tuple[float, Floats]:
    """L = −[y ln ŷ + (1 − y) ln(1 − ŷ)] = softplus(∓z), and ∂L/∂z = ŷ − y."""
    loss = softplus(np.where(y, -z, z))
    return float(loss.sum()), sigmoid(z) - y


def softmax_cross_entropy(z: Floats, y: Flags) -> tuple[float, Floats]:
    """L = −ln P(y|x), and ∂L/∂zₖ = P(k|x) − 1[y = k]."""
    z = z - z.max(axis=0)  # Changes no probability, and keeps exp from overflowing.
    powers = np.exp(z)
    total = powers.sum(axis=0)
    loss = np.log(total).sum() - (y * z).sum()
    return float(loss), powers / total - y
