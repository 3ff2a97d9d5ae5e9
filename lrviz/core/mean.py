"""The mean over points. Every loss, gradient and Hessian is averaged here."""

from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Floats


def outer_sums(weights: Floats, x: Floats) -> Floats:
    """Return Σ wᵢ·xᵢxᵢᵀ, (..., T, T), for weights (..., m) of at least 0 and points (T, m).

    Weights (..., S, m) can also have their own points, (S, T, m).
    """
    if x.ndim == 3:
        each = [outer_sums(weights[..., index, :], own) for index, own in enumerate(x)]
        return np.stack(each, axis=-3)
    terms, rows = len(x), weights.reshape(-1, x.shape[1])
    sums = np.empty((len(rows), terms, terms))
    if len(rows) >= terms:  # Many rows of weights share the products of the terms.
        for term in range(terms):
            sums[:, term, term:] = sums[:, term:, term] = rows @ (x[term:] * x[term]).T
    else:
        for total, roots in zip(sums, np.sqrt(rows), strict=True):
            scaled = np.einsum("tm,m->tm", x, roots)  # Faster than x * √w.
            np.matmul(scaled, scaled.T, out=total)  # With its own transpose, half the work is done.
    return sums.reshape(*weights.shape[:-1], terms, terms)


class PointMean(NamedTuple):
    """The weighted mean Σ sᵢ·vᵢ / Σ sᵢ over points, which lie along the last axis of an array.

    `total` is Σ sᵢ. With no `sample_weight`, every sᵢ is 1, so `total` is the number of points.
    """

    total: float
    sample_weight: Floats | None = None

    def for_block(self, block: slice) -> "PointMean":
        """Return one block's part of this mean. The parts of all blocks add up to the mean."""
        if self.sample_weight is None:
            return self
        return PointMean(self.total, self.sample_weight[block])

    def _weighted(self, values: Floats) -> Floats:
        return values if self.sample_weight is None else values * self.sample_weight

    def terms(self, values: Floats) -> Floats:
        """Return each point's term of the mean."""
        return self._weighted(values) / self.total

    def of(self, values: Floats) -> Floats:
        """Return the mean over the last axis: (..., m) → (...)."""
        return self._weighted(values).sum(axis=-1) / self.total

    def of_sum(self, values: Floats) -> float:
        """Return the mean of each point's sum over the rows: (R, m) → a number."""
        return float(self._weighted(values).sum()) / self.total

    def of_products(self, a: Floats, b: Floats) -> Floats:
        """Return the mean of the outer products aᵢbᵢᵀ: (R, m) and (T, m) → (R, T)."""
        if len(a) < len(b):  # The weights go on the smaller array.
            return self._weighted(a) @ b.T / self.total
        return a @ self._weighted(b).T / self.total

    def shares(self) -> Floats | float:
        """Return sᵢ / Σ s, the factor that turns a sum over the points into their mean."""
        return (1.0 if self.sample_weight is None else self.sample_weight) / self.total

    def root_terms(self, x: Floats) -> Floats:
        """Scale each point by √(sᵢ / Σ s), so that a sum of products xᵢxᵢᵀ becomes their mean."""
        return x * np.sqrt(self.shares())
