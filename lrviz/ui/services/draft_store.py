"""Autosave for the lesson that the user is writing."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject

from lrviz.core.errors import LrvizError
from lrviz.io.files import remove_file, stamp_of
from lrviz.lessons.capture import is_self_contained
from lrviz.lessons.draft import Draft
from lrviz.lessons.lesson import SUFFIX, Lesson, load_lesson, save_lesson
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.jobs import JobQueue
from lrviz.ui.services import autosave
from lrviz.ui.services.save_timer import SaveTimer

AUTOSAVE_MS = 1500
# Larger files are too slow to read while a menu opens.
QUICK_BYTES = 2_000_000


def load_draft(path: Path) -> Lesson:
    lesson = load_lesson(path)
    if not all(map(is_self_contained, lesson.pages)):
        raise LrvizError(f"{path} is not a draft that the editor can open.")
    return lesson


def newest_draft() -> tuple[Path, Lesson] | None:
    """Return the newest readable draft that no window has open."""
    for found in autosave.earlier_drafts():
        with suppress(LrvizError):
            return found.path, load_draft(found.path)
    return None


def draft_captions() -> dict[Path, str]:
    """Return a menu caption for each draft that no window has open."""
    captions = {}
    for found in autosave.earlier_drafts():
        with suppress(LrvizError, OSError):
            title = "A large lesson"
            if found.path.stat().st_size <= QUICK_BYTES:
                title = load_draft(found.path).title
            captions[found.path] = f"{title[:40]}, {found.when}"
    return captions


class DraftStore(QObject):
    """The window's draft, and the autosave file that keeps it. No two windows share a file."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self.draft = Draft()
        self._locked_file: autosave.LockedFile | None = None
        self._written: Lesson | None = None
        self._writes = JobQueue(self, controller.worker.yield_to_gui)
        self.timer = SaveTimer(self, AUTOSAVE_MS, self._save)

    def switch_to(self, path: Path, lesson: Lesson) -> None:
        """Continue an earlier draft. The current draft stays in its own file."""
        if not self.flush():
            raise LrvizError(f"Save your present lesson first. {self.timer.failure}")
        self.timer.note_success()
        self.release()
        locked_file = autosave.LockedFile(path)
        self.draft, self._written = Draft(lesson, is_saved=False), None
        if locked_file.was_free:
            self._locked_file, self._written = locked_file, lesson

    def _save(self) -> None:
        lesson = self.draft.lesson
        if not (self._locked_file or lesson.pages):
            return
        if self._locked_file is None:
            self._locked_file = autosave.LockedFile.fresh(autosave.LESSON_DRAFT, "", SUFFIX)
        locked_file = self._locked_file
        if lesson is self._written and (self._writes.is_busy or stamp_of(locked_file.path)):
            return
        locked_file.renew()

        def write(_progress: object) -> None:
            if lesson.pages:
                save_lesson(lesson, locked_file.path)
            else:
                remove_file(locked_file.path)

        def done(_result: None) -> None:
            self.timer.note_success()
            self._controller.redraw()

        def failed(error: LrvizError) -> None:
            self._written = None
            self.timer.note_failure(error)
            self._controller.redraw()

        self._written = lesson
        self._writes.add(write, done, failed)

    def flush(self) -> bool:
        """Save immediately. Return False if quitting would lose the draft."""
        self._writes.finish()
        self._save()
        self._writes.finish()
        return not (self.timer.failure and self.draft.has_unsaved_pages)

    def release(self) -> None:
        self.timer.stop()
        if self._locked_file:
            self._locked_file.release()
        self._locked_file = None
