"""Making a lesson from views of the window. The draft outlives the window, saved or not."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from lrviz.core.errors import LrvizError
from lrviz.core.progress import Progress, watched
from lrviz.lessons.capture import page_of_view, standing_alone
from lrviz.lessons.draft import Draft
from lrviz.lessons.lesson import SUFFIX, Lesson, Page, save_lesson
from lrviz.lessons.rehearsal import rehearse
from lrviz.scenes.look import Look
from lrviz.ui import autosave
from lrviz.ui.dialogs.files import FileChooser, file_name
from lrviz.ui.dialogs.lesson_editor import LessonEditor
from lrviz.ui.dialogs.questions import ask_to_save
from lrviz.ui.draft_store import DraftStore, load_draft, newest_draft
from lrviz.ui.driver import Driver
from lrviz.ui.lecture import Lecture
from lrviz.ui.panels.board import Board


class Author(QObject):
    """The commands that make and edit the user's own lesson."""

    def __init__(
        self, window: QWidget, driver: Driver, chooser: FileChooser, board: Board, lecture: Lecture
    ) -> None:
        super().__init__(window)
        self._window, self._driver, self._chooser = window, driver, chooser
        self._board, self._lecture = board, lecture
        self.store = DraftStore(driver)
        self._has_begun = False

    @property
    def draft(self) -> Draft:
        return self.store.draft

    def _with_draft(self, then: Callable[[], None]) -> None:
        """Calls `then`. On first use, it loads the newest autosaved draft before that."""

        def take(found: tuple[Path, Lesson] | None) -> None:
            if found and not self._has_begun:
                self.store.switch_to(*found)
            self._has_begun = True
            then()

        if self._has_begun:
            then()
        else:
            self._driver.start("Opening your lesson", lambda _: newest_draft(), take)

    def reopen(self, path: Path) -> None:
        def take(lesson: Lesson) -> None:
            self.store.switch_to(path, lesson)
            self._has_begun = True
            self._open_editor()

        self._driver.start("Opening your lesson", lambda _: load_draft(path), take)

    def save(self, then: Callable[[], object]) -> None:
        self._save(self._driver.refuse, lambda _: then())

    def flush(self) -> bool:
        return self.store.flush()

    def close(self) -> None:
        self.store.flush()
        self.store.release()

    def _panels(self) -> tuple[str, ...]:
        """Under a caption there is room for two: the data, and what the teacher has turned to."""
        board, views = self._board, self._board.views
        if board.chosen or len(views) <= 2:
            return views
        if board.open_tab in board.shown and board.open_tab != "classes":
            return "data", views[-1]
        return "data", "loss" if self._driver.workspace.look.reading == Look.reading else "sigmoid"

    def _capture(self, use: Callable[[Page], None]) -> None:
        """Gives the draft the view on screen, and opens the editor on the result."""
        workspace = self._driver.workspace
        workspace.pause()
        document, panels = workspace.snapshot(""), self._panels()

        def show(page: Page) -> None:
            use(page)
            self._open_editor()

        self._driver.start(
            "Making the page",
            lambda progress: page_of_view(document(), panels, progress),
            lambda page: self._with_draft(lambda: show(page)),
        )

    def add_view(self) -> None:
        self._capture(lambda page: self.draft.insert(page))

    def edit(self) -> None:
        self._with_draft(self._edit_page_on_screen)

    def _edit_page_on_screen(self) -> None:
        if showing := self._lecture.showing:
            self.draft.turn_to(showing.page, self._lecture.index)
        self._open_editor()

    def adopt(self) -> None:
        """The open lesson becomes the draft."""
        rehearsed, index = self._lecture.rehearsed, self._lecture.index
        if rehearsed is None:
            return

        def copy(progress: Progress) -> Lesson:
            pages = map(standing_alone, watched(rehearsed.showings, progress))
            return replace(rehearsed.lesson, pages=tuple(pages))

        def take(lesson: Lesson) -> None:
            draft = Draft(lesson)
            draft.index, draft.path = index, rehearsed.path
            self._replace_draft(draft)

        def start() -> None:
            if rehearsed.lesson is self.draft.lesson:
                self._edit_page_on_screen()
            else:
                self._driver.start("Copying the lesson", copy, take)

        self._with_draft(start)

    def _replace_draft(self, draft: Draft) -> None:
        def go_on() -> None:
            self.store.draft = draft
            self._open_editor()

        def answered(answer: QMessageBox.StandardButton) -> None:
            if answer == QMessageBox.StandardButton.Save:
                self.save(go_on)
            elif answer == QMessageBox.StandardButton.Discard:
                go_on()

        if self.draft.has_unsaved_pages:
            ask_to_save(self._window, f"“{self.draft.lesson.title}”", "starting another", answered)
        else:
            go_on()

    def _save(self, failed: Callable[[LrvizError], None], done: Callable[[str], object]) -> None:
        """Only a lesson that plays is saved, so that no student gets a faulty one."""
        draft, lesson = self.draft, self.draft.lesson

        def write(path: Path) -> None:
            def note(_result: None) -> None:
                draft.saved, draft.path = lesson, path
                self._chooser.remember(path)
                done(f"Saved {path}. That one file is all that students need.")

            # Not the dialog's own, so that closing the dialog cannot cancel it.
            self._driver.start_export(path, lambda _: save_lesson(lesson, path), note, refuse)

        def refuse(error: LrvizError) -> None:
            failed(LrvizError(f"Not saved. {error}"))

        def ask(_rehearsed: object) -> None:
            name = draft.path or file_name(lesson.title or "Lesson", SUFFIX)
            owner = self._window.findChild(LessonEditor) or self._window
            self._chooser.ask_to_write("Save the lesson", name, SUFFIX, write, owner)

        self._driver.start("Checking the lesson", partial(rehearse, lesson), ask, refuse)

    def _open_editor(self) -> None:
        def tell(sentence: str, is_problem: bool = False) -> None:
            self._driver.refuse(LrvizError(sentence)) if is_problem else self._driver.say(sentence)
            for shown in self._window.findChildren(LessonEditor):
                shown.say(sentence, is_problem)

        def play() -> None:
            lesson, index = self.draft.lesson, self.draft.index
            editor.accept()
            self._driver.start(
                "Opening the lesson",
                lambda progress: rehearse(lesson, progress),
                lambda rehearsed: self._lecture.begin(rehearsed, index),
            )

        def retake() -> None:
            editor.accept()
            self._capture(lambda page: self.draft.take_view(page))

        def begin_another() -> None:
            editor.accept()
            self._replace_draft(Draft())

        editor = LessonEditor(self._window, self._driver, self.draft)
        editor.edited.connect(self.store.timer.schedule)
        editor.play.clicked.connect(play)
        editor.retake.clicked.connect(retake)
        editor.new.clicked.connect(begin_another)
        editor.save.clicked.connect(lambda: self._save(lambda e: tell(str(e), True), tell))
        self.store.timer.schedule()
        if others := len(list(autosave.earlier_drafts())):
            self._driver.say(f"Earlier drafts: {others}. See Lessons > Reopen an earlier draft.")
        editor.open()
