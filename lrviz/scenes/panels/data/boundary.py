"""The lines of the data panel: boundaries, probability contours and the arrow w."""

import math
from functools import cache

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from lrviz.core.arrays import Flags, Floats
from lrviz.core.data.dataset import LabelledData
from lrviz.core.families import BINARY, OVR
from lrviz.core.links import logit, softmax_log_odds
from lrviz.core.model import LinearModel
from lrviz.scenes.camera import positions
from lrviz.scenes.drawing.geometry import inner_edges, zero_line
from lrviz.scenes.drawing.primitives import Items, Label, Lines, Path, Polygon, Stroke, as_xy
from lrviz.scenes.drawing.spans import Text, as_string, formula, plain, shortened
from lrviz.scenes.drawing.theme import Theme, mix
from lrviz.scenes.drawing.viewport import Viewport

CONTOUR_LEVELS = (0.1, 0.9)
SOFTMAX_LEVEL = 0.9
MAX_AVOIDED = 200
NAME_LENGTH = 12
# The arrow grows with w as trained, within limits. Below the first, w is written as 0.
SHORTEST_W, ARROW_UNIT, LONGEST_ARROW = 5e-5, 40, 170
_GRID_STEPS = np.linspace(0, 1, 32)
_CONTOUR_GRID = np.array(np.meshgrid(_GRID_STEPS, [*_GRID_STEPS, 1.0], [1.0]))[..., 0]


def boundary_lines(
    model: LinearModel,
    planes: Floats,
    cut: float,
    polygons: list[Floats],
    dataset: LabelledData,
    view: Viewport,
    theme: Theme,
) -> tuple[Items, Items, Items]:
    """Return the contours, the boundary and the arrow.

    `planes` are the scores less `cut`, which is the score at the threshold.
    """
    items: Items = {}
    is_plane = len(model.feature_names) == 2
    # Labels keep clear of the points, unless there are so many that nowhere is clear.
    points = view.to_pixels(positions(dataset)) if len(dataset) <= MAX_AVOIDED else np.empty((0, 2))
    edges, arrow = straight_edges(polygons, view), Items()
    if is_plane and model.family is BINARY:
        norm = math.hypot(*model.parameters[0, :2])
        if len(edges) and norm >= SHORTEST_W:
            arrow = _arrow(planes[0], cut, norm, edges[0], points, view, theme)
        for part in arrow.values():
            if isinstance(part, Lines | Label):
                spots = part.ends[0] if isinstance(part, Lines) else np.array([part.at])
                points = np.vstack([points, view.to_pixels(spots)])
        items |= _binary_contours(planes[0] + (0, 0, cut), points, view, theme)
    elif is_plane and model.family is OVR:
        items |= _own_lines(planes, dataset, points, view, theme)
    elif is_plane:
        items |= _softmax_contours(planes, view, theme)

    if not len(edges):
        return items, {}, {}
    if model.family is not BINARY:
        return items, {"edges": Lines(edges, Stroke(theme.text, 0.7 * theme.main_line))}, {}
    return items, {"boundary": Lines(edges[:1], Stroke(theme.text, theme.main_line))}, arrow


def straight_edges(polygons: list[Floats], view: Viewport) -> Floats:
    """(edges, 2, 2): where the prediction changes. The last region only repeats its neighbours'."""
    return view.from_unit(np.concatenate([inner_edges(polygon) for polygon in polygons[:-1]]))


def _left_to_right(ends: Floats, view: Viewport) -> tuple[Floats, Floats, float]:
    """A line's ends in pixels, and its length."""
    start, end = sorted(view.to_pixels(ends), key=lambda pixel: tuple(pixel.round(3)))
    return start, end, float(np.hypot(*(end - start)))


def _clearance(places: Floats, points: Floats) -> Floats:
    """From each place to the nearest point, in pixels."""
    horizontal, vertical = (places[:, [axis]] - points[:, axis] for axis in (0, 1))
    return np.sqrt((horizontal * horizontal + vertical * vertical).min(axis=1, initial=np.inf))


def _label_beside(
    text: Text, ends: Floats, side: Floats, points: Floats, view: Viewport, theme: Theme
) -> Label | None:
    """As near an end of the line as is clear, since the rim is where points are fewest."""
    start, end, length = _left_to_right(ends, view)
    if length < theme.px(200):
        return None
    along, size = (end - start) / length, theme.px(16 if text[0].style == "math" else 14)
    half = 0.3 * size * len(as_string(text))
    places = end + side * theme.px(12) - np.linspace(0, length, 60)[:, None] * along
    distance = abs(along) * half + abs(along[::-1]) * theme.px(12)
    fits = ((places >= distance) & (places <= (view.width, view.height) - distance)).all(axis=1)
    near = points[abs((points - places[0]) @ side) < theme.px(23)]
    fits &= (abs((places @ along)[:, None] - near @ along) > 0.6 * half + theme.px(27)).all(axis=1)
    if not fits.any():
        return None
    # Whole degrees let the renderer use its glyphs again.
    angle = round(math.degrees(math.atan2(along[1], along[0])))
    at = as_xy(view.from_pixels(places[fits.argmax()]))
    return Label((text,), at, size, mix(theme.muted, theme.text, 0.7), angle=angle)


