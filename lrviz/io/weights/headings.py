"""Finding the features, categories and interactions from the headings of a weights CSV file.

A category has a column for each level, in order. That of the reference level has no weights.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from lrviz.core.data.schema import Category, Schema
from lrviz.core.errors import MAX_TERMS, LrvizError
from lrviz.io.weights.description import possible_degrees

# A column's heading, and whether the column is that of a reference level.
Heading = tuple[str, bool]
# As in "ward[north]". The name or the level may have brackets too, as in "dose[mg][(0, 5]]".
_LEVEL = re.compile(r"(.*?)\[(?!.*\]\[)(.*)\]", re.DOTALL)
_MAX_HEADING = 1000


def reference_columns(schema: Schema, names: Sequence[str]) -> list[tuple[int, str]]:
    """Return the position and heading of each column to insert, from left to right."""
    columns, start = [], 0
    for name, category in zip(names, schema.categories, strict=False):
        if category:
            level = category.levels[category.reference]
            columns.append((start + category.reference, f"{name}[{level}]"))
        start += len(category.levels) if category else 1
    return columns


def _as_level(heading: str) -> tuple[str, str] | None:
    is_possible = len(heading) <= _MAX_HEADING and heading.endswith("]") and "]*" not in heading
    found = _LEVEL.fullmatch(heading) if is_possible else None
    return (found[1], found[2]) if found else None


def _as_features(headings: Sequence[Heading]) -> list[tuple[str, Category | None]]:
    """Read every column as a numeric feature or as a level, although some may be products."""
    references = dict(filter(None, (_as_level(text) for text, is_one in headings if is_one)))
    features: list[tuple[str, list[str]]] = []
    for text, _ in headings:
        name, level = _as_level(text) or (None, "")
        if name is None or name not in references:
            features.append((text, []))
        elif features and features[-1][0] == name and features[-1][1]:
            features[-1][1].append(level)
        else:
            features.append((name, [level]))
    for name, levels in features:
        if levels and references[name] not in levels:
            raise LrvizError(f"The columns of “{name}” must be next to each other.")
    return [
        (name, Category(tuple(levels), levels.index(references[name])) if levels else None)
        for name, levels in features
    ]


def _as_pair(term: str, feature_of: Mapping[str, int]) -> tuple[int, int] | None:
    """Return the two features whose product has this name, if there are any."""
    if term.endswith("^2") and term[:-2] in feature_of:
        return feature_of[term[:-2]], feature_of[term[:-2]]
    for star in re.finditer(r"\*", term[:_MAX_HEADING]):
        left, right = term[: star.start()], term[star.end() :]
        if left in feature_of and right in feature_of:
            return feature_of[left], feature_of[right]
    return None


def _with_products(
    names: tuple[str, ...], schema: Schema, terms: list[str], feature_of: Mapping[str, int]
) -> tuple[Schema, int] | None:
    """Return the interactions and the degree with which the features give these terms."""
    for degree in reversed(possible_degrees(schema, names)):
        known = schema.term_names(names, degree)
        if terms[: len(known)] != known or (degree > 1 and not schema.numeric_features(len(names))):
            continue
        pairs = [_as_pair(term, feature_of) for term in terms[len(known) :]]
        whole = replace(schema, interactions=tuple(dict.fromkeys(filter(None, pairs))))
        is_possible = all(pairs) and degree in possible_degrees(whole, names)
        if is_possible and whole.term_names(names, degree) == terms:
            return whole, degree
    return None


def read_headings(headings: Sequence[Heading]) -> tuple[tuple[str, ...], Schema, int]:
    """Return the fewest features that explain the headings, with their schema and degree."""
    terms = [text for text, is_reference in headings if not is_reference]
    if len(terms) > MAX_TERMS:
        raise LrvizError(f"It has {len(terms):,} terms, and the limit is {MAX_TERMS}.")
    features = _as_features(headings)
    feature_of: dict[str, int] = {}
    used = 0
    for index, (_, category) in enumerate(features):
        width = len(category.levels) - 1 if category else 1
        feature_of |= dict.fromkeys(terms[used : used + width], index)
        used += width
        if used >= len(terms) or _as_pair(terms[used], feature_of):
            names, categories = zip(*features[: index + 1], strict=True)
            if found := _with_products(names, Schema(categories), terms, feature_of):
                return names, *found
    raise LrvizError("Its columns are not the terms of a model.")
