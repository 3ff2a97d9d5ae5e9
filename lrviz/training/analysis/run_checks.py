"""Checks that diagnose a run, each with a short message and a suggested remedy."""

from collections.abc import Callable

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.errors import MAX_PENALTY, MAX_STEPS
from lrviz.core.solver.search import GRADIENT_TOLERANCE
from lrviz.training.analysis.covariance import CONVERGED_GRADIENT, covariance_root, is_flat
from lrviz.training.analysis.predictions import Fit
from lrviz.training.diagnosis import PAUSE, Diagnosis, Remedy
from lrviz.training.evaluation import FitMetrics
from lrviz.training.history.loss_history import LossHistory
from lrviz.training.history.run import TrainingRun
from lrviz.training.settings import CENTRE, Settings

TWO_CLASSES_NEEDED = "Training needs points of at least two classes."
RECENT_ROWS = 16
HUGE_LOSS = 1e6
# Points that are still being placed are often separable, so the diagnosis waits this long.
STEPS_BEFORE_DIAGNOSIS = 100
USUAL_PENALTY = 0.01
# A message lists at most this many terms.
MAX_NAMES = 6
SEPARATIONS = {
    "complete": "The classes are completely separable",
    "partial": "Some of the points are separable from the rest (partly separable data)",
}


def stalled(run: TrainingRun) -> Diagnosis:
    cause = (
        "Look for features that are nearly collinear or very small, or for a value far from all "
        "the others."
    )
    if not (loss := run.problem.objective.loss).is_convex:
        subject = loss.noun[0].upper() + loss.noun[1:]
        cause = f"{subject} is flat where the sigmoid saturates, so start from smaller weights."
    message = f"Not converged: the gradient is tiny, but other weights still fit better. {cause}"
    return Diagnosis("not-converged", message)


def stop_diagnosis(run: TrainingRun) -> Diagnosis | None:
    match run.stop_reason:
        case "needs-two-classes":
            return Diagnosis("needs-two-classes", TWO_CLASSES_NEEDED)
        case "step-limit":
            return Diagnosis("step-limit", f"The run has reached the limit of {MAX_STEPS:,} steps.")
        case "diverged":
            return _divergence(run)
    return None


def diagnosis_due(run: TrainingRun) -> bool:
    """Whether the run has trained long enough for the slow checks to be reported."""
    is_long = run.state.step - _segment_start(run) >= STEPS_BEFORE_DIAGNOSIS
    return run.stop_reason is None and (is_long or run.is_finished or _has_arrived(run))


def _has_arrived(run: TrainingRun) -> bool:
    """Whether the gradient of trained weights is flat, if that is known with no further work."""
    if run.problem.is_evaluated_incrementally or not run.state.parameters.any():
        return False
    gradient = run.losses.gradient
    return (
        run.problem.objective.max_abs_gradient(run.state.parameters, gradient) <= CONVERGED_GRADIENT
    )


def diagnose(
    run: TrainingRun, loss_history: LossHistory, fit: Fit, includes_slow_checks: bool
) -> Diagnosis | None:
    checks: list[Callable[[], Diagnosis | None]] = [
        lambda: high_rate(run, loss_history),
        lambda: _huge_weights(fit.metrics),
        lambda: _needs_bias(run),
        lambda: overfitting(run, loss_history),
    ]
    # A class that was just added has no points yet, so the warning waits for more training.
    if includes_slow_checks or run.problem.dataset.class_counts.all():
        checks.append(lambda: empty_class(run))
    if includes_slow_checks:
        covariance_root(fit.settled)  # It is cached, so the GUI thread need not compute it.
        checks += [lambda: separability(run), lambda: collinearity(run)]
        checks += [lambda: _needs_higher_degree(run), lambda: _convergence(run, fit.settled)]
        checks.append(lambda: _bad_scale(run))
    return next(filter(None, (check() for check in checks)), None)


def _segment_start(run: TrainingRun) -> int:
    return run.segments[run.problem.index].start.step


def _rows_since_edit(run: TrainingRun, loss_history: LossHistory) -> slice:
    first = int(np.searchsorted(loss_history.steps, _segment_start(run)))
    return slice(first, int(np.searchsorted(loss_history.steps, run.state.step, side="right")))


def _lower_rate(rate: float, resets: bool = False) -> Remedy:
    rate = float(f"{rate:.1g}")
    verb = "Restart at" if resets else "Use"
    return Remedy(f"{verb} rate {rate:g}", {"learning_rate": rate}, resets)


