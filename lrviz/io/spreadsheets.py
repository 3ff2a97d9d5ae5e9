"""CSV for spreadsheets: the loss history, the ROC curve, and the points with their predictions."""

import csv
import io
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lrviz.core.data.dataset import LabelledData
from lrviz.core.errors import MAX_POINTS, LrvizError
from lrviz.core.families import BINARY, OVR
from lrviz.core.links import sigmoid
from lrviz.core.progress import Progress, part_of, with_progress
from lrviz.training.analysis.assessment import assessment_of
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit
from lrviz.training.history.run import TrainingRun
from lrviz.training.problem import EDITED
from lrviz.training.settings import Settings

# A spreadsheet would run such a cell as a formula, unless it is a plain number.
_FORMULA = re.compile(r"(?![+-]?[\d.]+(e[+-]?\d+)?$)'*\s*[=+\-@]")
# The most points that may be processed to get a row for every step. It takes about a minute.
REPLAY_BUDGET = 10**9
POINTS_PER_STEP_COST = 5000
BLOCK = 4096


def escape_formula(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Return a CSV file. The caller must pass any text in the rows through `escape_formula`."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(map(escape_formula, header))
    for row in rows:
        writer.writerow(row)
    return encode_csv(out.getvalue())


def encode_csv(text: str) -> bytes:
    # Excel reads UTF-8 only after a byte-order mark.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def loss_history_csv(run: TrainingRun, last: int, progress: Progress) -> bytes:
    """Return a row for each step up to `last`. A very long run gives only the recorded steps."""
    history = run.loss_history.snapshot()
    run = run.copy()

    def replayed(steps: range) -> Iterator[tuple[float, ...]]:
        for step in with_progress(steps, progress):
            run.seek(step)
            if run.problem.training.is_trainable:
                yield step, run.epoch, run.loss, run.held_out_loss or 0.0

    if last * (run.problem.objective.targets.size + POINTS_PER_STEP_COST) <= REPLAY_BUDGET:
        rows = list(replayed(range(last + 1)))
    else:
        kept = np.column_stack([history.steps, history.epochs, history.losses, history.held_out])
        rows = [(int(step), *rest) for step, *rest in kept[history.steps < last].tolist()]
        rows += replayed(range(last, last + 1))
    # The note goes in the header, because `numpy.loadtxt` cannot read a column of text.
    loss = f"loss ({EDITED})" if run.problem.dataset.is_edited else "loss"
    header = ["step", "epoch", loss]
    if run.problem.has_test_set:
        header.append("held_out_loss")
    # The loss includes any penalty, so each of these settings gets a column if it was ever used.
    segments = [segment for segment in run.segments if segment.start.step <= last]
    extra = [
        name
        for name in ("l1", "l2", "degree", "class_weight")
        if any(getattr(each.settings, name) != getattr(Settings, name) for each in segments)
    ]

    def with_settings(row: tuple[float, ...]) -> tuple[float, ...]:
        segment = segments[bisect_right(segments, row[0], key=lambda each: each.start.step) - 1]
        values = vars(segment.settings) | {"class_weight": int(bool(segment.settings.class_weight))}
        return *row[: len(header)], *(values[name] for name in extra)

    return as_csv([*header, *extra], map(with_settings, rows))


def roc_csv(
    frame: Frame, fit: Fit, slot: int, progress: Progress, maximum: int | None = None
) -> bytes:
    """Return a row for each threshold of each curve that the ROC panel shows."""
    assessment = assessment_of(fit.model, frame.problem)
    if not (classes := assessment.ranked_classes):
        raise LrvizError("There is no ROC curve, because the held-out points all have one class.")
    if assessment.class_count == 2:
        classes = [frame.class_index(slot)]
    header = ["threshold", "log_odds", "false_positive_rate", "true_positive_rate"]
    header += ["class", "held_out"]
    notes = [", ".join(frame.problem.notes)] if frame.dataset.is_edited else []

    def rows() -> Iterator[tuple[object, ...]]:
        for place, index in enumerate(classes):
            ranking = assessment.ranking(index)
            assert ranking, "a ranked class has a ranking"
            same = escape_formula(frame.dataset.classes[index]), int(assessment.is_held_out), *notes
            # No case reaches the first threshold, so the curve starts at (0, 0).
            yield np.inf, np.inf, 0.0, 0.0, *same
            # Thresholds near 1 round to the same number, but their log-odds stay apart.
            z = ranking.scores
            table = np.column_stack([sigmoid(z), z, ranking.false_positive_rate, ranking.recall])
            part = part_of(progress, place / len(classes), (place + 1) / len(classes))
            for start in with_progress(range(0, len(table), BLOCK), part):
                yield from ((*row, *same) for row in table[start : start + BLOCK].tolist())

    return as_csv(header + ["note"] * len(notes), islice(rows(), maximum))


def _cells(names: Sequence[str]) -> NDArray[Any]:
    return np.array([escape_formula(name) for name in names], dtype=object)


def _point_columns(dataset: LabelledData) -> tuple[list[str], list[NDArray[Any]]]:
    """Return the names of the features, the label and any count, and a (1, m) array for each."""
    parts = [
        (_cells(category.levels)[column.astype(np.intp)] if category else column)[None]
        for column, category in zip_longest(dataset.X.T, dataset.schema.categories)
    ]
    parts.append(_cells(dataset.classes)[dataset.labels][None])
    if dataset.points.counts is None:
        return [*dataset.feature_names, "label"], parts
    return [*dataset.feature_names, "label", "count"], [*parts, dataset.points.counts[None]]


def _table(header: list[str], parts: list[NDArray[Any]], progress: Progress, maximum: int) -> bytes:
    def rows() -> Iterator[tuple[object, ...]]:
        for start in with_progress(range(0, parts[0].shape[1], BLOCK), progress):
            cells = (column for part in parts for column in part[:, start : start + BLOCK].tolist())
            yield from zip(*cells, strict=True)

    return as_csv(header, islice(rows(), maximum))


def points_alone(dataset: LabelledData, progress: Progress, maximum: int = MAX_POINTS) -> bytes:
    return _table(*_point_columns(dataset), progress, maximum)


def points_with_predictions(
    frame: Frame, fit: Fit, progress: Progress, maximum: int = MAX_POINTS
) -> bytes:
    """Return a row for each point. `held_out` is the number of its cases that are held out."""
    dataset, family = frame.dataset, fit.model.family
    z = fit.all_points.scores
    columns: dict[str, Any] = {"z": z, "p": family.probabilities(z)}
    if family is OVR:
        columns["sigmoid"] = family.raw_probabilities(z)
    header, parts = _point_columns(dataset)
    header.append("predicted")
    for kind in columns:
        is_single = kind == "z" and family is BINARY
        header += ["z"] if is_single else [f"{kind}({name})" for name in dataset.classes]
    if frame.problem.has_test_set:
        header.append("held_out")
        columns["held_out"] = frame.problem.held_out_cases[None]
    if frame.settings.is_penalised or frame.settings.class_weight or dataset.is_edited:
        header.append("note")
        note = np.array(", ".join(frame.problem.notes), dtype=object)
        columns["note"] = np.broadcast_to(note, (1, len(dataset)))
    parts += [_cells(dataset.classes)[fit.all_points.predicted][None], *columns.values()]
    return _table(header, parts, progress, maximum)
