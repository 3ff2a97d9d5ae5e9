"""Labelled points with their class and feature names."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from lrviz.core.arrays import Floats, Ints, ReadOnlyArrays
from lrviz.core.caching import cached_property
from lrviz.core.data.points import Points
from lrviz.core.data.schema import NUMERIC, Schema
from lrviz.core.errors import MAX_CASES, MAX_CLASSES, MAX_FEATURE, MAX_POINTS, MAX_TERMS, LrvizError

DEFAULT_FEATURE_NAMES = tuple(f"x{number}" for number in range(1, MAX_TERMS + 1))
OUTCOMES = ("failure", "success")
DEFAULT_CLASS_NAMES = tuple(f"Class {letter}" for letter in "ABCDEFGHIJ")


def check_points(X: Floats) -> None:
    if len(X) > MAX_POINTS:
        raise LrvizError(f"There are {len(X):,} points, and the limit is {MAX_POINTS:,}.")
    check_values(X)


def check_values(X: Floats) -> None:
    if not -MAX_FEATURE <= X.min(initial=0) <= X.max(initial=0) <= MAX_FEATURE:
        row = int((np.abs(X) <= MAX_FEATURE).all(axis=1).argmin())
        raise LrvizError(
            f"Features must be finite and within ±{MAX_FEATURE:g}, "
            f"but the point at index {row} is {X[row].tolist()}."
        )


@dataclass(frozen=True, eq=False)
class LabelledData(ReadOnlyArrays):
    """An immutable set of labelled points, with class and feature names.

    Each class has one of ten slots. The slot fixes its colour, shape and key, whatever happens to
    other classes. `slots` lists those in use, ascending, and `slot_names` has a name for all ten.
    `given_labels` holds the labels from Python that differ from their class's name.
    `original` has measured points as they were read, or their checksum. It is None for others.
    `row_starts` is set for a table of successes and failures. It has the id of each row's first
    case, since such a row becomes up to two points. `label_name` is the label's column, if known.
    `test_ids` has the ids of the points that the user chose as the test set, if they chose one.
    """

    points: Points
    slots: tuple[int, ...]
    slot_names: tuple[str, ...]
    feature_names: tuple[str, ...]
    given_labels: Mapping[str, object] = field(default_factory=dict)
    original: Points | str | None = None
    schema: Schema = NUMERIC
    row_starts: Ints | None = None
    label_name: str = ""
    test_ids: Ints | None = None

    @staticmethod
    def of(
        X: Floats,
        labels: Ints,
        classes: tuple[str, ...],
        feature_names: tuple[str, ...] | None = None,
        schema: Schema = NUMERIC,
        counts: Ints | None = None,
    ) -> "LabelledData":
        """Build a data set from features (m, n) and class indices (m,).

        Points with a count of 0 are left out.
        """
        check_points(X)
        names = feature_names or tuple(f"x{number + 1}" for number in range(X.shape[1]))
        schema.check_size(names, 1, len(X))
        points = Points(np.arange(len(X), dtype=np.int64), X, labels)
        if counts is not None:
            if (total := counts.sum(dtype=float)) > MAX_CASES:
                raise LrvizError(f"The counts add up to {total:g}, and the limit is {MAX_CASES:g}.")
            points = Points(np.cumsum(counts) - counts, X, labels, counts)[counts > 0]
        return LabelledData(
            points,
            tuple(range(len(classes))),
            classes + DEFAULT_CLASS_NAMES[len(classes) :],
            names,
            schema=schema,
        )

    @staticmethod
    def of_successes(
        X: Floats,
        successes: Ints,
        failures: Ints,
        feature_names: tuple[str, ...] | None = None,
        schema: Schema = NUMERIC,
    ) -> "LabelledData":
        """Build a data set in which each row gives its failures and then its successes."""
        counts = np.column_stack([failures, successes]).ravel()
        labels, kept = np.arange(len(counts)) % 2, np.flatnonzero(counts)
        dataset = LabelledData.of(
            X[kept // 2], labels[kept], OUTCOMES, feature_names, schema, counts[kept]
        )
        trials = successes + failures
        return replace(dataset, row_starts=(np.cumsum(trials) - trials)[trials > 0])

    @staticmethod
    def blank(feature_count: int = 2) -> "LabelledData":
        X, labels = np.empty((0, feature_count)), np.empty(0, np.intp)
        return LabelledData.of(X, labels, DEFAULT_CLASS_NAMES[:2])

    def __len__(self) -> int:
        return len(self.points)

    @property
    def X(self) -> Floats:
        return self.points.X

    @property
    def feature_count(self) -> int:
        return len(self.feature_names)

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.slot_names[slot] for slot in self.slots)

    @cached_property
    def labels(self) -> Ints:
        """Each point's index into `classes`."""
        if self.slots == tuple(range(len(self.slots))):
            return self.points.slots
        index_of_slot = np.zeros(MAX_CLASSES, np.intp)
        index_of_slot[list(self.slots)] = np.arange(len(self.slots))
        return index_of_slot[self.points.slots]

    @cached_property
    def class_counts(self) -> Ints:
        """The number of cases in each class."""
        return np.bincount(self.labels, self.points.counts, len(self.slots)).astype(np.int64)

    @property
    def case_count(self) -> int:
        return len(self) if self.points.counts is None else int(self.class_counts.sum())

    @cached_property
    def is_trainable(self) -> bool:
        return bool(np.count_nonzero(self.class_counts) >= 2)

    @property
    def is_measured(self) -> bool:
        return self.original is not None

    @property
    def original_checksum(self) -> str | None:
        return self.original.checksum() if isinstance(self.original, Points) else self.original

    @cached_property
    def is_edited(self) -> bool:
        """Whether measured points have been added, moved or removed since they were read."""
        if self.original is self.points or self.original_checksum is None:
            return False
        # It begins with the number of points, which is quicker to compare.
        has_same_size = self.original_checksum.startswith(f"{len(self)}-")
        return not has_same_size or self.points.checksum() != self.original_checksum

    def as_measured(self) -> "LabelledData":
        return replace(self, original=self.points)

    def with_points(self, points: Points) -> "LabelledData":
        # The checksum takes the place of the original points, so that they can be freed.
        return replace(self, points=points, original=self.original_checksum)
