"""Weights as a LaTeX equation, to \\input in a document that uses amsmath."""

import math
import re

from lrviz.core.arrays import Floats
from lrviz.core.families import BINARY, OVR
from lrviz.core.model import LinearModel
from lrviz.core.terms import Exponents

DIGITS = 6
TERMS_A_LINE = 3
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


def _monomial(term: Exponents) -> str:
    powers = enumerate(term, 1)
    return " ".join(f"x_{index}" + f"^{power}" * (power > 1) for index, power in powers if power)


def _score(row: Floats, terms: tuple[Exponents, ...], digits: int) -> str:
    numbers = [f"{value:z.{digits}g}" for value in row]
    numbers = [re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", number) for number in numbers]
    parts = [rf"{number}\,{_monomial(term)}" for number, term in zip(numbers, terms, strict=False)]
    parts.append(numbers[-1])
    lines = (" + ".join(parts[i : i + TERMS_A_LINE]) for i in range(0, len(parts), TERMS_A_LINE))
    return " \\\\\n  &\\quad + ".join(lines).replace("+ -", "- ")


def to_latex(model: LinearModel) -> bytes:
    # Far from the origin, the terms of z nearly cancel and so need more digits.
    remoteness = max(1.0, float((abs(model.scaler.centre) / model.scaler.scale).max()))
    digits = min(DIGITS + int(model.scaler.degree * math.log10(remoteness)), 17)
    scores = [_score(row, model.scaler.terms, digits) for row in model.user_parameters]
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
    for index, name in enumerate(model.feature_names, 1):
        if name != f"x{index}":
            lines.append(f"x_{index} &= {_text(name)}")
    body = " \\\\\n".join(f"  {line}" for line in lines)
    return (
        f"% Needs \\usepackage{{amsmath}}.\n\\begin{{align*}}\n{body}\n\\end{{align*}}\n".encode()
    )
