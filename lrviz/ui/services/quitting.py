"""The questions before the window closes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMessageBox, QWidget

from lrviz.ui.dialogs.questions import Answer, ask, ask_to_save
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.services.autosaver import Autosaver
from lrviz.ui.services.documents import Documents
from lrviz.ui.services.lesson_author import LessonAuthor

# Saves something, and then calls its argument.
Save = Callable[[Callable[[], object]], None]


class QuitCheck:
    """The check that quitting loses nothing.

    It asks one question at a time, and calls `close` on the window again after each answer.
    """

    def __init__(
        self,
        window: QWidget,
        controller: Controller,
        documents: Documents,
        autosaver: Autosaver,
        author: LessonAuthor,
    ) -> None:
        self._window, self._controller = window, controller
        self._documents, self._autosaver, self._author = documents, autosaver, author
        # What the user has agreed to lose in this attempt to quit.
        self._discarded: set[object] = set()
        self._is_resuming = self._is_waiting = False
        self._export_question: QMessageBox | None = None
        controller.export_ended.connect(self._on_export_ended)

    def may_quit(self) -> bool:
        """Return True if nothing would be lost. Otherwise ask the user, and return False."""
        if not self._is_resuming:
            self._discarded.clear()
        if self._controller.exports:
            self._ask_about_export()
            return False
        self._documents.finish_saving()
        for work in self._documents.unsaved:
            if work not in self._discarded:
                answered = self._answered(work, partial(self._documents.save, work))
                ask_to_save(self._window, work.title, "quitting", answered)
                return False
        at_risk: dict[object, tuple[str, Save]] = {
            work: (f"“{work.title}”", partial(self._documents.save, work))
            for work in self._autosaver.flush()
        }
        if not self._author.store.flush():
            draft = self._author.draft
            at_risk[draft] = f"your lesson “{draft.lesson.title}”", self._author.save
        for subject, (title, save) in at_risk.items():
            if subject not in self._discarded:
                question = f"Autosave has failed, so {title} will be lost. Save it before quitting?"
                ask(self._window, "Unsaved work", question, self._answered(subject, save))
                return False
        return True

    def _resume(self) -> None:
        self._is_resuming = True
        try:
            self._window.close()
        finally:
            self._is_resuming = False

    def _answered(self, subject: object, save: Save) -> Callable[[Answer], None]:
        def answered(answer: Answer) -> None:
            if answer == Answer.Save:
                self._controller.do(save, self._resume)
            elif answer == Answer.Discard:
                self._discarded.add(subject)
                self._resume()

        self._controller.do(self._controller.workspace.pause)
        return answered

    def _ask_about_export(self) -> None:
        def answered(answer: Answer) -> None:
            self._export_question, self._is_waiting = None, False
            if answer == Answer.Discard:
                self._controller.cancel_exports()
            if answer in (Answer.Save, Answer.Discard):
                self._is_waiting = bool(self._controller.exports)
                if self._is_waiting:
                    self._controller.show_message(
                        f"Writing {names}… lrviz will quit when that is done."
                    )
                else:
                    self._resume()

        names = " and ".join(self._controller.exports)
        captions = {Answer.Save: "Wait, then quit", Answer.Discard: "Stop it and quit"}
        question = f"lrviz is still writing {names}. Wait for it before quitting?"
        self._export_question = ask(self._window, "Unfinished file", question, answered, captions)

    def _on_export_ended(self, is_written: bool) -> None:
        if not is_written:  # The window stays open, to show why.
            self._is_waiting = False
            if self._export_question:
                self._export_question.reject()
        elif self._is_waiting and not self._controller.exports:
            self._is_waiting = False
            self._resume()
