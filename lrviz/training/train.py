"""Training to the end in one call, for Python and the command line."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from lrviz.core.accelerators.threads import one_blas_thread
from lrviz.core.data.dataset import LabelledData
from lrviz.core.errors import MAX_STEPS, LrvizError
from lrviz.core.progress import Progress, no_progress
from lrviz.core.solver.search import GRADIENT_TOLERANCE
from lrviz.training.analysis.run_checks import (
    TWO_CLASSES_NEEDED,
    USUAL_PENALTY,
    centred_origin,
    collinearity,
    empty_class,
    high_rate,
    overfitting,
    separability,
    stalled,
    stop_diagnosis,
)
from lrviz.training.diagnosis import Diagnosis
from lrviz.training.history.run import TrainingRun
from lrviz.training.setting_kinds import check_whole_number
from lrviz.training.settings import SETTINGS, Settings

DEFAULT_STEPS = 10_000
DEFAULT_EPOCHS = 20
# Enough steps to halve the largest allowed initial weights down to a normal size. If a run needs
# more, the cause is rounding error.
DEFAULT_EXACT_STEPS = 600
STATUSES = ("converged", "finished", "diverged")
# The codes of warnings that say that the weights are not the optimum.
SHORTFALLS = ("diverged", "empty-class", "separable", "not-converged")


@dataclass(frozen=True)
class TrainingResult:
    status: str
    warnings: tuple[Diagnosis, ...]

    @property
    def shortfall(self) -> Diagnosis | None:
        """The warning that says why training ended short of the optimum, if it did."""
        return next((each for each in self.warnings if each.code in SHORTFALLS), None)


def with_default_optimizer(settings: Settings, given: Mapping[str, object]) -> Settings:
    """Choose the exact fit if it applies, and the user gave none of the options of descent.

    `given` has the user's settings, steps and epochs. One that is None was not given.
    """
    of_descent = [name for name, setting in SETTINGS.items() if setting.asks_for_descent]
    asks_for_descent = any(given.get(name) is not None for name in (*of_descent, "steps", "epochs"))
    if asks_for_descent or settings.obstacle_to_newton:
        return settings
    return replace(settings, optimizer="exact")


def requested_steps(
    dataset: LabelledData, settings: Settings, steps: int | None, epochs: int | None
) -> int | None:
    """Return the number of steps that the caller asked for, or None for the default."""
    if steps is not None and epochs is not None:
        raise LrvizError("Give a number of steps or of epochs, not both.")
    if epochs is not None:
        check_whole_number("number of epochs", epochs, 0, MAX_STEPS)
        steps = int(epochs) * settings.steps_per_epoch(settings.training_part(dataset).case_count)
    if steps is not None:
        check_whole_number("number of steps", steps, 0, MAX_STEPS)
    return steps


@one_blas_thread
def train_to_end(
    dataset: LabelledData,
    settings: Settings,
    steps: int | None = None,
    epochs: int | None = None,
    progress: Progress = no_progress,
) -> tuple[TrainingRun, TrainingResult]:
    if not dataset.is_trainable:
        raise LrvizError(TWO_CLASSES_NEEDED)
    if not settings.training_part(dataset).is_trainable:
        raise LrvizError(f"{TWO_CLASSES_NEEDED} Hold out fewer of them.")
    settings.check_reference_levels(dataset)
    settings.check(dataset)
    length = requested_steps(dataset, settings, steps, epochs)
    run = TrainingRun(dataset, settings)
    is_flat = False
    if length is None:
        is_flat = _train_until_flat(run, progress)
    else:
        while run.last_step < length and run.advance(length - run.last_step):
            progress(run.last_step / length)
    result = _assess(run, is_flat, aimed_to_converge=length is None)
    run.ended_short = result.shortfall is not None
    return run, result


def assess_stopped(run: TrainingRun) -> TrainingResult:
    """Return the result of a run that the user stopped."""
    run = run.at(run.last_step)
    if not run.problem.training.is_trainable:
        return TrainingResult("finished", ())
    return _assess(run, run.max_abs_gradient <= GRADIENT_TOLERANCE, aimed_to_converge=False)


def _assess(run: TrainingRun, is_flat: bool, aimed_to_converge: bool) -> TrainingResult:
    loss_history = run.loss_history.snapshot()
    if run.stop_reason == "diverged" and (diagnosis := stop_diagnosis(run)):
        return TrainingResult("diverged", (diagnosis,))
    # This comes first, because a minimum that it finds spares the search for separation.
    is_minimum = is_flat and run.problem.checks.is_minimum(run.state.parameters)
    no_minimum = empty_class(run) or _separability(run)
    found = (
        no_minimum,
        stalled(run) if is_flat and not (is_minimum or no_minimum) else None,
        _out_of_steps(run) if aimed_to_converge and not is_flat else None,
        collinearity(run),
        None if is_flat else high_rate(run, loss_history),
        overfitting(run, loss_history),
        centred_origin(run),
    )
    return TrainingResult("converged" if is_minimum else "finished", tuple(filter(None, found)))


def _separability(run: TrainingRun) -> Diagnosis | None:
    """Return the diagnosis with its remedy in words, since a report has no button."""
    if (found := separability(run)) is None:
        return None
    remedy = f"Add a penalty, such as --l2 {USUAL_PENALTY} (l2={USUAL_PENALTY} in Python)."
    return replace(found, message=f"{found.message} {remedy}")


def _out_of_steps(run: TrainingRun) -> Diagnosis:
    settings = run.problem.settings
    if not run.problem.checks.has_minimum:
        remedy = "More steps would not help."
    elif settings.is_second_order:
        remedy = "Standardise the features, or look for a value far from all the others."
    elif settings.obstacle_to_newton:
        remedy = 'Give more steps, or try --optimizer momentum (optimizer="momentum" in Python).'
    else:
        remedy = 'For the optimum, use --optimizer exact (optimizer="exact" in Python).'
    return Diagnosis(
        "not-converged",
        f"Not converged: after {run.last_step:,} steps, the weights are short of the optimum. The "
        f"largest gradient entry is {run.max_abs_gradient:.2g}, and the goal is "
        f"{GRADIENT_TOLERANCE:g}. {remedy}",
    )


def _train_until_flat(run: TrainingRun, progress: Progress) -> bool:
    """Train for up to the default length, and return whether the full gradient vanished.

    The gradient is checked once per epoch.
    """
    settings = run.problem.settings
    per_epoch = run.problem.steps_per_epoch
    limit = DEFAULT_STEPS if settings.points_per_step is None else DEFAULT_EPOCHS * per_epoch
    if settings.is_second_order:
        limit = DEFAULT_EXACT_STEPS
    while True:
        is_flat = run.last_step % per_epoch == 0 and run.max_abs_gradient <= GRADIENT_TOLERANCE
        if is_flat and (run.is_finished or not settings.is_second_order):
            return True
        if run.last_step >= limit or not run.advance(limit - run.last_step):
            return is_flat
        progress(run.last_step / limit)
