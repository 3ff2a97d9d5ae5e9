"""The symbols for the weights, the bias, the learning rate and the prediction.

lrviz's formulas and sentences are written with those of STANDARD, so that they can be read in the
source. The functions here put those of NOTATION in their place. Never pass them a user's text.
"""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉", "_{}")


class Symbol(NamedTuple):
    """`math` is in Unicode's mathematical letters, with any _{subscript}."""

    math: str
    latex: str

    @property
    def upright(self) -> str:
        return unicodedata.normalize("NFKC", self.math).translate(_SUBSCRIPTS)


class Notation(NamedTuple):
    weight: Symbol
    weight_vector: Symbol
    weight_matrix: Symbol
    bias: Symbol
    bias_vector: Symbol
    learning_rate: Symbol
    prediction: Symbol


STANDARD = Notation(
    weight=Symbol("𝑤", "w"),
    weight_vector=Symbol("𝐰", r"\mathbf{w}"),
    weight_matrix=Symbol("𝑊", "W"),
    bias=Symbol("𝑏", "b"),
    bias_vector=Symbol("𝐛", r"\mathbf{b}"),
    learning_rate=Symbol("𝛼", r"\alpha"),
    prediction=Symbol("𝑦\u0302", r"\hat y"),
)
NOTATION = STANDARD


@cache
def _changes(script: str) -> Mapping[str, str]:
    pairs = zip(STANDARD, NOTATION, strict=True)
    return {getattr(old, script): getattr(new, script) for old, new in pairs if old != new}


def in_math(text: str) -> str:
    for old, new in _changes("math").items():
        text = text.replace(old, new)
    return text


def in_words(sentence: str) -> str:
    """Rewrite the symbols that stand as words of their own, as in "b fixed at 0" or "w₁"."""
    changes = _changes("upright")
    return re.sub(r"\b[^\W\d₀-₉](?![^\W₀-₉])", lambda word: changes.get(word[0], word[0]), sentence)


def in_latex(source: str) -> str:
    changes = _changes("latex")
    # A live value, a text and any other command are matched whole, so that their letters stay.
    token = r"\[\[.*?\]\]|\\(?:text|begin|end)\{[^}]*\}|\\mathbf\{\w\}|\\hat y|\\[A-Za-z]+|[A-Za-z]"
    return re.sub(token, lambda x: f"{{{changes[x[0]]}}}" if x[0] in changes else x[0], source)
