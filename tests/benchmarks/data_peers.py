"""Reading tables, predicting and making a data set, each beside pandas or scikit-learn."""

import json
import os
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from itertools import starmap
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

import lrviz
from lrviz.io.samples import SAMPLES
from tests.benchmarks.measuring import Row, logistic_points, medians_in_turn

ROWS = 1_000_000
PANDAS_COPY = """
import json, sys, numpy as np, pandas as pd
table, out, options, *adds_columns = sys.argv[1:]
frame = pd.read_csv(table, **json.loads(options))
if adds_columns:
    p = np.random.default_rng(0).random(len(frame))
    frame = frame.assign(predicted=frame.y, no=1 - p, yes=p)
frame.to_csv(out, index=False, **json.loads(options))
"""


def _frame(rows, features, decimals=None):
    X, labels = logistic_points(rows, features)
    frame = pd.DataFrame(X if decimals is None else X.round(decimals)).add_prefix("x")
    return frame.assign(y=np.array(["no", "yes"])[labels])


def _mixed_frame(rows):
    rng = np.random.default_rng(1)
    features = pd.DataFrame(
        {
            "age": rng.integers(18, 90, rows),
            "income": rng.lognormal(10, 0.6, rows).round(2),
            "city": rng.choice(["Paris, France", "Rome", "New York", "Oslo"], rows),
            "sex": rng.choice(["m", "f"], rows),
        }
    )
    return features.mask(rng.random(features.shape) < 0.01).join(_frame(rows, 1, 3))


# For each shape: its data frame, the options of its CSV file, and the rows that fill 20 MB.
SHAPES = {
    "2 numbers, 4 decimals": (partial(_frame, features=2, decimals=4), {}, 1_100_000),
    "2 numbers, 17 digits": (partial(_frame, features=2), {}, 470_000),
    "decimal commas": (
        partial(_frame, features=2, decimals=4),
        {"sep": ";", "decimal": ","},
        1_100_000,
    ),
    "categories, gaps, quotes": (_mixed_frame, {}, 600_000),
    "30 numbers, 4 decimals": (partial(_frame, features=30, decimals=4), {}, 90_000),
    "30 numbers, 17 digits": (partial(_frame, features=30), {}, 34_000),
}


def _read(path):
    with warnings.catch_warnings(action="ignore"):  # Rows with gaps are skipped.
        return lrviz.read_table(path, features="all")


def _beside(title, own, peer, name, most=None):
    figures = f"{1000 * own:,.1f} ms, {own / peer:.2f}× the {1000 * peer:,.1f} ms of {name}"
    return Row(f"  {title}", figures, most and own <= most * peer)


def reading():
    yield Row("read_table on 20 MB", "")
    with tempfile.TemporaryDirectory() as name:
        path = Path(name) / "table.csv"
        for title, (make, options, size) in SHAPES.items():
            make(size).to_csv(path, index=False, **options)
            works = [partial(_read, path), partial(pd.read_csv, path, **options)]
            yield _beside(title, *medians_in_turn(works, 3), "read_csv", most=5)


def expressions():
    """They may add 0.3 s to reading a million rows."""
    yield Row(f"A filter and a computed column on {ROWS:,} rows", "")
    cases = {
        "numbers": {"where": "age > 20", "define": {"z": "log(income)"}},
        "text": {"where": "city != 'Rome'", "define": {"z": "sex == 'm' and age > median(age)"}},
        "bands": {"test_where": "age > 70", "define": {"z": "cut(income, 0, 2e4, 4e4, inf)"}},
    }
    with tempfile.TemporaryDirectory() as name, warnings.catch_warnings(action="ignore"):
        _mixed_frame(ROWS).to_csv(path := Path(name) / "table.csv", index=False)
        read = partial(lrviz.read_table, path, label="y")
        for title, options in cases.items():
            plain = partial(read, features=["age", "city", "income"])
            computed = partial(read, features=["age", "city", "z"], **options)
            without, own = medians_in_turn([plain, computed], 5)
            figures = f"{own - without:+.2f} s, on {without:.2f} s"
            yield Row(f"  {title}", figures, own - without <= 0.3)


def _time_predicting(folder, frame, options, repeats=3):
    """Whole processes: lrviz, pandas copying the table, and pandas adding as many columns."""
    table, model, out = folder / "table.csv", folder / "model.json", folder / "out.csv"
    frame[:2000].to_csv(table, index=False, **options)
    lrviz.train(_read(table), steps=100).model.save(model)
    frame.to_csv(table, index=False, **options)
    copy = [sys.executable, "-c", PANDAS_COPY, table, out, json.dumps(options)]
    predict = [sys.executable, "-m", "lrviz", "predict", model, table, "-o", out, "--force"]
    # An installed program is not compiled at each launch.
    compiled = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    run = partial(subprocess.run, check=True, capture_output=True, env=compiled)
    return medians_in_turn([partial(run, each) for each in (predict, copy, [*copy, "+"])], repeats)


def predicting():
    yield Row(f"lrviz predict on {ROWS:,} rows, or a tenth of 30 numbers", "")
    with tempfile.TemporaryDirectory() as name:
        for title, (make, options, size) in SHAPES.items():
            frame = make(ROWS if size > ROWS // 10 else ROWS // 10)
            own, copy, added = _time_predicting(Path(name), frame, options)
            yield _beside(title, own, copy, "pandas reading and writing", most=1)
            yield _beside("", own, added, "that with the added columns")


def arrays():
    """`Dataset` may add a fifth to scikit-learn's fit. The methods of a model have no target."""
    digits = SAMPLES["digits"].load()
    sizes = [(200, 2), (1000, 15), (100_000, 30), (ROWS, 2)]
    for array, y in [(digits.X, digits.labels), *starmap(logistic_points, sizes)]:
        for X in (array, pd.DataFrame(array).add_prefix("column")):
            yield Row("{:,} × {}, {}".format(*X.shape, type(X).__name__), "")
            peer = LogisticRegression(max_iter=1000)
            works = [partial(lrviz.Dataset, X, y), partial(peer.fit, X, y)]
            yield _beside("Dataset", *medians_in_turn(works, 3), "scikit-learn's fit", most=0.2)
            model = lrviz.train(lrviz.Dataset(X, y), steps=1).model
            for method in ("predict", "predict_proba"):
                works = [partial(getattr(each, method), X) for each in (model, peer)]
                yield _beside(method, *medians_in_turn(works, 3), "scikit-learn")
