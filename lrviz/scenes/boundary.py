"""The lines of the data panel: boundaries, probability contours and the arrow w."""

import math

import numpy as np
from contourpy import contour_generator

from lrviz.core.arrays import Floats
from lrviz.core.families import BINARY, OVR
from lrviz.core.geometry import inner_edges, zero_line
from lrviz.core.links import logit, softmax_log_odds
from lrviz.core.model import LinearModel
from lrviz.scenes.primitives import Items, Label, Lines, Path, Polygon, Stroke, spot
from lrviz.scenes.text import formula
from lrviz.scenes.theme import Theme
from lrviz.scenes.viewport import Viewport

CONTOUR_LEVELS = (0.1, 0.9)
SOFTMAX_LEVEL = 0.9
_ACROSS = np.linspace(0, 1, 32)
_CONTOUR_GRID = np.array(np.meshgrid(_ACROSS, [*_ACROSS, 1.0], [1.0]))[..., 0]


def boundary_lines(
    model: LinearModel,
    planes: Floats,
    cut: float,
    polygons: list[Floats],
    slots: tuple[int, ...],
    view: Viewport,
    theme: Theme,
) -> Items:
    """`planes` are the scores less `cut`, the score at the threshold."""
    items: Items = {}
    is_plane = len(model.feature_names) == 2
    if is_plane and model.family is BINARY:
        items |= _binary_contours(planes[0] + (0, 0, cut), view, theme)
    elif is_plane and model.family is OVR:
        for slot, plane in zip(slots, planes, strict=True):
            if (ends := zero_line(plane)) is not None:
                stroke = Stroke(theme.classes[slot], 0.75 * theme.main_line, dashed=True)
                items[f"line {slot}"] = Lines(view.from_unit(ends[None]), stroke)
    elif is_plane:
        items |= _softmax_contours(planes, view, theme)

    if not len(edges := straight_edges(polygons, view)):
        return items
    if model.family is not BINARY:
        return items | {"edges": Lines(edges, Stroke(theme.text, 0.7 * theme.main_line))}
    items["boundary"] = Lines(edges[:1], Stroke(theme.text, theme.main_line))
    return items | (_arrow(planes[0], edges[0], view, theme) if is_plane else {})


def straight_edges(polygons: list[Floats], view: Viewport) -> Floats:
    """(edges, 2, 2): where the prediction changes. The last region only repeats its neighbours'."""
    return view.from_unit(np.concatenate([inner_edges(polygon) for polygon in polygons[:-1]]))


def _left_to_right(ends: Floats, view: Viewport) -> tuple[Floats, Floats, float]:
    """A line's ends in pixels, and its length."""
    start, end = sorted(view.to_pixels(ends), key=lambda pixel: tuple(pixel.round(3)))
    return start, end, float(np.hypot(*(end - start)))


def _binary_contours(plane: Floats, view: Viewport, theme: Theme) -> Items:
    items: Items = {}
    for level in CONTOUR_LEVELS:
        unit_ends = zero_line(plane - (0, 0, logit(level)))
        if unit_ends is None:
            continue
        ends = view.from_unit(unit_ends)
        stroke = Stroke(theme.muted, theme.thin_line, dashed=True)
        items[f"contour {level}"] = Lines(ends[None], stroke)

        start, end, length = _left_to_right(ends, view)
        if length < theme.px(200):
            continue
        along = (end - start) / length
        # Each label lies on its line's outer side, clear of the boundary however steep the model.
        outward = _normal(plane, view) * math.copysign(theme.px(12), level - 0.5)
        # As near the end as it fits, since the rim of the view is where points are fewest.
        places = end + outward - np.linspace(0, length / 2, 60)[:, None] * along
        reach = abs(along) * theme.px(32) + abs(along[::-1]) * theme.px(12)
        fits = ((places >= reach) & (places <= (view.width, view.height) - reach)).all(axis=1)
        if not fits.any():
            continue
        items[f"contour label {level}"] = Label(
            (formula(f"𝑝 = {level}"),),
            spot(view.from_pixels(places[fits.argmax()])),
            theme.px(16),
            theme.muted,
            # Whole degrees let the renderer use its glyphs again.
            angle=round(math.degrees(math.atan2(along[1], along[0]))),
        )
    return items


def _softmax_contours(planes: Floats, view: Viewport, theme: Theme) -> Items:
    # Log-odds are nearly linear, so a coarse grid places the contours well.
    log_odds = softmax_log_odds(planes @ _CONTOUR_GRID.reshape(3, -1))
    # One call traces them all: the classes' grids are stacked, with a row of gaps under each.
    fields = log_odds.reshape(len(planes), *_CONTOUR_GRID.shape[1:])
    fields[:, -1] = np.nan
    u, v = np.tile(_CONTOUR_GRID[:2], (1, len(planes), 1))
    lines = contour_generator(u, v, fields.reshape(u.shape)).lines(logit(SOFTMAX_LEVEL))
    stroke = Stroke(theme.muted, theme.hairline, dashed=True)
    return {
        f"contour {index}": Path(view.from_unit(np.asarray(line)), stroke)
        for index, line in enumerate(lines)
    }


def _normal(plane: Floats, view: Viewport) -> Floats:
    """The direction on screen in which the score rises fastest. With equal aspect, that of w."""
    rise = plane[:2] / abs(plane[:2]).max() / (view.width, -view.height)
    return rise / np.hypot(*rise)


def _arrow(plane: Floats, ends: Floats, view: Viewport, theme: Theme) -> Items:
    start, end, _ = _left_to_right(ends, view)
    normal, size = _normal(plane, view), np.array([view.width, view.height])
    length, head = theme.px(78), theme.px(14)
    # Away from the middle, where the points are, and on the same end however the line turns.
    if (end - start) @ (-normal[1], normal[0]) < 0:
        start, end = end, start
    for share in np.linspace(0.16, 0.84, 35):
        foot = start + share * (end - start)
        label = foot + normal * (length + head)
        if (abs(label - size / 2) <= size / 2 - head).all():
            break
    else:
        return {}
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
            (formula("𝐰"),), spot(view.from_pixels(label)), theme.px(22), theme.text
        ),
    }
