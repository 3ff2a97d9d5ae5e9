"""A panel on screen: its latest scene, its buttons, and its answers to the pointer."""

import time
from dataclasses import replace
from functools import partial
from typing import ClassVar, Literal

from lrviz.core.arrays import Floats
from lrviz.core.locale import _, current_locale
from lrviz.interaction.actions import PanelButton
from lrviz.interaction.session import Session, Task
from lrviz.scenes.drawing.primitives import LegendEntry, Scene
from lrviz.scenes.drawing.theme import LIGHT, Theme
from lrviz.scenes.panels.kind import PanelInput, PanelKind
from lrviz.scenes.text.text_grid import message_scene

MouseButton = Literal["left", "shift+left", "middle", "other"]
# A name from CSS, or the radius of a ring in pixels.
Cursor = Literal["default", "crosshair", "pointer", "grab", "ns-resize"] | int

PROJECTED_MAGNIFICATION = 1.2
# During training, the seconds between two slow scenes. More would slow the data panel down.
SLOW_INTERVAL = 1.0
# With more multiplications than this, the Hessian of the next step would freeze the window.
SLOW_HESSIAN = 10**9


class LivePanel:
    """A panel that ignores the pointer. Each subclass adds one set of gestures.

    A front end calls `scene` when `redraw_key` has changed, and passes the result to `show`.
    Positions are in pixels from the top left corner of the plot.
    """

    button_place: ClassVar[Literal["corner", "heading", "legend", "footer"]] = "corner"
    # Whether its buttons stay while presenting.
    projects_buttons: ClassVar[bool] = False
    cursor: Cursor = "default"

    def __init__(self, session: Session, kind: PanelKind) -> None:
        self.session, self.workspace, self.kind = session, session.workspace, kind
        self.buttons: list[PanelButton] = []
        self.window_theme = self.theme = LIGHT
        self.is_visible = self.is_enlarged = self.is_first = False
        # Whether it is on a projected page of a lesson, where its plot must not move.
        self.is_staged = False
        # Whether the user is drawing in it, so that it must show every frame.
        self.is_drawing = False
        self._is_dragging = False
        self.shown: Scene | None = None
        self.size = 1.0, 1.0
        self._source = self.workspace.shown.source
        self._slow_task: Task | None = None
        self._slow_scene: Scene | None = None
        self._slow_inputs: tuple[object, ...] = ()
        self._slow_due = 0.0

    @property
    def title(self) -> str:
        return _(self.kind.title)

    @property
    def notes(self) -> list[str]:
        """The first panel in the layout lists the settings that change the fit."""
        frame = self.workspace.frame
        if frame is None or self.is_staged:
            return []
        notes = frame.problem.notes if self.is_first else []
        return [*notes, frame.titles[0]] if self.kind.names_run and frame.compared else notes

    @property
    def legend(self) -> tuple[LegendEntry, ...]:
        return self.shown.legend if self.shown else ()

    @property
    def description(self) -> str:
        return self.kind.description(self.workspace.frame, self.workspace.view_state, self.shown)

    def set_theme(self, theme: Theme) -> None:
        """Take the window's theme, magnified if the panel is enlarged."""
        self.window_theme = self.theme = theme
        if self.is_enlarged:
            factor = self.kind.magnification
            factor = min(factor, PROJECTED_MAGNIFICATION) if theme.is_projected else factor
            self.theme = replace(theme, scale=theme.scale * factor)

    # Drawing

    @property
    def shows_replaced_data(self) -> bool:
        return self._source is not self.workspace.shown.source

    def on_new_data(self) -> None:
        """Forget whatever belongs to the earlier data."""
        self.shown = None

    def check_for_new_data(self) -> None:
        if self.shows_replaced_data:
            self._source = self.workspace.shown.source
            self.on_new_data()

    def before_drawing(self) -> None:
        """Run commands and start tasks, which drawing itself must not do."""
        self.check_for_new_data()
        if self.is_visible and self._is_slow:
            self._start_slow_scene()
        else:
            self._slow_scene, self._slow_inputs = None, ()

    def redraw_key(self) -> tuple[object, ...]:
        return (self._slow_scene,) if self._is_slow else self._inputs()

    def _inputs(self) -> tuple[object, ...]:
        workspace = self.workspace
        inputs = workspace.frame, self.kind.options(workspace.view_state), current_locale()
        if self.kind.follows_pointer:
            return *inputs, workspace.view, workspace.projection, workspace.pointer
        return inputs

    def panel_input(self) -> PanelInput:
        return self.workspace.panel_input()

    def scene(self, width: float, height: float) -> Scene:
        """Return the scene. If it is slow, this is the last one while the next is being built."""
        self.size = width, height
        if not self._is_slow:
            return self.kind.scene(self.panel_input(), width, height, self.theme)
        return self._slow_scene or message_scene(
            _("The numbers appear once all are counted."), width, height, self.theme
        )

    def show(self, scene: Scene) -> None:
        self.shown = scene

    def resized(self) -> None:
        """React to a new `size`, once the drawing that found it has ended."""
        if self._is_slow:
            self.session.redraw()

    @property
    def _is_slow(self) -> bool:
        frame = self.workspace.frame
        if frame is None or not self.kind.is_slow:
            return False
        size = frame.state.parameters.size if frame.settings.is_second_order else 0
        return frame.problem.is_large or (len(frame.dataset) + size) * size**2 > SLOW_HESSIAN

    def _start_slow_scene(self) -> None:
        workspace, task = self.workspace, self._slow_task
        inputs = *self._inputs(), workspace.view_state.threshold, self.theme, self.size
        is_only_trained = workspace.playing and inputs[1:] == self._slow_inputs[1:]
        is_waiting = is_only_trained and time.monotonic() < self._slow_due
        if inputs == self._slow_inputs or is_waiting or (task and task.is_active):
            return

        def keep(scene: Scene) -> None:
            self._slow_scene = scene
            self.session.redraw()

        make = partial(self.kind.scene, self.panel_input(), *self.size, self.theme)
        self._slow_inputs, self._slow_due = inputs, time.monotonic() + SLOW_INTERVAL
        self._slow_task = self.session.start_quietly(lambda _: make(), keep)

    # The pointer

    def press(self, pixel: Floats, button: MouseButton) -> None: ...

    def move(self, pixel: Floats) -> None: ...

    def release(self) -> None:
        self._is_dragging = False

    def leave(self) -> None: ...

    def scroll(self, pixel: Floats, notches: float) -> None: ...
