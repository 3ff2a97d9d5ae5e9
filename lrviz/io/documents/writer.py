"""Saving a document."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from lrviz.core.points import Edit, Points
from lrviz.core.progress import Progress, unwatched, watched
from lrviz.io.documents.document import DOCUMENT, SUFFIX, Document
from lrviz.io.files import PathLike, known_suffix, write_file
from lrviz.io.json_files import encode, labels_field
from lrviz.io.weights.description import describe_scaler
from lrviz.training.run import Run, Segment
from lrviz.training.settings import Settings
from lrviz.training.step import State

# Is given things that never change and a way to describe one. It returns what stands for each.
Include = Callable[[Sequence[Any], Callable[[Any], object]], list[object]]


def _points(points: Points) -> dict[str, Any]:
    return {"ids": points.ids, "features": list(points.X.T), "slots": points.slots}


def _state(state: State) -> dict[str, Any]:
    fields = state._asdict() | {"parameters": state.parameters.ravel()}
    del fields["memory"]
    if memory := state.memory:
        fields |= {"memory": memory.averages.ravel(), "memory_age": memory.age}
    return fields


def _settings(settings: Settings) -> dict[str, Any]:
    # From Python, a setting may be a NumPy scalar.
    return {name: np.asarray(value).tolist() for name, value in vars(settings).items()}


def _segment(run: Run, first: Callable[[], Points], segment: Segment) -> dict[str, Any]:
    if segment is run.segments[0]:
        # A rival that had taken no step when the points were edited began from the edited ones.
        own = Edit.between(first(), run.first_dataset().points)
        segment = replace(segment, edit=own)
    return {
        "slots": segment.slots,
        "settings": _settings(segment.settings),
        "removed": _points(segment.edit.removed),
        "added": _points(segment.edit.added),
        "arrival": _state(segment.arrival),
        "start": _state(segment.start),
    }


def _run(run: Run, first: Callable[[], Points], include: Include) -> dict[str, Any]:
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
        "segments": include(run.segments, partial(_segment, run, first)),
        "checkpoints": include([states[step] for step in sorted(states)], _state),
        "curve": vars(curve)
        | {"low": np.where(is_known, curve.low, 1), "high": np.where(is_known, curve.high, 0)},
    }


def describe_document(document: Document, include: Include) -> dict[str, Any]:
    """As JSON's values, with arrays for lists of numbers."""
    lead, verdict = document.experiment.lead, document.verdict
    dataset = lead.stage.dataset
    first = cache(lambda: lead.first_dataset().points)  # Slow, and most autosaves do without.
    # A run's first edit is made anew whenever its first points change, and so stands for them.
    (points,) = include([lead.segments[0].edit], lambda _: _points(first()))
    return {
        **DOCUMENT.header,
        "title": document.title,
        "features": dataset.feature_names,
        "slot_names": dataset.slot_names,
        **labels_field(dataset.given_labels),
        "original_checksum": dataset.original_checksum,
        "cursor": lead.state.step,
        "view": document.view,
        "rivals": document.rivals and [sorted(names) for names in document.rivals],
        "verdict": verdict
        and {
            "status": verdict.status,
            "warnings": [each.as_warning() for each in verdict.warnings],
        },
        "points": points,
        "runs": [_run(run, first, include) for run in document.experiment.runs],
    }


def document_pieces(document: Document, progress: Progress = unwatched) -> list[str]:
    """Of its JSON, which is ASCII."""

    def in_full(things: Sequence[Any], describe: Callable[[Any], object]) -> list[object]:
        return [describe(thing) for thing in watched(things, progress)]

    pieces = []
    for piece in encode(describe_document(document, in_full)):
        progress(0)
        pieces.append(piece)
    return [*pieces, "\n"]


def save_document(document: Document, path: PathLike, progress: Progress = unwatched) -> None:
    known_suffix(path, [SUFFIX])
    write_file(path, map(str.encode, document_pieces(document, progress)))
