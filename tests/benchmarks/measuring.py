"""What the benchmarks share: data, clocks and fresh processes."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

CALL = """
import importlib, json, sys
module, name, options = sys.argv[1:]
print(json.dumps(getattr(importlib.import_module(module), name)(**json.loads(options))))
"""


class Row(NamedTuple):
    work: str
    figures: str
    meets_target: bool | None = None


def blob_points(points, classes):
    """Overlapping blobs around a circle."""
    labels = np.arange(points) % classes
    centres = np.exp(2j * np.pi * np.arange(classes) / classes) * (1 + classes / 5)
    spots = np.column_stack([centres.real, centres.imag])[labels]
    return spots + np.random.default_rng(0).standard_normal((points, 2)), labels


def seconds_for(work, repeats=5):
    """The median, after one call to warm up."""
    return medians_in_turn([work], repeats)[0]


def megabytes(kind="VmHWM"):
    """Of this process: its peak, or with "VmRSS" what it holds now."""
    return int(re.search(f"{kind}:(.*)kB", Path("/proc/self/status").read_text())[1]) / 1000


def in_fresh_process(module, function, **options):
    """Its autosaves and preferences are not the user's."""
    with tempfile.TemporaryDirectory() as folder:
        home = {"XDG_DATA_HOME": folder, "XDG_CONFIG_HOME": folder}
        home["PYTHONDONTWRITEBYTECODE"] = ""  # An installed program is not compiled at each launch.
        call = [f"tests.benchmarks.{module}", function, json.dumps(options)]
        output = subprocess.check_output([sys.executable, "-c", CALL, *call], env=os.environ | home)
    return json.loads(output)


def logistic_points(points, features):
    """Independent normal features, with two classes drawn from a logistic model."""
    rng = np.random.default_rng(0)
    X = rng.standard_normal((points, features))
    z = X @ rng.standard_normal(features) / features**0.5
    return X, (z + rng.logistic(size=points) > 0).astype(np.intp)


def medians_in_turn(works, repeats=7):
    """The median seconds of each work. They take turns, so a busy spell slows them alike."""

    def after_a_rest(work):
        # NumPy and SciPy each have BLAS threads, which spin for a while after a call.
        time.sleep(0.2)
        return seconds_once(work)

    rounds = [[after_a_rest(work) for work in works] for _ in range(repeats + 1)]
    return np.median(rounds[1:], axis=0).tolist()


def seconds_once(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
