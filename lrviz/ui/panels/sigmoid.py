"""Every point on the sigmoid. A click selects one, and the threshold can be dragged."""

import numpy as np
from PySide6.QtCore import Qt

from lrviz.core.arrays import Floats, Ints
from lrviz.scenes.primitives import Markers, Scene
from lrviz.scenes.sigmoid import LEAST_REACH, sigmoid_scene
from lrviz.ui.driver import Driver
from lrviz.ui.panels.panel import Panel

REACH = 8


class SigmoidPanel(Panel):
    title = "Sigmoid"

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self._is_dragging = False
        self._ids: Ints | None = None  # Of the points as drawn, which may be a frame behind.
        self.plot.pressed.connect(self._press)
        self.plot.moved.connect(self._move)
        self.plot.released.connect(self._release)

    def inputs(self) -> tuple[object, ...]:
        return self.workspace.frame, self.workspace.chosen_slot, self.workspace.selected

    def scene(self, width: float, height: float) -> Scene:
        workspace = self.workspace
        reach = self.plot.shown.view.right if self.plot.shown else LEAST_REACH
        self._ids = workspace.frame.dataset.points.ids if workspace.frame else None
        return sigmoid_scene(
            workspace.frame,
            workspace.chosen_slot,
            width,
            height,
            self.theme,
            reach,
            workspace.selected,
        )

    def _point_at(self, pixel: Floats) -> int | None:
        scene = self.plot.shown
        points = scene.items.get("points") if scene else None
        if not (scene and isinstance(points, Markers)) or self._ids is None:
            return None
        distances = np.hypot(*(scene.view.to_pixels(points.positions) - pixel).T)
        return (
            int(self._ids[distances.argmin()]) if distances.min() <= self.theme.px(REACH) else None
        )

    def _is_on_threshold(self, pixel: Floats) -> bool:
        frame, scene = self.workspace.frame, self.plot.shown
        if not (frame and frame.has_threshold and scene):
            return False
        height = scene.view.to_pixels(np.array([0, frame.threshold]))[1]
        return abs(height - pixel[1]) <= self.theme.px(REACH) and self._point_at(pixel) is None

    def _press(self, pixel: Floats, _button: Qt.MouseButton) -> None:
        self._is_dragging = self._is_on_threshold(pixel)
        if not self._is_dragging:
            self.driver.do(self.workspace.select, self._point_at(pixel))

    def _move(self, pixel: Floats) -> None:
        if self._is_dragging and self.plot.shown:
            self.driver.do(self.workspace.set_threshold, self.plot.shown.view.from_pixels(pixel)[1])
        can_drag = self._is_dragging or self._is_on_threshold(pixel)
        shapes = Qt.CursorShape
        self.plot.viewport().setCursor(shapes.SizeVerCursor if can_drag else shapes.ArrowCursor)

    def _release(self) -> None:
        self._is_dragging = False
