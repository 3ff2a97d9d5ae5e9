"""Points with stable identities, and the differences between two sets of them."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lrviz.core.arrays import Flags, Floats, Ints, ReadOnlyArrays
from lrviz.core.caching import cache_latest


@dataclass(frozen=True, eq=False)
class Points(ReadOnlyArrays):
    """An immutable set of points, sorted by id, which is their order in the file.

    `X` is (m, n), and `slots` has the slot of each point's class. With `counts`, a point stands
    for that many identical cases, which have the ids from its own id upward.
    """

    ids: Ints
    X: Floats
    slots: Ints
    counts: Ints | None = None

    @property
    def arrays(self) -> tuple[NDArray[Any], ...]:
        """The fields that have a value for each point, in order."""
        return self.ids, self.X, self.slots, *([] if self.counts is None else [self.counts])

    @property
    def cases(self) -> Ints:
        """The number of cases that each point stands for."""
        return np.ones(len(self), np.int64) if self.counts is None else self.counts

    @property
    def next_id(self) -> int:
        """The id after that of the last case."""
        return int(self.ids[-1] + self[-1:].cases[0]) if len(self) else 0

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, chosen: Ints | Flags | slice) -> "Points":
        if isinstance(chosen, slice):
            return Points(*(array[chosen] for array in self.arrays))
        rows = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        return Points(*(array.take(rows, axis=0) for array in self.arrays))

    def with_cases(self, cases: Ints) -> "Points":
        """Return the points with other numbers of cases, leaving out those with none."""
        return (self if self.counts is None else replace(self, counts=cases))[cases > 0]

    @cache_latest
    def checksum(self) -> str:
        # It is saved, so it must be the same where integers have 32 bits.
        arrays = (np.ascontiguousarray(each, f"{each.dtype.kind}8") for each in self.arrays)
        return "-".join([str(len(self)), *(f"{zlib.crc32(array.data):x}" for array in arrays)])

    @staticmethod
    def joined(parts: Sequence["Points"]) -> "Points":
        """Concatenate the parts and sort by id. Points that share an id stay in the order given."""
        whole = Points(*map(np.concatenate, zip(*(part.arrays for part in parts), strict=True)))
        ids = whole.ids
        return whole if (ids[:-1] <= ids[1:]).all() else whole[ids.argsort(kind="stable")]

    def find(self, ids: Ints) -> tuple[Ints, Flags]:
        """Return the index of each id, and whether it was found."""
        if not len(self):
            return np.zeros(len(ids), np.intp), np.zeros(len(ids), bool)
        index = np.minimum(np.searchsorted(self.ids, ids), len(self) - 1)
        return index, self.ids[index] == ids


class PointBuffer:
    """A store with spare rows, so that adding a few points does not copy all the others.

    Each set of points that it returns is a read-only view of the first rows, which never change.
    """

    def __init__(self) -> None:
        self._arrays: tuple[NDArray[Any], ...] = ()
        self._latest: Points | None = None

    def appended(self, points: Points, added: Points) -> Points:
        """Return both sets together. The added points must have the higher ids."""
        start, stop = len(points), len(points) + len(added)
        if points is not self._latest or stop > len(self._arrays[0]):
            capacity = stop + stop // 16 + 1024
            self._arrays = tuple(
                np.empty((capacity, *old.shape[1:]), old.dtype) for old in points.arrays
            )
            for array, old in zip(self._arrays, points.arrays, strict=True):
                array[:start] = old
        for array, new in zip(self._arrays, added.arrays, strict=True):
            array[start:stop] = new
        self._latest = Points(*(array[:stop] for array in self._arrays))
        return self._latest


@dataclass(frozen=True, eq=False)
class Edit:
    """The difference between two sets of points. A moved point is both removed and added."""

    removed: Points
    added: Points

    @classmethod
    def between(cls, before: Points, after: Points) -> Self:
        count = min(len(before), len(after))
        if np.array_equal(before.ids[:count], after.ids[:count]):  # As after a click or a drag.
            gone, new = np.arange(count, len(before)), np.arange(count, len(after))
            old, kept = before[:count], after[:count]
        else:
            stays, stayed = np.isin(before.ids, after.ids), np.isin(after.ids, before.ids)
            gone, new = np.flatnonzero(~stays), np.flatnonzero(~stayed)
            old, kept = before[stays], after[stayed]
        moved = np.flatnonzero(old.X != kept.X) // old.X.shape[1]
        changed = np.union1d(moved, np.flatnonzero(old.slots != kept.slots))
        removed = Points.joined([old[changed], before[gone]])
        added = Points.joined([kept[changed], after[new]])
        return cls(removed, added)

    @property
    def is_empty(self) -> bool:
        return not (len(self.removed) or len(self.added))

    def inverse(self) -> "Edit":
        return Edit(self.added, self.removed)


def _sorted_changes(points: Points, edits: Sequence[Edit]) -> tuple[Points, Flags]:
    """Return all additions and removals, sorted by id and then time, and which are additions."""
    parts, adds = [points], [True]
    for edit in edits:
        parts += [edit.removed, edit.added]
        adds += [False, True]
    order = np.concatenate([part.ids for part in parts]).argsort(kind="stable")
    return Points.joined(parts), np.repeat(adds, [len(part) for part in parts])[order]


def apply_edits(points: Points, edits: Sequence[Edit]) -> Points:
    """Apply the edits in order, in one pass, since a long drag leaves thousands of them."""
    if all(edit.is_empty for edit in edits):
        return points
    changes, is_added = _sorted_changes(points[:0], edits)
    # The last change to an id decides whether the point exists, and where.
    is_last = np.append(changes.ids[1:] != changes.ids[:-1], True)
    index, found = points.find(changes.ids)
    is_untouched = np.ones(len(points), bool)
    is_untouched[index[found]] = False
    return Points.joined([points[is_untouched], changes[is_last & is_added]])


def edits_are_valid(points: Points, edits: Sequence[Edit]) -> bool:
    """Whether the edits remove only points that exist, and add only points that do not."""
    changes, is_added = _sorted_changes(points, edits)
    before, after = changes[:-1], changes[1:]
    was_there = (before.ids == after.ids) & is_added[:-1]
    is_same = (before.slots == after.slots) & (before.X == after.X).all(axis=1)
    is_same &= before.cases == after.cases
    is_valid = np.where(is_added[1:], ~was_there, was_there & is_same)
    return bool(is_added[:1].all() and is_valid.all())
