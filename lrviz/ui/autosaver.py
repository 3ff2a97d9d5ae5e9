"""Saving the work without being asked, and bringing earlier work back."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer

from lrviz.core.errors import LrvizError
from lrviz.io.documents.document import SUFFIX, Document
from lrviz.io.documents.journal import JOURNAL_SUFFIX, Journal, load_journal
from lrviz.io.documents.reader import load_document
from lrviz.io.files import suffix_of
from lrviz.ui import autosave
from lrviz.ui.driver import Driver
from lrviz.ui.jobs import JobQueue
from lrviz.workspace.opening import Opening
from lrviz.workspace.state import Revision, Source

AUTOSAVE_MS = 2000


class _File(NamedTuple):
    title: str
    journal: Journal


def _recovered(document: Document) -> Opening:
    """It must not pass for the named file, which has less in it."""
    title = document.title
    if suffix_of(title) == SUFFIX:
        title = f"{Path(title).stem} (recovered)"
    return Opening.of_document(replace(document, title=title), None)


class Autosaver(QObject):
    """`title` gives the name that the work on screen goes by. Only its file is kept locked."""

    def __init__(self, driver: Driver, title: Callable[[], str]) -> None:
        super().__init__(driver)
        self._driver, self._workspace, self._title = driver, driver.workspace, title
        self._saved: dict[Source, Revision] = {}
        self._files: dict[Source, _File] = {}
        self._slot: autosave.Slot | None = None
        self._writes = JobQueue(self, driver.worker.give_way)
        self._has_failed = False
        self._last_work = next(autosave.earlier_work(), None)
        self._timer = QTimer(self, interval=AUTOSAVE_MS, singleShot=True)
        self._timer.timeout.connect(self._save_if_free)
        self._workspace.before_leaving = self._leave
        driver.changed.connect(self._on_change)

    def renew_offer(self) -> None:
        """Another window may have taken it up."""
        if self.offer:
            self._last_work = next(autosave.earlier_work(), None)
            self._driver.redraw()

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
            self._workspace.load(_recovered(document))
            is_own = is_journal and path.parent == autosave.folder()
            if is_own and (slot := autosave.Slot(path)).was_free:
                self._slot = slot
                self._files[self._workspace.shown.source] = _File(self._title(), Journal(path))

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

    def _own_file(self, source: Source) -> _File | None:
        """The one that it had, unless another window has had it since."""
        file = self._files.get(source)
        if file and not self._slot and file.journal.is_as_written:
            slot = autosave.Slot(file.journal.path)
            self._slot = slot if slot.was_free else None
        return file if self._slot else None

    def _save(self) -> None:
        if not self._is_due:
            return
        source, title = self._workspace.shown.source, self._title()
        file = earlier = self._own_file(source)
        if file is None or file.title != title:
            self._release()
            self._slot = autosave.Slot.fresh(title)
            file = self._files[source] = _File(title, Journal(self._slot.path))
        document = self._workspace.snapshot(title)

        def write(_progress: object) -> None:
            file.journal.write(document())
            if earlier and earlier is not file:
                with suppress(OSError):
                    earlier.journal.path.unlink()

        def done(_result: None) -> None:
            self._has_failed = False

        def failed(error: LrvizError) -> None:
            self._saved.pop(source, None)
            if not self._has_failed:
                self._driver.refuse(LrvizError(f"Autosave failed, so save by hand. {error}"))
            self._has_failed = True

        self._saved[source] = self._workspace.revision
        self._writes.add(write, done, failed)
        self._driver.redraw()

    def _release(self) -> None:
        if self._slot:
            self._slot.release()
        self._slot = None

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
