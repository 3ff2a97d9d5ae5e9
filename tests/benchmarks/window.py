"""The real window while it trains at maximum speed: frames, delays, launch and memory."""

import time
from functools import partial
from statistics import median

from tests.benchmarks import baselines
from tests.benchmarks.measuring import Row, blob_points, in_fresh_process

SMALL = {"points": 200, "classes": 2, "optimizer": "gd"}
MEDIUM = {"points": 10_000, "classes": 3, "optimizer": "sgd"}
LARGE = {"points": 1_000_000, "classes": 10, "optimizer": "minibatch"}
# Ten times each, as far as the limit allows with room to click. These have no targets.
LARGER = [SMALL | {"points": 2000}, MEDIUM | {"points": 100_000}, LARGE | {"points": 1_990_000}]
VARIATIONS = {
    "Step": {"actions": ["tab step"], "side": "step"},
    "Shares": {"actions": ["tab shares"], "side": "shares", "optimizer": "gd"},
    "Landscape": {"actions": ["tab landscape"], "side": "landscape"},
    "Metrics": {"actions": ["tab metrics"], "side": "metrics"},
    "Coefficients": {"actions": ["tab coefficients"], "side": "coefficients"},
    "four runs": {"runs": [{"learning_rate": rate} for rate in (0.1, 0.03, 0.01, 0.003)]},
    "four runs beside": {
        "runs": [{"optimizer": name} for name in ("minibatch", "sgd", "gd", "adam")],
        "actions": ["beside"],
    },
    "degree 6": {"degree": 6, "standardize": True, "learning_rate": 0.001},
}
LAUNCHES = 9
scenario = partial(in_fresh_process, "scenarios")


def title(case):
    return "{points:,} points, {classes} classes, {optimizer}".format(**case)


def frame_figures(result):
    return (
        "{rate:.1f}/s, 99 % of gaps {gap:.0f} ms, longest {longest:.0f}; side panel {side:.0f}/s; "
        "{steps:,.0f} steps/s; {memory:.0f} MB"
    ).format(**result)


def frames():
    for case in (SMALL, MEDIUM, LARGE, *LARGER):
        result, is_judged = scenario("frames", **case), case not in LARGER
        is_met = result["rate"] >= 55 and result["gap"] <= 34
        yield Row(title(case), frame_figures(result), is_met if is_judged else None)
        if is_judged:
            data = blob_points(case["points"], case["classes"])
            for scatter, by_class in (("one scatter", False), ("a scatter a class", True)):
                seconds = baselines.boundary_display(*data, result["pixels"], by_class)
                yield Row(
                    f"  DecisionBoundaryDisplay, {scatter}",
                    f"{1 / seconds:.2f}/s ({result['rate'] * seconds:.0f}×)",
                    result["rate"] * seconds >= 40 if case is LARGE and not by_class else None,
                )


def start():
    """The seconds in which the first autosave and the slow checks compete with the frames."""
    result = scenario("frames", seconds=4, since_launch=5, **LARGE)
    is_met = result["rate"] >= 55 and result["gap"] <= 34
    yield Row("a million points, seconds 5 to 9", frame_figures(result), is_met)


def window_steps():
    """Batch GD is the window's default, and each of its steps is a pass over all points."""
    for points, classes in ((100_000, 2), (100_000, 10), (1_000_000, 2), (1_000_000, 10)):
        case = {"points": points, "classes": classes, "optimizer": "gd"}
        result, least = scenario("frames", **case), 25 if points * classes == 10**7 else 55
        yield Row(title(case), frame_figures(result), result["rate"] >= least)


def panels():
    for points in (10_000, 100_000):
        for name, variation in VARIATIONS.items():
            result = scenario("frames", seconds=5, **MEDIUM | variation | {"points": points})
            is_met = result["rate"] >= 50 if points == 10_000 else None
            yield Row(f"{points:,} points, {name}", frame_figures(result), is_met)


def evaluation():
    """The Classes panel and 200 points are there for comparison."""
    yield Row(title(SMALL), frame_figures(scenario("frames", seconds=4, **SMALL)))
    for name in ("classes", "metrics", "confusion", "roc", "precision-recall", "calibration"):
        for case in (SMALL, MEDIUM):
            case = case | {"points": 100_000}
            result = scenario("frames", seconds=4, actions=[f"tab {name}"], side=name, **case)
            yield Row(
                f"{case['classes']} classes, {case['optimizer']}, {name}",
                frame_figures(result),
                result["rate"] >= 55,
            )


