"""Classification metrics. With `counts`, each point stands for that many cases."""

from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints


def confusion(labels: Ints, predicted: Ints, class_count: int, counts: Ints | None = None) -> Ints:
    """Return the confusion matrix. Rows are true classes, and columns are predicted classes."""
    cells = np.bincount(labels * class_count + predicted, counts, class_count**2)
    return cells.astype(np.intp).reshape(class_count, class_count)


def precision_and_recall(table: Ints, index: int) -> tuple[float | None, float | None]:
    """Return one class's precision and recall, or None where undefined."""
    true_positives = int(table[index, index])
    predicted, actual = int(table[:, index].sum()), int(table[index].sum())
    precision = true_positives / predicted if predicted else None
    recall = true_positives / actual if actual else None
    return precision, recall


def least_squares(x: Floats, y: Ints | Flags, at: Floats, counts: Ints | None = None) -> Floats:
    """Fit a line to y over x, and return its values at `at`. The slope is 0 if x is constant."""
    unit = float(np.ptp(x)) or np.inf  # In units of the spread, no square overflows.
    x_mean, y_mean = np.average(x, weights=counts), np.average(y, weights=counts)
    spread = (x - x_mean) / unit
    weighted = spread if counts is None else spread * counts
    slope = float(weighted @ y / (weighted @ spread)) if spread.any() else 0.0
    return y_mean + slope * (at - x_mean) / unit


class Roc(NamedTuple):
    """A ROC curve and the area under it.

    `points` are (false positive rate, true positive rate), from the highest threshold down.
    """

    points: Floats
    area: float


def roc(scores: Floats, is_positive: Flags, counts: Ints | None = None) -> Roc | None:
    if is_positive.all() or not is_positive.any():
        return None
    order = np.argsort(-scores)
    # Points with equal scores cross any threshold together.
    ends = np.append(np.flatnonzero(np.diff(scores[order])), len(order) - 1)
    cases = np.ones(len(order), np.intp) if counts is None else counts[order]
    passed, true_positives = np.cumsum(cases)[ends], np.cumsum(cases * is_positive[order])[ends]
    totals = np.vstack([(0, 0), np.column_stack([passed - true_positives, true_positives])])
    points = totals / totals[-1]
    return Roc(points, float(np.trapezoid(points[:, 1], points[:, 0])))
