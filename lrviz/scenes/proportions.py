"""Observed proportions, which the data panel draws for counts and for categories on the x axis.

Every dataset here comes from `Projection.points`.
"""

from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.core.caching import cache_latest
from lrviz.core.data.dataset import LabelledData

# With more groups than these, counts are drawn as plain points.
MAX_CIRCLES, MAX_PIES = 2000, 120


class Groups(NamedTuple):
    """The cases, grouped by their plotted features.

    `features` is (groups, 1 or 2), `counts` is (groups, K), and `of_point` has each point's group.
    """

    features: Floats
    counts: Floats
    of_point: Ints

    @property
    def totals(self) -> Floats:
        return self.counts.sum(axis=1)

    @property
    def shares(self) -> Floats:
        return self.counts / self.totals[:, None]


def has_two_axes(dataset: LabelledData) -> bool:
    return dataset.feature_count == 2 and not dataset.schema.categories


@cache_latest
def observed_groups(dataset: LabelledData) -> Groups | None:
    """Return the groups, or None if the points are drawn one by one."""
    is_categorical = dataset.schema.category(0) is not None
    if dataset.points.counts is None and not is_categorical:
        return None
    key = np.zeros(len(dataset), np.intp)
    for column in dataset.X.T:
        values, inverse = np.unique(column, return_inverse=True)
        key = key * len(values) + inverse
    _, first, index = np.unique(key, return_index=True, return_inverse=True)
    if len(first) > (MAX_PIES if has_two_axes(dataset) else MAX_CIRCLES) and not is_categorical:
        return None
    class_count = len(dataset.slots)
    cells = index * class_count + dataset.labels
    counts = np.bincount(cells, dataset.points.counts, len(first) * class_count).astype(float)
    return Groups(dataset.X[first], counts.reshape(-1, class_count), index)
