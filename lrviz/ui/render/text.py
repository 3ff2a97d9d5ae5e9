"""Draws spans of plain and mathematical text. Nothing is ever read as markup."""

from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QPainter,
    QPainterPath,
    QPolygonF,
)

from lrviz.resources import math_font_path
from lrviz.scenes.drawing.primitives import Glyphs, Label, Outline
from lrviz.scenes.drawing.spans import Span
from lrviz.scenes.text.typesetting import BACKING_OPACITY, Typesetter, glyph_size


@cache
def _math_family() -> str:
    font = QFontDatabase.addApplicationFont(str(math_font_path()))
    return QFontDatabase.applicationFontFamilies(font)[0]


@cache
def font_for(style: str, size: int, is_script: bool = False) -> QFont:
    font = QFont(_math_family()) if style == "math" else QFont()
    if style == "code":
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPixelSize(glyph_size(style, size, is_script))
    font.setBold(style == "bold")
    font.setFeature(QFont.Tag("tnum"), 1)  # Equal-width digits keep changing numbers steady.
    return font


@cache
def _metrics(style: str, size: int, is_script: bool) -> QFontMetricsF:
    return QFontMetricsF(font_for(style, size, is_script))


@lru_cache(maxsize=4096)
def _span_width(span: Span, size: int) -> float:
    return _metrics(span.style, size, bool(span.level)).horizontalAdvance(span.text)


TYPESETTER = Typesetter(_span_width)
text_width = TYPESETTER.width


@lru_cache(maxsize=256)
def _outline(outline: Outline) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for ring in outline.rings:
        path.addPolygon(QPolygonF([QPointF(*corner) for corner in ring.tolist()]))
    return path


def draw_glyphs(painter: QPainter, glyphs: Glyphs, x: float, y: float) -> None:
    transform = painter.transform()
    painter.translate(x, round(y))  # A baseline between pixels would blur.
    painter.scale(glyphs.size, glyphs.size)
    painter.fillPath(_outline(glyphs.outline), QColor(glyphs.colour))
    painter.setTransform(transform)


def draw_label(painter: QPainter, label: Label, x: float, y: float) -> None:
    """Draw the label with its anchor at pixel (x, y)."""
    spans, box = TYPESETTER.lay_out(label)
    x, y, transform = x + label.offset[0], y + label.offset[1], None
    if label.angle:  # Changing the transform is slow, and a plot may have a hundred labels.
        transform = painter.transform()
        painter.translate(x, y)
        painter.rotate(label.angle)
        x = y = 0
    if label.background:
        backing = QColor(label.background)
        backing.setAlphaF(BACKING_OPACITY)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(backing)
        painter.drawRoundedRect(QRectF(*box).translated(x, y), 0.3 * label.size, 0.3 * label.size)
    painter.setPen(QColor(label.colour))
    for span, size, left, baseline in spans:
        painter.setFont(font_for(span.style, size, bool(span.level)))
        painter.drawText(QPointF(x + left, y + baseline), span.drawn_text)
    if transform is not None:
        painter.setTransform(transform)
