"""Exact fits along a range of penalties, and the choice among them by cross-validation."""

import math
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

import numpy as np

from lrviz.core.accelerators.objective import BlockedObjective
from lrviz.core.accelerators.threads import one_blas_thread
from lrviz.core.arrays import Floats, Ints, ReadOnlyArrays
from lrviz.core.caching import cache_latest
from lrviz.core.data.dataset import LabelledData
from lrviz.core.errors import MAX_PENALTY, LrvizError
from lrviz.core.exact_fit import solve_stack
from lrviz.core.model import LinearModel
from lrviz.core.progress import Progress, no_progress, part_of, with_progress
from lrviz.core.rng import random_fractions
from lrviz.core.scaling import Summary
from lrviz.core.solver.directions import FEW_PARAMETERS
from lrviz.core.solver.stack import ProblemStack
from lrviz.training.problem import TrainingProblem
from lrviz.training.setting_kinds import check_whole_number
from lrviz.training.settings import Settings, case_ids
from lrviz.training.what_if.refitting import (
    check_exact,
    fit_settings,
    model_of,
    problem_of,
    rebalanced,
)

Penalty = Literal["l1", "l2"]
Owner = TypeVar("Owner", Settings, BlockedObjective)
DEFAULT_FOLDS, MAX_FOLDS = 5, 100
MAX_STRENGTHS = 1000
# Thirty round numbers, evenly spaced on a logarithmic scale. They do not depend on the data, so
# the axis stays put while points are edited.
STRENGTHS: dict[Penalty, tuple[float, ...]] = {
    "l2": tuple(float(f"{10 ** (power / 5):.2g}") for power in range(-24, 6)),
    "l1": tuple(float(f"{10 ** (power / 6):.2g}") for power in range(-29, 1)),
}
# The folds are solved as one stack if together they have at most this many inputs.
MAX_STACKED_INPUTS = 3_000_000


@dataclass(frozen=True, eq=False)
class PathFits(ReadOnlyArrays):
    """For each strength: the parameters (R, T), and two log losses that leave out the penalty.

    `validation_loss` is the mean over the folds, each predicted by a fit without it. `model` has
    the feature map and the family, and no parameters of its own.
    """

    penalty: Penalty
    strengths: Floats
    parameters: Floats
    train_loss: Floats
    validation_loss: Floats
    fold_count: int
    model: LinearModel

    @property
    def best(self) -> float:
        """The strength with the lowest validation loss. A tie goes to the stronger penalty."""
        losses = self.validation_loss
        return float(self.strengths[losses <= losses.min() * (1 + 1e-12)].max())

    def applied_to(self, settings: Settings) -> Settings:
        return _with_strength(settings, self.penalty, self.best)


def _with_strength(owner: Owner, penalty: Penalty, strength: float) -> Owner:
    return replace(owner, l1=strength) if penalty == "l1" else replace(owner, l2=strength)


def dealt_folds(training: LabelledData, count: int, seed: int) -> Ints:
    """Return how many of each point's cases are in each fold, (count, m).

    The cases of each class are shuffled, and dealt to the folds in turn.
    """
    check_whole_number("number of folds", count, 2, MAX_FOLDS)
    if (fewest := int(training.class_counts.min())) < count:
        name = training.classes[int(training.class_counts.argmin())][:40]
        advice = f"Use at most {fewest} folds, or add" if fewest > 1 else "Add"
        raise LrvizError(
            f"{count} folds need {count} training cases of every class, and “{name}” has "
            f"{fewest}. {advice} more cases."
        )
    keys = random_fractions(
        seed, case_ids(training.points, "Cross-validation", "Give the penalty as a number.")
    )
    points = np.repeat(np.arange(len(training)), training.points.cases.astype(np.intp))
    order = points[np.lexsort((keys, training.labels[points]))]
    cells = np.arange(len(order)) % count * len(training) + order
    return np.bincount(cells, minlength=count * len(training)).reshape(count, -1)


def given_folds(problem: TrainingProblem, numbers: Ints) -> Ints:
    """Return the same from the fold number of each point, including those held out."""
    training = problem.training
    distinct, own = np.unique(numbers[problem.training_rows], return_inverse=True)
    check_whole_number("number of folds", len(distinct), 2, MAX_FOLDS)
    folds = (np.arange(len(distinct))[:, None] == own) * training.points.cases
    for number, fold in zip(distinct.tolist(), folds, strict=True):
        rest = training.class_counts - np.bincount(training.labels, fold, len(training.slots))
        if not rest.all():
            name = training.classes[int(rest.argmin())][:40]
            raise LrvizError(
                f"Fold {number} has every case of “{name}”, so nothing is left to learn it from."
            )
    return folds


def _own_inputs(problem: TrainingProblem, cases: Ints) -> Floats:
    """Return the inputs of all training points, with any scaling fitted to these cases alone."""
    if not problem.feature_map.active:
        return problem.objective.inputs
    training, used = problem.training, np.flatnonzero(cases)
    summary = Summary.of(training.X[used], cases[used])
    return problem.settings.scaled_by(summary, training.schema).inputs(training.X)


