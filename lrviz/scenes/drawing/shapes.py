"""Each class's marker, as corners around the origin for a size of 1, with y downward."""

import cmath
import math

MarkerShape = list[tuple[float, float]]

# Smaller markers have no room for a halo.
SMALLEST_HALOED = 6
# Add this to a slot to draw only the outline of its marker.
HOLLOW = 10


def _radial(corners: int, radii: tuple[float, ...], turn: float = 0) -> MarkerShape:
    angles = [2 * math.pi * (index / corners + turn) for index in range(corners)]
    return [
        (radii[index % len(radii)] * math.sin(angle), -radii[index % len(radii)] * math.cos(angle))
        for index, angle in enumerate(angles)
    ]


def _plus(angle: float) -> MarkerShape:
    arm = [-0.2 - 0.2j, -0.2 - 0.58j, 0.2 - 0.58j]
    corners = [
        corner * 1j**quarter * cmath.rect(1, angle) for quarter in range(4) for corner in arm
    ]
    return [(corner.real, corner.imag) for corner in corners]


# By slot: circle, triangle, square, diamond, triangle down, plus, star, cross, pentagon, hourglass.
SHAPES: tuple[MarkerShape, ...] = (
    _radial(48, (0.5,)),
    [(0, -0.62), (0.6, 0.44), (-0.6, 0.44)],
    _radial(4, (0.63,), 1 / 8),
    _radial(4, (0.66, 0.56)),
    [(0, 0.62), (0.6, -0.44), (-0.6, -0.44)],
    _plus(0),
    _radial(10, (0.72, 0.34)),
    _plus(math.pi / 4),
    _radial(5, (0.58,)),
    [(-0.5, -0.52), (0.5, -0.52), (0.12, 0), (0.5, 0.52), (-0.5, 0.52), (-0.12, 0)],
)
