"""The geometry of a model's probability over a rectangle of the plane."""

import math

import numpy as np
from contourpy import contour_generator

from lrviz.core.arrays import Floats
from lrviz.core.caching import cached_property
from lrviz.core.families import BINARY
from lrviz.core.links import sigmoid
from lrviz.core.model import LinearModel
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.spatial.mesh import clipped, grid_faces, unit_grid

GRID_LINES, LINE_POINTS = 7, 37
# The scores at which a linear model's surface is cut into strips. They are closest where it bends.
STRIP_SCORES = np.sinh(np.linspace(-3, 3, 41)) * 0.8
# Where a class is less probable than this, its surface is left out, as it would cover the floor.
NEGLIGIBLE = 0.02


class ProbabilityGeometry:
    """The faces and lines of a two-feature model's surfaces, as (u, v, probability).

    u and v are fractions of `plane`. A binary model predicts positive where z ≥ `cut`.
    """

    def __init__(self, model: LinearModel, plane: Viewport, cut: float, nodes: int) -> None:
        self._model, self._plane, self._cut = model, plane, cut
        self._grid = unit_grid(2 if self.has_straight_boundary else nodes)

    @property
    def has_straight_boundary(self) -> bool:
        """Whether the surface is one S-curve, moved along a straight boundary."""
        return self._model.family is BINARY and self._model.feature_map.degree == 1

    def scores(self, places: Floats) -> Floats:
        """Return z, (R, ...), at places (..., 2)."""
        z = self._model.scores(self._plane.from_unit(places.reshape(-1, 2)))
        return z.reshape(len(z), *places.shape[:-1])

    @cached_property
    def _grid_scores(self) -> Floats:
        return self.scores(self._grid)

    def lifted(self, places: Floats, row: int | None = None) -> Floats:
        """Return the places on one row's surface, or on the highest surface."""
        p = self._model.family.activation(self.scores(places))
        return np.concatenate([places, (p.max(axis=0) if row is None else p[row])[..., None]], -1)

    def uphill_angle(self, class_index: int) -> float:
        """Return the direction, in degrees, in which a class becomes more probable on average."""
        z = self._model.family.log_odds(self._grid_scores, class_index)
        return math.degrees(math.atan2((z[-1] - z[0]).mean(), (z[:, -1] - z[:, 0]).mean()))

    def binary_faces(self) -> tuple[Floats, Floats]:
        """Return the faces below the threshold, and those above it."""
        if self.has_straight_boundary:
            faces = self._strips()
        else:
            faces = grid_faces(np.dstack([self._grid, self._grid_scores[0]]))
        margin = faces[..., 2] - self._cut
        is_below = (margin < 0).any(axis=1)  # A face at the threshold counts as above it.
        parts = clipped(faces[is_below], -margin[is_below]), clipped(faces, margin)
        for part in parts:
            part[..., 2] = sigmoid(part[..., 2])
        return parts

    def _strips(self) -> Floats:
        """Return strips along the boundary, as (u, v, z). They are smooth at any steepness."""
        square = grid_faces(unit_grid(2))
        square = np.dstack([square, self.scores(square)[0]])
        low, high = square[..., 2].min(), square[..., 2].max()
        inner = STRIP_SCORES[(low < STRIP_SCORES) & (high > STRIP_SCORES)]
        faces = np.repeat(square, len(inner) + 1, axis=0)
        faces = clipped(faces, faces[..., 2] - np.append(low - 1, inner)[:, None])
        return clipped(faces, np.append(inner, high + 1)[:, None] - faces[..., 2])

    @cached_property
    def _leads(self) -> Floats:
        """For each row, how far its score is above the threshold or above the best other score."""
        z = self._grid_scores
        if len(z) == 1:
            return z - self._cut
        second, best = np.sort(z, axis=0)[-2:]
        return z - np.where(z == best, second, best)

    @cached_property
    def _class_faces(self) -> list[Floats]:
        """Each class's faces, with its lead as a fourth coordinate."""
        probabilities = self._model.family.activation(self._grid_scores)
        pairs = zip(probabilities, self._leads, strict=True)
        return [grid_faces(np.dstack([self._grid, p, margin])) for p, margin in pairs]

    def highest_faces(self, row: int) -> Floats:
        """Return the faces of one class's surface where that class is predicted."""
        faces = self._class_faces[row]
        return clipped(faces[..., :3], faces[..., 3])

    def lower_faces(self, row: int) -> Floats:
        """Return the rest of that surface, as far as it is above NEGLIGIBLE."""
        faces = self._class_faces[row]
        faces = faces[(faces[..., 3] < 0).any(axis=1)]
        faces = clipped(faces, faces[..., 2] - NEGLIGIBLE)
        return clipped(faces[..., :3], -faces[..., 3])

    @cached_property
    def boundaries(self) -> list[Floats]:
        """The lines (points, 3) where the prediction changes."""
        u, v = self._grid.transpose(2, 0, 1)
        rows = range(max(len(self._grid_scores) - 1, 1))  # The last only repeats the others.
        lines = (
            line for row in rows for line in contour_generator(u, v, self._leads[row]).lines(0)
        )
        ends = [0, -1] if self.has_straight_boundary else slice(None)
        lifted = [self.lifted(np.asarray(line)[ends]) for line in lines]
        if self._model.family is BINARY:
            # Where the surface is steep, the height of an interpolated line is inaccurate.
            for line in lifted:
                line[:, 2] = sigmoid(np.array(self._cut))
        return lifted

    def grid_lines(self) -> Floats:
        """Return lines on the highest surface, along both axes: (lines, points, 3)."""
        places = np.stack(
            np.meshgrid(np.linspace(0, 1, LINE_POINTS), np.linspace(0, 1, GRID_LINES)), axis=-1
        )
        return self.lifted(np.vstack([places, places[..., ::-1]]))
