"""Opening a document. A document that passes these checks can be replayed in bounded time."""

from bisect import bisect_left
from dataclasses import fields, replace
from typing import Any

import numpy as np

from lrviz.core.arrays import Ints
from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.points import Edit, Points, apply_edits, edits_are_valid
from lrviz.core.errors import (
    MAX_CLASSES,
    MAX_FEATURE,
    MAX_POINTS,
    MAX_STEPS,
    MAX_WEIGHT,
    LrvizError,
)
from lrviz.core.optimizers import OPTIMIZERS
from lrviz.core.optimizers.base import OptimizerState
from lrviz.core.scaling import FeatureMap
from lrviz.io.documents.document import DOCUMENT, Document
from lrviz.io.files import PathLike, read_file
from lrviz.io.json_files import (
    BadField,
    can_be_saved,
    count,
    counts,
    given_labels,
    member,
    names,
    numbers,
    require,
)
from lrviz.io.weights.description import feature_map_from
from lrviz.training.diagnosis import Diagnosis
from lrviz.training.history.checkpoints import LONGEST_REPLAY, Checkpoints
from lrviz.training.history.comparison import MAX_RUNS, OverrideNames, pinned
from lrviz.training.history.experiment import Experiment
from lrviz.training.history.loss_history import LossHistory, LossRecorder
from lrviz.training.history.run import Segment, TrainingRun
from lrviz.training.settings import Settings
from lrviz.training.step import TrainingState
from lrviz.training.train import STATUSES, TrainingResult


def load_document(path: PathLike) -> Document:
    return DOCUMENT.parse(read_file(path), path, _document)


def document_from(whole: object, name: str) -> Document:
    """Read a document from parsed JSON that was part of another file."""
    return DOCUMENT.check(whole, name, _document)


def _document(whole: dict[str, Any]) -> Document:
    features = names(whole, "features", 1, 2)
    slot_names = names(whole, "slot_names", MAX_CLASSES, MAX_CLASSES)
    points = _points(member(whole, "points", dict), len(features))
    checksum = whole.get("original_checksum")
    require(isinstance(checksum, str | None), "original_checksum")
    dataset = LabelledData(points, (), slot_names, features, given_labels(whole), checksum)
    require(1 <= len(member(whole, "runs", list)) <= MAX_RUNS, "runs")
    experiment = Experiment(tuple(_run(block, dataset) for block in whole["runs"]))
    primary, cursor = experiment.primary, count(whole, "cursor", experiment.primary.last_step)
    # The states at the cursor are always saved, so opening never needs a replay.
    primary.seek(max(each.step for each in primary.known_states if each.step <= cursor))
    for other in experiment.runs[1:]:
        seen = primary.state.points_seen
        steps = (each.step for each in other.known_states if each.points_seen <= seen)
        other.seek(max(steps, default=0))
    title, view_state = whole.get("title"), whole.get("view")
    return Document(
        experiment,
        title if isinstance(title, str) else "",
        view_state if isinstance(view_state, dict) and can_be_saved(view_state) else {},
        _result(whole["verdict"]) if whole.get("verdict") else None,
        _override_names(whole, len(experiment.runs) - 1) if whole.get("rivals") else None,
    )


def _override_names(whole: dict[str, Any], compared_count: int) -> OverrideNames:
    lists, known = member(whole, "rivals", list), list(pinned(Settings()))
    require(len(lists) == compared_count, "rivals")
    require(all(isinstance(each, list) for each in lists), "rivals")
    require(all(name in known for each in lists for name in each), "rivals")
    return tuple(map(tuple, lists))


def _result(block: object) -> TrainingResult:
    require(member(block, "status", str) in STATUSES, "status")
    warnings = (
        Diagnosis(member(each, "code", str), member(each, "message", str))
        for each in member(block, "warnings", list)
    )
    return TrainingResult(member(block, "status", str), tuple(warnings))


def _points(block: object, feature_count: int) -> Points:
    ids, slots = counts(block, "ids", 2**52), counts(block, "slots", MAX_CLASSES - 1)
    require((np.diff(ids) > 0).all() and len(ids) <= MAX_POINTS, "ids")
    require(len(slots) == len(ids), "slots")
    X = numbers(block, "features", (feature_count, len(ids)), MAX_FEATURE).T
    return Points(ids, np.ascontiguousarray(X), slots)


def _settings(block: dict[str, Any]) -> Settings:
    try:
        given = {field.name: block[field.name] for field in fields(Settings)}
        if not isinstance(given["init"], str):
            given["init"] = tuple(numbers(block, "init", (-1,)).tolist())
        return Settings(**given)
    except (KeyError, LrvizError):
        raise BadField("settings") from None


