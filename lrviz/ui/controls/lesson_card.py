"""The page of the lesson, above the panels."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from lrviz.core.errors import LrvizError
from lrviz.interaction.actions import ActionId
from lrviz.interaction.lesson_player import LessonPlayer
from lrviz.lessons.catalogue import numbered_title
from lrviz.lessons.lesson import Page
from lrviz.lessons.runner import PreparedLesson
from lrviz.lessons.values import LiveValues
from lrviz.scenes.drawing.primitives import Scene
from lrviz.scenes.drawing.spans import bold, prose
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.text.caption import Caption, Recap, caption_scene
from lrviz.scenes.text.derivation import DerivationLine, derivation_scene
from lrviz.scenes.text.formulas import live_values
from lrviz.ui.controls.answer_bar import AnswerBar
from lrviz.ui.controls.guidance import with_actual_keys
from lrviz.ui.controls.timeline import exit_button
from lrviz.ui.render.painter import ScenePainter
from lrviz.ui.render.text import TYPESETTER, text_width
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.services.presenter import Presenter
from lrviz.ui.widgets.base import Themed, WorkspaceWidget, column, row, widget_of
from lrviz.ui.widgets.buttons import Button
from lrviz.ui.widgets.labels import LiveText, announce

# The fraction of the window's height that a caption may take.
LARGEST_SHARE = 0.36
TITLE_SIZE = 20
MARGINS = (18, 7, 14, 9)


@guarded
class _CaptionLabel(QLabel, Themed):
    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.scene: Scene | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def resizeEvent(self, _event: object) -> None:
        self.resized.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.theme.card))
            if self.scene:
                ScenePainter().paint(painter, self.scene, self.theme)


@guarded
class LessonCard(WorkspaceWidget):
    """A card that shows the current page of a lesson, with buttons to turn pages.

    It emits `hides_plots` when a derivation needs their room, and `hides_timeline` when the page
    has no training.
    """

    hides_plots = Signal(bool)
    hides_timeline = Signal(bool)

    def __init__(
        self,
        controller: Controller,
        lesson_player: LessonPlayer,
        presenter: Presenter,
        actions: Mapping[str, QAction],
    ) -> None:
        super().__init__(controller)
        self._lesson_player, self._presenter = lesson_player, presenter
        self._step_action = actions[ActionId.STEP]
        self._sized_for: tuple[object, ...] = ()
        self._height = 0
        self.setObjectName("card")
        self.title, self.page_label = (
            LiveText(size=TITLE_SIZE),
            LiveText(prose(" "), align_right=True),
        )
        self.words = _CaptionLabel()
        self.words.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._announced: object = None
        self.previous = Button("", symbol="left").bound_to(actions[ActionId.PREVIOUS_PAGE])
        self.next = Button("Next", symbol="right", trailing=True)
        self.next.bound_to(actions[ActionId.NEXT_PAGE])
        self.leave = Button("Leave").bound_to(actions[ActionId.LEAVE_LESSON])
        self.buttons = widget_of(row(self.previous, self.next, self.leave, gap=4))
        self.restore = Button("Text is out of date: press U", "warning")
        self.restore.bound_to(actions[ActionId.RESTORE_PAGE])
        self.restore.hide()
        self.exit_button = exit_button(controller, presenter.stop)
        header = row(self.title, self.restore, self.page_label, self.buttons, self.exit_button)
        self.answer_bar, self.derivation = AnswerBar(controller, lesson_player), _CaptionLabel()
        self.derivation.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.derivation.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.derivation.resized.connect(self._draw_derivation)
        self.derivation.hide()
        parts = column(header, self.words, self.derivation, self.answer_bar, gap=3, margins=MARGINS)
        parts.setStretchFactor(self.derivation, 1)
        self.setLayout(parts)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()

    def set_theme(self, theme: Theme) -> None:
        super().set_theme(theme)
        self.buttons.setHidden(theme.is_projected)

    def resizeEvent(self, _event: object) -> None:
        self.controller.redraw()

    def layout_inputs(self) -> tuple[object, ...]:
        return self.theme, self.words.width(), self.window().height()

    def redraw_key(self) -> tuple[object, ...]:
        """Compare the live values as formatted text, since most frames change none of them."""
        if (prepared_page := self._lesson_player.prepared_page) is None:
            return ()
        player, page = self._lesson_player, prepared_page.page
        texts = page.caption.text, page.caption.question, *page.caption.formulas, *page.derivation
        values = live_values(" ".join(texts), self._values())
        progress = player.lines_shown, player.responses.get(player.index), player.is_page_changed
        controls = self._needs_timeline, self._presenter.is_on, self._hint(page)
        return self.workspace.shown.source, prepared_page, values, progress, controls

    @property
    def _needs_timeline(self) -> bool:
        if (prepared_page := self._lesson_player.prepared_page) is None:
            return True
        frame = self.workspace.frame
        has_steps = prepared_page.end.primary.last_step or (frame and frame.last_step)
        return bool(has_steps) and not prepared_page.page.derivation

    def _values(self) -> LiveValues:
        return LiveValues(self.workspace.frame, self.workspace.view_state)

    def _hint(self, page: Page) -> str:
        return with_actual_keys(page.hint, self._step_action)

    def _scene(self, page: Page, values: LiveValues, recap: Recap | None) -> Scene:
        room = max(self.words.width(), self.theme.px(200)), LARGEST_SHARE * self.window().height()
        theme = self.theme
        if self._lesson_player.is_page_changed:
            theme = replace(theme, text=theme.muted)
        return caption_scene(
            page.caption, values, *room, theme, TYPESETTER, recap, self._hint(page)
        )

    def draw(self) -> None:
        prepared_lesson = self._lesson_player.prepared_lesson
        prepared_page = self._lesson_player.prepared_page
        self.setVisible(prepared_page is not None)
        self._make_room(bool(prepared_page and prepared_page.page.derivation))
        self.hides_timeline.emit(not self._needs_timeline)
        self.exit_button.setVisible(self._presenter.is_on and not self._needs_timeline)
        if prepared_lesson and prepared_page:
            recap = self._lesson_player.recap
            self._draw_caption(prepared_page.page, recap)
            self._draw_header(prepared_lesson, prepared_page.page, recap)
            self._draw_derivation()

    def _make_room(self, has_derivation: bool) -> None:
        had_derivation = not self.derivation.isHidden()
        if has_derivation != had_derivation:
            policy = QSizePolicy.Policy
            self.setSizePolicy(policy.Ignored, policy.Expanding if has_derivation else policy.Fixed)
            self.derivation.setVisible(has_derivation)
            self.hides_plots.emit(has_derivation)

    def _draw_caption(self, page: Page, recap: Recap | None) -> None:
        player = self._lesson_player
        with suppress(LrvizError):  # A value with a power of ten may not fit in its formula.
            self.words.scene = self._scene(page, self._values(), recap)
        is_asked = player.lines_shown == len(page.derivation)
        response = player.responses.get(player.index)
        self.answer_bar.show_answer(page.answer if is_asked else None, response, self.words.width())
        if self.words.scene:
            if self._sized_for != (key := (self.workspace.shown.source, self.layout_inputs())):
                self._sized_for, self._height = key, 0
            # Longer numbers can add a line, which then stays until the page is turned.
            self._height = max(self._height, math.ceil(self.words.scene.view.height))
            self.words.setFixedHeight(self._height)
        self.words.update()

    def _draw_derivation(self) -> None:
        prepared_page = self._lesson_player.prepared_page
        if not (prepared_page and (page := prepared_page.page).derivation):
            return
        count, values = self._lesson_player.lines_shown, self._values()
        size = max(self.words.width(), self.theme.px(200)), max(self.derivation.height(), 1)
        with suppress(LrvizError):
            self.derivation.scene = derivation_scene(
                page.derivation, values, size, self.theme, TYPESETTER, count
            )
        self.derivation.update()
        name = f"Line {count} of {len(page.derivation)}"
        words = DerivationLine.parse(page.derivation[count - 1]).spoken(values)
        if words != self.derivation.accessibleDescription():
            announce(self.derivation, f"{name}. {words}")
        self.derivation.setAccessibleName(name)
        self.derivation.setAccessibleDescription(words)

    def _draw_header(
        self, prepared_lesson: PreparedLesson, page: Page, recap: Recap | None
    ) -> None:
        page_number = self._lesson_player.index + 1
        page_count = len(prepared_lesson.lesson.pages)
        count = f"{page_number} / {page_count}"
        title = bold(page.title)
        place = prose(f"{numbered_title(prepared_lesson.lesson)}   ·   {count}")
        title_width = text_width(title, self.theme.px(TITLE_SIZE))
        needed = title_width + text_width(place, self.theme.body_size)
        taken = self.theme.px(30)
        self.restore.setVisible(self._lesson_player.is_page_changed)
        for part in (self.restore, self.buttons, self.exit_button):
            taken += part.sizeHint().width() if part.isVisible() else 0
        place = place if needed + taken <= self.words.width() else prose(count)
        self.title.show_text(title)
        self.page_label.make_room_for(place)
        self.page_label.show_text(place)
        name = f"Page {page_number} of {page_count}: {page.title}"
        words = "\n".join(filter(None, [page.caption.spoken(self._values()), self._hint(page)]))
        if recap:
            words = f"{Caption(recap.question).spoken(self._values())} {recap.result}\n{words}"
        self.words.setAccessibleName(name)
        self.words.setAccessibleDescription(words)
        if self._announced is not self.workspace.shown.source:
            self._announced = self.workspace.shown.source
            announce(self.words, f"{name}. {words}")
