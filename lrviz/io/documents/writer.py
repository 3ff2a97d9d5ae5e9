"""Saving a document."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from lrviz.core.points import Edit, Points
from lrviz.core.progress import Progress, unwatched, watched
from lrviz.io.documents.document import DOCUMENT, SUFFIX, Document
from lrviz.io.files import PathLike, known_suffix, write_file
from lrviz.io.json_files import Encoded, encode, labels_field
from lrviz.io.weights.description import describe_scaler
from lrviz.training.run import Run, Segment
from lrviz.training.settings import Settings
from lrviz.training.step import State

# A million points take seconds to write out, and are the same at each autosave of a run.
_LATEST_POINTS: WeakKeyDictionary[Segment, Encoded] = WeakKeyDictionary()


def _points(points: Points) -> dict[str, Any]:
    return {"ids": points.ids, "features": points.X.T, "slots": points.slots}


def _state(state: State) -> dict[str, Any]:
    fields = state._asdict() | {"parameters": tuple(state.parameters.ravel().tolist())}
    del fields["memory"]
    if memory := state.memory:
        fields |= {"memory": tuple(memory.averages.ravel().tolist()), "memory_age": memory.age}
    return fields


def _settings(settings: Settings) -> dict[str, Any]:
    # From Python, a setting may be a NumPy scalar.
    return {name: np.asarray(value).tolist() for name, value in asdict(settings).items()}


def _segment(segment: Segment) -> dict[str, Any]:
    return {
        "slots": segment.slots,
        "settings": _settings(segment.settings),
        "removed": _points(segment.edit.removed),
        "added": _points(segment.edit.added),
        "arrival": _state(segment.arrival),
        "start": _state(segment.start),
    }


def _run(run: Run, first: Points, progress: Progress) -> dict[str, Any]:
    # A rival that had taken no step when the points were edited began from the edited ones.
    own = Edit.between(first, run.first_dataset().points)
    segments = [replace(run.segments[0], edit=own), *run.segments[1:]]
    # Replay can differ between machines, so the weights on screen are always written out.
    states = {state.step: state for state in run.checkpoints.states}
    if run.state.step > run.segments[run.stage.index].start.step:
        states[run.state.step] = run.state
    curve = run.curve.snapshot()
    is_known = curve.low <= curve.high
    return {
        "scaler": describe_scaler(run.scaler) if run.scaler.active else None,
        "last_step": run.last_step,
        "diverged": run.has_diverged,
        "segments": [_segment(segment) for segment in segments],
        "checkpoints": [_state(states[step]) for step in watched(sorted(states), progress)],
        "curve": vars(curve)
        | {"low": np.where(is_known, curve.low, 1), "high": np.where(is_known, curve.high, 0)},
    }


def _encoded(value: object, progress: Progress) -> Iterator[str]:
    for piece in encode(value):
        progress(0)
        yield piece


def _first_points(run: Run, points: Points, progress: Progress) -> Encoded:
    if (known := _LATEST_POINTS.get(run.segments[0])) is None:
        _LATEST_POINTS.clear()
        known = Encoded(list(_encoded(_points(points), progress)))
        _LATEST_POINTS[run.segments[0]] = known
    return known


def document_pieces(document: Document, progress: Progress = unwatched) -> list[str]:
    """Of its JSON, which is ASCII."""
    lead, verdict = document.experiment.lead, document.verdict
    dataset = lead.first_dataset()
    whole = {
        **DOCUMENT.header,
        "title": document.title,
        "features": dataset.feature_names,
        "slot_names": dataset.slot_names,
        **labels_field(dataset.given_labels),
        "cursor": lead.state.step,
        "view": document.view,
        "verdict": verdict
        and {
            "status": verdict.status,
            "warnings": [each.as_warning() for each in verdict.warnings],
        },
        "points": _first_points(lead, dataset.points, progress),
        "runs": [_run(run, dataset.points, progress) for run in document.experiment.runs],
    }
    return [*_encoded(whole, progress), "\n"]


def save_document(document: Document, path: PathLike, progress: Progress = unwatched) -> None:
    known_suffix(path, [SUFFIX])
    write_file(path, map(str.encode, document_pieces(document, progress)))
