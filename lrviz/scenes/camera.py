"""Where points lie in the data panel, and which part of the plane is in view.

Every dataset here comes from `Projection.points`, so it has one or two features.
"""

from dataclasses import dataclass, replace

import numpy as np

from lrviz.core.arrays import Floats, Ints, extremes
from lrviz.core.caching import cache_latest
from lrviz.core.data.dataset import LabelledData
from lrviz.scenes.drawing.viewport import Viewport

MARGIN = 0.1
BLANK_HALF_WIDTH = 5.0
ROW_HEIGHT = 0.06
RING_MARGIN = 0.13
# Two features whose ranges are within this ratio are assumed to have the same unit.
SAME_UNIT_RATIO = 3.0


def label_heights(class_count: int) -> Floats:
    """Return the y position of each class's points in a plot of one feature.

    Two classes are at 0 and 1. More classes are in rows under the probability curves.
    """
    if class_count == 2:
        return np.array([0.0, 1.0])
    return -ROW_HEIGHT * np.arange(1, class_count + 1, dtype=np.float64)


def slot_of_row(dataset: LabelledData, height: float) -> int | None:
    """Return the slot of the class drawn near `height` in a plot of one feature, or None."""
    distances = abs(label_heights(len(dataset.slots)) - height)
    half_width = 2 * ROW_HEIGHT if len(dataset.slots) == 2 else ROW_HEIGHT
    is_on_row = dataset.feature_count == 1 and distances.min() <= half_width
    return dataset.slots[distances.argmin()] if is_on_row else None


def positions(dataset: LabelledData) -> Floats:
    """Return the points' plot positions, with shape (m, 2) for one feature as well as two."""
    return dataset.X if dataset.feature_count == 2 else _in_rows(dataset)


@cache_latest
def _in_rows(dataset: LabelledData) -> Floats:
    return np.column_stack([dataset.X, label_heights(len(dataset.slots))[dataset.labels]])


def points_within(dataset: LabelledData, view: Viewport, pixel: Floats, radius: float) -> Ints:
    """Return the indices of the points within `radius` pixels of `pixel`, nearest first."""
    points, centre = positions(dataset), view.from_pixels(pixel)
    per_pixel = view.span / (view.width, view.height)
    left, right = centre[0] + per_pixel[0] * (radius + 1) * np.array([-1, 1])
    strip = np.flatnonzero((left <= points[:, 0]) & (points[:, 0] <= right))
    x, y = points.take(strip, axis=0).T
    distances = np.hypot((x - centre[0]) / per_pixel[0], (y - centre[1]) / per_pixel[1])
    near = np.flatnonzero(distances <= radius)
    return strip[near[distances[near].argsort()]]


@dataclass(frozen=True)
class Camera:
    """The region that the data panel shows.

    It never moves by itself. `is_user_set` is true after the user has zoomed or panned.
    """

    box: Viewport
    equal_aspect: bool
    is_user_set: bool = False

    @staticmethod
    def fitting(dataset: LabelledData) -> "Camera":
        low, high = extremes(dataset.X if len(dataset) else np.array([[-1.0], [1.0]]))[:, [0, -1]]
        centre, span = (low + high) / 2, high - low
        fallback_span = np.where(centre == 0, 2.0, np.maximum(abs(centre), 1e-100))
        span = np.where(span > np.maximum(1e-11 * abs(centre), 1e-100), span, fallback_span)
        half_width = span * (0.5 + MARGIN) if len(dataset) else np.full(2, BLANK_HALF_WIDTH)
        left, bottom = (centre - half_width).tolist()
        right, top = (centre + half_width).tolist()
        has_same_unit = dataset.feature_count == 2 and span.max() <= SAME_UNIT_RATIO * span.min()
        return Camera(Viewport(left, right, bottom, top), bool(has_same_unit))

    def viewport(self, dataset: LabelledData, width: float, height: float) -> Viewport:
        view = replace(self.box, width=width, height=height)
        if dataset.feature_count == 1:
            lowest = min(0.0, float(label_heights(len(dataset.slots)).min()))
            return replace(view, bottom=lowest - RING_MARGIN, top=1 + RING_MARGIN)
        equal = view.with_equal_aspect()
        # In a plot of a very different shape, equal units would squeeze the points into a strip.
        keeps_spread = (equal.span <= SAME_UNIT_RATIO * view.span).all()
        return equal if self.equal_aspect and keeps_spread else view
