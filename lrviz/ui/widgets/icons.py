"""Icons drawn from polygons, so that they need no font and follow the theme."""

from functools import lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap, QPolygonF

from lrviz.scenes.drawing.theme import Colour

GRID = 12
# Qt leaves no gap between an icon and its text, so the icon includes a margin.
MARGIN = 3
PIXELS = 108
_CHEVRON = [(4.5, 1), (9.5, 6), (4.5, 11), (3.2, 9.7), (6.9, 6), (3.2, 2.3)]
_ARROW = [(7, 0), (12, 0), (12, 5), (10.1, 3.1), (7.7, 5.5), (6.5, 4.3), (8.9, 1.9)]
_POLYGONS: dict[str, list[list[tuple[float, float]]]] = {
    "play": [[(1, 0.5), (10, 6), (1, 11.5)]],
    "pause": [[(x, 1), (x + 3, 1), (x + 3, 11), (x, 11)] for x in (1, 6.5)],
    "right": [_CHEVRON],
    "left": [[(GRID - x, y) for x, y in _CHEVRON]],
    "up": [[(y, GRID - x) for x, y in _CHEVRON]],
    "down": [[(y, x) for x, y in _CHEVRON]],
    "pen": [
        [(0, 12), (1, 8.5), (7, 2.5), (9.5, 5), (3.5, 11)],
        [(8, 1.5), (9.5, 0), (12, 2.5), (10.5, 4)],
    ],
    "eraser": [
        [(7, 0), (12, 5), (8, 9), (3, 4)],
        [(2.3, 4.7), (7.3, 9.7), (5.5, 11.5), (3.5, 11.5), (-0.5, 7.5)],
    ],
    "close": [[(2, 1), (11, 10), (10, 11), (1, 2)], [(10, 1), (11, 2), (2, 11), (1, 10)]],
    "enlarge": [_ARROW, [(GRID - x, GRID - y) for x, y in _ARROW]],
    "shrink": [[(x - 6.5, y + 6.5) for x, y in _ARROW], [(18.5 - x, 5.5 - y) for x, y in _ARROW]],
}


@lru_cache(maxsize=32)
def icon(name: str, colour: Colour) -> QIcon:
    pixmap = QPixmap(PIXELS, PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        scale = PIXELS / (GRID + 2 * MARGIN)
        painter.scale(scale, scale)
        painter.translate(MARGIN, MARGIN)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        for polygon in _POLYGONS[name]:
            painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in polygon]))
    return QIcon(pixmap)
