"""Shading and boundaries of a polynomial model, traced from its scores on a grid."""

import numpy as np
from contourpy import contour_generator

from lrviz.core.arrays import Floats
from lrviz.core.families import BINARY, OVR
from lrviz.core.links import logit, softmax
from lrviz.core.model import LinearModel
from lrviz.scenes.drawing.primitives import ClassImage, Items, Path, Stroke
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.data.boundary import CONTOUR_LEVELS
from lrviz.scenes.panels.data.shading import STEEPEST, grid_scores, winner_and_margin

CELLS = 96


def _traced(name: str, field: Floats, level: float, stroke: Stroke, view: Viewport) -> Items:
    x = np.linspace(0, 1, CELLS)
    lines = contour_generator(x, x[::-1], field).lines(level)
    return {
        f"{name} {index}": Path(view.from_unit(np.asarray(line)), stroke)
        for index, line in enumerate(lines)
    }


def _shading(scores: Floats, slots: tuple[int, ...], theme: Theme) -> ClassImage:
    # A transition narrower than a cell is widened, so that it does not look jagged.
    margins = scores - scores.max(axis=0)
    y_change, x_change = (abs(np.gradient(scores, axis=axis)).max(axis=0) for axis in (1, 2))
    widening = np.maximum(1.0, 2 * np.maximum(y_change, x_change) / STEEPEST)
    winner, margin = winner_and_margin(softmax(margins / widening))
    return ClassImage(winner, margin, tuple(map(theme.tint, slots)), theme.card)


def traced_scores(model: LinearModel, cut: float, view: Viewport) -> Floats:
    """Return the grid of scores minus `cut`, the score at the threshold."""
    return grid_scores(model, view, np.linspace(0, 1, CELLS)) - cut


def curved_items(
    model: LinearModel, cut: float, slots: tuple[int, ...], view: Viewport, theme: Theme
) -> tuple[Items, Items, Items]:
    """Return the shading, the contours and the boundary."""
    z, items = traced_scores(model, cut, view), Items()
    shading: Items = {"shading": _shading(model.family.class_scores(z), slots, theme)}
    has_two_axes = len(model.feature_names) == 2
    if model.family is BINARY:
        for level in CONTOUR_LEVELS if has_two_axes else ():
            stroke = Stroke(theme.muted, theme.hairline, dashed=True)
            items |= _traced(f"contour {level}", z[0], logit(level) - cut, stroke, view)
        return shading, items, curved_edges(z, Stroke(theme.text, theme.main_line), view)

    for slot, row_scores in zip(slots, z, strict=True):
        if has_two_axes and model.family is OVR:
            stroke = Stroke(theme.classes[slot], 0.6 * theme.main_line, dashed=True)
            items |= _traced(f"line {slot}", row_scores, 0, stroke, view)
    return shading, items, curved_edges(z, Stroke(theme.text, 0.7 * theme.main_line), view)


def curved_edges(z: Floats, stroke: Stroke, view: Viewport) -> Items:
    """Return the curves where the prediction changes. `z` comes from `traced_scores`."""
    if len(z) == 1:
        return _traced("boundary", z[0], 0, stroke, view)
    items: Items = {}
    for row, margin in enumerate(class_margins(z)):
        items |= _traced(f"edges {row}", margin, 0, stroke, view)
    return items


def class_margins(scores: Floats) -> Floats:
    """Return each class's score minus the best of the others. The classes are on the first axis."""
    ranked = np.partition(scores, -2, axis=0)
    return scores - np.where(scores == ranked[-1], ranked[-2], ranked[-1])
