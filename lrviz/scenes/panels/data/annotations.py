"""The text around the data panel's plot: its axes, its equation and the notes in its legend."""

import math

from lrviz.core.families import BINARY, OVR
from lrviz.core.locale import _, ngettext
from lrviz.core.model import LinearModel
from lrviz.scenes.drawing.axes import PROBABILITY_TICKS, x_axis, y_axis
from lrviz.scenes.drawing.primitives import Axis, Items, LegendEntry, Path
from lrviz.scenes.drawing.spans import (
    MINUS,
    Text,
    as_string,
    bold,
    feature_title,
    formula,
    formula_number,
    named,
    phrase,
    prose,
    term_symbol,
    weight_decimals,
)
from lrviz.scenes.drawing.theme import MAX_SHAPED, Theme
from lrviz.scenes.drawing.ticks import Tick
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.data.boundary import CONTOUR_LEVELS, SOFTMAX_LEVEL
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.projection import Projection
from lrviz.scenes.proportions import observed_groups
from lrviz.scenes.text.abbreviations import abbreviated, short_name
from lrviz.scenes.text.names import (
    NAME_LENGTH,
    assignments,
    class_text,
    has_names,
    has_symbols,
    more,
)
from lrviz.scenes.text.widths import ems
from lrviz.training.analysis.frame import Frame

MAX_WRITTEN_TERMS = 3
MAX_LISTED_VALUES = 4
# The width of a weight with its sign, in multiples of the text size.
TERM_EMS = 5
SHORTEST_LEVEL = 4


def _level_ticks(levels: tuple[str, ...], view: Viewport, theme: Theme) -> tuple[Tick, ...]:
    """Return the names of the levels in view, shortened or thinned out to fit."""
    letters = view.width / view.span[0] / (0.62 * theme.small_size)
    stride = math.ceil((SHORTEST_LEVEL + 1) / letters)
    return tuple(
        (index, as_string(prose(abbreviated(levels[index], levels, int(stride * letters) - 1))))
        for index in range(0, len(levels), stride)
        if view.left <= index <= view.right
    )


def uses_names(inputs: PanelInput) -> bool:
    """Whether names replace x₁ and x₂. The window keeps both, as its formulas use the symbols."""
    return not has_symbols(inputs.dataset) or (has_names(inputs.dataset) and not inputs.is_live)


def figure_title(inputs: PanelInput) -> str:
    """Return a title such as "AHD by Age", or "" if the columns have no names."""
    dataset = inputs.dataset
    if not dataset.label_name:
        return ""
    columns = dataset.label_name, *(dataset.feature_names[j] for j in inputs.projection.features)
    label, *features = (short_name(name, columns, NAME_LENGTH) for name in columns)
    return _("{label} by {features}").format(label=label, features=_(" and ").join(features))


def axis_titles(inputs: PanelInput) -> tuple[Text, Text]:
    dataset, projection, frame = inputs.dataset, inputs.projection, inputs.frame
    names = dataset.feature_names
    titles = [
        named(names[index], names) if uses_names(inputs) else feature_title(index, names)
        for index in projection.axes
    ]
    if projection.has_two_axes:
        return titles[0], titles[1]
    is_grouped = dataset.points.counts is not None or projection.schema.category(projection.axes[0])
    title, of_class = _("label"), _("label of {name}")
    if frame and frame.fit:
        title, of_class = _("probability"), _("probability of {name}")
    elif is_grouped:
        title, of_class = _("proportion"), _("proportion of {name}")
    is_one_class = len(dataset.slots) == 2 or projection.split is not None
    if frame and is_one_class and (is_grouped or dataset.is_measured or not projection.is_identity):
        name = class_text(frame.dataset, frame.class_index(inputs.view_state.slot))
        if dataset.label_name and dataset.row_starts is None:
            name = named(dataset.label_name, (dataset.label_name,)) + prose(" = ") + name
        return titles[0], phrase(of_class, name=name)
    return titles[0], prose(title)


def plane_axes(inputs: PanelInput, view: Viewport, theme: Theme) -> tuple[Axis, Axis]:
    projection, (x_title, y_title) = inputs.projection, axis_titles(inputs)
    if category := projection.schema.category(projection.axes[0]):
        horizontal = Axis(x_title, _level_ticks(category.levels, view, theme))
    else:
        horizontal = x_axis(x_title, view, theme)
    if projection.has_two_axes:
        return horizontal, y_axis(y_title, view, theme)
    return horizontal, Axis(y_title, PROBABILITY_TICKS)


