"""The autosave folder.

Each piece of work has its own file, which is locked while a window has it open. So a window never
overwrites or offers another window's file. A lock is ignored if its process has died.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from urllib.parse import quote, unquote

from PySide6.QtCore import QLockFile, QStandardPaths

from lrviz.io.documents.document import SUFFIX
from lrviz.io.documents.journal import JOURNAL_SUFFIX
from lrviz.io.files import TEMPORARY_NAME, stamp_of
from lrviz.lessons import lesson
from lrviz.scenes.drawing.spans import shortened

# Always keep this many files of the user's own work, and this many disposable files.
MIN_KEPT_FILES = 20
# Beyond that number, the user's own work is deleted only at this age.
KEPT_FOR = timedelta(days=30)
LONGEST_TITLE = 150
# Prefixes of file names.
DISPOSABLE, LESSON_DRAFT = "page", "draft"


def folder() -> Path:
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(data) / "lrviz" / "autosave"


class LockedFile:
    """An autosave file and its lock. `was_free` is True if no other window held the lock."""

    def __init__(self, path: Path) -> None:
        self.path, self._lock_path = path, Path(f"{path}.lock")
        self._lock = QLockFile(str(self._lock_path))
        self._lock.setStaleLockTime(0)  # Never expire: a window may stay open for hours.
        self._try_lock()
        # On a full disk, locking fails although nobody has the lock.
        self.was_free = self._lock.error() != QLockFile.LockError.LockFailedError

    @staticmethod
    def fresh(prefix: str, title: str, suffix: str) -> "LockedFile":
        name = quote(title, safe=" ", errors="replace")[:LONGEST_TITLE]
        return LockedFile(folder() / f"{prefix}{os.urandom(6).hex()}-{name}{suffix}")

    def _try_lock(self) -> None:
        with suppress(OSError):  # Writing will then fail, and say why.
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._lock.tryLock(0)

    def renew(self) -> None:
        """Create the folder and the lock again if they have been deleted."""
        if not (self._lock.isLocked() and stamp_of(self._lock_path)):
            self.release()
            self._try_lock()

    def release(self) -> None:
        if self._lock.isLocked() and not stamp_of(self._lock_path):
            with suppress(OSError):  # Qt prints a warning if it finds no file to remove.
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self._lock_path.touch()
        self._lock.unlock()


@dataclass(frozen=True)
class EarlierWork:
    path: Path
    time: datetime

    @property
    def is_disposable(self) -> bool:
        return self.path.name.startswith(DISPOSABLE)

    @property
    def when(self) -> str:
        is_today = self.time.date() == datetime.now().date()
        return f"{self.time:{'%H:%M' if is_today else '%d %b %H:%M'}}"

    @property
    def caption(self) -> str:
        title = shortened(unquote(self.path.stem.partition("-")[2], errors="ignore"), 28)
        return f"{title}, {self.when}"


def _not_open(*patterns: str) -> Iterator[EarlierWork]:
    """Yield the files that no window has open, newest first."""
    found = []
    with suppress(OSError):
        for path in [path for pattern in patterns for path in folder().glob(pattern)]:
            with suppress(OSError):  # Another window may be pruning.
                found.append(EarlierWork(path, datetime.fromtimestamp(path.stat().st_mtime)))
    for work in sorted(found, key=lambda work: (work.time, not work.is_disposable), reverse=True):
        locked_file = LockedFile(work.path)
        locked_file.release()
        if locked_file.was_free:
            yield work


def earlier_work() -> Iterator[EarlierWork]:
    # The folder may also hold documents, which older releases of lrviz autosaved.
    return _not_open(f"*{JOURNAL_SUFFIX}", f"*{SUFFIX}")


def earlier_drafts() -> Iterator[EarlierWork]:
    return _not_open(f"{LESSON_DRAFT}*{lesson.SUFFIX}")


def prune() -> None:
    found = list(earlier_work())
    disposable = [work for work in found if work.is_disposable][MIN_KEPT_FILES:]
    own = [work for work in found if not work.is_disposable][MIN_KEPT_FILES:]
    for work in (*disposable, *(each for each in own if datetime.now() - each.time > KEPT_FOR)):
        with suppress(OSError):
            work.path.unlink()
    for draft in folder().glob(
        TEMPORARY_NAME.format("*")
    ):  # Left by a window killed while writing.
        with suppress(OSError):
            if datetime.now() - datetime.fromtimestamp(draft.stat().st_mtime) > timedelta(days=1):
                draft.unlink()
