"""The coefficients panel: weights in the user's units, odds ratios and standard errors."""

import math

from lrviz.core.arrays import Floats
from lrviz.core.families import BINARY, SOFTMAX
from lrviz.core.losses import CROSS_ENTROPY
from lrviz.core.metrics import standard_errors
from lrviz.scenes.drawing.primitives import Scene
from lrviz.scenes.drawing.spans import (
    DECIMALS,
    SCIENTIFIC,
    formula,
    number,
    plain,
    shortened,
    term_symbol,
    weight_decimals,
)
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels.kind import PanelInput, PanelKind
from lrviz.scenes.text.text_grid import TextGrid, waiting_scene
from lrviz.training.analysis.covariance import CONVERGED_GRADIENT
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit

# More coefficients than this are listed in two columns.
ROWS_PER_COLUMN = 14


def coefficient_errors(frame: Frame, fit: Fit) -> Floats | str:
    """Return the standard errors in the user's units, or the requirement that is not met."""
    settings, objective = frame.settings, frame.problem.objective
    if fit.model.family is not BINARY:
        return "the binary model"
    if settings.is_penalised or settings.loss != CROSS_ENTROPY:
        return "cross-entropy with no penalty"
    parameters = frame.state.parameters
    if (
        frame.step_suffix
        or objective.max_abs_gradient(parameters, fit.gradient) > CONVERGED_GRADIENT
    ):
        return "the exact fit: try Newton"
    if frame.problem.separation:
        return "a finite optimum"
    if not frame.problem.is_minimum(parameters):
        return "a fit that has converged"
    free = slice(None if settings.bias else -1)
    hessian = objective.hessian(parameters)[free, free]
    found = standard_errors(hessian, frame.problem.size, frame.feature_map.user_conversion[free])
    return "features that are not collinear" if found is None else found


def _odds_ratio(weight: float) -> str:
    if abs(weight) < 700:
        return number(math.exp(weight), SCIENTIFIC if weight < -7 else DECIMALS)
    return "extreme"


def coefficients_scene(inputs: PanelInput, width: float, height: float, theme: Theme) -> Scene:
    frame, view_state = inputs.frame, inputs.view_state
    if frame is None or frame.fit is None:
        return waiting_scene("Coefficients", width, height, theme)
    model, index = frame.fit.model, frame.class_index(view_state.slot)
    weights, note = model.user_parameters[frame.row_of(index)], "against the rest"
    if model.family is SOFTMAX:
        # In a softmax model, only the differences between rows are meaningful.
        other = int(index == 0)
        weights = weights - model.user_parameters[other]
        note = f"against {shortened(model.classes[other], 16)}"
    errors, decimals = coefficient_errors(frame, frame.fit), weight_decimals(model.feature_map)
    names = [*(formula(term_symbol(term)) for term in model.feature_map.terms), formula("𝑏")]
    grid = TextGrid(max(8, min(len(names), ROWS_PER_COLUMN) + 3), width, height, theme)
    title = f"For {shortened(model.classes[index], 16)}"
    if model.family is not BINARY:
        title += f" {note}"
    grid.write("about", plain(f"{title.strip()}, in your units"), 0, colour=theme.muted)

    if len(names) > ROWS_PER_COLUMN:
        for position, (name, weight) in enumerate(zip(names, weights, strict=True)):
            side, row = divmod(position, ROWS_PER_COLUMN)
            span = 0.53 * side, 0.53 * side + 0.47
            grid.write(f"term {position} 0", name, row + 1.5, span)
            value = plain(number(weight, decimals[position]))
            grid.write(f"term {position} 1", value, row + 1.5, span, 1)
        return grid.scene()
    headers = [(), *map(plain, ("weight", "odds ratio", "std. error"))]
    grid.write_row("head", headers, 1, 0.14, theme.muted)
    grid.rule(2)
    for position, (name, weight) in enumerate(zip(names, weights.tolist(), strict=True)):
        # A polynomial's terms have no odds ratios, because one term cannot change alone.
        has_ratio = model.feature_map.degree == 1 and position < len(names) - 1
        ratio = _odds_ratio(weight) if has_ratio else "–"
        error = "–" if isinstance(errors, str) else number(errors[position], decimals[position])
        cells = map(plain, (number(weight, decimals[position]), ratio, error))
        grid.write_row(f"term {position}", [name, *cells], position + 2, 0.14)
    if isinstance(errors, str):
        reason = plain(f"Standard errors need {errors}.")
        grid.write("why", reason, len(names) + 2, colour=theme.muted)
    return grid.scene()


PANEL = PanelKind("Coefficients", coefficients_scene)
