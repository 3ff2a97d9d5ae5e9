"""The predict panel: the probability of one case, calculated term by term in the user's units."""

import math

import numpy as np

from lrviz.core.arrays import Floats, extremes
from lrviz.core.caching import cache_latest
from lrviz.core.data.dataset import LabelledData
from lrviz.core.families import SOFTMAX
from lrviz.core.links import log_sum_exp, sigmoid
from lrviz.core.locale import N_, _, ngettext
from lrviz.scenes.descriptions import describe_text
from lrviz.scenes.drawing.primitives import Scene
from lrviz.scenes.drawing.spans import (
    Text,
    exact,
    formula,
    formula_number,
    named,
    number,
    phrase,
    power_of_e,
    prose,
    weight_decimals,
)
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels.kind import PanelInput, PanelKind, Place
from lrviz.scenes.text.coefficient_rows import term_title
from lrviz.scenes.text.names import outcome_names, outcome_text
from lrviz.scenes.text.text_grid import TextGrid, waiting_scene
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.inference import inference_of
from lrviz.training.analysis.predictions import Fit
from lrviz.training.analysis.profile import Z_95

# The name of a term, its weight, its value and their product, as fractions of the width.
COLUMNS = (0, 0.44), (0.44, 0.65), (0.65, 0.82), (0.82, 1)
MIN_ROW_HEIGHT = 19
MIN_TERM_ROWS = 3
MAX_LISTED_CLASSES = 3


@cache_latest
def data_range(dataset: LabelledData) -> Floats:
    """Return the least and the greatest of each feature, (2, n)."""
    return extremes(dataset.X) if len(dataset) else np.zeros((2, dataset.feature_count))


def _outside_note(dataset: LabelledData, case: Floats) -> Text:
    low, high = data_range(dataset)
    for index in dataset.schema.numeric_features(dataset.feature_count):
        if not low[index] <= case[index] <= high[index]:
            name = named(dataset.feature_names[index], dataset.feature_names)
            ends = {"low": prose(exact(low[index])), "high": prose(exact(high[index]))}
            return phrase(_("Outside the data: {name} is from {low} to {high}."), name=name, **ends)
    return ()


def _term_rows(fit: Fit, row: int, case: Floats, room: int) -> list[list[Text]]:
    """Return at most `room` rows whose products add up to z. The smallest terms are combined."""
    model = fit.model
    feature_map, weights = model.feature_map, model.user_parameters[row]
    values = feature_map.unscaled().inputs(case[None])[:, 0]
    decimals, products = weight_decimals(feature_map), weights * values
    names = [term_title(fit.problem.dataset, term) for term in feature_map.terms]
    among = *names, *model.feature_names
    # An indicator of another level is 0, and adds nothing.
    listed = [i for i, term in enumerate(feature_map.terms) if values[i] or not term.indicators]
    if len(names) < room:
        listed = list(range(len(names)))
    rest = (
        sorted(listed, key=lambda index: -abs(products[index]))[room - 2 :]
        if len(listed) >= room
        else []
    )
    rows = [[prose(_("Intercept")), (), (), prose(number(weights[-1]))]]
    for index in (each for each in listed if each not in rest):
        # Enough decimals for the product to come out the same by hand.
        places = max(decimals[index], 4 + math.ceil(math.log10(max(abs(values[index]), 1))))
        value = f"× {exact(float(f'{values[index]:.8g}'))}"
        numbers = number(weights[index], places), value, number(products[index])
        rows.append([named(names[index], among), *map(prose, numbers)])
    if rest:
        rows.append(
            [
                prose(
                    ngettext("{count} other term", "{count} other terms", len(rest)).format(
                        count=len(rest)
                    )
                ),
                (),
                (),
                prose(number(products[rest].sum())),
            ]
        )
    return rows


def _verdict(name: Text) -> Text:
    return phrase(_("Predicted: {name}"), "bold", name=name)


