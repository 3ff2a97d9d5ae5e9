"""Turning bytes into text: Unicode, or else one code page."""

import codecs
import math

import charset_normalizer
from charset_normalizer.utils import iana_name

from lrviz.core.errors import LrvizError

UNICODE = ("utf_8", "utf_16")
DEFAULT_CODE_PAGE = "cp1252"
# The name of each common code page, and what it is used for.
CODE_PAGES = {
    "cp1252": ("Windows-1252", "Western"),
    "cp1250": ("Windows-1250", "Central European"),
    "cp1251": ("Windows-1251", "Cyrillic"),
    "cp1253": ("Windows-1253", "Greek"),
    "cp1254": ("Windows-1254", "Turkish"),
    "cp1255": ("Windows-1255", "Hebrew"),
    "cp1256": ("Windows-1256", "Arabic"),
    "cp1257": ("Windows-1257", "Baltic"),
    "cp1258": ("Windows-1258", "Vietnamese"),
    "cp874": ("cp874", "Thai"),
    "gbk": ("GBK", "Simplified Chinese"),
    "cp950": ("Big5", "Traditional Chinese"),
    "cp932": ("Shift-JIS", "Japanese"),
    "cp949": ("cp949", "Korean"),
    "mac_roman": ("MacRoman", "Western, Mac"),
    "cp850": ("cp850", "Western, DOS"),
}


class NotText(LrvizError):
    """Raised when the bytes are not text in any encoding that was tried."""


def code_page_called(name: str | None) -> str:
    """Return the standard name of an encoding. None gives the default."""
    try:
        found = codecs.lookup(name or DEFAULT_CODE_PAGE).name
        "".encode(found)  # Some codecs, such as base64, are not for text.
    except (LookupError, TypeError, ValueError):
        raise LrvizError(
            f"There is no encoding “{name}”. Give a name such as cp1250, cp1251, gbk or cp932."
        ) from None
    return iana_name(found.removesuffix("-sig"), strict=False)


def code_page_title(code_page: str) -> str:
    return CODE_PAGES.get(code_page, (code_page,))[0]


def as_utf8(content: bytes, encoding: str | None = None) -> tuple[bytes, str | None]:
    """Return the text in UTF-8, and the code page that it had, which is None for Unicode."""
    if content.isascii() and b"\0" not in content:
        return content, None  # It is UTF-8 already, and a large file is not copied.
    tried = [*UNICODE, code_page_called(encoding)]
    matches = charset_normalizer.from_bytes(content, cp_isolation=tried, threshold=math.inf)
    # The library's own ranking is made for prose, not for tables of numbers.
    readable = (each for each in matches if "\0" not in str(each))
    match = min(readable, key=lambda each: tried.index(each.encoding), default=None)
    if match is None:
        raise NotText(
            f"It is neither a workbook nor text in UTF-8, UTF-16 or {code_page_title(tried[-1])}. "
            "If it is text, choose its encoding (--encoding)."
        )
    return str(match).encode(
        errors="replace"
    ), None if match.encoding in UNICODE else match.encoding
