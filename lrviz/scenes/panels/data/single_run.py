"""The data panel for one run: the points, the model's layers and the legend."""

import numpy as np

from lrviz.core.arrays import Ints
from lrviz.core.caching import cache_latest
from lrviz.core.data.dataset import LabelledData
from lrviz.core.families import BINARY, OVR
from lrviz.core.links import logit
from lrviz.core.model import LinearModel
from lrviz.scenes.camera import positions
from lrviz.scenes.drawing.axes import PROBABILITY_TICKS, x_axis, y_axis
from lrviz.scenes.drawing.primitives import (
    Axis,
    Circles,
    Items,
    LegendEntry,
    Lines,
    Markers,
    Path,
    Scene,
    Series,
    Stroke,
    class_series,
)
from lrviz.scenes.drawing.shapes import HOLLOW
from lrviz.scenes.drawing.spans import (
    FIGURE_SPACE,
    MINUS,
    Text,
    feature_title,
    formula,
    formula_number,
    plain,
    term_symbol,
    weight_decimals,
)
from lrviz.scenes.drawing.theme import MAX_SHAPED, Theme, mix
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.data.boundary import CONTOUR_LEVELS, SOFTMAX_LEVEL
from lrviz.scenes.panels.data.model_layers import model_layers
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.projection import Projection
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit
from lrviz.training.analysis.step_breakdown import errors
from lrviz.training.settings import CENTRE, Settings

# More rings than this would hide the points.
MAX_RINGS = 200
# More points than this would hide the lines, which then go on top.
MANY_POINTS = 700
MAX_SIZED, SIZE_GRADES = 2000, 7
MAX_WRITTEN_TERMS = 3
CENTRED = "centred; weights in your units"
STANDARDISED = "standardised; weights in your units"


def plane_axes(inputs: PanelInput, view: Viewport, theme: Theme) -> tuple[Axis, Axis]:
    names, projection = inputs.dataset.feature_names, inputs.projection
    titles = [feature_title(index, names) for index in projection.axes]
    horizontal = x_axis(titles[0], view, theme)
    if projection.has_two_axes:
        return horizontal, y_axis(titles[1], view, theme)
    has_model = inputs.frame and inputs.frame.fit
    return horizontal, Axis(plain("probability" if has_model else "label"), PROBABILITY_TICKS)


def selection_ring(dataset: LabelledData, point_id: int | None, theme: Theme) -> dict[str, Circles]:
    index, found = dataset.points.find(np.array([-1 if point_id is None else point_id]))
    if not found[0]:
        return {}
    size = 2.2 * theme.marker_size(len(dataset)) + theme.px(10)
    stroke = Stroke(theme.accent, theme.main_line, dashed=True)
    return {"selected": Circles(positions(dataset)[index], size, stroke)}


def data_scene(inputs: PanelInput, view: Viewport, theme: Theme, guides: Items) -> Scene:
    """Return the points and the model of one run. `guides` are drawn just above the shading."""
    frame, projection = inputs.frame, inputs.projection
    dataset, axes = projection.points(inputs.dataset), plane_axes(inputs, view, theme)
    styles = marker_styles(dataset, frame.settings if frame else None)
    markers = Markers(positions(dataset), styles, theme.marker_size(len(dataset)), static=True)
    points: Items = {"points": markers}
    series = class_series(dataset)

    selection, selection_legend = selection_ring(dataset, inputs.marked, theme), []
    is_selected = inputs.marked == inputs.view_state.selected
    # When presenting, the legend has little room and the speaker can name the selected point.
    if selection and not (theme.is_projected and is_selected):
        role = plain("selected" if is_selected else "largest error")
        selection_legend = [LegendEntry(role, selection["selected"].stroke)]
    if frame is None or frame.fit is None:
        items = {**guides, **points, **selection}
        return Scene(view, items, axes, legend=tuple(selection_legend), series=series)

    model, layers = frame.fit.model, model_layers(frame, frame.fit, projection, view, theme)
    rings, legend = error_rings(frame, frame.fit, dataset, theme)
    if inputs.view_state.sized_by_error and len(dataset) <= MAX_SIZED:
        points = _sized(markers, frame, frame.fit, dataset)
        legend.append(LegendEntry(plain("size: error")))
    elif inputs.view_state.sized_by_error:
        legend.append(LegendEntry(plain(f"sizes need at most {MAX_SIZED:,} points")))
    legend += [*selection_legend, *model_notes(model, frame, projection)]

    items = layers.shading | guides | layers.contours
    points = {**points, **rings, **selection}
    if len(dataset) > MANY_POINTS:
        items |= layers.arrow | points | layers.boundary | layers.curves
    else:
        items |= layers.boundary | layers.arrow | layers.curves | points
    line = next(iter(layers.boundary.values()), None)
    if isinstance(line, Lines | Path) and not frame.compared:
        series += (Series("boundary" if model.family is BINARY else "boundaries", line.stroke),)
    return Scene(view, items, axes, equation(model, logit(frame.threshold)), tuple(legend), series)


def marker_styles(dataset: LabelledData, settings: Settings | None) -> Ints:
    """Return each point's slot, with HOLLOW added for the points that are held out."""
    if settings and settings.holdout:
        return _held_out_styles(dataset, settings)
    return dataset.points.slots


@cache_latest
def _held_out_styles(dataset: LabelledData, settings: Settings) -> Ints:
    return dataset.points.slots + np.where(settings.held_out(dataset.points), HOLLOW, 0)


