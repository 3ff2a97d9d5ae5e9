"""A live page: events from the browser come in, and what has changed goes out.

`resources/web/types.d.ts` describes both.
"""

import json
import time
from collections.abc import Callable, Iterator
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from typing import Any

from lrviz.core.accelerators.threads import one_blas_thread
from lrviz.core.errors import LrvizError
from lrviz.core.locale import Locale, _, activate, using
from lrviz.interaction.actions import Action
from lrviz.interaction.pacing import CONTROLS_EVERY
from lrviz.io.documents.document import Document
from lrviz.io.documents.reader import parse_document
from lrviz.lessons.lesson import Lesson, parse_lesson
from lrviz.live.bars import PageBars
from lrviz.live.elements import Element, Region, action_button
from lrviz.live.files import PageFiles
from lrviz.live.lesson import CHANGE_ANYTHING, PageLesson
from lrviz.live.menus import PageMenus, open_panel
from lrviz.live.popup import Popup
from lrviz.live.session import PageSession
from lrviz.live.sidebar import PageSidebar
from lrviz.live.stage import PageStage
from lrviz.scenes.drawing.theme import THEMES
from lrviz.training.settings import Settings
from lrviz.web.store import Json, Store
from lrviz.web.text import TextEncoder
from lrviz.workspace.guidance import guidance
from lrviz.workspace.load_request import LoadRequest

# The store only grows, so both sides start a new one after this many bytes.
STORE_BYTES = 2_000_000
# The sidebar starts open on a screen at least this wide.
ROOM_FOR_SIDEBAR = 1100
# A lesson's later pages are prepared once the reader has done nothing for this long.
IDLE_SECONDS = 1


