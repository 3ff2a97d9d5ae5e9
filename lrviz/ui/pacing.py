"""Keeps the frame rate up by letting the side panels take turns when frames come thick and fast."""

from collections.abc import Sequence

from PySide6.QtCore import QObject

from lrviz.ui.driver import Driver
from lrviz.ui.panels.panel import Panel
from lrviz.ui.view import View

# Seconds of each frame for the panels. The rest is for the controls, the screen and training.
BUDGET = 0.007
CONTROLS_EVERY = 2


class Pacer(QObject):
    """The lead panel shows every frame. Once things hold still, all panels agree."""

    def __init__(
        self, driver: Driver, lead: Panel, others: Sequence[Panel], controls: Sequence[View]
    ) -> None:
        super().__init__(driver)
        self._driver, self._lead, self._controls = driver, lead, controls
        self._queue = list(others)
        self._frames = 0
        driver.changed.connect(self._on_change)

    def _on_change(self) -> None:
        self.draw(in_turns=self._driver.is_streaming)

    def draw(self, in_turns: bool = False) -> None:
        # The other panels follow the lead's view, so it goes first.
        self._lead.refresh()
        self._frames += 1
        if in_turns and self._frames % CONTROLS_EVERY:
            if any(view.is_out_of_date for view in self._controls):
                self._driver.redraw()
        else:
            for view in self._controls:
                view.refresh()
        spent = self._lead.plot.cost
        for turn, panel in enumerate([panel for panel in self._queue if panel.is_out_of_date]):
            spent += panel.plot.cost
            if in_turns and turn > 0 and spent > BUDGET:
                self._driver.redraw()
                return
            panel.refresh()
            self._queue.remove(panel)
            self._queue.append(panel)