def _penalise(run: TrainingRun) -> Remedy:
    l2 = min(max(USUAL_PENALTY, 10 * run.problem.settings.l2), MAX_PENALTY)
    return Remedy(f"Use an L2 penalty of {l2:g}", {"l2": l2})


def _divergence(run: TrainingRun) -> Diagnosis:
    rate, l2 = run.problem.settings.learning_rate, run.problem.settings.l2
    if rate * l2 > 2:
        cause = f"rate × L2 penalty = {rate * l2:g} is above 2, so each step enlarges the weights"
    else:
        cause = f"at learning rate {rate:g} the next step would overflow"
    return Diagnosis(
        "diverged",
        f"Diverged, and stopped on the last finite weights at step {run.last_step:,}: {cause}. "
        "Lower the learning rate, and reset the weights.",
        _lower_rate(min(rate / 3, 0.1, 0.5 / max(l2, 1)), resets=True),
    )


def _overshoots(run: TrainingRun, losses: Floats, high: Floats) -> bool:
    settings = run.problem.settings
    if settings.update_rule.is_gradient_descent and settings.points_per_step is None:
        # At a small enough rate the loss never rises. `high` catches a rise between recorded steps.
        later = np.maximum(losses[1:], high[:-1])
        return bool((later > losses[:-1] * (1 + 1e-9) + 1e-12).any())
    # Other optimizers are noisy, so the loss must also stay well above that of zero weights.
    is_unstable = len(losses) == RECENT_ROWS and (np.diff(losses) > 0).mean() > 0.25
    return bool(is_unstable and np.sort(losses)[RECENT_ROWS // 2] > 1.5 * run.problem.null_loss)


def high_rate(run: TrainingRun, loss_history: LossHistory) -> Diagnosis | None:
    rows, settings = _rows_since_edit(run, loss_history), run.problem.settings
    losses, high = loss_history.losses[rows][-RECENT_ROWS:], loss_history.high[rows][-RECENT_ROWS:]
    if settings.is_second_order or not _overshoots(run, losses, high):
        return None
    message = (
        f"The loss has gone up: at learning rate {settings.learning_rate:g} the steps overshoot "
        "the minimum. Lower the rate"
    )
    if scaling := _bad_scale(run):
        return Diagnosis("learning-rate-high", f"{message}, or standardise.", scaling.remedy)
    return Diagnosis("learning-rate-high", f"{message}.", _lower_rate(settings.learning_rate / 5))


def _huge_weights(metrics: FitMetrics) -> Diagnosis | None:
    if metrics.losses.objective <= HUGE_LOSS:
        return None
    message = "The weights are far too large for descent to bring back soon. Press Reset."
    return Diagnosis("weights-huge", message, Remedy("Reset", resets=True))


def overfitting(run: TrainingRun, loss_history: LossHistory) -> Diagnosis | None:
    rows = _rows_since_edit(run, loss_history)
    held, losses = loss_history.held_out[rows], loss_history.losses[rows]
    # Held-out points of a class that never trains get worse and worse, which is not overfitting.
    if run.problem.held_out_objective is None or len(held) < 3 or run.problem.empty_classes:
        return None
    best, recent = int(held.argmin()), held[-min(RECENT_ROWS, len(held) // 3) :].min()
    if recent <= 1.25 * held[best] + 0.05 or losses[-1] >= losses[best]:
        return None
    return Diagnosis(
        "overfitting",
        f"Overfitting: since step {loss_history.steps[rows][best]:,.0f} the loss has fallen on the "
        "training points but risen on those held out.",
        _penalise(run),
    )


def empty_class(run: TrainingRun) -> Diagnosis | None:
    problem = run.problem
    if not problem.empty_classes:
        return None
    names = " and ".join(f"“{name[:40]}”" for name in problem.empty_classes)
    if len(problem.empty_classes) == 1:
        subject = f"The class {names} has"
    else:
        subject = f"The classes {names} have"
    is_empty = problem.training.class_counts == 0
    is_held_out = problem.dataset.class_counts[is_empty].any()
    advice = "Hold out fewer points, or use another seed." if is_held_out else "Add some points."
    return Diagnosis(
        "empty-class", f"{subject} no training points, so training cannot converge. {advice}"
    )


def centred_origin(run: TrainingRun) -> Diagnosis | None:
    settings = run.problem.settings
    if settings.bias or settings.standardize == CENTRE or not run.feature_map.centre.any():
        return None
    return Diagnosis(
        "centred-origin",
        "The bias is 0 for the centred features, so in your units it is not 0. For a fit "
        "through the origin, leave out --standardize, or standardize=True in Python.",
    )


def _needs_bias(run: TrainingRun) -> Diagnosis | None:
    if run.problem.settings.bias or not run.problem.dataset.schema.categories:
        return None
    message = "A category needs a bias. Without one, nothing fits its reference level."
    return Diagnosis("needs-bias", message, Remedy("Use a bias", {"bias": True}))


def _standardize(run: TrainingRun) -> dict[str, bool | None]:
    """Return the change that scales the features. With no bias, it must not centre them."""
    return {"standardize": True if run.problem.settings.bias else None}


def separability(run: TrainingRun) -> Diagnosis | None:
    if run.problem.checks.separation is None:
        return None
    cause = _missing_class(run) or SEPARATIONS[run.problem.checks.separation]
    return Diagnosis(
        "separable",
        f"{cause}, so no finite optimum exists: the weights grow for as long as training goes on.",
        _penalise(run),
    )


def _missing_class(run: TrainingRun) -> str | None:
    """Return a clause that names a level in which some class has no cases, if there is one."""
    dataset, missing = run.problem.dataset, run.problem.checks.degeneracy.missing_classes
    if not missing or not (category := dataset.schema.category(missing[0].feature)):
        return None
    feature, level, class_index = missing[0]
    clause = (
        f"Level “{category.levels[level][:40]}” of “{dataset.feature_names[feature][:40]}” has no "
        f"training case of class “{dataset.classes[class_index][:40]}”"
    )
    others = len({each[:2] for each in missing}) - 1
    if others:
        clause += f" ({others} more {'level lacks' if others == 1 else 'levels lack'} a class)"
    return clause


def collinearity(run: TrainingRun) -> Diagnosis | None:
    terms = run.problem.checks.degeneracy.collinear
    if not terms:
        return None
    all_names = run.model.term_names
    names = [f"“{all_names[term][:40]}”" for term in terms[:MAX_NAMES]]
    if len(terms) > MAX_NAMES:
        names.append(f"{len(terms) - MAX_NAMES} more")
    if len(terms) == 1:
        cause = f"The term {names[0]} is constant in the training data"
    else:
        cause = f"The terms {', '.join(names[:-1])} and {names[-1]} are collinear"
    first, *others = (all_names[term][:40] for term in run.problem.checks.degeneracy.aliased)
    more = f" and {len(others)} more" if others else ""
    remedy = f"At the exact fit, the coefficient table leaves out “{first}”{more}."
    return Diagnosis("collinear", f"{cause}, so many weights fit equally well. {remedy}")


def _needs_higher_degree(run: TrainingRun) -> Diagnosis | None:
    if (degree := run.problem.checks.better_degree) is None:
        return None
    return Diagnosis(
        "not-linear",
        "No straight line fits these classes, however long it trains, but a curve does.",
        Remedy(f"Use terms of degree {degree}", {"degree": degree, **_standardize(run)}),
    )


def _convergence(run: TrainingRun, metrics: FitMetrics) -> Diagnosis | None:
    if not is_flat(metrics):
        return None
    if not run.problem.checks.is_minimum(metrics.state.parameters):
        return stalled(run) if run.max_abs_gradient <= GRADIENT_TOLERANCE else None
    settings, loss = run.problem.settings, run.problem.objective.loss
    if not loss.is_convex:
        return Diagnosis(
            "converged",
            f"Converged: the gradient is 0, but {loss.noun} is not convex, so this valley may "
            "not be the deepest.",
            Remedy("Use cross-entropy", {"loss": Settings.loss}),
        )
    message = "Converged: the gradient is 0, so this is the exact fit and no weights do better."
    if settings.is_penalised:
        penalty = " and ".join(filter(None, map(settings.note, ("l1", "l2"))))
        message = f"Converged: the gradient is 0, so this is the best fit with the {penalty}."
    elif run.problem.class_weights is not None:
        message = "Converged: the gradient is 0, so this is the best fit with these class weights."
    return Diagnosis("converged", message, PAUSE)


def _bad_scale(run: TrainingRun) -> Diagnosis | None:
    settings = run.problem.settings
    is_applied = settings.standardize == _standardize(run)["standardize"]
    if settings.is_second_order or is_applied or not run.problem.checks.is_badly_scaled:
        return None
    return Diagnosis(
        "badly-scaled",
        "The features are badly scaled, so no learning rate suits all the weights at once.",
        Remedy("Standardise", _standardize(run)),
    )
