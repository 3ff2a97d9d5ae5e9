"""The fits that can be drawn over the data panel, by name."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lrviz.core import classifiers
from lrviz.core.accelerators.threads import one_blas_thread
from lrviz.core.arrays import Floats, Ints
from lrviz.core.caching import cache_latest
from lrviz.core.checks.design import Design
from lrviz.core.checks.separation import find_separation
from lrviz.core.data.dataset import LabelledData
from lrviz.core.errors import LrvizError
from lrviz.core.families import BINARY
from lrviz.core.locale import N_
from lrviz.core.model import LinearModel
from lrviz.core.progress import Progress, no_progress, part_of
from lrviz.core.scaling import FeatureMap
from lrviz.core.solver.hessian import COLLINEAR
from lrviz.training.problem import TrainingProblem
from lrviz.training.settings import Settings
from lrviz.training.what_if.refitting import model_of, problem_of
from lrviz.training.what_if.resampling import ResampledFits, resampled

SVM_C = 1.0
# A point whose margin exceeds 1 by less than this is on the margin.
ON_MARGIN = 1e-5
# The perceptron is stopped after this many epochs, or if it can separate the classes, after about
# this many points.
PERCEPTRON_EPOCHS, MAX_PERCEPTRON_POINTS = 10, 1_000_000


class Reference(NamedTuple):
    """Another classifier's line. `support` has ids of points.

    `remark` is for its legend. It is not translated yet, and may have a place for `epoch`.
    """

    model: LinearModel
    remark: str = ""
    support: Ints | None = None
    epoch: int = 0


class OverlayKind(NamedTuple):
    """`title` is for the menu, and `label` for the line."""

    title: str
    label: str
    fit: Callable[[TrainingProblem, Progress], ResampledFits | Reference]


# A fit, or else a sentence that says why there is none.
Overlay = ResampledFits | Reference | str


def _two_classes(problem: TrainingProblem, subject: str) -> tuple[Floats, Floats, Floats]:
    """Return the arguments of `core.classifiers`."""
    training = problem.training
    if len(training.slots) != 2:
        raise LrvizError(f"{subject} is drawn only for two classes.")
    return problem.objective.inputs, 2.0 * training.labels - 1, training.points.cases.astype(float)


def _line(problem: TrainingProblem, parameters: Floats) -> LinearModel:
    return replace(model_of(problem, parameters[None]), family=BINARY)


def _svm(problem: TrainingProblem, _progress: Progress) -> Reference:
    x, s, cases = _two_classes(problem, "The SVM")
    parameters = classifiers.svm(x, s, cases, SVM_C)
    support = problem.training.points.ids[s * (parameters @ x) <= 1 + ON_MARGIN]
    return Reference(_line(problem, parameters), f"C = {SVM_C:g}", support)


def _perceptron(problem: TrainingProblem, _progress: Progress) -> Reference:
    x, s, _ = _two_classes(problem, "The perceptron")
    epochs = min(PERCEPTRON_EPOCHS, most := max(MAX_PERCEPTRON_POINTS // len(s), 1))
    parameters, has_stopped = classifiers.perceptron(x, s, epochs)
    if has_stopped:
        return Reference(_line(problem, parameters), N_("has stopped"))
    if find_separation(BINARY, Design(x, COLLINEAR), problem.training.labels) != "complete":
        remark = N_("never stops; epoch {epoch:,}")
        return Reference(_line(problem, parameters), remark, epoch=epochs)
    parameters, has_stopped = classifiers.perceptron(x, s, most)
    remark = N_("has stopped") if has_stopped else N_("not stopped yet; epoch {epoch:,}")
    return Reference(_line(problem, parameters), remark, epoch=most)


def _lda(problem: TrainingProblem, _progress: Progress) -> Reference:
    x, s, cases = _two_classes(problem, "LDA")
    varies = [np.ptp(x[:, rows], axis=1) > 0 for rows in (s < 0, s > 0, slice(None))]
    if (varies[2] & ~varies[0] & ~varies[1]).any():
        raise LrvizError("LDA has no line, because a feature is constant within each class.")
    return Reference(_line(problem, classifiers.lda(x, s, cases)))


OVERLAYS = {
    "resamples": OverlayKind(
        "Fits of 100 resamples",
        N_("resamples"),
        lambda problem, progress: resampled(problem, progress=progress),
    ),
    "svm": OverlayKind("Support vector machine (SVM)", "SVM", _svm),
    "perceptron": OverlayKind("Perceptron", N_("perceptron"), _perceptron),
    "lda": OverlayKind("Linear discriminant analysis (LDA)", "LDA", _lda),
}


def overlays_among(names: Collection[object]) -> tuple[str, ...]:
    """Return those of the names that are overlays, each once, in the order of drawing."""
    return tuple(name for name in OVERLAYS if name in names)


@cache_latest
def _known(
    dataset: LabelledData, settings: Settings, feature_map: FeatureMap
) -> dict[str, Overlay]:
    return {}


@one_blas_thread
def overlays_for(
    dataset: LabelledData,
    settings: Settings,
    feature_map: FeatureMap,
    names: tuple[str, ...],
    progress: Progress = no_progress,
) -> dict[str, Overlay]:
    """Return those overlays, which are kept with the data. `settings` come from `fit_settings`."""
    known, problem = _known(dataset, settings, feature_map), None
    for index, name in enumerate(missing := [name for name in names if name not in known]):
        try:
            problem = problem or problem_of(dataset, settings, feature_map)
            share = part_of(progress, index / len(missing), (index + 1) / len(missing))
            with np.errstate(all="ignore"):
                known[name] = OVERLAYS[name].fit(problem, share)
        except LrvizError as error:
            known[name] = str(error)
    return {name: known[name] for name in names}
