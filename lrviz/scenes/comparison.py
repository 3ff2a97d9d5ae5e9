"""Several runs at once: boundaries overlaid or side by side."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from lrviz.core.arrays import Flags, Floats, thinned
from lrviz.core.dataset import Dataset
from lrviz.scenes.data import data_scene, outline
from lrviz.scenes.look import Look
from lrviz.scenes.plane import positions
from lrviz.scenes.primitives import (
    Circles,
    Items,
    KeyEntry,
    Label,
    Lines,
    Markers,
    Path,
    Polygon,
    Primitive,
    Scene,
    Stroke,
    Veil,
    Wash,
    spot,
    with_on_top,
)
from lrviz.scenes.text import plain
from lrviz.scenes.theme import Theme
from lrviz.scenes.viewport import Viewport
from lrviz.training.frame import Frame

MOST_POINTS_BESIDE = 600
LONGEST_CELL = 2


def overlaid(scene: Scene, frame: Frame | None, theme: Theme) -> Scene:
    """The data panel's scene, with each rival's boundary."""
    if frame is None or not frame.rivals or frame.fit is None:
        return scene
    items, key = dict(scene.items), []
    for place, (run, title) in enumerate(zip(frame.runs, frame.titles, strict=True)):
        stroke = Stroke(theme.runs[place], theme.main_line)
        key.append(KeyEntry(plain(title), stroke, is_line=True))
        if place and run.fit:
            lines = outline(run, run.fit, stroke, scene.view, theme)
            items |= {f"run {place} {name}": line for name, line in lines.items()}
    return replace(scene, items=with_on_top(items, "readout"), key=(*key, *scene.key))


def _inside(points: Floats, view: Viewport) -> Flags:
    x, y = points.T
    return (view.left <= x) & (x <= view.right) & (view.bottom <= y) & (y <= view.top)


@lru_cache(maxsize=1)
def _few(dataset: Dataset, view: Viewport) -> Dataset:
    rows = np.flatnonzero(_inside(positions(dataset), view))
    return dataset.with_points(dataset.points[rows[thinned(len(rows), MOST_POINTS_BESIDE)]])


@lru_cache(maxsize=1)
def _copies(
    dataset: Dataset,
    looks: bytes,
    view: Viewport,
    corners: tuple[tuple[float, float], ...],
    size: float,
) -> Markers:
    """The points of all the plots as one layer, which need not be drawn afresh for each frame."""
    pixels = view.to_pixels(positions(dataset)) + np.array(corners)[:, None]
    return Markers(pixels.reshape(-1, 2), np.frombuffer(looks, np.intp), 0.75 * size, still=True)


def _moved(item: Primitive, view: Viewport, corner: Floats) -> Primitive | None:
    """From the view's units to the pixels of a larger picture."""

    def placed(points: Floats) -> Floats:
        return view.to_pixels(np.asarray(points)) + corner

    edges = spot(corner), spot(corner + np.array([view.width, view.height]))
    match item:
        case Markers() | Circles():
            kept = _inside(item.positions, view)
            if isinstance(item, Markers):
                return Markers(placed(item.positions[kept]), item.slots[kept], 0.75 * item.size)
            return replace(item, positions=placed(item.positions[kept]), size=0.75 * item.size)
        case Lines():
            return replace(item, ends=placed(item.ends))
        case Path():
            return replace(item, points=placed(item.points))
        case Polygon():
            return replace(item, corners=placed(item.corners))
        case Veil():
            return replace(item, top_left=edges[0], bottom_right=edges[1])
        case Wash():
            return replace(item, corners=edges)
    return None


def side_by_side(frame: Frame, look: Look, width: float, height: float, theme: Theme) -> Scene:
    """The small plots have no axes, being all alike."""
    count, gap, heading = len(frame.runs), theme.px(10), theme.px(26)

    def cell(columns: int) -> Floats:
        room = width / columns - gap, height / math.ceil(count / columns) - heading - gap
        return np.maximum(np.floor(room), 8)

    columns = max(range(1, count + 1), key=lambda each: cell(each).min())
    size, items = np.minimum(cell(columns), LONGEST_CELL * cell(columns).min()), Items()
    pitch = size + np.array([gap, heading + gap])
    first = ((width, height) - pitch * (columns, math.ceil(count / columns)) + gap) // 2
    view = look.camera_for(frame.dataset).viewport(frame.dataset, *size.tolist())
    few, corners, looks = _few(frame.dataset, view), [], b""
    for place, (run, title) in enumerate(zip(frame.runs, frame.titles, strict=True)):
        corner = first + pitch * divmod(place, columns)[::-1] + (0, heading)
        corners.append(spot(corner))
        scene = data_scene(run, few, view, theme, selected=look.selected)
        for name, item in scene.items.items():
            if name == "points" and isinstance(item, Markers):
                looks += item.slots.astype(np.intp).tobytes()
            elif not name.startswith("arrow") and (moved := _moved(item, view, corner)):
                items[f"run {place} {name}"] = moved
        accuracy = run.accuracy()
        words = title if accuracy is None else f"{100 * accuracy:.1f} %   {title}"
        items[f"title {place}"] = Label(
            (plain(words),),
            spot(corner),
            theme.body_size,
            theme.runs[place],
            (0, 1.1),
            max_width=size[0],
        )
    items["points"] = _copies(few, looks, view, tuple(corners), theme.marker_size(len(few)))
    if len(few) == MOST_POINTS_BESIDE:  # So many would hide the lines.
        items = with_on_top(items, "boundary|edges")
    note = f"up to {MOST_POINTS_BESIDE} points shown" * (len(frame.dataset) > MOST_POINTS_BESIDE)
    return Scene(
        Viewport(0, width, height, 0, width, height),
        items,
        headline=plain(f"epoch {frame.epoch:,.2f}  {note}".strip()),
    )
