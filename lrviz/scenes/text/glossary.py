"""Looking up the terms and symbols of a text in the manual's glossary."""

import re
from functools import cache

from lrviz.core.notation import Notation, current_notation, upright
from lrviz.resources import manual_folder
from lrviz.scenes.drawing.spans import Text

MAX_MEANINGS = 8
_ROW = re.compile(r"^\| \*\*(.+?)\*\* \| (.+?) \|$", re.MULTILINE)
_LINK = re.compile(r"\[(.+?)\]\(.+?\)")


@cache
def glossary() -> dict[str, str]:
    """Map each entry, such as "α" or "AUC, ROC curve", to its meaning."""
    page = (manual_folder() / "glossary.md").read_text(encoding="utf-8")
    return {names: _LINK.sub(r"\1", meaning) for names, meaning in _ROW.findall(page)}


@cache
def _entries(notation: Notation) -> dict[str, str]:
    changes = notation.changes("upright")
    return {
        changes[name].upright if name in changes else name: notation.in_words(meaning)
        for names, meaning in glossary().items()
        for name in names.split(", ")
    }


def _symbols(text: Text) -> str:
    """Return the formulas' symbols with spaces between, so that a product is not read as a word."""
    formulas = "".join(
        "₀" if span.level < 0 and span.text.lstrip("𝑘") == "0" else f" {span.text}"
        for span in text
        if span.style == "math"
    )
    symbols = re.findall(r"([a-z]+|.\u0302?)(₀?)", formulas)
    return " ".join(upright(letters) + zero for letters, zero in symbols)


def meanings(text: Text) -> list[str]:
    """Return a line for each symbol and then each term of the text that the glossary has."""
    entries = _entries(current_notation())
    words = " ".join(span.text for span in text)
    # A column's heading can be a single letter.
    symbols = [words] if len(words) == 1 and words.isascii() else _symbols(text).split()
    found = [symbol for symbol in symbols if symbol in entries]
    # The longest terms come first, so that "odds ratio" is not also found as "odds".
    terms = {
        name.casefold(): name for name in sorted(entries, key=len, reverse=True) if len(name) > 1
    }
    pattern = rf"\b({'|'.join(map(re.escape, terms))})s?\b"
    found += [terms[term] for term in re.findall(pattern, words.casefold())]
    return [f"{name}: {entries[name]}" for name in dict.fromkeys(found)][:MAX_MEANINGS]
