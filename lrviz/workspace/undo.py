"""Undo and redo, without limit."""

from dataclasses import dataclass, field, replace
from typing import Any

from lrviz.core.data.points import Edit, Points, apply_edits
from lrviz.training.live.commands import UndoSnapshot
from lrviz.workspace.document import DocumentState


def _without_points(document: DocumentState) -> DocumentState:
    # Indexing with an array copies, so the emptied set does not keep the full one alive.
    points = document.dataset.points
    return _with_points(document, points[points.ids[:0]])


def _with_points(document: DocumentState, points: Points) -> DocumentState:
    return replace(document, dataset=document.dataset.with_points(points))


@dataclass(eq=False)
class UndoEntry:
    """One undoable action. If the source is unchanged, it stores only the points that changed."""

    title: str
    before: DocumentState
    after: DocumentState
    snapshot: UndoSnapshot = field(default_factory=UndoSnapshot)
    edit: Edit | None = None
    # Fields of the view state before and after, if the action changed only those.
    views: tuple[dict[str, Any], dict[str, Any]] | None = None

    def compact(self) -> None:
        if self.before.source is self.after.source:
            self.edit = Edit.between(self.before.dataset.points, self.after.dataset.points)
            self.before, self.after = _without_points(self.before), _without_points(self.after)

    def undone(self, current: DocumentState) -> DocumentState:
        return _restored(self.before, current, self.edit.inverse() if self.edit else None)

    def redone(self, current: DocumentState) -> DocumentState:
        return _restored(self.after, current, self.edit)


def _restored(target: DocumentState, current: DocumentState, edit: Edit | None) -> DocumentState:
    if edit is None:
        return target
    return _with_points(target, apply_edits(current.dataset.points, [edit]))


class UndoStack:
    """The undo and redo stacks. All changes during one gesture go into one entry."""

    def __init__(self) -> None:
        self.done: list[UndoEntry] = []
        self.undone: list[UndoEntry] = []
        self._in_gesture = False
        self._open: UndoEntry | None = None

    def exchange(
        self, done: list[UndoEntry], undone: list[UndoEntry]
    ) -> tuple[list[UndoEntry], list[UndoEntry]]:
        """Replace both stacks, and return the previous ones."""
        self.end_gesture()
        earlier = self.done, self.undone
        self.done, self.undone = done, undone
        return earlier

    def begin_gesture(self) -> None:
        self.end_gesture()
        self._in_gesture = True

    def end_gesture(self) -> None:
        self._close_entry()
        self._in_gesture = False

    def _close_entry(self) -> None:
        if self._open:
            self._open.compact()
        self._open = None

    def record(self, title: str, before: DocumentState, after: DocumentState) -> UndoSnapshot:
        if self._open and self._open.title != title:
            self._close_entry()  # A key was pressed during a drag.
        if self._open is None:
            self._open = UndoEntry(title, before, after)
            self.done.append(self._open)
            self.undone.clear()
        self._open.after = after
        snapshot = self._open.snapshot
        if not self._in_gesture:
            self._close_entry()
        return snapshot

    def undo(self) -> UndoEntry | None:
        return self._move(self.done, self.undone)

    def redo(self) -> UndoEntry | None:
        return self._move(self.undone, self.done)

    def _move(self, source: list[UndoEntry], target: list[UndoEntry]) -> UndoEntry | None:
        self._close_entry()
        if not source:
            return None
        target.append(source.pop())
        return target[-1]
