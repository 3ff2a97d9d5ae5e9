"""Pure functions that return an edited copy of a data set."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.core.data.dataset import LabelledData, check_points
from lrviz.core.data.labels import label_key
from lrviz.core.data.points import PointBuffer, Points
from lrviz.core.errors import MAX_CLASSES, MAX_POINTS, LrvizError


def with_added(
    dataset: LabelledData, ids: Ints, X: Floats, slot: int, buffer: PointBuffer | None = None
) -> LabelledData:
    if len(dataset) + len(X) > MAX_POINTS:
        raise LrvizError(f"The limit is {MAX_POINTS:,} points.")
    check_points(X)
    counts = None if dataset.points.counts is None else np.ones(len(X), np.int64)
    added = Points(ids, X, np.full(len(X), slot, np.intp), counts)
    return dataset.with_points((buffer or PointBuffer()).appended(dataset.points, added))


def with_moved(dataset: LabelledData, point_id: int, position: Floats) -> LabelledData:
    check_points(position[None])
    index, found = dataset.points.find(np.array([point_id]))
    X = dataset.X.copy()
    X[index[found]] = position
    return dataset.with_points(replace(dataset.points, X=X))


def with_class_of(dataset: LabelledData, point_id: int, slot: int) -> LabelledData:
    slots = np.where(dataset.points.ids == point_id, slot, dataset.points.slots)
    return dataset.with_points(replace(dataset.points, slots=slots))


def without(dataset: LabelledData, ids: Ints) -> LabelledData:
    return dataset.with_points(dataset.points[~np.isin(dataset.points.ids, ids)])


def next_free_slot(dataset: LabelledData) -> int | None:
    return next((slot for slot in range(MAX_CLASSES) if slot not in dataset.slots), None)


def _is_taken(dataset: LabelledData, slot: int, name: str) -> bool:
    others = (dataset.slot_names[other] for other in dataset.slots if other != slot)
    return label_key(name) in map(label_key, others)


def with_class(dataset: LabelledData, slot: int) -> LabelledData:
    name = dataset.slot_names[slot]
    while _is_taken(dataset, slot, name):
        name += "′"
    return with_name(replace(dataset, slots=tuple(sorted({*dataset.slots, slot}))), slot, name)


def without_class(dataset: LabelledData, slot: int) -> LabelledData:
    if len(dataset.slots) <= 2:
        raise LrvizError("Two classes are the fewest that a model can tell apart.")
    slots = tuple(kept for kept in dataset.slots if kept != slot)
    return replace(dataset, points=dataset.points[dataset.points.slots != slot], slots=slots)


def with_name(
    dataset: LabelledData, slot: int, name: str, elsewhere: Collection[int] = ()
) -> LabelledData:
    """Rename a class. `elsewhere` has the slots used at other steps, whose names are taken too."""
    name = " ".join(name.split())
    if not name:
        raise LrvizError("A class needs a name.")
    if name == dataset.slot_names[slot]:
        return dataset
    if _is_taken(dataset, slot, name):
        raise LrvizError(f"There is already a class called “{name}”.")
    if _is_taken(replace(dataset, slots=tuple(elsewhere)), slot, name):
        raise LrvizError(f"There is a class called “{name}” at another step of the timeline.")
    names = dataset.slot_names
    return replace(dataset, slot_names=(*names[:slot], name, *names[slot + 1 :]))
