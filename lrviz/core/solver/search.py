"""The exact solver's search for the minimum of cross-entropy with any L1 and L2 penalties.

It handles well-posed problems, and gives up on the others: those that are separable, collinear
or saturated. The textbook Newton step has safeguards for those.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lrviz.core.accelerators.objective import BlockedObjective
from lrviz.core.accelerators.threads import one_blas_thread
from lrviz.core.arrays import Flags, Floats
from lrviz.core.families import SOFTMAX
from lrviz.core.objective import Objective
from lrviz.core.progress import check_cancelled
from lrviz.core.solver.directions import Newton, QuasiNewton, is_small, sample_of, sample_size
from lrviz.core.solver.stack import Iterate, ProblemStack

# At the optimum, no entry of the gradient is larger than this.
GRADIENT_TOLERANCE = 1e-8
# And the next move certainly changes no score by more than this.
MOVE_TOLERANCE = 1e-5
MAX_ITERATIONS, SEARCH_HALVINGS = 100, 20
# A step must achieve this fraction of the decrease that the gradient predicts (Armijo's rule).
SUFFICIENT = 1e-4
# A smaller relative change of J can be rounding error.
VALUE_ROUNDING = 1e-11
# A search from zeros starts on a sample, if that has at most one point in this many.
WARM_UP_RATIO = 8
# A sample's optimum differs from that of all points by more than this anyway.
SAMPLE_TOLERANCE = 1e-3


def expected_decrease(
    objective: Objective, parameters: Floats, gradient: Floats, move: Floats
) -> Floats:
    """Return how much subtracting `move` would lower J, if the loss had no curvature."""
    decrease = gradient * move
    if objective.l1:
        shrinkage = np.abs(parameters) - np.abs(parameters - move)
        decrease += objective.l1 * objective.is_weight * shrinkage
    return decrease.sum(axis=(-2, -1))


def _line_search(
    stack: ProblemStack, at: Iterate, move: Floats, overshot: Callable[[], None]
) -> tuple[Iterate, Flags]:
    """Halve each problem's move until it lowers J. Also return for which that succeeded."""
    expected = expected_decrease(stack.objective, at.parameters, at.gradient, move)
    highest = at.values * (1 + VALUE_ROUNDING)
    reached = stack.evaluate(at.parameters - move)
    is_lower = reached.values <= highest - SUFFICIENT * expected
    if is_lower.all():
        return reached, is_lower
    overshot()
    reached = Iterate(*map(np.copy, reached))
    for halvings in range(1, SEARCH_HALVINGS):
        length, again = 0.5**halvings, ~is_lower
        shorter = stack.of(again).evaluate((at.parameters - length * move)[again])
        for whole, part in zip(reached, shorter, strict=True):
            whole[again] = part
        is_lower = is_lower | (reached.values <= highest - SUFFICIENT * length * expected)
        if is_lower.all():
            break
    return reached, is_lower


def _value_at_zeros(objective: Objective) -> float:
    rows = len(objective.targets)
    return math.log(rows) if objective.family is SOFTMAX else rows * math.log(2)


def _from_sample(stack: ProblemStack, sample: BlockedObjective, at: Iterate) -> Iterate | None:
    """Return the optimum of a sample of the points, if it is a better start than `at`."""
    # The penalty keeps the weights finite if the sample happens to be separable.
    eased = ProblemStack(replace(sample.uncached, l2=sample.l2 + 0.1 / sample.point_count))
    reached = stack.evaluate(search(eased, at.parameters, rough=True)[0])
    return reached if reached.values[0] < at.values[0] else None


@one_blas_thread
@np.errstate(all="ignore")
def search(
    stack: ProblemStack,
    start: Floats,
    record: Callable[[Iterate], object] = lambda _: None,
    rough: bool = False,
) -> tuple[Floats, Flags]:
    """Return the parameters (S, R, T) that each problem reached, and whether they are its optimum.

    `record` receives the iterate after each step. A `rough` search is one on a sample, and stops
    early.
    """
    objective, at = stack.objective, stack.evaluate(start)
    directions: Newton | QuasiNewton
    if is_small(objective) or stack.shares is not None:
        directions = Newton(stack)
    else:
        sample = objective if rough else sample_of(objective, sample_size(objective))
        directions = QuasiNewton(objective, sample)
        if start.any() and at.values[0] > _value_at_zeros(objective):
            record(at := stack.evaluate(np.zeros(start.shape)))
        saves_time = WARM_UP_RATIO * sample.point_count <= objective.point_count
        if saves_time and not at.parameters.any() and (near := _from_sample(stack, sample, at)):
            record(at := near)

    found, is_optimum, active = start.copy(), np.zeros(len(start), bool), np.arange(len(start))
    for _ in range(MAX_ITERATIONS):
        check_cancelled()
        found[active] = at.parameters
        slopes = np.abs(objective.subgradient(at.parameters, at.gradient)).max(axis=(1, 2))
        if rough and slopes.max() <= SAMPLE_TOLERANCE:
            break
        is_flat = slopes <= GRADIENT_TOLERANCE
        move, is_reliable = directions.move(stack, at, bool(is_flat.all()))
        if (has_arrived := is_reliable & is_flat).any():
            has_arrived &= stack.largest_change(move) <= MOVE_TOLERANCE
            if has_arrived.any() and not directions.confirms(stack, at):
                continue  # Ask for the move again, with a better Hessian.
            is_optimum[active[has_arrived]] = True
        # The search gives up on a problem whose Hessian cannot be relied on.
        goes_on = is_reliable & ~(has_arrived | stack.is_separated(at.values))
        if not goes_on.all():
            if not goes_on.any():
                break
            stack, at, active, move = (
                stack.of(goes_on),
                at.of(goes_on),
                active[goes_on],
                move[goes_on],
            )
        at, is_lower = _line_search(stack, at, move, directions.note_overshoot)
        if not is_lower.all():
            if not is_lower.any():
                break
            stack, at, active = stack.of(is_lower), at.of(is_lower), active[is_lower]
        record(at)
    return found, is_optimum
