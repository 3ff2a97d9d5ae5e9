"""Which panels are shown, and where. Hidden panels are not drawn, so they cost no time."""

from functools import cache
from typing import NamedTuple, Protocol

from lrviz.interaction.panels.coefficients import TablePanel
from lrviz.interaction.panels.data import EditingPanel
from lrviz.interaction.panels.images import ImageSelectingPanel, PadPanel, PixelReadingPanel
from lrviz.interaction.panels.landscape import LandscapePanel
from lrviz.interaction.panels.loss import SeekingPanel
from lrviz.interaction.panels.panel import LivePanel
from lrviz.interaction.panels.path import PathPanel
from lrviz.interaction.panels.shares import SharesPanel
from lrviz.interaction.panels.spatial import LossSurfacePanel, SurfacePanel, TurningPanel
from lrviz.interaction.panels.threshold import CurvePanel, SigmoidPanel
from lrviz.interaction.session import Session
from lrviz.scenes.drawing.theme import LIGHT, Theme
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import BrowseTable, DragThreshold, Gestures, PanelKind, Place
from lrviz.workspace.document import Notice

WIDE, NARROW = 56, 44
# A plot of a projected lesson has at least this share of the screen's height.
PLOT_HEIGHT_SHARE = 0.61
ROOM_FOR_FOUR = 740
ROOM_FOR_FIVE_TABS = 1330
# The shares of the column's height. The tabbed panel needs more for each class after the second.
PLOT_SHARE, TABBED_SHARE, SHARE_PER_CLASS, LARGEST_SHARE = 30, 40, 2, 52
# The panels that the tabs name when image data are opened. The first is opened.
IMAGE_TABS = "mistakes", "pad"
FIRST_TAB = "classes"
TABS: list[Place] = [each for each in Place if each not in (Place.MAIN, Place.TOP, Place.MIDDLE)]


@cache
def _names_at(*places: Place) -> tuple[str, ...]:
    return tuple(name for place in places for name, kind in PANELS.items() if kind.place == place)


def _live_panel(session: Session, kind: PanelKind) -> LivePanel:
    match kind.gestures:
        case None:
            return LivePanel(session, kind)
        case DragThreshold():
            return CurvePanel(session, kind, kind.gestures)
        case BrowseTable():
            return TablePanel(session, kind, kind.gestures)
        case Gestures.EDIT_POINTS:
            return EditingPanel(session, kind)
        case Gestures.SEEK_STEP:
            return SeekingPanel(session, kind)
        case Gestures.SELECT_POINT_OR_DRAG_THRESHOLD:
            return SigmoidPanel(session, kind)
        case Gestures.SELECT_ROW:
            return SharesPanel(session, kind)
        case Gestures.SELECT_IMAGE:
            return ImageSelectingPanel(session, kind)
        case Gestures.READ_PIXEL:
            return PixelReadingPanel(session, kind)
        case Gestures.DRAW_DIGIT:
            return PadPanel(session, kind)
        case Gestures.RESTART_OR_DRAW_CHORD:
            return LandscapePanel(session, kind)
        case Gestures.SET_PENALTY:
            return PathPanel(session, kind)
        case Gestures.TURN_PROBABILITY_SURFACE:
            return SurfacePanel(session, kind)
        case Gestures.TURN_LOSS_SURFACE:
            return LossSurfacePanel(session, kind)


class Screen(Protocol):
    """What the layout needs from a front end."""

    def window_size(self) -> tuple[int, int]: ...

    def panel_under_pointer(self) -> str | None: ...

    def arrange(self) -> None:
        """Show the layout's `columns`."""


class Arrangement(NamedTuple):
    """A saved state of the PanelLayout, which `PanelLayout.restore` brings back."""

    chosen: tuple[str, ...]
    enlarged: str | None
    main: str
    opened: tuple[str, ...]
    is_tall: bool
    suited: tuple[str, ...]


