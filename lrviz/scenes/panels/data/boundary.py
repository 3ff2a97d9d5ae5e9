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
from lrviz.scenes.drawing.spans import Text, as_string, formula, prose
from lrviz.scenes.drawing.theme import Theme, mix
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.text.abbreviations import short_name
from lrviz.training.analysis.predictions import Fit

CONTOUR_LEVELS = (0.1, 0.9)
SOFTMAX_LEVEL = 0.9
MAX_AVOIDED = 200
NAME_LENGTH = 18
# The arrow's length follows the norm of w as trained. Below SHORTEST_W, w is displayed as 0.
SHORTEST_W, ARROW_UNIT, LONGEST_ARROW = 5e-5, 32, 190
NEGLIGIBLE_SCORE = 0.002
# The positions that are tried along a line, as fractions of its length.
_LABEL_PLACES, _ARROW_PLACES = np.linspace(0, 1, 60)[:, None], np.linspace(0.1, 0.9, 41)[:, None]
_GRID_STEPS = np.linspace(0, 1, 32)
_CONTOUR_GRID = np.array(np.meshgrid(_GRID_STEPS, [*_GRID_STEPS, 1.0], [1.0]))[..., 0]


def has_zero_weights(fit: Fit) -> bool:
    """Whether every weight is displayed as 0, and changes no score noticeably."""
    weights = abs(fit.model.parameters[:, :-1])
    if weights.max() >= SHORTEST_W:
        return False
    return (weights @ fit.problem.objective.largest_inputs[:-1]).max() < NEGLIGIBLE_SCORE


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

    `planes` are the scores minus `cut`, which is the score at the threshold.
    """
    items: Items = {}
    has_two_axes = len(model.feature_names) == 2
    # Labels avoid the points, unless there are so many that no position is free.
    points = view.to_pixels(positions(dataset)) if len(dataset) <= MAX_AVOIDED else np.empty((0, 2))
    edges, arrow = straight_edges(polygons, view), Items()
    if has_two_axes and model.family is BINARY:
        norm = math.hypot(*model.parameters[0, :2])
        if len(edges) and norm >= SHORTEST_W:
            arrow = _arrow(planes[0], cut, norm, edges[0], points, view, theme)
        for part in arrow.values():
            if isinstance(part, Lines | Label):
                occupied = part.ends[0] if isinstance(part, Lines) else np.array([part.at])
                points = np.vstack([points, view.to_pixels(occupied)])
        items |= _binary_contours(planes[0] + (0, 0, cut), points, view, theme)
    elif has_two_axes and model.family is OVR:
        items |= _one_vs_rest_lines(planes, dataset, points, view, theme)
    elif has_two_axes:
        items |= _softmax_contours(planes, view, theme)

    if not len(edges):
        return items, {}, {}
    if model.family is not BINARY:
        return items, {"edges": Lines(edges, Stroke(theme.text, 0.7 * theme.main_line))}, {}
    return items, {"boundary": Lines(edges[:1], Stroke(theme.text, theme.main_line))}, arrow


def straight_edges(polygons: list[Floats], view: Viewport) -> Floats:
    """Return the edges, (edges, 2, 2), where the prediction changes.

    The last region is skipped, because it only repeats the edges of its neighbours.
    """
    return view.from_unit(np.concatenate([inner_edges(polygon) for polygon in polygons[:-1]]))


def _left_to_right(ends: Floats, view: Viewport) -> tuple[Floats, Floats, float]:
    """Return a line's left end, right end and length, in pixels."""
    pixels = view.to_pixels(ends)
    first, second = pixels.round(3).tolist()
    start, end = pixels if first <= second else pixels[::-1]
    return start, end, math.dist(start, end)


def _clearance(centres: Floats, points: Floats) -> Floats:
    """Return the distance in pixels from each centre to the nearest point."""
    dx, dy = (centres[:, [axis]] - points[:, axis] for axis in (0, 1))
    return np.sqrt((dx * dx + dy * dy).min(axis=1, initial=np.inf))


def _label_beside(
    text: Text, ends: Floats, side: Floats, points: Floats, view: Viewport, theme: Theme
) -> Label | None:
    """Place a label at the free position nearest the line's right end, where points are few."""
    start, end, length = _left_to_right(ends, view)
    if length < theme.px(200):
        return None
    along, size = (end - start) / length, theme.px(16 if text[0].style == "math" else 14)
    half = 0.3 * size * len(as_string(text))
    centres = end + side * theme.px(12) - _LABEL_PLACES * (length * along)
    distance = abs(along) * half + abs(along[::-1]) * theme.px(12)
    fits = ((centres >= distance) & (centres <= (view.width, view.height) - distance)).all(axis=1)
    near = points[abs((points - centres[0]) @ side) < theme.px(23)]
    if len(near):
        gaps = abs((centres @ along)[:, None] - near @ along)
        fits &= (gaps > 0.6 * half + theme.px(27)).all(axis=1)
    if not fits.any():
        return None
    # Whole degrees let the renderer reuse its cached glyphs.
    angle = round(math.degrees(math.atan2(along[1], along[0])))
    at = as_xy(view.from_pixels(centres[fits.argmax()]))
    return Label((text,), at, size, mix(theme.muted, theme.text, 0.7), angle=angle)


