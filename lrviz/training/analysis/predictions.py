"""A model's predictions and metrics. Values for each point are computed only on request."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lrviz.core.accelerators.blocks import blocks
from lrviz.core.arrays import Flags, Floats, Ints, ReadOnlyArrays, read_only
from lrviz.core.caching import cache_latest
from lrviz.core.data.dataset import LabelledData
from lrviz.core.model import LinearModel
from lrviz.training.evaluation import ErrorCounts, FitMetrics
from lrviz.training.problem import TrainingProblem


@dataclass(frozen=True, eq=False)
class Predictions:
    """A model's predictions for some points. A binary model predicts positive where z ≥ `cut`."""

    model: LinearModel
    cut: float
    dataset: LabelledData
    inputs: Floats

    def _map_scores(self, of_scores: Callable[[Floats], NDArray[Any]]) -> NDArray[Any]:
        parameters = self.model.parameters
        parts = blocks(len(self.dataset), len(parameters))
        return np.concatenate([of_scores(parameters @ self.inputs[:, part]) for part in parts])

    @property
    def scores(self) -> Floats:
        return self.model.parameters @ self.inputs

    @property
    def predicted(self) -> Ints:
        return self._map_scores(lambda z: self.model.family.predict(z - self.cut))

    @property
    def wrong(self) -> Flags:
        return self.predicted != self.dataset.labels

    def log_odds(self, class_index: int) -> Floats:
        return self._map_scores(lambda z: self.model.family.log_odds(z, class_index))


@dataclass(frozen=True, eq=False)
class Fit(ReadOnlyArrays):
    """A model at one step, with its training problem and its metrics.

    `batch` has the points that the next step uses, or is None for all training points. Only in the
    window can a fit have `is_sampled` set, or `metrics` from an earlier step. The checks for a
    minimum use `settled`, which is `metrics`, or there those of a step with nearly the same scores.
    """

    model: LinearModel
    problem: TrainingProblem
    metrics: FitMetrics
    settled: FitMetrics
    batch: Ints | None
    initial_weights_loss: float | None
    is_sampled: bool = False
    cut: float = 0.0

    @property
    def loss(self) -> float:
        return self.metrics.losses.objective

    @property
    def gradient(self) -> Floats:
        return self.metrics.losses.gradient

    @property
    def held_out_loss(self) -> float | None:
        return self.metrics.losses.held_out

    @property
    def log_loss(self) -> float:
        return self.metrics.losses.log_loss

    @property
    def error_counts(self) -> ErrorCounts:
        return self.metrics.error_counts_at(self.cut) if self.cut else self.metrics.error_counts

    @property
    def all_points(self) -> Predictions:
        """The predictions for all points, including those held out."""
        return Predictions(self.model, self.cut, self.problem.dataset, self.problem.inputs)

    @property
    def plotted_points(self) -> Predictions:
        """The predictions for the points that plots draw individually."""
        if not self.is_sampled:
            return self.all_points
        sample = self.problem.sample
        return Predictions(self.model, self.cut, sample.dataset, sample.inputs)

    def scores_of(self, points: Ints | list[int]) -> Floats:
        return self.model.parameters @ self.problem.inputs.take(points, axis=1)


@cache_latest
def misclassified_ids(fit: Fit) -> Ints:
    """Return the ids of the misclassified points among those that plots draw individually."""
    plotted = fit.plotted_points
    return read_only(plotted.dataset.points.ids[plotted.wrong])
