"""Every Python call, command, export, panel and menu command, timed once on each input.

Give parts or inputs to run only those, as in `everything:exports:digits:counts`.
"""

import sys
import tempfile

from tests.benchmarks.everything_inputs import INPUTS, prepare
from tests.benchmarks.measuring import Row, in_fresh_process

# The module of each part.
PARTS = dict.fromkeys(("python", "commands", "exports"), "everything_calls")
PARTS |= dict.fromkeys(("panels", "menus"), "everything_window")
# The seconds that each kind of work may take.
BUDGETS = {"freeze": 0.1, "call": 2, "export": 3, "lesson": 10}
SLOWEST = 10


def _row(name, kind, work, seconds, remark):
    figures = f"{kind} {seconds:.3f} s" + f"; {remark}" * bool(remark)
    return Row(f"{name}: {work}", figures, seconds <= BUDGETS[kind])


def rows(*choices):
    if unknown := set(choices) - {*PARTS, *INPUTS}:
        sys.exit(
            f"No part or input called {min(unknown)}. Choose from: {', '.join(PARTS | INPUTS)}."
        )
    parts, names = (
        [each for each in table if each in choices] or table for table in (PARTS, INPUTS)
    )
    ranked = []
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            prepare(name, folder)
            for part in parts:
                for timing in in_fresh_process(PARTS[part], part, name=name, folder=folder):
                    kind, _, seconds, _ = timing
                    ranked.append((seconds / BUDGETS[kind], _row(name, *timing)))
                    yield ranked[-1][1]
    yield Row(f"The {SLOWEST} slowest for their budgets", "")
    for share, row in sorted(ranked, reverse=True)[:SLOWEST]:
        yield Row(f"  {row.work}", f"{share:.1f}× the budget: {row.figures}")
