"""Opening a document. A document that passes these checks can be replayed in bounded time."""

from bisect import bisect_left
from dataclasses import fields, replace
from typing import Any

import numpy as np

from lrviz.core.arrays import Ints
from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.points import Edit, Points, apply_edits, edits_are_valid
from lrviz.core.data.schema import Schema
from lrviz.core.errors import (
    MAX_CASES,
    MAX_CLASSES,
    MAX_DESIGN_CELLS,
    MAX_FEATURE,
    MAX_POINTS,
    MAX_STEPS,
    MAX_TERMS,
    MAX_WEIGHT,
    LrvizError,
)
from lrviz.core.optimizers.base import OptimizerState
from lrviz.core.scaling import FeatureMap
from lrviz.io.documents.document import DOCUMENT, Document
from lrviz.io.files import PathLike
from lrviz.io.json_files import (
    BadField,
    can_be_saved,
    count,
    counts,
    given_labels,
    member,
    names,
    numbers,
    read_saved_work,
    require,
)
from lrviz.io.schema_fields import schema_from
from lrviz.io.weights.description import feature_map_from
from lrviz.training.diagnosis import Diagnosis
from lrviz.training.history.checkpoints import LONGEST_REPLAY, Checkpoints
from lrviz.training.history.comparison import MAX_RUNS, OverrideNames, pinned
from lrviz.training.history.experiment import Experiment
from lrviz.training.history.loss_history import LossHistory, LossRecorder
from lrviz.training.history.run import Segment, TrainingRun
from lrviz.training.settings import SETTINGS, Settings
from lrviz.training.step import TrainingState
from lrviz.training.train import STATUSES, TrainingResult

# Every document of this version has these settings, so one that lacks any is damaged.
REQUIRED_SETTINGS = {
    *("model", "optimizer", "loss", "learning_rate", "shuffle", "batch_size", "l1", "l2"),
    *("degree", "holdout", "bias", "standardize", "class_weight", "init", "seed", "split"),
}


def load_document(path: PathLike) -> Document:
    return parse_document(read_saved_work(path), path)


def parse_document(content: bytes, name: PathLike) -> Document:
    return DOCUMENT.parse(content, name, _document)


def document_from(whole: object, name: str) -> Document:
    """Read a document from parsed JSON that was part of another file."""
    return DOCUMENT.check(whole, name, _document)


def _document(whole: dict[str, Any]) -> Document:
    features = names(whole, "features", 1, MAX_TERMS)
    slot_names = names(whole, "slot_names", MAX_CLASSES, MAX_CLASSES)
    schema = schema_from(whole, features)
    points = _points(member(whole, "points", dict), len(features), schema)
    checksum = whole.get("original_checksum")
    require(isinstance(checksum, str | None), "original_checksum")
    dataset = LabelledData(points, (), slot_names, features, given_labels(whole), checksum, schema)
    if "row_starts" in whole:
        starts = counts(whole, "row_starts", MAX_CASES)
        require(starts[:1].tolist() == [0] and (np.diff(starts) > 0).all(), "row_starts")
        dataset = replace(dataset, row_starts=starts)
    if "test_ids" in whole:
        dataset = replace(dataset, test_ids=counts(whole, "test_ids", 2**52))
    if "label" in whole:
        dataset = replace(dataset, label_name=names({"label": [whole["label"]]}, "label", 1, 1)[0])
    require(1 <= len(member(whole, "runs", list)) <= MAX_RUNS, "runs")
    experiment = Experiment(tuple(_run(block, dataset) for block in whole["runs"]))
    primary, cursor = experiment.primary, count(whole, "cursor", experiment.primary.last_step)
    # The states at the cursor are always saved, so opening never needs a replay.
    primary.seek(max(each.step for each in primary.known_states if each.step <= cursor))
    for other in experiment.runs[1:]:
        seen = primary.state.points_seen
        steps = (each.step for each in other.known_states if each.points_seen <= seen)
        other.seek(max(steps, default=0))
    result = _result(whole["verdict"]) if whole.get("verdict") else None
    primary.ended_short = bool(result and result.shortfall)
    title, view_state = whole.get("title"), whole.get("view")
    return Document(
        experiment,
        title if isinstance(title, str) else "",
        view_state if isinstance(view_state, dict) and can_be_saved(view_state) else {},
        result,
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


def _points(block: object, feature_count: int, schema: Schema) -> Points:
    ids, slots = counts(block, "ids", 2**52), counts(block, "slots", MAX_CLASSES - 1)
    require((np.diff(ids) > 0).all() and len(ids) <= MAX_POINTS, "ids")
    require(len(slots) == len(ids), "slots")
    X = numbers(block, "features", (feature_count, len(ids)), MAX_FEATURE).T
    for column, category in zip(X.T, schema.categories, strict=False):
        require(not category or np.isin(column, range(len(category.levels))).all(), "features")
    cases = None
    if isinstance(block, dict) and "counts" in block:
        cases = counts(block, "counts", MAX_CASES)
        require(
            len(cases) == len(ids) and cases.all() and cases.sum(dtype=float) <= 2 * MAX_CASES,
            "counts",
        )
    return Points(ids, np.ascontiguousarray(X), slots.astype(np.intp), cases)


def _settings(block: dict[str, Any]) -> Settings:
    require(block.keys() >= REQUIRED_SETTINGS, "settings")
    try:
        # A setting that is newer than the file has its default, which is how lrviz then behaved.
        given = {name: block.get(name, getattr(Settings, name)) for name in SETTINGS}
        if not isinstance(given["init"], str):
            given["init"] = tuple(numbers(block, "init", (-1,)).tolist())
        return Settings(**given)
    except LrvizError:
        raise BadField("settings") from None


def _max_cases(dataset: LabelledData) -> int:
    return MAX_POINTS if dataset.points.counts is None else 2 * MAX_CASES


def _state(
    block: dict[str, Any], shape: tuple[int, ...], settings: Settings, max_cases: int
) -> TrainingState:
    size, optimizer_state = shape[0] * shape[1], None
    if "memory" in block:
        optimizer = settings.update_rule
        kept = len(optimizer.code.averages) + settings.is_exact
        squares = list(optimizer.squared_averages)
        averages = numbers(block, "memory", (kept * size,)).reshape(kept, *shape)
        require((kept or optimizer.code.counters) and (averages[squares] >= 0).all(), "memory")
        optimizer_state = OptimizerState(averages, count(block, "memory_age", MAX_STEPS))
    step, epoch, taken = (count(block, field) for field in TrainingState._fields[1:4])
    seen = count(block, "points_seen", step * max_cases)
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
        _points(member(block, field, dict), dataset.feature_count, dataset.schema)
        for field in ("removed", "added")
    )
    require(len(removed.arrays) == len(added.arrays) == len(dataset.points.arrays), "counts")
    earlier_shape = previous.start.parameters.shape if previous else shape
    earlier = previous.settings if previous else settings
    # Apart from the model and init, a setting that restarts a run cannot differ between segments.
    comparable = replace(settings, model=earlier.model, init=earlier.init)
    require(not earlier.restarts(comparable), "settings")
    arrival = _state(member(block, "arrival", dict), earlier_shape, earlier, _max_cases(dataset))
    start = _state(member(block, "start", dict), shape, settings, _max_cases(dataset))
    is_in_order = start.step > previous.start.step if previous else start.step == 0
    require(start.step == arrival.step and is_in_order, "step")
    return Segment(Edit(removed, added), slots, settings, arrival, start)


