"""How the names of classes and levels are spelt, compared and ordered."""

import math
import re
import unicodedata
from collections.abc import Iterable

# East Asian keyboards type full-width forms of the ASCII characters.
FULL_WIDTH_TO_ASCII = {code + 0xFEE0: chr(code) for code in range(0x21, 0x7F)}
_BAND = re.compile(
    r"(?:(?P<below><=?|≤|under|below|less than|up to)|(?P<above>>=?|≥|over|above|more than))?"
    r" ?[(\[]?[$€£]? ?(?P<number>-inf|-?\d+(?:,\d{3})*(?:\.\d+)?)"
    r"(?:(?: ?- ?[\d.]+)?(?P<factor>[km]\b))?"
)


def _as_number(name: str) -> float | None:
    try:
        # Python reads "1_0" as ten, which no user means.
        number = math.nan if "_" in name else float(name.replace("−", "-"))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def spelling(label: object) -> str:
    """Return a label as text, with its Unicode form and whitespace normalised."""
    return " ".join(unicodedata.normalize("NFC", str(label)).split())


def class_name(label: object) -> str:
    """Return a label as a class name. Numbers take their shortest spelling, so 1.0 is "1"."""
    name = spelling(label)
    number = _as_number(name)
    if number is None or abs(number) >= 2**53:
        return name
    return str(int(number)) if number.is_integer() else repr(number)


def label_key(label: object) -> str:
    """Return a key that ignores case, spaces and the way that a number is written."""
    return class_name(str(label).translate(FULL_WIDTH_TO_ASCII)).casefold()


def _rank(name: str) -> tuple[float, int, list[str | float], str]:
    text = unicodedata.normalize("NFD", name.translate(FULL_WIDTH_TO_ASCII).casefold())
    if (number := _as_number(name)) is not None:
        return number, 0, [], name
    # Splitting puts the runs of digits at the odd positions.
    parts = [float(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d+)", text))]
    if band := _BAND.match(text.replace("−", "-")):
        side = bool(band["above"]) - bool(band["below"])
        factor = {"k": 1e3, "m": 1e6}.get(band["factor"], 1)
        return factor * float(band["number"].replace(",", "")), side, parts, name
    return math.inf, 0, parts, name


def in_order(names: Iterable[str]) -> list[str]:
    """Sort numbers and bands such as "<20" and "20-39" by value, and then words alphabetically.

    A number inside a word counts by its value too, so "week 9" comes before "week 10".
    """
    return sorted(names, key=_rank)


def folded(name: str) -> str:
    """Return a key for the name of a column, which ignores case and extra spaces."""
    return spelling(name).casefold()


def find_name(names: Iterable[str], wanted: str) -> str | None:
    """Find a name as it is spelt, or else whatever its case."""
    alike = [each for each in names if folded(each) == folded(wanted)]
    return wanted if wanted in alike else next(iter(alike), None)
