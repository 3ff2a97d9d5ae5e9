"""lrviz beside its baselines. The window's groups need a display, and memory is read on Linux.

python -m tests.benchmarks [GROUP...]

The exit status is 1 if a target is missed.
"""

import sys

from tests.benchmarks import files, tables, training, web, window

GROUPS = window.GROUPS | training.GROUPS | tables.GROUPS
GROUPS |= {"files": files.rows, "lessons": files.lessons, "web": web.rows}


def main(names):
    if unknown := set(names) - set(GROUPS):
        sys.exit(f"No group called {', '.join(unknown)}. Choose from: {', '.join(GROUPS)}.")
    has_missed = False
    for name in names or GROUPS:
        print(f"\n{name}")
        for row in GROUPS[name]():
            verdict = {True: "met", False: "MISSED", None: ""}[row.meets_target]
            print(f"  {verdict:<7}{row.work:<46}{row.figures}", flush=True)
            has_missed |= verdict == "MISSED"
    return has_missed


sys.exit(main(sys.argv[1:]))
