"""Reading a fit: coefficients with their errors and intervals, and measures of the whole fit."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lrviz.core.accelerators.threads import one_blas_thread
from lrviz.core.arrays import Floats, Ints
from lrviz.core.caching import cache_latest, cached_property
from lrviz.core.data.dataset import LabelledData
from lrviz.core.errors import LrvizError
from lrviz.core.families import OVR, SOFTMAX
from lrviz.core.locale import N_, _
from lrviz.training.analysis.aliasing import estimable_conversion, null_vectors
from lrviz.training.analysis.covariance import covariance_root, free_parameters, is_flat
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.likelihood_ratio import LrTest
from lrviz.training.analysis.predictions import Fit
from lrviz.training.analysis.profile import Z_95, Profile
from lrviz.training.problem import TrainingProblem

INTERCEPT = "intercept"
# The exponential of anything larger overflows.
MAX_EXPONENT = 709.0
# Why there are no standard errors. Some of the keys are also the codes of diagnoses.
REASONS = {
    "penalty": N_("No standard errors: a penalty pulls the estimates toward 0."),
    "loss": N_("No standard errors: they hold for cross-entropy, not for {loss}."),
    "class-weights": N_("No standard errors: class weights change the likelihood."),
    "empty-class": N_("No standard errors: a class has no training points."),
    "separable": N_(
        "No standard errors: the classes are separable, so the best weights are infinite."
    ),
    "collinear": N_(
        "No standard errors: some terms are collinear, so many weights fit equally well."
    ),
    "unfinished": N_("No standard errors yet: training has not reached the exact fit."),
    "checking": N_("No standard errors yet: the fit is being checked."),
    "stalled": N_("No standard errors: the gradient is tiny, but other weights still fit better."),
}
OTHER_OBJECTIVES = "penalty", "loss", "class-weights"


class Coefficient(NamedTuple):
    """One row of the coefficient table, in the user's units. None marks what is not valid."""

    class_name: str
    term: str
    estimate: float | None
    std_error: float | None
    z: float | None
    p: float | None
    ci_low: float | None
    ci_high: float | None
    odds_ratio: float | None

    def as_dict(self) -> dict[str, str | float | None]:
        return dict(zip(COLUMNS, self, strict=True))


COLUMNS = ("class", *Coefficient._fields[1:])


class Grouped(NamedTuple):
    """The fit of a table of successes and failures, with each row as one binomial observation."""

    residual_deviance: float
    df_residual: int
    aic: float | None


