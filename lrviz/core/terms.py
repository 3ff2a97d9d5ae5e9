"""Terms: the numbers that the weights multiply. Each is a product of powers and indicators."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from math import comb
from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Floats, Ints

MAX_DEGREE = 6
# Beyond this a sixth power, times a weight, could overflow.
MAX_POLYNOMIAL_FEATURE = 1e15


class TermStyle(NamedTuple):
    """How to write a power from a name and an exponent, a level of a name, and a product."""

    power: Callable[[str, int], str] = "{}^{}".format
    level: Callable[[str, str], str] = "{}[{}]".format
    times: str = "*"


# As in "age^2" and "age*sex[male]".
ASCII = TermStyle()


@dataclass(frozen=True)
class Power:
    feature: int
    exponent: int = 1

    def evaluate(self, features: Floats) -> Floats:
        return features[self.feature] ** self.exponent

    def name(self, names: Sequence[str], style: TermStyle) -> str:
        name = names[self.feature]
        return style.power(name, self.exponent) if self.exponent > 1 else name


@dataclass(frozen=True)
class Indicator:
    """1 where a category has one level, and 0 elsewhere. `index` is the level's position."""

    feature: int
    index: int
    level: str

    def evaluate(self, features: Floats) -> Floats:
        return features[self.feature] == self.index

    def name(self, names: Sequence[str], style: TermStyle) -> str:
        return style.level(names[self.feature], self.level)


Factor = Power | Indicator


@dataclass(frozen=True, eq=False)
class Term:
    """A product of factors of different features. Their order matters only for the name."""

    factors: tuple[Factor, ...] = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and set(self.factors) == set(other.factors)

    def __hash__(self) -> int:
        return hash(frozenset(self.factors))

    @property
    def features(self) -> list[int]:
        return [factor.feature for factor in self.factors]

    @property
    def powers(self) -> list[Power]:
        return [factor for factor in self.factors if isinstance(factor, Power)]

    @property
    def indicators(self) -> frozenset[Indicator]:
        return frozenset(factor for factor in self.factors if isinstance(factor, Indicator))

    def name(self, names: Sequence[str], style: TermStyle = ASCII) -> str:
        return style.times.join(factor.name(names, style) for factor in self.factors)

    def split(self) -> "tuple[Term, Term] | None":
        """Return two simpler terms whose product this is, or None if there are none."""
        first, *rest = self.factors
        if isinstance(first, Power) and first.exponent > 1:
            lower = Power(first.feature, first.exponent - 1)
            return Term((lower, *rest)), Term((Power(first.feature),))
        return (Term(tuple(rest)), Term((first,))) if rest else None

    def renumbered(self, order: Sequence[int]) -> "Term":
        """Return this term for other features. `order` has the present index of each of them."""
        return Term(tuple(replace(f, feature=order.index(f.feature)) for f in self.factors))

    def as_list(self, feature_count: int) -> list[int]:
        """Return the form in files: for each feature, 0, an exponent, or a level counted from 1."""
        entries = [0] * feature_count
        for factor in self.factors:
            number = factor.exponent if isinstance(factor, Power) else factor.index + 1
            entries[factor.feature] = number
        return entries


def monomials(features: Sequence[int], degree: int) -> Iterator[Term]:
    """Yield the terms of exactly this degree, in the order x₁², x₁x₂, x₂²."""
    for product in combinations_with_replacement(features, degree):
        yield Term(tuple(Power(*each) for each in Counter(product).items()))


def exponent_table(terms: Sequence[Term], feature_count: int) -> Ints:
    """Return each term's exponent of each numeric feature, (terms, n)."""
    table = np.zeros((len(terms), feature_count), np.intp)
    for row, term in zip(table, terms, strict=True):
        for power in term.powers:
            row[power.feature] = power.exponent
    return table


def substitution(slope: Floats, offset: Floats, terms: Sequence[Term]) -> Floats:
    """Return the matrix M with terms(slope·x + offset) = M @ terms(x) (binomial theorem).

    Both sides end with the constant 1. Indicators stay as they are.
    """
    terms = [*terms, Term()]
    groups: dict[frozenset[Indicator], int] = {}
    group = np.array([groups.setdefault(term.indicators, len(groups)) for term in terms])
    matrix = (group[:, None] == group).astype(float)
    for feature, powers in enumerate(exponent_table(terms, len(slope)).T):
        a, b, sizes = float(slope[feature]), float(offset[feature]), range(powers.max() + 1)
        coefficients = [
            [comb(p, q) * a**q * b ** (p - q) if q <= p else 0 for q in sizes] for p in sizes
        ]
        matrix *= np.array(coefficients)[np.ix_(powers, powers)]
    return matrix
