"""The map from the user's features to the model's inputs, and conversion back to user units."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lrviz.core.arrays import Floats, Ints, ReadOnlyArrays, extremes, row_blocks
from lrviz.core.caching import cached_property
from lrviz.core.data.schema import NUMERIC, Schema
from lrviz.core.terms import MAX_POLYNOMIAL_FEATURE, Term, exponent_table, substitution

# Further from 0 than this many standard deviations, a feature is nearly collinear with the bias.
MAX_OFFSET = 5


def needs_standardizing(X: Floats) -> bool:
    """Whether some feature's largest magnitude is above 10 or below 0.1."""
    if not len(X):
        return False
    largest = np.abs(extremes(X)).max(axis=0)
    return bool(((largest > 10) | (largest < 0.1)).any())


def _mean_and_deviation(X: Floats, counts: Ints | None) -> tuple[Floats, Floats]:
    weights = np.ones(len(X)) if counts is None else counts.astype(float)
    mean = np.einsum("i,ij->j", weights, X) / weights.sum()
    squares = sum(weights[rows] @ (X[rows] - mean) ** 2 for rows in row_blocks(X))
    return mean, np.sqrt(squares / weights.sum())


def is_off_centre(X: Floats, counts: Ints | None = None) -> bool:
    """Whether some feature varies little for its distance from 0, like a pH of 7.3 to 7.5."""
    if not len(X):
        return False
    mean, deviation = _mean_and_deviation(X, counts)
    low, high = extremes(X)
    return bool(((np.abs(mean) > MAX_OFFSET * deviation) & (low < high)).any())


@dataclass(frozen=True, eq=False)
class FeatureMap(ReadOnlyArrays):
    """A transform that scales the numeric features and then expands all features into terms.

    Powers and products are those of (x − centre) / scale. `centre` and `scale` are (n,), with 0
    and 1 for a category. `active` is False if the features are neither centred nor scaled.
    """

    centre: Floats
    scale: Floats
    active: bool = True
    degree: int = 1
    schema: Schema = NUMERIC

    @classmethod
    def identity(cls, feature_count: int, degree: int = 1, schema: Schema = NUMERIC) -> Self:
        return cls(np.zeros(feature_count), np.ones(feature_count), False, degree, schema)

    @classmethod
    def fit(
        cls,
        X: Floats,
        degree: int = 1,
        only_centre: bool = False,
        schema: Schema = NUMERIC,
        counts: Ints | None = None,
    ) -> Self:
        """Fit the mean and population standard deviation. A constant feature is only centred."""
        centre, scale = np.zeros(X.shape[1]), np.ones(X.shape[1])
        if len(X):
            mean, deviation = _mean_and_deviation(X, counts)
            # Rounding in the mean can give a constant feature a tiny deviation.
            constant = deviation <= 1e-6 * np.abs(mean)
            constant[constant] = np.ptp(X[:, constant], axis=0) == 0
            is_unscaled = only_centre | constant | (deviation < 1e-100)
            numeric = schema.numeric_features(X.shape[1])
            centre[numeric] = np.where(constant, X[0], mean)[numeric]
            scale[numeric] = np.where(is_unscaled, 1.0, deviation)[numeric]
        return cls(centre, scale, True, degree, schema)

    def through_origin(self) -> Self:
        """Return a map that does not centre, and divides each feature by its root mean square."""
        scale = np.hypot(self.centre, self.scale)
        return replace(self, centre=np.zeros(len(scale)), scale=scale)

    def unscaled(self) -> "FeatureMap":
        """Return the map that gives the same terms of the features in the user's units."""
        return FeatureMap.identity(len(self.centre), self.degree, self.schema)

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        return self.schema.terms(len(self.centre), self.degree)

    @cached_property
    def exponents(self) -> Ints:
        return exponent_table(self.terms, len(self.centre))

    @cached_property
    def _products(self) -> tuple[tuple[int, ...], ...]:
        """For each term that is a product of two earlier ones: its row, and then theirs."""
        rows = {term: row for row, term in enumerate(self.terms)}
        splits = ((term, *parts) for term in self.terms if (parts := term.split()))
        return tuple(tuple(rows[term] for term in terms) for terms in splits)

    @property
    def is_linear(self) -> bool:
        """Whether the terms are the features themselves."""
        return self.degree == 1 and self.schema.is_polynomial

    def inputs(self, X: Floats) -> Floats:
        """Map points (m, n) in the user's units to inputs (terms + 1, m) with a last row of 1."""
        inputs = np.empty((len(self.terms) + 1, len(X)))
        # With no categories, the first terms are the features, which spares a copy of them.
        features = np.empty(X.T.shape) if self.schema.categories else inputs[: len(self.centre)]
        self._fill_features(features, X)
        if self._products:
            # Only a view that is zoomed far out needs this. Data so large is rejected earlier.
            features.clip(-10 * MAX_POLYNOMIAL_FEATURE, 10 * MAX_POLYNOMIAL_FEATURE, out=features)
        if self.schema.categories:
            for row, term in enumerate(self.terms[: len(self.terms) - len(self._products)]):
                inputs[row] = term.factors[0].evaluate(features)
        for row, left, right in self._products:
            np.multiply(inputs[left], inputs[right], out=inputs[row])
        inputs[-1] = 1
        return inputs

    def _fill_features(self, features: Floats, X: Floats) -> None:
        is_identity = not self.centre.any() and (self.scale == 1).all()
        for rows in row_blocks(X):
            block = features[:, rows]
            block[:] = X[rows].T
            if not is_identity:
                block -= self.centre[:, None]
                block /= self.scale[:, None]

    def conversion_to(self, other: "FeatureMap") -> Floats:
        """Return the matrix M such that `parameters @ M` gives the same scores with `other`."""
        offset = (other.centre - self.centre) / self.scale
        return substitution(other.scale / self.scale, offset, self.terms)

    @cached_property
    def user_conversion(self) -> Floats:
        return self.conversion_to(self.unscaled())

    def to_user_units(self, parameters: Floats) -> Floats:
        """Return the parameters that give the same scores from unscaled features."""
        return parameters @ self.user_conversion


# Models that lrviz 0.1 pickled use this name. See api/pickles.py.
Scaler = FeatureMap
