"""How good a classifier is, and how sure its coefficients are."""

from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints

# A Hessian this ill-conditioned, once rescaled, is singular but for rounding.
SINGULAR = 1e12


def confusion(labels: Ints, predicted: Ints, class_count: int) -> Ints:
    """Rows are true classes, and columns predicted ones."""
    cells = np.bincount(labels * class_count + predicted, minlength=class_count**2)
    return cells.reshape(class_count, class_count)


def precision_and_recall(table: Ints, index: int) -> tuple[float | None, float | None]:
    """Of one class. None where there is nothing to divide by."""
    hits, called, present = int(table[index, index]), table[:, index].sum(), table[index].sum()
    return hits / int(called) if called else None, hits / int(present) if present else None


def least_squares(x: Floats, y: Ints | Flags, at: Floats) -> Floats:
    """The straight line that best fits y over x, at those places. Level if x never varies."""
    unit = float(np.ptp(x)) or np.inf  # In units of the spread, no square overflows.
    spread = (x - x.mean()) / unit
    slope = float(spread @ y / (spread @ spread)) if spread.any() else 0.0
    return y.mean() + slope * (at - x.mean()) / unit


class Roc(NamedTuple):
    """`points` are (false positive rate, true positive rate), from the highest threshold down."""

    points: Floats
    area: float


def roc(scores: Floats, is_positive: Flags) -> Roc | None:
    if is_positive.all() or not is_positive.any():
        return None
    order = np.argsort(-scores)
    # Points with one score cross any threshold together.
    ends = np.append(np.flatnonzero(np.diff(scores[order])), len(order) - 1)
    hits = np.cumsum(is_positive[order])[ends]
    counts = np.vstack([(0, 0), np.column_stack([ends + 1 - hits, hits])])
    points = counts / counts[-1]
    return Roc(points, float(np.trapezoid(points[:, 1], points[:, 0])))


def standard_errors(hessian: Floats, point_count: int, conversion: Floats) -> Floats | None:
    """√diag((m·H)⁻¹) at an optimum, for parameters times `conversion`. None if H is singular."""
    if not (np.diag(hessian) > 0).all():
        return None
    unit = np.diag(hessian) ** -0.5
    scaled = unit[:, None] * hessian * unit
    if np.linalg.cond(scaled) > SINGULAR:
        return None
    covariance = unit[:, None] * np.linalg.inv(scaled) * unit / point_count
    return np.sqrt(np.abs(np.diag(conversion.T @ covariance @ conversion)))
