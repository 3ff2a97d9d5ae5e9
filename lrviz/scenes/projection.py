"""The mapping between feature space and the two axes of the data panel.

Drawing code works in the plot's own coordinates. It is given points and a model that have only
the plotted features, and so it need not know how many features the data has.
"""

from dataclasses import dataclass, replace

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.caching import cache_latest
from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.schema import NUMERIC
from lrviz.core.model import LinearModel
from lrviz.core.scaling import FeatureMap


@dataclass(frozen=True)
class Projection:
    """A slice through feature space, along one or two of the features.

    `axes` has the indices of the features on the x axis and, if there is one, the y axis.
    `fixed_values` has a value for every feature. Those on no axis are fixed at it.
    """

    axes: tuple[int, ...]
    fixed_values: tuple[float, ...]

    @staticmethod
    def of_first_features(feature_count: int) -> "Projection":
        return Projection((0, 1)[:feature_count], (0.0,) * feature_count)

    @property
    def has_two_axes(self) -> bool:
        """Whether the y axis shows a feature. Otherwise it shows the probability."""
        return len(self.axes) == 2

    @property
    def is_identity(self) -> bool:
        return self.axes == tuple(range(len(self.fixed_values)))

    def to_plot(self, X: Floats) -> Floats:
        """Return the plotted features: (..., n) → (..., axes)."""
        return X[..., self.axes]

    def to_features(self, positions: Floats, fixed_values: Floats | None = None) -> Floats:
        """Return the features at positions in the plot: (..., 2) → (..., n).

        To move a point, pass its features as `fixed_values`, so that the others stay the same.
        """
        X = np.empty((*positions.shape[:-1], len(self.fixed_values)))
        X[...] = self.fixed_values if fixed_values is None else fixed_values
        X[..., self.axes] = positions[..., : len(self.axes)]
        return X

    def points(self, dataset: LabelledData) -> LabelledData:
        """Return the same points with only the plotted features."""
        return dataset if self.is_identity else _projected_points(dataset, self)

    def model(self, model: LinearModel) -> LinearModel:
        """Return the model on this slice, as a function of only the plotted features."""
        if self.is_identity and model.feature_map.schema.is_polynomial:
            return model
        full, axes = model.feature_map, list(self.axes)
        powers = [tuple(term[axis] for axis in axes) for term in full.terms]
        degree = max(map(sum, powers))
        plotted = FeatureMap(full.centre[axes], full.scale[axes], full.active, degree)
        # On the slice, each term is a constant times a term of the plotted features. The constant
        # is the term's value where the plotted features are 1 after scaling.
        point = np.array(self.fixed_values, dtype=float)
        point[axes] = plotted.centre + plotted.scale
        constants = full.inputs(point[None])[:-1, 0]
        terms = [*plotted.terms, (0,) * len(axes)]
        parameters = np.zeros((len(model.parameters), len(terms)))
        parameters[:, -1] = model.parameters[:, -1]
        for term, weights in zip(powers, (model.parameters[:, :-1] * constants).T, strict=True):
            parameters[:, terms.index(term)] += weights
        names = tuple(model.feature_names[axis] for axis in axes)
        return replace(model, parameters=parameters, feature_map=plotted, feature_names=names)


@cache_latest
def _projected_points(dataset: LabelledData, projection: Projection) -> LabelledData:
    points = replace(dataset.points, X=np.ascontiguousarray(projection.to_plot(dataset.X)))
    names = tuple(dataset.feature_names[axis] for axis in projection.axes)
    return replace(dataset, points=points, feature_names=names, schema=NUMERIC)