def _log_losses(problem: TrainingProblem, inputs: Floats, path: Floats, cases: Ints) -> Floats:
    """Return the log loss of these cases, with any class weights, for each of `path`."""
    used = np.flatnonzero(cases)
    x, own = inputs.take(used, axis=1), (problem.training.labels[used], np.arange(len(used)))
    logs = problem.objective.family.log_probabilities
    weights = cases[used] * (
        1.0 if problem.class_weights is None else problem.class_weights[own[0]]
    )
    return np.array([-logs(each @ x)[own] @ weights for each in path]) / weights.sum()


def _followed(
    stack: ProblemStack, penalty: Penalty, strengths: Floats, start: Floats, progress: Progress
) -> Floats:
    """Solve for each strength, the strongest first. Return (strengths, S, R, T)."""
    found: list[Floats] = []
    logs = np.log(strengths)
    for index in with_progress(range(len(strengths)), progress):
        guess = found[-1] if found else start
        if index > 1:
            # The weights go on as they went, but L1 stops them at 0.
            ratio = min((logs[index] - logs[index - 1]) / (logs[index - 1] - logs[index - 2]), 1.5)
            ahead = guess + ratio * (guess - found[-2])
            guess = np.where(ahead * guess > 0, ahead, guess)
        objective = _with_strength(stack.objective, penalty, float(strengths[index]))
        fits = solve_stack(replace(stack, objective=objective), guess)
        if not fits.has_optimum.all():
            raise LrvizError(
                f"No exact fit was found with a penalty of {strengths[index]:g}. Standardise the "
                "features, or look for a value far from all the others."
            )
        found.append(fits.parameters)
    return np.array(found)


@one_blas_thread
def penalty_path(
    problem: TrainingProblem,
    penalty: Penalty,
    folds: int | Ints = DEFAULT_FOLDS,
    strengths: Floats | None = None,
    progress: Progress = no_progress,
) -> PathFits:
    """`folds` is their number, or each point's fold. The other penalty stays as it is set."""
    check_exact(problem, "Cross-validation")
    training, objective = problem.training, problem.objective
    strengths = np.array(STRENGTHS[penalty]) if strengths is None else strengths
    if not (
        0 < len(strengths) <= MAX_STRENGTHS and ((strengths > 0) & (strengths <= MAX_PENALTY)).all()
    ):
        raise LrvizError(
            f"Give 1 to {MAX_STRENGTHS:,} strengths, each above 0 and at most {MAX_PENALTY:,.0f}."
        )
    if isinstance(folds, np.ndarray):
        left_out = given_folds(problem, folds)
    else:
        left_out = dealt_folds(training, folds, problem.settings.seed)
    # The first problem has all the training cases, and each other lacks one fold.
    everything = training.points.cases
    used, scored = np.vstack([everything, everything - left_out]), [everything, *left_out]
    distinct, order = np.unique(-strengths, return_inverse=True)
    shape = problem.settings.shape(problem.dataset)
    is_stacked = math.prod(shape) <= FEW_PARAMETERS
    at_once = max(MAX_STACKED_INPUTS // objective.inputs.size, 1) if is_stacked else 1
    losses, parameters = [], np.empty(0)
    for first in range(0, len(used), at_once):
        cases = used[first : first + at_once]
        inputs = [_own_inputs(problem, each) for each in cases]
        own = np.array(inputs) if problem.feature_map.active else None
        stack = ProblemStack.weighted(objective, rebalanced(problem, cases.astype(float)), own)
        share = part_of(progress, first / len(used), (first + len(cases)) / len(used))
        path = _followed(stack, penalty, -distinct, np.zeros((len(cases), *shape)), share)[order]
        parameters = parameters if first else path[:, 0]
        for index, x in enumerate(inputs):
            losses.append(_log_losses(problem, x, path[:, index], scored[first + index]))
    validation, model = np.mean(losses[1:], axis=0), model_of(problem, np.zeros(shape))
    return PathFits(penalty, strengths, parameters, losses[0], validation, len(left_out), model)


@cache_latest
def path_for(dataset: LabelledData, settings: Settings, penalty: Penalty, folds: int) -> PathFits:
    """Return `cross_validated`, which is kept with the data. `settings` are `path_settings`."""
    return cross_validated(dataset, settings, penalty, folds)


def path_settings(settings: Settings, penalty: Penalty) -> Settings:
    """Return only those settings on which the path depends."""
    return fit_settings(_with_strength(settings, penalty, 0.0))


def cross_validated(
    dataset: LabelledData,
    settings: Settings,
    penalty: Penalty,
    folds: int | Ints,
    progress: Progress = no_progress,
) -> PathFits:
    settings.check(dataset)
    problem = problem_of(dataset, path_settings(settings, penalty))
    return penalty_path(problem, penalty, folds, progress=progress)
