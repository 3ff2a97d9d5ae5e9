"""Weights as a LaTeX equation, to \\input in a document that uses amsmath."""

import math
import re

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.families import BINARY, OVR
from lrviz.core.model import LinearModel
from lrviz.core.polynomial import Term
from lrviz.core.scaling import FeatureMap

MIN_DIGITS, ALL_DIGITS = 6, 17
# If weights in the user's units need more digits than this, the equation uses scaled features.
MAX_READABLE_DIGITS = 12
# Rounding the weights may change a score z by this much.
SCORE_ERROR = 1e-4
TERMS_PER_LINE = 3
_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"}
    # These would otherwise join their neighbours into dashes and other marks.
    | {"-": "-{}", "`": "{}`", "'": "'{}"}
)


def _text(name: str) -> str:
    printable = "".join(filter(str.isprintable, name))
    return rf"\text{{{printable.translate(_ESCAPES)}}}"


def _monomial(term: Term, letter: str) -> str:
    return " ".join(
        f"{letter}_{index}^{power}" if power > 1 else f"{letter}_{index}"
        for index, power in enumerate(term, 1)
        if power
    )


def _number(text: str) -> str:
    return re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", text)


def _score(row: Floats, terms: tuple[Term, ...], digits: int, letter: str) -> str:
    *weights, bias = (_number(f"{value:z.{digits}g}") for value in row)
    parts = [rf"{w}\,{_monomial(term, letter)}" for w, term in zip(weights, terms, strict=True)]
    parts.append(bias)
    starts = range(0, len(parts), TERMS_PER_LINE)
    lines = (" + ".join(parts[i : i + TERMS_PER_LINE]) for i in starts)
    return " \\\\\n  &\\quad + ".join(lines).replace("+ -", "- ")


def _digits_needed(model: LinearModel, points: Floats) -> int:
    if model.training is None and not model.feature_map.active and model.feature_map.degree > 1:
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
    return FeatureMap(centre, scale, degree=feature_map.degree)


def _scaling_lines(feature_map: FeatureMap) -> list[str]:
    lines = []
    pairs = zip(feature_map.centre.tolist(), feature_map.scale.tolist(), strict=True)
    for index, pair in enumerate(pairs, 1):
        centre, scale = (_number(repr(value).removesuffix(".0")) for value in pair)
        lines.append(rf"u_{index} &= \frac{{x_{index} - {centre}}}{{{scale}}}".replace("- -", "+ "))
    return lines


def to_latex(model: LinearModel) -> bytes:
    points, shown = model.grid(), model.in_user_units()
    # Far from the origin, the terms of z nearly cancel and so need more digits.
    is_readable = model.agrees_with(shown) and _digits_needed(shown, points) <= MAX_READABLE_DIGITS
    if model.feature_map.active and not is_readable:
        shown = model.rescaled(_short_scaling(model.feature_map, points))
    digits, letter = _digits_needed(shown, points), "u" if shown.feature_map.active else "x"
    scores = [_score(row, shown.feature_map.terms, digits, letter) for row in shown.parameters]
    if model.family is BINARY:
        lines = [
            rf"P({_text(model.classes[1])} \mid x) &= \sigma(z) = \frac{{1}}{{1 + e^{{-z}}}}",
            f"z &= {scores[0]}",
        ]
    else:
        lines = [
            r"\hat{y}_k &= \sigma(z_k) = \frac{1}{1 + e^{-z_k}}"
            if model.family is OVR
            else r"P(k \mid x) &= \frac{e^{z_k}}{\sum_j e^{z_j}}",
            *(f"z_{{{_text(name)}}} &= {z}" for name, z in zip(model.classes, scores, strict=True)),
        ]
    if shown.feature_map.active:
        lines += _scaling_lines(shown.feature_map)
    for index, name in enumerate(model.feature_names, 1):
        if name != f"x{index}":
            lines.append(f"x_{index} &= {_text(name)}")
    if model.note:
        lines.append(f"&{_text(f'({model.note})')}")
    body = " \\\\\n".join(f"  {line}" for line in lines)
    text = f"% Needs \\usepackage{{amsmath}}.\n\\begin{{align*}}\n{body}\n\\end{{align*}}\n"
    return text.encode()
