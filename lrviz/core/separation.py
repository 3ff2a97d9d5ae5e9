"""Whether the loss has a finite minimum.

A point's margin over a rival class is its own score minus the rival's. If some change of the
parameters lowers no margin and raises at least one, the loss falls for ever along it. By Farkas's
lemma, either such a direction exists or the margins' gradients cancel with positive coefficients;
non-negative least squares finds whichever holds.
"""

from typing import Literal

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.core.families import OVR, Family
from lrviz.core.objective import blocks
from lrviz.core.progress import breathe

Separation = Literal["complete", "partial"]

ROUNDING = 1e-14
# A direction must stand this far above the rounding error to count.
CLEARANCE = 1e4
# Each pass over the points adds this many of the worst margins to the small problem.
POOL_GROWTH = 200
MOST_PASSES = 100
MANY_POINTS = 16_000


def find_separation(
    family: Family, X: Floats, labels: Ints, has_bias: bool = True
) -> Separation | None:
    """Of points (m, terms). Classes that have no points are ignored."""
    centred = X - X[0] - (X - X[0]).mean(axis=0) if has_bias else X
    size = np.sqrt((centred**2).mean(axis=0))
    inputs = np.vstack([(centred / np.where(size > 0, size, 1)).T, np.full(len(X), has_bias)])
    present = np.bincount(labels) > 0
    labels, class_count = (np.cumsum(present) - 1)[labels], int(present.sum())
    if family is not OVR:
        return _separation(inputs, labels, class_count)
    found = {_separation(inputs, (labels == k).astype(np.intp), 2) for k in range(class_count)}
    return found.pop() if len(found) == 1 else "partial"


def _separation(inputs: Floats, labels: Ints, class_count: int) -> Separation | None:
    if len(labels) > MANY_POINTS:
        # If some of the points leave no direction free, and span every term, then so do all.
        some = np.random.default_rng(0).integers(len(labels), size=len(labels) // 8)
        x = inputs.take(some, axis=1)
        spans = np.linalg.matrix_rank(x @ x.T, rtol=1e-10) == np.count_nonzero(inputs.any(axis=1))
        if spans and _separation(x, labels[some], class_count) is None:
            return None
    own = np.array([np.bincount(labels, term, class_count) for term in inputs]).T
    mean_gradient = (own - own.mean(axis=0)) / len(labels)
    if not _can_raise_margins(inputs, labels, np.append(mean_gradient, 0.0), floor=0.0):
        return None
    # A last coordinate, added to every margin, can go negative only if all of them are positive.
    lift = np.append(np.zeros(mean_gradient.size), -1.0)
    return "complete" if _can_raise_margins(inputs, labels, lift, floor=1.0) else "partial"


def _margins(scores: Floats, labels: Ints) -> Floats:
    """Each point's, over its nearest rival. The scores are spoilt."""
    own = labels, np.arange(len(labels))
    own_scores, scores[own] = scores[own], -np.inf
    return own_scores - scores.max(axis=0)


def _can_raise_margins(inputs: Floats, labels: Ints, goal: Floats, floor: float) -> bool:
    """Whether some direction goes toward `goal` and makes no margin negative."""
    terms, m = inputs.shape
    pool, coefficients = np.empty((0, len(goal))), np.empty(0)
    direction = goal
    for _ in range(MOST_PASSES):
        noise = ROUNDING * (1 + coefficients @ np.abs(pool).max(axis=1))
        if np.linalg.norm(direction) <= CLEARANCE * noise:
            break
        rows = direction[:-1].reshape(-1, terms)
        parts = [_margins(rows @ inputs[:, part], labels[part]) for part in blocks(m, len(rows))]
        margins = np.concatenate(parts) + floor * direction[-1]
        if margins.min() >= -100 * noise:
            return True

        worst = np.argpartition(margins, min(POOL_GROWTH, m - 1))[:POOL_GROWTH]
        own = np.eye(len(rows))[labels[worst]]
        rivals = np.where(own, -np.inf, (rows @ inputs[:, worst]).T).argmax(axis=1)
        signs = own - np.eye(len(rows))[rivals]
        gradients = (signs[:, :, None] * inputs.T[worst, None, :]).reshape(len(worst), -1)
        pool = np.vstack([pool, np.column_stack([gradients, np.full(len(worst), floor)])])
        coefficients = _nonnegative_fit(pool, -goal, np.pad(coefficients, (0, len(worst))))
        direction = goal + coefficients @ pool
    return False


def _nonnegative_fit(rows: Floats, target: Floats, start: Floats) -> Floats:
    """The c ≥ 0 that brings c @ rows nearest to the target, by Lawson and Hanson's active sets."""
    c = start.copy()
    for _ in range(20 * len(target)):
        breathe()
        used = c > 0
        pull = np.where(used, 0.0, rows @ (target - c @ rows))
        if pull.max() <= ROUNDING * (1 + c.sum()):
            break
        used[pull.argmax()] = True
        while used.any():
            fit, now = np.linalg.lstsq(rows[used].T, target)[0], c[used]
            if (fit > 0).all():
                c[used] = fit
                break
            # Go toward that fit until the first coefficient reaches 0, and leave its row out.
            reach = np.where(fit > 0, np.inf, now / np.maximum(now - fit, 1e-300))
            now += reach.min() * (fit - now)
            now[reach.argmin()] = 0
            c[used] = np.maximum(now, 0)
            used = c > 0
    return c