def _binary_lines(frame: Frame, fit: Fit, case: Floats, z: float) -> list[Text]:
    p = float(sigmoid(np.array(z)))
    lines = [formula(f"𝑝 = 1/(1 + 𝑒^{{−𝑧}}) = 1/(1 + {power_of_e(-z)}) = {formula_number(p)}")]
    if np.isfinite(margin := Z_95 * inference_of(frame).score_errors(case[None])[0]):
        low, high = map(number, sigmoid(z + np.array([-margin, margin])))
        lines.append(
            prose(_("95 % confidence interval: {low} to {high}").format(low=low, high=high))
        )
    is_positive = z >= fit.cut
    reason = formula(f"𝑝 {'≥' if is_positive else '<'} {frame.threshold:g}")
    names = outcome_names(frame.dataset)
    name = named(names[int(is_positive)], names, "bold")
    return [*lines, _verdict(name) + phrase(_(", since {reason}"), reason=reason)]


def _multiclass_lines(frame: Frame, fit: Fit, scores: Floats, index: int) -> list[Text]:
    family, z = fit.model.family, scores[index, 0]
    p = family.raw_probabilities(scores)[:, 0]
    if family is SOFTMAX:
        total = power_of_e(float(log_sum_exp(scores)[0]))
        working = f"𝑒^{{𝑧}}/Σ𝑒^{{𝑧}} = {power_of_e(z)}/{total}"
    else:
        working = f"1/(1 + 𝑒^{{−𝑧}}) = 1/(1 + {power_of_e(-z)})"
    names, listed = frame.dataset.classes, Text()
    others = [each for each in np.argsort(-p).tolist() if each != index][:MAX_LISTED_CLASSES]
    for each in others:
        listed += prose(",  ") if listed else ()
        listed += named(names[each], names) + prose(": ") + prose(number(p[each]))
    predicted = named(names[family.predict(scores)[0]], names, "bold")
    return [
        formula(f"𝑝 = {working} = {formula_number(p[index])}"),
        listed,
        _verdict(predicted) + prose(_(", with the largest score")),
    ]


def predict_scene(inputs: PanelInput, width: float, height: float, theme: Theme) -> Scene:
    frame = inputs.frame
    if frame is None or frame.fit is None:
        return waiting_scene(width, height, theme)
    fit, dataset, index = frame.fit, frame.dataset, frame.class_index(inputs.view_state.slot)
    case, row = np.array(inputs.view_state.case_for(dataset)), frame.row_of(index)
    scores = fit.model.scores(case[None])
    z = float(scores[row, 0])
    if frame.is_binary:
        lines = _binary_lines(frame, fit, case, z)
    else:
        lines = _multiclass_lines(frame, fit, scores, index)
    note = _outside_note(dataset, case)
    other_rows = 2 + len(lines) + bool(note)
    room = max(MIN_TERM_ROWS, int(height / theme.px(MIN_ROW_HEIGHT)) - other_rows)
    terms = _term_rows(fit, row, case, room)
    grid = TextGrid(len(terms) + other_rows + 0.3, width, height, theme)
    subject = phrase(_("For {name}"), name=outcome_text(dataset, index))
    heading = [subject, *map(prose, (_("weight"), _("value"), _("product")))]
    for place, cells in enumerate([heading, *terms]):
        for column, (cell, span) in enumerate(zip(cells, COLUMNS, strict=True)):
            if cell:
                colour = theme.text if place else theme.muted
                grid.write(f"term {place} {column}", cell, place, span, min(column, 1), colour)
    total_row = len(terms) + 1
    grid.rule(total_row)
    title = phrase(_("sum: the score {z}"), z=formula("𝑧"))
    grid.write("sum title", title, total_row, (0, COLUMNS[-1][0]))
    grid.write("sum", prose(number(z)), total_row, COLUMNS[-1], 1)
    for place, line in enumerate(lines):
        colour = theme.text if place else theme.accent
        grid.write(f"result {place}", line, total_row + 1.2 + place, colour=colour)
    if note:
        grid.write("outside", note, total_row + 1.2 + len(lines), colour=theme.error)
    return grid.scene()


PANEL = PanelKind(
    N_("Predict"),
    predict_scene,
    place=Place.COEFFICIENTS_TAB,
    about="The probability of one case, worked out term by term.",
    describe=describe_text,
    suits=lambda dataset: dataset.is_measured and dataset.schema.image_shape is None,
    hint="Type a case in the fields under the plot, or click the plot to choose one. Z enlarges.",
    options=lambda state: (state.slot, state.case),
    marks_case=True,
)
