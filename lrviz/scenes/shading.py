"""Probability shading: exact regions in class tints, faded to the background where unsure."""

from functools import lru_cache

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.geometry import winning_region
from lrviz.core.model import LinearModel
from lrviz.scenes.primitives import Items, Polygon, Veil
from lrviz.scenes.theme import Theme
from lrviz.scenes.viewport import Viewport

CELLS = 96
# The most that a score may change across one cell before a fade would look like a staircase.
STEEPEST = 1.5


def score_planes(model: LinearModel, view: Viewport) -> Floats:
    """Each row's score as a plane over the view taken as the unit square: (R, 3)."""
    n = len(model.feature_names)
    planes = np.zeros((len(model.parameters), 3))
    planes[:, :n] = model.parameters[:, :-1] * (view.span[:n] / model.scaler.scale)
    planes[:, 2] = model.scores(view.origin[None, :n])[:, 0]
    return planes


@lru_cache(maxsize=4)
def cell_centres(cells: int) -> Floats:
    """(3, cells²): u, v and 1 for a square grid, top row first."""
    across = (np.arange(cells) + 0.5) / cells
    u, v = np.meshgrid(across, across[::-1])
    return np.stack([u.ravel(), v.ravel(), np.ones(cells * cells)])


def grid_probabilities(model: LinearModel, planes: Floats, cells: int) -> Floats:
    """(K, cells, cells), summing to 1 over the classes."""
    log_p = model.family.log_probabilities(planes @ cell_centres(cells))
    return np.exp(log_p).reshape(-1, cells, cells)


def regions(model: LinearModel, planes: Floats) -> list[Floats]:
    """The polygon in the unit square where each class is predicted."""
    class_planes = model.family.class_scores(planes)
    return [winning_region(class_planes, index) for index in range(len(class_planes))]


def _doubt(probabilities: Floats) -> Floats:
    """1 where the two likeliest classes tie, and 0 where one is certain."""
    best, runner_up = probabilities[0], np.zeros_like(probabilities[0])
    for other in probabilities[1:]:
        runner_up = np.maximum(runner_up, np.minimum(best, other))
        best = np.maximum(best, other)
    return 1 - (best - runner_up)


def shading(
    model: LinearModel,
    planes: Floats,
    polygons: list[Floats],
    slots: tuple[int, ...],
    view: Viewport,
    theme: Theme,
) -> Items:
    items: Items = {
        f"region {slot}": Polygon(view.from_unit(polygon), theme.tint(slot))
        for slot, polygon in zip(slots, polygons, strict=True)
        if len(polygon) > 2
    }
    # A band narrower than a cell is drawn wider and fainter, as antialiasing would.
    slope = np.ptp(model.family.class_scores(planes)[:, :2], axis=0).max() / CELLS
    widening = max(1.0, slope / STEEPEST)
    doubt = _doubt(grid_probabilities(model, planes / widening, CELLS)) / widening
    opacity = (255 * doubt + 0.5).astype(np.uint8)
    items["doubt"] = Veil(opacity, theme.card, (view.left, view.top), (view.right, view.bottom))
    return items
