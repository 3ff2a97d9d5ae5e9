"""Styled text, and number formats whose width stays constant.

Pass names that come from the user through `named` or `prose`, which do not interpret markup.
"""

import math
import re
import unicodedata
from string import Formatter
from typing import Literal, NamedTuple

import numpy as np

from lrviz.core.data.dataset import DEFAULT_FEATURE_NAMES
from lrviz.core.notation import STANDARD, current_notation
from lrviz.core.scaling import FeatureMap
from lrviz.core.terms import Term, TermStyle

MINUS = "−"
Y_HAT = STANDARD.prediction.math
FIGURE_SPACE = "\u2007"
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
DECIMALS = 4
MAX_DECIMALS = 10
# Pass this as `decimals` for scientific notation. Any value above MAX_DECIMALS has that effect.
SCIENTIFIC = 99
LARGEST_EXPONENT = 700
# No font draws these, and SVG forbids most of them.
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160), 0xFFFE, 0xFFFF], " ")
# The scripts that the font of formulas lacks, from Armenian to Chinese and Korean.
_NOT_MATH = re.compile("[\u0530-\u1cff\u2e80-\ud7ff\uff00-\uffef]+")
# Unicode's marks for the start and end of a text that has its own direction.
_ISOLATE, _END_ISOLATE = "\u2068", "\u2069"


class Span(NamedTuple):
    """A piece of text in one style. `level` is 1 for a superscript and −1 for a subscript.

    A name is written in its own direction. If it is shortened, it must differ from those `among`.
    A span with a `url` is a link.
    """

    text: str
    style: Literal["plain", "bold", "math", "code"] = "plain"
    level: int = 0
    is_name: bool = False
    among: tuple[str, ...] = ()
    url: str = ""

    @property
    def drawn_text(self) -> str:
        return isolated(self.text) if self.is_name else self.text


Text = tuple[Span, ...]


def is_right_to_left(text: str) -> bool:
    """Whether the first letter is of a script such as Arabic or Hebrew."""
    directions = () if text.isascii() else map(unicodedata.bidirectional, text)
    return next((each for each in directions if each in ("L", "R", "AL")), "L") != "L"


def isolated(name: str) -> str:
    """Mark a right-to-left name, so that it keeps its punctuation and moves no numbers near it."""
    return f"{_ISOLATE}{name}{_END_ISOLATE}" if is_right_to_left(name) else name


def _spans(text: str, style: Literal["plain", "bold"]) -> Text:
    """Return the text as it stands. Each `isolated` name in it becomes a span of its own."""
    text = text.translate(_CONTROLS)
    if _ISOLATE not in text and _END_ISOLATE not in text:
        return (Span(text, style),)
    parts = enumerate(re.split(f"[{_ISOLATE}{_END_ISOLATE}]", text))
    spans = tuple(Span(part, style, is_name=index % 2 == 1) for index, part in parts if part)
    return spans or (Span("", style),)


def prose(text: str) -> Text:
    return _spans(text, "plain")


def bold(text: str) -> Text:
    return _spans(text, "bold")


def named(
    name: str, among: tuple[str, ...] = (), style: Literal["plain", "bold"] = "plain"
) -> Text:
    """Return one of the user's names. `among` has all the names of its kind, such as classes."""
    return (Span(name.translate(_CONTROLS), style, 0, True, among),)


def formula(source: str) -> Text:
    """Parse mathematical text with _{subscripts} and ^{superscripts}, and apply the notation."""
    spans = []
    for part in re.split(
        rf"([_^]\{{[^}}]*\}}|{_NOT_MATH.pattern})", current_notation().in_math(source)
    ):
        level = {"_{": -1, "^{": 1}.get(part[:2], 0)
        if part:
            style: Literal["plain", "math"] = "plain" if _NOT_MATH.match(part) else "math"
            spans.append(Span(part[2:-1] if level else part, style, level))
    return tuple(spans)


def phrase(message: str, style: Literal["plain", "bold"] = "plain", /, **parts: Text) -> Text:
    """Fill the placeholders of a translated message with names or formulas."""
    text = Text()
    for words, key, *_ in Formatter().parse(message):
        text += (_spans(words, style) if words else ()) + (parts[key] if key else ())
    return text


def shortened(name: str, maximum: int) -> str:
    return name if len(name) <= maximum else f"{name[: maximum - 1]}…"


def as_string(text: Text) -> str:
    return "".join(span.text for span in text)


def spoken(text: Text) -> str:
    """Return the text in ordinary letters, as screen readers skip or spell mathematical ones."""
    parts = (f"^({span.text})" if span.level > 0 else span.text for span in text)
    letters = unicodedata.normalize("NFKC", re.sub("(?<=[𝑦𝑝𝑚𝑣])\u0302", " hat ", "".join(parts)))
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
    digits = feature_map.exponents @ np.log10(abs(feature_map.centre) + feature_map.scale)
    return [max(DECIMALS + math.floor(each), 1) for each in digits] + [DECIMALS]


def term_symbol(term: Term) -> str:
    """Return a term's symbol, such as 𝑥_{1}^{2}, for use inside `formula`."""
    symbols = [f"𝑥_{{{index + 1}}}" for index in range(max(term.features) + 1)]
    return term.name(symbols, TermStyle(power="{}^{{{}}}".format, times=""))


def feature_title(index: int, names: tuple[str, ...]) -> Text:
    symbol = formula(f"𝑥_{{{index + 1}}}")
    if names[index] == DEFAULT_FEATURE_NAMES[index]:
        return symbol
    return symbol + prose("  ") + named(names[index], names)
