"""The default panel, for kinds that need no controls."""

from lrviz.scenes.panels import PANELS
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.controller import Controller


class PlainPanel(Panel):
    """A panel that only shows its scene."""

    def __init__(self, controller: Controller, name: str) -> None:
        self.name, self.title = name, PANELS[name].title
        super().__init__(controller)

    def redraw_key(self) -> tuple[object, ...]:
        return self.workspace.frame, self.workspace.view_state
