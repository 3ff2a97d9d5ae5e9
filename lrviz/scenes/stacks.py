"""Points that share a position. Each class gets one marker there, with the number of its points."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints, subsample
from lrviz.core.data.points import Points
from lrviz.scenes.drawing.primitives import Items, Label, Markers, as_xy
from lrviz.scenes.drawing.spans import prose
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.text.widths import ems

# A marker has SCALES[i] times the usual size from COUNTS[i] points on.
COUNTS, SCALES = (1, 2, 4, 16), np.array([1, 1.25, 1.55, 1.9])
MAX_MARKERS, MAX_LABELS, MAX_POINTS = 3000, 120, 200_000
# Among more markers than this, a few identical points do not matter.
MANY_MARKERS, MIN_HIDDEN_IN_CROWD = 700, 0.2
# Among more markers than this, only the largest stacks get a number, so that panning stays smooth.
CROWD, MAX_LABELS_IN_CROWD = 300, 16
STYLE_COUNT = 32
# A longer row of markers would be too far from its true position.
MAX_SIDE_BY_SIDE = 4
# Large data is first tested for identical points on a sample of this size.
SAMPLE_SIZE = 700
# Where a number may go: above, right, below or left of its marker.
SIDES = np.array([(0, -1), (1, 0), (0, 1), (-1, 0)])


@dataclass(frozen=True, eq=False)
class Stacks:
    """One marker for each style at each position.

    `first_point` has the index of each marker's first point. Markers at the same position are
    consecutive, and have the same `position_index`.
    """

    positions: Floats
    styles: Ints
    counts: Ints
    position_index: Ints
    first_point: Ints
    marker_of_point: Ints
    # The count that has the size of a single point.
    unit: int = 1

    @property
    def size_levels(self) -> Ints:
        return np.searchsorted(COUNTS[1:], self.counts // self.unit, "right")


class StackLayout(NamedTuple):
    stacks: Stacks
    items: Items
    positions: Floats
    sizes: Floats


def find_stacks(positions: Floats, styles: Ints, cases: Ints | None = None) -> Stacks | None:
    """Return None if no points are hidden, or if they form a crowd in which that cannot be seen.

    `cases` has the points' counts, if there are any. Such points are stacks even when apart.
    """
    count = len(positions)
    if not 1 < count <= MAX_POINTS:
        return None
    # As complex numbers, the pairs (x, y) can be compared by np.unique.
    if count > 2 * MAX_MARKERS:
        some = positions[subsample(count, SAMPLE_SIZE)]
        if len(np.unique(some[:, 0] + 1j * some[:, 1])) > 0.9 * len(some):
            return None
    distinct, position_index = np.unique(
        positions[:, 0] + 1j * positions[:, 1], return_inverse=True
    )
    hidden = 1 - len(distinct) / count
    is_negligible = not hidden or (len(distinct) > MANY_MARKERS and hidden < MIN_HIDDEN_IN_CROWD)
    if len(distinct) > MAX_MARKERS or (is_negligible and cases is None):
        return None
    styles = _merged_where_mixed(styles, position_index)
    _, first_point, marker_of_point, counts = np.unique(
        position_index * STYLE_COUNT + styles,
        return_index=True,
        return_inverse=True,
        return_counts=True,
    )
    if cases is not None:
        counts = np.bincount(marker_of_point, cases).astype(np.int64)
    return Stacks(
        positions[first_point],
        styles[first_point],
        counts,
        position_index[first_point],
        first_point,
        marker_of_point,
        1 if cases is None else max(int(counts.max()) // (2 * COUNTS[-1]), 1),
    )


def _merged_where_mixed(styles: Ints, position_index: Ints) -> Ints:
    """Give the commonest style to all points at a position that has too many styles for a row."""
    size = (position_index.max() + 1) * STYLE_COUNT
    table = np.bincount(position_index * STYLE_COUNT + styles, minlength=size).reshape(
        -1, STYLE_COUNT
    )
    is_mixed = np.count_nonzero(table, axis=1) > MAX_SIDE_BY_SIDE
    return np.where(is_mixed[position_index], table.argmax(axis=1)[position_index], styles)


def lay_out(stacks: Stacks, size: float, view: Viewport, ids: Ints | None = None) -> StackLayout:
    """Put the markers of one position side by side. `size` is that of a single point."""
    size_levels = stacks.size_levels
    sizes = size * SCALES[size_levels]
    widths = 0.95 * sizes
    totals = np.bincount(stacks.position_index, widths)
    shift = widths.cumsum() - widths / 2 - (totals.cumsum() - totals / 2)[stacks.position_index]
    positions = stacks.positions + np.outer(shift.round(3), (view.span[0] / view.width, 0))
    items: Items = {}
    for level in reversed(range(len(SCALES))):  # The small markers go on top.
        if (rows := np.flatnonzero(size_levels == level)).size or not level:
            own = None if ids is None else ids[stacks.first_point[rows]]
            key = f"stacks {level}" if level else "points"
            is_static = ids is None and len(rows) > MANY_MARKERS
            items[key] = Markers(
                positions[rows], stacks.styles[rows], size * SCALES[level], is_static, own
            )
    return StackLayout(stacks, items, positions, sizes)


def numbered(
    layout: StackLayout,
    view: Viewport,
    theme: Theme,
    avoided: Floats | None = None,
    sides: Ints = SIDES,
) -> StackLayout:
    """Write each count on a side of its marker where it covers nothing, the largest first.

    `avoided` has the centre and the half size, (boxes, 2, 2) in pixels, of other things in view.
    """
    counts, pixels, sizes = layout.stacks.counts, view.to_pixels(layout.positions), layout.sizes
    area = np.array([view.width, view.height])
    is_visible = (abs(2 * pixels - area) <= area).all(axis=1)
    rows = np.flatnonzero((counts > 1) & is_visible)
    text_size = theme.small_size if len(rows) <= 24 or theme.is_projected else theme.px(12)
    is_crowded = np.count_nonzero(is_visible) > CROWD
    largest_first = rows[np.argsort(-counts[rows], kind="stable")]
    rows = largest_first[: MAX_LABELS_IN_CROWD if is_crowded else MAX_LABELS]
    texts = [f"{count:,}" for count in counts[rows].tolist()]
    halves = np.reshape([(ems(text) / 2 + 0.2, 0.42) for text in texts], (-1, 1, 2)) * text_size
    # The gap leaves room for a ring around the marker.
    options = pixels[rows, None] + sides * (halves + 0.75 * sizes[rows, None, None] + theme.px(2))
    is_free = (abs(2 * options - area) <= area - 2 * halves).all(axis=2)
    is_free &= ~_covers_marker(options, halves, pixels, 0.45 * sizes)
    if avoided is not None:
        gaps = abs(options[:, :, None] - avoided[:, 0]) - halves[:, None] - avoided[:, 1]
        is_free &= ~((gaps[..., 0] < 0) & (gaps[..., 1] < 0)).any(axis=2)
    (x, y), (half_x, half_y) = np.moveaxis(options, 2, 0), np.moveaxis(halves, 2, 0)
    items, places = dict(layout.items), view.from_pixels(options)
    for label, (row, text) in enumerate(zip(rows.tolist(), texts, strict=True)):
        if True in (free_sides := is_free[label].tolist()):
            chosen = label, free_sides.index(True)
            is_beside = abs(x - x[chosen]) >= half_x + half_x[label]
            is_free &= is_beside | (abs(y - y[chosen]) >= half_y + half_y[label])
            at = as_xy(places[chosen])
            items[f"count {row}"] = Label((prose(text),), at, text_size, theme.text)
    return layout._replace(items=items)


def markers_apart(
    positions: Floats, points: Points, rows: Ints, size: float, view: Viewport
) -> Items:
    """Return a marker at each position for those rows.

    A table of counts has several classes at each position, so their markers go side by side.
    """
    slots, ids = points.slots[rows], points.ids[rows]
    stacks = None if points.counts is None else find_stacks(positions, slots)
    if stacks:
        return lay_out(stacks, size, view, ids).items
    return {"points": Markers(positions, slots, size, ids=ids)}


def _covers_marker(options: Floats, halves: Floats, pixels: Floats, radii: Floats) -> Flags:
    """Return whether each option (labels, sides, 2) would cover a marker. `halves` are its size."""
    # Only the markers near a label's own marker are compared with it.
    low, high = options.min(axis=1) - halves[:, 0], options.max(axis=1) + halves[:, 0]
    is_near = np.ones((len(options), len(pixels)), bool)
    for axis, along in enumerate(np.ascontiguousarray(pixels.T)):
        is_near &= (along + radii > low[:, axis, None]) & (along - radii < high[:, axis, None])
    labels, markers = np.nonzero(is_near)
    gaps = (
        abs(options[labels] - pixels[markers, None]) - halves[labels] - radii[markers, None, None]
    )
    pairs, sides = np.nonzero((gaps[..., 0] < 0) & (gaps[..., 1] < 0))
    covers = np.zeros(options.shape[:2], bool)
    covers[labels[pairs], sides] = True
    return covers
