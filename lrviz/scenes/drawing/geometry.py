"""Exact lines and regions of linear scores inside the unit square.

A plane (a, b, c) is the function a·u + b·v + c. Nothing is divided by a weight, so vertical lines
are no special case.
"""

import numpy as np

from lrviz.core.arrays import Floats

Corner = tuple[float, float]
SQUARE: list[Corner] = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)]


def _clip(polygon: list[Corner], plane: list[float]) -> tuple[list[Corner], list[Corner]]:
    """Return the part of a convex polygon where the plane is ≥ 0, and the edge crossings."""
    a, b, c = plane
    kept, crossings = [], []
    for (u0, v0), (u1, v1) in zip(polygon, polygon[1:] + polygon[:1], strict=True):
        start, end = a * u0 + b * v0 + c, a * u1 + b * v1 + c
        if start >= 0:
            kept.append((u0, v0))
        if (start >= 0) != (end >= 0):
            fraction = start / (start - end)
            crossing = (u0 + fraction * (u1 - u0), v0 + fraction * (v1 - v0))
            kept.append(crossing)
            crossings.append(crossing)
    return kept, crossings


def zero_line(plane: Floats) -> Floats | None:
    """Return the ends, (2, 2), of the line where the plane is 0. None if it misses the square."""
    crossings = _clip(SQUARE, plane.tolist())[1]
    return np.array(crossings) if len(set(crossings)) == 2 else None


def winning_region(planes: Floats, winner: int) -> Floats:
    """Return the corners, (corners, 2), of the region where `planes[winner]` is the highest.

    `planes` has shape (K, 3).
    """
    polygon = SQUARE
    for other, margin in enumerate((planes[winner] - planes).tolist()):
        if any(margin):
            polygon = _clip(polygon, margin)[0]
        elif other < winner:
            return np.empty((0, 2))  # As in prediction, the first class wins a tie.
    return np.array(polygon).reshape(-1, 2)


def inner_edges(polygon: Floats) -> Floats:
    """Return the polygon's edges, (edges, 2, 2), except those on the border of the square."""
    corners = polygon.tolist()
    edges = [
        (start, end)
        for start, end in zip(corners, corners[1:] + corners[:1], strict=True)
        if not any(a == b and a in (0, 1) for a, b in zip(start, end, strict=True))
    ]
    return np.array(edges).reshape(-1, 2, 2)
