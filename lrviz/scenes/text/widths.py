"""Estimates of the width of text. A scene cannot measure text, because it knows no fonts."""

import re
import unicodedata
from functools import lru_cache

# Before a space that is not in an equation, or before a Chinese character.
_BREAK = re.compile(r"(?<!=)(?= (?!=))|(?<=[\u4e00-\u9fff，。：；])(?=[\u4e00-\u9fff])")


@lru_cache(maxsize=8192)
def ems(text: str) -> float:
    """Estimate the width of text in a wide font, in multiples of its size."""

    def width(character: str) -> float:
        if character in " .,:;[]()iljtfr":
            return 0.35
        is_wide = character in "mwMW%" or unicodedata.east_asian_width(character) in "WF"
        return 0.97 if is_wide else 0.84 if character in "−<>=×" else 0.64

    return sum(map(width, text))


def wrapped(sentence: str, room: float) -> list[str]:
    """Return the lines of a sentence, each at most `room` ems wide if its words allow."""
    lines: list[str] = []
    for word in _BREAK.split(sentence):
        if lines and ems(lines[-1] + word) <= room:
            lines[-1] += word
        else:
            lines.append(word.removeprefix(" "))
    return lines
