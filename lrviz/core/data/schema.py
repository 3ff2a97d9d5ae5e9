"""Which features are categories, which interact, and the terms that follow from that.

A feature is one column of the user's data. A term is one number that a weight multiplies. A
numeric feature gives one term, and a category of L levels gives L − 1 indicators.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import comb

from lrviz.core.data.recipe import NO_RECIPE, Recipe
from lrviz.core.errors import MAX_DESIGN_CELLS, MAX_TERMS, LrvizError
from lrviz.core.terms import Factor, Indicator, Power, Term, monomials


@dataclass(frozen=True)
class Category:
    """The levels of a categorical feature, whose column of X holds indices into `levels`.

    `reference` is the index of the level that has no weight.
    """

    levels: tuple[str, ...]
    reference: int = 0


@dataclass(frozen=True)
class Schema:
    """A description of the features. The default describes any number of numeric features.

    `categories` has an entry for each feature, None for a numeric one, or is empty if all are
    numeric. `interactions` are pairs of feature indices. `image_shape` is (rows, columns) if the
    features are the pixels of an image, row by row. `recipe` says how a table's cells became them.
    """

    categories: tuple[Category | None, ...] = ()
    interactions: tuple[tuple[int, int], ...] = ()
    image_shape: tuple[int, int] | None = None
    recipe: Recipe = NO_RECIPE

    def __post_init__(self) -> None:
        if not any(self.categories):
            object.__setattr__(self, "categories", ())

    @property
    def is_polynomial(self) -> bool:
        """Whether the terms are just the powers and products that the degree gives."""
        return not (self.categories or self.interactions)

    def category(self, feature: int) -> Category | None:
        return self.categories[feature] if self.categories else None

    def numeric_features(self, feature_count: int) -> list[int]:
        return [index for index in range(feature_count) if not self.category(index)]

    def terms(self, feature_count: int, degree: int) -> tuple[Term, ...]:
        """Return the features' own terms, then higher powers and products, then interactions."""
        return _terms(self, feature_count, degree)

    def term_names(self, names: Sequence[str], degree: int) -> list[str]:
        return [term.name(names) for term in self.terms(len(names), degree)]

    def factors_of(self, feature: int) -> list[Factor]:
        """Return the feature itself, or an indicator for each level except the reference."""
        if category := self.category(feature):
            levels = enumerate(category.levels)
            return [Indicator(feature, i, level) for i, level in levels if i != category.reference]
        return [Power(feature)]

    def check_size(self, names: Sequence[str], degree: int, row_count: int) -> None:
        """Raise an error if there are too many terms. They are counted before any is made."""
        n, numeric = len(names), len(self.numeric_features(len(names)))
        widths = [len(self.factors_of(feature)) for feature in range(n)]
        # The number of terms from each cause.
        causes = {f"the {n:,} features": numeric}
        causes |= {f"the levels of “{names[j]}”": widths[j] for j in range(n) if self.category(j)}
        causes[f"degree {degree}"] = comb(numeric + degree, degree) - 1 - numeric
        for a, b in {tuple(sorted(pair)) for pair in self.interactions}:
            if a == b and self.category(a):
                raise LrvizError(f"The category “{names[a]}” cannot interact with itself.")
            if degree == 1 or self.category(a) or self.category(b):
                causes[f"the interaction of “{names[a]}” and “{names[b]}”"] = widths[a] * widths[b]
        total, largest = sum(causes.values()), max(causes, key=causes.__getitem__)
        if total > MAX_TERMS:
            raise LrvizError(
                f"The model has too many terms: {total:,}, and the limit is {MAX_TERMS}. "
                f"{causes[largest]:,} of them come from {largest}."
            )
        if total * row_count > MAX_DESIGN_CELLS:
            raise LrvizError(
                f"The model has too many terms for {row_count:,} rows: {total:,}, of which "
                f"{causes[largest]:,} come from {largest}. The limit for rows times terms is "
                f"{MAX_DESIGN_CELLS:,}."
            )


NUMERIC = Schema()


@lru_cache(maxsize=32)
def _terms(schema: Schema, feature_count: int, degree: int) -> tuple[Term, ...]:
    own = [schema.factors_of(feature) for feature in range(feature_count)]
    terms = [Term((factor,)) for factors in own for factor in factors]
    for total in range(2, degree + 1):
        terms += monomials(schema.numeric_features(feature_count), total)
    for a, b in schema.interactions:
        if a != b:
            terms += map(Term, product(own[a], own[b]))
        elif not schema.category(a):
            terms.append(Term((Power(a, 2),)))
    return tuple(dict.fromkeys(terms))
