"""One panel of a web page: a heading, axes and a legend around a Scene."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from lrviz.core.arrays import Floats, Ints, subsample
from lrviz.core.locale import _
from lrviz.scenes.drawing.pixels import pixel_view
from lrviz.scenes.drawing.primitives import (
    Circles,
    Label,
    LegendEntry,
    Lines,
    Markers,
    Path,
    Polygon,
    Primitive,
    Scene,
    Series,
    Stroke,
    rectangle,
)
from lrviz.scenes.drawing.spans import Text, as_string, bold, named, prose
from lrviz.scenes.drawing.theme import LIGHT, Theme
from lrviz.scenes.panels.kind import PanelInput, PanelKind
from lrviz.scenes.text.typesetting import Box
from lrviz.scenes.text.widths import ems
from lrviz.web.marks import mark, spans
from lrviz.web.store import Json, Store

MAX_MARKERS, SAMPLED_MARKER_SIZE = 2000, 6.0
HEADING_ROW = 28
# The room around a plot with axes, in pixels. The left side also gets the width of the ticks.
LEFT, TOP, RIGHT, BOTTOM = 28, 8, 16, 44
HEADLINE_SIZE = 17
# A headline may shrink to this scale before it gets its own row.
SMALLEST_HEADLINE = 0.85
# Bold text is wider than the estimate by this factor.
BOLD_WIDTH = 1.1
# The side of the square that holds the symbol of a legend entry. draw.js has the same number.
SYMBOL_SIDE = 20


def _width(text: Text, size: float) -> float:
    return ems(as_string(text)) * size


def _rows_at(positions: Floats, places: Floats) -> Ints:
    """Return the rows of `positions` that are among a few `places`."""

    def hashes(points: Floats) -> Ints:
        x, y = np.asarray(points, float).T
        return (x + np.pi * y + 0.0).view(np.int64) & 0xFFFF  # Adding 0 turns −0 into 0.

    # Looking up small whole numbers needs no sort, and leaves few rows to compare.
    rows = np.flatnonzero(np.isin(hashes(positions), hashes(places), kind="table"))
    return rows[np.isin(positions[rows] @ (1, 1j), places @ (1, 1j))]


def _sampled(scene: Scene) -> Iterator[Primitive]:
    """Yield the scene's items with fewer points if there are many. A ringed point is kept."""
    items = scene.items.values()
    circles = (item.positions for item in items if isinstance(item, Circles))
    rings = np.concatenate([np.empty((0, 2)), *circles])
    for item in items:
        if isinstance(item, Markers) and len(item.slots) > MAX_MARKERS:
            ringed = _rows_at(item.positions, rings)
            rows = np.union1d(
                subsample(len(item.slots), MAX_MARKERS), ringed[subsample(len(ringed), MAX_MARKERS)]
            )
            yield Markers(item.positions[rows], item.slots[rows], SAMPLED_MARKER_SIZE)
        else:
            yield item


def _symbol(sample: Stroke | Lines | Polygon | int, is_ring: bool = False) -> Primitive:
    centre = np.full((1, 2), SYMBOL_SIDE / 2)
    match sample:
        case Stroke() if is_ring:
            return Circles(centre, 13, sample)
        case Stroke():
            return Path(np.array([(1, 10), (19, 10)]), sample)
        case Lines():
            return Path(np.array([(10, 3), (10, 17)]), sample.stroke)
        case Polygon():
            return replace(sample, corners=rectangle(2, 4, 16, 12))
        case slot:
            return Markers(centre, np.array([slot]), 12)


def legend(entries_of_scene: Iterable[LegendEntry], series: Iterable[Series], store: Store) -> int:
    entries: list[tuple[Text, Primitive | None]] = [
        (named(each.title), _symbol(each.sample)) for each in series
    ]
    for entry in entries_of_scene:
        sample = entry.symbol or entry.slot
        entries.append((entry.text, None if sample is None else _symbol(sample, not entry.is_line)))
    view = pixel_view(SYMBOL_SIDE, SYMBOL_SIDE)
    return store.add(
        [
            {"text": spans(text, store), "symbol": mark(symbol, view, store) if symbol else None}
            for text, symbol in entries
        ]
    )


