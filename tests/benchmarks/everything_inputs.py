"""The inputs on which everything is timed: a small one, and one that is large in each way."""

import io
from collections.abc import Callable
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

import lrviz
from lrviz.cli.main import main
from lrviz.io.samples import SAMPLES
from tests.benchmarks.measuring import blob_points, logistic_points

LABEL, COUNT = "outcome", "cases"
# Work that does not depend on the data is timed only with this input.
SMALL = "small"


class Input(NamedTuple):
    """A function that makes a table, and the options with which to train on it.

    The document is trained on the `sample`, if there is one, because a table has no images.
    """

    make_table: Callable[[], pd.DataFrame]
    settings: dict[str, object] = {}  # noqa: RUF012 (a NamedTuple's default)
    sample: str | None = None


def _table(X, labels):
    names = [f"x{j + 1}" for j in range(X.shape[1])]
    return pd.DataFrame(X.round(6), columns=names).assign(**{LABEL: [f"c{k}" for k in labels]})


def _logistic(points, features):
    return _table(*logistic_points(points, features))


def _digits():
    digits = SAMPLES["digits"].load()
    return _table(digits.X, digits.labels).set_axis([*digits.feature_names, LABEL], axis=1)


def _categories(points=20_000, levels=(100, 50, 20, 10, 5, 3, 2, 2)):
    rng = np.random.default_rng(1)
    columns = {
        f"group{j + 1}": [f"level {level}" for level in rng.integers(count, size=points)]
        for j, count in enumerate(levels)
    }
    return _logistic(points, 2).assign(**columns)


def _counts(points=20_000):
    counts = np.random.default_rng(1).integers(1, 10_000, points)
    return _logistic(points, 3).assign(**{COUNT: counts})


INPUTS = {
    SMALL: Input(partial(_logistic, 200, 2)),
    "points": Input(partial(_logistic, 300_000, 2)),
    "features": Input(partial(_logistic, 5000, 200)),
    "digits": Input(_digits, {"l2": 0.01}, "digits"),
    "categories": Input(_categories),
    "counts": Input(_counts),
    "classes": Input(lambda: _table(*blob_points(20_000, 10))),
    "steps": Input(partial(_logistic, 2000, 2), {"optimizer": "sgd", "steps": 100_000}),
}


def features_of(table):
    return table.drop(columns=[LABEL, COUNT], errors="ignore")


def dataset_of(table):
    return lrviz.Dataset(features_of(table), table[LABEL], counts=table.get(COUNT))


def run_command(arguments):
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as errors:
        if main(arguments):
            raise lrviz.LrvizError(errors.getvalue().strip())


def training_arguments(name):
    """Return the arguments of `lrviz train`, to be run in the input's folder."""
    _, settings, sample = INPUTS[name]
    table = ["table.csv", f"--label={LABEL}", "--features=all"]
    table += [f"--count={COUNT}"] * (COUNT in pd.read_csv("table.csv", nrows=0))
    options = [f"--{key}={value}" for key, value in settings.items()]
    return [*([f"--sample={sample}"] if sample else table), *options]


def prepare(name, folder):
    """Write the table, and a document and weights that are trained on it."""
    with chdir(folder):
        table = INPUTS[name].make_table()
        table.to_csv("table.csv", index=False)
        table.to_pickle("table.pickle")
        outputs = ["--save=run.lrviz", "--weights=weights.json"]
        run_command(["train", *training_arguments(name), *outputs])
