"""LaTeX as a line of plain text, which a screen reader can say."""

import re
import unicodedata
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from lrviz.scenes.text.formulas import LIVE, without_colour

# A character that stands for a live value during the conversion.
PLACEHOLDER = "\ufffc"
# How to say each MathML element. Each {} is one of its children.
PATTERNS = {
    "mfrac": "{} over {}",
    "msub": "{} sub {}",
    "msup": "{}^{}",
    "msubsup": "{} sub {}^{}",
    "munder": "{} sub {}",
    "munderover": "{} from {} to {}",
    "mover": "{} {}",
}
# What to say between the rows of a matrix, and between the cells of a row.
SEPARATORS = {"mtable": "; ", "mtr": ", "}


def _words(element: Element) -> str:
    tag, parts = element.tag.rpartition("}")[2], [_words(child) for child in element]
    if tag in PATTERNS and PATTERNS[tag].count("{}") == len(parts):
        if tag == "mover" and parts[1] in ("^", "\u0302"):
            return f"{parts[0]} hat"
        return PATTERNS[tag].format(*(f"({part})" if " " in part else part for part in parts))
    words = SEPARATORS.get(tag, " ").join(filter(None, [(element.text or "").strip(), *parts]))
    return f"√({words})" if tag == "msqrt" else words


@lru_cache(maxsize=256)
def as_plain_text(source: str) -> str:
    """Convert LaTeX to words, leaving [[live values]] unchanged."""
    from ziamath.tex import tex2mml  # Slow to load, and most launches do not need it.

    names = (match[0] for match in LIVE.finditer(source))
    escaped = re.sub(r"(?<!\\)%", r"\\%", LIVE.sub(f"{{{PLACEHOLDER}}}", without_colour(source)))
    try:
        words = unicodedata.normalize("NFKC", _words(fromstring(tex2mml(escaped))))
    except Exception:  # The library raises many error types for bad input.
        return source
    return re.sub(PLACEHOLDER, lambda _: next(names, ""), words)
