"""The window's advice, reworded for a page and for a screen that has no keyboard."""

import re

# What the window has, and what a page has in its place.
_IN_A_PAGE = {
    "Export > Training script": "More > Download the training script",
    "Click the tab again for": "Choose Panels for",
}
_BY_TOUCH = {
    r"press Enter and then Space": "then press Train",
    r"(?<=ress )Space": "Train",
    r"(?<=ress )→|→(?= takes)": "›",
    r", or press [^.]*?(?=[.]|, to select)": "",
    r"(?<!\+)\bClick(?= )": "Tap",
    r"(?<!\+)\bclick(?= (an?|the|any\w*|another) )": "tap",
}
_NEEDS_KEYS = re.compile(
    r"Ctrl\+|Shift\+|Keys 1|PageDown|Space (trains|pauses)|[Pp]ress [^›]\W"
    r"|^[CNVZ] [a-z]+s\b|Point at|the pointer"
)


def for_a_page(text: str) -> str:
    for old, new in _IN_A_PAGE.items():
        text = text.replace(old, new)
    return text


def for_touch(text: str) -> str:
    """Leave out the sentences that need keys. If the first does, the others would make no sense."""
    for pattern, new in _BY_TOUCH.items():
        text = re.sub(pattern, new, text)
    first, *others = re.split(r"(?<=\.)\s+", text)
    if _NEEDS_KEYS.search(first):
        return ""
    return " ".join([first, *(each for each in others if not _NEEDS_KEYS.search(each))])
