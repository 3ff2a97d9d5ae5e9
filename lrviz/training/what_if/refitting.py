"""What the fits beside a run have in common. They depend on its settings, but not on its steps."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.data.dataset import LabelledData
from lrviz.core.errors import LrvizError
from lrviz.core.model import LinearModel
from lrviz.core.scaling import FeatureMap
from lrviz.training.analysis.run_checks import TWO_CLASSES_NEEDED
from lrviz.training.problem import TrainingProblem
from lrviz.training.settings import BALANCED, SETTINGS, Settings

# The settings on which the best weights depend. The seed and the split choose the test set.
FIT_SETTINGS = {"model", "seed", "split", *(k for k, each in SETTINGS.items() if each.changes_fit)}


@lru_cache(maxsize=8)
def fit_settings(settings: Settings) -> Settings:
    """Return the settings with defaults for those on which the best weights do not depend."""
    names = SETTINGS.keys() - FIT_SETTINGS
    return replace(settings, **{name: getattr(Settings, name) for name in names})


def problem_of(
    dataset: LabelledData, settings: Settings, feature_map: FeatureMap | None = None
) -> TrainingProblem:
    """`feature_map` is that of a run, which keeps its scaling when points are edited."""
    problem = TrainingProblem.of(0, dataset, settings, feature_map or settings.feature_map(dataset))
    if not problem.training.is_trainable:
        raise LrvizError(TWO_CLASSES_NEEDED)
    return problem


def check_exact(problem: TrainingProblem, method: str) -> None:
    if not problem.objective.loss.is_cross_entropy:
        raise LrvizError(f"{method} needs cross-entropy, because it uses exact fits.")
    if problem.empty_classes:
        raise LrvizError(f"{method} needs training points in every class.")


def rebalanced(problem: TrainingProblem, cases: Floats) -> Floats:
    """Weight other numbers of cases, (S, m), so that balanced classes stay balanced."""
    if problem.settings.class_weight != BALANCED:
        return cases
    training = problem.training
    totals = cases @ np.eye(len(training.slots))[training.labels]
    return cases * (training.class_counts / np.maximum(totals, 1))[:, training.labels]


def model_of(problem: TrainingProblem, parameters: Floats) -> LinearModel:
    dataset = problem.dataset
    names = dataset.classes, dataset.feature_names, dataset.given_labels
    return LinearModel(problem.objective.family, parameters, problem.feature_map, *names)
