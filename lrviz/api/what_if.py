"""Cross-validation of a penalty, and the bootstrap, from Python."""

from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from lrviz.api.data import Dataset
from lrviz.core.arrays import Floats, Ints
from lrviz.core.caching import cached_property
from lrviz.core.errors import LrvizError, quoted
from lrviz.training.problem import TrainingProblem
from lrviz.training.setting_kinds import check_choice, check_whole_number
from lrviz.training.settings import OFFERED, Settings
from lrviz.training.what_if import penalty_path as paths
from lrviz.training.what_if.penalty_path import DEFAULT_FOLDS
from lrviz.training.what_if.refitting import FIT_SETTINGS, problem_of
from lrviz.training.what_if.resampling import DEFAULT_RESAMPLES, draws, resampled


def _problem(function: str, data: Dataset, seed: int, options: dict[str, Any]) -> TrainingProblem:
    if not isinstance(data, Dataset):
        raise LrvizError(f"{function} needs an lrviz.Dataset(X, y), not {type(data).__name__}.")
    if unknown := options.keys() - OFFERED.keys():
        raise TypeError(f"{function}() got an unexpected keyword argument {min(unknown)!r}")
    if unused := options.keys() - FIT_SETTINGS:
        raise LrvizError(f"{function} finds exact fits, on which {min(unused)} has no effect.")
    settings = Settings(seed=seed, **options)
    settings.check_reference_levels(data._dataset)
    settings.check(data._dataset)
    return problem_of(data._dataset, settings)


def folds_from(folds: object, point_count: int) -> int | Ints:
    if folds is None or np.isscalar(folds):
        check_whole_number(
            "number of folds", DEFAULT_FOLDS if folds is None else folds, 2, paths.MAX_FOLDS
        )
        return cast(int, folds or DEFAULT_FOLDS)
    numbers = np.array(folds, object)
    numbers = np.array(numbers.tolist()) if all(map(np.isscalar, numbers.flat)) else numbers
    is_whole = numbers.dtype.kind in "iu" or (numbers.dtype.kind == "f" and not (numbers % 1).any())
    if numbers.shape != (point_count,) or not is_whole:
        raise LrvizError(
            f"folds must be their number, or a whole number for each of the {point_count:,} "
            f"points, not {quoted(folds)}."
        )
    return numbers.astype(np.intp)


class PenaltyPath:
    """The result of `penalty_path`. Each array has an entry for each of the `strengths`.

    The losses are log losses with no penalty. `weights` is (strengths, rows, terms) and `bias` is
    (strengths, rows), in the units of the data. `best` has the lowest `validation_loss`.
    """

    def __init__(self, path: paths.PathFits) -> None:
        parameters = path.model.feature_map.to_user_units(path.parameters)
        self.weights, self.bias = parameters[..., :-1], parameters[..., -1]
        self.strengths, self.best = path.strengths, path.best
        self.train_loss, self.validation_loss = path.train_loss, path.validation_loss
        self._name = path.penalty

    def __repr__(self) -> str:
        return f"<PenaltyPath: {len(self.strengths)} strengths, best {self._name} = {self.best:g}>"


def penalty_path(
    data: Dataset,
    penalty: str = "l2",
    *,
    strengths: ArrayLike | None = None,
    folds: int | ArrayLike = DEFAULT_FOLDS,
    seed: int = 0,
    **training_options: Any,
) -> PenaltyPath:
    """Fit a range of strengths of "l2" or "l1", and cross-validate each on the training set.

    `folds` is their number, or each point's fold number.
    """
    check_choice("penalty", penalty, paths.STRENGTHS)
    if penalty in training_options:
        raise LrvizError(f"The path sets {penalty} itself. To choose its values, give strengths.")
    problem = _problem("penalty_path", data, seed, training_options)
    try:
        values = None if strengths is None else np.array(strengths, float).ravel()
    except (TypeError, ValueError, OverflowError):
        raise LrvizError(f"strengths must be numbers, not {quoted(strengths)}.") from None
    kind: paths.Penalty = "l1" if penalty == "l1" else "l2"
    return PenaltyPath(paths.penalty_path(problem, kind, folds_from(folds, len(data)), values))


class Resamples:
    """The result of `resample`.

    `weights` is (count, rows, terms) and `bias` is (count, rows), in the units of the data. They
    are NaN for a resample that has no fit, because it is separable or lacks a class.
    """

    def __init__(self, problem: TrainingProblem, parameters: Floats) -> None:
        parameters = problem.feature_map.to_user_units(parameters)
        self.weights, self.bias = parameters[..., :-1], parameters[..., -1]
        self._problem = problem

    @cached_property
    def counts(self) -> Ints:
        """How often each point was drawn, (count, m). Points of the test set never are."""
        problem, count = self._problem, len(self.bias)
        counts = np.zeros((count, len(problem.dataset)), np.intp)
        drawn = draws(problem.training, count, problem.settings.seed)
        counts[:, problem.training_rows] = np.concatenate(list(drawn))
        return counts

    def __repr__(self) -> str:
        failures = np.isnan(self.bias[:, 0]).sum()
        return f"<Resamples: {len(self.bias):,}, of which {failures:,} have no fit>"


def resample(
    data: Dataset, count: int = DEFAULT_RESAMPLES, seed: int = 0, **training_options: Any
) -> Resamples:
    """Find the exact fits of `count` resamples of the training set, drawn with replacement."""
    problem = _problem("resample", data, seed, training_options)
    return Resamples(problem, resampled(problem, count).parameters)