def _binary_contours(plane: Floats, points: Floats, view: Viewport, theme: Theme) -> Items:
    items: Items = {}
    for level in CONTOUR_LEVELS:
        if (unit_ends := zero_line(plane - (0, 0, logit(level)))) is None:
            continue
        ends, stroke = view.from_unit(unit_ends), Stroke(theme.muted, theme.thin_line, dashed=True)
        items[f"contour {level}"] = Lines(ends[None], stroke)
        # Each label lies on its line's outer side, so it avoids the boundary of a steep model.
        outward = _normal(plane, view) * math.copysign(1, level - 0.5)
        if label := _label_beside(formula(f"𝑝 = {level}"), ends, outward, points, view, theme):
            items[f"contour label {level}"] = label
    return items


def _one_vs_rest_lines(
    planes: Floats, dataset: LabelledData, points: Floats, view: Viewport, theme: Theme
) -> Items:
    """Return each class's line, with its name on its side so that colour is not the only cue."""
    items: Items = {}
    for slot, plane in zip(dataset.slots, planes, strict=True):
        if (unit_ends := zero_line(plane)) is None:
            continue
        ends = view.from_unit(unit_ends)
        name = short_name(dataset.slot_names[slot], dataset.classes, NAME_LENGTH)
        stroke = Stroke(theme.classes[slot], 0.75 * theme.main_line, dashed=True)
        items[f"line {slot}"] = Lines(ends[None], stroke)
        if label := _label_beside(prose(name), ends, _normal(plane, view), points, view, theme):
            items[f"name {slot}"] = label
            points = np.vstack([points, view.to_pixels(np.array(label.at))])
    return items


@cache
def _stacked_grids(count: int) -> tuple[Floats, Floats, Flags]:
    """Stack one grid per class, with masked rows between, to trace all contours in one call."""
    u, v = np.tile(_CONTOUR_GRID[:2], (1, count, 1))
    gaps = np.zeros(u.shape, bool)
    rows_per_grid = len(_GRID_STEPS) + 1
    last_row_of_each_grid = rows_per_grid * np.arange(1, count + 1) - 1
    gaps[last_row_of_each_grid] = True
    return u, v, gaps


def _softmax_contours(planes: Floats, view: Viewport, theme: Theme) -> Items:
    # Log-odds are nearly linear, so a coarse grid places the contours well.
    log_odds = softmax_log_odds(planes @ _CONTOUR_GRID.reshape(3, -1))
    u, v, gaps = _stacked_grids(len(planes))
    generator = SerialContourGenerator(
        u, v, log_odds.reshape(u.shape), gaps, corner_mask=False, quad_as_tri=False,
        line_type=LineType.Separate, fill_type=FillType.OuterOffset, z_interp=ZInterp.Linear,
    )  # fmt: skip
    lines = generator.lines(logit(SOFTMAX_LEVEL))
    stroke = Stroke(theme.muted, theme.hairline, dashed=True)
    return {
        f"contour {index}": Path(view.from_unit(np.asarray(line)), stroke)
        for index, line in enumerate(lines)
    }


def _normal(plane: Floats, view: Viewport) -> Floats:
    """Return the screen direction in which the score rises fastest (w, with equal aspect)."""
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
    # The length nears its limit gradually, so that the arrow grows for as long as w does.
    length = max(longest * math.tanh(ARROW_UNIT * theme.scale * norm / longest), 2 * head)
    to_contour = (logit(CONTOUR_LEVELS[1]) - cut) / max(np.hypot(*plane[:2] / size), 1e-100)
    # Move the label past the contour if the contour would cross it.
    to_label = head + (to_contour if abs(to_contour - length - head) < head else length)
    # Prefer an end, since points gather in the middle, and keep that end as the line turns.
    if (end - start) @ (-normal[1], normal[0]) < 0:
        start, end = end, start
    origins = start + _ARROW_PLACES * (end - start)
    origins = origins[(abs(origins + normal * to_label - size / 2) <= size / 2 - head).all(axis=1)]
    if not len(origins):
        return {}
    parts = (_clearance(origins + normal * distance, points) for distance in (to_label, length / 2))
    clearances = np.minimum(*parts)
    origin = origins[clearances.clip(max=theme.px(22)).argmax()]
    label_at = as_xy(view.from_pixels(origin + normal * to_label))
    tip, neck = origin + normal * length, origin + normal * (length - head)
    barb = np.array([-normal[1], normal[0]]) * head * 0.4
    shaft = view.from_pixels(np.array([[origin, neck]]))
    triangle = view.from_pixels(np.array([tip, neck + barb, neck - barb]))
    return {
        "arrow": Lines(shaft, Stroke(theme.text, 0.75 * theme.main_line)),
        "arrow head": Polygon(triangle, theme.text, smooth=True),
        "arrow label": Label((formula("𝐰"),), label_at, theme.px(22), theme.text),
    }
