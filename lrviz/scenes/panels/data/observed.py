"""Observed proportions in the data panel: circles under a probability axis, or pies on a plane."""

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.caching import cache_latest
from lrviz.core.data.dataset import LabelledData
from lrviz.core.locale import _, ngettext
from lrviz.scenes.camera import curve_count, curve_indices, x_positions
from lrviz.scenes.drawing.primitives import Circles, Items, LegendEntry, Markers, Polygon, Stroke
from lrviz.scenes.drawing.spans import prose
from lrviz.scenes.drawing.theme import Theme, mix
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.data.curves import series_of
from lrviz.scenes.proportions import Groups, has_two_axes, observed_groups

SMALLEST_CIRCLE, LARGEST_CIRCLE, LARGEST_PIE = 5, 34, 46
# With more groups than this, the circles are smaller.
MAX_FULL_SIZE_GROUPS = 16
PIE_CORNERS = 36


def _diameters(groups: Groups, largest: float, theme: Theme) -> Floats:
    """Return diameters with areas proportional to the counts, rounded to a few sizes."""
    largest *= max(0.55, min(1, (MAX_FULL_SIZE_GROUPS / len(groups.counts)) ** 0.25))
    sizes = np.maximum(largest * np.sqrt(groups.totals / groups.totals.max()), SMALLEST_CIRCLE)
    return theme.scale * (2 * np.round(sizes / 2 - 0.5) + 1)


def _circles(plotted: LabelledData, groups: Groups, class_index: int, theme: Theme) -> Items:
    x, levels = x_positions(plotted, groups.features), curve_indices(groups.features)
    sizes, items = _diameters(groups, LARGEST_CIRCLE, theme), Items()
    has_shapes = len(plotted.slots) > 2 and curve_count(plotted) == 1
    for size in np.unique(sizes)[::-1].tolist():
        for level, index, colour in series_of(plotted, class_index, theme):
            chosen = (sizes == size) & (levels == level)
            centres = np.column_stack([x, groups.shares[:, index]])[chosen]
            key = f"observed {level}.{index} {size:g}"
            if len(centres) and has_shapes:
                items[key] = Markers(
                    centres, np.full(len(centres), plotted.slots[index]), 0.8 * size
                )
            elif len(centres):
                items[key] = Circles(centres, size, Stroke(mix(theme.card, colour, 0.45), 1), True)
                items[f"{key} edge"] = Circles(centres, size, Stroke(colour, theme.thin_line))
    return items


def _pies(plotted: LabelledData, groups: Groups, view: Viewport, theme: Theme) -> Items:
    radii, items = _diameters(groups, LARGEST_PIE, theme) / 2, Items()
    ends = 2 * np.pi * np.pad(groups.shares.cumsum(axis=1), ((0, 0), (1, 0)))
    centres = view.to_pixels(groups.features)
    is_inside = ((centres >= 0) & (centres <= (view.width, view.height))).all(axis=1)
    for group in sorted(np.flatnonzero(is_inside).tolist(), key=lambda each: -radii[each]):
        for index in np.flatnonzero(groups.counts[group]).tolist():
            count = 2 + int(PIE_CORNERS * groups.shares[group, index])
            angles = np.linspace(ends[group, index], ends[group, index + 1], count)
            rim = radii[group] * np.column_stack([np.sin(angles), -np.cos(angles)])
            corners = view.from_pixels(centres[group] + np.vstack([(0, 0), rim]))
            colour = theme.classes[plotted.slots[index]]
            items[f"observed {group}.{index}"] = Polygon(corners, colour, smooth=True)
    return items


@cache_latest
def observed_items(plotted: LabelledData, class_index: int, view: Viewport, theme: Theme) -> Items:
    groups = observed_groups(plotted)
    if groups is None or not len(plotted):
        return {}
    if has_two_axes(plotted):
        return _pies(plotted, groups, view, theme)
    return _circles(plotted, groups, class_index, theme)


def observed_legend(plotted: LabelledData, theme: Theme) -> list[LegendEntry]:
    groups = observed_groups(plotted)
    if groups is None:
        is_counted = plotted.points.counts is not None
        return (
            [LegendEntry(prose(_("one marker for each row, whatever its count")))]
            if is_counted
            else []
        )
    if not len(plotted):
        return [LegendEntry(prose(_("no cases to show")))]
    low, high = groups.totals.min(), groups.totals.max()
    sizes = (
        ngettext("{count:,.0f} case each", "{count:,.0f} cases each", low).format(count=low)
        if low == high
        else _("sized by cases, {low:,.0f} to {high:,.0f}").format(low=low, high=high)
    )
    # As two entries, so that a narrow legend wraps them and does not cut a number.
    ring = Stroke(theme.muted, theme.thin_line)
    return [LegendEntry(prose(_("observed proportion")), ring), LegendEntry(prose(sizes))]
