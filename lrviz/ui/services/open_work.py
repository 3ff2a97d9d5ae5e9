"""The pieces of work that a window has had open, and whether each has been saved."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lrviz.io.documents.document import Document
from lrviz.io.files import stamp_of
from lrviz.workspace.document import Revision, Source
from lrviz.workspace.workspace import Workspace


class _Snapshot(NamedTuple):
    """The state of a Work at the time that it left the screen."""

    revision: Revision
    has_points: bool
    document: Callable[[], Document]


class Work:
    """The points, settings and timeline that came from one source, on screen or not.

    `path` is its document, if it has one. `saved_revision` and `stamp` describe that file as
    this window last read or wrote it.
    """

    def __init__(self, workspace: Workspace, source: Source) -> None:
        self._workspace, self.source = workspace, source
        self.path: Path | None = source.path
        self.saved_revision, self.stamp = source.revision, stamp_of(source.path)
        # The user opened the file again without saving this. Undo can still bring it back.
        self.is_discarded = False
        self._last_snapshot: _Snapshot | None = None

    @property
    def is_on_screen(self) -> bool:
        return self._workspace.shown.source is self.source

    @property
    def title(self) -> str:
        return self.path.name if self.path else self.source.title

    @property
    def revision(self) -> Revision:
        return self._last_snapshot.revision if self._last_snapshot else self._workspace.revision

    @property
    def has_points(self) -> bool:
        if self._last_snapshot:
            return self._last_snapshot.has_points
        return len(self._workspace.latest.dataset) > 0

    @property
    def is_changed(self) -> bool:
        """Whether it has changed since it was opened, or last saved by hand."""
        return self.revision != self.saved_revision

    @property
    def exists_only_here(self) -> bool:
        """Whether it holds something that no document, sample or lesson has."""
        if self.is_disposable:
            return self.revision.changes > 0
        return self.path is None or self.is_changed

    @property
    def is_disposable(self) -> bool:
        """Whether it is a page of a lesson, or a sample that has only been trained."""
        is_unchanged_sample = self.source.sample is not None and not self.revision.changes
        return self.path is None and (self.source.is_lesson_page or is_unchanged_sample)

    def snapshot(self, title: str) -> Callable[[], Document]:
        """Return a function that builds the document, as `Workspace.snapshot` does."""
        last = self._last_snapshot
        document = last.document if last else self._workspace.snapshot(title)
        return lambda: replace(document(), title=title)

    def leave_screen(self) -> None:
        self._last_snapshot = _Snapshot(self.revision, self.has_points, self.snapshot(""))

    def return_to_screen(self) -> None:
        if self._last_snapshot:
            self.is_discarded = False
        self._last_snapshot = None


class OpenWork:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._by_source: dict[Source, Work] = {}
        # Each is called with a Work just after it has left the screen.
        self.on_leaving: list[Callable[[Work], None]] = []
        workspace.call_before_leaving(self._leave)

    @property
    def current(self) -> Work:
        """The work on screen. Asking for it registers it, and drops its outdated snapshot."""
        source = self._workspace.shown.source
        work = self._by_source.pop(source, None) or Work(self._workspace, source)
        work.return_to_screen()
        self._by_source[source] = work
        return work

    @property
    def all(self) -> list[Work]:
        """Every Work, with the one on screen last."""
        current = self.current
        return [*(work for work in self._by_source.values() if work is not current), current]

    def _leave(self) -> None:
        work = self.current
        work.leave_screen()
        for callback in self.on_leaving:
            callback(work)
        if work.is_disposable:
            del self._by_source[work.source]
