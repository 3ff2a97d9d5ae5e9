"""The step panel: the calculation of one point's gradient, and the next update."""

from bisect import bisect

import numpy as np

from lrviz.core.families import BINARY, SOFTMAX
from lrviz.core.links import log_sum_exp, sigmoid_slope
from lrviz.core.locale import N_, _, ngettext
from lrviz.core.losses.base import Loss
from lrviz.core.notation import in_words
from lrviz.scenes.descriptions import describe_text
from lrviz.scenes.drawing.primitives import Scene
from lrviz.scenes.drawing.spans import (
    MINUS,
    Y_HAT,
    Text,
    formula,
    formula_number,
    named,
    number,
    phrase,
    power_of_e,
    prose,
    significant,
)
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels.kind import PanelInput, PanelKind, Place
from lrviz.scenes.text.abbreviations import short_name
from lrviz.scenes.text.names import (
    class_text,
    has_names,
    has_symbols,
    shown_terms,
    term_names_and_features,
)
from lrviz.scenes.text.text_grid import TextGrid, waiting_scene
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit
from lrviz.training.analysis.step_breakdown import (
    StepBreakdown,
    largest_error,
    shown_step_points,
    step_breakdown,
    step_points,
    step_update,
)

ROWS, SHORT_ROWS, UPDATE_ROWS = 11.4, 7.8, 4.7
# With lower rows than this, the chain rule is shortened so that the text stays readable.
MIN_ROW_HEIGHT = 20
# An error |ŷ − y| is small below the first of these, and large above the second.
ERROR_SIZES = (1 / 3, 2 / 3)
MAX_LISTED_SCORES = 4


def _short(value: float) -> str:
    """Format a factor without trailing zeros, and in brackets if it is negative."""
    text = formula_number(value)
    text = text if "×" in text else text.rstrip("0").rstrip(".")
    return f"({text})" if text.startswith("−") else text


def _score_line(breakdown: StepBreakdown, k: str, shown: list[int]) -> str:
    def signed(value: float) -> str:
        return f" {MINUS if value < 0 else '+'} {_short(abs(value))}"

    products = [
        f"{signed(w)}×{_short(x)}" for w, x in zip(breakdown.now, breakdown.inputs, strict=True)
    ]
    parts = products[:-1] if len(products) <= 3 else [products[shown[0]], " + …"]
    total = "".join([*parts, signed(breakdown.now[-1])])
    sign, rest = total[1].strip("+"), total[3:]
    return f"𝑧{k} = {sign}{rest} = {formula_number(breakdown.z)}"


def _short_chain(breakdown: StepBreakdown, k: str, is_softmax: bool) -> Text:
    """Return the probability, the loss and the error on one line, for a small panel."""
    link = f"softmax(𝐳){k}" if is_softmax else f"𝜎(𝑧{k})"
    prediction, loss, slope = map(
        formula_number, (breakdown.predicted, breakdown.loss, breakdown.score_gradient)
    )
    return formula(f"{Y_HAT}{k} = {link} = {prediction},   𝐿 = {loss},   𝜕𝐿/𝜕𝑧{k} = {slope}")


def _softmax_chain(breakdown: StepBreakdown, true_class: Text, kind: Loss) -> list[Text]:
    k, loss = "_{𝑘}", formula_number(breakdown.loss)
    total = f"Σ exp 𝑧 = {power_of_e(float(log_sum_exp(breakdown.scores[:, None])[0]))}"
    if len(breakdown.scores) <= MAX_LISTED_SCORES:
        total = f"𝐳 = ({', '.join(map(formula_number, breakdown.scores))}),  {total}"
    odds = _("odds") + f" {Y_HAT}{k}/(1 − {Y_HAT}{k}) = {power_of_e(breakdown.log_odds)}"
    prediction, error = formula_number(breakdown.predicted), f"{Y_HAT}{k} − 𝑦{k}"
    if not kind.is_cross_entropy:
        loss_formula, factor = formula(f"𝐿 = {kind.softmax.formula} = {loss}"), f"𝜕𝐿/𝜕𝑧{k}"
    else:
        ending = formula(f") = −ln {power_of_e(-breakdown.loss)} = {loss}")
        loss_formula = formula("𝐿 = −ln 𝑃(") + true_class + ending
        factor = f"({error})"
    score_gradient = formula_number(breakdown.score_gradient)
    return [
        formula(total),
        formula(f"{Y_HAT}{k} = exp 𝑧{k} / Σ = {prediction},  {odds}"),
        loss_formula,
        formula(f"𝜕𝐿/𝜕𝑤_{{𝑘𝑗}} = {factor} · 𝑥_{{𝑗}} = {score_gradient} × 𝑥_{{𝑗}}"),
    ]


