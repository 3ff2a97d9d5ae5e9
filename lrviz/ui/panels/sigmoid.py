"""The Sigmoid panel."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt

from lrviz.core.arrays import Floats
from lrviz.scenes.drawing.primitives import Markers
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.view_state import SIGMOID_MODES
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import row
from lrviz.ui.widgets.buttons import Button
from lrviz.ui.widgets.threshold import ThresholdBar

GRAB_RADIUS = 8


class SigmoidPanel(Panel):
    """A panel with every point on the sigmoid. Click to select a point, or drag the threshold."""

    name = "sigmoid"
    title = "Sigmoid"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._is_dragging = False
        self._previous_view: Viewport | None = None
        self.mode_button = Button("", "tab", "down", trailing=True)
        self.mode_button.setAccessibleName("What the panel shows")
        self.mode_button.setProperty("title", True)
        self.replace_title(row(self.mode_button))
        self.threshold = ThresholdBar(controller, is_large=False)
        self.threshold.hide()
        self.body.addWidget(self.threshold)
        self.plot.pressed.connect(self._press)
        self.plot.moved.connect(self._move)
        self.plot.released.connect(self._release)

    def redraw_key(self) -> tuple[object, ...]:
        workspace = self.workspace
        return (
            workspace.frame,
            workspace.chosen_slot,
            workspace.marked,
            workspace.view_state.sigmoid_mode,
            workspace.view_state.error_hidden,
        )

    def set_enlarged(self, is_enlarged: bool) -> None:
        super().set_enlarged(is_enlarged)
        self.threshold.setVisible(is_enlarged)

    def on_new_data(self) -> None:
        super().on_new_data()
        self._previous_view = None

    def draw(self) -> None:
        for title in (self.mode_button, self.title_label):
            title.setText(SIGMOID_MODES[self.workspace.view_state.sigmoid_mode])
        super().draw()
        if self.plot.shown and self.workspace.view_state.sigmoid_mode in ("probability", "line"):
            self._previous_view = self.plot.shown.view

    def panel_input(self) -> PanelInput:
        return replace(super().panel_input(), previous_view=self._previous_view)

    def _point_at(self, pixel: Floats) -> int | None:
        scene = self.plot.shown
        items = scene.items.values() if scene else ()
        layers = [each for each in items if isinstance(each, Markers) and each.ids is not None]
        if not (scene and any(len(each.positions) for each in layers)):
            return None
        positions = np.vstack([each.positions for each in layers])
        ids = np.concatenate([each.ids for each in layers])
        distances = np.hypot(*(scene.view.to_pixels(positions) - pixel).T)
        is_near = distances.min() <= self.theme.px(GRAB_RADIUS)
        return int(ids[distances.argmin()]) if is_near else None

    def _is_on_threshold(self, pixel: Floats) -> bool:
        frame, scene = self.workspace.frame, self.plot.shown
        if not (frame and frame.is_binary and scene and "threshold" in scene.items):
            return False
        height = scene.view.to_pixels(np.array([0, frame.threshold]))[1]
        is_near = abs(height - pixel[1]) <= self.theme.px(GRAB_RADIUS)
        return is_near and self._point_at(pixel) is None

    def _press(self, pixel: Floats, _button: Qt.MouseButton) -> None:
        self._is_dragging = self._is_on_threshold(pixel)
        if not self._is_dragging:
            self.controller.do(self.workspace.select, self._point_at(pixel))

    def _move(self, pixel: Floats) -> None:
        if self._is_dragging and self.plot.shown:
            threshold = self.plot.shown.view.from_pixels(pixel)[1]
            self.controller.do(self.workspace.set_threshold, threshold, 2)
        can_drag = self._is_dragging or self._is_on_threshold(pixel)
        shapes = Qt.CursorShape
        self.plot.viewport().setCursor(shapes.SizeVerCursor if can_drag else shapes.ArrowCursor)

    def _release(self) -> None:
        self._is_dragging = False
