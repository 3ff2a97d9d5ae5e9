"""Panels that take turns in one place. Those that are hidden cost nothing."""

from collections.abc import Mapping
from functools import partial

from lrviz.ui.controls.buttons import Button
from lrviz.ui.panels.panel import Panel
from lrviz.ui.view import row


class Tabs:
    """Each panel carries the row of tabs in place of its title."""

    def __init__(self, panels: Mapping[str, Panel], first: str) -> None:
        self._panels, self.chosen = panels, first
        self.buttons: dict[str, dict[str, Button]] = {}
        for name, panel in panels.items():
            tabs = self.buttons[name] = {
                key: Button(each.title, "tab") for key, each in panels.items()
            }
            for key, tab in tabs.items():
                tab.setProperty("chosen", key == name)
                tab.clicked.connect(partial(self.choose, key))
            panel.title_label.hide()
            panel.heading.insertLayout(0, row(*tabs.values(), gap=10))
            if name != first:
                panel.hide()

    def choose(self, name: str, _checked: bool = False) -> None:
        self._panels[self.chosen].hide()
        self._panels[name].show()
        self.chosen = name
        self._panels[name].driver.redraw()
