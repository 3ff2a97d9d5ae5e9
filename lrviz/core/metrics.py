"""Classification metrics. With `counts`, each point stands for that many cases."""

from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints


def confusion(labels: Ints, predicted: Ints, class_count: int, counts: Ints | None = None) -> Ints:
    """Return the confusion matrix. Rows are true classes, and columns are predicted classes."""
    cells = np.bincount(labels * class_count + predicted, counts, class_count**2)
    return cells.astype(np.int64).reshape(class_count, class_count)


def least_squares(x: Floats, y: Ints | Flags, at: Floats, counts: Ints | None = None) -> Floats:
    """Fit a line to y over x, and return its values at `at`. The slope is 0 if x is constant."""
    unit = float(np.ptp(x)) or np.inf  # In units of the spread, no square overflows.
    x_mean, y_mean = np.average(x, weights=counts), np.average(y, weights=counts)
    spread = (x - x_mean) / unit
    weighted = spread if counts is None else spread * counts
    slope = float(weighted @ y / (weighted @ spread)) if spread.any() else 0.0
    return y_mean + slope * (at - x_mean) / unit


class ScoreRanking(NamedTuple):
    """The outcome of every threshold on a score, from the highest threshold down.

    Entry i counts the cases whose score is at least `scores[i]`. Both classes must have cases.
    """

    scores: Floats
    true_positives: Floats
    false_positives: Floats

    @staticmethod
    def of(scores: Floats, is_positive: Flags, counts: Ints | None = None) -> "ScoreRanking":
        order = np.argsort(-scores)
        ranked = scores[order]
        # Points with equal scores cross any threshold together.
        ends = np.append(np.flatnonzero(np.diff(ranked)), len(order) - 1)
        cases = np.ones(len(order)) if counts is None else counts[order].astype(float)
        passed, positives = np.cumsum(cases)[ends], np.cumsum(cases * is_positive[order])[ends]
        return ScoreRanking(ranked[ends], positives, passed - positives)

    @property
    def recall(self) -> Floats:
        return self.true_positives / self.true_positives[-1]

    @property
    def precision(self) -> Floats:
        return self.true_positives / (self.true_positives + self.false_positives)

    @property
    def false_positive_rate(self) -> Floats:
        return self.false_positives / self.false_positives[-1]

    @property
    def roc_curve(self) -> Floats:
        """The points (false positive rate, recall), starting at (0, 0)."""
        return np.vstack([(0, 0), np.column_stack([self.false_positive_rate, self.recall])])

    @property
    def roc_area(self) -> float:
        x, y = self.roc_curve.T
        return float(np.trapezoid(y, x))

    @property
    def average_precision(self) -> float:
        """The area under the precision-recall curve, which is drawn as steps."""
        return float(np.diff(self.recall, prepend=0) @ self.precision)


class Calibration(NamedTuple):
    """A calibration curve, with an entry for each bin that has cases, and the Brier score."""

    mean_probability: Floats
    positive_fraction: Floats
    cases: Floats
    brier_score: float


def calibration(
    probabilities: Floats, is_positive: Flags, bin_count: int, counts: Ints | None = None
) -> Calibration:
    """Group the probabilities into bins of equal width. An edge belongs to the lower bin."""
    weights = np.ones(len(probabilities)) if counts is None else counts
    bins = np.linspace(0, 1, bin_count + 1)[1:-1].searchsorted(probabilities)
    cases, predicted, observed = (
        np.bincount(bins, weights * values).astype(float)
        for values in (1, probabilities, is_positive)
    )
    used = cases > 0
    brier = float(np.average((probabilities - is_positive) ** 2, weights=weights))
    return Calibration(
        predicted[used] / cases[used], observed[used] / cases[used], cases[used], brier
    )
