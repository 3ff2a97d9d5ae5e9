"""lrviz beside its baselines. The window's groups need a display, and memory is read on Linux.

python -m tests.benchmarks [GROUP...]

A part of `everything` can be run alone, as in `everything:exports:digits`.
The exit status is 1 if a target is missed.
"""

import sys

from tests.benchmarks import (
    data_peers,
    everything,
    exact,
    files,
    live,
    tables,
    training,
    web,
    what_if,
    window,
)

GROUPS = window.GROUPS | training.GROUPS | tables.GROUPS | exact.GROUPS | what_if.GROUPS
GROUPS |= {"reading": data_peers.reading, "predicting": data_peers.predicting}
GROUPS |= {"arrays": data_peers.arrays, "expressions": data_peers.expressions}
GROUPS |= {"files": files.rows, "lessons": files.lessons, "web": web.rows}
GROUPS |= {"live": live.rows, "everything": everything.rows}


def main(names):
    if unknown := {name.split(":")[0] for name in names} - set(GROUPS):
        sys.exit(f"No group called {', '.join(unknown)}. Choose from: {', '.join(GROUPS)}.")
    has_missed = False
    for name in names or GROUPS:
        print(f"\n{name}")
        group, *choices = name.split(":")
        for row in GROUPS[group](*choices):
            verdict = {True: "met", False: "MISSED", None: ""}[row.meets_target]
            print(f"  {verdict:<7}{row.work:<46}{row.figures}", flush=True)
            has_missed |= verdict == "MISSED"
    return has_missed


sys.exit(main(sys.argv[1:]))
