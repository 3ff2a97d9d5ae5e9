"""The time that large imports, documents and animations take. Needs no display.

python tests/benchmarks/files.py

The exit status is 1 if the GIF or the CSV misses its target.
Peak memory is read from Linux's /proc.
"""

import re
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import lrviz
from lrviz.io.samples import SAMPLES

GIF_TARGET = 10.0
CSV_TARGET_SECONDS, CSV_TARGET_MB = 2.0, 500
ROWS = 1_000_000
# In a process of its own, so that the peak is the reader's and no import is already paid for.
READER = """
import re, sys, time, lrviz
start = time.perf_counter()
lrviz.read_table(sys.argv[1])
seconds = time.perf_counter() - start
print(seconds, re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1])
"""


def timed(title, work):
    start = time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    print(f"{title:<52}{seconds:6.1f} s")
    return seconds


def export(document, *options):
    command = [sys.executable, "-m", "lrviz", "export", document, *options]
    return lambda: subprocess.run(command, check=True)


def misses_csv_target(title, path, content):
    path.write_text(content)
    runs = (subprocess.check_output([sys.executable, "-c", READER, path]) for _ in range(3))
    seconds, kilobytes = sorted(tuple(map(float, run.split())) for run in runs)[1]
    print(f"{title:<52}{seconds:6.1f} s{kilobytes / 1000:6.0f} MB")
    return seconds > CSV_TARGET_SECONDS or kilobytes / 1000 > CSV_TARGET_MB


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
    plain = "a,b,k\n" + "".join(f"{a},{b},kind{k}\n" for (a, b), k in rows)
    forms = {
        f"read {ROWS:,} rows of CSV": plain,
        "the same with semicolons and decimal commas": plain.replace(",", ";").replace(".", ","),
        "the same with quoted labels": re.sub(r"kind\d", r'"\g<0>"', plain),
    }
    misses = [misses_csv_target(title, folder / "large.csv", forms[title]) for title in forms]
    run = lrviz.train(lrviz.Dataset(large.X, large.labels), steps=10)
    timed("save them as a document", lambda: run.save(folder / "large.lrviz"))
    timed("open it", lambda: lrviz.load_run(folder / "large.lrviz"))
    timed("its data panel as PDF", lambda: run.export(folder / "large.pdf"))
    return slowest > GIF_TARGET or any(misses)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        sys.exit(report(Path(name)))
