"""The tabs in a panel's heading."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QWidget

from lrviz.scenes.drawing.theme import Theme
from lrviz.ui.panels.panel import Panel
from lrviz.ui.widgets.base import Themed, row
from lrviz.ui.widgets.buttons import Tab

TABS_IN_HEADING = 4


class TabStrip(QWidget, Themed):
    """One panel's own copy of the tabs.

    The first tabs replace the panel's title. This widget is a second line, which has the others.
    """

    def __init__(self, panel: Panel, choose: Callable[[str], None]) -> None:
        super().__init__()
        self.tabs: dict[str, Tab] = {}
        self._name, self._choose = panel.name, choose
        self._lines = row(gap=6), row(gap=6, margins=(10, 0, 3, 2))
        panel.headline.hide()
        panel.heading.addWidget(panel.buttons)
        panel.replace_title(self._lines[0], stretch=1)
        self.setLayout(self._lines[1])
        panel.body.insertWidget(1, self)
        self.hide()

    def show_tabs(self, titles: Mapping[str, str]) -> None:
        if list(titles) == list(self.tabs):
            return
        for tab in self.tabs.values():
            tab.hide()
            tab.deleteLater()
            for line in self._lines:
                line.removeWidget(tab)
        self.tabs.clear()
        for index, (name, title) in enumerate(titles.items()):
            tab = self.tabs[name] = Tab(title, "tab")
            tab.setChecked(name == self._name)
            tab.clicked.connect(partial(self._on_click, name))
            self._lines[index >= TABS_IN_HEADING].addWidget(tab, len(tab.text()) + 2)
        self.set_theme(self.theme)

    def set_theme(self, theme: Theme) -> None:
        super().set_theme(theme)
        self.setHidden(theme.is_projected or len(self.tabs) <= TABS_IN_HEADING)

    def _on_click(self, name: str, _checked: bool = False) -> None:
        self._choose(name)
