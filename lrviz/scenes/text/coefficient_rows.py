"""The rows and notes of the coefficient table, as text for panels, reports and LaTeX."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Floats, extremes, read_only
from lrviz.core.caching import cache_latest
from lrviz.core.data.dataset import LabelledData
from lrviz.core.families import OVR
from lrviz.core.locale import N_, _
from lrviz.core.terms import Indicator, Term, TermStyle
from lrviz.scenes.drawing.spans import MINUS, shortened
from lrviz.scenes.text.names import outcome_name
from lrviz.scenes.view_state import Unit
from lrviz.training.analysis.inference import MAX_EXPONENT, Coefficient, Inference
from lrviz.training.analysis.likelihood_ratio import LrTest

# The units of odds ratios that the user chose, by the feature's name.
Units = Mapping[str, Unit]
PROFILE_NOTE = N_("The intervals are profile intervals.")
HEADERS = {
    "estimate": N_("estimate"),
    "error": N_("std. error"),
    "z": "z",
    "p": "p",
    "interval": N_("95 % interval"),
    "ratio": N_("odds ratio"),
    "unit": "",
    "ratio interval": N_("95 % interval"),
}
RATIO_COLUMNS = "ratio", "unit", "ratio interval"
CONDITIONAL, PRODUCT = "†", "‡"
# A weight that changes the score by less than this across the data is only rounding error.
NEGLIGIBLE = 1e-9
SPOKEN_ROWS = 30
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_TITLE_STYLE = TermStyle(power=lambda name, n: name + str(n).translate(_SUPERSCRIPTS), times=" × ")
INTERCEPT_TERM = Term()


class TableRow(NamedTuple):
    """A row of the table: a coefficient, or a reference level if `coefficient` is None.

    `cells` has the text for those keys of HEADERS that apply. `log_ratios` has the log odds ratio
    for `unit`, if there is one, and then the two ends of its interval, if that is valid.
    """

    name: str
    cells: dict[str, str]
    coefficient: Coefficient | None = None
    term: Term = INTERCEPT_TERM
    unit: float = 1.0
    log_ratios: tuple[float, ...] = ()


@cache_latest
def _ranges(dataset: LabelledData) -> Floats:
    """Return the range of each numeric feature, and 1 for a category or a constant."""
    ranges = np.ptp(extremes(dataset.X), axis=0)
    is_numeric = [not dataset.schema.category(j) for j in range(dataset.feature_count)]
    return read_only(np.where((ranges > 1e-300) & is_numeric, ranges, 1.0))


def unit_of(dataset: LabelledData, feature: int, units: Units) -> Unit:
    """Return the user's unit. The default is 1, or a power of ten if 1 does not suit the range."""
    if dataset.schema.category(feature):
        return Unit(1.0)
    span = float(_ranges(dataset)[feature])
    is_suitable = 1 <= span <= 100 or dataset.schema.image_shape  # Pixels share one unit.
    proposed = 1.0 if is_suitable else float(f"1e{math.floor(math.log10(span / 3))}")
    return units.get(dataset.feature_names[feature], Unit(proposed))


def unit_choices(dataset: LabelledData, feature: int, units: Units) -> list[Unit]:
    span = float(_ranges(dataset)[feature])
    powers = range(math.floor(math.log10(span)) - 2, math.floor(math.log10(span)) + 1)
    rounded = (float(f"{digit}e{power}") for power in powers for digit in (1, 2, 5))
    current = unit_of(dataset, feature, units)
    sizes = {1.0, current.size, *(size for size in rounded if size <= span)}
    return [Unit(size, current.name) for size in sorted(sizes)]


def unit_text(unit: Unit) -> str:
    amount = f"{_typeset(f'{unit.size:,.10g}')} {unit.name}".strip()
    return _("per {amount}").format(amount=amount)


def _between(low: str, high: str) -> str:
    return _("{low} to {high}").format(low=low, high=high)


def _typeset(text: str) -> str:
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", MINUS)


def _significant(value: float, digits: int, least_decimals: int = 0) -> str:
    if value and not 1e-4 <= abs(value) < 1e6:
        return _typeset(f"{value:.{digits - 1}e}")
    decimals = digits - 1 - math.floor(math.log10(abs(value))) if value else 0
    return _typeset(f"{value:z.{max(decimals, least_decimals)}f}")


def _weight(value: float) -> str:
    return _significant(value, 3, 4 if abs(value) < 1000 else 1)


def _p_value(p: float | None) -> str:
    return f"{p:.4f}" if p and p >= 1e-4 else "<0.0001"


def _interval_digits(relative_width: float) -> int:
    """Return enough significant digits to tell the two ends of an interval apart."""
    return 2 - math.floor(math.log10(min(max(relative_width, 1e-6), 0.5)))


