"""Polynomial terms: the products of features that the weights multiply."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from lrviz.core.arrays import Floats

# A term has an entry for each feature. For a numeric feature it is the exponent. For a category it
# is the number, from 1, of the level that the term indicates. It is 0 for an absent feature.
Term = tuple[int, ...]
MAX_DEGREE = 6
# Beyond this a sixth power, times a weight, could overflow.
MAX_POLYNOMIAL_FEATURE = 1e15


@lru_cache(maxsize=32)
def exponents(feature_count: int, degree: int) -> tuple[Term, ...]:
    """Return the exponents of each term, in the order x₁, x₂, x₁², x₁x₂, x₂², and so on."""
    return tuple(
        tuple(factors.count(feature) for feature in range(feature_count))
        for total in range(1, degree + 1)
        for factors in combinations_with_replacement(range(feature_count), total)
    )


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


def substitution(
    slope: Floats, offset: Floats, terms: Sequence[Term], numeric: Collection[int]
) -> Floats:
    """Return the matrix M with terms(slope·x + offset) = M @ terms(x) (binomial theorem).

    Both sides end with the constant 1. Only the features in `numeric` are substituted.
    """
    entries = np.array([*terms, (0,) * len(slope)]).T
    matrix = np.ones((len(terms) + 1, len(terms) + 1))
    for feature, powers in enumerate(entries):
        if feature not in numeric:
            matrix *= powers[:, None] == powers
            continue
        a, b, sizes = float(slope[feature]), float(offset[feature]), range(powers.max() + 1)
        coefficients = [
            [comb(p, q) * a**q * b ** (p - q) if q <= p else 0 for q in sizes] for p in sizes
        ]
        matrix *= np.array(coefficients)[np.ix_(powers, powers)]
    return matrix
