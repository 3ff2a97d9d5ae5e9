"""The time that large imports, documents and animations take. Needs no display.

python tests/benchmarks/files.py

The exit status is 1 if the GIF misses its target.
"""

import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import lrviz
from lrviz.io.samples import SAMPLES

GIF_TARGET = 10.0
ROWS = 1_000_000


def timed(title, work):
    start = time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    print(f"{title:<52}{seconds:6.1f} s")
    return seconds


def export(document, *options):
    command = [sys.executable, "-m", "lrviz", "export", document, *options]
    return lambda: subprocess.run(command, check=True)


def report(folder):
    small = SAMPLES["three-in-a-row"].load()
    lrviz.train(lrviz.Dataset(small.X, small.labels), steps=1000).save(folder / "small.lrviz")
    gif = export(folder / "small.lrviz", "-o", folder / "a.gif")
    slowest = max(
        timed("100-frame 800×450 GIF, whole command", gif),
        timed(
            "the same of all panels",
            export(folder / "small.lrviz", "-o", folder / "a.gif", "--panel", "all"),
        ),
    )

    large = replace(SAMPLES["three-in-a-row"], size=ROWS).load()
    rows = zip(large.X.tolist(), large.labels.tolist(), strict=True)
    (folder / "large.csv").write_text("a,b,k\n" + "".join(f"{a},{b},{k}\n" for (a, b), k in rows))
    timed(f"read {ROWS:,} rows of CSV", lambda: lrviz.read_table(folder / "large.csv"))
    run = lrviz.train(lrviz.Dataset(large.X, large.labels), steps=10)
    timed("save them as a document", lambda: run.save(folder / "large.lrviz"))
    timed("open it", lambda: lrviz.load_run(folder / "large.lrviz"))
    timed("its data panel as PDF", lambda: run.export(folder / "large.pdf"))
    return slowest > GIF_TARGET


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        sys.exit(report(Path(name)))
