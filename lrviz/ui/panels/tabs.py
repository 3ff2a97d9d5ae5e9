"""The tabs of the last panel in the column. Each tab stands for a group of panels."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu

from lrviz.ui.panels.panel import Panel
from lrviz.ui.widgets.base import row
from lrviz.ui.widgets.buttons import Button, Tab

# Each group is known by its first panel.
GROUPS = (
    ("step", "shares", "neuron", "code"),
    ("classes", "surface", "pad"),
    ("coefficients", "forest", "predict"),
    ("landscape", "loss-surface"),
    ("metrics", "confusion", "roc", "precision-recall", "calibration", "mistakes"),
)


def tab_groups(names: Sequence[str], is_measured: bool) -> dict[str, list[str]]:
    """Sort the names into GROUPS. A name that is in none of them goes in the last."""
    groups = {group[0]: [name for name in group if name in names] for group in GROUPS}
    groups[GROUPS[-1][0]] += [name for name in names if not any(name in each for each in GROUPS)]
    if not is_measured:  # This keeps the opening window simple.
        groups["classes"] += groups.pop("coefficients")
    return groups


class TabEntry(NamedTuple):
    """The texts of one panel on a tab and in a tab's menu."""

    name: str
    title: str
    short_title: str
    about: str


class TabStrip:
    """One panel's own copy of the tabs, in place of its title.

    A tab opens the panel that it names. Its arrow, or the tab that is open, shows its menu.
    """

    def __init__(self, panel: Panel, choose: Callable[[str], None]) -> None:
        self.tabs: dict[str, Tab] = {}
        self.menu = QMenu(panel)
        self.menu.setToolTipsVisible(True)
        self.restore_button = Button("", "corner", "down")
        self.restore_button.setAccessibleName("Show the Sigmoid and Loss panels again")
        self.restore_button.setToolTip("Show the Sigmoid and Loss panels again (Esc)")
        self._name, self._choose = panel.name, choose
        self._groups: Mapping[str, Sequence[TabEntry]] = {}
        self._current: Mapping[str, str] = {}
        self._line = row(gap=0)
        panel.headline.hide()
        panel.replace_title(row(self._line, self.restore_button, gap=0), stretch=1)

    def show_tabs(
        self, groups: Mapping[str, Sequence[TabEntry]], current: Mapping[str, str]
    ) -> None:
        """`current` has the panel that each group's tab names."""
        self._groups, self._current = groups, current
        if list(groups) != list(self.tabs):
            for tab in self.tabs.values():
                tab.hide()
                tab.deleteLater()
                self._line.removeWidget(tab)
            self.tabs = {group: Tab("", "tab") for group in groups}
            for group, tab in self.tabs.items():
                tab.clicked.connect(partial(self._on_click, group))
                tab.set_theme(self.restore_button.theme)
                self._line.addWidget(tab)
        for group, tab in self.tabs.items():
            entry = next(each for each in groups[group] if each.name == current[group])
            others = ", ".join(each.title for each in groups[group] if each is not entry)
            tab.setText(entry.short_title)
            tab.setToolTip(f"{entry.about}\nThe arrow offers: {others}.")
            tab.setChecked(entry.name == self._name)
            self._line.setStretchFactor(tab, tab.text_length)

    def _on_click(self, group: str, _checked: bool = False) -> None:
        tab = self.tabs[group]
        if not (tab.isChecked() or tab.was_arrow_pressed):
            self._choose(self._current[group])
            return
        self.menu.clear()
        for entry in self._groups[group]:
            action = self.menu.addAction(entry.title, partial(self._choose, entry.name))
            action.setToolTip(entry.about)
            action.setCheckable(True)
            action.setChecked(entry.name == self._name)
        self.menu.popup(tab.mapToGlobal(QPoint(0, tab.height())))
