"""Surfaces made of convex faces, (faces, corners, coordinates). A corner may be repeated."""

import numpy as np
from numpy.typing import NDArray

from lrviz.core.arrays import Floats

# A face that is turned away from the light keeps this fraction of its brightness.
AMBIENT = 0.72
# Toward the light, which is above and a little to one side.
LIGHT = np.array([-0.35, -0.25, 0.9])


def unit_grid(nodes: int) -> Floats:
    """Return (u, v) at the nodes of a grid over the unit square: (nodes, nodes, 2)."""
    return np.stack(np.meshgrid(*[np.linspace(0, 1, nodes)] * 2), axis=-1)


def grid_faces(nodes: Floats) -> Floats:
    """Return a face for each cell of a grid of nodes (rows, columns, coordinates)."""
    corners = nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]
    return np.stack(corners, axis=2).reshape(-1, 4, nodes.shape[-1])


def clipped(faces: Floats, values: Floats) -> Floats:
    """Return the part of each face where `values`, given at its corners, are at least 0.

    The faces gain one corner, and those with no such part are dropped.
    """
    is_whole = (values >= 0).all(axis=1)
    is_cut = ~is_whole & (values > 0).any(axis=1)
    whole = faces[is_whole][:, [*range(faces.shape[1]), -1]]
    if not is_cut.any():
        return whole
    parts = np.empty((len(faces), *whole.shape[1:]))
    parts[is_whole], parts[is_cut] = whole, _cut(faces[is_cut], values[is_cut])
    return parts[is_whole | is_cut]


def _cut(faces: Floats, values: Floats) -> Floats:
    count, corners, size = faces.shape
    following, next_values = np.roll(faces, -1, axis=1), np.roll(values, -1, axis=1)
    is_inside = values >= 0
    crosses = is_inside != (next_values >= 0)
    fractions = np.divide(values, values - next_values, out=np.zeros(values.shape), where=crosses)
    crossings = faces + fractions[..., None] * (following - faces)
    candidates = np.stack([faces, crossings], axis=2).reshape(count, 2 * corners, size)
    is_kept = np.stack([is_inside, crosses], axis=2).reshape(count, 2 * corners)
    # The kept corners move to the front, in order, and the last of them fills the rest.
    places = np.minimum(np.arange(corners + 1), is_kept.sum(axis=1, keepdims=True) - 1)
    order = np.take_along_axis(np.argsort(~is_kept, axis=1, kind="stable"), places, axis=1)
    return np.take_along_axis(candidates, order[..., None], axis=1)


def lit(colours: NDArray[np.uint8], faces: Floats, box_height: float) -> NDArray[np.uint8]:
    """Darken the faces that slope away from the light. The corners are (u, v, height)."""
    # The cross product of two diagonals is normal to the face.
    first, second = ((faces[:, i + 2, :3] - faces[:, i, :3]) * (1, 1, box_height) for i in (0, 1))
    normals = np.cross(first, second)
    lengths = np.linalg.norm(normals, axis=1)
    facing = np.divide(normals @ LIGHT, lengths, out=np.ones(len(faces)), where=lengths > 1e-12)
    brightness = AMBIENT + (1 - AMBIENT) * (facing / LIGHT[2]).clip(0, 1)
    return (colours * brightness[:, None]).astype(np.uint8)
