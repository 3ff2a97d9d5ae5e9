"""Frame rate, first paint and memory of the real window. Needs a display.

python tests/benchmarks/window.py [SECONDS [CASE...]]

Each case runs in a fresh process. The exit status is 1 if a target is missed.
"""

import json
import resource
import statistics
import subprocess
import sys
import time
from dataclasses import replace
from itertools import pairwise

# name: sample, points, optimizer
CASES = {
    "200-gd": ("overlapping", 200, "gd"),
    "10k-gd": ("overlapping", 10_000, "gd"),
    "10k-sgd": ("three-in-a-row", 10_000, "sgd"),
    "10k-minibatch": ("many-blobs", 10_000, "minibatch"),
}
LAUNCHES = 7
WARM_UP = 1.0
FRAMES_TARGET, FIRST_PAINT_TARGET = 60, 1.0


def with_window(attach, start):
    """Calls `attach` with the window as soon as `start` runs its event loop."""
    from PySide6.QtCore import QTimer

    from lrviz.ui.application import application
    from lrviz.ui.window import MainWindow

    app = application()

    def find():
        attach(next(each for each in app.topLevelWidgets() if isinstance(each, MainWindow)))

    QTimer.singleShot(0, find)
    start()


def first_paint():
    from lrviz.cli.main import main
    from lrviz.ui.application import application

    painted = []

    def attach(window):
        def note():
            if not painted and "boundary" in window.data_panel.plot.shown.items:
                painted.append(time.time())
                window.driver.stop()
                application().exit()

        window.data_panel.plot.painted.connect(note)

    with_window(attach, lambda: main([]))
    return painted[0]


def frames(case, seconds):
    from PySide6.QtCore import QTimer

    from lrviz.io.samples import SAMPLES
    from lrviz.training.player import FLAT_OUT
    from lrviz.training.settings import Settings
    from lrviz.ui.launch import launch
    from lrviz.workspace.opening import Opening

    name, size, optimizer = CASES[case]
    opening = Opening.of_sample(replace(SAMPLES[name], size=size), Settings(optimizer=optimizer))
    paints = {}

    def attach(window):
        def note():
            # Only a paint that shows a new step counts.
            paints.setdefault(window.workspace.frame.step, time.perf_counter())

        QTimer.singleShot(int(1000 * WARM_UP), lambda: window.data_panel.plot.painted.connect(note))
        QTimer.singleShot(int(1000 * (WARM_UP + seconds)), window.close)

    with_window(attach, lambda: launch(replace(opening, play=True, speed=FLAT_OUT)))
    steps, times = list(paints), list(paints.values())
    gaps = sorted(later - earlier for earlier, later in pairwise(times))
    duration = times[-1] - times[0]
    return {
        "frames": len(gaps) / duration,
        "gap": 1000 * gaps[int(0.99 * len(gaps))],
        "steps": (steps[-1] - steps[0]) / duration,
        "memory": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    }


def in_fresh_process(*arguments):
    return json.loads(subprocess.check_output([sys.executable, __file__, "--child", *arguments]))


def time_a_launch():
    start = time.time()
    return in_fresh_process("launch") - start


def report(seconds="10", *cases):
    met = True
    print(f"{'case':<16}{'frames/s':>9}{'99% gap ms':>12}{'steps/s':>10}{'peak MB':>9}")
    for case in cases or CASES:
        result = in_fresh_process(case, seconds)
        met &= result["frames"] >= FRAMES_TARGET
        print("{:<16}{frames:9.1f}{gap:12.1f}{steps:10,.0f}{memory:9.0f}".format(case, **result))
    launches = [time_a_launch() for _ in range(LAUNCHES)]
    median = statistics.median(launches)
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
