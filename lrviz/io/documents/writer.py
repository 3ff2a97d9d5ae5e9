"""Saving a document."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from lrviz.core.data.points import Edit, Points
from lrviz.core.progress import Progress, no_progress, with_progress
from lrviz.io.documents.document import DOCUMENT, SUFFIX, Document
from lrviz.io.files import PathLike, known_suffix, write_file
from lrviz.io.json_files import encode, labels_field
from lrviz.io.weights.description import describe_feature_map
from lrviz.training.history.run import Segment, TrainingRun
from lrviz.training.settings import Settings
from lrviz.training.step import TrainingState

# Is given things that never change and a way to describe one. It returns what stands for each.
Include = Callable[[Sequence[Any], Callable[[Any], object]], list[object]]


def _points(points: Points) -> dict[str, Any]:
    return {"ids": points.ids, "features": list(points.X.T), "slots": points.slots}


def _state(state: TrainingState) -> dict[str, Any]:
    fields = state._asdict() | {"parameters": state.parameters.ravel()}
    del fields["optimizer_state"]
    if optimizer_state := state.optimizer_state:
        fields |= {"memory": optimizer_state.averages.ravel(), "memory_age": optimizer_state.age}
    return fields


def _settings(settings: Settings) -> dict[str, Any]:
    # From Python, a setting may be a NumPy scalar.
    return {name: np.asarray(value).tolist() for name, value in vars(settings).items()}


def _segment(run: TrainingRun, first: Callable[[], Points], segment: Segment) -> dict[str, Any]:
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


def _run(run: TrainingRun, first: Callable[[], Points], include: Include) -> dict[str, Any]:
    # Replay can differ between machines, so the weights on screen are always written out.
    states = {state.step: state for state in run.checkpoints.states}
    if run.state.step > run.segments[run.problem.index].start.step:
        states[run.state.step] = run.state
    loss_history = run.loss_history.snapshot()
    is_known = loss_history.low <= loss_history.high
    return {
        "scaler": describe_feature_map(run.feature_map) if run.feature_map.active else None,
        "last_step": run.last_step,
        "diverged": run.has_diverged,
        "segments": include(run.segments, partial(_segment, run, first)),
        "checkpoints": include([states[step] for step in sorted(states)], _state),
        "curve": vars(loss_history)
        | {
            "low": np.where(is_known, loss_history.low, 1),
            "high": np.where(is_known, loss_history.high, 0),
        },
    }


def describe_document(document: Document, include: Include) -> dict[str, Any]:
    """As JSON's values, with arrays for lists of numbers."""
    primary, result = document.experiment.primary, document.result
    dataset = primary.problem.dataset
    first = cache(lambda: primary.first_dataset().points)  # Slow, and most autosaves do without.
    # A run's first edit is made anew whenever its first points change, and so stands for them.
    (points,) = include([primary.segments[0].edit], lambda _: _points(first()))
    return {
        **DOCUMENT.header,
        "title": document.title,
        "features": dataset.feature_names,
        "slot_names": dataset.slot_names,
        **labels_field(dataset.given_labels),
        "original_checksum": dataset.original_checksum,
        "cursor": primary.state.step,
        "view": document.view,
        "rivals": document.override_names and [sorted(names) for names in document.override_names],
        "verdict": result
        and {
            "status": result.status,
            "warnings": [each.as_warning() for each in result.warnings],
        },
        "points": points,
        "runs": [_run(run, first, include) for run in document.experiment.runs],
    }


def document_pieces(document: Document, progress: Progress = no_progress) -> list[str]:
    """Of its JSON, which is ASCII."""

    def in_full(things: Sequence[Any], describe: Callable[[Any], object]) -> list[object]:
        return [describe(thing) for thing in with_progress(things, progress)]

    pieces = []
    for piece in encode(describe_document(document, in_full)):
        progress(0)
        pieces.append(piece)
    return [*pieces, "\n"]


def save_document(document: Document, path: PathLike, progress: Progress = no_progress) -> None:
    known_suffix(path, [SUFFIX])
    write_file(path, map(str.encode, document_pieces(document, progress)))
