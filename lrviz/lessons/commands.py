"""The commands in a page's "do" list, and how each is applied to the workspace."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.labels import label_key
from lrviz.core.errors import MAX_CLASSES, LrvizError
from lrviz.io.documents.reader import document_from
from lrviz.io.json_files import count, counts, member, names, numbers, require
from lrviz.io.samples import SAMPLES, GeneratedSample
from lrviz.lessons.lesson import choose_from
from lrviz.scenes.drawing.spans import shortened
from lrviz.scenes.view_state import VIEW_STATE_KEYS, ViewState
from lrviz.training.history.comparison import MAX_RUNS
from lrviz.training.settings import SETTINGS, Settings
from lrviz.training.what_if.overlays import OVERLAYS, overlays_among
from lrviz.workspace.document import Source
from lrviz.workspace.load_request import LoadRequest
from lrviz.workspace.workspace import Workspace

LARGEST_SAMPLE = 10_000


def _object(argument: object) -> dict[str, Any]:
    if not isinstance(argument, dict):
        raise LrvizError("It must be an object in braces.")
    return argument


def _against_rest(dataset: LabelledData, positive: Any) -> LabelledData:
    """Return a data set of two classes: all the other classes together, and `positive`."""
    choose_from("class", positive, dataset.classes)
    slot = dataset.slots[dataset.classes.index(positive)]
    labels = (dataset.points.slots == slot).astype(np.intp)
    features = dataset.feature_names
    return LabelledData.of(dataset.X, labels, ("the rest", positive), features, dataset.schema)


def _sample(workspace: Workspace, argument: Any) -> None:
    block = argument if isinstance(argument, dict) else {"name": argument}
    choose_from("sample", block.get("name"), SAMPLES)
    sample = SAMPLES[block["name"]]
    if "size" in block:
        if not isinstance(sample, GeneratedSample):
            raise LrvizError("Only a made-up sample can have another size.")
        sample = replace(sample, size=count(block, "size", LARGEST_SAMPLE))
    request = LoadRequest.of_sample(sample, Settings(**sample.settings))
    if "positive" in block:
        request = LoadRequest(
            _against_rest(request.dataset, block["positive"]), Source(""), request.settings
        )
    workspace.load(request)


def _points(workspace: Workspace, block: object) -> None:
    features = names(block, "features", 1, 2)
    by_class = member(block, "classes", dict)
    classes = names({"classes": list(by_class)}, "classes", 2, MAX_CLASSES)
    require(len(set(map(label_key, classes))) == len(classes), "classes")
    shape = (-1, 2) if len(features) == 2 else (-1,)
    parts = [
        numbers(by_class, name, shape if by_class[name] else (0,)).reshape(-1, len(features))
        for name in by_class
    ]
    if "repeat" in _object(block):
        repeats = [counts(member(block, "repeat", dict), name, LARGEST_SAMPLE) for name in by_class]
        require([*map(len, repeats)] == [*map(len, parts)], "repeat")
        require(sum(each.sum() for each in repeats) <= LARGEST_SAMPLE, "repeat")
        parts = [part.repeat(n.tolist(), axis=0) for part, n in zip(parts, repeats, strict=True)]
    labels = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    dataset = LabelledData.of(np.vstack(parts), labels, classes, features)
    workspace.load(LoadRequest(dataset, Source("")))


def _document(workspace: Workspace, whole: object) -> None:
    workspace.load(LoadRequest.of_document(document_from(whole, "It"), None))


def _changes(argument: object) -> dict[str, Any]:
    changes = dict(_object(argument))
    for name in changes:
        choose_from("setting", name, SETTINGS)
    if not isinstance(changes.get("init", ""), str):
        changes["init"] = tuple(numbers(changes, "init", (-1,)).tolist())
    return changes


def _compare(workspace: Workspace, runs: object) -> None:
    if not (isinstance(runs, list) and 1 <= len(runs) <= MAX_RUNS):
        raise LrvizError(f"It must be a list of 1 to {MAX_RUNS} sets of settings.")
    if any("init" in _object(run) for run in runs[1:]):
        raise LrvizError('All runs start alike, so only the first can have an "init".')
    workspace.compare([*map(_changes, runs)])


def _position(workspace: Workspace, block: object, field: str) -> Floats:
    return numbers(block, field, (workspace.dataset.feature_count,))


def _point_id(workspace: Workspace, number: Any) -> int:
    """Return the id for a point number. Numbers count from 1, as in the "shares" panel."""
    ids = workspace.dataset.points.ids
    if not (type(number) is int and 0 < number <= 2**52 and number - 1 in ids):
        raise LrvizError(f"There is no point {shortened(repr(number), 20)}. Points count from 1.")
    return number - 1


def _choose_class(workspace: Workspace, name: Any) -> None:
    dataset = workspace.dataset
    choose_from("class", name, dataset.classes)
    workspace.choose_class(dataset.slots[dataset.classes.index(name)])


def _add(workspace: Workspace, block: object) -> None:
    _choose_class(workspace, member(block, "class", str))
    workspace.add_points(_position(workspace, block, "at")[None])


def _move(workspace: Workspace, block: object) -> None:
    point_id = _point_id(workspace, member(block, "point", int))
    workspace.move_point(point_id, _position(workspace, block, "to"))


def _relabel(workspace: Workspace, block: object) -> None:
    dataset, name = workspace.dataset, member(block, "class", str)
    choose_from("class", name, dataset.classes)
    point_id = _point_id(workspace, member(block, "point", int))
    workspace.change_class(point_id, dataset.slots[dataset.classes.index(name)])


def _keep(workspace: Workspace, label: object) -> None:
    if label is None:
        workspace.forget_boundaries()
    elif isinstance(label, str) and label.isprintable():
        workspace.keep_boundary(label)
    else:
        raise LrvizError("It must be a label in quotes, or null to remove the kept boundaries.")


def _another_sample(workspace: Workspace, argument: object) -> None:
    require(argument is True, "another_sample")
    workspace.another_sample()
    workspace.pause()


def _set_view_state(workspace: Workspace, argument: object) -> None:
    """Change the view state. `from_dict` ignores invalid values, so check that each was kept."""
    changes = dict(_object(argument))
    if isinstance(listed := changes.get("overlays"), list):
        for name in listed:
            choose_from("overlay", name, OVERLAYS)
        changes["overlays"] = list(overlays_among(listed))
    view_state = ViewState.from_dict(workspace.view_state.to_dict() | changes)
    for key, value in changes.items():
        choose_from("part of the view", key, VIEW_STATE_KEYS)
        require(np.array(view_state.to_dict().get(key), object).tolist() == value, key)
    changes_camera = changes.keys() & {"plane", "equal_aspect"}
    camera = view_state.camera if changes_camera else workspace.view_state.camera
    camera = camera or view_state.camera_for(workspace.dataset)
    workspace.adjust(**vars(view_state) | {"camera": camera})


COMMANDS: Mapping[str, Callable[[Workspace, Any], None]] = {
    "sample": _sample,
    "points": _points,
    "document": _document,
    "set": lambda workspace, changes: workspace.change_settings(**_changes(changes)),
    "reset": lambda workspace, _: workspace.reset(),
    "compare": _compare,
    "add": _add,
    "move": _move,
    "erase": lambda workspace, n: workspace.erase_points(np.array([_point_id(workspace, n)])),
    "relabel": _relabel,
    "keep": _keep,
    "another_sample": _another_sample,
    "select": lambda workspace, n: workspace.select(None if n is None else _point_id(workspace, n)),
    "class": _choose_class,
    "view": _set_view_state,
}
