"""Making a lesson from what the window shows. The draft is kept even if it is never saved."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from lrviz.core.errors import LrvizError
from lrviz.core.locale import current_locale
from lrviz.core.progress import Progress
from lrviz.interaction.layout import FIRST_TAB, PanelLayout
from lrviz.interaction.lesson_player import LessonPlayer
from lrviz.io.files import file_name
from lrviz.lessons.capture import page_from_document, self_contained, self_contained_pages
from lrviz.lessons.catalogue import included
from lrviz.lessons.draft import Draft
from lrviz.lessons.lesson import PLAIN_PAGE, SUFFIX, Lesson, Page, save_lesson
from lrviz.lessons.renotation import rewrite_built_in_text
from lrviz.lessons.runner import PreparedLesson, prepare_lesson
from lrviz.scenes.view_state import ViewState
from lrviz.ui.dialogs.files import FileChooser
from lrviz.ui.dialogs.lesson_editor import LessonEditor
from lrviz.ui.dialogs.questions import ask_to_save
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.services import autosave
from lrviz.ui.services.draft_store import DraftStore, load_draft, newest_draft
from lrviz.workspace.document import Notice


class LessonAuthor(QObject):
    def __init__(
        self,
        window: QWidget,
        controller: Controller,
        chooser: FileChooser,
        panel_layout: PanelLayout,
        lesson_player: LessonPlayer,
    ) -> None:
        super().__init__(window)
        self._window, self._controller, self._chooser = window, controller, chooser
        self._panel_layout, self._lesson_player = panel_layout, lesson_player
        self.store = DraftStore(controller)
        self._has_begun = False

    @property
    def draft(self) -> Draft:
        return self.store.draft

    def _with_draft(self, then: Callable[[], None]) -> None:
        """Call `then`. On first use, load the newest autosaved draft before that."""

        def on_loaded(found: tuple[Path, Lesson] | None) -> None:
            if found and not self._has_begun:
                self.store.switch_to(*found)
            self._has_begun = True
            then()

        if self._has_begun:
            then()
        else:
            self._controller.start("Opening your lesson", lambda _: newest_draft(), on_loaded)

    def reopen(self, path: Path) -> None:
        def on_loaded(lesson: Lesson) -> None:
            self.store.switch_to(path, lesson)
            self._has_begun = True
            self._open_editor()

        self._controller.start("Opening your lesson", lambda _: load_draft(path), on_loaded)

    def save(self, then: Callable[[], object]) -> None:
        self._save(self._controller.show_error, lambda _: then())

    def close(self) -> None:
        self.store.flush()
        self.store.release()

    def _panels(self) -> tuple[str, ...]:
        """Choose a page's panels. By default two fit: the data, and the one the teacher uses."""
        panel_layout, page_names = self._panel_layout, self._panel_layout.shown
        if panel_layout.chosen or len(page_names) <= 2:
            return page_names
        if panel_layout.open_tab in panel_layout.shown and panel_layout.open_tab != FIRST_TAB:
            return panel_layout.main, page_names[-1]
        sigmoid_mode = self._controller.workspace.view_state.sigmoid_mode
        return panel_layout.main, "loss" if sigmoid_mode == ViewState.sigmoid_mode else "sigmoid"

    def _make_page(self, make: Callable[[Progress], Page], use: Callable[[Page], None]) -> None:
        """Make a page in the background, pass it to `use`, and open the editor."""

        def show(page: Page) -> None:
            use(page)
            self._open_editor()

        self._controller.start(
            "Making the page", make, lambda page: self._with_draft(lambda: show(page))
        )

    def _capture(self, use: Callable[[Page], None]) -> None:
        workspace = self._controller.workspace
        workspace.pause()
        document, panels = workspace.snapshot(""), self._panels()
        self._make_page(lambda progress: page_from_document(document(), panels, progress), use)

    def add_view(self) -> None:
        """Add what is on screen as a page. A lesson's page comes with its words."""
        player, index = self._lesson_player, self._lesson_player.index
        if (lesson := player.prepared_lesson) is None:
            self._capture(lambda page: self._add([page]))
        elif player.is_disturbed:  # The lesson's answer may not hold for this view.
            own = replace(lesson.lesson.pages[index], answer=None, answer_page=None)
            self._capture(lambda page: self._add([replace(own, commands=page.commands)]))
        elif lesson.is_complete:
            self._make_page(lambda _: self_contained(lesson, index), lambda page: self._add([page]))
        else:
            player.when_complete(self.add_view)

    def _add(self, pages: Sequence[Page], index: int | None = None) -> None:
        """Insert pages that are in the window's notation. The first ones give it to the draft."""
        draft, locale = self.draft, current_locale()
        if draft.lesson.notation is None:
            draft.set_locale(locale)
        source = Lesson("", "", tuple(pages), locale.notation)
        draft.insert(
            rewrite_built_in_text(source, draft.lesson.locale(locale).notation).pages, index
        )

    def edit(self) -> None:
        self._with_draft(self._edit_page_on_screen)

    def _edit_page_on_screen(self) -> None:
        if prepared_page := self._lesson_player.prepared_page:
            self.draft.go_to(prepared_page.page, self._lesson_player.index)
        self._open_editor()

    def edit_copy(self) -> None:
        """Replace the draft with a copy of the open lesson."""
        prepared_lesson, index = self._lesson_player.prepared_lesson, self._lesson_player.index
        if prepared_lesson is None:
            return

        def copy(progress: Progress) -> Lesson:
            own, pages = prepared_lesson.lesson, self_contained_pages(prepared_lesson, progress)
            if prepared_lesson.path:  # The author's next page goes on deciding the answer.
                pairs = zip(pages, own.pages, strict=True)
                pages = [
                    new if old.answer_page else replace(new, answer_page=None) for new, old in pairs
                ]
            return replace(own, pages=tuple(pages), **own.locale(current_locale())._asdict())

        def on_loaded(lesson: Lesson) -> None:
            draft = Draft(lesson)
            draft.index, draft.path = index, prepared_lesson.path
            self._replace_draft(draft)

        def start() -> None:
            if prepared_lesson.lesson == self.draft.lesson:
                if prepared_lesson.path:  # An autosaved draft does not know that it was saved.
                    self.draft.saved, self.draft.path = self.draft.lesson, prepared_lesson.path
                self._edit_page_on_screen()
            else:
                self._controller.start("Copying the lesson", copy, on_loaded)

        self._with_draft(start)

    def _replace_draft(self, draft: Draft) -> None:
        def proceed() -> None:
            self.store.draft = draft
            self._open_editor()

        def answered(answer: QMessageBox.StandardButton) -> None:
            if answer == QMessageBox.StandardButton.Save:
                self.save(proceed)
            elif answer == QMessageBox.StandardButton.Discard:
                proceed()

        if self.draft.has_unsaved_pages:
            ask_to_save(self._window, f"“{self.draft.lesson.title}”", "starting another", answered)
        else:
            proceed()

    def _save(self, failed: Callable[[LrvizError], None], done: Callable[[str], object]) -> None:
        """Save the draft only if it plays without error, so that no student gets a broken one."""
        draft, lesson = self.draft, self.draft.lesson

        def write(path: Path) -> None:
            def on_saved(_result: None) -> None:
                draft.saved, draft.path = lesson, path
                self._chooser.remember(path)
                done(f"Saved {path}. That one file is all that students need.")

            # The controller owns this job, so closing the dialog cannot cancel it.
            self._controller.start_export(
                path, lambda _: save_lesson(lesson, path), on_saved, on_error
            )

        def on_error(error: LrvizError) -> None:
            failed(LrvizError(f"Not saved. {error}"))

        def ask(_prepared_lesson: object) -> None:
            name = draft.path or file_name(lesson.title or "Lesson", SUFFIX)
            owner = self._window.findChild(LessonEditor) or self._window
            self._chooser.ask_to_write("Save the lesson", name, SUFFIX, write, owner)

        check = partial(prepare_lesson, lesson)
        self._controller.start("Checking the lesson", check, ask, on_error)

    @property
    def _editors(self) -> list[LessonEditor]:
        """The editor, if the user has not closed it while a job ran."""
        return list(self._window.findChildren(LessonEditor))

    def _tell(self, sentence: str, is_error: bool = False) -> None:
        self._controller.workspace.show_notice(Notice(sentence, is_error))
        self._controller.redraw()
        for editor in self._editors:
            editor.show_message(sentence, is_error)

    def _fail(self, error: LrvizError) -> None:
        self._tell(str(error), is_error=True)

    def _play(self) -> None:
        lesson, index = self.draft.lesson, self.draft.index

        def begin(prepared_lesson: PreparedLesson) -> None:
            for editor in self._editors:
                editor.accept()
            self._lesson_player.begin(prepared_lesson, index)

        prepare = partial(prepare_lesson, lesson)
        self._controller.start("Opening the lesson", prepare, begin, self._fail)

    def _add_in_editor(self, pages: Sequence[Page]) -> None:
        try:
            self._add(pages, self.draft.index + 1)
        except LrvizError as error:
            self._fail(error)
            return
        self.store.timer.schedule()
        for editor in self._editors:
            editor.show_draft()

    def _add_built_in(self, name: str, numbers: list[int] | None) -> None:
        def copy(progress: Progress) -> list[Page]:
            lesson = Lesson("", "", tuple(included(name, numbers)))
            return self_contained_pages(prepare_lesson(lesson, progress))

        self._controller.start("Copying the pages", copy, self._add_in_editor, self._fail)

    def _open_editor(self) -> None:
        def retake() -> None:
            editor.accept()
            self._capture(lambda page: self.draft.replace_view(page))

        def begin_another() -> None:
            editor.accept()
            self._replace_draft(Draft())

        editor = LessonEditor(self._window, self._controller, self.draft, self._chooser)
        editor.adds_plain_page.connect(lambda: self._add_in_editor([PLAIN_PAGE]))
        editor.adds_built_in.connect(self._add_built_in)
        editor.edited.connect(self.store.timer.schedule)
        editor.play.clicked.connect(self._play)
        editor.retake.clicked.connect(retake)
        editor.new.clicked.connect(begin_another)
        editor.save.clicked.connect(lambda: self._save(self._fail, self._tell))
        self.store.timer.schedule()
        if others := len(list(autosave.earlier_drafts())):
            self._controller.show_message(
                f"Earlier drafts: {others}. See Lessons > Reopen an earlier draft."
            )
        editor.open()