def _binary_contours(plane: Floats, points: Floats, view: Viewport, theme: Theme) -> Items:
    items: Items = {}
    for level in CONTOUR_LEVELS:
        if (unit_ends := zero_line(plane - (0, 0, logit(level)))) is None:
            continue
        ends, stroke = view.from_unit(unit_ends), Stroke(theme.muted, theme.thin_line, dashed=True)
        items[f"contour {level}"] = Lines(ends[None], stroke)
        # Each label lies on its line's outer side, clear of the boundary however steep the model.
        outward = _normal(plane, view) * math.copysign(1, level - 0.5)
        if label := _label_beside(formula(f"𝑝 = {level}"), ends, outward, points, view, theme):
            items[f"contour label {level}"] = label
    return items


def _own_lines(
    planes: Floats, dataset: LabelledData, points: Floats, view: Viewport, theme: Theme
) -> Items:
    """Named on their class's side, so that colour is not all that tells them apart."""
    items: Items = {}
    for slot, plane in zip(dataset.slots, planes, strict=True):
        if (unit_ends := zero_line(plane)) is None:
            continue
        ends, name = view.from_unit(unit_ends), shortened(dataset.slot_names[slot], NAME_LENGTH)
        stroke = Stroke(theme.classes[slot], 0.75 * theme.main_line, dashed=True)
        items[f"line {slot}"] = Lines(ends[None], stroke)
        if label := _label_beside(plain(name), ends, _normal(plane, view), points, view, theme):
            items[f"name {slot}"] = label
            points = np.vstack([points, view.to_pixels(np.array(label.at))])
    return items


@cache
def _stacked_grids(count: int) -> tuple[Floats, Floats, Flags]:
    """So that one call traces all classes, their grids are stacked, with a row of gaps between."""
    u, v = np.tile(_CONTOUR_GRID[:2], (1, count, 1))
    gaps = np.zeros(u.shape, bool)
    gaps[len(_GRID_STEPS) :: len(_GRID_STEPS) + 1] = True
    return u, v, gaps


def _softmax_contours(planes: Floats, view: Viewport, theme: Theme) -> Items:
    # Log-odds are nearly linear, so a coarse grid places the contours well.
    log_odds = softmax_log_odds(planes @ _CONTOUR_GRID.reshape(3, -1))
    u, v, gaps = _stacked_grids(len(planes))
    tracer = SerialContourGenerator(
        u, v, log_odds.reshape(u.shape), gaps, corner_mask=False, quad_as_tri=False,
        line_type=LineType.Separate, fill_type=FillType.OuterOffset, z_interp=ZInterp.Linear,
    )  # fmt: skip
    lines = tracer.lines(logit(SOFTMAX_LEVEL))
    stroke = Stroke(theme.muted, theme.hairline, dashed=True)
    return {
        f"contour {index}": Path(view.from_unit(np.asarray(line)), stroke)
        for index, line in enumerate(lines)
    }


def _normal(plane: Floats, view: Viewport) -> Floats:
    """The direction on screen in which the score rises fastest. With equal aspect, that of w."""
    rise = plane[:2] / abs(plane[:2]).max() / (view.width, -view.height)
    return rise / np.hypot(*rise)


def _arrow(
    plane: Floats,
    cut: float,
    norm: float,
    ends: Floats,
    points: Floats,
    view: Viewport,
    theme: Theme,
) -> Items:
    start, end, _ = _left_to_right(ends, view)
    normal, size = _normal(plane, view), np.array([view.width, view.height])
    head, longest = theme.px(14), min(LONGEST_ARROW * theme.scale, 0.42 * size.min())
    length = max(min(ARROW_UNIT * theme.scale * norm, longest), 2 * head)
    to_contour = (logit(CONTOUR_LEVELS[1]) - cut) / max(np.hypot(*plane[:2] / size), 1e-100)
    # Or the contour would run through the label.
    to_label = head + (to_contour if abs(to_contour - length - head) < head else length)
    # Away from the middle, where the points are, and on the same end however the line turns.
    if (end - start) @ (-normal[1], normal[0]) < 0:
        start, end = end, start
    feet = start + np.linspace(0.1, 0.9, 41)[:, None] * (end - start)
    feet = feet[(abs(feet + normal * to_label - size / 2) <= size / 2 - head).all(axis=1)]
    if not len(feet):
        return {}
    parts = (_clearance(feet + normal * distance, points) for distance in (to_label, length / 2))
    clearances = np.minimum(*parts)
    foot = feet[clearances.clip(max=theme.px(22)).argmax()]
    label = foot + normal * to_label
    tip, neck = foot + normal * length, foot + normal * (length - head)
    barb = np.array([-normal[1], normal[0]]) * head * 0.4
    return {
        "arrow": Lines(
            view.from_pixels(np.array([[foot, neck]])), Stroke(theme.text, 0.75 * theme.main_line)
        ),
        "arrow head": Polygon(
            view.from_pixels(np.array([tip, neck + barb, neck - barb])), theme.text, smooth=True
        ),
        "arrow label": Label(
            (formula("𝐰"),), as_xy(view.from_pixels(label)), theme.px(22), theme.text
        ),
    }
