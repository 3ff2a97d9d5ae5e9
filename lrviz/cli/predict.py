"""`lrviz predict MODEL TABLE`: a trained model's predictions for another table."""

import argparse
import math
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from lrviz.cli.options import add_reading_options, table_options_from
from lrviz.cli.progress import progress_bar
from lrviz.core.errors import LrvizError
from lrviz.core.families import BINARY
from lrviz.core.model import LinearModel
from lrviz.io.documents.journal import load_saved_work
from lrviz.io.expressions.definitions import input_names
from lrviz.io.file_kinds import FileKind
from lrviz.io.files import as_path, known_suffix, write_file
from lrviz.io.replacing import check_replaceable
from lrviz.io.weights.formats import load_weights
from lrviz.scenes.view_state import ViewState
from lrviz.training.exported_model import model_to_export


def _parse_scale(text: str) -> tuple[str, float]:
    column, _, factor = text.rpartition("=")
    with suppress(ValueError):
        if column and 0 < float(factor) < math.inf:
            return column, float(factor)
    raise argparse.ArgumentTypeError("give a column and a factor above 0, such as height=0.01")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "lrviz predict",
        description="Write a table's own columns, then each row's class and probabilities.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("model", metavar="MODEL", help="weights (.json, .csv or .npz) or a .lrviz document")
    add("table", metavar="TABLE", help="a table with the model's features; it needs no label")
    add("-o", "--output", required=True, metavar="OUT.csv", help="the file to write")
    add("--force", action="store_true", help="replace a file that lrviz did not write")
    add("--features", nargs="+", metavar="COL", help="if their names are not the model's")
    add("--label", metavar="COL", help="the true classes, if their name is not the model's")
    add("--threshold", type=float, metavar="T", help="of a binary model; default the model's own")
    add(
        "--scale",
        type=_parse_scale,
        action="append",
        default=[],
        metavar="COL=FACTOR",
        help="multiply a feature that is in another unit; can be repeated",
    )
    add_reading_options(add)
    return parser


def _load_model(path: str) -> LinearModel:
    if FileKind.of(path) not in (FileKind.DOCUMENT, FileKind.AUTOSAVE):
        return load_weights(path)
    document = load_saved_work(path)
    threshold = ViewState.from_dict(document.saved_view).threshold
    return model_to_export(document.experiment.primary).at_threshold(threshold)


def _at_threshold(model: LinearModel, threshold: float) -> LinearModel:
    if model.family is not BINARY:
        raise LrvizError(
            f"Only a binary model has a threshold. This {model.family.name} model predicts the "
            "class with the largest score."
        )
    if not 0 < threshold < 1:
        raise LrvizError(f"The threshold must be between 0 and 1, not {threshold:g}.")
    return model.at_threshold(threshold)


def run(argv: Sequence[str]) -> int:
    # Slow to load, and often not needed.
    from lrviz.io.tables.prediction.predicted_file import predict_table
    from lrviz.io.tables.reader import code_page_note, explaining_errors, open_source

    arguments = _parser().parse_args(argv)
    known_suffix(arguments.output, [".csv"])
    for given in (arguments.table, arguments.model):
        with suppress(OSError):  # A file that does not exist cannot be replaced.
            if Path(arguments.output).samefile(as_path(given)):
                raise LrvizError(f"The predictions would replace {given}. Give -o another name.")
    check_replaceable(arguments.output, arguments.force)
    model = _load_model(arguments.model)
    if arguments.threshold is not None:
        model = _at_threshold(model, arguments.threshold)
    options, path = table_options_from(arguments), as_path(arguments.table)
    # A column's number would be found in any row that has that value.
    names = [name for name in arguments.features or () if not name.isdecimal()]
    source = open_source(
        path, options.encoding, names if arguments.features else input_names(model)
    )
    with (
        explaining_errors(path, source, options.encoding),
        progress_bar("Predicting") as progress,
    ):
        predicted = predict_table(model, source, options, dict(arguments.scale), progress)
    write_file(arguments.output, predicted.content)
    print(f"{predicted.summary} {code_page_note(source, options.encoding)}".strip())
    for warning in predicted.warnings:
        print(f"lrviz: {warning}", file=sys.stderr)
    return 0
