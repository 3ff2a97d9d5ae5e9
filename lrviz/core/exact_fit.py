"""The optimum of one problem, or of many that differ in the weights of their cases."""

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
from lrviz.core.solver.directions import is_small
from lrviz.core.solver.hessian import COLLINEAR
from lrviz.core.solver.search import GRADIENT_TOLERANCE, search
from lrviz.core.solver.stack import ProblemStack

MAX_NEWTON_STEPS, SETTLED_LOSS = 50, 1e-13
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


def best_attainable(objective: BlockedObjective) -> Floats:
    """Return the optimum or, for separable classes, large weights with nearly the least loss."""
    if (optimum := exact_fit(objective)) is not None:
        return optimum
    objective, last = CachingObjective.of(objective), np.inf
    parameters = np.zeros((len(objective.targets), len(objective.inputs)))
    for _ in range(MAX_NEWTON_STEPS):
        value, gradient = objective.value_and_gradient(parameters)
        if last - value < SETTLED_LOSS:
            break
        parameters = newton(Evaluation(objective, parameters, value, gradient), None, 1).parameters
        last = value
    return parameters


def solve_stack(stack: ProblemStack, start: Floats) -> ExactFits:
    """Solve each problem from its own `start`, (S, R, T): together, unless there is only one."""
    parameters, has_optimum = start.copy(), np.zeros(len(start), bool)
    is_open = ~has_optimum
    if len(start) > 1:
        parameters, has_optimum = search(stack, start)
        if (is_open := ~has_optimum).any():
            is_open &= ~stack.is_separated(stack.evaluate(parameters).values)
    for index in np.flatnonzero(is_open).tolist():
        if (found := exact_fit(stack.alone(index), parameters[index])) is not None:
            parameters[index], has_optimum[index] = found, True
    return ExactFits(parameters, has_optimum)


@one_blas_thread
def exact_fits(objective: BlockedObjective, cases: Floats, start: Floats) -> ExactFits:
    """Solve a problem for each row of `cases`, (S, m), all from the same `start`."""
    y = objective.targets
    fits = ExactFits(np.tile(start, (len(cases), 1, 1)), np.zeros(len(cases), bool))
    # A problem that lacks a class counts as having no optimum. With a bias, it never has one.
    complete = np.flatnonzero((cases @ np.vstack([y, ~y]).T).all(axis=1))
    size = max(STACKED_SCORES // y.size, 1) if is_small(objective) else 1
    for first in range(0, len(complete), size):
        part = complete[first : first + size]
        stack = ProblemStack.weighted(objective, cases[part])
        fits.parameters[part], fits.has_optimum[part] = solve_stack(stack, fits.parameters[part])
    return fits
