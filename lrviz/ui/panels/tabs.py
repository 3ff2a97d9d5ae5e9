"""The tabs of the last panel in the column. Each tab stands for a group of panels."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu

from lrviz.core.locale import _
from lrviz.interaction.layout import PanelLayout
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import Place
from lrviz.ui.panels.panel import Panel
from lrviz.ui.widgets.base import row
from lrviz.ui.widgets.buttons import Button, Tab


class TabStrip:
    """One panel's own copy of the tabs, in place of its title.

    A tab opens the panel that it names. Its arrow, or the tab that is open, shows its menu.
    """

    def __init__(self, panel: Panel, name: str, layout: PanelLayout) -> None:
        self.tabs: dict[Place, Tab] = {}
        self.menu = QMenu(panel)
        self.menu.setToolTipsVisible(True)
        self.restore_button = Button("", "corner", "down")
        self.restore_button.setAccessibleName("Show the Sigmoid and Loss panels again")
        self.restore_button.setToolTip("Show the Sigmoid and Loss panels again (Esc)")
        self.restore_button.clicked.connect(lambda: layout.shrink())
        self._name, self._layout = name, layout
        self._line = row(gap=0)
        panel.controller.locale_listeners.append(self.show_tabs)
        panel.headline.hide()
        panel.replace_title(row(self._line, self.restore_button, gap=0), stretch=1)

    def _named_by(self, group: list[str]) -> str:
        return self._name if self._name in group else self._layout.named_by_tab(group)

    def show_tabs(self) -> None:
        layout, groups = self._layout, self._layout.groups
        self.restore_button.setVisible(layout.can_shrink and not layout.enlarged)
        if list(groups) != list(self.tabs):
            for tab in self.tabs.values():
                tab.hide()
                tab.deleteLater()
                self._line.removeWidget(tab)
            self.tabs = {group: Tab() for group in groups}
            for group, tab in self.tabs.items():
                tab.clicked.connect(partial(self._on_click, group))
                tab.set_theme(self.restore_button.theme)
                self._line.addWidget(tab)
        for group, tab in self.tabs.items():
            name = self._named_by(groups[group])
            others = ", ".join(PANELS[each].title for each in groups[group] if each != name)
            tab.setText(_(PANELS[name].tab_label or PANELS[name].title))
            tab.setToolTip(f"{PANELS[name].about}\nThe arrow offers: {others}.")
            tab.setChecked(name == self._name)
            self._line.setStretchFactor(tab, tab.text_length)

    def _on_click(self, group: Place, _checked: bool = False) -> None:
        tab, layout = self.tabs[group], self._layout
        if not (tab.isChecked() or tab.was_arrow_pressed):
            layout.choose_tab(self._named_by(layout.groups[group]))
            return
        self.menu.clear()
        for name in layout.groups[group]:
            action = self.menu.addAction(_(PANELS[name].title), partial(layout.choose_tab, name))
            action.setToolTip(PANELS[name].about)
            action.setCheckable(True)
            action.setChecked(name == self._name)
        self.menu.popup(tab.mapToGlobal(QPoint(0, tab.height())))
