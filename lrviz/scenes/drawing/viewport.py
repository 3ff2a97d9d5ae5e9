"""The part of the plane in view, and the mapping to pixels."""

import math
from dataclasses import dataclass, replace

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.caching import cached_property

SMALLEST_SPAN, LARGEST_SPAN = 1e-100, 1e101


@dataclass(frozen=True)
class Viewport:
    """A rectangle of the plane and its size in pixels, which count from the top left corner."""

    left: float
    right: float
    bottom: float
    top: float
    width: float = 1.0
    height: float = 1.0

    @cached_property
    def origin(self) -> Floats:
        return np.array([self.left, self.bottom])

    @cached_property
    def span(self) -> Floats:
        return np.array([self.right - self.left, self.top - self.bottom])

    @cached_property
    def _top_left(self) -> Floats:
        return np.array([self.left, self.top])

    @cached_property
    def _pixels_per_unit(self) -> Floats:
        return (self.width, -self.height) / self.span

    def from_unit(self, unit: Floats) -> Floats:
        """Map points from the unit square, whose origin is the bottom left corner of the view."""
        return self.origin + unit * self.span

    def to_pixels(self, points: Floats) -> Floats:
        return (points - self._top_left) * self._pixels_per_unit

    def from_pixels(self, pixels: Floats) -> Floats:
        return pixels / self._pixels_per_unit + self._top_left

    def snapped(self, points: Floats) -> Floats:
        """Round to the fewest decimals that tell pixels apart, to make hand calculation easy."""
        per_pixel = (self.span / (self.width, self.height)).tolist()
        decimals = [math.ceil(-math.log10(size)) for size in per_pixel]
        return np.stack([points[..., axis].round(decimals[axis]) for axis in (0, 1)], axis=-1)

    def with_equal_aspect(self) -> "Viewport":
        """Return the view widened in one direction until a unit is equally long on both axes."""
        size = np.array([self.width, self.height])
        return self._around(self.origin + self.span / 2, (self.span / size).max() * size)

    def including(self, point: Floats) -> "Viewport":
        """Return the view widened to show the point, or this same view if it does."""
        low, high = self.origin, self.origin + self.span
        if ((low <= point) & (point <= high)).all():
            return self
        margin = 0.06 * (np.maximum(high, point) - np.minimum(low, point))
        low, high = (
            np.where(point < low, point - margin, low),
            np.where(point > high, point + margin, high),
        )
        return self._around((low + high) / 2, high - low)

    def panned(self, pixels: Floats) -> "Viewport":
        shift = self.from_pixels(pixels) - self.from_pixels(np.zeros(2))
        return self._around(self.origin + self.span / 2 - shift, self.span)

    def zoomed(self, factor: float, about: Floats) -> "Viewport":
        """Zoom around the fixed point `about`, unless float64 would run out of precision."""
        span = self.span / factor
        smallest = np.maximum(1e-11 * abs(about), SMALLEST_SPAN)
        if (factor > 1 and (span < smallest).any()) or (span > LARGEST_SPAN).any():
            return self
        return self._around(about + (self.origin + self.span / 2 - about) / factor, span)

    def _around(self, centre: Floats, span: Floats) -> "Viewport":
        (left, bottom), (right, top) = (centre - span / 2).tolist(), (centre + span / 2).tolist()
        return replace(self, left=left, right=right, bottom=bottom, top=top)
