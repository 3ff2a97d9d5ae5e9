"""Steps, exact fits and seeks, with no window."""

import time
from functools import partial

import numpy as np

import lrviz
from lrviz.core.data.dataset import DEFAULT_CLASS_NAMES, LabelledData
from lrviz.training.history.run import TrainingRun
from lrviz.training.settings import Settings
from lrviz.training.train import train_to_end
from tests.benchmarks import baselines
from tests.benchmarks.measuring import Row, blob_points, medians_in_turn, seconds_for
from tests.cases import logistic_classes


def dataset_of(points, classes):
    return LabelledData.of(*blob_points(points, classes), DEFAULT_CLASS_NAMES[:classes])


def batch_steps():
    for points in (100_000, 1_000_000, 2_000_000):
        own = seconds_for(TrainingRun(dataset_of(points, 10), Settings()).advance, 9)
        textbook = baselines.textbook_step(*blob_points(points, 10))
        scikit = baselines.loss_and_gradient(*blob_points(points, 10))
        yield Row(
            f"{points:,} points, 10 classes",
            f"{1000 * own:.1f} ms; textbook {1000 * textbook:.0f} ms ({textbook / own:.1f}×), "
            f"scikit-learn {1000 * scikit:.0f} ms ({scikit / own:.1f}×)",
            scikit >= 4 * own if points == 1_000_000 else None,
        )


def single_point_steps():
    for points, classes in ((200, 2), (2000, 2), (10_000, 3), (100_000, 3), (10_000, 10)):
        data, steps = lrviz.Dataset(*blob_points(points, classes)), 1_000_000
        took = seconds_for(lambda d=data, n=steps: lrviz.train(d, optimizer="sgd", steps=n), 1)
        own, scikit = steps / took, 1 / baselines.one_row_fit(*blob_points(points, classes))
        yield Row(
            f"{points:,} points, {classes} classes",
            f"{own:,.0f} a second; partial_fit {scikit:,.0f} ({own / scikit:.0f}×)",
            own >= 50 * scikit,
        )


def other_single_point_steps():
    shapes = {"200 × 2": (200, 2, 2), "10,000 × 2, 3 classes": (10_000, 2, 3)}
    shapes |= {"5,000 × 30": (5000, 30, 2), "2,000 × 64, 10 classes": (2000, 64, 10)}
    kinds = {
        "L1": {"l1": 1e-3},
        "MSE": {"loss": "mse"},
        "class weights": {"class_weight": "balanced"},
    }
    for title, shape in shapes.items():
        fit = partial(lrviz.train, lrviz.Dataset(*logistic_classes(*shape)), optimizer="sgd")
        works = [partial(fit, steps=50_000, **options) for options in ({}, *kinds.values())]
        plain, *others = medians_in_turn(works, 3)
        ratios = ", ".join(
            f"{k} {plain / took:.2f}×" for k, took in zip(kinds, others, strict=True)
        )
        yield Row(
            title, f"plain {50_000 / plain:,.0f} a second; {ratios}", max(others) <= 2 * plain
        )


def seeks():
    cases = [(200, "sgd", 10**6), (200, "gd", 10**6), (2000, "sgd", 10**7)]
    for points, optimizer, steps in cases:
        run, _ = train_to_end(dataset_of(points, 2), Settings(optimizer=optimizer), steps)
        times = []
        for target in np.random.default_rng(0).integers(steps, size=300).tolist():
            start = time.perf_counter()
            run.seek(target)
            times.append(1000 * (time.perf_counter() - start))
        yield Row(
            f"{steps:,} steps of {optimizer}, {points:,} points",
            f"slowest of {len(times)}: {max(times):.1f} ms",
            max(times) <= 50,
        )


GROUPS = {
    "batch": batch_steps,
    "sgd": single_point_steps,
    "other_sgd": other_single_point_steps,
    "seek": seeks,
}
