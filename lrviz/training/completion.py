"""Training to the end in one call, for Python and the command line."""

from dataclasses import dataclass

import numpy as np

from lrviz.core.dataset import Dataset
from lrviz.core.errors import MAX_STEPS, LrvizError
from lrviz.training.diagnoses import TWO_CLASSES_NEEDED, Diagnosis, diagnose
from lrviz.training.run import Run
from lrviz.training.settings import Settings, check_whole_number

GRADIENT_TOLERANCE = 1e-8
DEFAULT_STEPS = 10_000
DEFAULT_EPOCHS = 20


@dataclass(frozen=True, eq=False)
class Outcome:
    """`status` is converged, finished or diverged."""

    run: Run
    status: str
    warnings: tuple[Diagnosis, ...]


def requested_steps(
    dataset: Dataset, settings: Settings, steps: int | None, epochs: int | None
) -> int | None:
    """The exact length asked for, if any."""
    if steps is not None and epochs is not None:
        raise LrvizError("Give a number of steps or of epochs, not both.")
    if epochs is not None:
        check_whole_number("number of epochs", epochs, 0, MAX_STEPS)
        steps = int(epochs) * settings.steps_per_epoch(len(dataset))
    if steps is not None:
        check_whole_number("number of steps", steps, 0, MAX_STEPS)
    return steps


def train_to_end(
    dataset: Dataset, settings: Settings, steps: int | None = None, epochs: int | None = None
) -> Outcome:
    if not dataset.is_trainable:
        raise LrvizError(TWO_CLASSES_NEEDED)
    length = requested_steps(dataset, settings, steps, epochs)
    run = Run(dataset, settings)
    converged = False
    if length is None:
        converged = _train_until_flat(run)
    else:
        while run.last_step < length and run.advance():
            pass

    diagnosis = diagnose(run, run.curve.snapshot())
    if run.obstacle == "diverged" and diagnosis:
        return Outcome(run, "diverged", (diagnosis,))
    if converged:
        return Outcome(run, "converged", ())
    warnings = [diagnosis] if diagnosis and diagnosis.code == "learning-rate-high" else []
    if length is None:
        message = (
            f"Not converged after {run.last_step:,} steps: the largest gradient entry is "
            f"{_steepness(run):.2g}, and the goal is {GRADIENT_TOLERANCE:g}."
        )
        warnings.append(Diagnosis("not-converged", message))
    return Outcome(run, "finished", tuple(warnings))


def _steepness(run: Run) -> float:
    _, gradient = run.stage.objective.value_and_gradient(run.state.parameters)
    return float(np.abs(gradient).max())


def _train_until_flat(run: Run) -> bool:
    """Whether the full gradient, looked at once an epoch, vanished within the default length."""
    settings = run.stage.settings
    per_epoch = settings.steps_per_epoch(len(run.stage.dataset))
    limit = DEFAULT_STEPS if settings.points_per_step is None else DEFAULT_EPOCHS * per_epoch
    while True:
        if run.last_step % per_epoch == 0 and _steepness(run) <= GRADIENT_TOLERANCE:
            return True
        if run.last_step >= limit or not run.advance():
            return False
