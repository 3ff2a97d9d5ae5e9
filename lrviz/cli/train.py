"""`lrviz train DATA`: training with no window."""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from lrviz.cli.options import add_data_options, add_training_options, settings_from, table_from
from lrviz.core.model import LinearModel
from lrviz.io.weights import check_weights_path, describe_model, save_weights
from lrviz.training.completion import train_to_end
from lrviz.training.frame import measure_fit


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "lrviz train", description="Train on a CSV file, with no window.", allow_abbrev=False
    )
    add = parser.add_argument
    add("data", metavar="DATA", help="a CSV file")
    add("--json", action="store_true", help="print the result as one JSON object")
    add("--weights", action="append", default=[], metavar="OUT", help="write weights to OUT.json")
    add_data_options(parser)
    add_training_options(parser)
    return parser


def _weight_table(model: LinearModel) -> str:
    rows = [["class", *model.feature_names, "bias"]]
    row_classes = model.family.row_classes(len(model.classes))
    for index, parameters in zip(row_classes, model.user_parameters, strict=True):
        rows.append([model.classes[index], *(f"{value:.6g}" for value in parameters)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)


def run(argv: Sequence[str]) -> int:
    arguments = _parser().parse_args(argv)
    settings = settings_from(arguments)
    for path in arguments.weights:
        check_weights_path(path)
    table = table_from(arguments.data, arguments)
    dataset = table.dataset
    outcome = train_to_end(dataset, settings, arguments.steps, arguments.epochs)
    fit, steps = measure_fit(outcome.run), outcome.run.last_step
    model, warnings = fit.model, table.warnings + outcome.warnings

    if arguments.json:
        log_p = model.family.log_probabilities(fit.scores)
        result = {
            "rows_used": len(dataset),
            "rows_skipped": table.rows_skipped,
            "steps": steps,
            "status": outcome.status,
            "standardized": model.scaler.active,
            "loss": fit.loss,
            "log_loss": -float(log_p[dataset.labels, np.arange(len(dataset))].mean()),
            "accuracy": fit.accuracy,
            "warnings": [asdict(warning) for warning in warnings],
            "model": describe_model(model),
        }
        print(json.dumps(result, allow_nan=False))
    else:
        print(f"{table.columns} {len(dataset):,} rows; classes {', '.join(model.classes)}.")
        if model.scaler.active:
            print("Features were standardised for training. The weights are in your units.")
        print(f"{model.family.name} model, {outcome.status} after {steps:,} steps.")
        print(f"Loss {fit.loss:.6g}, accuracy {100 * fit.accuracy:.1f} %.\n")
        print(_weight_table(model))
        for warning in warnings:
            if warning.code != "diverged":
                print(f"\n{warning.message}")

    for path in arguments.weights:
        save_weights(model, path)
    if outcome.status == "diverged":
        print(f"lrviz: {outcome.warnings[0].message}", file=sys.stderr)
        return 1
    return 0
