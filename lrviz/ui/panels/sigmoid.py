"""Every point on the sigmoid. A click selects one, and the threshold can be dragged."""

import numpy as np
from PySide6.QtCore import Qt

from lrviz.core.arrays import Floats
from lrviz.scenes.panels.sigmoid import LEAST_REACH, sigmoid_scene
from lrviz.scenes.primitives import Markers, Scene
from lrviz.scenes.readings import VIEWS, reading_scene
from lrviz.ui.controls.buttons import Button
from lrviz.ui.driver import Driver
from lrviz.ui.panels.panel import Panel
from lrviz.ui.view import row

REACH = 8


class SigmoidPanel(Panel):
    title = "Sigmoid"

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self._is_dragging = False
        self._reach = LEAST_REACH
        self.reading = Button("", "tab", "down", trailing=True)
        self.reading.setAccessibleName("What the panel shows")
        self.reading.setProperty("title", True)
        self.replace_title(row(self.reading))
        self.plot.pressed.connect(self._press)
        self.plot.moved.connect(self._move)
        self.plot.released.connect(self._release)

    def inputs(self) -> tuple[object, ...]:
        workspace = self.workspace
        return workspace.frame, workspace.chosen_slot, workspace.marked, workspace.look.reading

    def begin_afresh(self) -> None:
        super().begin_afresh()
        self._reach = LEAST_REACH

    def draw(self) -> None:
        for title in (self.reading, self.title_label):
            title.setText(VIEWS[self.workspace.look.reading])
        super().draw()

    def scene(self, width: float, height: float) -> Scene:
        workspace, theme = self.workspace, self.theme
        frame, slot, selected = workspace.frame, workspace.chosen_slot, workspace.marked
        usual = sigmoid_scene(frame, slot, width, height, theme, self._reach, selected)
        self._reach = usual.view.right
        return reading_scene(workspace.look.reading, usual, frame, slot, selected, theme)

    def _point_at(self, pixel: Floats) -> int | None:
        scene = self.plot.shown
        points = scene.items.get("points") if scene else None
        if not (scene and isinstance(points, Markers)) or points.ids is None or not len(points.ids):
            return None
        distances = np.hypot(*(scene.view.to_pixels(points.positions) - pixel).T)
        is_near = distances.min() <= self.theme.px(REACH)
        return int(points.ids[distances.argmin()]) if is_near else None

    def _is_on_threshold(self, pixel: Floats) -> bool:
        frame, scene = self.workspace.frame, self.plot.shown
        if not (frame and frame.has_threshold and scene and "threshold" in scene.items):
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
