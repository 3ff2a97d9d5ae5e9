"""One sitting with the real window, which a process has to itself. Times are in milliseconds."""

import itertools
import random
import time
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QCursor, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lrviz.core.data.dataset import DEFAULT_CLASS_NAMES, LabelledData
from lrviz.io.documents.journal import Journal
from lrviz.io.samples import SAMPLES
from lrviz.training.live.player import MAX_SPEED
from lrviz.training.settings import Settings
from lrviz.ui.app.launch import launch
from lrviz.workspace.document import Source
from lrviz.workspace.load_request import LoadRequest
from lrviz.workspace.workspace import Workspace
from tests.benchmarks.measuring import blob_points, logistic_points, megabytes

DATA_OPTIONS = {"points", "classes", "features", "sample"}
WARM_UP_MS = 1500
# A usual mouse reports this often.
MOUSE_MS = 8
LEFT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton
NO_KEYS = Qt.KeyboardModifier.NoModifier


def now():
    return 1000 * time.perf_counter()


def later(delay, then):
    timer = QTimer(QApplication.instance(), singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(then)
    timer.timeout.connect(timer.deleteLater)
    timer.start(max(round(delay), 0))


def _dataset(points=None, classes=2, features=None, sample=None):
    if sample:
        return SAMPLES[sample].load()
    X, labels = logistic_points(points, features) if features else blob_points(points, classes)
    return LabelledData.of(X, labels, DEFAULT_CLASS_NAMES[:classes])


def run_scenario(watch, seconds, actions=(), runs=(), play=True, since_launch=None, **settings):
    """`watch` is given the window once it has warmed up, training at maximum speed.

    With `since_launch`, the warm-up ends that many seconds after the launch.
    """
    data = {name: settings.pop(name) for name in DATA_OPTIONS & settings.keys()}
    request = LoadRequest(_dataset(**data), Source("Benchmark"), Settings(**settings))

    def attach(window):
        def begin():
            for action in actions:
                window.commands.by_name[action].trigger()
            if play:
                window.commands.by_name["play"].trigger()
            delay = launched + 1000 * since_launch - now() if since_launch else WARM_UP_MS
            later(delay, lambda: (watch(window), later(1000 * seconds, QApplication.exit)))

        if runs:
            window.workspace.compare(runs)
        later(500, begin)

    launched = now()
    launch(replace(request, speed=MAX_SPEED), attach)


def on_screen(window, note):
    """Calls `note` with each scene of the data once the frame that painted it is on the screen."""
    plot, painted = window.data_panel.plot, []
    plot.painted.connect(lambda: painted.append(plot.shown))
    paint = window.controller.paint_now
    window.controller.paint_now = lambda: (paint(), painted and note(painted[-1]), painted.clear())


def _rate(times):
    gaps = np.diff(times)
    return {"rate": 1000 / gaps.mean(), "gap": np.percentile(gaps, 99), "longest": gaps.max()}


def frames(seconds=8, side="sigmoid", **case):
    """Only a paint that shows a new step counts."""
    paints, size = {"data": {}, side: {}}, []

    def watch(window):
        main = window.panels[window.panel_layout.main]
        size.extend(main.plot.size().toTuple())
        for name, times in paints.items():
            panel = main if name == "data" else window.panels[name]
            shown = panel.shares.dataChanged if panel.plot.isHidden() else panel.plot.painted
            shown.connect(
                lambda *_, times=times: times.setdefault(window.workspace.frame.step, now())
            )

    run_scenario(watch, seconds, **case)
    steps, times = list(paints["data"]), list(paints["data"].values())
    span = (times[-1] - times[0]) / 1000
    return _rate(times) | {
        "side": len(paints[side]) / span,
        "steps": (steps[-1] - steps[0]) / span,
        "memory": megabytes(),
        "pixels": size,
    }


def _circling(plot):
    """Pixels of the plot, about four apart."""
    for count in itertools.count():
        turn = 150 * np.exp(1j * count / 40)
        yield (plot.area.center() + QPointF(turn.real, turn.imag)).toPoint()


def _repeat(act, pause):
    """`act` is given the time at which it was due, so that a wait for the window counts."""

    def go(due):
        act(due)
        delay = pause()
        next_due = max(due + delay, now())
        later(next_due - now(), lambda: go(next_due))

    go(now())


def edits(gesture, seconds=10, **case):
    """From a click, or a move of the mouse in a drag, to the paint that shows it."""
    waiting, delays = [], []

    def watch(window):
        plot, workspace = window.data_panel.plot, window.workspace
        surface, spots = plot.viewport(), _circling(plot)
        QCursor.setPos(surface.mapToGlobal(next(spots)))
        workspace.choose_tool("brush" if gesture == "brush" else "point")

        def act(due):
            before = workspace.dataset
            if gesture == "click":
                QTest.mouseClick(surface, LEFT, pos=next(spots))
            else:
                QTest.mouseMove(surface, next(spots))
            if workspace.dataset is not before:
                waiting.append((due, workspace.dataset.X))

        def note(scene):
            shown = [X is scene.items["points"].positions for _, X in waiting]
            for _ in range(shown.index(True) + 1 if any(shown) else 0):
                delays.append(now() - waiting.pop(0)[0])

        on_screen(window, note)

        def begin():
            if gesture != "click":
                QTest.mousePress(surface, LEFT, pos=next(spots))
            _repeat(act, lambda: random.uniform(100, 200) if gesture == "click" else MOUSE_MS)

        later(300, begin)  # A hand arrives before it clicks.

    random.seed(0)
    run_scenario(watch, seconds, **case)
    middle, most = np.percentile(delays, [50, 99])
    return {"median": middle, "most": most, "longest": max(delays), "memory": megabytes()}


def dragging(seconds=6, **case):
    """Only a paint that shows a new position of the point counts."""
    times, positions, fans = [], [None], [None]

    def watch(window):
        plot, workspace = window.data_panel.plot, window.workspace
        surface, spots = plot.viewport(), _circling(plot)
        QCursor.setPos(surface.mapToGlobal(next(spots)))

        def note(scene):
            for seen, item in (
                (positions, scene.items["points"].positions),
                (fans, scene.items.get("fan")),
            ):
                if item is not seen[-1]:
                    seen.append(item)
                    times.extend([now()] * (seen is positions))

        on_screen(window, note)
        workspace.set_speed(20)
        QTest.mousePress(surface, LEFT, pos=next(spots))
        _repeat(lambda _: QTest.mouseMove(surface, next(spots)), lambda: MOUSE_MS)

    run_scenario(watch, seconds, **case)
    return _rate(times) | {"fans": 1000 * len(fans) / (times[-1] - times[0])}


def turning(panel, seconds=4, **case):
    """Only a paint from a new direction counts, while the mouse drags the view round."""
    paints, size = {}, []

    def watch(window):
        plot = window.panels[panel].plot
        surface, spots = plot.viewport(), _circling(plot)
        size.append("{}×{}".format(*window.size().toTuple()))
        plot.painted.connect(
            lambda: paints.setdefault(
                window.workspace.view_state, (now(), window.workspace.frame.step)
            )
        )
        QTest.mousePress(surface, LEFT, pos=next(spots))
        _repeat(lambda _: QTest.mouseMove(surface, next(spots)), lambda: MOUSE_MS)

    run_scenario(watch, seconds, [f"enlarge {panel}"], **case)
    times, steps = zip(*paints.values(), strict=True)
    speed = 1000 * (steps[-1] - steps[0]) / (times[-1] - times[0])
    return _rate(times) | {"steps": speed, "size": size[0]}


def camera(gesture, seconds=6, **case):
    """Only a paint that shows a new view counts. A run that ends is started again."""
    views, times, steps = [None], [], []

    def watch(window):
        if window.panel_layout.main != "data":
            window.panel_layout.switch_main()
        plot = window.data_panel.plot
        surface, spots = plot.viewport(), _circling(plot)
        turns = itertools.cycle([15] * 40 + [-15] * 40)

        def act(_due):
            workspace = window.workspace
            steps.append(workspace.frame.step)
            if workspace.is_settled and not workspace.playing:
                window.commands.by_name["reset"].trigger()
                window.commands.by_name["play"].trigger()
            if gesture == "pan":
                QTest.mouseMove(surface, next(spots))
                return
            at, turn = plot.area.center(), QPoint(0, next(turns))
            buttons = Qt.MouseButton.NoButton, NO_KEYS, Qt.ScrollPhase.NoScrollPhase, False
            QApplication.sendEvent(surface, QWheelEvent(at, at, QPoint(), turn, *buttons))

        def note(scene):
            if scene.view != views[-1]:
                views.append(scene.view)
                times.append(now())

        on_screen(window, note)
        if gesture == "pan":
            QTest.mousePress(surface, MIDDLE, pos=next(spots))
        _repeat(act, lambda: MOUSE_MS)

    run_scenario(watch, seconds, **case)
    return _rate(times) | {"steps": 1000 * np.diff(steps).clip(0).sum() / (times[-1] - times[0])}


def footprint(seconds, after=0, **case):
    """The memory held at each tenth of the time, and the share of a core that was used."""
    held, clocks, steps = [], [], []

    def watch(window):
        def note():
            held.append(megabytes("VmRSS"))
            clocks.append((time.perf_counter(), time.process_time()))
            steps.append(window.workspace.frame.step)

        for tenth in range(11):
            later(1000 * after + 100 * seconds * tenth, note)

    run_scenario(watch, after + seconds + 0.5, **case)
    wall, processor = np.subtract(clocks[-1], clocks[0])
    return {"held": held, "peak": megabytes(), "core": processor / wall, "steps": steps}


def autosaves(seconds=20, **case):
    """The age of the work on disk, at its greatest: just before each autosave lands."""
    taken, ages, snapshot, write = [now()], [], Workspace.snapshot, Journal.write

    def noting_when(workspace, title):
        taken.append(now())
        return snapshot(workspace, title)

    def noting_age(journal, document):
        write(journal, document)
        ages.append(now() - taken.pop(0))

    def watch(window):
        surface, spots = window.data_panel.plot.viewport(), _circling(window.data_panel.plot)
        _repeat(lambda _: QTest.mouseClick(surface, LEFT, pos=next(spots)), lambda: 1000)

    Workspace.snapshot, Journal.write = noting_when, noting_age
    run_scenario(watch, seconds, **case)
    return {"first": ages[0], "later": max(ages[1:])}