def _sigmoid_chain(breakdown: StepBreakdown, kind: Loss) -> list[str]:
    loss, y = formula_number(breakdown.loss), breakdown.y
    score_gradient = formula_number(breakdown.score_gradient)
    odds = _("odds")
    prediction = formula_number(breakdown.predicted)
    if not kind.is_cross_entropy:
        error = breakdown.predicted - y
        loss_formula, loss_slope = kind.sigmoid.formula, _short(breakdown.probability_gradient)
        where = _("with {equation}").format(equation=f"{Y_HAT} − 𝑦 = {formula_number(error)}")
        result = f"= {score_gradient} × 𝑥_{{𝑗}},  {where}"
    else:
        loss_formula = f"−ln {Y_HAT}" if y else f"−ln (1 − {Y_HAT})"
        # ∂L/∂ŷ = −1/ŷ for y = 1, and 1/(1 − ŷ) for y = 0; both are ±e^L.
        magnitude = power_of_e(breakdown.loss)
        loss_slope = f"(−{magnitude})" if y else magnitude
        result = f"= ({Y_HAT} − 𝑦) · 𝑥_{{𝑗}} = {score_gradient} × 𝑥_{{𝑗}}"
    slope = float(sigmoid_slope(np.array(breakdown.z)))
    chain_rule = f"𝜕𝐿/𝜕{Y_HAT} · 𝜕{Y_HAT}/𝜕𝑧 · 𝜕𝑧/𝜕𝑤_{{𝑗}}"
    return [
        f"{odds} = 𝑒^{{𝑧}} = {power_of_e(breakdown.log_odds)},   "
        f"{Y_HAT} = {odds} / (1 + {odds}) = {prediction}",
        f"𝐿 = {loss_formula} = {loss}",
        f"{chain_rule} = {loss_slope} × {significant(slope)} × 𝑥_{{𝑗}}",
        result,
    ]


def _rule(frame: Frame, point_count: int) -> Text:
    settings, rule = frame.settings, frame.settings.update_rule.rule
    rate = "" if settings.is_second_order else f",  𝛼 = {settings.rate_at(frame.step):g}"
    source = ngettext("one point's gradient", "mean of {count:,} gradients", point_count)
    source = source.format(count=point_count)
    if frame.problem.class_weights is not None:
        source += ", " + _("weighted")
    if settings.l2:
        source += in_words(" + l2·w")
    if settings.l1:
        source += ", " + (_("with L1") if settings.update_rule.l1_code else _("then L1"))
    return formula(f"{rule}{rate},  𝑔 = ") + prose(source)


def _case(breakdown: StepBreakdown, k: str, is_right: bool, threshold: float) -> Text:
    """Describe the point's error. `is_right` is whether the plot shows it as correct."""
    sizes = _("small error"), _("medium error"), _("large error")
    size = sizes[bisect(ERROR_SIZES, abs(breakdown.predicted - breakdown.y))]
    if k:
        reason = prose(_("(its class wins)") if is_right else _("(another class wins)"))
    else:
        side = "≥" if is_right == bool(breakdown.y) else "<"
        reason = formula(f"({Y_HAT} {side} {'½' if threshold == 0.5 else f'{threshold:g}'})")
    verdict = _("{label} and right {reason}") if is_right else _("{label} and wrong {reason}")
    effect = _("pulls up") if breakdown.y else _("pushes down")
    label = formula(f"𝑦{k} = {breakdown.y}")
    return phrase(verdict, label=label, reason=reason) + prose(f": {size}, {effect}")


