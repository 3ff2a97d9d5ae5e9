"""The optimum of one problem, or of many that differ in the weights of their cases."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lrviz.core.accelerators.objective import BlockedObjective, CachingObjective
from lrviz.core.accelerators.threads import one_blas_thread
from lrviz.core.arrays import Flags, Floats
from lrviz.core.checks.convergence import SCORE_TOLERANCE, distance_to_minimum
from lrviz.core.checks.design import Design
from lrviz.core.checks.separation import find_separation
from lrviz.core.families import BINARY
from lrviz.core.optimizers.base import Evaluation
from lrviz.core.optimizers.newton import newton
from lrviz.core.progress import Progress, no_progress
from lrviz.core.solver.directions import is_small
from lrviz.core.solver.hessian import COLLINEAR
from lrviz.core.solver.search import GRADIENT_TOLERANCE, search
from lrviz.core.solver.stack import ProblemStack

MAX_NEWTON_STEPS = 50
# Problems are solved together until they have about this many scores.
STACKED_SCORES = 100_000


class ExactFits(NamedTuple):
    """`parameters` is (S, R, T). They mean nothing for a problem that has no optimum."""

    parameters: Floats
    has_optimum: Flags


def _by_newton(objective: BlockedObjective, parameters: Floats) -> Floats | None:
    """Finish a problem on which the search gave up, with the safeguards of the textbook step."""
    design, y = Design(objective.inputs, COLLINEAR), objective.targets
    labels = y[0].astype(np.intp) if objective.family is BINARY else y.argmax(axis=0)
    if not (objective.l1 or objective.l2) and find_separation(objective.family, design, labels):
        return None
    objective = CachingObjective.of(objective)
    for _ in range(MAX_NEWTON_STEPS):
        value, gradient = objective.value_and_gradient(parameters)
        is_flat = objective.max_abs_gradient(parameters, gradient) <= GRADIENT_TOLERANCE
        if is_flat and distance_to_minimum(objective, parameters, design) <= SCORE_TOLERANCE:
            return parameters
        parameters = newton(Evaluation(objective, parameters, value, gradient), None, 1).parameters
    return None


def exact_fit(objective: BlockedObjective, start: Floats | None = None) -> Floats | None:
    """Return the optimal parameters, or None if there are none. A `start` nearby saves time."""
    if start is None:
        start = np.zeros((len(objective.targets), len(objective.inputs)))
    (found,), (is_optimum,) = search(ProblemStack(objective), start[None])
    return found if is_optimum else _by_newton(objective, found)


def _weighted(objective: BlockedObjective, weights: Floats) -> BlockedObjective:
    weighted = replace(objective, sample_weight=weights, counts=None)
    return weighted.on_subset(np.flatnonzero(weights))


@one_blas_thread
def exact_fits(
    objective: BlockedObjective, cases: Floats, start: Floats, progress: Progress = no_progress
) -> ExactFits:
    """Solve a problem for each row of `cases`, (S, m), which takes the place of the counts.

    `start` is (R, T) for all problems, or (S, R, T).
    """
    count, y = len(cases), objective.targets
    parameters = np.broadcast_to(start, (count, *start.shape[-2:])).copy()
    has_optimum = np.zeros(count, bool)
    size = max(STACKED_SCORES // y.size, 1) if is_small(objective) else 1
    for first in range(0, count, size):
        progress(first / count)
        part = np.arange(first, min(first + size, count))
        weights = cases[part] * (
            1.0 if objective.sample_weight is None else objective.sample_weight
        )
        # A class with no cases has no optimal bias, whatever the penalty.
        has_classes = (weights @ np.vstack([y, ~y]).T).all(axis=1)
        part, weights = part[has_classes], weights[has_classes]
        is_open = np.ones(len(part), bool)
        if len(part) and is_small(objective):
            stack = ProblemStack(objective, weights / weights.sum(axis=1, keepdims=True))
            parameters[part], has_optimum[part] = search(stack, parameters[part])
            is_open = ~has_optimum[part]
            if is_open.any():
                is_open &= ~stack.is_separated(stack.evaluate(parameters[part]).values)
        for index, own in zip(part[is_open], weights[is_open], strict=True):
            if (found := exact_fit(_weighted(objective, own), parameters[index])) is not None:
                parameters[index], has_optimum[index] = found, True
    return ExactFits(parameters, has_optimum)