class LivePage:
    """`request` gives the page's own data, each time that they are loaded."""

    def __init__(
        self,
        request: Callable[[], LoadRequest],
        locale: Locale,
        lesson: Lesson | None = None,
        panel: str | None = None,
    ) -> None:
        self._context = copy_context()  # A notebook's other cells keep their own locale.
        self._context.run(activate, locale)
        self._context.run(self._build, request, locale, lesson, panel)

    def _build(
        self,
        request: Callable[[], LoadRequest],
        locale: Locale,
        lesson: Lesson | None,
        panel: str | None,
    ) -> None:
        self.session = session = PageSession(request(), self._draw)
        self.workspace = workspace = session.workspace
        session.set_locale(locale)
        self._popup, self._files = Popup(), PageFiles(session)
        self.stage = stage = PageStage(session, self._popup, has_tabs=lesson is not None)
        stage.layout.before_drawing()
        self.lesson = PageLesson(session, stage, lesson) if lesson else None
        own = Action("own data", "This page's own data", lambda: workspace.load(request()))
        self._menus = PageMenus(
            session,
            stage.layout,
            self._popup,
            [self.lesson.restore if self.lesson else own, self._files.open_action],
            self._files.entries(),
        )
        self._sidebar = PageSidebar(workspace, is_folded=lesson is None)
        self._bars = bars = PageBars(workspace, self._menus, stage, self._sidebar)
        self._regions = {
            "menus": Region(bars.menu_buttons, lambda: self._sidebar.is_open),
            "tools": Region(bars.tools, bars.tools_key),
            "sidebar": Region(self._sidebar.elements, self._sidebar.key),
            "panel-tabs": stage.tabs,
            "transport": Region(bars.transport),
            "guidance": Region(self._guidance),
            "popup": self._popup.region,
        }
        self._is_sliding = self._has_screen = self._was_used = False
        self._frames, self._used_at = 0, 0.0
        self._descriptions: dict[str, str] = {}
        self._caption: int | None = None
        self._start_store()
        if panel:
            open_panel(stage.layout, panel)

    def document(self) -> Document:
        return self._context.run(self.session.document, self.workspace.shown.source.title)

    def _start_store(self) -> None:
        self._store, self._bytes_sent = Store(), 0
        self._encoder = TextEncoder(self._store)

    def _guidance(self) -> Iterator[Element]:
        if (lesson := self.lesson) is None:
            yield from self._bars.guidance(guidance(self.workspace))
            return
        yield from self._bars.guidance(lesson.notice(), _(CHANGE_ANYTHING))
        yield action_button(lesson.restore, _("Restore"), is_enabled=lesson.can_restore)

    def _all_regions(self) -> dict[str, Region]:
        regions = dict(self._regions)
        for name, card in self.stage.cards.items():
            if card.is_shown:
                regions |= {f"buttons-{name}": card.buttons, f"sliders-{name}": card.sliders}
        return regions

    def _draw(self) -> None:
        session, stage = self.session, self.stage
        stage.layout.before_drawing()
        for card in stage.cards.values():
            card.store = self._store
        stage.pacer.draw()
        self._frames += 1
        if session.is_streaming and self._frames % CONTROLS_EVERY and not self._was_used:
            return
        for region in self._all_regions().values():
            region.refresh()
        if not session.is_streaming:
            self._descriptions = {name: stage.cards[name].description for name in stage.shown}
        if self.lesson:
            self._caption = self.lesson.take_caption(self._encoder)

    # Events

    def _greet(self) -> None:
        """Start again with a browser that has nothing yet."""
        self._start_store()
        of_cards = (each for x in self.stage.cards.values() for each in (x.buttons, x.sliders))
        for region in (*self._regions.values(), *of_cards):
            region.forget_sent()

    def _fit_screen(self, width: int, height: int, is_small: bool, is_touch: bool) -> None:
        stage = self.stage
        stage.size, stage.is_small, self._bars.is_touch = (width, height), is_small, is_touch
        if not self._has_screen:
            self._sidebar.is_open = width >= ROOM_FOR_SIDEBAR and not (self.lesson or is_small)
        self._has_screen = True
        stage.arrange()

    def _use(self, region: str, name: str, value: str) -> None:
        if found := self._all_regions().get(region):
            found.use(name, value)

    def _slide(self, region: str, name: str, value: str) -> None:
        if not self._is_sliding:  # One drag is undone as a whole.
            self._is_sliding = True
            self.workspace.begin_gesture()
        self._use(region, name, value)

    def _end_slide(self) -> None:
        if self._is_sliding:
            self._is_sliding = False
            self.workspace.end_gesture()

    def _point(self, name: str, gesture: str, *details: Any) -> None:
        self.stage.pointed = None if gesture == "leave" else name
        self.stage.card(name).point(gesture, *details)

    def _handle(self, kind: str, *details: Any) -> None:
        stage = self.stage
        handlers: dict[str, Callable[..., object]] = {
            "greet": self._greet,
            "screen": self._fit_screen,
            "theme": lambda name: stage.layout.set_theme(THEMES[name]),
            "size": lambda name, *size: stage.card(name).resize(*size),
            "pointer": self._point,
            "key": self._menus.press,
            "use": self._use,
            "slide": self._slide,
            "end slide": self._end_slide,
            "close": self._popup.close,
            "open": self._files.open,
        }
        if self.lesson:
            handlers["page"] = self.lesson.turn_to
        if kind in ("use", "key", "pointer"):
            self._end_slide()
        self.session.do(handlers[kind], *details)

    def exchange(self, events: str) -> bytes:
        """Handle a JSON list of events, do the work of one frame, and return the update."""
        with one_blas_thread:
            return self._context.run(self._exchange, json.loads(events))

    def _exchange(self, events: list[list[Any]]) -> bytes:
        if self._bytes_sent > STORE_BYTES:
            self._start_store()
        self._was_used = any(event[0] != "pointer" for event in events)
        steps: list[Callable[[], None]] = [partial(self._handle, *event) for event in events]
        if self.lesson:
            steps.append(self.lesson.catch_up)
        if events:
            self._used_at = time.monotonic()
        is_waiting = bool(self.lesson and self.lesson.is_waiting)
        is_unused = time.monotonic() - self._used_at > IDLE_SECONDS
        is_idle = is_waiting or (is_unused and not self.workspace.playing)
        steps.append(partial(self.session.tick, is_idle))
        for step in steps:
            try:
                step()
            except Exception:
                self.session.show_fault()
        # worker.js reports an error that leaves this function, and the replay comes back.
        if self.lesson and self.lesson.is_waiting and not self.session.needs_frame:
            raise LrvizError("This page of the lesson could not be prepared.")
        update = self._store.take_new(self._take_update())
        self._bytes_sent += len(update)
        return update

    def _take_update(self) -> Json:
        lesson, cards, workspace = self.lesson, self.stage.cards, self.workspace
        view = workspace.view_state
        regions = {name: region.take_changed() for name, region in self._all_regions().items()}
        update = {
            "hasNewStore": not self._bytes_sent,
            "needsFrame": self.session.needs_frame,
            "isWaiting": bool(lesson and lesson.is_waiting),
            "isOffScript": bool(lesson and lesson.player.is_page_changed),
            "hasUnsavedWork": not lesson and self._files.has_unsaved_work,
            "legendKey": hash((workspace.shown.source, len(view.ghosts), view.overlays)) % 2**31,
            "place": lesson and lesson.place,
            "theme": self.stage.layout.theme.name,
            "keys": None if self._bytes_sent else [*self._menus.keys],
            "stage": self.stage.as_json(),
            "panels": {name: card.update for name, card in cards.items() if card.update},
            "descriptions": self._descriptions,
            "cursors": {name: cards[name].live.cursor for name in self.stage.shown},
            "regions": {name: each for name, each in regions.items() if each is not None},
            "download": self._files.download,
            "caption": self._caption,
            "reply": lesson and lesson.reply,
        }
        self._files.download, self._caption, self._descriptions = None, None, {}
        if lesson:
            lesson.reply = None
        for card in cards.values():
            card.update = None
        return update


def _own_request(document: Document) -> LoadRequest:
    return replace(LoadRequest.of_document(document, None), notice=None)


def start(description: str) -> LivePage:
    """Return the page for what `web.live_page` has put into an HTML file."""
    given = json.loads(description)
    locale = Locale(*given["locale"])
    with using(locale):
        if "lesson" in given:
            lesson = parse_lesson(given["lesson"].encode(), "The lesson")
            return LivePage(partial(LoadRequest.blank, Settings()), locale, lesson)
        document = parse_document(given["document"].encode(), "The document")
    return LivePage(partial(_own_request, document), locale, panel=given["panel"])
