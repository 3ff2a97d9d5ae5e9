"""Small cached pictures of markers and rings, and fast ways to place very many of them."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from lrviz.core.arrays import Floats, Ints
from lrviz.scenes.primitives import Stroke
from lrviz.scenes.shapes import HOLLOW, SHAPES, SMALLEST_HALOED
from lrviz.scenes.theme import Theme

FORMAT = QImage.Format.Format_ARGB32_Premultiplied


def _canvas(extent: float, ratio: float) -> tuple[QImage, QPainter]:
    side = math.ceil(extent * ratio) // 2 * 2 + 3
    image = QImage(side, side, FORMAT)
    image.fill(Qt.GlobalColor.transparent)
    painter = QPainter(image)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(side / 2, side / 2)
    painter.scale(ratio, ratio)
    return image, painter


@lru_cache(maxsize=256)
def marker_sprite(slot: int, size: float, theme: Theme, ratio: float) -> QImage:
    image, painter = _canvas(1.45 * size + 2, ratio)
    path, (is_hollow, slot) = QPainterPath(), divmod(slot, HOLLOW)
    path.addPolygon(QPolygonF([QPointF(size * x, size * y) for x, y in SHAPES[slot]]))
    path.closeSubpath()
    if size >= SMALLEST_HALOED:
        halo = QPen(QColor(theme.card), size / 6)
        halo.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.strokePath(path, halo)
    painter.fillPath(path, QColor(theme.card if is_hollow else theme.classes[slot]))
    if is_hollow:
        painter.scale(0.85, 0.85)
        painter.strokePath(path, QPen(QColor(theme.classes[slot]), size / 6))
    painter.end()
    image.setDevicePixelRatio(ratio)
    return image


@lru_cache(maxsize=64)
def circle_sprite(size: float, stroke: Stroke, filled: bool, ratio: float) -> QImage:
    image, painter = _canvas(size + stroke.width, ratio)
    pen = QPen(QColor(stroke.colour), stroke.width)
    pen.setDashPattern([1, 1.6] if stroke.dashed else [])
    painter.setPen(pen)
    if filled:
        painter.setBrush(QColor(stroke.colour))
    painter.drawEllipse(QPointF(), size / 2, size / 2)
    painter.end()
    image.setDevicePixelRatio(ratio)
    return image


def place(painter: QPainter, sprites: list[QImage], centres: Floats, which: Ints) -> None:
    """Draw sprites of one size, `which` choosing for each centre, in pixels."""
    ratio = sprites[0].devicePixelRatio()
    corners = (np.floor(centres * ratio) - sprites[0].width() // 2).astype(np.intp)
    for (x, y), index in zip(corners.tolist(), which.tolist(), strict=True):
        if ratio == 1:
            painter.drawImage(x, y, sprites[index])  # Twice as fast as making a point.
        else:
            painter.drawImage(QPointF(x / ratio, y / ratio), sprites[index])


def pixels_of(image: QImage) -> NDArray[np.uint32]:
    """A writable view of the image, (rows, columns)."""
    return np.frombuffer(image.bits(), np.uint32).reshape(image.height(), image.width())


def stamp(layer: QImage, sprites: list[QImage], centres: Floats, which: Ints) -> None:
    """As `place`, but by NumPy and without blending: for clouds too large to draw one by one."""
    canvas = pixels_of(layer)
    height, width = canvas.shape
    reach = sprites[0].width() // 2
    column, row = np.floor(centres * layer.devicePixelRatio()).astype(np.intp).T
    inside = (column >= 0) & (column < width) & (row >= 0) & (row < height)

    # One point a pixel is enough, however many share it.
    padded_width = width + 2 * reach
    owner = np.zeros((height + 2 * reach) * padded_width, np.uint8)
    owner[(row * padded_width + column)[inside]] = which[inside] + 1
    corners = np.flatnonzero(owner)
    kinds = owner[corners] - 1

    patterns = np.array([pixels_of(sprite).ravel() for sprite in sprites]).T
    offsets = (np.arange(2 * reach + 1)[:, None] * padded_width + np.arange(2 * reach + 1)).ravel()
    padded = np.zeros(len(owner), np.uint32)
    for offset, pattern in zip(offsets, patterns, strict=True):
        if (pattern >> 24).max() > 40:
            # Alpha is the top byte, so the larger value is the more opaque.
            spots = corners + offset
            ink = pattern[kinds]
            padded[spots] = np.where(ink >> 24 >= padded[spots] >> 24, ink, padded[spots])
    canvas[:] = padded.reshape(-1, padded_width)[reach:-reach, reach:-reach]