def _write_update(
    grid: TextGrid, frame: Frame, fit: Fit, class_index: int, shown: list[int], top: float
) -> None:
    """Write the update rule, and under it a table of the weights before and after the step."""
    point_count = frame.problem.size if fit.batch is None else len(step_points(frame, fit))
    grid.write("rule", _rule(frame, point_count), top + 0.05)
    top += 1
    update = step_update(frame, class_index)
    names = (
        (*term_names_and_features(fit.model), _("intercept")) if has_names(frame.dataset) else ()
    )
    state = {formula(name): values for name, values in update.optimizer_state.items()}
    columns = {
        prose(_("now")): update.now,
        formula("𝑔") if state else phrase(_("gradient {g}"), g=formula("𝑔")): update.gradient,
        **(state or {prose(_("change")): update.after - update.now}),
        prose(_("next")): update.after,
    }
    first = 0.24 if names else 0.08
    grid.write_row("head", [(), *columns], top, first, grid.theme.muted)
    for row, place in enumerate([*shown, -1]):
        values = (column[place] for column in columns.values())
        cells = [prose(number(value) if np.isfinite(value) else _("too large")) for value in values]
        name = "𝑏" if place < 0 else f"𝑤_{{{place + 1}}}"
        label = prose("  ") + named(names[place], names) if names else ()
        grid.write_row(
            f"update {row}", [formula(name) + label, *cells], top + 0.9 * (row + 1), first
        )


def step_scene(inputs: PanelInput, width: float, height: float, theme: Theme) -> Scene:
    """Explain the selected point, or else the point of the next step with the largest error."""
    frame, view_state = inputs.frame, inputs.view_state
    if frame is None or frame.fit is None:
        return waiting_scene(width, height, theme)
    fit, dataset, index = frame.fit, frame.dataset, frame.class_index(view_state.slot)
    used, point, role = step_points(frame, fit), frame.point_of(view_state.selected), _("Selected")
    if point is None:
        point = largest_error(frame, fit, index)
        role = _("Next point") if len(used) == 1 else _("Largest error")
        if len(shown_step_points(frame, fit)) < len(used):
            role = _("Largest error of a sample")
    breakdown, family = step_breakdown(frame, fit, point, index), fit.model.family
    k = "" if family is BINARY else "_{𝑘}"

    shown = shown_terms(frame.feature_map, inputs.projection, breakdown.inputs)
    if view_state.update_only:
        grid = TextGrid(UPDATE_ROWS, width, height, theme)
        _write_update(grid, frame, fit, index, shown, 0)
        return grid.scene()

    is_short = height < ROWS * theme.px(MIN_ROW_HEIGHT) and inputs.is_live
    grid = TextGrid(SHORT_ROWS if is_short else ROWS, width, height, theme)
    values = [_short(x).strip("()") for x in breakdown.inputs]
    features = formula(f"𝐱 = ({', '.join(values[: dataset.feature_count])})")
    if not has_symbols(dataset):
        # The other terms do not fit, and the user's name says which term this is.
        name = named(fit.model.term_names[shown[0]], term_names_and_features(fit.model))
        features = formula(f"𝑥_{{{shown[0] + 1}}} = {values[shown[0]]}")
        features += prose(" (") + name + prose(")")
    notes = f";  {frame.scaling}" if frame.feature_map.active else ""
    if point not in used:
        notes += ";  " + _("not in this step")
    if k:
        chosen = short_name(dataset.classes[index], dataset.classes, 24)
        notes += ";  " + _("k is {name}").format(name=chosen)
    about = prose(f"{role}:  ") + features + formula(f",  𝑦{k} = {breakdown.y}")
    grid.write("point", about + prose(notes), 0, colour=theme.accent)
    loss = frame.settings.loss_function
    if is_short:
        chain = [_short_chain(breakdown, k, family is SOFTMAX)]
    elif family is SOFTMAX:
        chain = _softmax_chain(breakdown, class_text(dataset, dataset.labels[point]), loss)
    else:
        chain = [*map(formula, _sigmoid_chain(breakdown, loss))]
    for row, line in enumerate([formula(_score_line(breakdown, k, shown)), *chain], 1):
        grid.write(f"chain {row}", line, 0.96 * row)
    is_right = family.predict(breakdown.scores[:, None] - fit.cut)[0] == dataset.labels[point]
    top = 3.1 if is_short else 6.7
    if not is_short:
        grid.write("case", _case(breakdown, k, is_right, frame.threshold), 5.7, colour=theme.muted)

    grid.rule(top)
    _write_update(grid, frame, fit, index, shown, top)
    return grid.scene()


PANEL = PanelKind(
    N_("The next step"),
    step_scene,
    place=Place.STEP_TAB,
    about="The arithmetic of the next step, for one point and for the weights.",
    describe=describe_text,
    tab_label=N_("Step"),
    hint="Z enlarges this, with every line of the chain rule. Select a point to follow it.",
    options=lambda state: (state.slot, state.selected, state.axes, state.update_only),
    is_slow=True,
    marks_point=True,
)
