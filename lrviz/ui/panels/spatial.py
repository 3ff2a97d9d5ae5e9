"""The two 3-D panels."""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, QSignalBlocker, Qt, QVariantAnimation

from lrviz.core.arrays import Floats
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.panels.spatial.loss_surface import DEFAULT_ANGLES
from lrviz.scenes.panels.spatial.surface import surface_angles
from lrviz.scenes.view_state import Angles
from lrviz.training.analysis.frame import Frame
from lrviz.ui.panels.loss_grid import LossGridPanel
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.buttons import Button

DEGREES_PER_PIXEL = 0.35
# In milliseconds: going to the view from above, waiting there, and tilting.
RISE_TIME, WAIT_TIME, TILT_TIME = 800, 500, 2400
# While the user drags, a new step of training is shown only this often, in seconds.
MODEL_INTERVAL = 0.15
TURN_HINT = "Drag to turn the surface, or press H, J, K or L."


class RotationControl(QObject):
    """The mouse and keyboard control of the direction of a panel's 3-D view."""

    def __init__(
        self,
        panel: Panel,
        get_angles: Callable[[], Angles | None],
        set_angles: Callable[[Angles | None], None],
    ) -> None:
        super().__init__(panel)
        self._panel, self._get_angles, self._set_angles = panel, get_angles, set_angles
        self._last_pixel: Floats | None = None
        self.is_turning = False
        self._held_frame: Frame | None = None
        self._held_until = 0.0
        self.reset_button = Button("Reset view", "switch")
        self.reset_button.clicked.connect(lambda: panel.controller.do(self.reset))
        panel.plot.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        panel.plot.pressed.connect(self._press)
        panel.plot.moved.connect(self._move)
        panel.plot.released.connect(lambda: self._press(None))

    def turn(self, right: float, up: float) -> None:
        """Move the viewpoint by these angles. It never goes below the floor."""
        if angles := self._get_angles():
            azimuth = (angles.azimuth + right + 180) % 360 - 180
            self._set_angles(Angles(azimuth, min(max(angles.elevation + up, 0.0), 90.0)))

    def reset(self) -> None:
        self._set_angles(None)

    def _press(self, pixel: Floats | None, _button: object = None) -> None:
        self._last_pixel, self.is_turning, self._held_frame = pixel, False, None
        self._panel.controller.redraw()  # The full detail returns.

    def simplified(self, inputs: PanelInput) -> PanelInput:
        """During a drag, ask for less detail and reuse a recent frame, whose surface is cached."""
        if not (self.is_turning and inputs.frame):
            return inputs
        held, now = self._held_frame, time.monotonic()
        is_same_run = held is not None and held.problem is inputs.frame.problem
        if not (is_same_run and self._panel.workspace.playing and now < self._held_until):
            self._held_frame, self._held_until = inputs.frame, now + MODEL_INTERVAL
        return replace(inputs, frame=self._held_frame, is_turning=True)

    def _move(self, pixel: Floats) -> None:
        if self._last_pixel is not None:
            dx, dy = (pixel - self._last_pixel) * DEGREES_PER_PIXEL / self._panel.theme.scale
            self._last_pixel, self.is_turning = pixel, True
            self._panel.controller.do(self.turn, -float(dx), float(dy))


def _eased(fraction: float) -> float:
    return float(1 - np.cos(np.pi * min(max(fraction, 0), 1))) / 2


class SurfacePanel(Panel):
    """A panel with the probability surface in 3-D."""

    name = "surface"
    title = "Probability surface"
    short_title = "Surface"
    hint = f"{TURN_HINT} V tilts it from the view from above to the S-curve."
    is_tall = fills_window = True
    magnification = 1.3

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.rotation = RotationControl(
            self, lambda: surface_angles(self.panel_input()), self._set_angles
        )
        self.tilt_button = Button("Tilt", "switch")
        self.tilt_button.clicked.connect(lambda: controller.do(self.tilt))
        self.add_corner_buttons(self.tilt_button, self.rotation.reset_button)
        self.add_legend()
        # Its value is the time since the tilt began. It is negative on the way to the top.
        self.animation = QVariantAnimation(self)
        self.animation.valueChanged.connect(lambda elapsed: controller.do(self._show_time, elapsed))
        self._start_angles = Angles(0, 90)

    def redraw_key(self) -> tuple[object, ...]:
        workspace = self.workspace
        return workspace.frame, workspace.dataset, workspace.view_state, self.rotation.is_turning

    def panel_input(self) -> PanelInput:
        return self.rotation.simplified(super().panel_input())

    def on_new_data(self) -> None:
        super().on_new_data()
        self.animation.stop()

    def draw(self) -> None:
        super().draw()
        has_surface = bool(self.plot.shown and "floor" in self.plot.shown.items)
        for button in (self.tilt_button, self.rotation.reset_button):
            button.setVisible(has_surface)

    def _set_angles(self, angles: Angles | None) -> None:
        self.animation.stop()
        self.workspace.adjust(surface_angles=angles, tilt=None)

    def tilt(self) -> None:
        """Go by way of the view from above to the view along the boundary, or from there back."""
        tilt, angles = self.workspace.view_state.tilt, surface_angles(self.panel_input())
        if angles is None:
            return
        is_running = self.animation.state() == QVariantAnimation.State.Running
        goes_back = self.animation.endValue() > 0 if is_running else tilt == 1
        self.animation.stop()
        self._start_angles = angles
        start = -RISE_TIME - WAIT_TIME
        if tilt is not None:
            start = round(TILT_TIME * np.arccos(1 - 2 * tilt) / np.pi)
        end = 0 if goes_back else TILT_TIME
        with QSignalBlocker(self.animation):
            self.animation.setStartValue(start)
            self.animation.setEndValue(end)
            self.animation.setDuration(max(abs(end - start), 1))
        self.animation.start()

    def _show_time(self, elapsed: int) -> None:
        if self.shows_replaced_data:
            return
        if elapsed >= -WAIT_TIME:
            self.workspace.adjust(surface_angles=None, tilt=_eased(elapsed / TILT_TIME))
            return
        rest, (azimuth, elevation) = _eased((-elapsed - WAIT_TIME) / RISE_TIME), self._start_angles
        angles = Angles(((azimuth + 180) % 360 - 180) * rest, 90 + (elevation - 90) * rest)
        self.workspace.adjust(surface_angles=angles)


class LossSurfacePanel(LossGridPanel):
    """A panel with the loss surface in 3-D."""

    name = "loss-surface"
    title = "Loss surface"
    short_title = "Loss 3-D"
    hint = TURN_HINT
    is_tall = fills_window = per_objective = True
    magnification = 1.3

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        workspace = self.workspace
        self.rotation = RotationControl(
            self,
            lambda: workspace.view_state.loss_angles or DEFAULT_ANGLES,
            lambda angles: workspace.adjust(loss_angles=angles),
        )
        self.add_corner_buttons(self.axes_button, self.rotation.reset_button)
        self.add_legend()

    def redraw_key(self) -> tuple[object, ...]:
        return (
            *super().redraw_key(),
            self.workspace.view_state.loss_angles,
            self.rotation.is_turning,
        )

    def panel_input(self) -> PanelInput:
        return self.rotation.simplified(super().panel_input())

    def _compute_surfaces(self, frame: Frame) -> None:
        """During a drag, keep a surface that still applies. Computing another would slow it."""
        if not (
            self.rotation.is_turning and self.surface and self.surface.matches(frame, self.pair)
        ):
            super()._compute_surfaces(frame)
