"""Where points lie in the data panel, and which part of the plane is in view.

Every dataset here comes from `Projection.points`, so it has one or two features. If the second is
a category, it is not on the y axis, but has a curve for each level.
"""

from dataclasses import dataclass, replace

import numpy as np

from lrviz.core.arrays import Floats, Ints, extremes
from lrviz.core.caching import cache_latest
from lrviz.core.data.dataset import LabelledData
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.proportions import has_two_axes, observed_groups

MARGIN = 0.1
BLANK_HALF_WIDTH = 5.0
ROW_HEIGHT = 0.06
RING_MARGIN = 0.13
LEVEL_ROW_HEIGHT = 0.045
# On a categorical x axis, the levels of a second category share this width.
DODGE_WIDTH = 0.7
# Two features whose ranges are within this ratio are assumed to have the same unit.
SAME_UNIT_RATIO = 3.0


def row_at(dataset: LabelledData, height: float) -> tuple[int, int] | None:
    """Return the slot and the level of the row of points near `height`, or None."""
    if has_two_axes(dataset):
        return None
    distances = abs(row_heights(dataset) - height)
    half_width = 2 * ROW_HEIGHT if len(dataset.slots) == 2 else ROW_HEIGHT
    class_index, level = divmod(int(distances.argmin()), distances.shape[1])
    return (dataset.slots[class_index], level) if distances.min() <= half_width else None


def curve_count(dataset: LabelledData) -> int:
    """Return the number of levels that each have a curve, or 1."""
    category = dataset.schema.category(1) if dataset.feature_count == 2 else None
    return len(category.levels) if category else 1


def curve_indices(features: Floats) -> Ints:
    """Return the level that chooses each point's curve, in a plot of the probability."""
    return (
        features[:, 1].astype(np.intp)
        if features.shape[1] == 2
        else np.zeros(len(features), np.intp)
    )


def row_heights(dataset: LabelledData) -> Floats:
    """Return the y position of each class and level, (K, levels).

    Two classes are at 0 and 1, or each level has its own pair of rows just outside those. More
    classes are in rows under the probability curves.
    """
    class_count, count = len(dataset.slots), curve_count(dataset)
    if class_count != 2:
        return -ROW_HEIGHT * np.arange(1.0, class_count + 1)[:, None].repeat(count, axis=1)
    offsets = LEVEL_ROW_HEIGHT * (np.arange(count) + (1 if count > 1 else 0))
    return np.array([0 - offsets, 1 + offsets])


def x_positions(dataset: LabelledData, features: Floats) -> Floats:
    """Return x for plotted features. On a categorical axis, the curves stand side by side."""
    if not dataset.schema.category(0):
        return features[:, 0]
    count = curve_count(dataset)
    return features[:, 0] + (curve_indices(features) - (count - 1) / 2) * DODGE_WIDTH / count


def positions(dataset: LabelledData) -> Floats:
    """Return the points' plot positions, with shape (m, 2) for one feature as well as two."""
    return dataset.X if has_two_axes(dataset) else _at_heights(dataset)


@cache_latest
def _at_heights(dataset: LabelledData) -> Floats:
    if groups := observed_groups(dataset):
        heights = groups.shares[groups.of_point, 1 if len(dataset.slots) == 2 else dataset.labels]
    else:
        heights = row_heights(dataset)[dataset.labels, curve_indices(dataset.X)]
    return np.column_stack([x_positions(dataset, dataset.X), heights])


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
        if category := dataset.schema.category(0):
            return Camera(Viewport(-0.6, len(category.levels) - 0.4, 0, 1), False)
        low, high = extremes(dataset.X if len(dataset) else np.array([[-1.0], [1.0]]))[:, [0, -1]]
        centre, span = (low + high) / 2, high - low
        fallback_span = np.where(centre == 0, 2.0, np.maximum(abs(centre), 1e-100))
        span = np.where(span > np.maximum(1e-11 * abs(centre), 1e-100), span, fallback_span)
        half_width = span * (0.5 + MARGIN) if len(dataset) else np.full(2, BLANK_HALF_WIDTH)
        left, bottom = (centre - half_width).tolist()
        right, top = (centre + half_width).tolist()
        # Measured features have units of their own, so their points fill the plot.
        is_drawn = has_two_axes(dataset) and not dataset.is_measured
        has_same_unit = is_drawn and span.max() <= SAME_UNIT_RATIO * span.min()
        return Camera(Viewport(left, right, bottom, top), bool(has_same_unit))

    def viewport(self, dataset: LabelledData, width: float, height: float) -> Viewport:
        view = replace(self.box, width=width, height=height)
        if not has_two_axes(dataset):
            heights = [0.0, 1.0] if observed_groups(dataset) else [1.0, *row_heights(dataset).flat]
            return replace(view, bottom=min(heights) - RING_MARGIN, top=max(heights) + RING_MARGIN)
        equal = view.with_equal_aspect()
        # In a plot of a very different shape, equal units would squeeze the points into a strip.
        keeps_spread = (equal.span <= SAME_UNIT_RATIO * view.span).all()
        return equal if self.equal_aspect and keeps_spread else view
