"""Weights as a LaTeX equation, to \\input in a document that uses amsmath."""

import math
import re

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.families import BINARY, OVR
from lrviz.core.locale import _
from lrviz.core.model import LinearModel
from lrviz.core.notation import in_latex
from lrviz.core.scaling import FeatureMap
from lrviz.core.terms import TermStyle
from lrviz.io.latex_text import escape_latex, with_stand_ins

MIN_DIGITS, ALL_DIGITS = 6, 17
# If weights in the user's units need more digits than this, the equation uses scaled features.
MAX_READABLE_DIGITS = 12
# Rounding the weights may change a score z by this much.
SCORE_ERROR = 1e-4
TERMS_PER_LINE = 3
# About as many characters as fit beside "z =" on a page of the article class.
LINE_WIDTH = 52


def _text(name: str) -> str:
    return rf"\text{{{escape_latex(name)}}}"


def _symbol(letter: str, feature: int) -> str:
    return f"{letter}_{feature + 1}" if feature < 9 else f"{letter}_{{{feature + 1}}}"


def _term_names(feature_map: FeatureMap) -> list[str]:
    """Return each term in LaTeX. A feature is called x, or u once it is scaled."""
    style = TermStyle(level=lambda name, level: f"I({name} = {_text(level)})", times=" ")
    names = [
        _symbol("u" if feature_map.active and not feature_map.schema.category(j) else "x", j)
        for j in range(len(feature_map.centre))
    ]
    return [term.name(names, style) for term in feature_map.terms]


def _number(text: str) -> str:
    return re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", text)


def _may_be_long(feature_map: FeatureMap) -> bool:
    return len(feature_map.centre) > 2 or not feature_map.schema.is_polynomial


def _width(source: str) -> int:
    """Estimate the width of typeset source, in characters."""
    return len(re.sub(r"\\[a-z]+|[\\,{}_^]", "", source))


def _score(row: Floats, feature_map: FeatureMap, digits: int) -> str:
    *weights, bias = (_number(f"{value:z.{digits}g}") for value in row)
    names = _term_names(feature_map)
    parts = [rf"{weight}\,{name}" for weight, name in zip(weights, names, strict=True)]
    lines = [[parts[0]]]
    for part in [*parts[1:], bias]:
        signed = f"- {part[1:]}" if part.startswith("-") else f"+ {part}"
        is_wide = _may_be_long(feature_map) and _width(" ".join([*lines[-1], signed])) > LINE_WIDTH
        if is_wide or len(lines[-1]) == TERMS_PER_LINE:
            lines.append([])
        lines[-1].append(signed)
    return " \\\\\n  &\\quad ".join(map(" ".join, lines))


def _digits_needed(model: LinearModel, points: Floats) -> int:
    has_products = model.feature_map.degree > 1 or model.feature_map.schema.interactions
    if model.training is None and not model.feature_map.active and has_products:
        return ALL_DIGITS  # The size of the powers is unknown.
    largest_terms = np.abs(model.feature_map.inputs(points)).max(axis=1)
    for digits in range(MIN_DIGITS, ALL_DIGITS):
        rounded = [[float(f"{value:.{digits}g}") for value in row] for row in model.parameters]
        if (np.abs(rounded - model.parameters) @ largest_terms).max() <= SCORE_ERROR:
            return digits
    return ALL_DIGITS


def _short_scaling(feature_map: FeatureMap, points: Floats) -> FeatureMap:
    """Return nearly the same scaling, with numbers that have few digits."""
    # Features that were only centred have a scale of 1, which may be far more than their spread.
    spread = np.ptp(points, axis=0)
    sizes = np.where(spread > 0, np.minimum(feature_map.scale, spread), feature_map.scale)
    decimals = [2 - math.floor(math.log10(size)) for size in sizes]
    centre, scale = (
        np.array(list(map(round, values.tolist(), decimals)))
        for values in (feature_map.centre, feature_map.scale)
    )
    return FeatureMap(centre, scale, degree=feature_map.degree, schema=feature_map.schema)


def _scaling_lines(feature_map: FeatureMap) -> list[str]:
    lines = []
    for feature in feature_map.schema.numeric_features(len(feature_map.centre)):
        pair = feature_map.centre[feature].item(), feature_map.scale[feature].item()
        centre, scale = (_number(repr(value).removesuffix(".0")) for value in pair)
        u, x = _symbol("u", feature), _symbol("x", feature)
        lines.append(rf"{u} &= \frac{{{x} - {centre}}}{{{scale}}}".replace("- -", "+ "))
    return lines


def _legend(model: LinearModel) -> list[str]:
    lines, schema = [], model.feature_map.schema
    for feature, name in enumerate(model.feature_names):
        category = schema.category(feature)
        note = ""
        if category:
            note = " " + _("(reference: {level})").format(level=category.levels[category.reference])
        if note or name != f"x{feature + 1}":
            lines.append(f"{_symbol('x', feature)} &= {_text(name + note)}")
    if schema.categories:
        meaning = escape_latex(_("1 if A is true, and 0 otherwise")).replace("A", "$A$")
        lines.append(rf"I(A) &= \text{{{meaning}}}")
    return lines


def to_latex(model: LinearModel) -> bytes:
    points, shown = model.grid(), model.in_user_units()
    # Far from the origin, the terms of z nearly cancel and so need more digits.
    is_readable = model.agrees_with(shown) and _digits_needed(shown, points) <= MAX_READABLE_DIGITS
    if model.feature_map.active and not is_readable:
        shown = model.rescaled(_short_scaling(model.feature_map, points))
    digits = _digits_needed(shown, points)
    scores = [_score(row, shown.feature_map, digits) for row in shown.parameters]
    if model.family is BINARY:
        lines = [
            rf"P({_text(model.classes[1])} \mid x) &= \sigma(z) = \frac{{1}}{{1 + e^{{-z}}}}",
            f"z &= {scores[0]}",
        ]
    else:
        lines = [
            in_latex(r"\hat y_k &= \sigma(z_k) = \frac{1}{1 + e^{-z_k}}")
            if model.family is OVR
            else r"P(k \mid x) &= \frac{e^{z_k}}{\sum_j e^{z_j}}",
            *(f"z_{{{_text(name)}}} &= {z}" for name, z in zip(model.classes, scores, strict=True)),
        ]
    if shown.feature_map.active:
        lines += _scaling_lines(shown.feature_map)
    lines += _legend(model)
    if model.note:
        lines.append(f"&{_text(f'({model.note})')}")
    body = " \\\\\n".join(f"  {line}" for line in lines)
    text = f"\\begin{{align*}}\n{body}\n\\end{{align*}}\n"
    if _may_be_long(model.feature_map):  # Let a page break inside it.
        text = f"\\begingroup\n\\allowdisplaybreaks\n{text}\\endgroup\n"
    return f"% Needs \\usepackage{{amsmath}}.\n{with_stand_ins(text)}".encode()