def ratio_text(logarithm: float, digits: int = 4) -> str:
    """Format an odds ratio, with more digits where it would otherwise read as 1."""
    if abs(logarithm) >= MAX_EXPONENT:
        return "> 1e300" if logarithm > 0 else f"< 1e{MINUS}300"
    near_one = min(1 - math.floor(math.log10(abs(logarithm))), 7) if logarithm else 0
    is_near = abs(logarithm) < 0.01
    return _significant(math.exp(logarithm), digits, near_one if is_near else 0)


def term_title(dataset: LabelledData, term: Term) -> str:
    """Return a term's name as the panels show it, such as "age² × sex[male]"."""
    return term.name(dataset.feature_names, _TITLE_STYLE) or _("Intercept")


def _partners(inference: Inference, feature: int) -> list[int]:
    """Return the features that this one is multiplied by in some term."""
    terms = (term.features for term in inference.fit.model.feature_map.terms if term.factors[1:])
    return sorted({other for each in terms if feature in each for other in each} - {feature})


def _row(inference: Inference, index: int, found: Coefficient, units: Units) -> TableRow:
    dataset = inference.fit.problem.dataset
    term = inference.fit.model.feature_map.terms[index] if index >= 0 else INTERCEPT_TERM
    if found.estimate is None:
        return TableRow(term_title(dataset, term), {"estimate": _("not estimable")}, found, term)
    term_range = math.prod(float(_ranges(dataset)[x.feature]) ** x.exponent for x in term.powers)
    estimate = found.estimate if abs(found.estimate) * term_range > NEGLIGIBLE else 0.0
    cells, logs = {"estimate": _weight(estimate)}, [estimate]
    if found.std_error:
        cells |= {"error": _weight(found.std_error), "z": _typeset(f"{found.z:z.2f}")}
        cells["p"] = _p_value(found.p)
    if found.std_error and found.ci_low is not None and found.ci_high is not None:
        logs += [found.ci_low, found.ci_high]
        digits = _interval_digits(4 * found.std_error / max(abs(estimate), found.std_error))
        cells["interval"] = _between(*(_significant(end, digits) for end in logs[1:]))
    name = term_title(dataset, term)
    if not inference.has_odds_ratio[index]:
        return TableRow(name, cells, found, term)
    own = [unit_of(dataset, power.feature, units) for power in term.powers]
    unit = own[0] if len(own) == 1 else Unit(math.prod(each.size for each in own))
    logs = [unit.size * each for each in logs]
    feature, *others = term.features
    mark = PRODUCT if others else CONDITIONAL if _partners(inference, feature) else ""
    cells["ratio"] = ratio_text(logs[0])
    if words := f"{unit_text(unit) if own else ''} {mark}".strip():
        cells["unit"] = words
    if logs[1:]:
        digits = _interval_digits(logs[2] - logs[1]) if math.isfinite(logs[0]) else 3
        cells["ratio interval"] = _between(*(ratio_text(end, digits) for end in logs[1:]))
    return TableRow(name, cells, found, term, unit.size, tuple(logs))


def table_rows(inference: Inference, class_index: int, units: Units) -> list[TableRow]:
    """Return one class's rows. A category's reference level comes before its other levels."""
    dataset, rows, seen = inference.fit.problem.dataset, [], set()
    pairs = zip(inference.term_indices, inference.coefficients_of(class_index), strict=True)
    for row in (_row(inference, term, found, units) for term, found in pairs):
        feature = row.term.features[0] if len(row.term.factors) == 1 else None
        if feature is not None and feature not in seen:
            seen.add(feature)
            if category := dataset.schema.category(feature):
                level = category.levels[category.reference]
                term = Term((Indicator(feature, category.reference, level),))
                cells = {"estimate": _("reference"), **({"ratio": "1"} if row.log_ratios else {})}
                logs = (0.0,) if row.log_ratios else ()
                rows.append(TableRow(term_title(dataset, term), cells, None, term, 1, logs))
        rows.append(row)
    return rows


def columns_of(rows: list[TableRow]) -> list[str]:
    return [key for key in HEADERS if any(key in row.cells for row in rows)]


def compared_classes(inference: Inference, class_index: int) -> tuple[str, str]:
    """Return the class whose odds the rows describe, and what it is compared with."""
    model, name = inference.fit.model, outcome_name(inference.fit.problem.dataset, class_index)
    return name, _("the rest") if model.family is OVR else model.classes[0]


