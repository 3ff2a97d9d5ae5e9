"""A box in 3-D, seen in parallel projection, and its axes.

A position in the box is (u, v, height), each from 0 to 1.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.locale import _
from lrviz.scenes.drawing.primitives import Items, Label, Lines, Path, Polygon, Stroke, as_xy
from lrviz.scenes.drawing.spans import Text, as_string, prose
from lrviz.scenes.drawing.theme import Theme, mix
from lrviz.scenes.drawing.ticks import Tick, linear_ticks
from lrviz.scenes.text.abbreviations import title_lines
from lrviz.scenes.text.typesetting import LINE_HEIGHT, MIN_SHRINK, Box
from lrviz.scenes.text.widths import ems
from lrviz.scenes.view_state import Angles

TURN_HINT = "Drag to turn the surface, or press H, J, K or L."

# As a fraction of the side of the floor.
BOX_HEIGHT = 0.62
# The picture may be stretched by this factor in one direction, to fill its panel.
MAX_STRETCH = 1.4
# From above this elevation, the vertical axis is too short to read.
STEEP = 70
LOW = 5
FLOOR = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], float)
UP = np.array([0, 0, 1.0])


class Range(NamedTuple):
    title: Text
    low: float
    high: float

    def ticks(self, pixels: float, gap: float) -> list[Tick]:
        """Return round values, each as its fraction of the axis and its label."""
        ticks = linear_ticks(self.low, self.high, round(pixels / gap * 4), 4)
        return [((value - self.low) / (self.high - self.low), text) for value, text in ticks]


class BoxView:
    """The projection of the box into an area of a scene that is in pixels."""

    def __init__(self, angles: Angles, area: Box, theme: Theme) -> None:
        self.angles, self._area, self._theme = angles, area, theme
        turn, up = map(math.radians, angles)
        self._away = np.array([-math.sin(turn), math.cos(turn), 0])
        rightward = math.cos(turn), math.sin(turn), 0
        upward = self._away * math.sin(up) + UP * BOX_HEIGHT * math.cos(up)
        matrix = np.column_stack([rightward, -upward])
        corners = np.vstack([FLOOR, FLOOR + UP]) @ matrix
        size = theme.small_size
        left, top, right, bottom = 4.8 * size, 0.9 * size, 4.4 * size, 3.6 * size
        room = np.maximum([area.width - left - right, area.height - top - bottom], 1)
        scales = room / np.ptp(corners, axis=0)
        scales = np.minimum(scales, MAX_STRETCH * scales.min())
        self._matrix = matrix * scales
        centre = np.array([area.left + left, area.top + top]) + room / 2
        self._offset = centre - np.full(3, 0.5) @ self._matrix

    def to_pixels(self, positions: Floats) -> Floats:
        return positions @ self._matrix + self._offset

    def far_to_near(self, places: Floats) -> np.typing.NDArray[np.intp]:
        """Return the order in which to draw things that stand at `places`, (count, 2 or 3)."""
        return np.argsort(-places[:, :2] @ self._away[:2], kind="stable")

    def floor(self) -> Items:
        theme, corners = self._theme, self.to_pixels(FLOOR[[0, 1, 2, 3, 0]])
        return {
            "floor": Polygon(corners, mix(theme.card, theme.well, 0.55)),
            "floor edge": Path(corners, Stroke(theme.muted, theme.hairline)),
        }

    def vertical_axis(self, axis: Range, ticks: Sequence[Tick]) -> Items:
        """Return the axis at the leftmost corner, and lines at its ticks on the two far walls."""
        if self.angles.elevation > STEEP:
            return {}
        theme, size = self._theme, self._theme.small_size
        corner = FLOOR[self.to_pixels(FLOOR)[:, 0].argmin()]
        ends = self.to_pixels(np.array([corner, corner + UP]))
        kept: list[Tick] = []
        for tick in ticks:
            if not kept or (tick[0] - kept[-1][0]) * (ends[0, 1] - ends[1, 1]) > 1.15 * size:
                kept.append(tick)
        ticks = kept
        wall = FLOOR[(self.far_to_near(FLOOR)[0] + np.arange(-1, 2)) % 4]
        items: Items = {"vertical axis": Lines(ends[None], Stroke(theme.muted, theme.hairline))}
        for height, text in ticks:
            line = self.to_pixels(wall + height * UP)
            items[f"wall {text}"] = Path(line, Stroke(theme.border, theme.hairline))
            at = as_xy(self.to_pixels(corner + height * UP))
            items[f"height {text}"] = Label(
                (prose(text),), at, size, theme.muted, (1, 0.5), (-0.4 * size, 0)
            )
        offset = -(max((ems(text) for _, text in ticks), default=0) + 1.4) * size, 0
        # The title of a short axis extends upward, away from those of the floor.
        room = min(max(ends[0, 1] - ends[1, 1], 10 * size), ends[0, 1] - self._area.top)
        title = axis.title
        if any(span.is_name for span in title) and room < 10 * size:
            title = prose(_("probability"))  # There is no room for the class.
        is_long = ems(as_string(title)) * size > ends[0, 1] - ends[1, 1]
        items["height title"] = Label(
            (title,),
            as_xy(ends[0] if is_long else ends.mean(axis=0)),
            size,
            theme.text,
            anchor=(0 if is_long else 0.5, 0.5),
            offset=offset,
            angle=-90,
            max_width=room,
        )
        return items

    def floor_axes(self, x_axis: Range, y_axis: Range) -> Items:
        """Return the ticks and titles along the two nearer edges of the floor."""
        v, u = float(self._away[1] < 0), float(self._away[0] < -1e-9)
        edges = {"x": (x_axis, (0, v, 0), (1, v, 0)), "y": (y_axis, (u, 0, 0), (u, 1, 0))}
        if self.angles.elevation < LOW:  # Both edges lie on one line, so only the longer is named.
            del edges["y" if abs(self._away[1]) > abs(self._away[0]) else "x"]
        items: Items = {}
        for key, (axis, start, end) in edges.items():
            items |= self.edge_labels(key, axis, self.to_pixels(np.array([start, end], float)))
        return items

    def edge_labels(self, key: str, axis: Range, ends: Floats) -> Items:
        theme, size = self._theme, self._theme.small_size
        length = math.dist(*ends)
        if length < 5 * size:
            return {}
        along = (ends[1] - ends[0]) / length
        outward = np.array([-along[1], along[0]])
        from_centre = ends.mean(axis=0) - self.to_pixels(np.array([0.5, 0.5, 1e-3]))
        outward *= math.copysign(1, outward @ from_centre)
        widest = max(ems(text) for _, text in axis.ticks(length, length / 8) or [(0, "0")]) * size
        extent = np.array([widest, 1.2 * size])
        gap = min((extent / np.maximum(abs(along), 1e-9)).min() + size, length / 2)
        depth, items = abs(outward) @ extent, Items()
        for fraction, text in axis.ticks(length, max(1.25 * gap, 2 * size)):
            # A label at a corner would run into those of the other axes.
            if min(fraction, 1 - fraction) * length > 0.7 * size:
                at = ends[0] + fraction * length * along + outward * (depth / 2 + 0.45 * size)
                items[f"{key} {text}"] = Label((prose(text),), as_xy(at), size, theme.muted)
        items[f"{key} title"] = self._edge_title(axis.title, ends + outward * depth, outward)
        return items

    def _edge_title(self, title: Text, ends: Floats, outward: Floats) -> Label:
        """Write a title beside an edge. It ends with its edge, so that it cannot meet another."""
        theme, size = self._theme, self._theme.small_size
        lines: tuple[Text, ...] = (title,)
        at, room = self._part_in_area(ends + outward * 1.3 * size, abs(outward) * size / 2)
        if MIN_SHRINK * ems(as_string(title)) * size > room:
            beyond, half = (1.3 + LINE_HEIGHT / 2) * size, LINE_HEIGHT * size
            centre, length = self._part_in_area(ends + outward * beyond, abs(outward) * half)
            if 2 * length > room:
                lines, at, room = title_lines(title, length / size / MIN_SHRINK), centre, length
        right, down = ends[1] - ends[0]
        # With few distinct angles, the renderer can reuse its cached glyphs.
        angle = (3 * round(math.degrees(math.atan2(down, right)) / 3) + 90) % 180 - 90
        if len(as_string(title)) <= 3:  # A turned "b" would look like a "q".
            angle = 0
        title_size = theme.px(17) if all(span.style == "math" for span in title) else size
        return Label(lines, at, title_size, theme.text, angle=angle, max_width=max(room, 3 * size))

    def _part_in_area(self, ends: Floats, margins: Floats) -> tuple[tuple[float, float], float]:
        """Return the middle and the length of the part of a line that is inside the area."""
        places = np.linspace(ends[0], ends[1], 41)
        half = np.array(self._area[2:]) / 2
        inside = places[(abs(places - self._area[:2] - half) <= half - margins).all(axis=1)]
        if not len(inside):
            return as_xy(ends.mean(axis=0)), 0
        return as_xy((inside[0] + inside[-1]) / 2), math.dist(inside[0], inside[-1])
