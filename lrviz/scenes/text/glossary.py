"""Looking up the terms and symbols of a text in the manual's glossary."""

import re
import unicodedata
from functools import cache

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


def _position(name: str, line: str) -> int | None:
    """Return where a symbol or a term first occurs in the line."""
    if len(name) == 1:
        found = re.search(rf"(?<![A-Za-z]){name}(?![A-Za-z])", line)
    else:
        found = re.search(rf"\b{re.escape(name)}s?\b", line, re.IGNORECASE)
    return found.start() if found else None


def meanings(text: Text) -> list[str]:
    """Return a line for each symbol and term of the text that the glossary has."""
    # The letters of a formula are separated, so that a product is not read as a word.
    spaced = (
        " ".join(re.findall(r"[a-z]+|.\u0302?", span.text)) if span.style == "math" else span.text
        for span in text
    )
    line = unicodedata.normalize("NFKC", " ".join(spaced))
    found = {}
    for names, meaning in glossary().items():
        for name in names.split(", "):
            if (position := _position(name, line)) is not None:
                found[f"{name}: {meaning}"] = position
                break
    return sorted(found, key=found.__getitem__)[:MAX_MEANINGS]
