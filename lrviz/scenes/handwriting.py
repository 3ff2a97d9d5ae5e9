"""Turning pen strokes into pixels, in the way that the digits data set was made.

Its makers scaled and centred each digit in a bitmap of 32×32, and counted the ink in blocks of
4×4. Their digits fill the height, are about 20 of the 32 wide, and cover about 30 % of the bitmap.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from lrviz.core.arrays import Flags, Floats, read_only

# Each stroke is a sequence of (x, y) from 0 to 1, with y downward.
Strokes = tuple[tuple[tuple[float, float], ...], ...]

BLOCK = 4
MAX_DRAWN_POINTS = 1000
# INK is a fraction of the bitmap's area, and the others are fractions of its width.
DIGIT_WIDTH, THINNEST_PEN, THICKEST_PEN, INK = 0.6, 0.16, 0.3, 0.3
# A narrow drawing is widened at most this much, so that an uneven 1 still looks like a 1.
MAX_X_STRETCH = 1.2
# A flat drawing is made taller by at most this much, so that a dash is still flat.
MAX_Y_STRETCH = 3


def read_strokes(saved: Any) -> Strokes:
    """Return the strokes in nested lists from a file, or none if they are not valid."""
    try:
        strokes = tuple(tuple((float(x), float(y)) for x, y in stroke) for stroke in saved)
    except (TypeError, ValueError, OverflowError):
        return ()
    are_on_pad = all(0 <= x <= 1 and 0 <= y <= 1 for stroke in strokes for x, y in stroke)
    is_valid = are_on_pad and all(strokes) and sum(map(len, strokes)) <= MAX_DRAWN_POINTS
    return strokes if is_valid else ()


def _segments(strokes: Strokes) -> Floats:
    """Return the ends of every line segment, (count, 2 ends, 2). A dot has both ends equal."""
    return np.array(
        [pair for each in strokes for pair in zip(each, each[1:] or each, strict=False)], float
    )


def _normalised(segments: Floats, size: Floats, pen: float) -> Floats:
    """Scale and centre the segments, so that their ink fills the height of the bitmap."""
    low, high = segments.min(axis=(0, 1)), segments.max(axis=(0, 1))
    extent = np.maximum(high - low, 1e-9)
    x_scale, y_scale = (size * (DIGIT_WIDTH, 1) - pen) / extent
    scale = min(x_scale, MAX_X_STRETCH * y_scale), min(y_scale, MAX_Y_STRETCH * x_scale)
    return (segments - (low + high) / 2) * scale + size / 2


def bitmap_of(strokes: Strokes, image_shape: tuple[int, int]) -> Flags:
    """Return the size-normalised and centred bitmap, BLOCK times as fine as the image."""
    rows, columns = BLOCK * image_shape[0], BLOCK * image_shape[1]
    if not strokes:
        return np.zeros((rows, columns), bool)
    segments, size = _segments(strokes), np.array([columns, rows], float)
    # Scaling a small or narrow digit also thickens its line, so all have about as much ink.
    sketch = _normalised(segments, size, THINNEST_PEN * columns)
    length = np.linalg.norm(sketch[:, 1] - sketch[:, 0], axis=1).sum()
    pen = columns * float(np.clip(INK * rows / max(length, 1), THINNEST_PEN, THICKEST_PEN))

    ends = _normalised(segments, size, pen) @ (1, 1j)  # Positions are complex numbers, x + iy.
    start, along = ends[:, 0], ends[:, 1] - ends[:, 0]
    # Sampling the line every quarter of a pen width keeps the cost low for many segments.
    distances = np.concatenate([[0], np.cumsum(abs(along) + 1e-9)])
    marks = np.linspace(0, distances[-1], min(int(4 * distances[-1] / pen) + 2, 2000))
    index = np.searchsorted(distances, marks, "right").clip(1, len(ends)) - 1
    line = start[index] + along[index] * (marks - distances[index]) / np.diff(distances)[index]
    stroke_ends = np.cumsum([max(len(each) - 1, 1) for each in strokes]) - 1
    shift = columns / 2 - line.real.mean()  # Centres the ink, and not its bounding box.
    line = np.concatenate([line, ends[stroke_ends, 1]]) + shift
    centres = np.arange(columns) + 0.5 + 1j * (np.arange(rows)[:, None] + 0.5)
    return abs(centres[..., None] - line).min(axis=2) <= pen / 2


@lru_cache(maxsize=2)
def pixels_of(strokes: Strokes, image_shape: tuple[int, int]) -> Floats:
    """Return the features of a drawing: the share of ink in each block, row by row."""
    blocks = bitmap_of(strokes, image_shape).reshape(image_shape[0], BLOCK, image_shape[1], BLOCK)
    pixels = blocks.mean(axis=(1, 3)).ravel()
    read_only(pixels)
    return pixels
