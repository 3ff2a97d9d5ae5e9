"""The words that mean a missing value."""

import re

# A spreadsheet's #N/A in various languages. Its other errors look like #VALUE! or Err:502.
_NOT_AVAILABLE = "#n/a #nv #n/d #n/b #i/t #н/д #δ/υ #yok #hiányzik #není_k_dispozici"
_SPREADSHEET_ERROR = re.compile(r"#[¡¿]?[^\W\d][\w/. ]*[!?]|(err|fehler):5\d\d")
_ALWAYS = frozenset(["", "na", "n/a", "nan", "?", *_NOT_AVAILABLE.split()])
# These often stand for a missing value, but they can be the name of a class or a level.
PLACEHOLDERS = frozenset([".", "..", "-", "--", "–", "—", "null", "none", "missing", "\\n"])
NO_ANSWER = re.compile(
    r"unknown|refus\w*|prefer not .*|"
    r"(don.?t|do not|not) (know|answer|stat|record|appl|avail|measur|ask)\w*"
    r"|no (answer|data|response)|missing|dk|n\.? ?a\.|k\.? ?a\.|unbekannt|weiß nicht|keine angabe",
    re.IGNORECASE,
)
# The text for which `is_missing` holds starts with one of these.
MISSING_INITIALS = ("", *"nN?#eEfF")


def is_missing(text: str) -> bool:
    key = text.casefold()
    return key in _ALWAYS or (key[0] in "#ef" and bool(_SPREADSHEET_ERROR.fullmatch(key)))


def stands_for_no_number(text: str) -> bool:
    """Whether text among numbers only says that there is no number. "None" may mean 0."""
    key = text.casefold()
    if key in PLACEHOLDERS:
        return key != "none"
    is_infinite = key.lstrip("+-") in ("inf", "infinity")
    return is_missing(key) or is_infinite or key[0] == "#" or bool(NO_ANSWER.fullmatch(key))
