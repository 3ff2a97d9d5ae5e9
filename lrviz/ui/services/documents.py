"""Opening and saving documents on the user's command."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from lrviz.core.errors import LrvizError
from lrviz.io.documents.document import SUFFIX, Document
from lrviz.io.documents.reader import load_document
from lrviz.io.documents.writer import save_document
from lrviz.io.files import file_name, stamp_of
from lrviz.training.problem import EDITED
from lrviz.ui.dialogs.files import FileChooser
from lrviz.ui.dialogs.questions import Answer, ask_to_save
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.jobs import JobQueue
from lrviz.ui.services.open_work import OpenWork, Work
from lrviz.workspace.load_request import LoadRequest


class Documents(QObject):
    """The commands that open and save documents. It also keeps the window's title up to date."""

    def __init__(
        self, window: QWidget, controller: Controller, chooser: FileChooser, open_work: OpenWork
    ) -> None:
        super().__init__(window)
        self._window, self._controller, self._workspace = window, controller, controller.workspace
        self._chooser, self._open_work = chooser, open_work
        self._writes = JobQueue(self, controller.worker.yield_to_gui)
        controller.changed.connect(self._show_title)

    @property
    def has_unsaved_changes(self) -> bool:
        work = self._open_work.current
        return bool(work.path) and work.is_changed

    @property
    def unsaved(self) -> list[Work]:
        """The documents whose changes have been neither saved nor discarded."""
        works = (work for work in self._open_work.all if work.path and work.is_changed)
        return [work for work in works if work.is_on_screen or not work.is_discarded]

    def _show_title(self) -> None:
        title = self._open_work.current.title
        if self.has_unsaved_changes:
            title += " (edited)"
        if self._workspace.dataset.is_edited:
            title += f", {EDITED}"
        if self._window.windowTitle() != f"{title} – lrviz":
            self._window.setWindowTitle(f"{title} – lrviz")

    def open(self, path: Path) -> None:
        """Open a document. If this window has unsaved changes to it, ask about them first."""
        work = next((each for each in self.unsaved if each.path == path.absolute()), None)
        if work is None:
            self._load(path)
            return

        def answered(answer: Answer) -> None:
            if answer == Answer.Save:
                self._controller.do(self.save, work, lambda: self._load(path))
            elif answer == Answer.Discard:
                work.is_discarded = True
                self._load(path)

        self._workspace.pause()
        ask_to_save(self._window, work.title, "opening it again", answered)

    def _load(self, path: Path) -> None:
        def show(document: Document) -> None:
            self._workspace.load(LoadRequest.of_document(document, path))
            self._chooser.remember(path)

        self._controller.start(f"Opening {path.name}", lambda _: load_document(path), show)

    def save(self, work: Work | None = None, then: Callable[[], object] | None = None) -> None:
        """Save `work` (by default, the work on screen), and call `then` if that succeeds."""
        work = work or self._open_work.current
        if stamp_of(work.path) != work.stamp:
            self._writes.finish()  # The change may be this window's own.
        if work.path is None:
            self._ask_where(work, "Save the document", then)
        elif stamp_of(work.path) in (work.stamp, None):
            self._save_to(work, work.path, then)
        else:
            message = f"{work.path.name} has been saved from elsewhere since it was opened here."
            self._controller.show_error(
                LrvizError(f"{message} Choose another name, or replace it.")
            )
            self._ask_where(work, message, then)

    def save_as(self) -> None:
        self._ask_where(self._open_work.current, "Save the document", None)

    def _ask_where(self, work: Work, title: str, then: Callable[[], object] | None) -> None:
        # A table's title is the name of its file. A lesson's may be "1. Which class?".
        stem = (
            work.title
            if work.source.is_lesson_page
            else re.sub(r"\.[A-Za-z]{3,5}$", "", work.title)
        )
        name = work.path or file_name(stem, SUFFIX)
        self._chooser.ask_to_write(title, name, SUFFIX, lambda to: self._save_to(work, to, then))

    def _save_to(self, work: Work, path: Path, then: Callable[[], object] | None) -> None:
        revision, document = work.revision, work.snapshot(path.name)

        def done(_result: None) -> None:
            work.path, work.saved_revision, work.stamp = path, revision, stamp_of(path)
            self._chooser.remember(path)
            self._controller.show_message(f"Saved {path}.")

        self._writes.add(
            lambda progress: save_document(document(), path, progress),
            done,
            self._controller.show_error,
        )
        self._controller.show_message(f"Saving {path.name}…")
        if then:
            self.finish_saving()
            if work.saved_revision == revision and work.path == path:
                then()

    def finish_saving(self) -> None:
        self._writes.finish()
