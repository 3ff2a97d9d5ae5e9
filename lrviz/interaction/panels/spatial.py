"""Turning and tilting the 3-D views."""

import time
from abc import abstractmethod
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.locale import N_
from lrviz.interaction.actions import PanelButton
from lrviz.interaction.panels.landscape import LossGridPanel
from lrviz.interaction.panels.panel import LivePanel, MouseButton
from lrviz.interaction.session import Session
from lrviz.scenes.panels.kind import PanelInput, PanelKind
from lrviz.scenes.panels.spatial.loss_surface import DEFAULT_ANGLES
from lrviz.scenes.panels.spatial.surface import surface_angles
from lrviz.scenes.view_state import Angles
from lrviz.training.analysis.frame import Frame

DEGREES_PER_PIXEL = 0.35
# In seconds: going to the view from above, waiting there, and tilting.
RISE_TIME, WAIT_TIME, TILT_TIME = 0.8, 0.5, 2.4
# While the user drags, a new step of training is shown only this often, in seconds.
MODEL_INTERVAL = 0.15


class TurningPanel(LivePanel):
    cursor = "grab"

    def __init__(self, session: Session, kind: PanelKind) -> None:
        super().__init__(session, kind)
        self._last_pixel: Floats | None = None
        self._held_frame: Frame | None = None
        self._held_until, self.is_turning = 0.0, False
        reset, tip = partial(self.set_angles, None), "Return to the usual direction of view"
        self.buttons.append(PanelButton(N_("Reset view"), tip, reset, visible=self.can_turn))

    @abstractmethod
    def angles(self) -> Angles | None: ...

    @abstractmethod
    def set_angles(self, angles: Angles | None) -> None:
        """Set the direction of view. None is the usual one."""

    def can_turn(self) -> bool:
        return True

    def turn(self, right: float, up: float) -> None:
        """Move the viewpoint by these angles. It never goes below the floor."""
        if angles := self.angles():
            azimuth = (angles.azimuth + right + 180) % 360 - 180
            self.set_angles(Angles(azimuth, min(max(angles.elevation + up, 0.0), 90.0)))

    def redraw_key(self) -> tuple[object, ...]:
        return *super().redraw_key(), self.is_turning

    def panel_input(self) -> PanelInput:
        """During a drag, ask for less detail and reuse a recent frame, whose surface is cached."""
        inputs = super().panel_input()
        if not (self.is_turning and inputs.frame):
            return inputs
        held, now = self._held_frame, time.monotonic()
        is_same_run = held is not None and held.problem is inputs.frame.problem
        if not (is_same_run and self.workspace.playing and now < self._held_until):
            self._held_frame, self._held_until = inputs.frame, now + MODEL_INTERVAL
        return replace(inputs, frame=self._held_frame, is_turning=True)

    def press(self, pixel: Floats, button: MouseButton) -> None:
        self.release()
        self._last_pixel = pixel

    def move(self, pixel: Floats) -> None:
        if self._last_pixel is not None:
            dx, dy = (pixel - self._last_pixel) * DEGREES_PER_PIXEL / self.theme.scale
            self._last_pixel, self.is_turning = pixel, True
            self.session.do(self.turn, -float(dx), float(dy))

    def release(self) -> None:
        self._last_pixel, self.is_turning, self._held_frame = None, False, None
        self.session.redraw()  # The full detail returns.


def _eased(fraction: float) -> float:
    return float(1 - np.cos(np.pi * min(max(fraction, 0), 1))) / 2


class _Tilt(NamedTuple):
    """A tilt in progress. Its time is 0 in the view from above, and negative on the way there."""

    start: float
    end: float
    first_angles: Angles
    started_at: float

    @property
    def now(self) -> float:
        elapsed = time.monotonic() - self.started_at
        if self.start <= self.end:
            return min(self.start + elapsed, self.end)
        return max(self.start - elapsed, self.end)


class SurfacePanel(TurningPanel):
    """The probability surface, which can also tilt by itself."""

    def __init__(self, session: Session, kind: PanelKind) -> None:
        super().__init__(session, kind)
        self._tilt: _Tilt | None = None
        tip = "Tilt from the view from above to the S-curve, or back (V)"
        self.buttons.insert(0, PanelButton(N_("Tilt"), tip, self.tilt, visible=self.can_turn))

    def angles(self) -> Angles | None:
        return surface_angles(self.panel_input())

    def set_angles(self, angles: Angles | None) -> None:
        self._tilt = None
        self.workspace.adjust(surface_angles=angles, tilt=None)

    def can_turn(self) -> bool:
        return self.shown is not None and "floor" in self.shown.items

    def redraw_key(self) -> tuple[object, ...]:
        return *super().redraw_key(), self.workspace.dataset

    def on_new_data(self) -> None:
        super().on_new_data()
        self._tilt = None

    def tilt(self) -> None:
        """Go by way of the view from above to the view along the boundary, or from there back."""
        tilt, angles = self.workspace.view_state.tilt, self.angles()
        if angles is None:
            return
        goes_back = self._tilt.end > 0 if self._tilt else tilt == 1
        start = -RISE_TIME - WAIT_TIME
        if tilt is not None:
            start = TILT_TIME * float(np.arccos(1 - 2 * tilt)) / np.pi
        self._tilt = _Tilt(start, 0 if goes_back else TILT_TIME, angles, time.monotonic())

    def before_drawing(self) -> None:
        super().before_drawing()
        if self._tilt:
            self.session.do(self._continue_tilt, self._tilt)

    def _continue_tilt(self, tilt: _Tilt) -> None:
        now = tilt.now
        if now == tilt.end:
            self._tilt = None
        if now >= -WAIT_TIME:
            self.workspace.adjust(surface_angles=None, tilt=_eased(now / TILT_TIME))
            return
        rest, (azimuth, elevation) = _eased((-now - WAIT_TIME) / RISE_TIME), tilt.first_angles
        angles = Angles(((azimuth + 180) % 360 - 180) * rest, 90 + (elevation - 90) * rest)
        self.workspace.adjust(surface_angles=angles)


class LossSurfacePanel(TurningPanel, LossGridPanel):
    """The loss surface, which keeps its grid while it is being turned."""

    def angles(self) -> Angles:
        return self.workspace.view_state.loss_angles or DEFAULT_ANGLES

    def set_angles(self, angles: Angles | None) -> None:
        self.workspace.adjust(loss_angles=angles)

    def _compute_surfaces(self, frame: Frame) -> None:
        """During a drag, keep a surface that still applies. Computing another would slow it."""
        if not (self.is_turning and self.surface and self.surface.matches(frame, self.pair)):
            super()._compute_surfaces(frame)
