"""The layout of the panels. Hidden panels are not drawn, so they cost no time."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels import PANELS
from lrviz.ui.panels.digits.images import ImagesPanel
from lrviz.ui.panels.panel import Panel
from lrviz.ui.panels.tabs import TabEntry, TabStrip, tab_groups
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.widgets.base import Themed, chain_focus, column, row
from lrviz.ui.widgets.buttons import Button
from lrviz.workspace.document import Notice

GAP = 10
WIDE, NARROW = 56, 44
ROOM_FOR_FOUR = 740
ROOM_FOR_FIVE_TABS = 1330
# The shares of the column's height. The tabbed panel needs more for each class after the second.
PLOT_SHARE, TABBED_SHARE, SHARE_PER_CLASS, LARGEST_SHARE = 30, 40, 2, 52
# The panels that the tabs name when image data are opened. The first is opened.
IMAGE_TABS = "mistakes", "pad"

PanelMaker = Callable[[Controller], Panel]


class Arrangement(NamedTuple):
    """A saved state of the PanelLayout, which `PanelLayout.restore` brings back."""

    chosen: tuple[str, ...]
    enlarged: str | None
    main: str
    opened: tuple[str, ...]
    is_tall: bool
    suited: tuple[str, ...]


@guarded
class PanelLayout(QWidget, Themed):
    """A widget with the main panel on the left and a column on the right, the last panel tabbed.

    If `chosen` is not empty, only those panels are shown, as on a lesson page, and an enlarged
    panel fills the whole widget. Otherwise the main panel stays visible beside the enlarged one,
    unless that has `fills_window`.
    While `is_tall`, the tabbed panel has the whole column. A panel is built when it is first
    needed, and `panels` and `strips` hold only those that have been built.
    """

    built = Signal(object)

    def __init__(
        self,
        data: Panel,
        stacked: Mapping[str, Panel],
        tabbed: Mapping[str, PanelMaker],
        first: str,
    ) -> None:
        super().__init__()
        self.panels = {"data": data, **stacked}
        self._controller, self._stacked, self.tab_names = data.controller, (*stacked,), (*tabbed,)
        self._makers = {"images": ImagesPanel, **tabbed}
        self.names = ("data", "images", *stacked, *tabbed)
        self.chosen: tuple[str, ...] = ()
        self.enlarged: str | None = None
        self.main, self._first_tab, self.is_tall = "data", first, False
        # The tabbed panels that have been opened, the latest last.
        self._opened: tuple[str, ...] = (first,)
        self.main_switches: dict[str, Button] = {}
        self.strips: dict[str, TabStrip] = {}
        self._suited: tuple[str, ...] = ()
        self._arranged_for: tuple[object, ...] = ()
        self._columns = column(data, gap=GAP), column(*stacked.values(), gap=GAP)
        self._row = row(*self._columns, gap=GAP)
        self.setLayout(self._row)
        for name, panel in self.panels.items():
            panel.enlarge_button.clicked.connect(partial(self.toggle_size, name))
        self._controller.about_to_draw.connect(self._follow_data)
        self._follow_data()

    @property
    def open_tab(self) -> str:
        return self._opened[-1]

    @property
    def groups(self) -> dict[str, list[str]]:
        """The panels that each tab offers. A lesson may also show one that does not suit."""
        names = [name for name in self.tab_names if name in (*self._suited, *self.shown)]
        return tab_groups(names, self._controller.workspace.dataset.is_measured)

    def _named_by_tab(self, group: list[str]) -> str:
        return next((name for name in reversed(self._opened) if name in group), group[0])

    def _open(self, name: str) -> None:
        self._opened = *(each for each in self._opened if each != name), name

    def suits(self, name: str) -> bool:
        return name not in PANELS or PANELS[name].suits(self._controller.workspace.dataset)

    def title(self, name: str) -> str:
        """Return the title of a panel, which need not have been built."""
        return getattr(self._makers.get(name), "title", None) or PANELS[name].title

    def _tab_entry(self, name: str) -> TabEntry:
        maker, title = self._makers[name], self.title(name)
        about = PANELS[name].about if name in PANELS else getattr(maker, "about", "")
        return TabEntry(name, title, getattr(maker, "short_title", "") or title, about)

    def describe(self) -> None:
        """Update the screen reader's description of each visible panel."""
        for name in self.shown:
            self.panels[name].describe()

    def panel(self, name: str) -> Panel:
        """Return a panel, building it if this is its first use."""
        if name in self.panels:
            return self.panels[name]
        panel = self.panels[name] = self._makers[name](self._controller)
        panel.setParent(self)
        panel.hide()
        panel.enlarge_button.clicked.connect(partial(self.toggle_size, name))
        if name in self.tab_names:
            self.strips[name] = TabStrip(panel, self.choose_tab)
            self.strips[name].restore_button.clicked.connect(self.shrink)
        else:
            self._add_main_switches()
        self.built.emit(panel)
        return panel

    def _add_main_switches(self) -> None:
        for name, other in (("images", "data"), ("data", "images")):
            button = self.main_switches[name] = Button(other.capitalize(), "switch")
            button.setToolTip(f"Show the {other} here (D)")
            button.clicked.connect(self.switch_main)
            self.panels[name].heading.addWidget(button)

    def _follow_data(self) -> None:
        """Offer the panels that suit newly opened data, and leave those that do not."""
        suited = tuple(filter(self.suits, self.names))
        dataset = self._controller.workspace.dataset
        if self._arranged_for == (key := (suited, dataset.is_measured, len(dataset.slots))):
            return
        if "images" in suited and "images" not in self._suited:
            self.main = "images"
            self.panel("images")
            for name in reversed(IMAGE_TABS):
                self._open(name)
        self._suited, self._arranged_for = suited, key
        self._leave_unsuited()
        self._arrange()

    def _leave_unsuited(self) -> None:
        self.main = self.main if self.suits(self.main) else "data"
        self._opened = tuple(filter(self.suits, self._opened))
        if self.enlarged and self.enlarged not in self.chosen and not self.suits(self.enlarged):
            self.enlarged = None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_width()

    def set_theme(self, theme: Theme) -> None:
        super().set_theme(theme)
        self._arrange()

    @property
    def _is_cramped(self) -> bool:
        """Whether the text is so large that a fourth panel does not fit."""
        is_low = self.theme.scale > 1 and self.window().height() < self.theme.px(ROOM_FOR_FOUR)
        return self.main == "data" and (self.theme.is_projected or is_low)

    @property
    def _shown_when_not_enlarged(self) -> tuple[str, ...]:
        if self.chosen:
            return self.chosen
        if self.is_tall:
            return self.main, self.open_tab
        if self.main == "images":  # The digits in the tabs need the room of the Sigmoid panel.
            return "images", "loss", self.open_tab
        plots = "data", *self._stacked
        if not self._is_cramped:
            return *plots, self.open_tab
        # A tab that the user has opened stays in view when presenting starts.
        return plots if self.open_tab == self._first_tab else ("data", self.open_tab)

    @property
    def shown(self) -> tuple[str, ...]:
        if self.enlarged is None:
            return self._shown_when_not_enlarged
        is_alone = self.chosen or getattr(self._makers.get(self.enlarged), "fills_window", False)
        return (self.enlarged,) if is_alone else tuple(dict.fromkeys([self.main, self.enlarged]))

    @property
    def arrangement(self) -> Arrangement:
        return Arrangement(
            self.chosen, self.enlarged, self.main, self._opened, self.is_tall, self._suited
        )

    def restore(self, arrangement: Arrangement) -> None:
        self.chosen, self.enlarged, self.main, self._opened, self.is_tall, self._suited = (
            arrangement
        )
        self._arrange()

    def show_only(self, names: tuple[str, ...]) -> None:
        """Show only these panels. An empty tuple restores the default panels."""
        self.chosen, self.enlarged, self.is_tall = names, None, False
        self._arrange()

    def switch_main(self, _checked: bool = False) -> None:
        """Change between the weight images and the Data panel."""
        pair = ["images", "data"]
        old = next((name for name in self.shown if name in pair), self.main)
        self.main = pair[1 - pair.index(old)]
        self.chosen = tuple(dict.fromkeys(self.main if n == old else n for n in self.chosen))
        self.enlarged = self.main if self.enlarged == old else self.enlarged
        self._arrange()

    def choose_tab(self, name: str) -> None:
        self._open(name)
        panel = self.panel(name)
        self.enlarged = name if self.enlarged in self.tab_names else None
        self.is_tall |= panel.is_tall or self._is_cramped
        if self.chosen and name not in self.chosen:
            self.chosen = self.main, name
        self._controller.workspace.show_notice(Notice(panel.hint) if panel.hint else None)
        self._arrange()

    def choose_next(self, is_within_tab: bool) -> None:
        """Open the next tab, or the next panel of the open tab."""
        groups = list(self.groups.values())
        own = next(group for group in groups if self.open_tab in group)
        cycle = own if is_within_tab else [*map(self._named_by_tab, groups)]
        step = 1 if self.open_tab in self.shown else 0  # A tab that is out of sight is shown first.
        self.choose_tab(cycle[(cycle.index(self.open_tab) + step) % len(cycle)])

    def toggle_size(self, name: str, _checked: bool = False) -> None:
        self.enlarged = None if self.enlarged == name else name
        if name in self.tab_names:
            self._open(name)
        self._arrange()

    @property
    def featured(self) -> str | None:
        """The panel that has been given extra room, if there is one."""
        return self.enlarged or (self.open_tab if self.is_tall and not self.chosen else None)

    @property
    def can_shrink(self) -> bool:
        return self.featured is not None

    def shrink(self) -> None:
        """Put back the enlarged panel, or else the tall one."""
        if self.enlarged is None:
            self.is_tall = False
            if self._is_cramped:  # There is no room for the tab beside the plots.
                self._open(self._first_tab)
        self.enlarged = None
        self._arrange()

    def toggle_size_under_pointer(self) -> None:
        """Toggle the panel under the pointer, or else the last one, which has the most text."""
        pointed = (name for name in self.shown if self.panels[name].underMouse())
        self.toggle_size(self.enlarged or next(pointed, self.shown[-1]))

    def enlarge_next(self) -> None:
        """Enlarge each panel in turn, and then none."""
        cycle = list(dict.fromkeys([None, *self.chosen, *self._suited, self.enlarged]))
        self.enlarged = cycle[(cycle.index(self.enlarged) + 1) % len(cycle)]
        self._arrange()

    def _arrange(self) -> None:
        shown = self.shown
        for name in shown:
            self.panel(name)
        # Hide first, or the column would briefly hold too many panels.
        for name, panel in self.panels.items():
            for each in self._columns:
                each.removeWidget(panel)
            if name not in shown:
                panel.hide()
                panel.set_enlarged(False)
        is_even = bool(self.chosen) and len(shown) % 2 == 0
        split = len(shown) // 2 if is_even else 1
        for layout, names in zip(self._columns, (shown[:split], shown[split:]), strict=True):
            for name in names:
                panel = self.panels[name]
                is_tabbed = name in self.strips
                layout.addWidget(
                    panel, self._tabbed_share if is_tabbed and not self.chosen else PLOT_SHARE
                )
                panel.set_enlarged(name == self.enlarged)
                panel.is_first = name == shown[0]
                if is_tabbed:
                    self._show_tabs(name)
                panel.show()
        for button in self.main_switches.values():
            button.setHidden(self.theme.is_projected or not self.suits("images"))
        self._share_width()
        chain_focus(self.window())
        self._controller.workspace.interact(
            shows_step_panel=bool({"step", "shares", "neuron"} & {*shown})
        )
        self._controller.redraw()

    def _share_width(self) -> None:
        shown = self.shown
        if getattr(self._makers.get(shown[-1]), "is_wide", False):
            left, right = NARROW, WIDE
        elif self.chosen and len(shown) % 2 == 0:
            left, right = 1, 1
        elif self.enlarged or (self.is_tall and not self._is_cramped):
            left, right = NARROW, WIDE
        elif len(self.groups) > 4 and self.window().width() < self.theme.px(ROOM_FOR_FIVE_TABS):
            left, right = 1, 1
        else:
            left, right = WIDE, NARROW
        self._row.setStretch(0, left)
        self._row.setStretch(1, right if len(shown) > 1 else 0)

    @property
    def _tabbed_share(self) -> int:
        """This is the same for every tab, so that the tabs stay under the pointer."""
        class_count = len(self._controller.workspace.dataset.slots)
        return min(TABBED_SHARE + SHARE_PER_CLASS * (class_count - 2), LARGEST_SHARE)

    def _show_tabs(self, name: str) -> None:
        groups, strip = self.groups, self.strips[name]
        current = {
            key: name if name in group else self._named_by_tab(group)
            for key, group in groups.items()
        }
        strip.show_tabs(
            {key: [*map(self._tab_entry, group)] for key, group in groups.items()}, current
        )
        strip.restore_button.setVisible(self.can_shrink and not self.enlarged)
