"""Automatic saving, and recovery of earlier work."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from PySide6.QtCore import QObject

from lrviz.core.errors import LrvizError
from lrviz.io.documents.document import Document
from lrviz.io.documents.journal import JOURNAL_SUFFIX, Journal, load_saved_work
from lrviz.io.file_kinds import FileKind
from lrviz.io.files import remove_file, stamp_of
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.jobs import JobQueue
from lrviz.ui.services import autosave
from lrviz.ui.services.open_work import OpenWork, Work
from lrviz.ui.services.save_timer import SaveTimer
from lrviz.workspace.document import Revision, Source
from lrviz.workspace.load_request import LoadRequest

AUTOSAVE_MS = 2000


@dataclass
class _File:
    """The autosave file of one piece of work.

    `name` is the prefix and title in the file's name. `saved` is the revision last sent to it.
    `outdated` has the stamps of the work's files under earlier names. They are deleted once this
    one is written, unless another window has changed them.
    """

    name: tuple[str, str] | None = None
    journal: Journal | None = None
    locked_file: autosave.LockedFile | None = None
    saved: Revision | None = None
    has_failed: bool = False
    outdated: dict[Path, object] = field(default_factory=dict)

    def release(self) -> None:
        if self.locked_file:
            self.locked_file.release()
        self.locked_file = None

    def lock(self, name: tuple[str, str]) -> Journal:
        """Lock the file, or start a new one if the name changed or another window used it."""
        if self.journal and not self.locked_file and self.journal.is_as_written:
            locked_file = autosave.LockedFile(self.journal.path)
            self.locked_file = locked_file if locked_file.was_free else None
        if self.journal and self.locked_file:
            if name == self.name:
                self.locked_file.renew()
                return self.journal
            self.outdated[self.journal.path] = stamp_of(self.journal.path)
        self.release()
        self.name, self.locked_file = name, autosave.LockedFile.fresh(*name, JOURNAL_SUFFIX)
        self.journal = Journal(self.locked_file.path)
        return self.journal


def _name_of(work: Work) -> tuple[str, str]:
    prefix = autosave.DISPOSABLE if work.is_disposable else ""
    return prefix, work.title


class Autosaver(QObject):
    """The writer of autosave files. Only the file of the work on screen is kept locked."""

    def __init__(self, controller: Controller, open_work: OpenWork) -> None:
        super().__init__(controller)
        self._controller, self._workspace = controller, controller.workspace
        self._open_work = open_work
        self._files: defaultdict[Source, _File] = defaultdict(_File)
        self._writes = JobQueue(self, controller.worker.yield_to_gui)
        self._last_work = next(autosave.earlier_work(), None)
        self.timer = SaveTimer(self, AUTOSAVE_MS, self._save_if_free)
        self._last_on_screen = self._workspace.shown.source
        open_work.on_leaving.append(self._leave)
        self._workspace.call_before_clearing(self._keep_before_clearing)
        controller.changed.connect(self._on_change)

    def renew_offer(self) -> None:
        """Look up the offered work again, since another window may have opened it."""
        if self.offer:
            self._last_work = next(autosave.earlier_work(), None)
            self._controller.redraw()

    @property
    def offer(self) -> autosave.EarlierWork | None:
        """The earlier work to offer for reopening, or None once the user has begun other work."""
        workspace, source = self._workspace, self._workspace.shown.source
        has_begun = workspace.undo_stack.done or workspace.revision.last_step > source.steps
        return None if has_begun or source.is_lesson_page else self._last_work

    def recover(self, path: Path) -> None:
        def show(document: Document) -> None:
            self._workspace.load(LoadRequest.of_autosave(document))
            is_own = FileKind.of(path) is FileKind.AUTOSAVE and path.parent == autosave.folder()
            if is_own and (locked_file := autosave.LockedFile(path)).was_free:
                work = self._open_work.current
                name = None if path.name.startswith(autosave.DISPOSABLE) else _name_of(work)
                self._files[work.source] = _File(name, Journal(path), locked_file)

        self._controller.start("Reopening", lambda _: load_saved_work(path), show)

    def _is_due(self, work: Work) -> bool:
        file, revision = self._files[work.source], work.revision
        # An unchanged lesson page or sample can be recreated, so it needs no autosave.
        if work.source.is_lesson_page and not (revision.changes or revision.choices):
            return False
        if work.source.sample and revision == work.source.revision and not file.journal:
            return False
        return work.has_points and file.saved != revision

    def _on_change(self) -> None:
        work = self._open_work.current
        if work.source is not self._last_on_screen:
            # Work that comes back is written again, so that the next window offers it first.
            self._last_on_screen, self._files[work.source].saved = work.source, None
        if self._is_due(work):
            self.timer.schedule()

    def _save_if_free(self) -> None:
        if self._writes.is_busy:
            self.timer.start()
            return
        if not self._failed_work():  # The user may have deleted the points that failed to save.
            self.timer.note_success()
            self._controller.redraw()
        self._save_all()

    def _save_all(self) -> None:
        for work in self._open_work.all:
            journal = self._files[work.source].journal
            if journal and not self._writes.is_busy and not stamp_of(journal.path):
                self._files[work.source].saved = None  # The file has been deleted.
        for work in self._open_work.all:
            self._save(work)
            if not work.is_on_screen:
                self._files[work.source].release()

    def _save(self, work: Work) -> None:
        if not self._is_due(work):
            return
        file = self._files[work.source]
        journal, document = file.lock(_name_of(work)), work.snapshot(work.title)
        outdated = file.outdated.copy()

        def write(_progress: object) -> None:
            journal.write(document())
            for path, stamp in outdated.items():
                if stamp_of(path) == stamp:
                    remove_file(path)

        def done(_result: None) -> None:
            file.has_failed = False
            for path in outdated:
                file.outdated.pop(path, None)
            if not self._failed_work():
                self.timer.note_success()
            self._controller.redraw()

        def failed(error: LrvizError) -> None:
            file.saved, file.has_failed = None, True
            self.timer.note_failure(error)
            self._controller.redraw()

        file.saved = work.revision
        self._writes.add(write, done, failed)

    def _leave(self, work: Work) -> None:
        """Save and unlock work that is being replaced, so that it can be reopened later."""
        self._save(work)
        self._files[work.source].release()

    def _keep_before_clearing(self) -> None:
        """Start a new file before Clear, so that the cleared points can still be reopened."""
        work = self._open_work.current
        self._leave(work)
        del self._files[work.source]

    def _failed_work(self) -> list[Work]:
        failed = (work for work in self._open_work.all if self._files[work.source].has_failed)
        return [work for work in failed if work.has_points]

    def flush(self) -> list[Work]:
        """Save immediately, and return the user's own work that quitting would lose."""
        self._writes.finish()
        self._save_all()
        self._writes.finish()
        return [work for work in self._failed_work() if work.exists_only_here]

    def close(self) -> None:
        current = self._files[self._open_work.current.source]
        self._writes.finish()
        current.saved = None  # Written again, so that the next window offers it first.
        self.flush()
        self.timer.stop()
        current.release()
        autosave.prune()