@dataclass(frozen=True, eq=False)
class Inference:
    """The statistics of a fit. Each is computed when it is first used.

    `root` is the result of `covariance_root`. If it is None, `cause` is a key of REASONS.
    `is_short` says that these weights are the final result of a run, and are not an optimum.
    `profile` has the result of `profile_margins`, if the intervals are not Wald's. Each of `tests`
    is a likelihood-ratio test, or a sentence that says why there is none.
    """

    fit: Fit
    root: Floats | None
    cause: str | None
    is_short: bool
    profile: Floats | None = None
    tests: tuple[LrTest | str, ...] = ()

    @property
    def aliased(self) -> tuple[int, ...]:
        """The terms that are not estimable. The others are then estimated without them."""
        is_final = self.root is not None or (self.is_short and self.cause == "separable")
        return self.fit.problem.checks.degeneracy.aliased if is_final else ()

    @cached_property
    def _conversion(self) -> Floats:
        problem = self.fit.problem
        return (
            estimable_conversion(problem) if self.aliased else problem.feature_map.user_conversion
        )

    @property
    def is_at_optimum(self) -> bool:
        if self.is_short or self.cause not in (None, "collinear", *OTHER_OBJECTIVES):
            return False
        return is_flat(self.fit.metrics)

    @property
    def reason(self) -> str | None:
        """One sentence on why there are no standard errors, or None if they are valid."""
        loss = self.fit.problem.objective.loss.noun
        return _(REASONS[self.cause]).format(loss=_(loss)) if self.cause else None

    def score_errors(self, X: Floats) -> Floats:
        """Return the standard error of a binary model's z at points (m, n) in the user's units.

        It is NaN if there is a `reason`, and where z depends on a weight that is not estimable.
        """
        if self.root is None:
            return np.full(len(X), np.nan)
        inputs = self.fit.model.feature_map.inputs(X)
        errors = _lengths(inputs.T @ self.root[-1])
        if self.aliased:
            null = null_vectors(self.fit.problem)
            errors[(abs(null @ inputs) > 1e-6 * (1 + abs(null) @ abs(inputs))).any(axis=0)] = np.nan
        return errors

    @property
    def class_indices(self) -> range:
        """The classes that have coefficients. Softmax compares each with the first class."""
        model = self.fit.model
        return range(0 if model.family is OVR else 1, len(model.classes))

    @cached_property
    def term_indices(self) -> list[int]:
        """The term of each of a class's coefficients. The intercept is −1, and comes first."""
        feature_map = self.fit.model.feature_map
        # With b fixed at 0 for centred features, the intercept in the user's units is not 0.
        has_intercept = self.fit.problem.settings.bias or feature_map.centre.any()
        return list(range(-1 if has_intercept else 0, len(feature_map.terms)))

    @cached_property
    def ratio_faults(self) -> list[str | None]:
        """For each term: the sentence that says why exp(estimate) is no odds ratio, or None."""
        feature_map, problem = self.fit.model.feature_map, self.fit.problem
        terms = feature_map.terms
        fitted = [term for j, term in enumerate(terms) if j not in self.aliased]
        powers = {each for term in fitted for each in term.powers}
        powered = {each.feature for each in powers if each.exponent > 1}
        linked = _from_one_column(problem.dataset, {each.feature for each in powers})
        collinear = problem.checks.degeneracy.collinear if self.cause == "collinear" else ()
        unanchored = _without_reference(problem.training) if self.aliased else set()

        def fault(index: int) -> str | None:
            if self.is_short and self.cause == "separable":
                return N_("No odds ratios: separable classes have no optimum.")
            if self.is_short:
                return N_("No odds ratios: training ended short of the optimum.")
            if index in self.aliased:
                return N_("A term that is not estimable is a combination of earlier ones.")
            if powered.intersection(terms[index].features):
                return N_("A feature with powers has no odds ratio.")
            if linked.intersection(terms[index].features):
                return N_("Features that are computed from one column have no odds ratios.")
            if unanchored.intersection(terms[index].features):
                return N_("No odds ratios where the reference level has no training points.")
            if not problem.settings.bias and terms[index].indicators:
                return N_("With no bias, a category has no odds ratios.")
            return N_("A collinear term has no odds ratio.") if index in collinear else None

        return [fault(index) for index in range(len(terms))]

    @cached_property
    def has_odds_ratio(self) -> list[bool]:
        """For each term, with the intercept last: whether exp(estimate) is an odds ratio."""
        return [*(fault is None for fault in self.ratio_faults), False]

    def coefficients_of(self, class_index: int) -> list[Coefficient]:
        model = self.fit.model
        row = model.family.row_classes(len(model.classes)).index(class_index)
        parameters = model.parameters[row] - (model.parameters[0] if model.family is SOFTMAX else 0)
        estimates = (parameters @ self._conversion).tolist()
        errors = np.full(len(estimates), np.nan)
        if self.root is not None:
            errors = _lengths(self._conversion.T @ self.root[row])
        margins = np.outer(errors, (-Z_95, Z_95)) if self.profile is None else self.profile[row]
        name, terms = model.classes[class_index], [*model.term_names, INTERCEPT]
        return [
            Coefficient(name, terms[j], *[None] * 7)
            if j in self.aliased
            else _coefficient(
                name, terms[j], estimates[j], float(errors[j]), margins[j], self.has_odds_ratio[j]
            )
            for j in self.term_indices
        ]

    @one_blas_thread
    def profile_margins(self) -> Floats | None:
        """Return how far each end of each profile interval is from its estimate, (R, T, 2)."""
        if self.root is None:
            return None
        profile = Profile(self.fit.problem, self.fit.model.parameters, self.root)
        directions = self._conversion.T @ self.root
        directions[:, list(self.aliased)] = 0
        margins = np.full((*directions.shape[:2], 2), np.nan)
        for place in map(tuple, np.argwhere(directions.any(axis=2))):
            margins[place] = -profile.reach(-directions[place]), profile.reach(directions[place])
        return margins

    @property
    def coefficients(self) -> list[Coefficient]:
        return [row for index in self.class_indices for row in self.coefficients_of(index)]

    @property
    def parameter_count(self) -> int:
        """The number of estimated parameters, without those that collinearity makes redundant."""
        problem = self.fit.problem
        redundant = problem.checks.degeneracy.redundant if self.cause in (None, "collinear") else 0
        return int(free_parameters(problem.objective).sum()) - redundant * len(self.class_indices)

    @property
    def deviance(self) -> float | None:
        """−2 ln L over the training cases. One-vs-rest is several models, so it has none."""
        deviance = 2 * self.fit.problem.size * self.fit.log_loss
        return deviance if self.fit.model.family is not OVR and math.isfinite(deviance) else None

    @property
    def null_deviance(self) -> float | None:
        """The deviance of the model that has only an intercept."""
        if self.fit.model.family is OVR:
            return None
        return _saturated_deviance(self.fit.problem.training.class_counts[None])

    @property
    def aic(self) -> float | None:
        """The AIC, which is defined only at the maximum of the likelihood."""
        if self.deviance is None or self.cause in OTHER_OBJECTIVES or not self.is_at_optimum:
            return None
        return self.deviance + 2 * self.parameter_count

    @property
    def bic(self) -> float | None:
        if self.aic is None or self.deviance is None:
            return None
        return self.deviance + math.log(self.fit.problem.size) * self.parameter_count

    @property
    def mcfadden_r2(self) -> float | None:
        if self.aic is None or self.deviance is None or not self.null_deviance:
            return None
        return 1 - self.deviance / self.null_deviance

    @property
    def test_rows(self) -> list[dict[str, object]]:
        for each in self.tests:
            if isinstance(each, str):
                raise LrvizError(each)
        return [each.as_dict() for each in self.tests if isinstance(each, LrTest)]

    @property
    def measures(self) -> dict[str, float | None]:
        names = "deviance", "null_deviance", "aic", "bic", "mcfadden_r2"
        return {name: getattr(self, name) for name in names}

    @property
    def grouped(self) -> Grouped | None:
        rows = _binomial_rows(self.fit.problem)
        if rows is None or self.deviance is None:
            return None
        residual = max(self.deviance - rows.saturated_deviance, 0.0)
        aic = None if self.aic is None else self.aic - 2 * rows.log_binomials
        return Grouped(residual, rows.size - self.parameter_count, aic)


