"""Draws every marker with NumPy, for layers that have too many to draw one by one."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from lrviz.core.arrays import Floats, Ints
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.ui.render.sprites import pixels_of

# The number of points per block, small enough to stay in the processor's cache.
BLOCK = 8192
# Opacities out of 255. Pixels up to FAINT are skipped, and those above SOLID are drawn last.
FAINT, SOLID = 40, 200


class _Grid:
    """A layer's pixels with a margin around them, numbered row by row.

    Points far outside the layer are clipped to the outer part of the margin.
    """

    def __init__(self, layer: QImage, view: Viewport, radius: int) -> None:
        self.margin, self._view, self._ratio = 2 * radius + 1, view, layer.devicePixelRatio()
        self.width, self.height = layer.width() + 2 * self.margin, layer.height() + 2 * self.margin
        self._radius = radius

    def cells(self, points: Floats) -> Ints:
        view, indices = self._view, []
        for values, start, scale, size in (
            (points[:, 0], view.left, view.width / view.span[0], self.width),
            (points[:, 1], view.top, -view.height / view.span[1], self.height),
        ):
            pixels = values - start
            pixels *= scale * self._ratio
            pixels += self.margin
            pixels.clip(self._radius, size - self._radius - 1, out=pixels)
            indices.append(pixels.astype(np.intp))
        return indices[1] * self.width + indices[0]

    def inside(self, cells: NDArray[np.generic]) -> NDArray[np.generic]:
        inner = slice(self.margin, -self.margin)
        return cells.reshape(self.height, self.width)[inner, inner]


@lru_cache(maxsize=1)
def _scratch(size: int) -> NDArray[np.uint32]:
    """Return a reused buffer, because allocating one would take longer than the drawing."""
    return np.empty(size, np.uint32)


def _sprite_pixels(
    sprites: list[QImage], width: int, minimum: int, maximum: int
) -> tuple[Ints, NDArray[np.uint32]]:
    """Return the offsets and colours of each sprite's pixels in a range of opacity.

    The rows are padded to the same length.
    """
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
    """Draw sprites as `sprites.place` does, but without blending."""
    grid = _Grid(layer, view, sprites[0].width() // 2)
    canvas, cells = _scratch(grid.width * grid.height), grid.cells(points)
    canvas.fill(0)
    for minimum, maximum in ((FAINT, SOLID), (SOLID, 255)):
        offsets, colours = _sprite_pixels(sprites, grid.width, minimum, maximum)
        for start in range(0, len(cells), BLOCK // 8):
            part = slice(start, start + BLOCK // 8)
            canvas[cells[part, None] + offsets.take(which[part], 0)] = colours.take(which[part], 0)
    pixels_of(layer)[:] = grid.inside(canvas)


def dot(
    layer: QImage, view: Viewport, points: Floats, which: Ints, colours: list[int], side: int
) -> None:
    """Draw squares of `side` pixels, for markers too small for a shape. Colours are 0xAARRGGBB."""
    grid = _Grid(layer, view, side // 2)
    owners = np.zeros(grid.width * grid.height, np.uint8)
    for start in range(0, len(points), BLOCK):
        part = slice(start, start + BLOCK)
        owners[grid.cells(points[part])] = which[part].astype(np.uint8) + 1
    for stride in (1, grid.width):
        for radius in range(1, side):
            # A dot grows only into empty pixels, so that no class covers another.
            near, far = owners[:-stride], owners[stride:]
            into, source = (far, near) if radius % 2 else (near, far)
            into |= source * (into == 0)
    inside = np.ascontiguousarray(grid.inside(owners))
    rows, columns = inside.shape
    indexed = QImage(inside.data, columns, rows, columns, QImage.Format.Format_Indexed8)
    indexed.setColorTable([0, *colours])
    indexed.setDevicePixelRatio(layer.devicePixelRatio())
    layer.swap(indexed.convertToFormat(layer.format()))
