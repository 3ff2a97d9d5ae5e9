"""Small cached images of markers and circles, and a fast way to draw many of them."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from lrviz.core.arrays import Floats, Ints
from lrviz.scenes.drawing.primitives import Stroke
from lrviz.scenes.drawing.shapes import HOLLOW, SHAPES, SMALLEST_HALOED
from lrviz.scenes.drawing.theme import Theme

FORMAT = QImage.Format.Format_ARGB32_Premultiplied


@contextmanager
def _canvas(extent: float, ratio: float) -> Iterator[tuple[QImage, QPainter]]:
    side = math.ceil(extent * ratio) // 2 * 2 + 3
    image = QImage(side, side, FORMAT)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        yield image, painter
    image.setDevicePixelRatio(ratio)


@lru_cache(maxsize=256)
def marker_sprite(slot: int, size: float, theme: Theme, ratio: float) -> QImage:
    is_hollow, slot = divmod(slot, HOLLOW)
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(size * x, size * y) for x, y in SHAPES[slot]]))
    path.closeSubpath()
    with _canvas(1.45 * size + 2, ratio) as (image, painter):
        if size >= SMALLEST_HALOED:
            halo = QPen(QColor(theme.card), size / 6)
            halo.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            painter.strokePath(path, halo)
        painter.fillPath(path, QColor(theme.card if is_hollow else theme.classes[slot]))
        if is_hollow:
            painter.scale(0.85, 0.85)
            painter.strokePath(path, QPen(QColor(theme.classes[slot]), size / 6))
    return image


@lru_cache(maxsize=64)
def circle_sprite(size: float, stroke: Stroke, filled: bool, ratio: float) -> QImage:
    pen = QPen(QColor(stroke.colour), stroke.width)
    pen.setDashPattern([1, 1.6] if stroke.dashed else [])
    with _canvas(size + stroke.width, ratio) as (image, painter):
        painter.setPen(pen)
        if filled:
            painter.setBrush(QColor(stroke.colour))
        painter.drawEllipse(QPointF(), size / 2, size / 2)
    return image


def place(painter: QPainter, sprites: list[QImage], centres: Floats, which: Ints) -> None:
    """Draw `sprites[which[i]]` at `centres[i]`, in pixels. All sprites must have the same size."""
    ratio = sprites[0].devicePixelRatio()
    corners = (np.floor(centres * ratio) - sprites[0].width() // 2).astype(np.intp)
    for (x, y), index in zip(corners.tolist(), which.tolist(), strict=True):
        if ratio == 1:
            painter.drawImage(x, y, sprites[index])  # Twice as fast as creating a QPointF.
        else:
            painter.drawImage(QPointF(x / ratio, y / ratio), sprites[index])


def pixels_of(image: QImage) -> NDArray[np.uint32]:
    """Return a writable array of shape (rows, columns) that shares the image's memory."""
    return np.frombuffer(image.bits(), np.uint32).reshape(image.height(), image.width())
