"""A plot whose two axes run from 0 to 1, drawn inside a box of a scene that is in pixels."""

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.scenes.drawing.primitives import (
    Circles,
    Items,
    Label,
    Lines,
    Path,
    Polygon,
    Stroke,
    as_xy,
    rectangle,
)
from lrviz.scenes.drawing.spans import prose
from lrviz.scenes.drawing.theme import Theme, mix
from lrviz.scenes.text.typesetting import Box

# A longer curve is thinned out, because a thick line with many vertices is slow to draw.
MAX_VERTICES = 300


def thinned(points: Floats) -> Floats:
    """Drop the vertices on straight stretches, and then any that are too close to be seen."""
    if len(points) > 20 * MAX_VERTICES:
        return _evenly_spaced(points)
    moves = np.diff(points, axis=0)
    points = points[np.append(True, moves.any(axis=1))]
    if len(points) > 2:
        before, after = np.diff(points[:-1], axis=0), np.diff(points[1:], axis=0)
        is_corner = before[:, 0] * after[:, 1] != before[:, 1] * after[:, 0]
        is_corner |= (before * after).sum(axis=1) < 0
        points = points[np.pad(is_corner, 1, constant_values=True)]
    return points if len(points) <= MAX_VERTICES else _evenly_spaced(points)


def _evenly_spaced(points: Floats) -> Floats:
    x, y = points.T
    length = (abs(np.diff(x)) + abs(np.diff(y))).cumsum()
    rows = length.searchsorted(np.linspace(0, length[-1], MAX_VERTICES - 1)) + 1
    return points[np.unique([0, *rows, len(points) - 1])]


class RatePlot:
    def __init__(self, box: Box, theme: Theme) -> None:
        self._theme = theme
        size = self._size = max(1, min(theme.small_size, int(box.height / 11)))
        left, top, right, bottom = 3.9 * size, 0.8 * size, 0.8 * size, 3.2 * size
        self._origin = np.array([box.left + left, box.top + box.height - bottom])
        sides = box.width - left - right, box.height - top - bottom
        self._sides = np.maximum(sides, 1) * (1, -1)
        if theme.is_projected:  # A small panel cannot spare the room to be square.
            side = abs(self._sides).min()
            self._origin += (self._sides - (side, -side)) / 2
            self._sides = np.array([side, -side])

    @property
    def is_large(self) -> bool:
        return bool(abs(self._sides).min() > 13 * self._size)

    def to_pixels(self, rates: Floats) -> Floats:
        return self._origin + rates * self._sides

    def from_pixels(self, pixels: Floats) -> Floats:
        return (pixels - self._origin) / self._sides

    def axes(self, x_title: str, y_title: str) -> Items:
        theme, size = self._theme, self._size
        ticks = np.linspace(0, 1, 6 if self.is_large else 3).tolist()
        across = np.array([[(0, tick), (1, tick)] for tick in ticks])
        grid = self.to_pixels(np.vstack([across, across[..., ::-1]]))
        items: Items = {"grid": Lines(grid, Stroke(theme.border, theme.hairline))}
        for tick in ticks:
            text, gap = (prose(f"{tick:.1g}"),), 0.45 * size
            x_at, y_at = map(as_xy, self.to_pixels(np.array([(tick, 0), (0, tick)])))
            items[f"x {tick:g}"] = Label(text, x_at, size, theme.muted, (0.5, 0), (0, gap / 2))
            items[f"y {tick:g}"] = Label(text, y_at, size, theme.muted, (1, 0.5), (-gap, 0))
        x, y = self.to_pixels(np.full(2, 0.5)).tolist()
        x_room, y_room = (abs(self._sides) + 3 * size).tolist()
        below, beside = (x, self._origin[1] + 2.4 * size), (self._origin[0] - 3.1 * size, y)
        items["x title"] = Label((prose(x_title),), below, size, theme.text, max_width=x_room)
        items["y title"] = Label(
            (prose(y_title),), beside, size, theme.text, angle=-90, max_width=y_room
        )
        frame = self.to_pixels(rectangle(0, 0, 1, 1))
        return items | {"frame": Path(frame, Stroke(theme.muted, theme.hairline))}

    def area_under(self, curve: Floats) -> Polygon:
        corners = np.vstack([curve, (curve[-1, 0], 0), (curve[0, 0], 0)])
        return Polygon(self.to_pixels(corners), self._theme.accent, 0.12)

    def reference(self, name: str, start: tuple[float, float], end: tuple[float, float]) -> Items:
        """Return a dashed line to compare the curves with, and its name if there is room."""
        theme, ends = self._theme, self.to_pixels(np.array([start, end], float))
        items: Items = {"reference": Lines(ends[None], Stroke(theme.muted, theme.thin_line, True))}
        if self.is_large:
            along = ends[1] - ends[0]
            angle = round(np.degrees(np.arctan2(along[1], along[0])))
            # A curve lies above the line, so the name goes below it unless that is off the plot.
            side, fraction = (1 if end[1] > 0.12 else -1), (0.78 if angle else 0.65)
            across = np.array([-along[1], along[0]]) / np.hypot(*along)
            at = as_xy(ends[0] + fraction * along + 1.05 * side * self._size * across)
            items["reference name"] = Label(
                (prose(name),), at, self._size, theme.muted, angle=angle
            )
        return items

    def threshold_marker(self, x: float, y: float) -> Items:
        """Return a dot at the present threshold, with lines to both axes."""
        theme, centre = self._theme, self.to_pixels(np.array([[x, y]]))
        ends = self.to_pixels(np.array([[(x, 0), (x, y)], [(0, y), (x, y)]]))
        guide = Stroke(mix(theme.card, theme.text, 0.6), theme.hairline, dashed=True)
        return {
            "guides": Lines(ends, guide),
            "halo": Circles(centre, 1.35 * self._size, Stroke(theme.card, 1), filled=True),
            "here": Circles(centre, self._size, Stroke(theme.text, 1), filled=True),
        }
