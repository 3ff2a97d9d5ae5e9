"""The design matrix in which separation and convergence are checked.

Training may use coordinates that lose detail: beside one value of 10⁹, standardising makes all
other values almost equal. The checks therefore start again from the user's features.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Floats, subsample
from lrviz.core.scaling import FeatureMap

EPSILON = float(np.finfo(float).eps)
# Rounding errors add up over the arithmetic. This factor covers them.
SAFETY_FACTOR = 64
# Differences larger than this always count as real, however few digits the features have.
LARGEST_ROUNDING = 1e-6
# The medians are those of this many points. They only have to be typical values.
MEDIAN_POINTS = 2000
# With fewer of those points away from the centre, their deviations could be mostly outliers.
MIN_DEVIATIONS = 50


class Design(NamedTuple):
    """A design matrix that spans the same models as the training inputs, but is robust to outliers.

    `inputs` is (terms + 1, m). Its last row is 1, or 0 for a model with no bias. `rounding` is
    the relative size below which a difference between inputs is only floating-point rounding.
    """

    inputs: Floats
    rounding: float


def _median(values: Floats) -> float:
    """Equal to `np.median`, which is several times slower for so few values."""
    ordered = np.sort(values)
    return float(ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2


def robust_design(X: Floats, trained: FeatureMap, has_bias: bool) -> Design:
    """Centre features (m, n) on their medians, and scale them by their median deviations."""
    sample = X[subsample(len(X), MEDIAN_POINTS)]
    centre, scale, magnitude = np.zeros(X.shape[1]), np.ones(X.shape[1]), 0.0
    for index in trained.schema.numeric_features(X.shape[1]):
        # With no bias, the centre is part of the model and must stay where it is.
        centre[index] = _median(sample[:, index]) if has_bias else trained.centre[index]
        deviations = np.abs(sample[:, index] - centre[index])
        if np.count_nonzero(deviations) < MIN_DEVIATIONS:
            deviations = np.abs(X[:, index] - centre[index])
        if deviations.any():
            scale[index] = max(_median(deviations[deviations > 0]), 1e-150)
            magnitude = max(magnitude, abs(centre[index]) / scale[index])
    inputs = replace(trained, centre=centre, scale=scale).inputs(X)
    inputs[-1] = 1.0 if has_bias else 0.0
    rounding = SAFETY_FACTOR * EPSILON * trained.degree * (1 + magnitude)
    return Design(inputs, min(rounding, LARGEST_ROUNDING))
