"""Undo and redo, without limit."""

from dataclasses import dataclass, field, replace

from lrviz.core.points import Edit, Points, apply_edits
from lrviz.training.player import Keepsake
from lrviz.workspace.state import Content


def _without_points(content: Content) -> Content:
    # Indexing with an array copies, so the emptied set does not keep the full one alive.
    points = content.dataset.points
    return _with_points(content, points[points.ids[:0]])


def _with_points(content: Content, points: Points) -> Content:
    return replace(content, dataset=content.dataset.with_points(points))


@dataclass(eq=False)
class Entry:
    """One gesture. Within one source it keeps only the points that changed."""

    title: str
    before: Content
    after: Content
    keepsake: Keepsake = field(default_factory=Keepsake)
    edit: Edit | None = None

    def compact(self) -> None:
        if self.before.source is self.after.source:
            self.edit = Edit.between(self.before.dataset.points, self.after.dataset.points)
            self.before, self.after = _without_points(self.before), _without_points(self.after)

    def undone(self, current: Content) -> Content:
        return _restored(self.before, current, self.edit and self.edit.inverse())

    def redone(self, current: Content) -> Content:
        return _restored(self.after, current, self.edit)


def _restored(target: Content, current: Content, edit: Edit | None) -> Content:
    if edit is None:
        return target
    return _with_points(target, apply_edits(current.dataset.points, [edit]))


class History:
    """While a gesture lasts, its changes all go into one entry."""

    def __init__(self) -> None:
        self.done: list[Entry] = []
        self.undone: list[Entry] = []
        self._in_gesture = False
        self._open: Entry | None = None

    def exchange(self, done: list[Entry], undone: list[Entry]) -> tuple[list[Entry], list[Entry]]:
        """Takes on other entries, and gives back those that it had."""
        self.end_gesture()
        earlier, (self.done, self.undone) = (self.done, self.undone), (done, undone)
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

    def record(self, title: str, before: Content, after: Content) -> Keepsake:
        if self._open and self._open.title != title:
            self._close_entry()  # A key was pressed in mid-drag.
        if self._open is None:
            self._open = Entry(title, before, after)
            self.done.append(self._open)
            self.undone.clear()
        self._open.after = after
        keepsake = self._open.keepsake
        if not self._in_gesture:
            self._close_entry()
        return keepsake

    def undo(self) -> Entry | None:
        return self._move(self.done, self.undone)

    def redo(self) -> Entry | None:
        return self._move(self.undone, self.done)

    def _move(self, source: list[Entry], target: list[Entry]) -> Entry | None:
        self._close_entry()
        if not source:
            return None
        target.append(source.pop())
        return target[-1]