@cache_latest
def inference_of(frame: Frame) -> Inference:
    """Return the statistics of a frame that has a fit. This is quick enough for every frame."""
    assert frame.fit, "the caller has checked that there is a fit"
    cause = _obstacle(frame, frame.fit)
    root = None if cause else covariance_root(frame.fit.settled)
    if cause is None and root is None:
        other = "collinear" if frame.problem.checks.degeneracy.redundant else "stalled"
        cause = "separable" if frame.problem.checks.separation else other
    elif cause is None and frame.is_short_of_optimum:  # Training has a stricter tolerance.
        root, cause = None, "unfinished"
    # Newton's method ends by itself on separable data, when the weights have grown very large.
    has_ended = frame.settings.is_second_order and is_flat(frame.fit.metrics)
    is_short = frame.is_short_of_optimum or (has_ended and cause == "separable")
    return Inference(frame.fit, root, cause, is_short)


def _obstacle(frame: Frame, fit: Fit) -> str | None:
    """Return why there are no standard errors, if that is known without the covariance."""
    problem = frame.problem
    if not problem.objective.is_maximum_likelihood:
        other = "class-weights" if problem.objective.loss.is_cross_entropy else "loss"
        return "penalty" if problem.settings.is_penalised else other
    if problem.empty_classes:
        return "empty-class"
    if frame.diagnosis and frame.diagnosis.code in REASONS.keys() - {"collinear"}:
        return frame.diagnosis.code
    if frame.step_suffix or not is_flat(fit.metrics):
        return "unfinished"
    if frame.awaits_diagnosis:
        return "checking"
    return None


def _from_one_column(dataset: LabelledData, features: set[int]) -> set[int]:
    """Return those features, such as age and its square, that cannot change on their own."""
    inputs = {j: dataset.schema.recipe.inputs_of(dataset.feature_names[j]) for j in features}
    uses = Counter(inputs.values())
    return {j for j, own in inputs.items() if len(own) == 1 and uses[own] > 1}


def _without_reference(training: LabelledData) -> set[int]:
    categories = enumerate(training.schema.categories)
    return {j for j, each in categories if each and each.reference not in training.X[:, j]}


def _lengths(rows: Floats) -> Floats:
    """Return the length of each row, with no square that could overflow."""
    return np.asarray(np.hypot.reduce(rows, axis=1, initial=0.0))


def _coefficient(
    name: str, term: str, estimate: float, error: float, margins: Floats, has_ratio: bool
) -> Coefficient:
    ratio = math.exp(estimate) if has_ratio and estimate < MAX_EXPONENT else None
    if not error or not math.isfinite(error):
        return Coefficient(name, term, estimate, None, None, None, None, None, ratio)
    z = estimate / error
    p = math.erfc(abs(z) / math.sqrt(2))
    low, high = (estimate + margins).tolist() if np.isfinite(margins).all() else (None, None)
    return Coefficient(name, term, estimate, error, z, p, low, high, ratio)


def _saturated_deviance(table: Ints | Floats) -> float:
    """Return the deviance when each row of counts, (rows, K), is given its own proportions."""
    shares = table / table.sum(axis=1, keepdims=True)
    return abs(2 * float(table[table > 0] @ np.log(shares[table > 0])))


class _BinomialRows(NamedTuple):
    """The number of rows, the deviance of the saturated model, and Σ ln C(trials, successes)."""

    size: int
    saturated_deviance: float
    log_binomials: float


@cache_latest
def _binomial_rows(problem: TrainingProblem) -> _BinomialRows | None:
    training, starts = problem.training, problem.dataset.row_starts
    if starts is None or len(training.slots) != 2 or problem.dataset.is_edited:
        return None
    rows = starts.searchsorted(training.points.ids, "right") - 1
    table = np.bincount(2 * rows + training.labels, training.points.cases, 2 * len(starts))
    table = table.reshape(-1, 2)[table.reshape(-1, 2).any(axis=1)]
    log_binomials = _sum_of_log_factorials(table.sum(axis=1)) - _sum_of_log_factorials(table)
    return _BinomialRows(len(table), _saturated_deviance(table), log_binomials)


def _sum_of_log_factorials(counts: Ints | Floats) -> float:
    values, repeats = np.unique(counts, return_counts=True)
    return float(repeats @ np.array([math.lgamma(value + 1) for value in values.tolist()]))
