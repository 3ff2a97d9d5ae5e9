"""Whether the loss has a finite minimum.

A point's margin over another class is its own class's score minus the other's. If a change of the
parameters lowers no margin and raises at least one, the loss falls for ever along it. By Farkas's
lemma, either such a direction exists or the margins' gradients cancel with positive coefficients;
non-negative least squares finds whichever holds. A direction that it finds counts only after it
has been checked on every point. That method is too slow for many parameters, where
`squared_hinge` looks for the direction instead.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from lrviz.core.accelerators.blocks import blocks
from lrviz.core.arrays import Floats, Ints, subsample
from lrviz.core.checks.design import Design
from lrviz.core.checks.squared_hinge import TIE_TOLERANCE, Undecided, separating_weights
from lrviz.core.families import OVR, Family
from lrviz.core.progress import check_cancelled
from lrviz.core.solver.linear_algebra import triangle_of, whitening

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
# The sizes of the subsets of many points that are tried first, as divisors of their number.
SUBSETS = (64, 8)
# Non-negative least squares is used up to FEW_TERMS. With more than FEW_PARAMETERS it is slow, so
# `squared_hinge` is tried first.
FEW_TERMS, FEW_PARAMETERS = 28, 84


def find_separation(family: Family, design: Design, labels: Ints) -> Separation | None:
    """Return how the classes are separated, or None if they overlap. Empty classes are ignored."""
    present = np.bincount(labels) > 0
    labels, class_count = (np.cumsum(present) - 1)[labels], int(present.sum())
    samples = cache(lambda count: _Sample.of(design, count))
    if family is not OVR:
        return _separation(samples, labels, class_count)
    found: set[Separation | None] = set()
    for k in range(class_count):
        found.add(_separation(samples, (labels == k).astype(np.intp), 2))
        if len(found) > 1 or "partial" in found:
            return "partial"
    return found.pop()


class _Sample(NamedTuple):
    """Some rows of the design, each scaled to size 1, and the matrix that whitens them."""

    rows: Ints
    design: Design
    whitening: Floats

    @staticmethod
    def of(design: Design, count: int) -> "_Sample":
        rows = subsample(design.inputs.shape[1], count)
        inputs = design.inputs.take(rows, axis=1)
        # Dividing a point's inputs by a positive number changes the sign of none of its margins.
        sizes = np.maximum(inputs.max(axis=0), -inputs.min(axis=0))
        inputs /= np.where(sizes > 0, sizes, 1)
        terms, m = inputs.shape
        triangle = triangle_of(lambda block: inputs[:, block].T, m, terms) / m**0.5
        return _Sample(rows, design._replace(inputs=inputs), whitening(triangle, design.rounding))


def _separation(
    samples: Callable[[int], _Sample], labels: Ints, class_count: int
) -> Separation | None:
    """If a subset spans every term and overlaps, then so do all points, which need no search."""
    m = len(labels)
    for divisor in SUBSETS if m > MANY_POINTS else ():
        subset = samples(max(m // divisor, 1))
        rank, terms = subset.whitening.shape
        spans = rank == terms or rank == len(samples(m).whitening)
        # A subset with few points for each term is usually separable, which proves nothing.
        with suppress(Undecided):
            if spans and len(subset.rows) > 10 * rank and not _search(subset, labels, class_count):
                return None
    with suppress(Undecided):
        return _search(samples(m), labels, class_count)
    return None  # Separation is claimed only when it has been shown.


def _search(sample: _Sample, labels: Ints, class_count: int) -> Separation | None:
    rows, design, whitening = sample
    if not len(whitening):
        return None
    has_few_terms = len(whitening) <= FEW_TERMS
    if not has_few_terms or class_count * len(whitening) > FEW_PARAMETERS:
        with suppress(Undecided):
            return _by_squared_hinge(design, whitening, labels[rows], class_count)
    if not has_few_terms:
        raise Undecided
    return _by_least_squares(design, whitening, labels[rows], class_count)


def _by_squared_hinge(
    design: Design, whitening: Floats, labels: Ints, class_count: int
) -> Separation | None:
    weights = separating_weights(whitening @ design.inputs, labels, class_count)
    if weights is None:
        return None
    weights = weights @ whitening
    tolerance = max(design.rounding * np.abs(weights).sum(axis=1).max(), 2 * TIE_TOLERANCE)
    smallest = _margins(weights @ design.inputs, labels).min()
    if smallest > tolerance:
        return "complete"
    return "partial" if smallest >= -tolerance and CLEARANCE * tolerance < 1 else None


def _by_least_squares(
    design: Design, whitening: Floats, labels: Ints, class_count: int
) -> Separation | None:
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
