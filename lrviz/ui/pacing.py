"""Keeps the frame rate up by drawing the side panels in turn while frames follow each other."""

from collections.abc import Sequence

from PySide6.QtCore import QObject

from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import WorkspaceWidget

# Seconds of each frame for the panels. The rest is for the controls, the screen and training.
BUDGET = 0.007
# However slow the machine, some side panel is drawn at least this often, in frames.
LONGEST_WAIT = 4
# The same while the user is dragging or zooming.
LONGEST_WAIT_IN_GESTURE = 10
CONTROLS_EVERY = 3


class Pacer(QObject):
    """The scheduler of drawing. The primary panel shows every frame, and all do after a pause."""

    def __init__(
        self,
        controller: Controller,
        primary: Panel,
        others: Sequence[Panel],
        controls: Sequence[WorkspaceWidget],
    ) -> None:
        super().__init__(controller)
        self._controller, self._primary, self._controls = controller, primary, controls
        self._queue = list(others)
        self._frames, self._saved = 0, 0.0
        controller.interacting.connect(self._answer)
        controller.changed.connect(self._on_change)

    def add(self, panel: Panel) -> None:
        """Also draw a panel that was built later, and the controls in it."""
        self._queue.append(panel)
        self._controls = [*self._controls, *panel.findChildren(WorkspaceWidget)]

    def set_primary(self, panel: Panel) -> None:
        if panel is not self._primary:
            self._queue[self._queue.index(panel)], self._primary = self._primary, panel

    def draw_all(self) -> None:
        for widget in (self._primary, *self._queue, *self._controls):
            widget.refresh()

    def _answer(self) -> None:
        """Show the result of a gesture without waiting for the other panels."""
        if self._primary.underMouse():
            self._primary.refresh()
            self._controller.paint_now()

    def _on_change(self) -> None:
        if not self._controller.is_streaming:
            self.draw_all()
            return
        self._primary.refresh()
        self._frames += 1
        for widget in self._controls[self._frames % CONTROLS_EVERY :: CONTROLS_EVERY]:
            widget.refresh()
        self._take_turns()

    def _take_turns(self) -> None:
        """Save up the time that the primary leaves, and draw the panel that has waited longest."""
        waiting = [panel for panel in self._queue if panel.is_out_of_date]
        if waiting:
            wait = LONGEST_WAIT_IN_GESTURE if self._controller.is_interacting else LONGEST_WAIT
            self._saved += max(BUDGET - self._primary.plot.cost, waiting[0].plot.cost / wait)
        for panel in waiting:
            if self._saved < panel.plot.cost:
                return
            self._saved -= panel.plot.cost
            panel.refresh()
            self._queue.remove(panel)
            self._queue.append(panel)
        self._saved = 0.0
