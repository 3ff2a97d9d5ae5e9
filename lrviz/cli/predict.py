"""`lrviz predict MODEL TABLE`: a trained model's predictions for another table."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from lrviz.cli.options import add_reading_options
from lrviz.cli.progress import progress_bar
from lrviz.core.errors import LrvizError
from lrviz.core.model import LinearModel
from lrviz.io.documents.journal import load_saved_work
from lrviz.io.file_kinds import FileKind
from lrviz.io.files import as_path, known_suffix, write_file
from lrviz.io.tables.table import TableOptions
from lrviz.io.weights.formats import load_weights
from lrviz.scenes.view_state import ViewState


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
    add("--features", nargs="+", metavar="COL", help="if their names are not the model's")
    add_reading_options(add)
    return parser


def _warn(message: str) -> None:
    print(f"lrviz: {message}", file=sys.stderr)


def _load_model(path: str) -> LinearModel:
    if FileKind.of(path) not in (FileKind.DOCUMENT, FileKind.AUTOSAVE):
        return load_weights(path)
    document = load_saved_work(path)
    if (threshold := ViewState.from_dict(document.saved_view).threshold) != 0.5:
        _warn(f"The predictions use a threshold of 0.5, not your {threshold:g}.")
    return document.experiment.primary.model


def run(argv: Sequence[str]) -> int:
    # Slow to load, and often not needed.
    from lrviz.io.tables.prediction import predict_table
    from lrviz.io.tables.reader import code_page_note, explaining_errors, open_source

    arguments = _parser().parse_args(argv)
    known_suffix(arguments.output, [".csv"])
    for given in (arguments.table, arguments.model):
        with suppress(OSError):  # A file that does not exist cannot be replaced.
            if Path(arguments.output).samefile(as_path(given)):
                raise LrvizError(f"The predictions would replace {given}. Give -o another name.")
    model = _load_model(arguments.model)
    options = TableOptions(
        features=arguments.features,
        sheet=arguments.sheet,
        missing=arguments.missing,
        encoding=arguments.encoding,
    )
    source = open_source(as_path(arguments.table), options.encoding)
    with (
        explaining_errors(arguments.table, source, options.encoding),
        progress_bar("Predicting") as progress,
    ):
        predicted = predict_table(model, source, options, progress)
    write_file(arguments.output, predicted.content)
    print(f"{predicted.summary} {code_page_note(source, options.encoding)}".strip())
    for warning in predicted.warnings:
        _warn(warning)
    return 0
