"""The boundaries or curves of many models at once, as a fan of faint lines."""

from dataclasses import replace
from itertools import combinations

import numpy as np
from contourpy import contour_generator

from lrviz.core.arrays import Floats
from lrviz.core.caching import cache_latest
from lrviz.core.data.dataset import LabelledData
from lrviz.core.families import Family
from lrviz.core.model import LinearModel
from lrviz.scenes.drawing.primitives import Items, Lines, Stroke
from lrviz.scenes.drawing.theme import Colour, Theme
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.data.curves import along, dashes, series_of
from lrviz.scenes.panels.data.polynomial import class_margins
from lrviz.scenes.panels.data.shading import grid_scores, score_planes
from lrviz.scenes.projection import Projection

# A faint line needs less detail than the boundary itself.
CELLS, CURVE_POINTS = 36, 48
# Curves have the colour of the model's own, which must still stand out.
OPACITY, CURVE_OPACITY = 0.36, 0.22
# The unit square is where all four of these planes are at least 0.
SQUARE = np.array([(1.0, 0, 0), (-1, 0, 1), (0, 1, 0), (0, -1, 1)])


def _faint(colour: Colour, theme: Theme, opacity: float = OPACITY) -> Stroke:
    return Stroke(colour, theme.hairline, opacity=opacity)


def _by_class(family: Family, rows: Floats, count: int) -> Floats:
    """Turn values for each row of `count` models into class scores, (K, count, ...)."""
    return family.class_scores(rows.reshape(count, -1, *rows.shape[1:]).swapaxes(0, 1))


def _straight(planes: Floats) -> Floats:
    """Return the segments of the unit square where two classes tie for the top score."""
    segments = []
    for i, j in combinations(range(len(planes)), 2):
        tie = planes[i] - planes[j]
        normal = tie[:, :2]
        foot = normal * (-tie[:, 2] / np.vecdot(normal, normal))[:, None]
        direction = normal[:, ::-1] * (1, -1) / np.hypot(*normal.T)[:, None]
        leads = planes[i] - np.delete(planes, [i, j], axis=0)
        limits = np.concatenate([np.repeat(SQUARE[:, None], len(tie), axis=1), leads])
        # At foot + t·direction, each limit has the value height + t·slope.
        height = np.vecdot(limits[..., :2], foot) + limits[..., 2]
        slope = np.vecdot(limits[..., :2], direction)
        first = np.where(slope > 0, -height / slope, -np.inf).max(axis=0)
        last = np.where(slope < 0, -height / slope, np.inf).min(axis=0)
        is_seen = (first < last) & ((slope != 0) | (height >= 0)).all(axis=0)
        ends = foot[:, None] + np.column_stack([first, last])[..., None] * direction[:, None]
        segments.append(ends[is_seen & np.isfinite(ends).all(axis=(1, 2))])
    return np.concatenate(segments)


def _curved(scores: Floats) -> Floats:
    """Return the same for class scores on a grid, (K, count, CELLS, CELLS)."""
    x, segments = np.linspace(0, 1, CELLS), [np.empty((0, 2, 2))]
    # The last class only repeats the edges of its neighbours.
    for field in class_margins(scores)[:-1].reshape(-1, CELLS, CELLS):
        for line in map(np.asarray, contour_generator(x, x[::-1], field).lines(0)):
            segments.append(np.stack([line[:-1], line[1:]], axis=1))
    return np.concatenate(segments)


@cache_latest
def _boundaries(
    model: LinearModel, stack: bytes, projection: Projection, cut: float, view: Viewport
) -> Floats:
    # The functions for one model work row by row, so they can take the rows of all.
    parameters = np.frombuffer(stack).reshape(-1, model.parameters.shape[1])
    rows = projection.model(replace(model, parameters=parameters))
    count = len(parameters) // len(model.parameters)
    with np.errstate(all="ignore"):
        if rows.feature_map.degree == 1:
            planes = score_planes(rows, view) - (0, 0, cut)
            return view.from_unit(_straight(_by_class(model.family, planes, count)))
        z = grid_scores(rows, view, np.linspace(0, 1, CELLS)) - cut
        return view.from_unit(_curved(_by_class(model.family, z, count)))


def fan(
    model: LinearModel,
    stack: Floats,
    plotted: LabelledData,
    projection: Projection,
    class_index: int,
    cut: float,
    view: Viewport,
    theme: Theme,
) -> Items:
    """Return the lines of `model` with each of the parameters in `stack`, (count, R, T)."""
    family, count = model.family, len(stack)
    if not count:
        return {}
    if projection.has_two_axes:
        ends = _boundaries(model, stack.tobytes(), projection, cut, view)
        return {"fan": Lines(ends, _faint(theme.accent, theme))}
    rows = replace(model, parameters=stack.reshape(-1, stack.shape[2]))
    items: Items = {}
    for level, index, colour in series_of(plotted, class_index, theme):
        x, X = along(plotted, projection, level, view, CURVE_POINTS)
        z = rows.scores(X).reshape(count, -1, len(x)).swapaxes(0, 1)
        points = np.stack(np.broadcast_arrays(x, family.raw_probabilities(z)[index]), axis=-1)
        if plotted.schema.category(0):
            points = dashes(points, plotted)
        items[f"fan {level}.{index}"] = Lines(points, _faint(colour, theme, CURVE_OPACITY))
    return items
