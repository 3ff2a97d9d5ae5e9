"""Functions between scores and probabilities. No exponent is positive, so nothing overflows."""

import numpy as np

from lrviz.core.arrays import Floats


def sigmoid(z: Floats) -> Floats:
    """σ(z) = 1 / (1 + e⁻ᶻ), which for negative z is computed as eᶻ / (1 + eᶻ)."""
    return np.exp(np.minimum(z, 0.0)) / (1.0 + np.exp(-np.abs(z)))


def sigmoid_slope(z: Floats) -> Floats:
    """σ′(z) = σ(z)·σ(−z) = e⁻ᶻ / (1 + e⁻ᶻ)², which is the same for z and −z."""
    small = np.exp(-np.abs(z))
    return small / (1.0 + small) ** 2


def logit(p: float) -> float:
    """The log-odds ln(p / (1 − p)), the inverse of σ."""
    return float(np.log(p / (1.0 - p)))


def softplus(z: Floats) -> Floats:
    """ln(1 + eᶻ), so that ln σ(z) = −softplus(−z)."""
    return np.maximum(z, 0.0) + np.log1p(np.exp(-np.abs(z)))


def log_sum_exp(z: Floats) -> Floats:
    """ln Σₖ exp(zₖ) over the classes: (K, m) → (m,)."""
    top = z.max(axis=0)
    return top + np.log(np.exp(z - top).sum(axis=0))


def log_softmax(z: Floats) -> Floats:
    """ln P(k|x) = zₖ − ln Σⱼ exp(zⱼ): (K, m) → (K, m)."""
    shifted = z - z.max(axis=0)
    return shifted - np.log(np.exp(shifted).sum(axis=0))


def softmax(z: Floats) -> Floats:
    """P(k|x) = exp(zₖ) / Σⱼ exp(zⱼ): (K, m) → (K, m)."""
    powers = np.exp(z - z.max(axis=0))
    return powers / powers.sum(axis=0)


def softmax_log_odds(z: Floats) -> Floats:
    """zₖ − ln Σ_{j≠k} exp(zⱼ), whose sigmoid is P(k|x): (K, m) → (K, m)."""
    log_p = log_softmax(z)
    largest = z.argmax(axis=0), np.arange(z.shape[1])
    log_p[largest] = -np.inf
    log_odds = log_p - np.log1p(-np.exp(log_p))
    # For the most probable class, 1 − P may round to 0, so the other classes are summed instead.
    others = z.copy()
    others[largest] = -np.inf
    log_odds[largest] = z[largest] - log_sum_exp(others)
    return log_odds
