"""Colour scales, grids of images, and viewports in pixels."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lrviz.core.arrays import Floats
from lrviz.core.data.dataset import LabelledData
from lrviz.core.locale import N_
from lrviz.scenes.drawing.primitives import Lines, Stroke, rectangle
from lrviz.scenes.drawing.theme import Colour, Theme, channels, mix
from lrviz.scenes.drawing.viewport import Viewport

# An odd number, so that 0 has the middle colour of a diverging scale.
SHADES = 255
NEEDS_IMAGES = N_("This panel appears once the data are images.")


def has_images(dataset: LabelledData) -> bool:
    return dataset.schema.image_shape is not None


def pixel_view(width: float, height: float, inset: float = 0) -> Viewport:
    """Return a viewport whose units are pixels from the top, and from `inset` at the left."""
    return Viewport(-inset, width - inset, height, 0, width, height)


@lru_cache(maxsize=8)
def _ramp(stops: tuple[Colour, ...]) -> NDArray[np.uint8]:
    at, values = np.linspace(0, len(stops) - 1, SHADES), np.array([*map(channels, stops)]).T
    ramp = np.column_stack([np.interp(at, range(len(stops)), each) for each in values])
    return ramp.round().astype(np.uint8)


def shades(fractions: Floats, stops: tuple[Colour, ...]) -> NDArray[np.uint8]:
    """Return red, green and blue for values from 0 to 1 on a scale of evenly spaced colours."""
    index = (np.nan_to_num(fractions).clip(0, 1) * (SHADES - 1) + 0.5).astype(np.intp)
    return _ramp(stops).take(index, axis=0)


def ink_colours(pixels: Floats, theme: Theme) -> NDArray[np.uint8]:
    """Return red, green and blue for values from 0 (background) to 1 (text colour)."""
    return shades(pixels, (theme.card, theme.text))


def diverging_colours(values: Floats, theme: Theme) -> NDArray[np.uint8]:
    """Return red, green and blue for values from −1 (blue) via 0 (background) to 1 (orange)."""
    blue, orange = theme.classes[:2]
    stops = mix(blue, theme.text, 0.6), blue, theme.card, orange, mix(orange, theme.text, 0.55)
    return shades((values + 1) / 2, stops)


def outlines(corners: Floats, size: Floats, stroke: Stroke) -> Lines:
    """Return a rectangle of one size at each top left corner."""
    ring = rectangle(0, 0, *size)
    sides = np.stack([ring[:-1], ring[1:]], axis=1)
    return Lines((corners[:, None, None] + sides).reshape(-1, 2, 2), stroke)


def grid_corners(count: int, columns: int, pitch: Floats) -> Floats:
    """Return the top left corner of each cell of a grid that is filled row by row."""
    return np.column_stack(np.divmod(np.arange(count), columns)[::-1]) * pitch


def image_size(image_shape: tuple[int, int], width: float, height: float) -> Floats:
    """Return the largest size that fits, with square pixels that are a whole number wide."""
    rows, columns = image_shape
    side = max(min(width / columns, height / rows), 0.1)
    return np.array([columns, rows], float) * (int(side) if side >= 3 else side)
