"""The named document: opening it, saving it, and asking before unsaved changes go."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from lrviz.core.errors import LrvizError
from lrviz.io.documents.document import SUFFIX, Document
from lrviz.io.documents.reader import load_document
from lrviz.io.documents.writer import save_document
from lrviz.io.files import stamp_of
from lrviz.ui.dialogs.files import FileChooser
from lrviz.ui.dialogs.questions import ask_to_save
from lrviz.ui.driver import Driver
from lrviz.ui.jobs import JobQueue
from lrviz.workspace.opening import Opening
from lrviz.workspace.state import Revision, Source


@dataclass
class _Keeping:
    """Where the work on one source is saved, and how up to date that is."""

    path: Path | None
    saved: Revision
    stamp: tuple[int, int] | None


class Documents(QObject):
    def __init__(self, window: QWidget, driver: Driver, chooser: FileChooser) -> None:
        super().__init__(window)
        self._window, self._driver, self._workspace = window, driver, driver.workspace
        self._chooser = chooser
        self._keeping: dict[Source, _Keeping] = {}
        self._writes = JobQueue(self, driver.worker.give_way)
        self._may_quit = False
        driver.changed.connect(self._show_title)

    @property
    def _current(self) -> _Keeping:
        source = self._workspace.shown.source
        if source not in self._keeping:
            self._keeping[source] = _Keeping(source.path, source.revision, stamp_of(source.path))
        return self._keeping[source]

    @property
    def title(self) -> str:
        path = self._current.path
        return path.name if path else self._workspace.shown.source.title

    @property
    def has_unsaved_changes(self) -> bool:
        return bool(self._current.path) and self._current.saved != self._workspace.revision

    def _show_title(self) -> None:
        title = f"{self.title}{' (edited)' * self.has_unsaved_changes} – lrviz"
        if title != self._window.windowTitle():
            self._window.setWindowTitle(title)

    def open(self, path: Path) -> None:
        def show(document: Document) -> None:
            self._workspace.load(Opening.of_document(document, path))
            self._chooser.remember(path)

        self._driver.start(f"Opening {path.name}", lambda _: load_document(path), show)

    def save(self) -> None:
        keeping = self._current
        if stamp_of(keeping.path) != keeping.stamp:
            self._writes.finish()  # The change may be this window's own.
        if keeping.path is None:
            self.save_as()
        elif stamp_of(keeping.path) in (keeping.stamp, None):
            self._save_to(keeping.path)
        else:
            problem = f"{keeping.path.name} has been saved from elsewhere since it was opened here."
            self._driver.refuse(LrvizError(f"{problem} Choose another name, or replace it."))
            self.save_as(problem)

    def save_as(self, title: str = "Save the document") -> None:
        name = self._current.path or Path(self.title).stem + SUFFIX
        self._chooser.ask_to_write(title, name, SUFFIX, self._save_to)

    def _save_to(self, path: Path) -> None:
        keeping, revision = self._current, self._workspace.revision
        document = self._workspace.snapshot(path.name)

        def done(_result: None) -> None:
            keeping.path, keeping.saved, keeping.stamp = path, revision, stamp_of(path)
            self._chooser.remember(path)
            self._driver.say(f"Saved {path}.")

        self._writes.add(
            lambda progress: save_document(document(), path, progress), done, self._driver.refuse
        )
        self._driver.say(f"Saving {path.name}…")

    def confirm_quit(self) -> bool:
        """If not, the user is being asked, and the window is closed again on their word."""

        def answered(answer: QMessageBox.StandardButton) -> None:
            if answer == QMessageBox.StandardButton.Save:
                self.save()
                self._writes.finish()
            self._may_quit = answer == QMessageBox.StandardButton.Discard
            if self._may_quit or not self.has_unsaved_changes:
                self._window.close()

        self._writes.finish()
        if self._may_quit or not self.has_unsaved_changes:
            return True
        self._driver.do(self._workspace.pause)
        ask_to_save(self._window, self.title, "quitting", answered)
        return False

    def close(self) -> None:
        self._may_quit = True
        self._writes.finish()
