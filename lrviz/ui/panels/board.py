"""Where the panels go: the data beside a column, whose last place has tabs.

Panels that are hidden cost nothing.
"""

from collections.abc import Mapping
from functools import partial

from PySide6.QtWidgets import QWidget

from lrviz.ui.controls.buttons import Button
from lrviz.ui.panels.panel import Panel
from lrviz.ui.view import column, row
from lrviz.workspace.state import Notice

GAP = 10
WIDE, NARROW = 56, 44


class Board(QWidget):
    """An enlarged panel has the column to itself, and the data stays in view beside it."""

    def __init__(
        self, data: Panel, stacked: Mapping[str, Panel], tabbed: Mapping[str, Panel], first: str
    ) -> None:
        super().__init__()
        self.panels = {"data": data, **stacked, **tabbed}
        self._driver, self.open_tab = data.driver, first
        self.enlarged: str | None = None
        self.tabs = {name: self._put_tabs_on(name, tabbed) for name in tabbed}

        self._side, stack = QWidget(), column(gap=GAP)
        for panel in (*stacked.values(), *tabbed.values()):
            stack.addWidget(panel, panel.stretch)
        self._side.setLayout(stack)
        self._side.setSizePolicy(data.sizePolicy())
        self._row = row(data, self._side, gap=GAP)
        self.setLayout(self._row)
        for name, panel in self.panels.items():
            panel.enlarger.clicked.connect(partial(self.toggle_size, name))
        self._arrange()

    def _put_tabs_on(self, name: str, tabbed: Mapping[str, Panel]) -> dict[str, Button]:
        """Each panel carries the row of tabs in place of its title."""
        tabs, line = {key: Button(each.title, "tab") for key, each in tabbed.items()}, row(gap=6)
        for key, tab in tabs.items():
            tab.setProperty("chosen", key == name)
            tab.clicked.connect(partial(self.choose_tab, key))
            line.addWidget(tab, len(tab.text()) + 2)
        tabbed[name].title_label.hide()
        tabbed[name].headline.hide()
        tabbed[name].heading.insertLayout(0, line, 1)
        return tabs

    def choose_tab(self, name: str, _checked: bool = False) -> None:
        self.open_tab = name
        self.enlarged = name if self.enlarged in self.tabs else None
        self._driver.workspace.notice = Notice(hint) if (hint := self.panels[name].hint) else None
        self._arrange()

    def toggle_size(self, name: str, _checked: bool = False) -> None:
        self.enlarged = None if self.enlarged == name else name
        if name in self.tabs:
            self.open_tab = name
        self._arrange()

    def toggle_size_under_pointer(self) -> None:
        """With the pointer elsewhere, the open tab, since that has the most to read."""
        pointed = (name for name, panel in self.panels.items() if panel.underMouse())
        self.toggle_size(self.enlarged or next(pointed, self.open_tab))

    def _arrange(self) -> None:
        usual = self.panels.keys() - self.tabs.keys() | {self.open_tab}
        shown = {"data", self.enlarged} if self.enlarged else usual
        # Hiding comes first, or the column would for a moment hold too much.
        for name in sorted(self.panels, key=shown.__contains__):
            self.panels[name].set_enlarged(name == self.enlarged)
            self.panels[name].setHidden(name not in shown)
        self._side.setHidden(self.enlarged == "data")
        for place, stretch in enumerate((NARROW, WIDE) if self.enlarged else (WIDE, NARROW)):
            self._row.setStretch(place, stretch)
        self._driver.workspace.shows_step = "step" in shown
        self._driver.redraw()
