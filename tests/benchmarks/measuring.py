"""What the benchmarks share: data, clocks and fresh processes."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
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
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times[1:])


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
