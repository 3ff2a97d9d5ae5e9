"""A linear classifier at one moment of its training."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from lrviz.core.arrays import Floats, Ints, ReadOnlyArrays
from lrviz.core.caching import cached_property
from lrviz.core.families import BINARY, Family
from lrviz.core.links import logit
from lrviz.core.rng import random_parameters
from lrviz.core.scaling import FeatureMap

GRID_SIDE = 9
SCATTERED_POINTS = 1000
SCORE_TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class TrainingInfo(ReadOnlyArrays):
    """The facts about a model's training that exports need.

    `extent` is the least and the greatest of each feature, (2, n). `note` lists for the reader
    what makes this differ from a plain fit of the data, such as "L2 penalty 0.01, edited data".
    """

    l1: float
    l2: float
    has_bias: bool
    point_count: int
    extent: Floats
    note: str
    is_balanced: bool = False


@dataclass(frozen=True, eq=False)
class LinearModel(ReadOnlyArrays):
    """A linear classifier. `parameters` are (R, terms + 1), and apply to the mapped features.

    A binary model predicts the positive class where its probability is at least `threshold`.
    """

    family: Family
    parameters: Floats
    feature_map: FeatureMap
    classes: tuple[str, ...]
    feature_names: tuple[str, ...]
    given_labels: Mapping[str, object]
    training: TrainingInfo | None = None
    threshold: float = 0.5

    @property
    def note(self) -> str:
        return self.training.note if self.training else ""

    @property
    def row_names(self) -> list[str]:
        return [self.classes[index] for index in self.family.row_classes(len(self.classes))]

    @property
    def term_names(self) -> list[str]:
        return self.feature_map.schema.term_names(self.feature_names, self.feature_map.degree)

    @cached_property
    def user_parameters(self) -> Floats:
        return self.feature_map.to_user_units(self.parameters)

    def scores(self, X: Floats) -> Floats:
        """Return z = Wx + b, (R, m), for points (m, n) in the user's units."""
        return self.parameters @ self.feature_map.inputs(X)

    def at_threshold(self, threshold: float) -> "LinearModel":
        return replace(self, threshold=threshold) if self.family is BINARY else self

    def predicted(self, z: Floats) -> Ints:
        """Return the index of the predicted class for scores (R, m)."""
        return self.family.predict(z - logit(self.threshold))

    def rescaled(self, feature_map: FeatureMap) -> "LinearModel":
        """Return the same model, apart from rounding, with parameters for another feature map."""
        parameters = self.parameters @ self.feature_map.conversion_to(feature_map)
        return replace(self, parameters=parameters, feature_map=feature_map)

    def in_user_units(self) -> "LinearModel":
        return self.rescaled(self.feature_map.unscaled())

    def grid(self) -> Floats:
        """Return points (m, n) across the training data's range, which is estimated if unknown."""
        centre, spread = self.feature_map.centre, 3 * self.feature_map.scale
        low, high = self.training.extent if self.training else (centre - spread, centre + spread)
        schema = self.feature_map.schema
        if len(centre) <= 2 and not schema.categories:
            return np.array(list(product(*np.linspace(low, high, GRID_SIDE).T)))
        # A full grid of many features would be far too large, so these points are scattered.
        fractions = (random_parameters(0, (SCATTERED_POINTS, len(centre))) + 1) / 2
        points = low + (high - low) * fractions
        for feature, category in enumerate(schema.categories):
            if category:
                points[:, feature] = np.floor(fractions[:, feature] * len(category.levels))
        return points

    def agrees_with(self, other: "LinearModel") -> bool:
        """Whether both give the same scores across the range of the training data."""
        if other.parameters.shape != self.parameters.shape:
            return False
        if len(other.feature_names) != len(self.feature_names):
            return False
        with np.errstate(all="ignore"):
            scores = self.scores(self.grid()), other.scores(self.grid())
        return np.allclose(*scores, rtol=SCORE_TOLERANCE, atol=SCORE_TOLERANCE)