@dataclass(frozen=True)
class PlotLayout:
    """Where the heading, the axes and the plot are in a panel of some size."""

    size: tuple[int, int]
    title: str
    has_two_rows: bool = False
    # The width of the widest label on the y axis, or None if there are no axes.
    tick_width: int | None = 0

    @property
    def area(self) -> Box:
        (width, height), top = self.size, HEADING_ROW * (1 + self.has_two_rows)
        if self.tick_width is None:
            return Box(0, top, width, height - top)
        left = LEFT + self.tick_width
        return Box(left, top + TOP, width - left - RIGHT, height - top - TOP - BOTTOM)

    def with_room_for(self, scene: Scene) -> "PlotLayout":
        """The margins never shrink, so that the plot does not jump to and fro."""
        needed = _width(self._title, LIGHT.body_size)
        needed += SMALLEST_HEADLINE * _width(scene.headline, HEADLINE_SIZE)
        has_two_rows = self.has_two_rows or (bool(scene.headline) and needed > self.size[0])
        tick_width = None
        if scene.axes:
            ticks = ["0.25", *(words for _, words in scene.axes[1].ticks)]
            tick_width = max(round(max(map(ems, ticks)) * LIGHT.small_size), self.tick_width or 0)
        return PlotLayout(self.size, self.title, has_two_rows, tick_width)

    @property
    def _title(self) -> Text:
        return bold(self.title)

    def _heading(self, scene: Scene, theme: Theme) -> Iterator[Primitive]:
        width, middle = self.size[0], HEADING_ROW / 2
        yield Label(
            (self._title,), (0, middle), theme.body_size, theme.text, (0, 0.5), max_width=width
        )
        if scene.headline:
            beside = width - BOLD_WIDTH * _width(self._title, theme.body_size) - 10
            y, room = (3 * middle, width) if self.has_two_rows else (middle, beside)
            size = HEADLINE_SIZE if scene.headline[0].style == "math" else theme.body_size
            yield Label((scene.headline,), (width, y), size, theme.text, (1, 0.5), max_width=room)

    def _axes(self, scene: Scene, theme: Theme) -> Iterator[Primitive]:
        if scene.axes is None:
            return
        area, view, size, (horizontal, vertical) = (
            self.area,
            scene.view,
            theme.small_size,
            scene.axes,
        )
        bottom = area.top + area.height
        yield Path(rectangle(*area), Stroke(theme.border, theme.hairline))
        for value, words in horizontal.ticks:
            x = area.left + view.to_pixels(np.array([value, view.top]))[0]
            yield Label((named(words),), (x, bottom + 3), size, theme.muted, (0.5, 0))
        for value, words in vertical.ticks:
            y = area.top + view.to_pixels(np.array([view.left, value]))[1]
            yield Label((prose(words),), (area.left - 5, y), size, theme.muted, (1, 0.5))
        at = area.left + area.width / 2, bottom + 22
        yield Label((horizontal.title,), at, size, theme.text, (0.5, 0), max_width=area.width + 20)
        title, at = vertical.title or prose(scene.y_title), (10, area.top + area.height / 2)
        yield Label((title,), at, size, theme.text, angle=-90, max_width=area.height + 20)

    def picture(self, scene: Scene, legend_index: int, theme: Theme, store: Store) -> int:
        """Store everything that is drawn for a scene, and return its index."""
        full_view = pixel_view(*self.size)
        key = self.area, scene.axes, scene.view, scene.y_title, theme.name
        if key not in store.known:  # The axes seldom change, and have many labels.
            store.known[key] = [mark(each, full_view, store) for each in self._axes(scene, theme)]
        heading = [mark(each, full_view, store) for each in self._heading(scene, theme)]
        picture: Json = {
            "marks": [mark(item, scene.view, store) for item in _sampled(scene)],
            "isClipped": scene.axes is not None,
            "headingAndAxes": heading + store.known[key],
            "legend": legend_index,
        }
        return store.add(picture)

    def as_json(self, scene: Scene) -> Json:
        view = scene.view
        edges = [float(view.left), float(view.right), float(view.bottom), float(view.top)]
        return {"size": self.size, "area": self.area, "view": edges}


class WebPlot:
    """A recorded panel at one size. Its layout is that of the last step, and stays fixed."""

    def __init__(
        self, panel: PanelKind, size: tuple[int, int], last: PanelInput, scale: float = 1
    ) -> None:
        self._panel, self.size, self._scale = panel, size, scale
        width, height = size
        scene = panel.scene(last, width - LEFT - RIGHT, height - HEADING_ROW - BOTTOM, LIGHT)
        sizes = [item.size for item in scene.items.values() if isinstance(item, Label)]
        self.text_size = np.median(sizes) if sizes else LIGHT.small_size
        title = scene.title or _(panel.title)
        if last.frame and last.frame.compared and not panel.shows_compared:
            title += f" ({last.frame.titles[0]})"  # It shows only the first run.
        self.layout = PlotLayout(size, title).with_room_for(scene)

    def scene(self, inputs: PanelInput, theme: Theme) -> Scene:
        theme = replace(theme, scale=self._scale) if self._scale != 1 else theme
        return self._panel.scene(inputs, *self.layout.area[2:], theme)

    def picture(self, scene: Scene, theme: Theme, store: Store) -> int:
        return self.layout.picture(scene, legend(scene.legend, scene.series, store), theme, store)
