"""Synthetic data sets. At their default noise they fit in about ±5, so they need no scaling."""

from collections.abc import Callable, Sequence

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.io.random_stream import RandomStream

PointsAndLabels = tuple[Floats, Ints]
# It takes a random stream, the number of points and the standard deviation of the noise.
Recipe = Callable[[RandomStream, int, float], PointsAndLabels]


def _with_noise(rng: RandomStream, X: Floats, noise: float) -> Floats:
    return X + noise * rng.normal(X.size).reshape(X.shape)


def _blobs(
    rng: RandomStream, size: int, noise: float, centres: Sequence[Sequence[float]]
) -> PointsAndLabels:
    labels = np.arange(size) % len(centres)
    return _with_noise(rng, np.array(centres, dtype=float)[labels], noise), labels


def _on_circle(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def overlapping(rng: RandomStream, size: int, noise: float) -> PointsAndLabels:
    return _blobs(rng, size, noise, [(-1.2, -1.0), (1.2, 1.0)])


def separable(rng: RandomStream, size: int, noise: float) -> PointsAndLabels:
    X, labels = _blobs(rng, size, noise, [(-1.8, -1.5), (1.8, 1.5)])
    # Points that fall in the gap are mirrored out of it, so the classes separate at any noise.
    toward_own_side = np.outer(2 * labels - 1, [0.8, 0.6])
    intrusion = np.maximum(0.4 - (X * toward_own_side).sum(axis=1), 0)
    return X + 2 * intrusion[:, None] * toward_own_side, labels


def imbalanced(rng: RandomStream, size: int, noise: float) -> PointsAndLabels:
    labels = (np.arange(size) % 10 == 1).astype(np.intp)
    return _with_noise(rng, np.array([(-0.6, -0.5), (1.6, 1.4)])[labels], noise), labels


def outlier(rng: RandomStream, size: int, noise: float) -> PointsAndLabels:
    X, labels = _blobs(rng, size, noise, [(-1.4, -0.6), (1.4, 0.6)])
    X[-1], labels[-1] = (-4.2, 3.4), 1
    return X, labels


def xor(rng: RandomStream, size: int, noise: float) -> PointsAndLabels:
    X, corner = _blobs(rng, size, noise, [(-2, -2), (-2, 2), (2, 2), (2, -2)])
    return X, corner % 2


def rings(rng: RandomStream, size: int, noise: float) -> PointsAndLabels:
    labels = np.arange(size) % 2
    radii = np.array([3.6, 1.4])[labels]
    X = radii[:, None] * _on_circle(rng.uniform(2 * np.pi, size))
    return _with_noise(rng, X, noise), labels


def moons(rng: RandomStream, size: int, noise: float) -> PointsAndLabels:
    labels = np.arange(size) % 2
    upper = 2.6 * _on_circle(rng.uniform(np.pi, size)) - (1.3, 0.6)
    return _with_noise(rng, upper * (1 - 2 * labels)[:, None], noise), labels


def three_in_a_row(rng: RandomStream, size: int, noise: float) -> PointsAndLabels:
    return _blobs(rng, size, noise, [(-3, -1), (0, 0), (3, 1)])


def many_blobs(rng: RandomStream, size: int, noise: float) -> PointsAndLabels:
    return _blobs(rng, size, noise, (3.2 * _on_circle(np.arange(6) * np.pi / 3)).tolist())


def two_valleys(rng: RandomStream, size: int, noise: float) -> PointsAndLabels:
    """One feature. Far points favour a positive weight, and most near ones a negative weight."""
    labels = np.arange(size) % 2
    margins = np.tile([4.0, -0.25, 4.0, -0.25, 4.0], 4)
    margins[-2] = 0.25
    x = margins[np.arange(size) // 2 % len(margins)] * (2 * labels - 1)
    return (x * (1 + noise * rng.normal(size)))[:, None], labels
