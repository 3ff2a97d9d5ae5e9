"""What the fits beside a run have in common. They depend on its settings, but not on its steps."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.data.dataset import LabelledData
from lrviz.core.errors import LrvizError
from lrviz.core.model import LinearModel
from lrviz.training.analysis.run_checks import TWO_CLASSES_NEEDED
from lrviz.training.problem import TrainingProblem
from lrviz.training.settings import BALANCED, SETTINGS, Settings


@lru_cache(maxsize=8)
def fit_settings(settings: Settings) -> Settings:
    """Return the settings with defaults for those on which the best weights do not depend."""
    kept = "model", "seed", "split"
    names = (name for name, each in SETTINGS.items() if not (each.changes_fit or name in kept))
    return replace(settings, **{name: getattr(Settings, name) for name in names})


def problem_of(dataset: LabelledData, settings: Settings) -> TrainingProblem:
    problem = TrainingProblem.of(0, dataset, settings, settings.feature_map(dataset))
    if not problem.training.is_trainable:
        raise LrvizError(TWO_CLASSES_NEEDED)
    return problem


def check_exact(problem: TrainingProblem, subject: str) -> None:
    if not problem.objective.loss.is_cross_entropy:
        raise LrvizError(f"{subject} exact fits, which need cross-entropy.")
    if problem.empty_classes:
        raise LrvizError(f"{subject} training points in every class.")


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
