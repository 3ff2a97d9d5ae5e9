"""The page of the lesson, above the panels."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy

from lrviz.core.errors import LrvizError
from lrviz.core.locale import _, current_locale
from lrviz.interaction.actions import ActionId
from lrviz.interaction.layout import PLOT_HEIGHT_SHARE, PanelLayout
from lrviz.interaction.lesson_player import LessonPlayer
from lrviz.lessons.beats import Beat, beats_of
from lrviz.lessons.catalogue import numbered_title
from lrviz.lessons.lesson import Lesson, Page
from lrviz.lessons.values import LiveValues
from lrviz.scenes.drawing.primitives import Scene
from lrviz.scenes.drawing.spans import bold, prose
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.text.caption import TextLayout, beside_picture, caption_scene, line_scene
from lrviz.scenes.text.derivation import DerivationLine, derivation_scene
from lrviz.scenes.text.formulas import live_values
from lrviz.scenes.text.markup import Caption, without_latex
from lrviz.scenes.text.typesetting import Box
from lrviz.ui.controls.answer_bar import AnswerBar
from lrviz.ui.controls.guidance import with_actual_keys
from lrviz.ui.controls.ink import PresentingButtons
from lrviz.ui.render.text import TYPESETTER, text_width
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.widgets.base import WorkspaceWidget, column, row, widget_of
from lrviz.ui.widgets.buttons import Button
from lrviz.ui.widgets.labels import LiveText, announce
from lrviz.ui.widgets.typeset import TypesetLabel

# The fraction of the window's height up to which long text keeps a readable size.
LARGEST_SHARE = 0.36
TITLE_SIZE, TITLE_ROOM, GAP = 22, 30, 2
MARGINS = (16, 3, 8, 4)
# The room for the text under the title, when the window has its controls.
TEXT_ROOM = 124
# While presenting, the height of everything except the text and the plots.
STAGE_MARGINS = 134
QWIDGETSIZE_MAX = 2**24 - 1


@guarded
class LessonCard(WorkspaceWidget):
    """A card that shows the current page of a lesson, with buttons to turn pages.

    Its height is the same for every page whose text fits, so that the plots stay where they are.
    """

    # Whether the window should show plots, and whether a page is projected.
    staged = Signal(bool, bool)

    def __init__(
        self,
        controller: Controller,
        lesson_player: LessonPlayer,
        panel_layout: PanelLayout,
        actions: Mapping[str, QAction],
    ) -> None:
        super().__init__(controller)
        self._player, self._panel_layout = lesson_player, panel_layout
        self._step_action = actions[ActionId.STEP]
        self._sized_for: tuple[object, ...] = ()
        self._announced: object = None
        self._height = 0
        self.setObjectName("card")
        self.title = TypesetLabel(is_centred=True)
        self.words, self.derivation = TypesetLabel(), TypesetLabel()
        self.step, self.page_label = (LiveText(prose(" "), align_right=True) for _i in range(2))
        self.previous = Button("", "touch", "left").bound_to(actions[ActionId.PREVIOUS_PAGE])
        self.next = Button("", "touch", "right").bound_to(actions[ActionId.NEXT_PAGE])
        self.leave = Button("Leave", "switch").bound_to(actions[ActionId.LEAVE_LESSON])
        self.restore = Button("", "warning")
        self.restore.bound_to(actions[ActionId.RESTORE_PAGE]).hide()
        self.buttons = PresentingButtons(actions)
        turning = row(self.previous, self.next, self.buttons, self.leave, gap=2)
        self._header = widget_of(row(self.title, self.restore, self.step, self.page_label, turning))
        self.answer_bar = AnswerBar(controller, lesson_player)
        for label in (self.title, self.words, self.derivation):
            label.swiped.connect(partial(controller.do, lesson_player.turn))
        for label in (self.words, self.derivation):
            label.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.title.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.title.setMinimumWidth(1)
        self.title.resized.connect(self._draw_title)
        self.derivation.resized.connect(self._draw_derivation)
        parts = self._header, self.words, self.answer_bar, self.derivation, None
        self._column = column(*parts, gap=GAP, margins=MARGINS)
        self._column.setStretchFactor(self.derivation, 1000)
        self.setLayout(self._column)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.hide()

    def set_theme(self, theme: Theme) -> None:
        super().set_theme(theme)
        self.leave.setHidden(theme.is_projected)
        self._header.setFixedHeight(theme.px(TITLE_ROOM))

    def resizeEvent(self, _event: object) -> None:
        self.controller.redraw()

    def layout_inputs(self) -> tuple[object, ...]:
        return self.theme, self.size(), self.window().height()

    def redraw_key(self) -> tuple[object, ...]:
        """Compare the live values as formatted text, since most frames change none of them."""
        if (prepared_page := self._player.prepared_page) is None:
            return ()
        player, page = self._player, prepared_page.page
        caption = player.captions(page, player.beat)[0]
        texts = caption.text, caption.question, *caption.formulas, *page.derivation
        values = live_values(" ".join(texts), self._values())
        progress = player.beat, player.responses.get(player.index), player.is_page_changed
        controls = self._step, self._hint(page), self._is_covered
        return self.workspace.shown.source, prepared_page, values, progress, controls

    @property
    def _is_covered(self) -> bool:
        return self.theme.is_projected and bool(self._player.panels and self._panel_layout.enlarged)

    @property
    def _step(self) -> int | None:
        """The step, in place of the timeline. Those of an exact fit are of no interest."""
        frame = self.workspace.frame
        if not (self.theme.is_projected and self._player.panels and frame and frame.last_step):
            return None
        return None if frame.settings.is_second_order else frame.step

    def _values(self) -> LiveValues:
        return LiveValues(self.workspace.frame, self.workspace.view_state)

    def _hint(self, page: Page) -> str:
        return "" if self.theme.is_projected else with_actual_keys(page.hint, self._step_action)

    def draw(self) -> None:
        player = self._player
        lesson, prepared_page = player.prepared_lesson, player.prepared_page
        self.setVisible(prepared_page is not None and not self._is_covered)
        is_open = prepared_page is not None
        self.staged.emit(bool(player.panels) or not is_open, is_open and self.theme.is_projected)
        if lesson and prepared_page:
            page = prepared_page.page
            self.derivation.setVisible(bool(page.derivation) and not player.panels)
            with suppress(LrvizError):  # A value with a power of ten may not fit in its formula.
                self._draw_words(page)
            self._draw_header(lesson.lesson, page)
            self._draw_derivation()
            self._describe(lesson.lesson, page)

    @property
    def _inside(self) -> tuple[int, int]:
        """The size of the card, less its margins and its header."""
        margins, gaps = self._column.contentsMargins(), 2 * self._column.spacing()
        room = self.contentsRect().marginsRemoved(margins)
        return max(room.width(), self.theme.px(200)), room.height() - self._header.height() - gaps

    def _show_answer_bar(self, page: Page, beat: Beat) -> int:
        """Show the controls that take an answer, if this beat has them, and return their height."""
        answer = page.answer if beat.kind == "question" else None
        response = self._player.responses.get(self._player.index)
        self.answer_bar.show_answer(answer, response, self._inside[0])
        return self.answer_bar.sizeHint().height() + self._column.spacing() if answer else 0

    def _scene(self, page: Page, beat: Beat, width: float, room: float) -> Scene:
        """Return the fullest text that fits at a readable size, or else the shortest."""
        player, theme = self._player, self.theme
        if player.is_page_changed:
            theme = replace(theme, text=theme.muted)
        recap = player.recap if beat == player.beat else None
        is_plain = page.is_plain and not player.panels
        make = partial(
            caption_scene,
            lookup=self._values(),
            width=width,
            theme=theme,
            typesetter=TYPESETTER,
            hint=self._hint(page) if beat.kind == "text" else "",
            result=recap.result if recap else "",
            is_plain=is_plain,
        )
        for caption in player.captions(page, beat):
            # The text does not shrink to make room for a question. It makes way.
            is_extra = beat.kind == "question" and caption.text and not is_plain
            scene = make(caption, maximum=room, smallest=math.inf if is_extra else theme.small_size)
            if scene.view.height <= room:
                return scene
        most = max(room, LARGEST_SHARE * self.window().height())
        return scene if scene.view.height <= most else make(caption, maximum=most)

    def _draw_words(self, page: Page) -> None:
        player, theme, (width, height) = self._player, self.theme, self._inside
        usual = theme.px(TEXT_ROOM)
        if theme.is_projected:
            spare = (1 - PLOT_HEIGHT_SHARE) * self.window().height() - theme.px(STAGE_MARGINS)
            usual = max(int(spare), 1)
        column_width: float = width
        room = height if page.is_plain and not player.panels else usual
        self.words.embedded = None
        if page.image and not player.panels:
            # The picture leaves room for the choices on every click, so that it stays put.
            box = Box(0, theme.px(14), width, room - theme.px(52 if page.answer else 20))
            has_text = page.caption != Caption()
            column_width, box = beside_picture(box, (page.image.width, page.image.height), has_text)
            self.words.embedded = page.image.content, box

        def laid_out(beat: Beat) -> tuple[Scene, int]:
            bar = self._show_answer_bar(page, beat)
            scene = self._scene(page, beat, column_width, room - bar)
            return scene, math.ceil(scene.view.height) + bar

        key = player.prepared_page, theme, current_locale(), width, self.window().height()
        if self._sized_for != key:
            others = {*beats_of(page)} if page.shown_panels else ()
            self._sized_for, self._height = key, max((laid_out(b)[1] for b in others), default=0)
        # This comes last, so that the answer bar is left as this beat has it.
        self.words.scene, current = laid_out(player.beat)
        # Longer numbers can add a line, which then stays until the page is turned.
        self._height = max(self._height, current)
        own = math.ceil(self.words.scene.view.height)
        if page.is_plain and not player.panels:  # A swipe then works anywhere on the page.
            has_bar = not self.answer_bar.isHidden()
            picture = self.words.embedded[1] if self.words.embedded else Box(0, 0, 0, 0)
            own = max(own, math.ceil(picture.top + picture.height) if has_bar else room)
        self.words.setFixedHeight(own)
        self.words.update()
        if player.panels:
            beside = self.height() - height
            self.setFixedHeight(beside + max(usual, self._height if page.shown_panels else current))
        else:
            self.setMinimumHeight(1)
            self.setMaximumHeight(QWIDGETSIZE_MAX)

    def _draw_derivation(self) -> None:
        prepared_page = self._player.prepared_page
        if not (prepared_page and (page := prepared_page.page).derivation):
            return
        count, values = self._player.beat.lines, self._values()
        size = self._inside[0], max(self.derivation.height(), 1)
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

    def _title(self, page: Page, room: float) -> Scene:
        layout = TextLayout(TYPESETTER, self.theme, self.theme.px(TITLE_SIZE))
        return line_scene(page.title, layout.in_colour(self.theme.text), room, "bold")

    def _draw_title(self) -> None:
        if prepared_page := self._player.prepared_page:
            self.title.scene = self._title(prepared_page.page, self.title.width())
            self.title.setAccessibleName(without_latex(prepared_page.page.title))
            self.title.update()

    def _draw_header(self, lesson: Lesson, page: Page) -> None:
        self.restore.setText(_("Restore the page"))
        self.restore.setVisible(self._player.is_page_changed)
        self.buttons.setVisible(self.theme.is_projected)
        self.step.setVisible(self._step is not None)
        if self._step is not None:
            words = _("Step {step:,}")
            self.step.make_room_for(bold(words.format(step=max(self._step, 888))))
            self.step.show_text(prose(words.format(step=self._step)))
        place = count = f"{self._player.index + 1} / {len(lesson.pages)}"
        if not self.theme.is_projected:
            place = f"{numbered_title(lesson)}   ·   {count}"
            needed = self._title(page, math.inf).view.width + self.theme.px(330)
            if needed + text_width(prose(place), self.theme.body_size) > self._inside[0]:
                place = count
        self.page_label.make_room_for(prose(place))
        self.page_label.show_text(prose(place))
        self._draw_title()

    def _describe(self, lesson: Lesson, page: Page) -> None:
        player, values = self._player, self._values()
        name = f"Page {player.index + 1} of {len(lesson.pages)}: {without_latex(page.title)}"
        parts = [player.captions(page, player.beat)[0].spoken(values), page.alt, self._hint(page)]
        if recap := player.recap:
            parts = [f"{parts[0]} {without_latex(recap.result)}"]
        words = "\n".join(filter(None, parts))
        self.words.setAccessibleName(name)
        self.words.setAccessibleDescription(words)
        if self._announced != (shown := (player.prepared_page, player.beat.kind)):
            self._announced = shown
            is_asked = player.beat.kind == "question"
            question = Caption(page.caption.question).spoken(values)
            announce(self.words, question if is_asked else f"{name}. {words}")
