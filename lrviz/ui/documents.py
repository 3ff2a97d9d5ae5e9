"""Keeping the work: saving, autosaving, and asking before unsaved changes go."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from lrviz.core.errors import LrvizError
from lrviz.core.progress import Progress
from lrviz.io.documents.document import SUFFIX, Document
from lrviz.io.documents.reader import load_document
from lrviz.io.documents.writer import save_document
from lrviz.io.files import stamp_of
from lrviz.ui import autosave
from lrviz.ui.dialogs.files import FileChooser
from lrviz.ui.dialogs.questions import ask_to_save
from lrviz.ui.driver import Driver
from lrviz.ui.jobs import Job
from lrviz.workspace.opening import Opening
from lrviz.workspace.state import Revision, Source

AUTOSAVE_MS = 2000
# Autosaving takes at most this share of the time, however large the work.
AUTOSAVE_SHARE = 0.05


@dataclass
class _Keeping:
    """Where the work on one source is kept, and how up to date each copy is."""

    path: Path | None
    saved: Revision
    autosaved: Revision | None
    stamp: tuple[int, int] | None
    slot: autosave.Slot | None = None


class Documents(QObject):
    def __init__(self, window: QWidget, driver: Driver, chooser: FileChooser) -> None:
        super().__init__(window)
        self._window, self._driver, self._workspace = window, driver, driver.workspace
        self._chooser = chooser
        self._keeping: dict[Source, _Keeping] = {}
        self._writes: list[Job] = []
        self._may_quit = self._autosave_has_failed = False
        self._offer = next(autosave.earlier_work(), None)
        self._timer = QTimer(self, interval=AUTOSAVE_MS, singleShot=True)
        self._timer.timeout.connect(self._autosave_if_free)
        self._workspace.before_leaving = self._leave
        driver.changed.connect(self._on_change)

    @property
    def _current(self) -> _Keeping:
        source = self._workspace.shown.source
        if source not in self._keeping:
            opened = Revision(0, source.steps)
            # A sample that is as it came can be had again, and is no work.
            autosaved = opened if source.sample else None
            self._keeping[source] = _Keeping(source.path, opened, autosaved, stamp_of(source.path))
        return self._keeping[source]

    @property
    def title(self) -> str:
        path = self._current.path
        return path.name if path else self._workspace.shown.source.title

    @property
    def has_unsaved_changes(self) -> bool:
        return bool(self._current.path) and self._current.saved != self._workspace.revision

    @property
    def offer(self) -> autosave.EarlierWork | None:
        """The last work, until the user has begun other work."""
        workspace = self._workspace
        has_begun = (
            workspace.history.done or workspace.revision.last_step > workspace.shown.source.steps
        )
        return None if has_begun or workspace.shown.source.hint is not None else self._offer

    def _on_change(self) -> None:
        title = f"{self.title}{' (edited)' * self.has_unsaved_changes} – lrviz"
        if title != self._window.windowTitle():
            self._window.setWindowTitle(title)
        if self._wants_autosave and not self._timer.isActive():
            self._timer.start()

    # Opening

    def open(self, path: Path) -> None:
        def show(document: Document) -> None:
            self._workspace.load(Opening.of_document(document, path))
            self._chooser.remember(path)

        self._driver.start(f"Opening {path.name}", lambda _: load_document(path), show)

    def recover(self, work: autosave.EarlierWork) -> None:
        def show(document: Document) -> None:
            self._workspace.load(Opening.of_document(document, None))
            slot = autosave.Slot(work.path)
            self._current.slot = slot if slot.was_free else None

        self._driver.start("Reopening", lambda _: load_document(work.path), show)

    # Saving

    def _write(
        self,
        path: Path,
        title: str,
        done: Callable[[float], object],
        failed: Callable[[LrvizError], object],
    ) -> None:
        """Of the work as it is now. `done` is given the seconds of work that it took."""
        experiment, view = self._workspace.lend(), self._workspace.look.to_keep().as_view()
        earlier = self._writes = [job for job in self._writes if job.is_active]

        def write(progress: Progress) -> float:
            for job in earlier:
                job.join()  # So that an older state never lands on a newer one.
            start = time.thread_time()
            save_document(Document(experiment.result(), title, view), path, progress)
            return time.thread_time() - start

        self._writes = [*earlier, Job(self, write, done, failed, self._driver.worker.give_way)]
        self._driver.redraw()

    def save(self) -> None:
        keeping = self._current
        if stamp_of(keeping.path) != keeping.stamp:
            self._finish_writing()  # The change may be this window's own.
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

        def done(_seconds: float) -> None:
            keeping.path, keeping.saved, keeping.stamp = path, revision, stamp_of(path)
            self._chooser.remember(path)
            self._driver.say(f"Saved {path}.")

        self._write(path, path.name, done, self._driver.refuse)

    @property
    def _wants_autosave(self) -> bool:
        workspace = self._workspace
        if workspace.shown.source.hint is not None and not workspace.revision.changes:
            return False  # A page of a lesson can be had again too.
        return bool(len(workspace.latest.dataset)) and self._current.autosaved != workspace.revision

    def _autosave_if_free(self) -> None:
        if any(job.is_active for job in self._writes):
            self._timer.start()
        else:
            self._autosave()

    def _autosave(self) -> None:
        def done(seconds: float) -> None:
            self._autosave_has_failed = False
            self._timer.setInterval(max(AUTOSAVE_MS, round(1000 * seconds / AUTOSAVE_SHARE)))

        def failed(error: LrvizError) -> None:
            keeping.autosaved = None
            if not self._autosave_has_failed:
                self._driver.refuse(LrvizError(f"Autosave failed, so save by hand. {error}"))
            self._autosave_has_failed = True

        if self._wants_autosave:
            keeping = self._current
            keeping.slot = keeping.slot or autosave.Slot.fresh(self.title)
            keeping.autosaved = self._workspace.revision
            self._write(keeping.slot.path, self.title, done, failed)

    def _leave(self) -> None:
        """Work that is being replaced joins the earlier work."""
        self._autosave()
        if slot := self._current.slot:
            slot.release()
        self._current.slot = None

    # Quitting

    def _finish_writing(self) -> None:
        for job in self._writes:
            job.finish()

    def confirm_quit(self) -> bool:
        """If not, the user is being asked, and the window is closed again on their word."""

        def answered(answer: QMessageBox.StandardButton) -> None:
            if answer == QMessageBox.StandardButton.Save:
                self.save()
                self._finish_writing()
            self._may_quit = answer == QMessageBox.StandardButton.Discard
            if self._may_quit or not self.has_unsaved_changes:
                self._window.close()

        self._finish_writing()
        if self._may_quit or not self.has_unsaved_changes:
            return True
        self._driver.do(self._workspace.pause)
        ask_to_save(self._window, self.title, "quitting", answered)
        return False

    def close(self) -> None:
        self._may_quit = True
        self._autosave()
        self._timer.stop()
        self._finish_writing()
        for keeping in self._keeping.values():
            if keeping.slot:
                keeping.slot.release()
        autosave.prune()
