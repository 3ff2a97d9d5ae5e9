"""The Landscape panel."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt

from lrviz.core.arrays import Floats
from lrviz.scenes.drawing.primitives import as_xy
from lrviz.scenes.view_state import Chord
from lrviz.training.analysis.loss_surface import moved_to
from lrviz.ui.panels.loss_grid import LossGridPanel
from lrviz.ui.runtime.controller import Controller
from lrviz.workspace.gestures import DRAG_THRESHOLD


class LandscapePanel(LossGridPanel):
    """A panel with contours of the loss over two parameters.

    A click restarts training from that position, and a drag draws a chord.
    """

    name = "landscape"
    title = "Landscape"
    hint = "Click the landscape to start from there, or drag across it for a chord. Z enlarges."

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._press_at: Floats | None = None
        self._had_chord = False
        self.add_corner_buttons(self.axes_button)
        self.plot.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.plot.pressed.connect(self._press)
        self.plot.moved.connect(self._move)
        self.plot.released.connect(self._release)

    @property
    def _chord(self) -> Chord | None:
        return self.workspace.view_state.chord

    def redraw_key(self) -> tuple[object, ...]:
        return *super().redraw_key(), self._chord

    def toggle_chord(self) -> None:
        """Add or remove a horizontal chord through the current weights, for keyboard users."""
        frame, surface, chord = self.workspace.frame, self.surface, None
        if frame and surface and surface.matches(frame, self.pair) and not self._chord:
            height = float(frame.state.parameters.ravel()[self.pair[1]])
            left, right = np.linspace(surface.low[0], surface.high[0], 21)[[1, -2]].tolist()
            chord = (left, height), (right, height)
        self.workspace.adjust(chord=chord)

    def _press(self, pixel: Floats, _button: Qt.MouseButton) -> None:
        scene = self.plot.shown
        self._press_at = pixel if scene and scene.axes else None
        self._had_chord = self._chord is not None
        self.controller.do(self.workspace.adjust, chord=None)

    def _move(self, pixel: Floats) -> None:
        start, scene = self._press_at, self.plot.shown
        if start is not None and scene and np.hypot(*(pixel - start)) >= DRAG_THRESHOLD:
            inside = pixel.clip(0, (scene.view.width, scene.view.height))
            view = scene.view
            chord: Chord = as_xy(view.from_pixels(start)), as_xy(view.from_pixels(inside))
            self.controller.do(self.workspace.adjust, chord=chord)

    def _release(self) -> None:
        """Restart from the clicked position, unless the click drew or removed a chord."""
        start, self._press_at = self._press_at, None
        frame, scene, surface = self.workspace.frame, self.plot.shown, self.surface
        if start is None or self._chord or self._had_chord:
            return
        if not (frame and frame.fit and scene and surface and surface.matches(frame, self.pair)):
            return
        position = scene.view.snapped(scene.view.from_pixels(start))
        moved = moved_to(frame.state.parameters, surface.pair, position[None])
        self.controller.do(self.workspace.start_at, replace(frame.fit.model, parameters=moved[0]))