def _state(block: dict[str, Any], shape: tuple[int, ...], settings: Settings) -> TrainingState:
    size, optimizer_state = shape[0] * shape[1], None
    if "memory" in block:
        kept = OPTIMIZERS[settings.optimizer].averages_kept
        averages = numbers(block, "memory", (kept * size,)).reshape(kept, *shape)
        require(kept and (averages[1:] >= 0).all(), "memory")
        optimizer_state = OptimizerState(averages, count(block, "memory_age", MAX_STEPS))
    step, epoch, taken, seen = (count(block, field) for field in TrainingState._fields[1:5])
    require(seen <= step * MAX_POINTS, "points_seen")
    parameters = numbers(block, "parameters", (size,), MAX_WEIGHT).reshape(shape)
    return TrainingState(parameters, step, epoch, taken, seen, optimizer_state)


def _segment(block: object, dataset: LabelledData, previous: Segment | None) -> Segment:
    slots = tuple(counts(block, "slots", MAX_CLASSES - 1).tolist())
    require(len(slots) >= 2 and slots == tuple(sorted(set(slots))), "slots")
    settings = _settings(member(block, "settings", dict))
    try:
        shape = settings.starting_parameters(replace(dataset, slots=slots)).shape
    except LrvizError:
        raise BadField("settings") from None
    removed, added = (
        _points(member(block, field, dict), dataset.feature_count) for field in ("removed", "added")
    )
    earlier_shape = previous.start.parameters.shape if previous else shape
    earlier = previous.settings if previous else settings
    # Apart from the model and init, a setting that restarts a run cannot differ between segments.
    comparable = replace(settings, model=earlier.model, init=earlier.init)
    require(not earlier.restarts(comparable), "settings")
    arrival = _state(member(block, "arrival", dict), earlier_shape, earlier)
    start = _state(member(block, "start", dict), shape, settings)
    is_in_order = start.step > previous.start.step if previous else start.step == 0
    require(start.step == arrival.step and is_in_order, "step")
    return Segment(Edit(removed, added), slots, settings, arrival, start)


def _class_sizes(points: Points, settings: Settings) -> Ints:
    """Count the points in each slot. Row 0 is for training points and row 1 for held-out ones."""
    groups = points.slots + MAX_CLASSES * settings.held_out(points)
    return np.bincount(groups, minlength=2 * MAX_CLASSES).reshape(2, -1)


def _point_counts(segments: list[Segment], first: Points, last_step: int) -> list[int]:
    """Count each segment's training points, and check that a trained segment has two classes."""
    require(edits_are_valid(first, [segment.edit for segment in segments]), "removed")
    settings = segments[0].settings
    sizes, totals = _class_sizes(first, settings), []
    for segment in segments:
        sizes += _class_sizes(segment.edit.added, settings)
        sizes -= _class_sizes(segment.edit.removed, settings)
        totals.append(int(sizes[0].sum()))
        require(sizes[:, list(segment.slots)].sum() == sizes.sum(), "slots")
        require(np.count_nonzero(sizes[0]) >= 2 or segment.start.step == last_step, "last_step")
        require(segment.start.taken < max(totals[-1], 1), "taken")
    return totals


def _loss_history(block: object, last_step: int) -> LossRecorder:
    steps = counts(block, "steps", last_step)
    require((np.diff(steps) > 0).all(), "steps")
    columns = [numbers(block, field.name, (len(steps),)) for field in fields(LossHistory)]
    require(all((column >= 0).all() for column in columns), "curve")
    return LossRecorder.of(LossHistory(*columns))


def _run(block: object, dataset: LabelledData) -> TrainingRun:
    last_step = count(block, "last_step", MAX_STEPS)
    segments: list[Segment] = []
    for each in member(block, "segments", list):
        segments.append(_segment(each, dataset, segments[-1] if segments else None))
    starts = [segment.start.step for segment in segments]
    require(starts and starts[-1] <= last_step, "segments")
    point_counts = _point_counts(segments, dataset.points, last_step)

    states: list[TrainingState] = []
    for each in member(block, "checkpoints", list):
        require(count(each, "step", last_step) > (states[-1].step if states else 0), "checkpoints")
        index = bisect_left(starts, count(each, "step")) - 1
        segment = segments[index]
        states.append(_state(each, segment.start.parameters.shape, segment.settings))
        require(states[-1].taken < point_counts[index], "taken")
    known_steps = sorted([*starts, *(state.step for state in states), last_step])
    require(np.diff(known_steps).max() <= LONGEST_REPLAY, "checkpoints")

    scaling = block.get("scaler") if isinstance(block, dict) else None
    n, degree = dataset.feature_count, segments[0].settings.degree
    first_points = apply_edits(dataset.points, [segments[0].edit])
    return TrainingRun.restored(
        replace(dataset, points=first_points, slots=segments[0].slots),
        FeatureMap.identity(n, degree) if scaling is None else feature_map_from(scaling, n, degree),
        segments,
        Checkpoints(states),
        _loss_history(member(block, "curve", dict), last_step),
        last_step,
        member(block, "diverged", bool),
    )