def ratio_notes(inference: Inference) -> list[str]:
    """Return the sentences that say where an odds ratio does not hold."""
    dataset, has_ratio = inference.fit.problem.dataset, inference.has_odds_ratio
    names, notes, conditions = dataset.feature_names, [], []

    def baseline(feature: int) -> str:
        category = dataset.schema.category(feature)
        return f"{names[feature]} = {category.levels[category.reference] if category else 0}"

    terms = zip(inference.fit.model.feature_map.terms, has_ratio, strict=False)
    with_ratio = [term.features for term, is_valid in terms if is_valid]
    for feature in dict.fromkeys(features[0] for features in with_ratio if len(features) == 1):
        if partners := _partners(inference, feature):
            values = _(" and ").join(map(baseline, partners))
            conditions.append(_("{name} at {values}").format(name=names[feature], values=values))
    if len(conditions) > 3:
        conditions = [_("interacting features at 0 or at their reference level")]
    if conditions:
        sentence = _("Only for {conditions}.").format(conditions="; ".join(conditions))
        notes.append(f"{CONDITIONAL} {sentence}")
    if any(len(features) > 1 for features in with_ratio):
        notes.append(f"{PRODUCT} " + _("A ratio of odds ratios."))
    return [*notes, *map(_, filter(None, dict.fromkeys(inference.ratio_faults)))]


def fit_notes(inference: Inference) -> list[str]:
    """Return the sentences with the deviances and the other measures of the whole fit."""
    deviance, null, aic = inference.deviance, inference.null_deviance, inference.aic
    if inference.fit.model.family is OVR:
        return [_("One-vs-rest is several models, so it has no deviance or AIC.")]
    if deviance is None or null is None:
        return []

    def total(value: float) -> str:
        return f"{value:,.2f}" if value < 1e12 else _significant(value, 4)

    words = _("Deviance {deviance}, null deviance {null}")
    lines = [(words.format(deviance=total(deviance), null=total(null)), aic)]
    if grouped := inference.grouped:
        words = _("Grouped: residual deviance {deviance} on {df:,} df")
        residual = total(grouped.residual_deviance)
        lines.append((words.format(deviance=residual, df=grouped.df_residual), grouped.aic))
    notes = [words + ("." if value is None else f", AIC {total(value)}.") for words, value in lines]
    if (bic := inference.bic) is not None and (r2 := inference.mcfadden_r2) is not None:
        words = _("BIC {bic}, McFadden's R² {r2}.")
        notes.insert(1, words.format(bic=total(bic), r2=_typeset(f"{r2:z.4f}")))
    return notes


def without_title(test: LrTest) -> str:
    names = ", ".join(shortened(name.replace("*", " × "), 40) for name in test.dropped)
    return _("without {terms}").format(terms=names)


def lr_test_notes(inference: Inference) -> list[str]:
    def sentence(test: LrTest) -> str:
        if not test.df:
            words = _("No test {without}: the other terms give the same fit.")
            return words.format(without=without_title(test))
        p = _p_value(test.p)
        return _("Likelihood-ratio test {without}: χ² = {chi2} on {df} df, p {p}.").format(
            without=without_title(test),
            chi2=f"{test.chi2:,.2f}",
            df=test.df,
            p=p.replace("<", "< ") if "<" in p else f"= {p}",
        )

    return list(dict.fromkeys(x if isinstance(x, str) else sentence(x) for x in inference.tests))


def first_notes(inference: Inference) -> list[str]:
    """Return the tests, and the sentences on how to read the errors and intervals."""
    profile = None if inference.profile is None else _(PROFILE_NOTE)
    return [*lr_test_notes(inference), *filter(None, [inference.reason, profile])]


def all_notes(inference: Inference) -> list[str]:
    """Return every sentence that goes under the table, the most important first."""
    return [*first_notes(inference), *ratio_notes(inference), *fit_notes(inference)]


def spoken_table(inference: Inference, class_index: int, units: Units, first: int) -> list[str]:
    """Return sentences for a screen reader, from row `first`, with every number named."""
    rows = table_rows(inference, class_index, units)
    first = max(min(first, len(rows) - 1), 0) if len(rows) > SPOKEN_ROWS else 0
    shown = rows[first : first + SPOKEN_ROWS]
    name, other = compared_classes(inference, class_index)
    sentences = [_("For {name} against {other}").format(name=name, other=other)]
    if len(shown) < len(rows):
        sentences.append(
            _("Rows {first} to {last} of {total}").format(
                first=first + 1, last=first + len(shown), total=len(rows)
            )
        )
    for row in shown:
        cells = (f"{_(HEADERS[key])} {text}".strip() for key, text in row.cells.items())
        values = ", ".join(cells) if row.coefficient else _("reference")
        sentences.append(f"{row.name}: {values}")
    return [*sentences, *all_notes(inference)]
