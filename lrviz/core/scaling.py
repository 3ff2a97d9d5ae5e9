"""The map from the user's features to the model's inputs, and conversion back to user units."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lrviz.core.arrays import Floats, ReadOnlyArrays, extremes
from lrviz.core.caching import cached_property
from lrviz.core.polynomial import Exponents, exponents, fill_terms, substitution


def needs_standardizing(X: Floats) -> bool:
    """Whether some feature's largest magnitude is above 10 or below 0.1."""
    if not len(X):
        return False
    largest = np.abs(extremes(X)).max(axis=0)
    return bool(((largest > 10) | (largest < 0.1)).any())


@dataclass(frozen=True, eq=False)
class FeatureMap(ReadOnlyArrays):
    """A transform that scales the features and then expands them into polynomial terms.

    The terms, up to `degree`, are those of (x − centre) / scale. `centre` and `scale` are (n,).
    `active` is False if the features are neither centred nor scaled.
    """

    centre: Floats
    scale: Floats
    active: bool = True
    degree: int = 1

    @classmethod
    def identity(cls, feature_count: int, degree: int = 1) -> Self:
        return cls(np.zeros(feature_count), np.ones(feature_count), False, degree)

    @classmethod
    def fit(cls, X: Floats, degree: int = 1, only_centre: bool = False) -> Self:
        """Fit the mean and population standard deviation. A constant feature is only centred."""
        if not len(X):
            return cls(np.zeros(X.shape[1]), np.ones(X.shape[1]), True, degree)
        deviation = X.std(axis=0)
        # Rounding in the mean can give a constant feature a tiny deviation.
        constant = np.ptp(X, axis=0) == 0
        scale = np.where(only_centre | constant | (deviation < 1e-100), 1.0, deviation)
        return cls(np.where(constant, X[0], X.mean(axis=0)), scale, True, degree)

    @property
    def terms(self) -> tuple[Exponents, ...]:
        return exponents(len(self.centre), self.degree)

    def inputs(self, X: Floats) -> Floats:
        """Map points (m, n) in the user's units to inputs (terms + 1, m) with a last row of 1."""
        inputs = np.empty((len(self.terms) + 1, len(X)))
        features = inputs[: len(self.centre)]  # In place, to spare two copies of all the points.
        np.subtract(X.T, self.centre[:, None], out=features)
        features /= self.scale[:, None]
        fill_terms(inputs, len(features), self.degree)
        return inputs

    def conversion_to(self, other: "FeatureMap") -> Floats:
        """Return the matrix M such that `parameters @ M` gives the same scores with `other`."""
        offset = (other.centre - self.centre) / self.scale
        return substitution(other.scale / self.scale, offset, self.degree)

    @cached_property
    def user_conversion(self) -> Floats:
        return self.conversion_to(FeatureMap.identity(len(self.centre)))

    def to_user_units(self, parameters: Floats) -> Floats:
        """Return the parameters that give the same scores from unscaled features."""
        return parameters @ self.user_conversion


# Models that lrviz 0.1 pickled use this name.
Scaler = FeatureMap