class PanelLayout:
    """The main panel on the left and a column on the right, the last panel tabbed.

    If `chosen` is not empty, only those panels are shown, as on a lesson page, and an enlarged
    panel fills the whole area, as it does while presenting. Otherwise the main panel stays visible
    beside the enlarged one, unless that has `fills_window`. While `is_tall`, the tabbed panel has
    the whole column.
    """

    def __init__(self, session: Session, screen: Screen) -> None:
        self._session, self._workspace, self._screen = session, session.workspace, screen
        self.names, self.tab_names = _names_at(*Place), _names_at(*TABS)
        # Only the panels that have been needed.
        self.panels: dict[str, LivePanel] = {}
        self.theme = LIGHT
        self.chosen: tuple[str, ...] = ()
        self.enlarged: str | None = None
        self.main, self.is_tall = "data", False
        # Whether there is never room for four panels or for magnified text, as in a web page.
        self.is_compact = False
        # The tabbed panels that have been opened, the latest last.
        self._opened: tuple[str, ...] = (FIRST_TAB,)
        self._suited: tuple[str, ...] = ()
        self._arranged_for: tuple[object, ...] = ()

    @property
    def open_tab(self) -> str:
        return self._opened[-1]

    @property
    def groups(self) -> dict[Place, list[str]]:
        """The panels that each tab offers. A lesson may also show one that does not suit."""
        offered = *self._suited, *self.shown
        groups = {tab: [name for name in _names_at(tab) if name in offered] for tab in TABS}
        if not self._workspace.dataset.is_measured:  # This keeps the opening window simple.
            groups[Place.CLASSES_TAB] += groups.pop(Place.COEFFICIENTS_TAB)
        return groups

    def named_by_tab(self, group: list[str]) -> str:
        """Return the panel of a tab that was opened last."""
        return next((name for name in reversed(self._opened) if name in group), group[0])

    def _open(self, name: str) -> None:
        self._opened = *(each for each in self._opened if each != name), name

    def suits(self, name: str) -> bool:
        return PANELS[name].suits(self._workspace.dataset)

    def panel(self, name: str) -> LivePanel:
        """Return a panel, building it if this is its first use."""
        if name not in self.panels:
            self.panels[name] = _live_panel(self._session, PANELS[name])
        return self.panels[name]

    def turning_panels(self) -> dict[str, TurningPanel]:
        """Return the 3-D views that are shown."""
        shown = {name: self.panel(name) for name in self.shown}
        return {name: panel for name, panel in shown.items() if isinstance(panel, TurningPanel)}

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self._arrange()

    def before_drawing(self) -> None:
        self._follow_data()
        for panel in self.panels.values():
            panel.before_drawing()

    def _follow_data(self) -> None:
        """Offer the panels that suit newly opened data, and leave those that do not."""
        suited = tuple(filter(self.suits, self.names))
        dataset = self._workspace.dataset
        key = suited, dataset.is_measured, len(dataset.slots), self._workspace.shows_temperature
        if self._arranged_for == key:
            return
        if "images" in suited and "images" not in self._suited:
            self.main = "images"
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

    @property
    def _is_cramped(self) -> bool:
        """Whether the text is so large that a fourth panel does not fit."""
        is_low = self.theme.scale > 1 and self._screen.window_size()[1] < self.theme.px(
            ROOM_FOR_FOUR
        )
        return self.main == "data" and (self.theme.is_projected or is_low or self.is_compact)

    @property
    def _shown_when_not_enlarged(self) -> tuple[str, ...]:
        if self.chosen:
            return self.chosen
        if self.is_tall:
            return self.main, self.open_tab
        if self.main == "images":  # The digits in the tabs need the room of the Sigmoid panel.
            return "images", "loss", self.open_tab
        plots = "data", *_names_at(Place.TOP, Place.MIDDLE)
        if not self._is_cramped:
            return *plots, self.open_tab
        # A tab that the user has opened stays in view when presenting starts.
        is_opened = self.open_tab != FIRST_TAB or self._workspace.shows_temperature
        return ("data", self.open_tab) if is_opened else plots

    @property
    def shown(self) -> tuple[str, ...]:
        if self.enlarged is None:
            return self._shown_when_not_enlarged
        is_alone = self.chosen or self.theme.is_projected or PANELS[self.enlarged].fills_window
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

    def switch_main(self) -> None:
        """Change between the weight images and the Data panel."""
        pair = ["images", "data"]
        old = next((name for name in self.shown if name in pair), self.main)
        self.main = pair[1 - pair.index(old)]
        self.chosen = tuple(dict.fromkeys(self.main if n == old else n for n in self.chosen))
        self.enlarged = self.main if self.enlarged == old else self.enlarged
        self._arrange()

    def choose_tab(self, name: str) -> None:
        self._open(name)
        panel = PANELS[name]
        self.enlarged = name if self.enlarged in self.tab_names else None
        self.is_tall |= panel.is_tall or self._is_cramped
        if self.chosen and name not in self.chosen:
            self.chosen = self.main, name
        self._workspace.show_notice(Notice(panel.hint) if panel.hint else None)
        self._arrange()

    def choose_next(self, is_within_tab: bool) -> None:
        """Open the next tab, or the next panel of the open tab."""
        groups = list(self.groups.values())
        own = next(group for group in groups if self.open_tab in group)
        cycle = own if is_within_tab else [*map(self.named_by_tab, groups)]
        step = 1 if self.open_tab in self.shown else 0  # A tab that is out of sight is shown first.
        self.choose_tab(cycle[(cycle.index(self.open_tab) + step) % len(cycle)])

    def toggle_size(self, name: str) -> None:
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
                self._open(FIRST_TAB)
        self.enlarged = None
        self._arrange()

    def enlarge_next(self) -> None:
        """Enlarge each panel in turn, and then none."""
        cycle = list(dict.fromkeys([None, *self.chosen, *self._suited, self.enlarged]))
        self.enlarged = cycle[(cycle.index(self.enlarged) + 1) % len(cycle)]
        self._arrange()

    def toggle_size_under_pointer(self) -> None:
        """Toggle the panel under the pointer, or else the last one, which has the most text."""
        self.toggle_size(self.enlarged or self._screen.panel_under_pointer() or self.shown[-1])

    def _arrange(self) -> None:
        shown = self.shown
        for name in shown:
            self.panel(name)
        for name, panel in self.panels.items():
            panel.is_visible, panel.is_first = name in shown, name == shown[0]
            panel.is_enlarged = name == self.enlarged and not self.is_compact
            panel.is_staged = self.theme.is_projected and bool(self.chosen)
            panel.set_theme(self.theme)
        self._workspace.interact(
            shows_step_panel=any(PANELS[name].marks_point for name in shown),
            shows_predict_panel=any(PANELS[name].marks_case for name in shown),
        )
        self._screen.arrange()
        self._session.redraw()

    @property
    def _is_even(self) -> bool:
        return bool(self.chosen) and len(self.shown) % 2 == 0

    @property
    def columns(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The panels on the left and on the right, from top to bottom."""
        shown = self.shown
        split = len(shown) // 2 if self._is_even else 1
        return shown[:split], shown[split:]

    @property
    def width_shares(self) -> tuple[int, int]:
        if len(self.shown) == 1:
            return 1, 0
        if PANELS[self.shown[-1]].is_wide:
            return NARROW, WIDE
        if self._is_even:
            return 1, 1
        if self.enlarged or (self.is_tall and not self._is_cramped):
            return NARROW, WIDE
        is_narrow = self._screen.window_size()[0] < self.theme.px(ROOM_FOR_FIVE_TABS)
        return (1, 1) if len(self.groups) > 4 and is_narrow else (WIDE, NARROW)

    def height_share(self, name: str) -> int:
        """This is the same for every tab, so that the tabs stay under the pointer."""
        if self.chosen or name not in self.tab_names:
            return PLOT_SHARE
        class_count = len(self._workspace.dataset.slots)
        return min(TABBED_SHARE + SHARE_PER_CLASS * (class_count - 2), LARGEST_SHARE)

    @property
    def primary(self) -> str:
        """The panel to draw in every frame: the main one, or a 3-D view that is being turned."""
        main = "images" if "images" in self.shown else "data"
        if self._session.is_interacting and self._screen.panel_under_pointer() != "data":
            return next(iter(self.turning_panels()), main)
        return main
