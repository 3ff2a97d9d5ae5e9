"""The card of the sigmoid panel, whose title is a menu of what it can plot."""

from lrviz.interaction.panels.panel import LivePanel
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import row
from lrviz.ui.widgets.buttons import Button


class SigmoidCard(Panel):
    def __init__(self, controller: Controller, live: LivePanel) -> None:
        super().__init__(controller, live)
        self.mode_button = Button("", "tab", "down", trailing=True)
        self.mode_button.setAccessibleName("What the panel shows")
        self.mode_button.setProperty("title", True)
        self.replace_title(row(self.mode_button))

    def draw(self) -> None:
        self.mode_button.setText(self.live.title)
        super().draw()
