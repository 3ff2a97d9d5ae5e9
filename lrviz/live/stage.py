"""The Screen of a live page, which decides where its cards go."""

from collections.abc import Iterator
from functools import partial

from lrviz.core.locale import _
from lrviz.interaction.layout import PanelLayout
from lrviz.interaction.pacing import Pacer
from lrviz.interaction.panels.data import EditingPanel
from lrviz.interaction.session import Session
from lrviz.live.cards import PageCard
from lrviz.live.elements import Element, Region, button
from lrviz.live.popup import Popup
from lrviz.scenes.panels import PANELS
from lrviz.web.store import Json

# A narrower screen has shorter controls.
NARROW = 1000


class PageStage:
    """A phone shows the first and the last panel, or one of a lesson's panels under tabs."""

    def __init__(self, session: Session, popup: Popup, has_tabs: bool) -> None:
        self._popup, self._has_tabs = popup, has_tabs
        self.layout = PanelLayout(session, self)
        self.layout.is_compact = True
        self.pacer = Pacer(session, self.layout)
        self.cards: dict[str, PageCard] = {}
        self.tabs = Region(self._tabs)
        self.is_small, self.size = False, (1366, 700)
        self.pointed: str | None = None
        self._tab: str | None = None
        self._arranged: tuple[str, ...] = ()
        self.card("data")  # The pacer draws it even when it is hidden.

    @property
    def is_narrow(self) -> bool:
        return self.is_small or self.size[0] < NARROW

    def window_size(self) -> tuple[int, int]:
        return self.size

    def panel_under_pointer(self) -> str | None:
        return self.pointed if self.pointed in self.shown else None

    def card(self, name: str) -> PageCard:
        if name not in self.cards:
            self.cards[name] = PageCard(name, self.layout, self._popup, self._has_tabs)
            self.pacer.add_panel(name, self.cards[name])
        return self.cards[name]

    @property
    def shown(self) -> tuple[str, ...]:
        names = self.layout.shown
        if not self.is_small:
            return names
        if self._has_tabs:  # A lesson's text is usually about its last panel.
            return (self._tab if self._tab in names else names[-1],)
        if enlarged := self.layout.enlarged:
            return (enlarged,)
        data = self.layout.panel("data")
        has_sliders = isinstance(data, EditingPanel) and data.adjustable_features
        if names[0] == "data" and has_sliders and not self._has_opened_panel:
            return names[:1]
        return tuple(dict.fromkeys((names[0], names[-1])))

    @property
    def _has_opened_panel(self) -> bool:
        return bool(self.layout.chosen or self.layout.is_tall)

    def show_tab(self, name: str) -> None:
        self._tab = name
        self.arrange()

    def arrange(self) -> None:
        if self._arranged != self.layout.shown:
            self._arranged, self._tab = self.layout.shown, None
        shown = [*map(self.card, self.shown)]
        for card in self.cards.values():
            card.is_shown = card in shown

    def as_json(self) -> Json:
        if self.is_small:
            shares = [2, 3] if self._has_opened_panel else [3, 2]
            return {"columns": [[name] for name in self.shown], "shares": shares}
        columns = [*filter(None, self.layout.columns)]
        return {"columns": columns, "shares": self.layout.width_shares}

    def _tabs(self) -> Iterator[Element]:
        if self.is_small and self._has_tabs and len(names := self.layout.shown) > 1:
            for name in names:
                title = self.layout.panel(name).title or _(PANELS[name].title)
                is_shown = name in self.shown
                yield button(name, partial(self.show_tab, name), title, aria_pressed=is_shown)
