"""Keeps the frame rate up by drawing the side panels in turn while frames follow each other."""

from collections.abc import Iterable
from typing import Protocol

from lrviz.interaction.layout import PanelLayout
from lrviz.interaction.session import Session

# Seconds of each frame for the panels. The rest is for the controls, the screen and training.
BUDGET = 0.007
# However slow the machine, some side panel is drawn at least this often, in frames.
LONGEST_WAIT = 4
# The same while the user is dragging or zooming.
LONGEST_WAIT_IN_GESTURE = 10
CONTROLS_EVERY = 3


class Control(Protocol):
    """A part of the screen that `refresh` draws, if what it shows has changed."""

    def refresh(self) -> None: ...


class PanelView(Control, Protocol):
    """A panel as a front end draws it. `cost` is the seconds that its last frame took."""

    @property
    def is_out_of_date(self) -> bool: ...

    @property
    def cost(self) -> float: ...


class Pacer:
    """The scheduler of drawing. The primary panel shows every frame, and all do after a pause."""

    def __init__(self, session: Session, layout: PanelLayout) -> None:
        self._session, self._layout = session, layout
        # The panel that has waited longest comes first.
        self._panels: dict[str, PanelView] = {}
        self._controls: list[Control] = []
        self._frames, self._saved = 0, 0.0

    def add_panel(self, name: str, panel: PanelView) -> None:
        self._panels[name] = panel

    def add_controls(self, controls: Iterable[Control]) -> None:
        self._controls.extend(controls)

    def draw_all(self) -> None:
        primary = self._panels[self._layout.primary]
        others = [panel for panel in self._panels.values() if panel is not primary]
        for each in (primary, *others, *self._controls):
            each.refresh()

    def draw(self) -> None:
        if not self._session.is_streaming:
            self.draw_all()
            return
        primary = self._panels[self._layout.primary]
        primary.refresh()
        for name, panel in self._layout.panels.items():
            if panel.is_drawing and self._session.is_interacting:
                self._panels[name].refresh()  # Ink must not wait for its turn.
        self._frames += 1
        for index, control in enumerate(self._controls):
            if index % CONTROLS_EVERY == self._frames % CONTROLS_EVERY:
                control.refresh()
        self._take_turns(primary)

    def _take_turns(self, primary: PanelView) -> None:
        """Save up the time that the primary leaves, and draw the panel that has waited longest."""
        waiting = [
            (name, panel)
            for name, panel in self._panels.items()
            if panel is not primary and panel.is_out_of_date
        ]
        if waiting:
            wait = LONGEST_WAIT_IN_GESTURE if self._session.is_interacting else LONGEST_WAIT
            _, first = waiting[0]
            self._saved += max(BUDGET - primary.cost, first.cost / wait)
        for name, panel in waiting:
            if self._saved < panel.cost:
                return
            self._saved -= panel.cost
            panel.refresh()
            self._panels[name] = self._panels.pop(name)
        self._saved = 0.0
