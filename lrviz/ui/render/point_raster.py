"""Layers of more markers than can be drawn one by one. Every point is drawn, by NumPy."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from lrviz.core.arrays import Floats, Ints
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.ui.render.sprites import pixels_of

# Points at a time, so that the work stays in the processor's cache.
BLOCK = 8192
# Ink that is fainter than this, out of 255, is left out; and ink above the other goes on top.
FAINT, SOLID = 40, 200


class _Grid:
    """A layer's pixels with a rim, counted row by row. Far points fall on the rim's outer edge."""

    def __init__(self, layer: QImage, view: Viewport, radius: int) -> None:
        self.rim, self._view, self._ratio = 2 * radius + 1, view, layer.devicePixelRatio()
        self.width, self.height = layer.width() + 2 * self.rim, layer.height() + 2 * self.rim
        self._radius = radius

    def cells(self, points: Floats) -> Ints:
        view, indices = self._view, []
        for values, start, scale, size in (
            (points[:, 0], view.left, view.width / view.span[0], self.width),
            (points[:, 1], view.top, -view.height / view.span[1], self.height),
        ):
            pixels = values - start
            pixels *= scale * self._ratio
            pixels += self.rim
            indices.append(
                pixels.clip(self._radius, size - self._radius - 1, pixels).astype(np.intp)
            )
        return indices[1] * self.width + indices[0]

    def inside(self, cells: NDArray[np.generic]) -> NDArray[np.generic]:
        return cells.reshape(self.height, self.width)[self.rim : -self.rim, self.rim : -self.rim]


@lru_cache(maxsize=1)
def _scratch(size: int) -> NDArray[np.uint32]:
    """Fresh memory would cost more than the drawing does."""
    return np.empty(size, np.uint32)


def _inks(
    sprites: list[QImage], width: int, minimum: int, maximum: int
) -> tuple[Ints, NDArray[np.uint32]]:
    """For each sprite, the offsets and colours of its pixels of that opacity, padded alike."""
    pixels, side = np.array([pixels_of(each).ravel() for each in sprites]), sprites[0].width()
    steps = np.arange(side) - side // 2
    offsets = (steps[:, None] * width + steps).ravel()
    found = [np.flatnonzero((minimum < own >> 24) & (own >> 24 <= maximum)) for own in pixels]
    longest = max(map(len, found))
    chosen = np.array([np.resize(own if len(own) else [side**2 // 2], longest) for own in found])
    return offsets[chosen], np.take_along_axis(pixels, chosen, axis=1)


def stamp(
    layer: QImage, view: Viewport, points: Floats, which: Ints, sprites: list[QImage]
) -> None:
    """As `sprites.place`, but without blending."""
    grid = _Grid(layer, view, sprites[0].width() // 2)
    canvas, cells = _scratch(grid.width * grid.height), grid.cells(points)
    canvas.fill(0)
    for minimum, maximum in ((FAINT, SOLID), (SOLID, 255)):
        offsets, inks = _inks(sprites, grid.width, minimum, maximum)
        for start in range(0, len(cells), BLOCK // 8):
            part = slice(start, start + BLOCK // 8)
            canvas[cells[part, None] + offsets.take(which[part], 0)] = inks.take(which[part], 0)
    pixels_of(layer)[:] = grid.inside(canvas)


def dot(
    layer: QImage, view: Viewport, points: Floats, which: Ints, colours: list[int], side: int
) -> None:
    """Squares of `side` pixels, for markers too small to have a shape. Colours are 0xAARRGGBB."""
    grid = _Grid(layer, view, side // 2)
    owners = np.zeros(grid.width * grid.height, np.uint8)
    for start in range(0, len(points), BLOCK):
        part = slice(start, start + BLOCK)
        owners[grid.cells(points[part])] = which[part].astype(np.uint8) + 1
    for stride in (1, grid.width):
        for radius in range(1, side):
            # A dot spreads only into empty pixels, so that no class gains on another.
            near, far = owners[:-stride], owners[stride:]
            into, source = (far, near) if radius % 2 else (near, far)
            into |= source * (into == 0)
    inside = np.ascontiguousarray(grid.inside(owners))
    rows, columns = inside.shape
    indexed = QImage(inside.data, columns, rows, columns, QImage.Format.Format_Indexed8)
    indexed.setColorTable([0, *colours])
    indexed.setDevicePixelRatio(layer.devicePixelRatio())
    layer.swap(indexed.convertToFormat(layer.format()))
