"""What is wrong with a run, in one sentence."""

from dataclasses import dataclass

import numpy as np

from lrviz.core.errors import MAX_STEPS
from lrviz.training.curve import Curve
from lrviz.training.run import Run

TWO_CLASSES_NEEDED = "Training needs points of at least two classes."
RECENT_ROWS = 16
HOPELESS_LOSS = 1e6
# Points that are still being placed are often separable, which is no news yet.
STEPS_BEFORE_SEPARATION = 100
SEPARATIONS = {
    "complete": "The classes are completely separable",
    "partial": "The classes are partly separable (some points can be fitted ever more surely, "
    "at no cost to the rest)",
}


@dataclass(frozen=True)
class Diagnosis:
    code: str
    message: str

    @property
    def is_problem(self) -> bool:
        """Others are only news."""
        return self.code not in ("separable", "converged")


def diagnose(run: Run, curve: Curve) -> Diagnosis | None:
    match run.obstacle:
        case "needs-two-classes":
            return Diagnosis("needs-two-classes", TWO_CLASSES_NEEDED)
        case "step-limit":
            return Diagnosis("step-limit", f"The run has reached the limit of {MAX_STEPS:,} steps.")
        case "diverged":
            return Diagnosis("diverged", _why_diverged(run))
    if _overshoots(run, curve):
        return Diagnosis(
            "learning-rate-high",
            f"The loss has gone up: at learning rate {run.stage.settings.learning_rate:g} the "
            "steps overshoot the minimum. Lower the rate.",
        )
    if len(curve.losses) and curve.losses[-1] > HOPELESS_LOSS and not run.is_rewound:
        return Diagnosis(
            "weights-huge",
            "The weights are far too large for descent to bring back soon. "
            "Press Reset, or go back along the timeline.",
        )
    steps_since_edit = run.state.step - run.segments[run.stage.index].start.step
    if run.has_arrived:
        exact = "This is the exact fit: the gradient is 0, and no weights have a lower loss."
        return separability(run) or Diagnosis("converged", exact)
    return separability(run) if steps_since_edit >= STEPS_BEFORE_SEPARATION else None


def separability(run: Run) -> Diagnosis | None:
    if run.stage.separation is None:
        return None
    return Diagnosis(
        "separable",
        f"{SEPARATIONS[run.stage.separation]}, so no finite optimum exists: the weights grow for "
        "as long as training goes on. An L2 penalty gives one.",
    )


def _why_diverged(run: Run) -> str:
    rate, l2 = run.stage.settings.learning_rate, run.stage.settings.l2
    if rate * l2 > 2:
        cause = f"rate × L2 penalty = {rate * l2:g} is above 2, so each step enlarges the weights"
    else:
        cause = f"at learning rate {rate:g} the next step would overflow"
    return (
        f"Diverged, and stopped on the last finite weights at step {run.last_step:,}: {cause}. "
        "Lower the learning rate, and reset the weights."
    )


def _overshoots(run: Run, curve: Curve) -> bool:
    """Whether batch descent has lately gone uphill, which it never does at a small enough rate."""
    if run.stage.settings.points_per_step is not None or run.stage.settings.is_exact:
        return False
    first = int(np.searchsorted(curve.steps, run.segments[run.stage.index].start.step))
    last = int(np.searchsorted(curve.steps, run.state.step, side="right"))
    recent = slice(max(first, last - RECENT_ROWS), last)
    losses, high = curve.losses[recent], curve.high[recent]
    # `high` catches a swing that falls between two kept steps.
    later = np.maximum(losses[1:], high[:-1])
    return bool((later > losses[:-1] * (1 + 1e-9) + 1e-12).any())
