"""Many features, categories and counts."""

import tracemalloc
from functools import partial

import numpy as np

from lrviz.core.data.dataset import DEFAULT_CLASS_NAMES, LabelledData
from lrviz.core.data.schema import Category, Schema
from lrviz.io.samples import SAMPLES
from lrviz.training.history.run import TrainingRun
from lrviz.training.settings import Settings
from lrviz.training.train import train_to_end
from tests.benchmarks import window
from tests.benchmarks.measuring import Row, logistic_points, medians_in_turn, seconds_once

WIDE = {"points": 100_000, "features": 30}
GD_STEPS = 50
# Two timings of the same work can differ by this factor.
NOISE = 1.25


def wide_frames():
    """Newton's steps are longer than a frame, so its paints are counted while the view pans."""
    digits = {"sample": "digits", **SAMPLES["digits"].settings}
    plain = window.scenario("frames", **window.SMALL)
    yield Row(window.title(window.SMALL), window.frame_figures(plain))
    for title, case in (("the digits", digits), ("100,000 × 30", WIDE)):
        result = window.scenario("frames", side="loss", **case)
        yield Row(f"{title}, gd", window.frame_figures(result), result["rate"] >= 55)
        for optimizer in ("gd", "newton"):
            result = window.scenario("camera", gesture="pan", optimizer=optimizer, **case)
            figures = "{rate:.1f}/s, 99 % of gaps {gap:.0f} ms; {steps:.1f} steps/s"
            yield Row(
                f"{title}, {optimizer}, panning", figures.format(**result), result["rate"] >= 55
            )


def table(rows, has_categories, cases_a_row=None):
    """Thirty terms: numeric features, or ten of them and two categories of eleven levels."""
    X, labels = logistic_points(rows, 12 if has_categories else 30)
    rng, schema = np.random.default_rng(1), Schema()
    if has_categories:
        X[:, 10:] = rng.integers(11, size=(rows, 2))
        schema = Schema((None,) * 10 + (Category(tuple("abcdefghijk")),) * 2)
    counts = cases_a_row and rng.integers(1, 4, size=rows) * (cases_a_row // 2)
    return LabelledData.of(X, labels, DEFAULT_CLASS_NAMES[:2], None, schema, counts)


def _peak_megabytes(work):
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def _growth(sizes, most):
    """Rows that compare the time and memory of training on two tables."""
    for kind, has_categories in (("numeric", False), ("categories", True)):
        pair = [table(rows, has_categories, cases) for rows, cases in sizes]
        for optimizer, steps in (("gd", GD_STEPS), ("exact", None)):
            settings = Settings(optimizer=optimizer)
            works = [partial(train_to_end, dataset, settings, steps) for dataset in pair]
            (before, after), (less, more) = medians_in_turn(works, 3), map(_peak_megabytes, works)
            yield Row(
                f"  {kind}, {optimizer}",
                f"{1000 * before:,.0f} to {1000 * after:,.0f} ms ({after / before:.1f}×); "
                f"{less:.0f} to {more:.0f} MB ({more / less:.1f}×)",
                after <= NOISE * most * before and more <= 1.01 * most * less,
            )


def counts():
    yield Row("20,000 rows, 2 and then 2,000,000 cases a row", "")
    yield from _growth([(20_000, 2), (20_000, 2_000_000)], most=1)


def rows():
    yield Row("100,000 and then 1,000,000 rows", "")
    yield from _growth([(100_000, None), (1_000_000, None)], most=10)


def hard_fits():
    """With no penalty, these are separable or collinear. They have no targets."""
    X, _ = logistic_points(3000, 256)
    X[:, -1] = X[:, 0] + X[:, 1]
    noise = LabelledData.of(X, np.arange(len(X)) % 10, DEFAULT_CLASS_NAMES)
    cases = [
        ("the digits, softmax", SAMPLES["digits"].load(), "softmax"),
        ("the digits, one-vs-rest", SAMPLES["digits"].load(), "ovr"),
        ("breast-cancer-30", SAMPLES["breast-cancer-30"].load(), "binary"),
        ("3,000 × 256, collinear, 10 classes", noise, "softmax"),
    ]
    for title, dataset, model in cases:
        run = TrainingRun(dataset, Settings(model, "newton"))
        check, step = seconds_once(run.problem.checks.run_all), seconds_once(run.advance)
        found = run.problem.checks.separation or "no"
        yield Row(title, f"{found} separation in {check:.2f} s; a Newton step in {step:.2f} s")


GROUPS = {group.__name__: group for group in (wide_frames, counts, rows, hard_fits)}
