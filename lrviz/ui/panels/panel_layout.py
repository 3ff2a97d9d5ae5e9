"""The layout of the panels. Hidden panels are not drawn, so they cost no time."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels import PANELS
from lrviz.ui.panels.panel import Panel
from lrviz.ui.panels.table_panel import TablePanel
from lrviz.ui.widgets.base import ScaledBoxLayout, Themed, chain_focus, column, row
from lrviz.ui.widgets.buttons import Tab
from lrviz.workspace.document import Notice

GAP = 10
WIDE, NARROW = 56, 44
ROOM_FOR_FOUR = 740
TABS_PER_LINE = 4


class Arrangement(NamedTuple):
    """A saved state of the PanelLayout, which `PanelLayout.restore` brings back."""

    chosen: tuple[str, ...]
    enlarged: str | None
    open_tab: str
    second_pages: tuple[str | None, ...]


class PanelLayout(QWidget, Themed):
    """A widget with one panel on the left and a column of panels on the right, the last tabbed.

    If `chosen` is not empty, only those panels are shown, as on a lesson page, and an enlarged
    panel fills the whole widget. Otherwise the Data panel stays visible beside the enlarged one.
    """

    def __init__(
        self, data: Panel, stacked: Mapping[str, Panel], tabbed: Mapping[str, Panel], first: str
    ) -> None:
        super().__init__()
        self.panels = {"data": data, **stacked, **tabbed}
        self._controller, self.open_tab = data.controller, first
        self.chosen: tuple[str, ...] = ()
        self.enlarged: str | None = None
        # Each tabbed panel has its own copy of the tabs, made when it is first shown.
        self.tabs: dict[str, dict[str, Tab]] = {name: {} for name in tabbed}
        self._tab_lines = {name: self._make_room_for_tabs(each) for name, each in tabbed.items()}
        self._first_tab, self._last_suited = first, self._suited_tabs
        self._controller.about_to_draw.connect(self._follow_data)
        self._columns = column(data, gap=GAP), column(*stacked.values(), *tabbed.values(), gap=GAP)
        self._row = row(*self._columns, gap=GAP)
        self.setLayout(self._row)
        for name, panel in self.panels.items():
            panel.enlarge_button.clicked.connect(partial(self.toggle_size, name))
        self._arrange()

    def describe(self) -> None:
        """Update the screen reader's description of each visible panel."""
        for name, page_name in zip(self.shown, self.page_names, strict=True):
            self.panels[name].describe(page_name)

    def _make_room_for_tabs(self, panel: Panel) -> ScaledBoxLayout:
        """Replace a panel's title with a layout for its own copy of the tabs."""
        lines = column(gap=0)
        panel.headline.hide()
        panel.heading.addWidget(panel.buttons)
        panel.replace_title(lines, stretch=1)
        return lines

    @property
    def _suited_tabs(self) -> tuple[str, ...]:
        dataset = self._controller.workspace.dataset
        return tuple(name for name in self.tabs if PANELS[name].suits(dataset))

    def _follow_data(self) -> None:
        """Leave a tab that does not suit newly opened data."""
        if self._suited_tabs != self._last_suited:
            self._last_suited = self._suited_tabs
            if self.open_tab not in self._last_suited:
                self.enlarged = None if self.enlarged == self.open_tab else self.enlarged
                self.open_tab = self._first_tab
            self._arrange()

    def _show_tabs_on(self, name: str) -> None:
        """Give a panel the tabs that suit the data, and its own."""
        keys = [key for key in self.tabs if key == name or key in self._suited_tabs]
        tabs, lines = self.tabs[name], self._tab_lines[name]
        if keys == list(tabs):
            return
        for tab_row in lines.findChildren(ScaledBoxLayout):
            lines.removeItem(tab_row)
            tab_row.setParent(None)
        for tab in tabs.values():
            tab.hide()
            tab.deleteLater()
        tabs.clear()
        for start in range(0, len(keys), TABS_PER_LINE):
            lines.addLayout(tab_row := row(gap=6))
            tab_row.set_theme(self.theme)
            for key in keys[start : start + TABS_PER_LINE]:
                tab = tabs[key] = Tab(self.panels[key].title, "tab")
                tab.setChecked(key == name)
                tab.clicked.connect(partial(self.choose_tab, key))
                tab_row.addWidget(tab, len(tab.text()) + 2)

    def set_theme(self, theme: Theme) -> None:
        super().set_theme(theme)
        # Give all panels' buttons the same width, so that a tab does not move when it is clicked.
        buttons = [self.panels[name].buttons for name in self.tabs]
        widest = max(each.sizeHint().width() for each in buttons)
        for each in buttons:
            each.setFixedWidth(widest)
        self._arrange()

    @property
    def _is_cramped(self) -> bool:
        """Whether the text is so large that a fourth panel does not fit."""
        is_low = self.theme.scale > 1 and self.window().height() < self.theme.px(ROOM_FOR_FOUR)
        return self.theme.is_projected or is_low

    @property
    def _shown_when_not_enlarged(self) -> tuple[str, ...]:
        if self.chosen:
            return self.chosen
        plots = tuple(name for name in self.panels if name not in self.tabs)
        return plots if self._is_cramped else (*plots, self.open_tab)

    @property
    def shown(self) -> tuple[str, ...]:
        if self.enlarged is None:
            return self._shown_when_not_enlarged
        return (self.enlarged,) if self.chosen else tuple(dict.fromkeys(["data", self.enlarged]))

    @property
    def page_names(self) -> tuple[str, ...]:
        """The names of the visible panels, or of their second pages where those are shown."""
        return tuple(self.panels[name].second_page_shown or name for name in self.shown)

    @property
    def arrangement(self) -> Arrangement:
        pages = tuple(panel.second_page_shown for panel in self.panels.values())
        return Arrangement(self.chosen, self.enlarged, self.open_tab, pages)

    def restore(self, arrangement: Arrangement) -> None:
        self.chosen, self.enlarged, self.open_tab, pages = arrangement
        for panel in self.panels.values():
            if isinstance(panel, TablePanel):
                panel.switch.setChecked(panel.second_page in pages)
        self._arrange()

    def show_pages(self, page_names: tuple[str, ...]) -> None:
        """Show only these pages. An empty tuple restores the default panels."""
        owners = {}
        for name, panel in self.panels.items():
            if isinstance(panel, TablePanel):
                owners[panel.second_page] = name
                if {name, panel.second_page} & set(page_names):
                    panel.switch.setChecked(panel.second_page in page_names)
        self.chosen = tuple(dict.fromkeys(owners.get(name, name) for name in page_names))
        self.enlarged = None
        self._arrange()

    def choose_tab(self, name: str, _checked: bool = False) -> None:
        self.open_tab = name
        self.enlarged = name if self.enlarged in self.tabs else None
        if (self.chosen or self._is_cramped) and name not in self.chosen:
            self.chosen = "data", name
        hint = self.panels[name].hint
        self._controller.workspace.show_notice(Notice(hint) if hint else None)
        self._arrange()

    def toggle_size(self, name: str, _checked: bool = False) -> None:
        self.enlarged = None if self.enlarged == name else name
        if name in self.tabs:
            self.open_tab = name
        self._arrange()

    def toggle_size_under_pointer(self) -> None:
        """Toggle the panel under the pointer, or else the last one, which has the most text."""
        pointed = (name for name in self.shown if self.panels[name].underMouse())
        self.toggle_size(self.enlarged or next(pointed, self.shown[-1]))

    def enlarge_next(self) -> None:
        """Enlarge each panel in turn, and then none."""
        plots = (name for name in self.panels if name not in self.tabs)
        cycle = list(dict.fromkeys([None, *self.chosen, *plots, *self._suited_tabs, self.enlarged]))
        self.enlarged = cycle[(cycle.index(self.enlarged) + 1) % len(cycle)]
        self._arrange()

    def _arrange(self) -> None:
        shown = self.shown
        # Hide first, or the column would briefly hold too many panels.
        for name, panel in self.panels.items():
            for each in self._columns:
                each.removeWidget(panel)
            if name not in shown:
                panel.hide()
                panel.set_size_mode(False, False)
        is_even = bool(self.chosen) and len(shown) % 2 == 0
        split = len(shown) // 2 if is_even else 1
        for layout, names in zip(self._columns, (shown[:split], shown[split:]), strict=True):
            for name in names:
                panel = self.panels[name]
                layout.addWidget(panel, 1 if self.chosen else panel.stretch)
                panel.set_size_mode(name == self.enlarged, bool(self.chosen) or len(names) == 1)
                panel.is_first = name == shown[0]
                if name in self.tabs:
                    self._show_tabs_on(name)
                panel.show()
        if is_even:
            left, right = 1, 1
        elif self.enlarged:
            left, right = NARROW, WIDE
        else:
            left, right = WIDE, NARROW
        self._row.setStretch(0, left)
        self._row.setStretch(1, right if len(shown) > 1 else 0)
        chain_focus(self.window())
        self._controller.workspace.interact(shows_step_panel="step" in shown)
        self._controller.redraw()
