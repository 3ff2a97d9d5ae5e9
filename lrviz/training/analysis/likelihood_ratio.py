"""The likelihood-ratio test of dropping some terms. It uses exact fits, not a run's own steps."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lrviz.core.accelerators.threads import one_blas_thread
from lrviz.core.arrays import Floats
from lrviz.core.caching import cache_latest
from lrviz.core.checks.degeneracy import find_degeneracy
from lrviz.core.checks.design import Design, robust_design
from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.labels import find_name
from lrviz.core.errors import LrvizError
from lrviz.core.exact_fit import best_attainable
from lrviz.core.families import BINARY, OVR
from lrviz.core.terms import Power, Term, TermStyle
from lrviz.training.problem import TrainingProblem
from lrviz.training.settings import Settings

MAX_TESTS = 100
_POWERS = {ord(sign): f"^{power}" for power, sign in enumerate("²³⁴⁵⁶", 2)}
# The features or interactions that one test drops, by name.
Dropped = tuple[str, ...]


class LrTest(NamedTuple):
    """`parameters` are those of the fit without the terms, whose weights are 0."""

    dropped: Dropped
    chi2: float
    df: int
    p: float
    parameters: Floats

    def as_dict(self) -> dict[str, object]:
        return {"dropped": list(self.dropped), "chi2": self.chi2, "df": self.df, "p": self.p}


def chi2_tail(x: float, df: int) -> float:
    """Return P(χ² > x). For whole degrees of freedom it is a finite sum."""
    if (half := x / 2) <= 0:
        return 1.0
    shapes = (df / 2 - step for step in range(1, df // 2 + 1))
    terms = (math.exp(a * math.log(half) - half - math.lgamma(a + 1)) for a in shapes)
    return min(math.fsum(terms) + df % 2 * math.erfc(math.sqrt(half)), 1.0)


def _exponents(term: Term) -> Counter[int]:
    return Counter({x.feature: x.exponent if isinstance(x, Power) else 1 for x in term.factors})


def name_for_tests(term: Term, names: Sequence[str]) -> str:
    """Return the name that drops a term. The levels of a category go together."""
    return term.name(names, TermStyle(level=lambda name, _level: name))


def _named(text: str, names: Sequence[str]) -> Counter[int]:
    """Return the exponent of each feature in a name such as age, age*sex or age^2."""
    if (whole := find_name(names, text)) is not None:
        return Counter([names.index(whole)])
    found: Counter[int] = Counter()
    for factor in re.split(r"[*:×]", text.replace("**", "^").translate(_POWERS)):
        base, power = (
            m.groups() if (m := re.fullmatch(r"(.*)\^([1-9])\s*", factor)) else (factor, 1)
        )
        if (name := find_name(names, base)) is None:
            listed = ", ".join(f"“{each[:40]}”" for each in names[:30])
            raise LrvizError(f"Cannot test “{text[:80]}”. The model's features are {listed}.")
        found[names.index(name)] += int(power)
    return found


def terms_dropped(terms: Sequence[Term], names: Sequence[str], dropped: Dropped) -> set[int]:
    """Return the index of each term that is named, or is a product with one that is."""
    # A feature's own name may have a sign such as * in it.
    known = {name_for_tests(term, names): _exponents(term) for term in reversed(terms)}
    found: set[int] = set()
    for text in dropped:
        wanted = known.get(text) or _named(text, names)
        if not (own := {j for j, term in enumerate(terms) if wanted <= _exponents(term)}):
            raise LrvizError(f"Cannot test “{text[:80]}”, because the model has no such term.")
        found |= own
    return found


def _check_likelihood(settings: Settings, dataset: LabelledData) -> None:
    if settings.family(len(dataset.slots)) is OVR:
        raise LrvizError("One-vs-rest is several models, so it has no likelihood-ratio test.")
    if (
        settings.is_penalised
        or settings.class_weight
        or not settings.loss_function.is_cross_entropy
    ):
        raise LrvizError(
            "A likelihood-ratio test needs cross-entropy, with no penalty and no class weights."
        )


def check_tests(dataset: LabelledData, settings: Settings, tests: Sequence[Dropped]) -> None:
    """Raise an error if a test cannot be made, before any time is spent on training."""
    if len(tests) > MAX_TESTS:
        raise LrvizError(f"The limit is {MAX_TESTS} likelihood-ratio tests.")
    for dropped in tests:
        _check_likelihood(settings, dataset)
        terms = dataset.schema.terms(dataset.feature_count, settings.degree)
        terms_dropped(terms, dataset.feature_names, dropped)


class _NestedFit(NamedTuple):
    deviance: float
    rank: int
    parameters: Floats


def _fit_without(problem: TrainingProblem, dropped: set[int]) -> _NestedFit:
    objective, training = problem.objective, problem.training
    rows = [j for j in range(len(objective.inputs)) if j not in dropped]
    if len(rows) > 1 and problem.checks.degeneracy.redundant:
        design = robust_design(training.X, problem.feature_map, objective.has_bias)
        own = Design(design.inputs[rows], design.rounding)
        rows = np.delete(rows, find_degeneracy(training, own, objective.has_bias).aliased).tolist()
    parameters = np.zeros((len(objective.targets), len(objective.inputs)))
    if len(rows) > 1 or objective.has_bias:
        parameters[:, rows] = best_attainable(replace(objective, inputs=objective.inputs[rows]))
    deviance = 2 * problem.size * objective.value_and_gradient(parameters)[0]
    return _NestedFit(deviance, len(rows), parameters)


@cache_latest
def _full_fit(problem: TrainingProblem) -> _NestedFit:
    return _fit_without(problem, set())


@one_blas_thread
def lr_test(problem: TrainingProblem, dropped: Dropped) -> LrTest:
    terms = terms_dropped(problem.feature_map.terms, problem.dataset.feature_names, dropped)
    _check_likelihood(problem.settings, problem.dataset)
    if problem.empty_classes:
        raise LrvizError("A likelihood-ratio test needs training points in every class.")
    full, smaller = _full_fit(problem), _fit_without(problem, terms)
    rows = 1 if problem.objective.family is BINARY else len(problem.dataset.slots) - 1
    df = (full.rank - smaller.rank) * rows
    # With no degrees of freedom, the other terms give the same model.
    chi2 = max(smaller.deviance - full.deviance, 0.0) if df else 0.0
    return LrTest(dropped, chi2, df, chi2_tail(chi2, df), smaller.parameters)
