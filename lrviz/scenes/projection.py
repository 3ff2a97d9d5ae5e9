"""The mapping between feature space and the two axes of the data panel.

Drawing code works in the plot's own coordinates. It is given points and a model that have only
the plotted features, and so it need not know how many features the data has.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from lrviz.core.arrays import Floats, subsample
from lrviz.core.caching import cache_latest
from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.schema import NUMERIC, Schema
from lrviz.core.model import LinearModel
from lrviz.core.scaling import FeatureMap

# A category with more levels than this cannot have a curve for each.
MAX_CURVES = 8
# The defaults are chosen from at most this many points.
MAX_SUBSAMPLE = 10_000


@dataclass(frozen=True)
class Projection:
    """A slice through feature space, along one or two of the features.

    `axes` has the indices of the features on the x axis and, if there is one, the y axis. With one
    axis, y is the probability, and `split` may be a category that gets a curve for each level. A
    category can be on the x axis only if y is the probability. `fixed_values` has a value for every
    feature, and is used for those that are not plotted.
    """

    axes: tuple[int, ...]
    fixed_values: tuple[float, ...]
    split: int | None = None
    schema: Schema = NUMERIC

    @property
    def features(self) -> tuple[int, ...]:
        """The plotted features: those on the axes, and then any with a curve for each level."""
        return self.axes if self.split is None else (*self.axes, self.split)

    @property
    def held(self) -> list[int]:
        """The features that are not plotted."""
        return [index for index in range(len(self.fixed_values)) if index not in self.features]

    @property
    def has_two_axes(self) -> bool:
        """Whether the y axis shows a feature. Otherwise it shows the probability."""
        return len(self.axes) == 2

    @property
    def has_levels(self) -> bool:
        """Whether a category is plotted, so that there is no single curve or boundary."""
        return any(map(self.schema.category, self.features))

    @property
    def is_identity(self) -> bool:
        return self.axes == tuple(range(len(self.fixed_values))) and not self.schema.categories

    def to_plot(self, X: Floats) -> Floats:
        """Return the features on the axes: (..., n) → (..., axes)."""
        return X[..., self.axes]

    def to_features(self, positions: Floats, fixed_values: Floats | None = None) -> Floats:
        """Return the features at positions in the plot: (..., 2) → (..., n).

        To move a point, pass its features as `fixed_values`, so that the others stay the same.
        """
        X = np.empty((*positions.shape[:-1], len(self.fixed_values)))
        X[...] = self.fixed_values if fixed_values is None else fixed_values
        X[..., self.axes] = positions[..., : len(self.axes)]
        if category := self.schema.category(self.axes[0]):
            X[..., self.axes[0]] = positions[..., 0].round().clip(0, len(category.levels) - 1)
        return X

    def matched_levels(self, dataset: LabelledData) -> tuple[tuple[int, float], ...]:
        """Return the held categories, each with its level, that plotted points must match.

        An observed proportion can be compared with the slice only if it has the same levels.
        """
        if dataset.points.counts is None and not self.schema.category(self.axes[0]):
            return ()
        return tuple((j, self.fixed_values[j]) for j in self.held if self.schema.category(j))

    def points(self, dataset: LabelledData) -> LabelledData:
        """Return the points to draw, with only the plotted features."""
        if self.is_identity:
            return dataset
        return _projected_points(dataset, self.features, self.matched_levels(dataset))

    def model(self, model: LinearModel) -> LinearModel:
        """Return the model on this slice, as a function of the numeric features on the axes."""
        if self.is_identity and model.feature_map.schema.is_polynomial:
            return model
        full, axes = model.feature_map, list(self.axes)
        powers = full.exponents[:, axes].tolist()
        degree = max(map(sum, powers))
        plotted = FeatureMap(full.centre[axes], full.scale[axes], full.active, degree)
        # On the slice, each term is a constant times a term of the plotted features. The constant
        # is the term's value where the plotted features are 1 after scaling.
        point = np.array(self.fixed_values, dtype=float)
        point[axes] = plotted.centre + plotted.scale
        constants = full.inputs(point[None])[:-1, 0]
        terms = [*plotted.exponents.tolist(), [0] * len(axes)]
        parameters = np.zeros((len(model.parameters), len(terms)))
        parameters[:, -1] = model.parameters[:, -1]
        for term, weights in zip(powers, (model.parameters[:, :-1] * constants).T, strict=True):
            parameters[:, terms.index(term)] += weights
        names = tuple(model.feature_names[axis] for axis in axes)
        return replace(model, parameters=parameters, feature_map=plotted, feature_names=names)


@cache_latest
def _projected_points(
    dataset: LabelledData, features: tuple[int, ...], levels: tuple[tuple[int, float], ...]
) -> LabelledData:
    points = dataset.points
    for feature, level in levels:
        points = points[points.X[:, feature] == level]
    return replace(
        dataset,
        points=replace(points, X=np.ascontiguousarray(points.X[:, features])),
        feature_names=tuple(dataset.feature_names[index] for index in features),
        schema=Schema(tuple(map(dataset.schema.category, features))),
    )


def can_plot(features: tuple[int, ...], dataset: LabelledData) -> bool:
    """Whether the first feature can be on the x axis, with any second on y or as curves."""
    if not (1 <= len(features) == len(set(features)) <= 2):
        return False
    if not all(0 <= index < dataset.feature_count for index in features):
        return False
    if len(features) == 1:
        return True
    first, second = map(dataset.schema.category, features)
    return len(second.levels) <= MAX_CURVES if second else first is None


def _subsampled(dataset: LabelledData) -> LabelledData:
    return dataset.with_points(dataset.points[subsample(len(dataset), MAX_SUBSAMPLE)])


@cache_latest
def default_features(dataset: LabelledData) -> tuple[int, ...]:
    """Choose what to plot: the first measurements, or else a measurement and a category."""
    n, schema = dataset.feature_count, dataset.schema
    if n <= 2 and not schema.categories:
        return tuple(range(n))
    X, numeric = _subsampled(dataset).X, schema.numeric_features(n)
    if schema.image_shape and len(X):
        return tuple(np.argsort(-X.var(axis=0), kind="stable")[:2].tolist())
    # A code such as 0 or 1 makes a poor axis.
    measurements = [index for index in numeric if len(np.unique(X[:, index])) > 2]
    categories = [index for index in range(n) if index not in numeric]
    first, *others = dict.fromkeys([*measurements, *categories, *numeric])
    return next(((first, other) for other in others if can_plot((first, other), dataset)), (first,))


@cache_latest
def typical_case(dataset: LabelledData) -> tuple[float, ...]:
    """Return the median of each numeric feature, and the commonest level of each category.

    A median is rounded to about a thousandth of its feature's range.
    """
    if not len(dataset):
        return (0.0,) * dataset.feature_count
    points = _subsampled(dataset).points
    values: list[float] = []
    for index, column in enumerate(points.X.T):
        if dataset.schema.category(index):
            values.append(int(np.bincount(column.astype(np.intp), points.cases).argmax()))
        else:
            median = np.quantile(column, 0.5, weights=points.cases, method="inverted_cdf")
            spread = float(np.ptp(column))
            values.append(
                round(float(median), 3 - math.floor(math.log10(spread))) if spread else median
            )
    return tuple(map(float, values))


def is_valid_case(case: tuple[float, ...], dataset: LabelledData) -> bool:
    pairs = zip(case, dataset.schema.categories, strict=False)
    has_levels = all(
        not category or value in range(len(category.levels)) for value, category in pairs
    )
    return has_levels and len(case) == dataset.feature_count
