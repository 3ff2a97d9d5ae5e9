"""Setting the penalty by dragging along its path."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.locale import N_
from lrviz.interaction.actions import Entries, PanelButton, choice
from lrviz.interaction.background import Background
from lrviz.interaction.panels.panel import LivePanel, MouseButton
from lrviz.interaction.session import Session
from lrviz.scenes.panels.kind import PanelInput, PanelKind
from lrviz.scenes.view_state import ViewState
from lrviz.training.what_if.penalty_path import (
    STRENGTHS,
    PathFits,
    Penalty,
    cross_validated,
    path_settings,
)

FOLD_CHOICES = (2, 3, 5, 10)
CANCELLED = "Cancelled. Choose L1 or L2 to start again."


class PathPanel(LivePanel):
    """A panel whose x axis is the penalty. It finds the path in a task."""

    button_place = "footer"
    projects_buttons = True
    cursor = "pointer"
    # The strength that the drag has last set.
    _strength = math.nan

    def __init__(self, session: Session, kind: PanelKind) -> None:
        super().__init__(session, kind)
        self._background = Background[PathFits](session, "Cross-validating the penalty")
        self.buttons = [
            *map(self._penalty_button, STRENGTHS),
            PanelButton(N_("Folds"), "Choose the number of folds", entries=self._fold_choices),
            PanelButton(
                N_("Use the best"),
                "Fit with the penalty that has the lowest cross-validated loss",
                self.use_best,
                enabled=lambda: self.path,
            ),
        ]

    def _penalty_button(self, penalty: Penalty) -> PanelButton:
        return PanelButton(
            penalty.upper(),
            f"Use {penalty.upper()} in place of the other penalty, and show its path",
            partial(self._show, penalty),
            checked=lambda: self._penalty == penalty,
        )

    def _fold_choices(self) -> Entries:
        chosen, adjust = self.workspace.view_state.folds, self.workspace.adjust
        return [choice(f"{n} folds", partial(adjust, folds=n), n == chosen) for n in FOLD_CHOICES]

    @property
    def _penalty(self) -> Penalty:
        return self.workspace.view_state.penalty_for(self.workspace.settings)

    @property
    def path(self) -> PathFits | None:
        """The path, once it is that of the present points and settings."""
        result = self._background.result
        return result if isinstance(result, PathFits) and self._background.is_current else None

    def _show(self, penalty: Penalty) -> None:
        other, settings = self._penalty, self.workspace.settings
        self._background.stop()
        if not getattr(settings, penalty) and (strength := getattr(settings, other)):
            self.workspace.fit_with_penalty(**{other: 0.0, penalty: strength})
        self._stay_on(penalty)

    def _stay_on(self, penalty: Penalty) -> None:
        """Let the settings choose the path if they can, so that it follows an undo."""
        workspace = self.workspace
        implied = ViewState().penalty_for(workspace.settings)
        workspace.adjust(path_penalty=None if penalty == implied else penalty)

    def on_new_data(self) -> None:
        super().on_new_data()
        self._background.stop()

    def before_drawing(self) -> None:
        super().before_drawing()
        workspace, penalty = self.workspace, self._penalty
        if not self.is_visible:
            self._background.stop()
            return
        settings = path_settings(workspace.settings, penalty)
        inputs = workspace.dataset, settings, penalty, workspace.view_state.folds
        self._background.follow(inputs, partial(cross_validated, *inputs))

    @property
    def _result(self) -> PathFits | str | None:
        return CANCELLED if self._background.was_cancelled else self._background.result

    def redraw_key(self) -> tuple[object, ...]:
        frame = self.workspace.frame
        options = self.kind.options(self.workspace.view_state)
        return self._background.version, frame and frame.problem, options

    def panel_input(self) -> PanelInput:
        return replace(super().panel_input(), path=self._result)

    def _fit(self, path: PathFits, strength: float) -> None:
        self.workspace.fit_with_penalty(**{path.penalty: strength})
        self._stay_on(path.penalty)

    def use_best(self) -> None:
        if path := self.path:
            self._fit(path, path.best)

    def shift(self, is_stronger: bool) -> None:
        """Move the penalty to the next strength of the path, for keyboard users."""
        if path := self.path:
            now, strengths = getattr(self.workspace.settings, path.penalty), path.strengths
            beyond = strengths[strengths > now] if is_stronger else strengths[strengths < now][::-1]
            if len(beyond):
                self._fit(path, float(beyond[0]))

    def press(self, pixel: Floats, button: MouseButton) -> None:
        self._is_dragging, self._strength = button == "left", math.nan
        self.workspace.begin_gesture()
        self.move(pixel)

    def move(self, pixel: Floats) -> None:
        if self._is_dragging and (path := self.path) and self.shown:
            x = self.shown.view.from_pixels(pixel)[0]
            strength = float(path.strengths[abs(np.log10(path.strengths) - x).argmin()])
            if strength != self._strength:
                self._strength = strength
                self.session.do(self._fit, path, strength)

    def release(self) -> None:
        super().release()
        self.workspace.end_gesture()
