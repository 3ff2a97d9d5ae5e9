"""The layout of the panels. Hidden panels are not drawn, so they cost no time."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels import PANELS
from lrviz.ui.panels.digits.images import ImagesPanel
from lrviz.ui.panels.panel import Panel
from lrviz.ui.panels.tab_strip import TABS_IN_HEADING, TabStrip
from lrviz.ui.panels.table_panel import TablePanel
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import Themed, chain_focus, column, row
from lrviz.ui.widgets.buttons import Button, Tab
from lrviz.workspace.document import Notice

GAP = 10
WIDE, NARROW = 56, 44
ROOM_FOR_FOUR = 740
# The share of the column for a panel with two lines of tabs, beside the plots' 3 each.
TABBED_STRETCH = 5
# The tab that opens with image data.
IMAGE_TAB = "mistakes"

PanelMaker = Callable[[Controller], Panel]


def second_page_of(maker: PanelMaker) -> str | None:
    return getattr(maker, "second_page", None)


class Arrangement(NamedTuple):
    """A saved state of the PanelLayout, which `PanelLayout.restore` brings back."""

    chosen: tuple[str, ...]
    enlarged: str | None
    main: str
    open_tab: str
    suited: tuple[str, ...]
    second_pages: tuple[str | None, ...]


class PanelLayout(QWidget, Themed):
    """A widget with the main panel on the left and a column on the right, the last panel tabbed.

    If `chosen` is not empty, only those panels are shown, as on a lesson page, and an enlarged
    panel fills the whole widget. Otherwise the main panel stays visible beside the enlarged one.
    A panel is built when data that suit it are opened, or when it is first shown. `panels` and
    `tabs` hold only those that have been built.
    """

    built = Signal(object)
    arranged = Signal()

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
        # The panel that owns each second page.
        self.second_pages = {
            page: name for name, maker in tabbed.items() if (page := second_page_of(maker))
        }
        self.chosen: tuple[str, ...] = ()
        self.enlarged: str | None = None
        self.main, self.open_tab, self._first_tab = "data", first, first
        self.main_switches: dict[str, Button] = {}
        self._strips: dict[str, TabStrip] = {}
        self._suited: tuple[str, ...] = ()
        self._columns = column(data, gap=GAP), column(*stacked.values(), gap=GAP)
        self._row = row(*self._columns, gap=GAP)
        self.setLayout(self._row)
        for name, panel in self.panels.items():
            panel.enlarge_button.clicked.connect(partial(self.toggle_size, name))
        self._controller.about_to_draw.connect(self._follow_data)
        self._follow_data()

    @property
    def tabs(self) -> dict[str, dict[str, Tab]]:
        """Each tabbed panel's own copy of the tabs, which is made when it is first shown."""
        return {name: strip.tabs for name, strip in self._strips.items()}

    def suits(self, name: str) -> bool:
        return PANELS[name].suits(self._controller.workspace.dataset)

    def title(self, name: str) -> str:
        """Return the title of a panel, which need not have been built."""
        return getattr(self._makers.get(name), "title", PANELS[name].title)

    def describe(self) -> None:
        """Update the screen reader's description of each visible panel."""
        for name, page_name in zip(self.shown, self.page_names, strict=True):
            self.panels[name].describe(page_name)

    def panel(self, name: str) -> Panel:
        """Return a panel, building it if this is its first use."""
        if name in self.panels:
            return self.panels[name]
        panel = self.panels[name] = self._makers[name](self._controller)
        panel.setParent(self)
        panel.hide()
        panel.enlarge_button.clicked.connect(partial(self.toggle_size, name))
        if name in self.tab_names:
            self._strips[name] = TabStrip(panel, self.choose_tab)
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
        if suited == self._suited:
            return
        if "images" in suited and "images" not in self._suited:
            self.main, self.open_tab = "images", IMAGE_TAB
        self._suited = suited
        for name in suited:
            self.panel(name)
        self._leave_unsuited()
        self._arrange()

    def _leave_unsuited(self) -> None:
        self.main = self.main if self.suits(self.main) else "data"
        self.open_tab = self.open_tab if self.suits(self.open_tab) else self._first_tab
        if self.enlarged and self.enlarged not in self.chosen and not self.suits(self.enlarged):
            self.enlarged = None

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
    def page_names(self) -> tuple[str, ...]:
        """The names of the visible panels, or of their second pages where those are shown."""
        return tuple(self.panels[name].second_page_shown or name for name in self.shown)

    @property
    def arrangement(self) -> Arrangement:
        pages = tuple(panel.second_page_shown for panel in self.panels.values())
        return Arrangement(
            self.chosen, self.enlarged, self.main, self.open_tab, self._suited, pages
        )

    def restore(self, arrangement: Arrangement) -> None:
        self.chosen, self.enlarged, self.main, self.open_tab, self._suited, pages = arrangement
        for panel in self.panels.values():
            if isinstance(panel, TablePanel):
                panel.switch.setChecked(panel.second_page in pages)
        self._arrange()

    def show_pages(self, page_names: tuple[str, ...]) -> None:
        """Show only these pages. An empty tuple restores the default panels."""
        # A second page that also has a tab of its own is shown there, if that tab is on offer.
        owners = {
            page: name
            for page, name in self.second_pages.items()
            if not (page in self.tab_names and self.suits(page))
        }
        self.chosen = tuple(dict.fromkeys(owners.get(name, name) for name in page_names))
        for panel in map(self.panel, self.chosen):
            if isinstance(panel, TablePanel):
                panel.switch.setChecked(panel.second_page in {*page_names} & {*owners})
        self.enlarged = None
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
        self.open_tab = name
        self.enlarged = name if self.enlarged in self.tab_names else None
        if (self.chosen or self._is_cramped) and name not in self.chosen:
            self.chosen = self.main, name
        hint = self.panel(name).hint
        self._controller.workspace.show_notice(Notice(hint) if hint else None)
        self._arrange()

    def toggle_size(self, name: str, _checked: bool = False) -> None:
        self.enlarged = None if self.enlarged == name else name
        if name in self.tab_names:
            self.open_tab = name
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
        suited_tabs = [name for name in self.tab_names if name in self._suited]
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
                # With two lines of tabs, all panels are equally high, so that no tab moves.
                is_tall = name in self._strips and len(suited_tabs) > TABS_IN_HEADING
                stretch = TABBED_STRETCH if is_tall else panel.stretch
                layout.addWidget(panel, 1 if self.chosen else stretch)
                fills = bool(self.chosen) or len(names) == 1 or is_tall
                panel.set_size_mode(name == self.enlarged, fills)
                panel.is_first = name == shown[0]
                if name in self._strips:
                    own = (each for each in self.tab_names if each in (name, *suited_tabs))
                    self._strips[name].show_tabs({each: self.title(each) for each in own})
                panel.show()
        self._align_headings()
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
        self.arranged.emit()
        self._controller.redraw()

    def _align_headings(self) -> None:
        # Give all panels' buttons the same width, so that a tab does not move when it is clicked.
        offered = [name for name in self._strips if name in (*self._suited, *self.shown)]
        widest = max(self.panels[name].buttons.sizeHint().width() for name in offered)
        for name in offered:
            self.panels[name].buttons.setFixedWidth(max(widest, 0))
        for button in self.main_switches.values():
            button.setHidden(self.theme.is_projected or not self.suits("images"))
