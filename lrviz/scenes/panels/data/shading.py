"""Probability shading: class tints that fade to the background where the model is uncertain."""

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.core.links import softmax
from lrviz.core.model import LinearModel
from lrviz.scenes.drawing.geometry import winning_region
from lrviz.scenes.drawing.primitives import AlphaImage, ClassImage, Items, Polygon
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.drawing.viewport import Viewport

CELLS = 64
# If a score changes by more than this across one cell, the shading looks jagged.
STEEPEST = 1.5
_CENTRES = (np.arange(CELLS) + 0.5) / CELLS
# u, v and 1 for each cell, top row first: (3, CELLS²).
_GRID = np.reshape(np.meshgrid(_CENTRES, _CENTRES[::-1], [1.0]), (3, -1))


def score_planes(model: LinearModel, view: Viewport) -> Floats:
    """Return each row's score as a plane, (R, 3), over the view mapped to the unit square."""
    n = len(model.feature_names)
    planes = np.zeros((len(model.parameters), 3))
    planes[:, :n] = model.parameters[:, :-1] * (view.span[:n] / model.feature_map.scale)
    planes[:, 2] = model.scores(view.origin[None, :n])[:, 0]
    return planes


def grid_scores(model: LinearModel, view: Viewport, fractions: Floats) -> Floats:
    """Return scores (R, rows, columns), top row first, at `fractions` of the view's size."""
    feature_map, n = model.feature_map, len(model.feature_names)
    # A term is a power of x₁ times a power of x₂, so each is needed along one edge only.
    diagonal = view.from_unit(np.column_stack([fractions, fractions[::-1]]))
    edges = feature_map.inputs(diagonal[:, :n])[:n]
    exponents = np.arange(feature_map.degree + 1)
    x_powers, y_powers = np.resize(edges, (2, len(fractions)))[..., None] ** exponents
    table = np.zeros((len(model.parameters), feature_map.degree + 1, feature_map.degree + 1))
    of_x1, of_x2 = feature_map.exponents[:, 0], feature_map.exponents[:, 1:].sum(axis=1)
    table[:, of_x2, of_x1], table[:, 0, 0] = model.parameters[:, :-1], model.parameters[:, -1]
    return y_powers @ table @ x_powers.T


def regions(model: LinearModel, planes: Floats) -> list[Floats]:
    """Return the polygon in the unit square where each class is predicted."""
    class_planes = model.family.class_scores(planes)
    return [winning_region(class_planes, index) for index in range(len(class_planes))]


def winner_and_margin(probabilities: Floats) -> tuple[Ints, Floats]:
    """Return the likeliest class and its margin over the next, from 0 (a tie) to 1 (certain)."""
    best, runner_up = probabilities[0], np.zeros_like(probabilities[0])
    winner = np.zeros(best.shape, np.intp)
    for index, other in enumerate(probabilities[1:], 1):
        winner[other > best] = index
        runner_up = np.maximum(runner_up, np.minimum(best, other))
        best = np.maximum(best, other)
    return winner, best - runner_up


def shading(
    model: LinearModel,
    planes: Floats,
    polygons: list[Floats],
    slots: tuple[int, ...],
    view: Viewport,
    theme: Theme,
) -> Items:
    class_planes = model.family.class_scores(planes)
    slope = np.ptp(class_planes[:, :2], axis=0).max() / CELLS
    widening = max(1.0, slope / STEEPEST)
    # One-vs-rest is shaded by the softmax too. Far from the points several of its own probabilities
    # approach 1, which would fade its regions to the background.
    probabilities = softmax(class_planes / widening @ _GRID).reshape(-1, CELLS, CELLS)
    winner, margin = winner_and_margin(probabilities)
    if widening == 1:
        # Every tint has faded out by the edge of its region, so one smooth picture is exact.
        return {"shading": ClassImage(winner, margin, tuple(map(theme.tint, slots)), theme.card)}

    items: Items = {
        f"region {slot}": Polygon(view.from_unit(polygon), theme.tint(slot))
        for slot, polygon in zip(slots, polygons, strict=True)
        if len(polygon) > 2
    }
    # A band narrower than a cell is drawn wider and fainter, as antialiasing would.
    opacity = (255 * (1 - margin) / widening + 0.5).astype(np.uint8)
    items["doubt"] = AlphaImage(
        opacity, theme.card, (view.left, view.top), (view.right, view.bottom)
    )
    return items