def _sized(points: Markers, frame: Frame, fit: Fit, drawn: LabelledData) -> Items:
    """Return the points with sizes that grow with their errors."""
    index, found = frame.dataset.points.find(drawn.points.ids)
    error = np.where(found, np.abs(errors(frame, fit, index)).max(axis=0), 0)
    grades = np.round(np.sqrt(error) * (SIZE_GRADES - 1))
    return {
        f"points {grade}": Markers(
            points.positions[grades == grade],
            points.slots[grades == grade],
            points.size * (0.5 + 1.5 * grade / (SIZE_GRADES - 1)),
        )
        for grade in reversed(range(SIZE_GRADES))
        if (grades == grade).any()
    }


def equation(model: LinearModel, cut: float) -> Text:
    level = formula_number(cut) if cut else "0"
    x = "𝐱" if model.feature_map.degree == 1 else "𝜙(𝐱)"
    if model.family is not BINARY:
        return formula(f"𝐳 = 𝑊{x} + 𝐛,  largest 𝑧_{{𝑘}} wins")
    if len(model.feature_map.terms) > MAX_WRITTEN_TERMS:
        return formula(f"𝐰^{{T}}{x} + 𝑏 = {level}")
    symbols = [f"\u2009{term_symbol(term)}" for term in model.feature_map.terms]
    values = zip(model.user_parameters[0], weight_decimals(model.feature_map), strict=True)
    terms = [
        formula_number(*value) + symbol
        for value, symbol in zip(values, [*symbols, ""], strict=True)
    ]
    return formula(" + ".join(terms).replace(f"+ {MINUS}", f"{MINUS} ") + f" = {level}")


def _held_out_style(frame: Frame) -> str:
    is_dotted = frame.fit and frame.fit.is_sampled and len(frame.dataset) > MAX_SHAPED
    return "paler" if is_dotted else "hollow"


def model_notes(model: LinearModel, frame: Frame, projection: Projection) -> list[LegendEntry]:
    notes, degree, has_two_axes = [], model.feature_map.degree, projection.has_two_axes
    if has_two_axes and model.family is OVR:
        notes.append(plain("dashed in colour: one vs rest"))
    elif has_two_axes and model.family is not BINARY and degree == 1:
        notes.append(plain("dashed: ") + formula(f"𝑝 = {SOFTMAX_LEVEL}"))
    elif has_two_axes and model.family is BINARY and degree > 1:
        notes.append(plain("dashed: ") + formula("𝑝 = {}, {}".format(*CONTOUR_LEVELS)))
    if degree > 1:
        term_count = len(model.feature_map.terms)
        notes.append(formula("𝜙") + plain(f": {term_count} terms, to degree {degree}"))
    if frame.settings.holdout:
        notes.append(plain(f"{_held_out_style(frame)}: held out"))
    if model.feature_map.active:
        notes.append(plain(CENTRED if frame.settings.standardize == CENTRE else STANDARDISED))
    return [LegendEntry(note) for note in notes]


def _stable_sample(ids: Ints) -> Ints:
    """Return at most MAX_RINGS of the ids, chosen by a hash so that rings do not flicker."""
    if len(ids) <= MAX_RINGS:
        return ids
    return ids[np.argpartition(ids * 2654435761 % 2**32, MAX_RINGS)[:MAX_RINGS]]


def error_rings(
    frame: Frame, fit: Fit, drawn: LabelledData, theme: Theme
) -> tuple[Items, list[LegendEntry]]:
    """Return rings round the misclassified points and the next batch, and their legend."""
    size = theme.marker_size(len(drawn))

    def around(ids: Ints, widening: float, stroke: Stroke) -> Circles:
        index, found = drawn.points.find(np.sort(_stable_sample(ids)))
        return Circles(positions(drawn)[index[found]], size * widening + theme.px(4), stroke)

    trained, error_count = frame.dataset, sum(fit.error_counts)
    wrong = fit.plotted_points.dataset.points.ids[fit.plotted_points.wrong]
    thin, thick = Stroke(theme.text, theme.thin_line), Stroke(theme.accent, theme.main_line)
    if len(wrong) > MAX_RINGS / 2:
        # Many rings would hide the boundary, so they are fainter unless it is drawn on top.
        strength = 1.0 if len(drawn) > MANY_POINTS else 0.55
        thin = Stroke(mix(theme.card, theme.text, strength), theme.hairline)
    items: Items = {"misclassified": around(wrong, 1.5, thin)}
    count = f"{error_count:,}".rjust(len(f"{len(trained):,}"), FIGURE_SPACE)
    limit = f" (up to {MAX_RINGS} ringed)" if error_count > MAX_RINGS else ""
    if fit.is_sampled:
        limit = " (a sample ringed)"
    held = ""
    if frame.problem.held_out_objective:
        held = f", {fit.error_counts.held_out:,} of them {_held_out_style(frame)}"
    legend = [LegendEntry(plain(f"{count} misclassified{frame.step_suffix}{held}{limit}"), thin)]
    if fit.batch is not None:
        is_single = len(fit.batch) == 1
        items["batch"] = around(trained.points.ids[fit.batch], 2.2, thick)
        many = f" ({MAX_RINGS} ringed)" if len(fit.batch) > MAX_RINGS else ""
        legend.append(LegendEntry(plain("next point" if is_single else f"next batch{many}"), thick))
    return items, legend
