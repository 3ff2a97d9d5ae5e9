"""A lesson in a live page. The viewer turns the pages, and this keeps the model in step."""

import re
from contextlib import suppress

from lrviz.core.arrays import Floats
from lrviz.core.errors import LrvizError
from lrviz.core.locale import N_, _
from lrviz.interaction.actions import Action, ActionId
from lrviz.interaction.lesson_player import LessonPlayer
from lrviz.interaction.panels.data import EditingPanel
from lrviz.interaction.session import Session
from lrviz.lessons.answers import ClickAnswer
from lrviz.lessons.beats import Beat, beats_of
from lrviz.lessons.lesson import Lesson
from lrviz.lessons.runner import PreparedLesson
from lrviz.lessons.values import LiveValues
from lrviz.live.stage import PageStage
from lrviz.web.store import Json
from lrviz.web.text import TextEncoder
from lrviz.workspace.document import Notice
from lrviz.workspace.guidance import LESSON_HINT, guidance

CHANGE_ANYTHING = N_("You can change anything. Restore brings the page back.")
# A phone shows one panel, which must be the one that the hint is about.
_NEEDS_DATA_PANEL = re.compile(r"drag (the|an?) [\w ]*(point|line|vector)")


class PageLesson:
    def __init__(self, session: Session, stage: PageStage, lesson: Lesson) -> None:
        self._session, self._workspace, self._stage = session, session.workspace, stage
        self._pages = lesson.pages
        self.player = player = LessonPlayer(session, stage.layout, lambda _path: None)
        self.restore = Action(
            ActionId.RESTORE_PAGE, "Restore the page", player.restore_page, ("U",)
        )
        # The page and the beat that the viewer shows, and whether it came there going forward.
        self._wanted: tuple[int, Beat, bool] | None = None
        self.place, self._has_shown = (0, 0), False
        self._caption_for: tuple[object, ...] = ()
        # The answer to a click question, which the viewer takes with the next frame.
        self.reply: Json | None = None
        data_panel = stage.layout.panel("data")
        assert isinstance(data_panel, EditingPanel)
        data_panel.answer_at = self.answer_at
        player.begin(PreparedLesson(lesson, ()))

    @property
    def is_waiting(self) -> bool:
        return self._wanted is not None or self.player.loaded_page is None

    def turn_to(self, index: int, beat_index: int, is_forward: bool) -> None:
        self._wanted = index, beats_of(self._pages[index])[beat_index], is_forward
        self._caption_for, self.place = (), (index, beat_index)

    def catch_up(self) -> None:
        """Show the viewer's page, once it is prepared."""
        if self._wanted is None:
            return
        index, beat, is_forward = self._wanted
        asks = beat.kind == "question" and isinstance(self._pages[index].answer, ClickAnswer)
        if self.player.is_prepared(index, Beat("answer") if asks else beat):
            self._wanted = None
            is_new = index != self.player.index or not self._has_shown
            self._has_shown = True
            self._session.do(self.player.show, index, beat, is_forward)
            if asks or (is_new and _NEEDS_DATA_PANEL.search(self._pages[index].hint)):
                self._stage.show_tab("data")

    def answer_at(self, position: Floats) -> None:
        player = self.player
        player.respond_at(position)
        click = player.responses[player.index]
        assert player.prepared_lesson and isinstance(click, tuple)
        value = player.prepared_lesson.answering(player.index).values.probability_at(click)
        self.reply = {"value": value, "position": position.tolist()}

    def notice(self) -> Notice:
        workspace, notice = self._workspace, guidance(self._workspace)
        # The page's text explains any trouble that it shows on purpose.
        is_changed = self.player.is_page_changed
        is_intended = notice.remedy and notice is not workspace.notice and not is_changed
        if notice.text != LESSON_HINT and not is_intended:
            return notice
        hint = self._pages[self.player.index].hint if self.player.beat.kind == "text" else ""
        return Notice(hint or _(CHANGE_ANYTHING))

    @property
    def can_restore(self) -> bool:
        return self.player.is_disturbed or self._stage.layout.shown != self.player.panels

    def take_caption(self, encoder: TextEncoder) -> int | None:
        """Return the text with its live numbers, if they may have changed."""
        page, workspace = self.player.loaded_page, self._workspace
        key = page, workspace.frame, workspace.view_state.slot, workspace.view_state.selected
        if page is None or self.is_waiting or key == self._caption_for:
            return None
        self._caption_for = key
        with suppress(LrvizError):  # A value with a power of ten may not fit in its formula.
            values = LiveValues(workspace.frame, workspace.view_state)
            return encoder.caption(page.page.caption, values)
        return None
