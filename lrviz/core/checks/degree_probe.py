"""Whether a curved boundary would do much better than a straight one."""

import math

import numpy as np

from lrviz.core.data.dataset import LabelledData
from lrviz.core.families import SOFTMAX
from lrviz.core.objective import CachingObjective, Objective
from lrviz.core.optimizers.base import Evaluation
from lrviz.core.optimizers.newton import newton
from lrviz.core.progress import check_cancelled
from lrviz.core.scaling import FeatureMap

MAX_PROBE_POINTS = 600
NEWTON_STEPS = 8
MIN_ERROR = 0.08


def _quick_fit(dataset: LabelledData, degree: int) -> tuple[float, float]:
    """Return the error rate of a quick fit, and its Bayesian information criterion."""
    m, class_count = len(dataset), len(dataset.slots)
    inputs = FeatureMap.fit(dataset.X, degree).inputs(dataset.X)
    targets = SOFTMAX.targets(dataset.labels, class_count)
    objective = CachingObjective.of(Objective(SOFTMAX, inputs, targets, l2=1e-4))
    parameters = np.zeros((class_count, len(inputs)))
    for _ in range(NEWTON_STEPS):
        check_cancelled()
        evaluation = Evaluation(objective, parameters, *objective.value_and_gradient(parameters))
        parameters = newton(evaluation, None, 1.0).parameters
    error = float((SOFTMAX.predict(parameters @ inputs) != dataset.labels).mean())
    return error, 2 * m * evaluation.value + (class_count - 1) * len(inputs) * math.log(m)


def better_degree(dataset: LabelledData) -> int | None:
    """Return the lowest degree that halves a linear model's errors by more than chance.

    Return None if there is no such degree, or if the linear model makes few errors. Only the
    points of a plain scatter plot are examined.
    """
    has_counts = dataset.points.counts is not None
    if dataset.feature_count > 2 or has_counts or not dataset.schema.is_polynomial:
        return None
    chosen = np.sort(np.random.default_rng(0).permutation(len(dataset))[:MAX_PROBE_POINTS])
    sample = dataset.with_points(dataset.points[chosen])
    line_error, line_criterion = _quick_fit(sample, 1)
    if line_error < MIN_ERROR:
        return None
    for degree in (2, 3):
        error, criterion = _quick_fit(sample, degree)
        if error <= line_error / 2 and criterion < line_criterion:
            return degree
    return None
