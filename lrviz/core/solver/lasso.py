"""The minimum of a quadratic plus an L1 penalty, which is the goal of a proximal Newton step."""

import numpy as np

from lrviz.core.arrays import Flags, Floats
from lrviz.core.progress import check_cancelled

# This share of its diagonal is added to H. It makes the minimum unique where terms are collinear.
RIDGE = 1e-13
# At least this many weights may leave 0 together. So may as many as have already left it.
MIN_ENTERING = 16
# A slope must exceed the penalty by this share, so that rounding lets no weight leave 0.
MARGIN = 1e-11
SOLVES_PER_PARAMETER, LENGTHENING = 8, 2


def lasso_minimum(hessian: Floats, gradient: Floats, start: Floats, l1: Floats) -> Floats:
    """Return the u that minimises g·d + ½·dᵀHd + Σ l1·|u|, where d = u − start.

    The arrays are stacks: `hessian` is (N, P, P) with a positive diagonal, `gradient` and `start`
    are (N, P), and `l1` is (P,). This is an active-set method. With the signs of u fixed, the
    problem is a linear system. A weight that would change sign stops at 0, and one at 0 leaves it
    if its slope exceeds the penalty. Every move lowers the value.
    """
    size, is_unpenalised = len(l1), l1 == 0
    hessian = hessian * (1 + RIDGE * np.eye(size))

    def slopes_at(u: Floats) -> Floats:
        return gradient + (hessian @ (u - start)[..., None])[..., 0]

    def value_at(u: Floats) -> Floats:
        return ((gradient + slopes_at(u)) / 2 * (u - start) + l1 * np.abs(u)).sum(1, keepdims=True)

    u, signs = start, np.sign(start)
    is_solved = np.zeros((len(u), 1), bool)  # Whether u is the minimum for its signs.
    for _ in range(SOLVES_PER_PARAMETER * size):
        check_cancelled()
        slopes = slopes_at(u)
        excess = (np.abs(slopes) - l1 * (1 + MARGIN)) * (is_solved & (u == 0) & ~is_unpenalised)
        if is_solved.all() and excess.max() <= 0:
            break
        if (most := max(MIN_ENTERING, np.count_nonzero(u, axis=1).max())) < size:
            excess -= np.sort(excess)[:, -most - 1, None].clip(0) * (1 - MARGIN)
        signs = np.where(excess > 0, -np.sign(slopes), signs)
        is_free = (signs != 0) | is_unpenalised
        goal = u - _solve_for(hessian, slopes + l1 * signs, is_free)

        crosses = (goal * signs < 0) & ~is_unpenalised
        is_solved = ~crosses.any(axis=1, keepdims=True)
        # Go as far as the first weight that reaches 0, and then further while that is lower still.
        shares = np.divide(u, u - goal, out=np.ones(u.shape), where=crosses)
        share = shares.min(axis=1, keepdims=True)
        stops, move = crosses & (shares == share), goal - u
        best = np.where(stops, 0, u + share * move)
        lowest = value_at(best) if crosses.any() else 0
        while (share < 1).any():
            next_stop = np.where(shares > share, shares, 1).min(axis=1, keepdims=True)
            share = np.maximum(next_stop, LENGTHENING * share).clip(max=1)
            stopped = crosses & (shares <= share)
            trial = np.where(stopped, 0, u + share * move)
            is_lower = (value := value_at(trial)) < lowest
            if not is_lower.any():
                break
            best, stops = np.where(is_lower, trial, best), np.where(is_lower, stopped, stops)
            lowest = np.minimum(lowest, value)
        u, signs = best, np.where(stops, 0, signs)
    return u


def _solve_for(hessian: Floats, b: Floats, is_free: Flags) -> Floats:
    """Solve H·x = b for the free entries of x, with the others at 0."""
    used = np.flatnonzero(is_free.any(axis=0))
    free = is_free[:, used]
    matrix = hessian.take(used, 1).take(used, 2)
    matrix = np.where(free[:, None] & free[..., None], matrix, np.eye(len(used)))
    x = np.zeros(b.shape)
    x[:, used] = np.linalg.solve(matrix, (b[:, used] * free)[..., None])[..., 0]
    return x
