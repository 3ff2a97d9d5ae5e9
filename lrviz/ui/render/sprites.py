"""Small cached pictures of markers and rings, and fast ways to place very many of them."""

import math
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from lrviz.core.arrays import Floats, Ints
from lrviz.scenes.primitives import Stroke
from lrviz.scenes.theme import SHAPES, Theme

FORMAT = QImage.Format.Format_ARGB32_Premultiplied
# Smaller markers have no room for a halo.
SMALLEST_HALOED = 6


def _radial(corners: int, radii: tuple[float, ...], turn: float = 0) -> list[tuple[float, float]]:
    angles = [2 * math.pi * (index / corners + turn) for index in range(corners)]
    return [
        (radii[index % len(radii)] * math.sin(angle), -radii[index % len(radii)] * math.cos(angle))
        for index, angle in enumerate(angles)
    ]


def _plus() -> list[tuple[float, float]]:
    arm = [(-0.2, -0.2), (-0.2, -0.58), (0.2, -0.58)]
    return [
        (turned.real, turned.imag)
        for quarter in range(4)
        for turned in (complex(*corner) * 1j**quarter for corner in arm)
    ]


_OUTLINES = {
    "triangle": [(0, -0.62), (0.6, 0.44), (-0.6, 0.44)],
    "square": _radial(4, (0.63,), 1 / 8),
    "diamond": _radial(4, (0.66, 0.56)),
    "triangle-down": [(0, 0.62), (0.6, -0.44), (-0.6, -0.44)],
    "plus": _plus(),
    "star": _radial(10, (0.72, 0.34)),
    "cross": _plus(),
    "pentagon": _radial(5, (0.58,)),
    "hourglass": [(-0.5, -0.52), (0.5, -0.52), (0.12, 0), (0.5, 0.52), (-0.5, 0.52), (-0.12, 0)],
}


@cache
def _shape(name: str) -> QPainterPath:
    path = QPainterPath()
    if name == "circle":
        path.addEllipse(QPointF(), 0.5, 0.5)
    else:
        path.addPolygon(QPolygonF([QPointF(*corner) for corner in _OUTLINES[name]]))
        path.closeSubpath()
    return QTransform().rotate(45).map(path) if name == "cross" else path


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
    path = QTransform.fromScale(size, size).map(_shape(SHAPES[slot]))
    if size >= SMALLEST_HALOED:
        halo = QPen(QColor(theme.card), size / 6)
        halo.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.strokePath(path, halo)
    painter.fillPath(path, QColor(theme.classes[slot]))
    painter.end()
    image.setDevicePixelRatio(ratio)
    return image


@lru_cache(maxsize=64)
def circle_sprite(size: float, stroke: Stroke, filled: bool, ratio: float) -> QImage:
    image, painter = _canvas(size + stroke.width, ratio)
    painter.setPen(QPen(QColor(stroke.colour), stroke.width))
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
