"""Dragging the threshold, in the sigmoid and along the curves of the metrics."""

from dataclasses import replace

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.locale import _
from lrviz.interaction.panels.panel import LivePanel, MouseButton
from lrviz.interaction.session import Session
from lrviz.scenes.drawing.primitives import Markers, Path, Scene
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.kind import DragThreshold, PanelInput, PanelKind
from lrviz.scenes.panels.metrics.curves import binary_plot
from lrviz.scenes.view_state import SIGMOID_MODES

GRAB_RADIUS = 8
# The threshold's slider has this many steps.
THRESHOLD_STEPS = 100
# A drag may start this far outside the frame of a curve.
FRAME_MARGIN = 12


class SigmoidPanel(LivePanel):
    """A panel in which a click selects a point, and a drag moves the threshold's line."""

    def __init__(self, session: Session, kind: PanelKind) -> None:
        super().__init__(session, kind)
        self._previous_view: Viewport | None = None

    @property
    def title(self) -> str:
        return _(SIGMOID_MODES[self.workspace.view_state.sigmoid_mode])

    def redraw_key(self) -> tuple[object, ...]:
        return *super().redraw_key(), self.workspace.marked

    def show(self, scene: Scene) -> None:
        super().show(scene)
        if self.workspace.view_state.sigmoid_mode in ("probability", "line"):
            self._previous_view = scene.view

    def on_new_data(self) -> None:
        super().on_new_data()
        self._previous_view = None

    def panel_input(self) -> PanelInput:
        return replace(super().panel_input(), previous_view=self._previous_view)

    def _point_at(self, pixel: Floats) -> int | None:
        scene = self.shown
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
        frame, scene = self.workspace.frame, self.shown
        if not (frame and frame.is_binary and scene and "threshold" in scene.items):
            return False
        height = scene.view.to_pixels(np.array([0, frame.threshold]))[1]
        is_near = abs(height - pixel[1]) <= self.theme.px(GRAB_RADIUS)
        return is_near and self._point_at(pixel) is None

    def press(self, pixel: Floats, button: MouseButton) -> None:
        self._is_dragging = self._is_on_threshold(pixel)
        if not self._is_dragging:
            self.session.do(self.workspace.select, self._point_at(pixel))

    def move(self, pixel: Floats) -> None:
        if self._is_dragging and self.shown:
            threshold = self.shown.view.from_pixels(pixel)[1]
            self.session.do(self.workspace.set_threshold, threshold, 2)
        can_drag = self._is_dragging or self._is_on_threshold(pixel)
        self.cursor = "ns-resize" if can_drag else "default"


class CurvePanel(LivePanel):
    """A panel in which a drag moves the threshold along a curve."""

    def __init__(self, session: Session, kind: PanelKind, drag: DragThreshold) -> None:
        super().__init__(session, kind)
        self._drag = drag

    def press(self, pixel: Floats, button: MouseButton) -> None:
        frame = self.shown.items.get("frame") if self.shown else None
        if isinstance(frame, Path) and button == "left":
            margin = self.theme.px(FRAME_MARGIN)
            low, high = frame.points.min(axis=0) - margin, frame.points.max(axis=0) + margin
            self._is_dragging = bool(((low <= pixel) & (pixel <= high)).all())
        self.move(pixel)

    def move(self, pixel: Floats) -> None:
        frame = self.workspace.frame
        if self._is_dragging and frame and frame.fit and frame.is_binary:
            x, y = binary_plot(*self.size, self.theme).from_pixels(pixel).tolist()
            if (threshold := self._drag.threshold_at(frame, frame.fit, x, y)) is not None:
                self.session.do(self.workspace.set_threshold, threshold)