def turning():
    """Needs a screen of 1920×1080. Each view fills the window."""
    binary = SMALL | {"points": 10_000}
    cases = {
        "two classes": ("surface", binary),
        "degree 3": ("surface", binary | {"degree": 3, "standardize": True}),
        "three classes": ("surface", MEDIUM),
        "ten classes": ("surface", MEDIUM | {"classes": 10}),
        "one run": ("loss-surface", binary),
        "two losses": ("loss-surface", binary | {"runs": [{}, {"loss": "mse"}]}),
    }
    for name, (panel, case) in cases.items():
        result = scenario("turning", panel=panel, **case)
        figures = "{rate:.1f}/s, 99 % of gaps {gap:.0f} ms; {steps:,.0f} steps/s; window {size}"
        yield Row(f"{panel}, {name}", figures.format(**result), result["rate"] >= 30)


def edits():
    for case, most in ((MEDIUM, 33), (LARGER[1], None), (LARGE, 100), (LARGER[2], None)):
        for gesture in ("click", "drag", "brush"):
            result = scenario("edits", gesture=gesture, **case)
            figures = (
                "median {median:.0f} ms, 99 % {most:.0f}, longest {longest:.0f}; {memory:.0f} MB"
            )
            work = f"{case['points']:,} points, {gesture}"
            is_met = most and result["most"] <= most and result["memory"] <= 600
            yield Row(work, figures.format(**result), is_met)


def camera():
    for case, least in ((MEDIUM, 55), (LARGER[1], None), (LARGE, 30), (LARGER[2], None)):
        for gesture in ("zoom", "pan"):
            result = scenario("camera", gesture=gesture, **case)
            figures = "{rate:.1f}/s, 99 % of gaps {gap:.0f} ms".format(**result)
            work = f"{case['points']:,} points, {gesture}"
            yield Row(work, figures, least and result["rate"] >= least)


def launch():
    def seconds_to_paint(program):
        start = time.time()
        return in_fresh_process("launches", program) - start

    pairs = [[*map(seconds_to_paint, ("lrviz", "bare_pyqtgraph"))] for _ in range(LAUNCHES)]
    own, bare = map(median, zip(*pairs, strict=True))
    yield Row(f"to first paint, median of {LAUNCHES}", f"{own:.2f} s", own <= 1)
    yield Row("  a bare pyqtgraph window", f"{bare:.2f} s ({own / bare:.2f}×)", own <= 1.5 * bare)


def paused():
    for case, most in ((SMALL, 200), (LARGE, 600)):
        # Once the first autosave is over.
        result = scenario("footprint", seconds=10, after=8, play=False, **case)
        yield Row(title(case), f"{100 * result['core']:.2f} % of a core", result["core"] < 0.01)
        yield Row("  memory", f"peak {result['peak']:.0f} MB", result["peak"] <= most)


def autosaves():
    heavy = {"points": 2000, "classes": 10, "optimizer": "adam", "degree": 6, "standardize": True}
    for case in (SMALL, LARGE, LARGER[2], heavy | {"runs": VARIATIONS["four runs"]["runs"]}):
        result = scenario("autosaves", **case)
        figures = "first {first:,.0f} ms after launch, then at most {later:,.0f} ms old"
        yield Row(title(case), figures.format(**result), result["later"] <= 5000)


def endurance():
    """Ten minutes. It is flat if the second half never holds 5 % more than the first."""
    result = scenario("footprint", seconds=600, **LARGE)
    held = result["held"]
    figures = f"{' '.join(f'{each:.0f}' for each in held)} MB; {result['steps'][-1]:,} steps"
    yield Row(
        "held at each minute, a million points", figures, max(held[6:]) <= 1.05 * max(held[:6])
    )
    yield Row("  peak", f"{result['peak']:.0f} MB", result["peak"] <= 600)


GROUPS = {
    group.__name__: group
    for group in (
        frames,
        start,
        window_steps,
        panels,
        evaluation,
        turning,
        edits,
        camera,
        launch,
        paused,
        autosaves,
        endurance,
    )
}
