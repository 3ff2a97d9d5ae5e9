"""Styled text, and number formats whose width stays constant.

Pass names that come from the user through `plain`, which does not interpret markup.
"""

import math
import re
import unicodedata
from typing import Literal, NamedTuple

import numpy as np

from lrviz.core.data.dataset import DEFAULT_FEATURE_NAMES
from lrviz.core.polynomial import Term
from lrviz.core.scaling import FeatureMap

MINUS = "−"
Y_HAT = "𝑦\u0302"
FIGURE_SPACE = "\u2007"
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
DECIMALS = 4
MAX_DECIMALS = 10
# Pass this as `decimals` for scientific notation. Any value above MAX_DECIMALS has that effect.
SCIENTIFIC = 99
LARGEST_EXPONENT = 700
# No font draws these, and SVG forbids most of them.
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160), 0xFFFE, 0xFFFF], " ")


class Span(NamedTuple):
    """A piece of text in one style. `level` is 1 for a superscript and −1 for a subscript."""

    text: str
    style: Literal["plain", "bold", "math", "code"] = "plain"
    level: int = 0


Text = tuple[Span, ...]


def plain(text: str) -> Text:
    return (Span(text.translate(_CONTROLS)),)


def bold(text: str) -> Text:
    return (Span(text.translate(_CONTROLS), "bold"),)


def formula(source: str) -> Text:
    """Parse mathematical text with _{subscripts} and ^{superscripts}."""
    spans = []
    for part in re.split(r"([_^]\{[^}]*\})", source):
        level = {"_{": -1, "^{": 1}.get(part[:2], 0)
        if part:
            spans.append(Span(part[2:-1] if level else part, "math", level))
    return tuple(spans)


def shortened(name: str, maximum: int) -> str:
    return name if len(name) <= maximum else f"{name[: maximum - 1]}…"


def as_string(text: Text) -> str:
    return "".join(span.text for span in text)


def spoken(text: Text) -> str:
    """Return the text in ordinary letters, as screen readers skip or spell mathematical ones."""
    parts = (f"^({span.text})" if span.level > 0 else span.text for span in text)
    letters = unicodedata.normalize("NFKC", "".join(parts).replace(Y_HAT, "y hat "))
    return " ".join(letters.split())


def number(value: float, decimals: int = DECIMALS) -> str:
    """Format with fixed decimals, or in scientific notation where that would be too long."""
    if value and (abs(value) >= 1e10 or decimals > MAX_DECIMALS):
        return f"{value:.4e}".replace("e+", "e").replace("-", MINUS)
    return f"{value:z.{min(max(decimals, 0), MAX_DECIMALS)}f}".replace("-", MINUS)


def formula_number(value: float, decimals: int = DECIMALS) -> str:
    """Format like `number`, but with ×10^{n} for an exponent, for use inside `formula`."""
    return with_power_of_ten(number(value, decimals))


def significant(value: float) -> str:
    """Keep four or five significant digits of a positive factor, for multiplying by hand."""
    if 10 <= value < 1e10:
        return formula_number(value, 4 - math.floor(math.log10(value)))
    if not 0 < value < 0.1:
        return formula_number(value)
    return formula_number(value, SCIENTIFIC if value < 1e-3 else 3 - math.floor(math.log10(value)))


def power_of_e(exponent: float) -> str:
    if abs(exponent) > LARGEST_EXPONENT:
        return f"𝑒^{{{number(exponent, 0)}}}"
    return significant(math.exp(exponent))


def with_power_of_ten(text: str) -> str:
    return re.sub(r"e(−?)0*(\d+)", r"×10^{\1\2}", text)


def exact(value: float) -> str:
    """Format a coordinate without trailing zeros."""
    return f"{value:z.12g}".replace("-", MINUS)


def weight_decimals(feature_map: FeatureMap) -> list[int]:
    """Return enough decimals for each weight and the bias to calculate z correctly by hand.

    A weight that multiplies hundreds needs two more decimals than one that multiplies units.
    """
    # A category has centre 0 and scale 1, so it adds no digits.
    digits = np.array(feature_map.terms) @ np.log10(abs(feature_map.centre) + feature_map.scale)
    return [max(DECIMALS + math.floor(each), 1) for each in digits] + [DECIMALS]


def term_symbol(term: Term) -> str:
    """Return a term's symbol, such as 𝑥_{1}^{2}, for use inside `formula`."""
    return "".join(
        f"𝑥_{{{i}}}^{{{power}}}" if power > 1 else f"𝑥_{{{i}}}"
        for i, power in enumerate(term, 1)
        if power
    )


def feature_title(index: int, names: tuple[str, ...]) -> Text:
    symbol = formula(f"𝑥_{{{index + 1}}}")
    if names[index] == DEFAULT_FEATURE_NAMES[index]:
        return symbol
    return symbol + plain(f"  {names[index]}")
