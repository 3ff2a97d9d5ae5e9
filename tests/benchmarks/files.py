"""The time that large imports, documents and animations take."""

import re
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import lrviz
from lrviz.io.samples import SAMPLES
from lrviz.lessons.catalogue import NAMES, open_first_page, open_lesson
from tests.benchmarks.measuring import Row, in_fresh_process, megabytes

ROWS = 1_000_000


def timed(title, work, most=None):
    start = time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    return Row(title, f"{seconds:.1f} s", most and seconds <= most)


def time_reading(path):
    """In a process of its own, the peak is the reader's and no import is already paid for."""
    start = time.perf_counter()
    lrviz.read_table(path)
    return time.perf_counter() - start, megabytes()


def _animations(folder):
    small, document = SAMPLES["three-in-a-row"].load(), folder / "small.lrviz"
    lrviz.train(lrviz.Dataset(small.X, small.labels), steps=1000).save(document)
    for panel in ("data", "all"):
        command = [sys.executable, "-m", "lrviz", "export", document, "-o", folder / "a.gif"]
        work = partial(subprocess.run, [*command, "--panel", panel], check=True)
        yield timed(
            f"100-frame 800×450 GIF, panel {panel}",
            work,
            most=10,
        )


def _tables(large, path):
    cells = zip(large.X.tolist(), large.labels.tolist(), strict=True)
    plain = "a,b,k\n" + "".join(f"{a},{b},kind{k}\n" for (a, b), k in cells)
    forms = {
        f"read {ROWS:,} rows of CSV": plain,
        "  with semicolons and decimal commas": plain.replace(",", ";").replace(".", ","),
        "  with quoted labels": re.sub(r"kind\d", r'"\g<0>"', plain),
    }
    for title, content in forms.items():
        path.write_text(content)
        runs = [in_fresh_process("files", "time_reading", path=str(path)) for _ in range(3)]
        seconds, peak = sorted(runs)[1]
        yield Row(title, f"{seconds:.1f} s, {peak:.0f} MB", seconds <= 2 and peak <= 500)


def rows():
    with tempfile.TemporaryDirectory() as name:
        folder, large = Path(name), replace(SAMPLES["three-in-a-row"], size=ROWS).load()
        yield from _animations(folder)
        yield from _tables(large, folder / "large.csv")
        run = lrviz.train(lrviz.Dataset(large.X, large.labels), steps=10)
        yield timed("save them as a document", lambda: run.save(folder / "large.lrviz"))
        yield timed("open it", lambda: lrviz.load_run(folder / "large.lrviz"))
        yield timed("its data panel as PDF", lambda: run.export(folder / "large.pdf"))


def time_opening(name):
    """The time includes loading the typesetter, as it does for the first lesson of a day."""
    start = time.perf_counter()
    open_first_page(name)
    first_page = time.perf_counter() - start
    open_lesson(name)
    return first_page, time.perf_counter() - start


def lessons():
    for name in NAMES:
        first, whole = in_fresh_process("files", "time_opening", name=name)
        yield Row(f"Opening {name}", f"{first:.2f} s, all pages {whole:.2f} s", first <= 1)
