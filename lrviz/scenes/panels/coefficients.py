"""The coefficients panel: weights in the user's units, odds ratios and standard errors."""

import math

from lrviz.core.arrays import Floats
from lrviz.core.families import BINARY, SOFTMAX
from lrviz.core.losses import CROSS_ENTROPY
from lrviz.core.metrics import standard_errors
from lrviz.scenes.drawing.primitives import Scene
from lrviz.scenes.drawing.spans import (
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
from lrviz.training.analysis.diagnostics import CONVERGED_GRADIENT
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit

# Each side of the page then has room for this many.
COEFFICIENTS_A_COLUMN = 14


def coefficient_errors(frame: Frame, fit: Fit) -> Floats | str:
    """In the user's units, or the reason that there are none."""
    settings, objective = frame.settings, frame.problem.objective
    if fit.model.family is not BINARY:
        return "the binary model"
    if settings.is_penalised or settings.loss != CROSS_ENTROPY:
        return "cross-entropy with no penalty"
    if (
        frame.as_of
        or objective.gradient_norm(frame.state.parameters, fit.gradient) > CONVERGED_GRADIENT
    ):
        return "the exact fit: try Newton"
    if frame.problem.separation:
        return "a finite optimum"
    if not frame.problem.is_minimum(frame.state.parameters):
        return "a fit that has converged"
    free = slice(None if settings.bias else -1)
    hessian = objective.hessian(frame.state.parameters)[free, free]
    found = standard_errors(hessian, frame.problem.size, frame.feature_map.user_conversion[free])
    return "features that are not collinear" if found is None else found


def _odds_ratio(weight: float) -> str:
    return number(math.exp(weight), 99 if weight < -7 else 4) if abs(weight) < 700 else "extreme"


def coefficients_scene(inputs: PanelInput, width: float, height: float, theme: Theme) -> Scene:
    frame, view_state = inputs.frame, inputs.view_state
    if frame is None or frame.fit is None:
        return waiting_scene("Coefficients", width, height, theme)
    model, index = frame.fit.model, frame.class_index(view_state.slot)
    weights, note = model.user_parameters[frame.row_of(index)], "against the rest"
    if model.family is SOFTMAX:
        # Only differences between rows mean anything.
        other = int(index == 0)
        weights = weights - model.user_parameters[other]
        note = f"against {shortened(model.classes[other], 16)}"
    errors, decimals = coefficient_errors(frame, frame.fit), weight_decimals(model.feature_map)
    names = [*(formula(term_symbol(term)) for term in model.feature_map.terms), formula("𝑏")]
    grid = TextGrid(max(8, min(len(names), COEFFICIENTS_A_COLUMN) + 3), width, height, theme)
    title = f"For {shortened(model.classes[index], 16)} {note * (model.family is not BINARY)}"
    grid.write("about", plain(f"{title.strip()}, in your units"), 0, colour=theme.muted)

    if len(names) > COEFFICIENTS_A_COLUMN:
        for place, (name, weight) in enumerate(zip(names, weights, strict=True)):
            side, row = divmod(place, COEFFICIENTS_A_COLUMN)
            span = 0.53 * side, 0.53 * side + 0.47
            grid.write(f"term {place} 0", name, row + 1.5, span)
            grid.write(
                f"term {place} 1", plain(number(weight, decimals[place])), row + 1.5, span, 1
            )
        return grid.scene()
    heads = [(), *map(plain, ("weight", "odds ratio", "std. error"))]
    grid.write_row("head", heads, 1, 0.14, theme.muted)
    grid.rule(2)
    for place, (name, weight) in enumerate(zip(names, weights.tolist(), strict=True)):
        # One term of a polynomial cannot change alone.
        ratio = (
            _odds_ratio(weight) if model.feature_map.degree == 1 and place < len(names) - 1 else "–"
        )
        error = "–" if isinstance(errors, str) else number(errors[place], decimals[place])
        cells = map(plain, (number(weight, decimals[place]), ratio, error))
        grid.write_row(f"term {place}", [name, *cells], place + 2, 0.14)
    if isinstance(errors, str):
        grid.write(
            "why", plain(f"Standard errors need {errors}."), len(names) + 2, colour=theme.muted
        )
    return grid.scene()


PANEL = PanelKind("Coefficients", coefficients_scene)
