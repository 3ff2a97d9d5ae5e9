"""Ink that the speaker draws over the screen. It is no part of the document."""

from typing import Literal

import numpy as np

InkTool = Literal["pen", "eraser"]
Pixel = tuple[float, float]


class Ink:
    """Strokes in pixels. While there is a `tool`, the pointer reaches no panel."""

    def __init__(self) -> None:
        self.tool: InkTool | None = None
        self.strokes: list[list[Pixel]] = []

    def toggle(self, tool: InkTool) -> None:
        self.tool = None if tool == self.tool else tool

    def clear(self) -> None:
        self.strokes = []
        if self.tool == "eraser":
            self.tool = None

    def begin(self, pixel: Pixel) -> None:
        self.strokes.append([pixel])

    def extend(self, pixel: Pixel) -> None:
        if self.strokes:  # The page may have been turned during the stroke.
            self.strokes[-1].append(pixel)

    def erase(self, start: Pixel, end: Pixel, radius: float) -> None:
        """Remove every stroke that the eraser touches on its way."""
        path = _filled([start, end], radius)
        self.strokes = [
            stroke
            for stroke in self.strokes
            if abs(_filled(stroke, radius)[:, None] - path).min() > radius
        ]


def _filled(points: list[Pixel], spacing: float) -> np.typing.NDArray[np.complex128]:
    """Return positions along the line, as a quick hand leaves few."""
    corners = np.array([complex(*point) for point in points])
    length = np.append(0, abs(np.diff(corners)).cumsum())
    return np.interp(np.linspace(0, length[-1], int(2 * length[-1] / spacing) + 2), length, corners)
