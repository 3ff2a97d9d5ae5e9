"""Draws spans of plain and mathematical text. Nothing is ever read as markup."""

from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPainter

from lrviz.scenes.primitives import Label
from lrviz.scenes.text import Span, Text

LINE_HEIGHT = 1.35
# STIX looks smaller than a sans-serif face of the same nominal size.
MATH_ENLARGEMENT = 1.14
SCRIPT_SIZE = 0.7
SCRIPT_RISE = {-1: -0.2, 0: 0.0, 1: 0.42}
LEAST_SHRINK = 0.85


@cache
def _math_family() -> str:
    # Found without importing ziamath, which would add a third of a second to the launch.
    package = find_spec("ziamath")
    assert package and package.origin
    font = Path(package.origin).parent / "fonts" / "STIXTwoMath-Regular.ttf"
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(font)))[0]


@cache
def font_for(style: str, size: int, is_script: bool = False) -> QFont:
    font = QFont(_math_family()) if style == "math" else QFont()
    factor = (MATH_ENLARGEMENT if style == "math" else 1) * (SCRIPT_SIZE if is_script else 1)
    font.setPixelSize(max(1, round(size * factor)))
    font.setBold(style == "bold")
    font.setFeature(QFont.Tag("tnum"), 1)  # Digits of one width do not jitter.
    return font


@cache
def _metrics(style: str, size: int, is_script: bool) -> QFontMetricsF:
    return QFontMetricsF(font_for(style, size, is_script))


@lru_cache(maxsize=4096)
def _span_width(span: Span, size: int) -> float:
    return _metrics(span.style, size, bool(span.level)).horizontalAdvance(span.text)


def text_width(text: Text, size: int) -> float:
    return sum(_span_width(span, size) for span in text)


def _is_number_or_formula(span: Span) -> bool:
    return span.style == "math" or not span.text.strip("0123456789.,−e")


def fitted(text: Text, size: int, room: float) -> tuple[Text, int]:
    """Made to fit. Words shrink a little and are then cut short; numbers are never cut."""
    width = text_width(text, size)
    if width <= room:
        return text, size
    can_be_cut = not _is_number_or_formula(text[-1])
    least = round(size * LEAST_SHRINK) if can_be_cut else 1
    size = max(min(size - 1, int(size * room / width) + 1), least)
    while size > least and text_width(text, size) > room:
        size -= 1
    if can_be_cut:
        last, rest = text[-1], room - text_width(text[:-1], size)
        cut = _metrics(last.style, size, False).elidedText(
            last.text, Qt.TextElideMode.ElideRight, rest
        )
        text = (*text[:-1], last._replace(text=cut))
    return text, size


def draw_line(painter: QPainter, text: Text, size: int, left: float, middle: float) -> None:
    baseline = middle + 0.35 * size
    for span in text:
        painter.setFont(font_for(span.style, size, bool(span.level)))
        painter.drawText(QPointF(left, baseline - SCRIPT_RISE[span.level] * size), span.text)
        left += _span_width(span, size)


def draw_label(painter: QPainter, label: Label, x: float, y: float) -> None:
    """Draw with the label's anchor at that pixel."""
    lines = [fitted(line, label.size, label.max_width) for line in label.lines]
    line_height = LINE_HEIGHT * label.size
    width, height = max(text_width(*line) for line in lines), line_height * len(lines)
    left, top = -label.anchor[0] * width, -label.anchor[1] * height

    placement = painter.transform()
    painter.translate(x + label.offset[0], y + label.offset[1])
    painter.rotate(label.angle)
    if label.background:
        pad, backing = 0.3 * label.size, QColor(label.background)
        backing.setAlphaF(0.88)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(backing)
        box = QRectF(left - pad, top - pad / 2, width + 2 * pad, height + pad)
        painter.drawRoundedRect(box, pad, pad)
    painter.setPen(QColor(label.colour))
    for row, (text, size) in enumerate(lines):
        draw_line(painter, text, size, left, top + (row + 0.5) * line_height)
    painter.setTransform(placement)
