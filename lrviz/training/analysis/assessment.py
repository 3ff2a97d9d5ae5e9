"""How well a model classifies: the numbers behind the metrics, ROC and calibration panels."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lrviz.core.accelerators.blocks import blocks
from lrviz.core.arrays import Flags, Floats, Ints, read_only
from lrviz.core.caching import cache_latest, cached_property
from lrviz.core.families import Family
from lrviz.core.links import sigmoid
from lrviz.core.metrics import Calibration, ScoreRanking, calibration, confusion
from lrviz.core.model import LinearModel
from lrviz.training.problem import TrainingProblem

# With fewer cases than this, ten calibration bins would be mostly noise.
MANY_CASES = 200


@dataclass(frozen=True, eq=False)
class Assessment:
    """A model's scores (R, m) on the held-out points, or on all points if none are held out.

    `cases` has the count of each point. Class weights do not apply to any metric.
    """

    family: Family
    class_count: int
    scores: Floats
    labels: Ints
    cases: Ints
    is_held_out: bool

    @cached_property
    def case_count(self) -> int:
        return int(self.cases.sum())

    @property
    def bin_count(self) -> int:
        return 10 if self.case_count >= MANY_CASES else 5

    @cached_property
    def ranked_classes(self) -> list[int]:
        """The classes that have a ranking, which are those with some of the points but not all."""
        present = np.flatnonzero(np.bincount(self.labels)).tolist()
        return present if len(present) > 1 else []

    def _map_scores(self, of_scores: Callable[[Floats], NDArray[Any]]) -> NDArray[Any]:
        parts = blocks(len(self.labels), len(self.scores))
        return np.concatenate([of_scores(self.scores[:, part]) for part in parts])

    @cache_latest
    def confusion(self, cut: float) -> Ints:
        """Return the confusion matrix. A binary model predicts positive where z ≥ cut."""
        predicted = self._map_scores(lambda z: self.family.predict(z - cut))
        return read_only(confusion(self.labels, predicted, self.class_count, self.cases))

    def _against_rest(self, class_index: int) -> tuple[Floats, Flags]:
        log_odds = self._map_scores(lambda z: self.family.log_odds(z, class_index))
        return log_odds, self.labels == class_index

    @cached_property
    def _rankings(self) -> dict[int, ScoreRanking]:
        return {}

    def ranking(self, class_index: int) -> ScoreRanking | None:
        """Rank the points by a class's log-odds. Return None if it has all the cases or none."""
        if class_index not in self.ranked_classes:
            return None
        if class_index not in self._rankings:
            log_odds, is_positive = self._against_rest(class_index)
            self._rankings[class_index] = ScoreRanking.of(log_odds, is_positive, self.cases)
        return self._rankings[class_index]

    @cache_latest
    def calibration(self, class_index: int) -> Calibration:
        log_odds, is_positive = self._against_rest(class_index)
        return calibration(sigmoid(log_odds), is_positive, self.bin_count, self.cases)


@cache_latest
def assessment_of(model: LinearModel, problem: TrainingProblem) -> Assessment:
    """Score the cases to evaluate. The result is reused while the threshold is dragged."""
    is_held_out = problem.held_out_size > 0
    cases = problem.held_out_cases if is_held_out else problem.training_cases
    rows = np.flatnonzero(cases) if is_held_out else slice(None)
    scores, dataset = model.parameters @ problem.inputs[:, rows], problem.dataset
    return Assessment(
        model.family, len(dataset.slots), scores, dataset.labels[rows], cases[rows], is_held_out
    )
