"""The folder of work that was saved without being asked for.

Each piece of work has its own file, locked while a window has it open, so windows never overwrite
or offer each other's. The lock of a process that has died counts for nothing.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from urllib.parse import quote, unquote

from PySide6.QtCore import QLockFile, QStandardPaths

from lrviz.io.documents.document import SUFFIX
from lrviz.io.documents.journal import JOURNAL_SUFFIX
from lrviz.io.files import DRAFT
from lrviz.scenes.text import shortened

MOST_KEPT = 20
LONGEST_TITLE = 150


def folder() -> Path:
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(data) / "lrviz" / "autosave"


class Slot:
    """An autosave file and its lock, which `was_free` says that this window got."""

    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, QLockFile(f"{path}.lock")
        self._lock.setStaleLockTime(0)  # A lecture is long; only a dead owner frees the lock.
        self.was_free = self._lock.tryLock(0)

    @staticmethod
    def fresh(title: str) -> "Slot":
        with suppress(OSError):  # Writing will then fail, and say why.
            folder().mkdir(parents=True, exist_ok=True)
        name = quote(title, safe=" ", errors="replace")[:LONGEST_TITLE]
        return Slot(folder() / f"{os.urandom(6).hex()}-{name}{JOURNAL_SUFFIX}")

    @staticmethod
    def first_free(stem: str, suffix: str) -> "Slot":
        """The same file every time, unless another window has it."""
        with suppress(OSError):
            folder().mkdir(parents=True, exist_ok=True)
        slots = (Slot(folder() / f"{stem}-{number}{suffix}") for number in range(1, MOST_KEPT))
        return next((slot for slot in slots if slot.was_free), None) or Slot(
            folder() / (stem + suffix)
        )

    def release(self) -> None:
        self._lock.unlock()


@dataclass(frozen=True)
class EarlierWork:
    path: Path
    time: datetime

    @property
    def caption(self) -> str:
        title = shortened(unquote(self.path.stem.partition("-")[2], errors="ignore"), 28)
        is_today = self.time.date() == datetime.now().date()
        return f"{title}, {self.time:{'%H:%M' if is_today else '%d %b %H:%M'}}"


def earlier_work() -> Iterator[EarlierWork]:
    """What no window has open, newest first."""
    found = []
    # Earlier versions of lrviz autosaved documents.
    for path in (*folder().glob(f"*{JOURNAL_SUFFIX}"), *folder().glob(f"*{SUFFIX}")):
        with suppress(OSError):  # Another window may be pruning.
            found.append(EarlierWork(path, datetime.fromtimestamp(path.stat().st_mtime)))
    for work in sorted(found, key=lambda work: work.time, reverse=True):
        slot = Slot(work.path)
        slot.release()
        if slot.was_free:
            yield work


def prune() -> None:
    for work in islice(earlier_work(), MOST_KEPT, None):
        with suppress(OSError):
            work.path.unlink()
    for draft in folder().glob(DRAFT.format("*")):  # Left by a window that was killed in mid-write.
        with suppress(OSError):
            if datetime.now() - datetime.fromtimestamp(draft.stat().st_mtime) > timedelta(days=1):
                draft.unlink()
