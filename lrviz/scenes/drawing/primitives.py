"""The primitives that a renderer must be able to draw. Positions are in the viewport's units."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lrviz.core.arrays import Floats, Ints
from lrviz.core.data.dataset import LabelledData
from lrviz.scenes.drawing.spans import Text, prose
from lrviz.scenes.drawing.theme import Colour, Theme
from lrviz.scenes.drawing.ticks import Tick
from lrviz.scenes.drawing.viewport import Viewport


@dataclass(frozen=True)
class Stroke:
    colour: Colour
    width: float
    dashed: bool = False
    # Only Lines can be translucent. They add up where they cross.
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Markers:
    """A set of points (m, 2), each drawn in its class's colour and shape.

    Adding HOLLOW to a slot draws only the marker's outline. A renderer may cache the image of a
    `static` layer for as long as its arrays are the same.
    """

    positions: Floats
    slots: Ints
    size: float
    static: bool = False
    # The points' ids, if a click can select them.
    ids: Ints | None = None


@dataclass(frozen=True, eq=False)
class Circles:
    """A set of circles at `positions` (m, 2), each `size` pixels in diameter."""

    positions: Floats
    size: float
    stroke: Stroke
    filled: bool = False


@dataclass(frozen=True, eq=False)
class Lines:
    """A set of line segments, (count, 2 ends, 2), or of lines through more points each."""

    ends: Floats
    stroke: Stroke


@dataclass(frozen=True, eq=False)
class Path:
    """One line through points (count, 2). `is_rounded` gives it the ends and corners of a pen."""

    points: Floats
    stroke: Stroke
    is_rounded: bool = False


@dataclass(frozen=True, eq=False)
class Polygon:
    """A filled polygon. `smooth` antialiases its edges, which is slow and needless under a line."""

    corners: Floats
    colour: Colour
    opacity: float = 1.0
    smooth: bool = False


@dataclass(frozen=True, eq=False)
class Mesh:
    """A set of convex polygons, drawn in order, each in one colour.

    `corners` is (count, corners, 2), and a corner may be repeated. `colours` is (count, 3).
    """

    corners: Floats
    colours: NDArray[np.uint8]
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class HeatMap:
    """An image of values from 0 to 1 in a colour scale, scaled smoothly to cover the view.

    `values` is (rows, columns), with the top row first. `stops` are evenly spaced on the scale.
    """

    values: Floats
    stops: tuple[Colour, ...]


@dataclass(frozen=True, eq=False)
class AlphaImage:
    """An image of one colour with varying opacity, scaled smoothly to fit two corners.

    `opacity` has shape (rows, columns), with the top row first.
    """

    opacity: NDArray[np.uint8]
    colour: Colour
    top_left: tuple[float, float]
    bottom_right: tuple[float, float]


@dataclass(frozen=True, eq=False)
class ClassImage:
    """An image of class colours, scaled smoothly to cover the view.

    The arrays have shape (rows, columns), with the top row first. Each cell has the colour
    `tints[owner]`, mixed into `base` at a `strength` from 0 to 1.
    """

    owner: Ints
    strength: Floats
    tints: tuple[Colour, ...]
    base: Colour
    # Top left and bottom right, if it covers less than the view.
    corners: tuple[tuple[float, float], tuple[float, float]] | None = None


@dataclass(frozen=True, eq=False)
class PixelImages:
    """A set of images of one `size` (width, height), whose pixels are drawn as sharp rectangles.

    `colours` is (count, rows, columns, 3), and `corners` (count, 2) has the top left of each.
    The viewport's y must run downward.
    """

    colours: NDArray[np.uint8]
    corners: Floats
    size: Floats
    # The points' ids, if a click can select them.
    ids: Ints | None = None


@dataclass(frozen=True, eq=False)
class Label:
    """One or more lines of text.

    `anchor` is the point of the text's box that is placed at `at`, from (0, 0) at the top left to
    (1, 1). `offset` and `max_width` are in pixels, and `angle` is in degrees clockwise.
    """

    lines: tuple[Text, ...]
    at: tuple[float, float]
    size: int
    colour: Colour
    anchor: tuple[float, float] = (0.5, 0.5)
    offset: tuple[float, float] = (0.0, 0.0)
    angle: float = 0.0
    background: Colour | None = None
    max_width: float = 1e6


@dataclass(frozen=True, eq=False)
class Outline:
    """A shape made of closed rings, in ems with y downward. A renderer may cache its path."""

    rings: tuple[Floats, ...]


@dataclass(frozen=True, eq=False)
class Glyphs:
    """An Outline drawn with its origin at `at`, and `size` pixels per em."""

    outline: Outline
    at: tuple[float, float]
    size: float
    colour: Colour


Images = AlphaImage | HeatMap | ClassImage | PixelImages
Primitive = Markers | Circles | Lines | Path | Polygon | Mesh | Images | Label | Glyphs
Items = dict[str, Primitive]


@dataclass(frozen=True)
class Axis:
    title: Text
    ticks: tuple[Tick, ...]


@dataclass(frozen=True)
class LegendEntry:
    """An entry in the legend above a plot. Its symbol is a ring, a line, a marker or nothing."""

    text: Text
    symbol: Stroke | None = None
    is_line: bool = False
    slot: int | None = None


class Series(NamedTuple):
    """An entry in a figure's legend. Its `sample` is a line, ticks, an area, or a class's slot."""

    title: str
    sample: Stroke | Lines | Polygon | int


@dataclass(frozen=True, eq=False)
class Scene:
    """A picture, described without reference to any drawing library.

    `items` are drawn in order. Their keys are only names. `headline` and `legend` go above the
    plot. A figure has no sidebar or menus to explain it, so it also shows `series`, `y_title` for
    an axis that has none, and `title` in place of the panel's own. A `readout` replaces the legend
    while the pointer is over the plot. `why_empty` is a sentence, set only if the panel has nothing
    to show for this data. `remarks` are sentences for a screen reader.
    """

    view: Viewport
    items: Items
    axes: tuple[Axis, Axis] | None = None
    headline: Text = ()
    legend: tuple[LegendEntry, ...] = ()
    series: tuple[Series, ...] = ()
    y_title: str = ""
    title: str = ""
    readout: tuple[Text, ...] = ()
    why_empty: str | None = None
    remarks: tuple[str, ...] = ()


def label_near(words: str, at: tuple[float, float], rise: int, theme: Theme) -> Label:
    """Return a label on a background, `rise` pixels above a position, or below it if negative."""
    size, anchor = theme.small_size, (0.5, 1.0 if rise > 0 else 0.0)
    return Label((prose(words),), at, size, theme.text, anchor, (0, -rise), background=theme.card)


def class_series(dataset: LabelledData) -> tuple[Series, ...]:
    return tuple(map(Series, dataset.classes, dataset.slots))


def as_xy(point: Floats) -> tuple[float, float]:
    return float(point[0]), float(point[1])


def rectangle(left: float, top: float, width: float, height: float) -> Floats:
    """Return the corners of a rectangle, with the first repeated at the end."""
    return np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * (width, height) + (left, top)


def horizontal_lines(view: Viewport, heights: list[float], stroke: Stroke) -> Lines:
    return Lines(np.array([[(view.left, y), (view.right, y)] for y in heights]), stroke)


def vertical_line(view: Viewport, x: float, stroke: Stroke) -> Lines:
    return Lines(np.array([[(x, view.bottom), (x, view.top)]]), stroke)
