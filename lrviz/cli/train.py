"""`lrviz train DATA`: training with no window."""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lrviz.cli.options import (
    add_data_options,
    add_sample_options,
    add_training_options,
    path_from,
    sample_from,
    settings_from,
    table_from,
    table_options_from,
    with_saved_start,
)
from lrviz.cli.progress import progress_bar
from lrviz.core.data.dataset import LabelledData
from lrviz.core.errors import LrvizError
from lrviz.core.model import LinearModel
from lrviz.figures.coefficient_files import coefficients_text
from lrviz.io.documents.document import SUFFIX, Document
from lrviz.io.documents.writer import save_document
from lrviz.io.files import known_suffix
from lrviz.io.replacing import check_replaceable
from lrviz.io.tables.column_selection import ColumnSelection
from lrviz.io.tables.options import TableOptions
from lrviz.io.weights.description import describe_model
from lrviz.io.weights.formats import WRITERS, save_weights
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import take_frame
from lrviz.training.analysis.further import INTERVALS, full_inference
from lrviz.training.analysis.likelihood_ratio import check_tests
from lrviz.training.diagnosis import Diagnosis
from lrviz.training.exported_model import model_to_export
from lrviz.training.history.experiment import Experiment
from lrviz.training.history.run import TrainingRun
from lrviz.training.train import TrainingResult, train_to_end, with_default_optimizer
from lrviz.training.what_if.penalty_path import PathFits


class _Input(NamedTuple):
    """The data to train on, and what the report says about where it came from."""

    dataset: LabelledData
    title: str
    summary: str
    rows_used: int
    rows_skipped: int = 0
    warnings: tuple[Diagnosis, ...] = ()
    choice: ColumnSelection | None = None


def _read_input(arguments: argparse.Namespace) -> _Input:
    if sample := sample_from(arguments):
        if table_options_from(arguments) != TableOptions():
            _parser().error("the data options need a table as DATA")
        dataset = sample.load()
        return _Input(dataset, sample.title, f"Sample: {sample.title}.", len(dataset))
    table = table_from(arguments.data, arguments)
    return _Input(
        table.dataset,
        Path(arguments.data).name,
        table.summary,
        table.row_count,
        table.skips.count,
        table.warnings,
        table.choice,
    )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "lrviz train",
        description="Train on a table or a sample, with no window.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    source = parser.add_mutually_exclusive_group(required=True).add_argument
    source("data", nargs="?", metavar="DATA", help="a table in any format that lrviz reads")
    source("--sample", metavar="NAME", help="a built-in sample; see lrviz samples")
    add("--json", action="store_true", help="print the result as one JSON object")
    add("--weights", action="append", default=[], metavar="OUT", help=f"write {' '.join(WRITERS)}")
    add("--save", metavar="OUT.lrviz", help="write a document with the whole timeline")
    add("--force", action="store_true", help="replace a file that lrviz did not write")
    add_sample_options(parser)
    add_data_options(parser)
    add_training_options(parser)
    add = parser.add_argument_group("inference").add_argument
    add(
        "--lr-test",
        nargs="+",
        action="append",
        default=[],
        metavar="TERM",
        help="test the fit without these features or interactions (age*sex); can be repeated",
    )
    add("--intervals", choices=INTERVALS, default=INTERVALS[0], help="their kind; default wald")
    return parser


