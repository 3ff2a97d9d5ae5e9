"""The map from the user's features to the model's inputs, and conversion back to user units."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from lrviz.core.accelerators.blocks import Blocks, Pass, for_each_block, pass_blocks
from lrviz.core.arrays import Flags, Floats, Ints, ReadOnlyArrays, row_blocks
from lrviz.core.caching import cached_property
from lrviz.core.data.schema import NUMERIC, Schema
from lrviz.core.terms import MAX_POLYNOMIAL_FEATURE, Term, exponent_table, substitution

# Further from 0 than this many standard deviations, a feature is nearly collinear with the bias.
MAX_OFFSET = 5


def needs_standardizing(largest: Floats) -> bool:
    """Whether some feature's largest magnitude is above 10 or below 0.1."""
    return bool(((largest > 10) | (largest < 0.1)).any())


def _copy_blocks(X: Floats, terms: int) -> Blocks:
    # Copying a point's features into columns takes about as long as computing a few scores.
    return pass_blocks(len(X), 1, 2 * terms)


def _transposed(X: Floats, out: Floats) -> Floats:
    for rows in row_blocks(X):
        out[:, rows] = X[rows].T
    return out


class Summary(NamedTuple):
    """The range and mean of each feature, and its sum of squared deviations over the cases."""

    cases: float
    low: Floats
    high: Floats
    mean: Floats
    squares: Floats

    @staticmethod
    def of(X: Floats, counts: Ints | None = None) -> "Summary":
        if not len(X):
            return Summary(0, *np.zeros((4, X.shape[1])))

        def part(block: slice) -> Summary:
            x = _transposed(X[block], np.empty(X[block].T.shape))
            low, high = x.min(axis=1), x.max(axis=1)
            weights = np.ones(x.shape[1]) if counts is None else counts[block].astype(float)
            mean = x @ weights / (cases := weights.sum())
            x -= mean[:, None]
            return Summary(
                cases, low, high, mean, np.vecdot(x, x if counts is None else x * weights)
            )

        return Pass(part, _copy_blocks(X, X.shape[1]), Summary.joined).run()

    def joined(self, other: "Summary") -> "Summary":
        cases, gap = self.cases + other.cases, other.mean - self.mean
        return Summary(
            cases,
            np.minimum(self.low, other.low),
            np.maximum(self.high, other.high),
            self.mean + gap * (other.cases / cases),
            self.squares + other.squares + gap**2 * (self.cases * other.cases / cases),
        )

    @property
    def largest(self) -> Floats:
        return np.maximum(self.high, -self.low)

    @property
    def deviation(self) -> Floats:
        """The population standard deviation. Rounding in the mean gives a constant none."""
        return np.sqrt(self.squares / max(self.cases, 1)) * (self.low < self.high)

    @property
    def is_off_centre(self) -> Flags:
        """Which features vary little for their distance from 0, like a pH of 7.3 to 7.5."""
        return (np.abs(self.mean) > MAX_OFFSET * self.deviation) & (self.low < self.high)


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
        cls, summary: Summary, degree: int = 1, only_centre: bool = False, schema: Schema = NUMERIC
    ) -> Self:
        """Use the mean and standard deviation. A constant feature is only centred."""
        centre, scale = np.zeros(len(summary.mean)), np.ones(len(summary.mean))
        numeric, deviation = schema.numeric_features(len(centre)), summary.deviation
        centre[numeric] = np.where(summary.low < summary.high, summary.mean, summary.low)[numeric]
        scale[numeric] = np.where(only_centre | (deviation < 1e-100), 1.0, deviation)[numeric]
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
        if self.degree == 1 and not self.schema.interactions:
            return ()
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
        parts = _copy_blocks(X, len(inputs))
        for_each_block(lambda block: self._fill(inputs[:, block], X[block]), parts)
        return inputs

    def _fill(self, inputs: Floats, X: Floats) -> None:
        # With no categories, the first terms are the features, which spares a copy of them.
        features = np.empty(X.T.shape) if self.schema.categories else inputs[: len(self.centre)]
        _transposed(X, features)
        if self.centre.any() or (self.scale != 1).any():
            features -= self.centre[:, None]
            features /= self.scale[:, None]
        if self._products:
            # Only a view that is zoomed far out needs this. Data so large is rejected earlier.
            features.clip(-10 * MAX_POLYNOMIAL_FEATURE, 10 * MAX_POLYNOMIAL_FEATURE, out=features)
        if self.schema.categories:
            for row, term in enumerate(self.terms[: len(self.terms) - len(self._products)]):
                inputs[row] = term.factors[0].evaluate(features)
        for row, left, right in self._products:
            np.multiply(inputs[left], inputs[right], out=inputs[row])
        inputs[-1] = 1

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
