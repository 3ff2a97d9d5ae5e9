"""The data panel for compared runs, with their boundaries overlaid or side by side."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain

import numpy as np

from lrviz.core.arrays import Flags, Floats, subsample
from lrviz.core.caching import cache_latest
from lrviz.core.data.dataset import LabelledData
from lrviz.core.locale import _, ngettext
from lrviz.scenes.camera import positions
from lrviz.scenes.drawing.pixels import pixel_view
from lrviz.scenes.drawing.primitives import (
    AlphaImage,
    Axis,
    Circles,
    ClassImage,
    Items,
    Label,
    LegendEntry,
    Lines,
    Markers,
    Path,
    Polygon,
    Primitive,
    Scene,
    Stroke,
    as_xy,
    class_series,
    rectangle,
)
from lrviz.scenes.drawing.spans import named, prose
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.data.annotations import contour_notes, model_notes, plane_axes, slice_notes
from lrviz.scenes.panels.data.curves import level_legend
from lrviz.scenes.panels.data.model_layers import main_lines, model_layers
from lrviz.scenes.panels.data.observed import observed_items, observed_legend
from lrviz.scenes.panels.data.rings import error_rings, selection_ring
from lrviz.scenes.panels.data.single_run import marker_styles
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.proportions import observed_groups
from lrviz.training.analysis.frame import Frame

MAX_POINTS_BESIDE = 600
LONGEST_CELL = 2
# The space for the y axis's title, and for the x axis's title and ticks.
TITLE_ROOM, FOOT_ROOM = 25, 40


def overlaid(scene: Scene, frame: Frame, inputs: PanelInput, theme: Theme) -> Scene:
    """Return the first run's scene with the boundaries of the compared runs added."""
    items, legend = dict(scene.items), []
    has_one_curve = not (inputs.projection.has_two_axes or inputs.projection.has_levels)
    for index, (run, title) in enumerate(zip(frame.runs, frame.titles, strict=True)):
        stroke = Stroke(theme.runs[index], theme.main_line)
        legend.append(LegendEntry(prose(title), stroke, is_line=True))
        if run.fit and (index or (run.is_binary and has_one_curve)):
            lines = main_lines(run, run.fit, inputs, stroke, scene.view, theme)
            # The first run's own curve is replaced, so that it has the colour of its legend.
            items |= {
                f"run {index} {name}" if index else name: line for name, line in lines.items()
            }
    return replace(scene, items=items, legend=(*legend, *scene.legend))


def _inside(points: Floats, view: Viewport) -> Flags:
    x, y = points.T
    return (view.left <= x) & (x <= view.right) & (view.bottom <= y) & (y <= view.top)


@cache_latest
def _visible_sample(dataset: LabelledData, view: Viewport) -> LabelledData:
    rows = np.flatnonzero(_inside(positions(dataset), view))
    return dataset.with_points(dataset.points[rows[subsample(len(rows), MAX_POINTS_BESIDE)]])


@cache_latest
def _all_points(
    dataset: LabelledData,
    styles: bytes,
    view: Viewport,
    corners: tuple[tuple[float, float], ...],
    size: float,
) -> Markers:
    """Return the points of all the plots as one static layer, which a renderer can cache."""
    pixels = view.to_pixels(positions(dataset)) + np.array(corners)[:, None]
    return Markers(pixels.reshape(-1, 2), np.frombuffer(styles, np.intp), 0.75 * size, static=True)


def _moved(item: Primitive, view: Viewport, corner: Floats) -> Primitive | None:
    """Convert an item from one small plot's units to the pixels of the whole scene."""

    def to_scene(points: Floats) -> Floats:
        return view.to_pixels(np.asarray(points)) + corner

    edges = as_xy(corner), as_xy(corner + np.array([view.width, view.height]))
    match item:
        case Markers() | Circles():
            kept = _inside(item.positions, view)
            if isinstance(item, Markers):
                return Markers(to_scene(item.positions[kept]), item.slots[kept], 0.75 * item.size)
            return replace(item, positions=to_scene(item.positions[kept]), size=0.75 * item.size)
        case Lines():
            return replace(item, ends=to_scene(item.ends))
        case Path():
            return replace(item, points=to_scene(item.points))
        case Polygon():
            return replace(item, corners=to_scene(item.corners))
        case AlphaImage():
            return replace(item, top_left=edges[0], bottom_right=edges[1])
        case ClassImage():
            return replace(item, corners=edges)
    return None


def _shared_axes(
    view: Viewport, axes: tuple[Axis, Axis], corners: Floats, margin: int, theme: Theme
) -> Iterator[Label]:
    """Yield tick labels beside the first column and under each column, and the two titles."""
    size, gap, (horizontal, vertical) = theme.small_size, theme.px(4), axes
    left, top = corners[0]
    right, bottom = np.add(corners.max(axis=0), (view.width, view.height))
    for x in np.unique(corners[:, 0]):
        y = corners[corners[:, 0] == x, 1].max() + view.height
        for value, text in horizontal.ticks:
            along = view.to_pixels(np.array([value, 0]))[0]
            # A label at the very edge would run into the next plot's.
            if min(along, view.width - along) > 0.3 * size * len(text):
                yield Label((named(text),), (x + along, y), size, theme.muted, (0.5, 0))
    for y in np.unique(corners[:, 1]):
        for value, text in vertical.ticks:
            at = left - gap, y + view.to_pixels(np.array([0, value]))[1]
            room = margin - theme.px(TITLE_ROOM) - gap
            yield Label((prose(text),), at, size, theme.muted, (1, 0.5), max_width=room)
    at = (left + right) / 2, bottom + theme.px(FOOT_ROOM)
    yield Label((horizontal.title,), at, size, theme.text, (0.5, 1), max_width=right - left)
    at, room = (left - margin, (top + bottom) / 2), bottom - top
    yield Label((vertical.title,), at, size, theme.text, (0.5, 0), angle=-90, max_width=room)


