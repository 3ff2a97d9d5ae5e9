"""Whether a curved boundary would do much better than a straight one."""

import math
from typing import NamedTuple

import numpy as np

from lrviz.core.accelerators.objective import BlockedObjective
from lrviz.core.arrays import Floats
from lrviz.core.data.dataset import LabelledData
from lrviz.core.families import SOFTMAX
from lrviz.core.scaling import FeatureMap, Summary
from lrviz.core.solver.search import search
from lrviz.core.solver.stack import ProblemStack

MAX_PROBE_POINTS = 600
MIN_ERROR = 0.08
# A curve must still do better without the points that the line fits worst: this many of them, or
# this share of a small data set.
MAX_OUTLIERS, MAX_OUTLIER_SHARE = 3, 1 / 8


class _QuickFit(NamedTuple):
    """An error rate, the Bayesian information criterion, and P(true class) for each point."""

    error: float
    criterion: float
    likelihoods: Floats


def _quick_fit(dataset: LabelledData, degree: int) -> _QuickFit:
    m, class_count = len(dataset), len(dataset.slots)
    inputs = FeatureMap.fit(Summary.of(dataset.X), degree).inputs(dataset.X)
    targets = SOFTMAX.targets(dataset.labels, class_count)
    objective = BlockedObjective(SOFTMAX, inputs, targets, l2=1e-4)
    start = np.zeros((1, class_count, len(inputs)))
    (parameters,), _ = search(ProblemStack(objective), start)
    loss, _ = objective.value_and_gradient(parameters)
    scores = parameters @ inputs
    return _QuickFit(
        float((SOFTMAX.predict(scores) != dataset.labels).mean()),
        2 * m * loss + (class_count - 1) * len(inputs) * math.log(m),
        (SOFTMAX.probabilities(scores) * targets).sum(axis=0),
    )


def better_degree(dataset: LabelledData) -> int | None:
    """Return the lowest degree that halves a linear model's errors by more than chance.

    Return None if there is no such degree, or if the linear model makes few errors. Only the
    points of an ordinary scatter plot are examined.
    """
    has_counts = dataset.points.counts is not None
    if dataset.feature_count > 2 or has_counts or not dataset.schema.is_polynomial:
        return None
    chosen = np.sort(np.random.default_rng(0).permutation(len(dataset))[:MAX_PROBE_POINTS])
    sample = dataset.with_points(dataset.points[chosen])
    line = _quick_fit(sample, 1)
    if line.error < MIN_ERROR:
        return None
    # A curve can bend round a few wrong labels, and that does not make it the better model.
    outliers = min(MAX_OUTLIERS, int(MAX_OUTLIER_SHARE * len(sample)))
    typical = sample.with_points(sample.points[np.sort(line.likelihoods.argsort()[outliers:])])
    for degree in (2, 3):
        curve = _quick_fit(sample, degree)
        is_better = curve.error <= line.error / 2 and curve.criterion < line.criterion
        if is_better and _quick_fit(typical, degree).criterion < _quick_fit(typical, 1).criterion:
            return degree
    return None
