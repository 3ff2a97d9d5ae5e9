"""How far some parameters are from a minimum.

A small gradient alone does not show a minimum. It is also small where features are tiny or nearly
collinear, and where one extreme point hides the others. A Newton step does not depend on the
coordinates, so its size is a test that holds in all these cases.
"""

import math

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.checks.design import Design
from lrviz.core.families import SOFTMAX
from lrviz.core.losses import CROSS_ENTROPY
from lrviz.core.objective import Objective, blocks
from lrviz.core.optimizers.hessian import solve_hessian


def distance_to_minimum(objective: Objective, parameters: Floats, design: Design) -> float:
    """The largest change that one more Newton step would make to any point's score z.

    The change is relative where |z| > 1. Newton's method does not apply to L1 or to squared
    error, so for those this is the largest gradient entry, with every term scaled to size 1.
    """
    if objective.l1 or objective.loss != CROSS_ENTROPY:
        return _scaled_gradient(objective, parameters)
    # A penalty acts on the weights as trained, so it allows no other coordinates.
    inputs = objective.inputs if objective.l2 else design.inputs
    with np.errstate(all="ignore"):
        gradient = _gradient(objective, parameters, inputs)
        step = solve_hessian(objective, parameters, gradient, inputs, design.rounding)
        changes = [
            _relative_change(
                objective, parameters @ objective.inputs[:, part], step @ inputs[:, part]
            )
            for part in blocks(objective.point_count, len(parameters))
        ]
    return max(changes) if np.isfinite(changes).all() else math.inf


def _relative_change(objective: Objective, z: Floats, change: Floats) -> float:
    if objective.family is SOFTMAX:
        # Only differences between scores matter, so each is taken from the point's largest.
        largest = z.argmax(axis=0), np.arange(z.shape[1])
        z, change = z - z[largest], change - change[largest]
    return float((np.abs(change) / np.maximum(np.abs(z), 1)).max())


def _gradient(objective: Objective, parameters: Floats, inputs: Floats) -> Floats:
    """With respect to weights on `inputs`. It keeps errors ŷ − y that training rounds to 0."""
    gradient = np.zeros(parameters.shape)
    for part in blocks(objective.point_count, len(parameters)):
        z, y = parameters @ objective.inputs[:, part], objective.targets[:, part]
        gradient += objective.family.exact_errors(z, y) @ inputs[:, part].T
    gradient /= objective.point_count
    gradient[:, :-1] += objective.l2 * parameters[:, :-1]
    gradient[:, -1] *= objective.has_bias
    return gradient


def _scaled_gradient(objective: Objective, parameters: Floats) -> float:
    _, gradient = objective.value_and_gradient(parameters)
    terms = objective.inputs
    # The median ignores outliers, which would hide how little the other points differ.
    deviations = np.abs(terms - np.median(terms, axis=1, keepdims=True))
    sizes = np.array([np.median(row[row > 0]) if row.any() else 1.0 for row in deviations])
    return float((np.abs(objective.subgradient(parameters, gradient)) / sizes).max())
