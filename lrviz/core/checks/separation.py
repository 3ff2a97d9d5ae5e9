"""Whether the loss has a finite minimum.

A point's margin over another class is its own class's score minus the other's. If a change of the
parameters lowers no margin and raises at least one, the loss falls for ever along it. By Farkas's
lemma, either such a direction exists or the margins' gradients cancel with positive coefficients;
non-negative least squares finds whichever holds. A direction that it finds counts only after it
has been checked on every point.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np

from lrviz.core.arrays import Floats, Ints, subsample
from lrviz.core.checks.design import Design
from lrviz.core.families import OVR, Family
from lrviz.core.mean import blocks
from lrviz.core.optimizers.hessian import extend_triangle
from lrviz.core.progress import check_cancelled

Separation = Literal["complete", "partial"]
# For a direction, the size below which a margin is only rounding error.
Tolerance = Callable[[Floats], float]
ROUNDING = 1e-14
# A margin must be this many times the rounding error to count as positive in partial separation.
CLEARANCE = 1e3
# Each pass over the points adds this many of the worst margins to the small problem.
POOL_GROWTH = 200
MAX_PASSES = 100
MANY_POINTS = 16_000


def find_separation(family: Family, design: Design, labels: Ints) -> Separation | None:
    """Return how the classes are separated, or None if they overlap. Empty classes are ignored."""
    # Dividing a point's inputs by a positive number changes the sign of none of its margins.
    sizes = np.abs(design.inputs).max(axis=0)
    design = design._replace(inputs=design.inputs / np.where(sizes > 0, sizes, 1))
    present = np.bincount(labels) > 0
    labels, class_count = (np.cumsum(present) - 1)[labels], int(present.sum())
    if family is not OVR:
        return _separation(design, labels, class_count)
    found = {_separation(design, (labels == k).astype(np.intp), 2) for k in range(class_count)}
    return found.pop() if len(found) == 1 else "partial"


def _whitening(design: Design) -> Floats:
    """Return a matrix (rank, terms + 1) that decorrelates the inputs and drops collinear ones."""
    terms, m = design.inputs.shape
    triangle = np.empty((0, terms))
    for part in blocks(m, terms):
        triangle = extend_triangle(triangle, design.inputs[:, part].T)
    _, sizes, vectors = np.linalg.svd(triangle / m**0.5, full_matrices=False)
    kept = sizes > design.rounding * sizes[0]
    return vectors[kept] / sizes[kept, None]


def _separation(design: Design, labels: Ints, class_count: int) -> Separation | None:
    whitening = _whitening(design)
    if not len(whitening):
        return None
    if len(labels) > MANY_POINTS:
        # If a subset spans every term and is not separable, the full set is not separable either.
        rows = subsample(len(labels), len(labels) // 8)
        subset = design._replace(inputs=design.inputs.take(rows, axis=1))
        spans = len(_whitening(subset)) == len(whitening)
        if spans and _separation(subset, labels[rows], class_count) is None:
            return None
    inputs = whitening @ design.inputs

    def weights_of(direction: Floats) -> Floats:
        return direction[:-1].reshape(class_count, -1) @ whitening

    def tolerance(direction: Floats) -> float:
        return design.rounding * max(np.abs(weights_of(direction)).sum(axis=1).max(), 1e-280)

    def checked_margins(direction: Floats) -> tuple[Floats, Floats]:
        """Return each point's smallest and largest margin, in units of the rounding error."""
        scores = weights_of(direction) / tolerance(direction) @ design.inputs
        own = scores[labels, np.arange(len(labels))]
        largest = own - scores.min(axis=0)
        return _margins(scores, labels), largest

    own = np.array([np.bincount(labels, term, class_count) for term in inputs]).T
    mean_gradient = (own - own.mean(axis=0)) / len(labels)
    partial = _direction(inputs, labels, np.append(mean_gradient, 0.0), 0.0, tolerance)
    if partial is None:
        return None
    # A last coordinate, added to every margin, can go negative only if all of them are positive.
    goal = np.append(np.zeros(mean_gradient.size), -1.0)
    complete = _direction(inputs, labels, goal, 1.0, tolerance)
    if complete is not None and checked_margins(complete)[0].min() > 1:
        return "complete"
    smallest, largest = checked_margins(partial)
    return "partial" if smallest.min() >= -1 and largest.max() > CLEARANCE else None


def _margins(scores: Floats, labels: Ints) -> Floats:
    """Return each point's margin over the best other class. This overwrites `scores`."""
    own = labels, np.arange(len(labels))
    own_scores = scores[own]
    scores[own] = -np.inf
    return own_scores - scores.max(axis=0)


def _direction(
    inputs: Floats, labels: Ints, goal: Floats, floor: float, tolerance: Tolerance
) -> Floats | None:
    """Return a direction toward `goal` that makes no margin negative, or None if none is found."""
    terms, m = inputs.shape
    pool, coefficients = np.empty((0, len(goal))), np.empty(0)
    direction = goal
    for _ in range(MAX_PASSES):
        length = np.linalg.norm(direction)
        if length <= ROUNDING * (1 + coefficients @ np.abs(pool).max(axis=1)):
            return None
        rows = direction[:-1].reshape(-1, terms)
        parts = [_margins(rows @ inputs[:, part], labels[part]) for part in blocks(m, len(rows))]
        margins = np.concatenate(parts) + floor * direction[-1]
        if margins.min() >= -tolerance(direction) / 2:
            break
        worst = np.argpartition(margins, min(POOL_GROWTH, m - 1))[:POOL_GROWTH]
        own = np.eye(len(rows))[labels[worst]]
        others = np.where(own, -np.inf, (rows @ inputs[:, worst]).T).argmax(axis=1)
        signs = own - np.eye(len(rows))[others]
        gradients = (signs[:, :, None] * inputs.T[worst, None, :]).reshape(len(worst), -1)
        pool = np.vstack([pool, np.column_stack([gradients, np.full(len(worst), floor)])])
        earlier = np.pad(coefficients, (0, len(worst)))
        coefficients = _nonnegative_fit(pool, -goal, earlier, tolerance)
        if np.array_equal(coefficients > 0, earlier > 0):
            break  # Only rounding errors are left.
        direction = _perpendicular_part(goal + coefficients @ pool, pool[coefficients > 0])
    return direction


def _perpendicular_part(vector: Floats, rows: Floats) -> Floats:
    """Project `rows` out of `vector`, to remove the rounding error after large terms cancel."""
    return vector - np.linalg.lstsq(rows.T, vector)[0] @ rows


def _nonnegative_fit(rows: Floats, target: Floats, start: Floats, tolerance: Tolerance) -> Floats:
    """Return the c ≥ 0 that minimises ‖c @ rows − target‖, by the Lawson–Hanson method."""
    c = start.copy()
    for _ in range(20 * len(target)):
        check_cancelled()
        used = c > 0
        residual = target - c @ rows
        correlation = np.where(used, 0.0, rows @ residual)
        if correlation.max() <= max(ROUNDING * (1 + c.sum()), tolerance(residual) / 2):
            break
        used[correlation.argmax()] = True
        while used.any():
            fit, current = np.linalg.lstsq(rows[used].T, target)[0], c[used]
            if (fit > 0).all():
                c[used] = fit
                break
            # Go toward that fit until the first coefficient reaches 0, and leave its row out.
            fractions = np.where(
                fit > 0, np.inf, current / np.maximum(current + np.abs(fit), 1e-300)
            )
            current += fractions.min() * (fit - current)
            current[fractions.argmin()] = 0
            c[used] = np.maximum(current, 0)
            used = c > 0
    return c
