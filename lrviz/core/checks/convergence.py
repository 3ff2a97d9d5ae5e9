"""How far some parameters are from a minimum.

A small gradient alone does not show a minimum. It is also small where features are tiny or nearly
collinear, and where one extreme point hides the others. A Newton step does not depend on the
coordinates, so its size is a test that holds in all these cases.
"""

import math

import numpy as np

from lrviz.core.accelerators.blocks import blocks
from lrviz.core.arrays import Floats
from lrviz.core.checks.design import Design
from lrviz.core.families import SOFTMAX
from lrviz.core.objective import Objective
from lrviz.core.optimizers.hessian import solve_hessian


def distance_to_minimum(objective: Objective, parameters: Floats, design: Design) -> float:
    """Return the largest change that one more Newton step would make to any point's score z.

    The change is relative where |z| > 1. Newton's method does not apply to L1 or to other
    losses than cross-entropy, so for those this is the largest gradient entry, with every term
    scaled to size 1.
    """
    if not objective.loss.is_convex:
        scaled = _scaled_gradient(objective, parameters)
        return max(scaled, _relative_gradient(objective, parameters))
    if objective.l1 or not objective.loss.is_cross_entropy:
        return _scaled_gradient(objective, parameters)
    # A penalty acts on the weights as trained, so it allows no other coordinates.
    inputs = objective.inputs if objective.l2 else design.inputs
    with np.errstate(all="ignore"):
        gradient = _gradient(objective, parameters, inputs)
        step = solve_hessian(objective, parameters, gradient, inputs, design.rounding)
        changes = []
        for block in blocks(objective.point_count, len(parameters)):
            z = parameters @ objective.inputs[:, block]
            changes.append(_relative_change(objective, z, step @ inputs[:, block]))
    return max(changes) if np.isfinite(changes).all() else math.inf


def _relative_change(objective: Objective, z: Floats, change: Floats) -> float:
    if objective.family is SOFTMAX:
        # Only differences between scores matter, so subtract each point's largest score.
        largest = z.argmax(axis=0), np.arange(z.shape[1])
        z, change = z - z[largest], change - change[largest]
    return float((np.abs(change) / np.maximum(np.abs(z), 1)).max())


def _gradient(objective: Objective, parameters: Floats, inputs: Floats) -> Floats:
    """Return the gradient for weights on `inputs`, keeping errors that training rounds to 0."""
    gradient = np.zeros(parameters.shape)
    for block in blocks(objective.point_count, len(parameters)):
        z, y = parameters @ objective.inputs[:, block], objective.targets[:, block]
        errors = objective.family.exact_errors(z, y)
        gradient += objective.mean.for_block(block).of_products(errors, inputs[:, block])
    gradient[:, :-1] += objective.l2 * parameters[:, :-1]
    if not objective.has_bias:
        gradient[:, -1] = 0
    return gradient


def _scaled_gradient(objective: Objective, parameters: Floats) -> float:
    _, gradient = objective.value_and_gradient(parameters)
    terms = objective.inputs
    # The median ignores outliers, which would hide how little the other points differ.
    deviations = np.abs(terms - np.median(terms, axis=1, keepdims=True))
    sizes = np.array([np.median(row[row > 0]) if row.any() else 1.0 for row in deviations])
    return float((np.abs(objective.subgradient(parameters, gradient)) / sizes).max())


def _relative_gradient(objective: Objective, parameters: Floats) -> float:
    """Return the largest gradient entry, as a share of the sizes of the terms that it sums.

    At a minimum the terms cancel. On a plateau of squared error, where the sigmoid has saturated,
    they are all tiny and do not cancel.
    """
    _, gradient = objective.value_and_gradient(parameters)
    sizes = np.zeros(parameters.shape)
    for block in blocks(objective.point_count, len(parameters)):
        x, y = objective.inputs[:, block], objective.targets[:, block]
        _, score_gradient = objective.loss_form.evaluate(parameters @ x, y)
        sizes += objective.mean.for_block(block).of_products(np.abs(score_gradient), np.abs(x))
    if not sizes.any():
        return math.inf
    remainder = np.abs(objective.subgradient(parameters, gradient))
    return float((remainder[sizes > 0] / sizes[sizes > 0]).max())
