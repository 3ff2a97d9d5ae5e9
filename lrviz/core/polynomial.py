"""Polynomial terms: the products of features that the weights multiply."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from lrviz.core.arrays import Floats

Exponents = tuple[int, ...]
MAX_DEGREE = 6
# Beyond this a sixth power, times a weight, could overflow.
MAX_POLYNOMIAL_FEATURE = 1e15


@cache
def exponents(feature_count: int, degree: int) -> tuple[Exponents, ...]:
    """Return the exponents of each term, in the order x₁, x₂, x₁², x₁x₂, x₂², and so on."""
    return tuple(
        tuple(factors.count(feature) for feature in range(feature_count))
        for total in range(1, degree + 1)
        for factors in combinations_with_replacement(range(feature_count), total)
    )


def term_names(features: Sequence[str], degree: int) -> list[str]:
    """Return the name of each term, such as "age", "age^2" and "age*mass"."""
    return [
        "*".join(
            f"{name}^{power}" if power > 1 else name
            for name, power in zip(features, term, strict=True)
            if power
        )
        for term in exponents(len(features), degree)
    ]


def fill_terms(inputs: Floats, feature_count: int, degree: int) -> None:
    """Fill in `inputs` (terms + 1, m), whose first rows hold the features. The last row gets 1."""
    terms, features = exponents(feature_count, degree), inputs[:feature_count]
    inputs[-1] = 1
    if degree > 1:
        # Only a view that is zoomed far out needs clipping. Data this large is rejected earlier.
        features.clip(-10 * MAX_POLYNOMIAL_FEATURE, 10 * MAX_POLYNOMIAL_FEATURE, out=features)
    for row, term in enumerate(terms[feature_count:], feature_count):
        factor = next(index for index, power in enumerate(term) if power)
        lower = tuple(power - 1 if index == factor else power for index, power in enumerate(term))
        inputs[row] = inputs[terms.index(lower)] * features[factor]


def substitution(slope: Floats, offset: Floats, degree: int) -> Floats:
    """Return the matrix M with terms(slope·x + offset) = M @ terms(x) (binomial theorem)."""
    terms = (*exponents(len(slope), degree), (0,) * len(slope))
    matrix = np.ones((len(terms), len(terms)))
    for a, b, powers in zip(slope.tolist(), offset.tolist(), np.array(terms).T, strict=True):
        coefficients = [
            [comb(p, q) * a**q * b ** (p - q) if q <= p else 0 for q in range(degree + 1)]
            for p in range(degree + 1)
        ]
        matrix *= np.array(coefficients)[np.ix_(powers, powers)]
    return matrix
