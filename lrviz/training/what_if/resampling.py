"""The bootstrap: exact fits of m cases drawn with replacement from the m training cases."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints
from lrviz.core.data.dataset import LabelledData
from lrviz.core.exact_fit import exact_fit, exact_fits
from lrviz.core.mean import outer_sums
from lrviz.core.model import LinearModel
from lrviz.core.progress import Progress, no_progress
from lrviz.training.problem import TrainingProblem
from lrviz.training.setting_kinds import check_whole_number
from lrviz.training.what_if.refitting import check_exact, model_of, rebalanced

DEFAULT_RESAMPLES, MAX_RESAMPLES = 100, 1000
# Resamples are drawn and fitted together until they have about this many points.
POINTS_AT_ONCE = 100_000
# Apart from the streams of the start and of the epochs' orders.
STREAM = 2**32


class ResampledFits(NamedTuple):
    """`parameters` is (count, R, T), with NaN for a resample that has no fit.

    `model` has the feature map and the family, and no parameters of its own.
    """

    model: LinearModel
    parameters: Floats

    @property
    def fitted(self) -> Floats:
        return self.parameters[np.isfinite(self.parameters[:, 0, 0])]


def draws(training: LabelledData, count: int, seed: int) -> Iterator[Ints]:
    """Yield how often each point is drawn, (resamples, m), for a few resamples at a time."""
    # NumPy promises that the methods of RandomState never change.
    random, m = np.random.RandomState(np.random.PCG64([seed, STREAM])), len(training)
    at_once = max(POINTS_AT_ONCE // m, 1)
    for first in range(0, count, at_once):
        size = min(at_once, count - first)
        if training.points.counts is None:
            drawn = random.randint(m, size=(size, m), dtype=np.int64) + m * np.arange(size)[:, None]
            yield np.bincount(drawn.ravel(), minlength=size * m).reshape(size, m)
        else:
            total = training.case_count
            # RandomState counts in a C long, which has 32 bits on Windows and in a browser.
            source = random if total < 2**31 else np.random.default_rng(random.randint(2**31 - 1))
            yield source.multinomial(total, training.points.counts / total, size)


def _is_determined(problem: TrainingProblem, cases: Ints) -> Flags | bool:
    """Whether each resample determines as many weights as all points do.

    One that lacks a level of a category does not, unless a penalty decides for it.
    """
    if problem.settings.is_penalised:
        return True
    x = problem.objective.inputs / np.maximum(problem.objective.largest_inputs, 1e-125)[:, None]
    is_drawn = np.vstack([np.ones(cases.shape[1]), cases > 0])
    ranks = np.linalg.matrix_rank(outer_sums(is_drawn, x), hermitian=True)
    return ranks[1:] >= ranks[0]


def resampled(
    problem: TrainingProblem, count: int = DEFAULT_RESAMPLES, progress: Progress = no_progress
) -> ResampledFits:
    """Every resample keeps the scaling of the whole training set."""
    check_whole_number("number of resamples", count, 1, MAX_RESAMPLES)
    check_exact(problem, "Resampling")
    objective, shape = problem.objective, problem.settings.shape(problem.dataset)
    parameters = np.full((count, *shape), np.nan)
    # If all the points together are separable, so is every resample.
    if (start := exact_fit(objective)) is not None:
        done = 0
        for cases in draws(problem.training, count, problem.settings.seed):
            progress(done / count)
            fits = exact_fits(objective, rebalanced(problem, cases.astype(float)), start)
            has_fit = fits.has_optimum & _is_determined(problem, cases)
            parameters[done : done + len(cases)][has_fit] = fits.parameters[has_fit]
            done += len(cases)
    return ResampledFits(model_of(problem, np.zeros(shape)), parameters)
