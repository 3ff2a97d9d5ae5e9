"""Frame rate, first paint and memory of the real window. Needs a display.

python tests/benchmarks/window.py [SECONDS [CASE...]]

Each case runs in a fresh process. The exit status is 1 if a target is missed.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from itertools import pairwise

# name: sample, points, optimizer, and menu actions to choose first
CASES = {
    "200-gd": ("overlapping", 200, "gd"),
    "10k-gd": ("overlapping", 10_000, "gd"),
    "10k-sgd": ("three-in-a-row", 10_000, "sgd"),
    "10k-minibatch": ("many-blobs", 10_000, "minibatch"),
    "10k-step": ("overlapping", 10_000, "gd", "tab step"),
    "10k-landscape": ("overlapping", 10_000, "gd", "tab landscape"),
    "10k-metrics": ("overlapping", 10_000, "gd", "tab metrics"),
    "10k-compare": ("overlapping", 10_000, "gd", "compare rates", "play"),
}
LAUNCHES = 7
WARM_UP = 1.0
FRAMES_TARGET, FIRST_PAINT_TARGET = 60, 1.0


def first_paint():
    from lrviz.cli.window import opening_from
    from lrviz.ui.launch import launch

    painted = []

    def attach(window):
        from PySide6.QtCore import QTimer

        def note():
            if "boundary" in window.data_panel.plot.shown.items:
                # Once the whole window has gone to the screen.
                QTimer.singleShot(0, lambda: (painted.append(time.time()), window.close()))

        window.data_panel.plot.painted.connect(note)

    launch(opening_from([]), attach)
    return painted[0]


def frames(case, seconds):
    from PySide6.QtCore import QTimer

    from lrviz.io.samples import SAMPLES
    from lrviz.training.player import FLAT_OUT
    from lrviz.training.settings import Settings
    from lrviz.ui.launch import launch
    from lrviz.workspace.opening import Opening

    name, size, optimizer, *actions = CASES[case]
    opening = Opening.of_sample(replace(SAMPLES[name], size=size), Settings(optimizer=optimizer))
    paints = {"data": {}, "sigmoid": {}}

    def attach(window):
        def note(panel):
            # Only a paint that shows a new step counts.
            paints[panel].setdefault(window.workspace.frame.step, time.perf_counter())

        def start_counting():
            for panel in paints:
                window.panels[panel].plot.painted.connect(partial(note, panel))

        for place, action in enumerate(actions, 1):
            QTimer.singleShot(250 * place, window.commands.by_name[action].trigger)
        QTimer.singleShot(int(1000 * WARM_UP), start_counting)
        QTimer.singleShot(int(1000 * (WARM_UP + seconds)), window.close)

    launch(replace(opening, play=True, speed=FLAT_OUT), attach)
    steps, times = list(paints["data"]), list(paints["data"].values())
    gaps = sorted(later - earlier for earlier, later in pairwise(times))
    duration = times[-1] - times[0]
    return {
        "frames": len(gaps) / duration,
        "side": len(paints["sigmoid"]) / duration,
        "gap": 1000 * gaps[int(0.99 * len(gaps))],
        "steps": (steps[-1] - steps[0]) / duration,
        "memory": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    }


def in_fresh_process(*arguments):
    # Its autosaves are not the user's work.
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, __file__, "--child", *arguments]
        output = subprocess.check_output(command, env=os.environ | {"XDG_DATA_HOME": folder})
    return json.loads(output)


def time_a_launch():
    start = time.time()
    return in_fresh_process("launch") - start


def report(seconds="10", *cases):
    met = True
    print(
        f"{'case':<16}{'frames/s':>9}{'99% gap ms':>12}{'side/s':>8}{'steps/s':>10}{'peak MB':>9}"
    )
    for case in cases or CASES:
        result = in_fresh_process(case, seconds)
        met &= result["frames"] >= FRAMES_TARGET
        print(
            "{:<16}{frames:9.1f}{gap:12.1f}{side:8.0f}{steps:10,.0f}{memory:9.0f}".format(
                case, **result
            )
        )
    launches = [time_a_launch() for _ in range(LAUNCHES)]
    median = sorted(launches)[LAUNCHES // 2]
    print(f"first paint: median {median:.2f} s, slowest {max(launches):.2f} s of {LAUNCHES}")
    return 0 if met and median <= FIRST_PAINT_TARGET else 1


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--child", "launch"]:
            print(json.dumps(first_paint()))
        case ["--child", case, seconds]:
            print(json.dumps(frames(case, float(seconds))))
        case arguments:
            sys.exit(report(*arguments))