def slice_notes(inputs: PanelInput) -> list[LegendEntry]:
    """Say that the plot is a slice. In the window, the sliders show the values that are held."""
    projection = inputs.projection
    if not projection.held:
        return []
    if inputs.is_live:
        return [LegendEntry(bold(_("a slice at the values below")))]
    held = projection.held
    listed = held if len(held) <= MAX_LISTED_VALUES else held[: MAX_LISTED_VALUES - 1]
    values = assignments(inputs.dataset, listed, projection.fixed_values)
    if len(listed) < len(held):
        values += prose(", " + more(len(held) - len(listed)))
    return [LegendEntry(phrase(_("a slice at {values}"), "bold", values=values))]


def _named_equation(model: LinearModel, room: float) -> Text:
    """Return z with the user's own names, if it fits in about `room` ems."""
    names = model.term_names
    if (
        len(names) > MAX_WRITTEN_TERMS
        or sum(ems(name) + TERM_EMS for name in names) + TERM_EMS > room
    ):
        terms = ngettext("{count} term", "{count} terms", len(names)).format(count=len(names))
        return formula("𝑧 = 𝐰^{T}𝐱 + 𝑏") + prose(f",  {terms}" * (len(names) > 1))
    *weights, bias = model.user_parameters[0]
    text = formula(f"𝑧 = {formula_number(bias)}")
    for name, weight, decimals in zip(
        names, weights, weight_decimals(model.feature_map), strict=False
    ):
        sign = MINUS if weight < 0 else "+"
        text += formula(f" {sign} {formula_number(abs(weight), decimals)}\u2009") + named(name)
    return text


def equation(model: LinearModel, cut: float, is_named: bool, room: float) -> Text:
    level = formula_number(cut) if cut else "0"
    x = "𝐱" if model.feature_map.degree == 1 else "𝜙(𝐱)"
    if model.family is not BINARY:
        return formula(f"𝐳 = 𝑊{x} + 𝐛,  " + _("largest {score} wins").format(score="𝑧_{𝑘}"))
    if is_named:
        return _named_equation(model, room)
    if len(model.feature_map.terms) > MAX_WRITTEN_TERMS:
        return formula(f"𝐰^{{T}}{x} + 𝑏 = {level}")
    symbols = [f"\u2009{term_symbol(term)}" for term in model.feature_map.terms]
    values = zip(model.user_parameters[0], weight_decimals(model.feature_map), strict=True)
    terms = [
        formula_number(*value) + symbol
        for value, symbol in zip(values, [*symbols, ""], strict=True)
    ]
    return formula(" + ".join(terms).replace(f"+ {MINUS}", f"{MINUS} ") + f" = {level}")


def held_out_style(frame: Frame) -> str:
    is_dotted = frame.fit and frame.fit.is_sampled and len(frame.dataset) > MAX_SHAPED
    return _("paler") if is_dotted else _("hollow")


def contour_notes(model: LinearModel, contours: Items) -> list[LegendEntry]:
    """Explain the dashed lines among `contours`, unless they have labels of their own."""
    # A curved contour may be in several pieces. Straight ones of a binary model are labelled.
    curves = [key for key, item in contours.items() if isinstance(item, Path)]
    if model.family is OVR:
        return [LegendEntry(prose(_("dashed in colour: one vs rest")))] if contours else []
    if not curves:
        return []
    levels = [SOFTMAX_LEVEL]
    if model.family is BINARY:
        levels = [p for p in CONTOUR_LEVELS if any(f"contour {p}" in key for key in curves)]
    values = formula(f"𝑝 = {', '.join(map(str, levels))}")
    return [LegendEntry(phrase(_("dashed: {levels}"), levels=values))]


def model_notes(
    model: LinearModel, frame: Frame, projection: Projection, is_brief: bool = False
) -> list[LegendEntry]:
    notes, degree = [], model.feature_map.degree
    if degree > 1 and not is_brief:
        count = len(model.feature_map.terms)
        words = ngettext(
            "{count} term, to degree {degree}", "{count} terms, to degree {degree}", count
        )
        notes.append(formula("𝜙") + prose(": " + words.format(count=count, degree=degree)))
    if frame.problem.has_test_set and not observed_groups(projection.points(frame.dataset)):
        notes.append(prose(_("{style}: held out").format(style=held_out_style(frame))))
    if model.feature_map.active and not is_brief:
        notes.append(prose(_("{scaling}; weights in your units").format(scaling=frame.scaling)))
    return [LegendEntry(note) for note in notes]
