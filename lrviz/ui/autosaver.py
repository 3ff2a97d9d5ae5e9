"""Saving the work without being asked, and bringing earlier work back."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from lrviz.core.errors import LrvizError
from lrviz.io.documents.document import Document
from lrviz.io.documents.journal import JOURNAL_SUFFIX, Journal, load_journal
from lrviz.io.documents.reader import load_document
from lrviz.io.files import suffix_of
from lrviz.ui import autosave
from lrviz.ui.driver import Driver
from lrviz.ui.jobs import JobQueue
from lrviz.workspace.opening import Opening
from lrviz.workspace.state import Revision, Source

AUTOSAVE_MS = 2000


class Autosaver(QObject):
    """`title` gives the name that the work on screen goes by."""

    def __init__(self, driver: Driver, title: Callable[[], str]) -> None:
        super().__init__(driver)
        self._driver, self._workspace, self._title = driver, driver.workspace, title
        self._saved: dict[Source, Revision] = {}
        self._file: tuple[autosave.Slot, Journal] | None = None
        self._writes = JobQueue(self, driver.worker.give_way)
        self._has_failed = False
        self._last_work = next(autosave.earlier_work(), None)
        self._timer = QTimer(self, interval=AUTOSAVE_MS, singleShot=True)
        self._timer.timeout.connect(self._save_if_free)
        self._workspace.before_leaving = self._leave
        driver.changed.connect(self._on_change)

    @property
    def offer(self) -> autosave.EarlierWork | None:
        """The last work, until the user has begun other work."""
        workspace, source = self._workspace, self._workspace.shown.source
        has_begun = workspace.history.done or workspace.revision.last_step > source.steps
        return None if has_begun or source.is_page else self._last_work

    def recover(self, path: Path) -> None:
        is_journal = suffix_of(path) == JOURNAL_SUFFIX
        load = load_journal if is_journal else load_document

        def show(document: Document) -> None:
            self._workspace.load(Opening.of_document(document, None))
            is_own = is_journal and path.parent == autosave.folder()
            if is_own and (slot := autosave.Slot(path)).was_free:
                self._file = slot, Journal(path)

        self._driver.start("Reopening", lambda _: load(path), show)

    @property
    def _is_due(self) -> bool:
        source, revision = self._workspace.shown.source, self._workspace.revision
        # A page of a lesson, or a sample as it came, can be had again.
        if source.is_page and not revision.changes:
            return False
        saved = self._saved.get(source, source.sample and source.revision)
        return bool(len(self._workspace.latest.dataset)) and saved != revision

    def _on_change(self) -> None:
        if self._is_due and not self._timer.isActive():
            self._timer.start()

    def _save_if_free(self) -> None:
        if self._writes.is_busy:
            self._timer.start()
        else:
            self._save()

    def _save(self) -> None:
        if not self._is_due:
            return
        if self._file is None:
            slot = autosave.Slot.fresh(self._title())
            self._file = slot, Journal(slot.path)
        source, (_, journal) = self._workspace.shown.source, self._file
        document = self._workspace.snapshot(self._title())

        def done(_result: None) -> None:
            self._has_failed = False

        def failed(error: LrvizError) -> None:
            self._saved.pop(source, None)
            if not self._has_failed:
                self._driver.refuse(LrvizError(f"Autosave failed, so save by hand. {error}"))
            self._has_failed = True

        self._saved[source] = self._workspace.revision
        self._writes.add(lambda _: journal.write(document()), done, failed)
        self._driver.redraw()

    def _release(self) -> None:
        if self._file:
            self._file[0].release()
        self._file = None

    def _leave(self) -> None:
        """Work that is being replaced joins the earlier work."""
        self._save()
        self._release()

    def close(self) -> None:
        self._save()
        self._timer.stop()
        self._writes.finish()
        self._release()
        autosave.prune()