def _class_sizes(points: Points, settings: Settings, test_ids: Ints | None) -> Ints:
    """Count the cases in each slot. Row 0 is for training cases and row 1 for held-out ones."""
    held_out = settings.held_out_cases(points, test_ids)
    parts = points.cases - held_out, held_out
    return np.array([np.bincount(points.slots, part, MAX_CLASSES) for part in parts], np.int64)


def _point_counts(segments: list[Segment], dataset: LabelledData, last_step: int) -> list[int]:
    """Count each segment's training points, and check that a trained segment has two classes."""
    first, test_ids = dataset.points, dataset.test_ids
    require(edits_are_valid(first, [segment.edit for segment in segments]), "removed")
    settings = segments[0].settings
    sizes, totals, row_count = _class_sizes(first, settings, test_ids), [], len(first)
    for segment in segments:
        sizes += _class_sizes(segment.edit.added, settings, test_ids)
        sizes -= _class_sizes(segment.edit.removed, settings, test_ids)
        totals.append(int(sizes[0].sum()))
        row_count += len(segment.edit.added) - len(segment.edit.removed)
        # The limits apply to the points after each edit too.
        require(row_count * (segment.start.parameters.shape[1] - 1) <= MAX_DESIGN_CELLS, "added")
        require(sizes.sum() <= (MAX_POINTS if settings.holdout else 2 * MAX_CASES), "counts")
        require(totals[-1] <= MAX_POINTS or not segment.settings.points_per_step, "counts")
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
    point_counts = _point_counts(segments, dataset, last_step)

    states: list[TrainingState] = []
    for each in member(block, "checkpoints", list):
        require(count(each, "step", last_step) > (states[-1].step if states else 0), "checkpoints")
        index = bisect_left(starts, count(each, "step")) - 1
        segment = segments[index]
        states.append(
            _state(each, segment.start.parameters.shape, segment.settings, _max_cases(dataset))
        )
        require(states[-1].taken < point_counts[index], "taken")
    known_steps = sorted([*starts, *(state.step for state in states), last_step])
    require(np.diff(known_steps).max() <= LONGEST_REPLAY, "checkpoints")

    scaling = block.get("scaler") if isinstance(block, dict) else None
    feature_map = FeatureMap.identity(
        dataset.feature_count, segments[0].settings.degree, dataset.schema
    )
    first_points = apply_edits(dataset.points, [segments[0].edit])
    return TrainingRun.restored(
        replace(dataset, points=first_points, slots=segments[0].slots),
        feature_map if scaling is None else feature_map_from(scaling, feature_map),
        segments,
        Checkpoints(states),
        _loss_history(member(block, "curve", dict), last_step),
        last_step,
        member(block, "diverged", bool),
    )
