"""How far some parameters are from a minimum.

A small gradient alone does not show a minimum. It is also small where features are tiny or nearly
collinear, and where one extreme point hides the others. A Newton step does not depend on the
coordinates, so its size is a test that holds in all these cases.
"""

import math

import numpy as np

from lrviz.core.accelerators.blocks import Pass
from lrviz.core.accelerators.objective import BlockedObjective
from lrviz.core.arrays import Floats
from lrviz.core.checks.design import Design
from lrviz.core.families import SOFTMAX
from lrviz.core.solver.hessian import newton_move

# At a minimum, one more Newton step would change no score by more than this.
SCORE_TOLERANCE = 1e-3


def distance_to_minimum(objective: BlockedObjective, parameters: Floats, design: Design) -> float:
    """Return the `score_change` of one more Newton step.

    Newton's method does not apply to other losses than cross-entropy, so for those this is the
    largest gradient entry, with every term scaled to size 1.
    """
    if not objective.loss.is_convex:
        scaled = _scaled_gradient(objective, parameters)
        return max(scaled, _relative_gradient(objective, parameters))
    if not objective.loss.is_cross_entropy:
        return _scaled_gradient(objective, parameters)
    # A penalty acts on the weights as trained, so it allows no other coordinates.
    inputs = objective.inputs if objective.l1 or objective.l2 else design.inputs
    with np.errstate(all="ignore"):
        gradient = _gradient(objective, parameters, inputs)
        move = newton_move(objective, parameters, gradient, inputs, design.rounding)
        return score_change(objective, parameters, move, inputs)


def score_change(
    objective: BlockedObjective, parameters: Floats, move: Floats, inputs: Floats
) -> float:
    """Return the largest change that a move of the weights on `inputs` makes to any score z.

    The change is relative where |z| > 1.
    """

    def part(block: slice) -> float:
        z = parameters @ objective.inputs[:, block]
        change = _relative_change(objective, z, move @ inputs[:, block])
        return change if math.isfinite(change) else math.inf

    return Pass(part, objective.blocks, max).run()


def _relative_change(objective: BlockedObjective, z: Floats, change: Floats) -> float:
    if objective.family is SOFTMAX:
        # Only differences between scores matter, so subtract each point's largest score.
        largest = z.argmax(axis=0), np.arange(z.shape[1])
        z, change = z - z[largest], change - change[largest]
    return float((np.abs(change) / np.maximum(np.abs(z), 1)).max())


def _gradient(objective: BlockedObjective, parameters: Floats, inputs: Floats) -> Floats:
    """Return the gradient for weights on `inputs`, keeping errors that training rounds to 0."""

    def part(block: slice) -> Floats:
        z, y = parameters @ objective.inputs[:, block], objective.targets[:, block]
        errors = objective.family.exact_errors(z, y)
        return objective.mean.for_block(block).of_products(errors, inputs[:, block])

    return objective.penalised_gradient(parameters, Pass(part, objective.blocks).run())


def _scaled_gradient(objective: BlockedObjective, parameters: Floats) -> float:
    _, gradient = objective.value_and_gradient(parameters)
    terms = objective.inputs
    # The median ignores outliers, which would hide how little the other points differ.
    deviations = np.abs(terms - np.median(terms, axis=1, keepdims=True))
    sizes = np.array([np.median(row[row > 0]) if row.any() else 1.0 for row in deviations])
    return float((np.abs(objective.subgradient(parameters, gradient)) / sizes).max())


def _relative_gradient(objective: BlockedObjective, parameters: Floats) -> float:
    """Return the largest gradient entry, as a share of the sizes of the terms that it sums.

    At a minimum the terms cancel. On a plateau of squared error, where the sigmoid has saturated,
    they are all tiny and do not cancel.
    """
    _, gradient = objective.value_and_gradient(parameters)

    def part(block: slice) -> Floats:
        x, y = objective.inputs[:, block], objective.targets[:, block]
        _, score_gradient = objective.loss_form.evaluate(parameters @ x, y)
        return objective.mean.for_block(block).of_products(np.abs(score_gradient), np.abs(x))

    sizes = Pass(part, objective.blocks).run()
    if not sizes.any():
        return math.inf
    remainder = np.abs(objective.subgradient(parameters, gradient))
    return float((remainder[sizes > 0] / sizes[sizes > 0]).max())