def _weight_table(model: LinearModel) -> str:
    rows = [["class", *model.term_names, "bias"]]
    for name, parameters in zip(model.row_names, model.user_parameters, strict=True):
        rows.append([name, *(f"{value:.6g}" for value in parameters)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)


def _choice_of(cv: PathFits) -> str:
    place = {cv.strengths[0]: "the weakest", cv.strengths[-1]: "the strongest"}.get(cv.best, "one")
    return (
        f"Cross-validation with {cv.fold_count} folds chose the {cv.penalty.upper()} penalty "
        f"{cv.best:g}, {place} of {len(cv.strengths)} from {cv.strengths[0]:g} to "
        f"{cv.strengths[-1]:g}. Its validation log loss is {cv.validation_loss.min():.6g}."
    )


def _report(
    data: _Input,
    trained: TrainingRun,
    result: TrainingResult,
    cv: PathFits | None,
    view_state: ViewState,
    as_json: bool,
) -> None:
    dataset = data.dataset
    frame, steps = take_frame(trained), trained.last_step
    fit = frame.fit
    assert fit, "training has checked that there are two classes"
    model = model_to_export(trained)
    inference = full_inference(frame, view_state.lr_tests, view_state.intervals)
    first = [result.shortfall] if result.shortfall else []
    others = [each for each in data.warnings + result.warnings if each not in first]
    # A script may keep only the numbers of the JSON, and divergence is an error.
    is_on_stderr = as_json or result.status == "diverged"
    for warning in first:
        if is_on_stderr:
            print(f"lrviz: {warning.message}", file=sys.stderr)
        else:
            print(f"{warning.message}\n")

    if as_json:
        summary: dict[str, object] = {
            "rows_used": data.rows_used,
            "rows_skipped": data.rows_skipped,
            "steps": steps,
            "status": result.status,
            "standardized": trained.is_standardized,
            "loss": fit.loss,
            "log_loss": fit.log_loss,
            "accuracy": frame.accuracy(),
            "warnings": [warning.as_warning() for warning in first + others],
            "model": describe_model(model),
            "label": dataset.label_name or None,
            "columns_left_out": [
                {"column": column.name or column.number, "reason": reason}
                for column, reason in (data.choice.left_out.items() if data.choice else ())
            ],
            "points": dataset.case_count,
            "coefficients": [row.as_dict() for row in inference.coefficients],
            **inference.measures,
        }
        if inference.tests:
            summary["lr_tests"] = inference.test_rows
        if dataset.row_starts is not None:
            summary["grouped"] = inference.grouped._asdict() if inference.grouped else None
        if fit.held_out_loss is not None:
            rows, accuracy = frame.problem.held_out_size, frame.accuracy(held_out=True)
            summary["held_out"] = {"rows": rows, "loss": fit.held_out_loss, "accuracy": accuracy}
        if cv:
            summary["cv"] = {"penalty": cv.penalty, "folds": cv.fold_count, "best": cv.best} | {
                key: getattr(cv, key).tolist()
                for key in ("strengths", "train_loss", "validation_loss")
            }
        print(json.dumps(summary, allow_nan=False))
    else:
        cases = f" ({dataset.case_count:,} cases)" if dataset.points.counts is not None else ""
        print(f"{data.summary} {data.rows_used:,} rows{cases}; classes {', '.join(model.classes)}.")
        # These stand above the numbers that they qualify.
        left_out = data.choice.left_out_note if data.choice else ""
        for message in filter(None, [left_out, *(warning.message for warning in others)]):
            print(message)
        if model.feature_map.active:
            done = "standardised" if trained.is_standardized else "centred"
            print(f"Features were {done} for training. The weights are in your units.")
        if cv:
            print(_choice_of(cv))
        note = f" ({model.note})" if model.note else ""
        print(f"{model.family.name} model{note}, {result.status} after {steps:,} steps.")
        for held_out, loss in ((False, fit.loss), (True, fit.held_out_loss)):
            if (accuracy := frame.accuracy(held_out)) is not None:
                title = "Held out: loss" if held_out else "Loss"
                print(f"{title} {loss:.6g}, accuracy {100 * accuracy:.1f} %.")
        # With more features or with categories, one line for each class would be too long.
        if dataset.feature_count <= 2 and dataset.schema.is_polynomial:
            print(f"\n{_weight_table(model)}")
        print(f"\n{coefficients_text(inference)}")
        if not model.agrees_with(model.in_user_units()):
            print("\nThese weights have too few digits to predict with. Use --weights OUT.json.")


def _save(
    trained: TrainingRun,
    result: TrainingResult,
    view_state: ViewState,
    title: str,
    arguments: argparse.Namespace,
) -> None:
    """Write the output files. If a weights file fails, the other files are still written."""
    errors = []
    for path in arguments.weights:
        try:
            save_weights(model_to_export(trained), path)
        except LrvizError as error:
            errors.append(str(error))
    if arguments.save:
        view = {} if view_state == ViewState() else view_state.to_dict()
        document = Document(Experiment((trained,)), title, view, result)
        with progress_bar("Saving") as progress:
            save_document(document, arguments.save, progress)
    if errors:
        raise LrvizError(" ".join(errors))


def run(argv: Sequence[str]) -> int:
    arguments = _parser().parse_args(argv)
    settings = with_default_optimizer(settings_from(arguments), vars(arguments))
    for path in arguments.weights:
        known_suffix(path, WRITERS)
    if arguments.save:
        known_suffix(arguments.save, [SUFFIX])
    for path in filter(None, [*arguments.weights, arguments.save]):
        if arguments.data and Path(path).resolve() == Path(arguments.data).resolve():
            raise LrvizError(f"That would replace the data in {arguments.data}.")
        check_replaceable(path, arguments.force)

    data = _read_input(arguments)
    dataset = data.dataset
    settings = with_saved_start(settings, arguments, dataset)
    if cv := path_from(settings, arguments, dataset):
        settings = cv.applied_to(settings)
    tests, sample = tuple(map(tuple, arguments.lr_test)), sample_from(arguments)
    check_tests(dataset, settings, tests)
    view_state = ViewState(lr_tests=tests, intervals=arguments.intervals).with_path(cv)
    view_state = replace(view_state, sample=sample.arguments if sample else None)
    with progress_bar("Training") as progress:
        trained, result = train_to_end(
            dataset, settings, arguments.steps, arguments.epochs, progress
        )
    try:
        _report(data, trained, result, cv, view_state, arguments.json)
    finally:  # Save even if the output pipe is closed, as with `| head`.
        _save(trained, result, view_state, data.title, arguments)
    return 1 if result.status == "diverged" else 0
