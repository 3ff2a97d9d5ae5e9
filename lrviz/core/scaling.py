"""Standardising, and the way back to the user's units."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lrviz.core.arrays import Floats


def needs_standardizing(X: Floats) -> bool:
    """Whether some feature's largest magnitude is above 10 or below 0.1."""
    if not len(X):
        return False
    largest = np.abs(X).max(axis=0)
    return bool(((largest > 10) | (largest < 0.1)).any())


@dataclass(frozen=True, eq=False)
class Scaler:
    """Training sees (x − centre) / scale. Both are (n,)."""

    centre: Floats
    scale: Floats
    active: bool = True

    @classmethod
    def identity(cls, feature_count: int) -> Self:
        return cls(np.zeros(feature_count), np.ones(feature_count), active=False)

    @classmethod
    def fit(cls, X: Floats) -> Self:
        """The mean and population standard deviation. A constant feature is only centred."""
        if not len(X):
            return cls(np.zeros(X.shape[1]), np.ones(X.shape[1]))
        deviation = X.std(axis=0)
        # Rounding in the mean can give a constant feature a tiny deviation.
        constant = np.ptp(X, axis=0) == 0
        return cls(
            np.where(constant, X[0], X.mean(axis=0)),
            np.where(constant | (deviation < 1e-100), 1.0, deviation),
        )

    def inputs(self, X: Floats) -> Floats:
        """(m, n) in the user's units → (n + 1, m) as trained, with a last row of 1 for the bias."""
        inputs = np.ones((X.shape[1] + 1, len(X)))
        inputs[:-1] = (X.T - self.centre[:, None]) / self.scale[:, None]
        return inputs

    def to_user_units(self, parameters: Floats) -> Floats:
        """The parameters that give the same scores from unscaled features."""
        weights = parameters[:, :-1] / self.scale
        return np.column_stack([weights, parameters[:, -1] - weights @ self.centre])
