"""The page of the lesson, above the panels."""

import math
from collections.abc import Mapping
from contextlib import suppress

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from lrviz.core.errors import LrvizError
from lrviz.lessons.catalogue import numbered_title
from lrviz.lessons.lesson import Page
from lrviz.lessons.values import LiveValues
from lrviz.scenes.caption import caption_scene
from lrviz.scenes.formulas import live_values
from lrviz.scenes.primitives import Scene
from lrviz.scenes.text import bold, plain
from lrviz.scenes.theme import Theme
from lrviz.ui.controls.buttons import Button
from lrviz.ui.controls.labels import LiveText, announce
from lrviz.ui.driver import Driver
from lrviz.ui.lecture import Lecture
from lrviz.ui.overrides import guarded
from lrviz.ui.render.painter import ScenePainter
from lrviz.ui.render.text import TYPESETTER, text_width
from lrviz.ui.view import Themed, View, column, row

# Of the window's height: the most for a page, and the most that a shorter page is padded to.
LARGEST_SHARE, SPARE_SHARE = 0.36, 0.23
TITLE_SIZE = 20
MARGINS = (18, 7, 14, 9)


@guarded
class _Words(QLabel, Themed):
    def __init__(self) -> None:
        super().__init__()
        self.scene: Scene | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.theme.card))
            if self.scene:
                ScenePainter().paint(painter, self.scene, self.theme)


@guarded
class LessonCard(View):
    """It is as high as the lesson's longest page, so that the plots hold still."""

    def __init__(self, driver: Driver, lecture: Lecture, actions: Mapping[str, QAction]) -> None:
        super().__init__(driver)
        self._lecture = lecture
        self._sized_for: tuple[object, ...] = ()
        self._height = self._longest_page = 0.0
        self.setObjectName("card")
        self.title, self.place = LiveText(size=TITLE_SIZE), LiveText(plain(" "), align_right=True)
        self.words, self.buttons = _Words(), QWidget()
        self.words.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._announced: object = None
        self.previous = Button("", symbol="left").bound_to(actions["previous page"])
        self.next = Button("Next", symbol="right", trailing=True).bound_to(actions["next page"])
        self.leave = Button("Leave").bound_to(actions["leave lesson"])
        self.buttons.setLayout(row(self.previous, self.next, self.leave, gap=4))
        self.setLayout(
            column(row(self.title, self.place, self.buttons), self.words, gap=3, margins=MARGINS)
        )
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()

    def set_theme(self, theme: Theme) -> None:
        super().set_theme(theme)
        self.buttons.setHidden(theme.is_projected)

    def resizeEvent(self, _event: object) -> None:
        self.driver.redraw()

    def surroundings(self) -> tuple[object, ...]:
        return self.theme, self.words.width(), self.window().height()

    def inputs(self) -> tuple[object, ...]:
        """The numbers as written, since most frames change none of them."""
        if (showing := self._lecture.showing) is None:
            return ()
        caption = showing.page.caption
        source = " ".join([caption.text, caption.question, *caption.formulas])
        return self.workspace.shown.source, showing, live_values(source, self._values())

    def _values(self) -> LiveValues:
        return LiveValues(self.workspace.frame, self.workspace.look)

    def _scene(self, page: Page, values: LiveValues) -> Scene:
        room = max(self.words.width(), self.theme.px(200)), LARGEST_SHARE * self.window().height()
        return caption_scene(page.caption, values, *room, self.theme, TYPESETTER)

    def begin_afresh(self) -> None:
        self._height = self._longest_page

    def draw(self) -> None:
        rehearsed, showing = self._lecture.rehearsed, self._lecture.showing
        self.setVisible(showing is not None)
        if not (rehearsed and showing):
            return
        page = showing.page
        if self._sized_for != (rehearsed, self.surroundings()):
            self._sized_for = rehearsed, self.surroundings()
            heights = (
                self._scene(each.page, each.values).view.height for each in rehearsed.showings
            )
            self._longest_page = min(max(heights), SPARE_SHARE * self.window().height())
            self.begin_afresh()
        with suppress(LrvizError):  # A value may grow a power of ten where a formula has no room.
            self.words.scene = self._scene(page, self._values())
        if self.words.scene:
            # Longer numbers can add a line, which then stays until the page is turned.
            self._height = max(self._height, self.words.scene.view.height)
            self.words.setFixedHeight(math.ceil(self._height))
        self.words.update()

        count = f"{self._lecture.index + 1} / {len(rehearsed.showings)}"
        title, place = bold(page.title), plain(f"{numbered_title(rehearsed.lesson)}   ·   {count}")
        needed = text_width(title, self.theme.px(TITLE_SIZE)) + text_width(
            place, self.theme.body_size
        )
        taken = self.theme.px(30) + self.buttons.sizeHint().width() * self.buttons.isVisible()
        place = place if needed + taken <= self.words.width() else plain(count)
        self.title.show_text(title)
        self.place.make_room_for(place)
        self.place.show_text(place)
        name = f"Page {self._lecture.index + 1} of {len(rehearsed.showings)}: {page.title}"
        words = page.caption.spoken(self._values())
        self.words.setAccessibleName(name)
        self.words.setAccessibleDescription(words)
        if self._announced is not self.workspace.shown.source:
            self._announced = self.workspace.shown.source
            announce(self.words, f"{name}. {words}")