@lru_cache(maxsize=1)
def _axes_items(
    view: Viewport,
    axes: tuple[Axis, Axis],
    corners: tuple[tuple[float, float], ...],
    margin: int,
    theme: Theme,
) -> Items:
    labels = _shared_axes(view, axes, np.array(corners), margin, theme)
    edge = Stroke(theme.border, theme.hairline)
    frames = (Path(rectangle(*corner, view.width, view.height), edge) for corner in corners)
    items: list[Primitive] = [*labels, *frames]
    return {f"axes {index}": item for index, item in enumerate(items)}


def _cell_items(
    run: Frame, sample: LabelledData, inputs: PanelInput, view: Viewport, theme: Theme
) -> tuple[Items, Items, list[LegendEntry]]:
    """Return one small plot's items other than its points, its boundary alone, and its notes."""
    selection = selection_ring(sample, inputs.marked, theme)
    plotted = inputs.projection.points(run.dataset)
    observed = observed_items(plotted, run.class_index(inputs.view_state.slot), view, theme)
    if run.fit is None:
        return {**observed, **selection}, {}, []
    layers = model_layers(run, run.fit, inputs, view, theme)
    rings = {} if inputs.is_plain else error_rings(run, run.fit, sample, None, view, theme)[0]
    items = layers.shading | layers.contours | layers.boundary | observed | layers.curves
    if not observed_groups(plotted):
        items = {**items, **rings, **selection}
    notes = contour_notes(run.fit.model, layers.contours)
    notes += model_notes(run.fit.model, run, inputs.projection, theme.is_projected)
    return items, layers.boundary, [] if inputs.is_plain else notes


def side_by_side(
    frame: Frame, inputs: PanelInput, width: float, height: float, theme: Theme
) -> Scene:
    count, gap, heading = len(frame.runs), theme.px(10), theme.px(26)
    camera = inputs.view_state.camera_for(frame.dataset)
    plotted = inputs.projection.points(frame.dataset)
    vertical = plane_axes(inputs, camera.viewport(plotted, width, height), theme)[1]
    longest_tick = max((len(text) for _, text in vertical.ticks), default=0)
    margin = theme.px(TITLE_ROOM + 9 + 9 * longest_tick)
    room = np.array([width - margin - theme.px(4), height - theme.px(FOOT_ROOM)]) + gap

    def cell(columns: int) -> Floats:
        size = room / (columns, math.ceil(count / columns)) - (gap, heading + gap)
        return np.maximum(np.floor(size), 8)

    columns = max(range(1, count + 1), key=lambda each: cell(each).min())
    size, items = np.minimum(cell(columns), LONGEST_CELL * cell(columns).min()), Items()
    pitch = size + np.array([gap, heading + gap])
    first = (room - pitch * (columns, math.ceil(count / columns))) // 2 + (margin, 0)
    view = camera.viewport(plotted, *size.tolist())
    sample = _visible_sample(plotted, view)
    corners, styles, on_top, notes = [], b"", Items(), []
    # Many points would hide the boundary, so it is drawn on top of them.
    has_many_points = len(sample) == MAX_POINTS_BESIDE
    for index, (run, title) in enumerate(zip(frame.runs, frame.titles, strict=True)):
        corner = first + pitch * divmod(index, columns)[::-1] + (0, heading)
        corners.append(as_xy(corner))
        styles += marker_styles(sample, run.settings).astype(np.intp).tobytes()
        own, boundary, own_notes = _cell_items(run, sample, inputs, view, theme)
        notes.append(own_notes)
        for name, item in own.items():
            if moved := _moved(item, view, corner):
                layer = on_top if has_many_points and name in boundary else items
                layer[f"run {index} {name}"] = moved
        accuracy = run.accuracy()
        score = () if accuracy is None else prose(f"{100 * accuracy:.1f} %   ")
        items[f"title {index}"] = Label(
            (score + named(title, tuple(frame.titles)),),
            as_xy(corner),
            theme.body_size,
            theme.runs[index],
            (0, 1.1),
            max_width=size[0],
        )
    items |= _axes_items(view, plane_axes(inputs, view, theme), tuple(corners), margin, theme)
    marker_size = theme.marker_size(len(sample))
    if not observed_groups(plotted):
        items["points"] = _all_points(sample, styles, view, tuple(corners), marker_size)
    headline = _("epoch {epoch:,.2f}").format(epoch=frame.epoch)
    if len(frame.dataset) > MAX_POINTS_BESIDE and "points" in items:
        headline += "  " + ngettext(
            "up to {count} point shown", "up to {count} points shown", MAX_POINTS_BESIDE
        ).format(count=MAX_POINTS_BESIDE)
    notes += [level_legend(plotted, theme), observed_legend(plotted, theme), slice_notes(inputs)]
    return Scene(
        pixel_view(width, height),
        items | on_top,
        headline=() if inputs.is_plain else prose(headline),
        legend=tuple(dict.fromkeys(chain(*notes))),
        series=class_series(frame.dataset),
    )
