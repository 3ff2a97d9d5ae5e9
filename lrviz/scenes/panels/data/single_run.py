"""The data panel: the points, and what the model makes of the plane."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from lrviz.core.arrays import Ints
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
    Stroke,
    with_on_top,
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
from lrviz.scenes.panels.data.boundary import (
    CONTOUR_LEVELS,
    SOFTMAX_LEVEL,
    boundary_lines,
    straight_edges,
)
from lrviz.scenes.panels.data.curves import curved_edges, curved_items, traced_scores
from lrviz.scenes.panels.data.readout import readout
from lrviz.scenes.panels.data.shading import regions, score_planes, shading
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit
from lrviz.training.analysis.step_breakdown import errors
from lrviz.training.settings import CENTRE, Settings

# More rings than this would hide the points.
MAX_RINGS = 200
# More points than this would hide the lines, which then go on top.
CROWDED_POINTS = 700
CURVE_POINTS = 160
MAX_SIZED, SIZE_GRADES = 2000, 7
MAX_WRITTEN_TERMS = 3
CENTRED = "centred; weights in your units"
STANDARDISED = "standardised; weights in your units"


def plane_axes(
    frame: Frame | None, dataset: LabelledData, view: Viewport, theme: Theme
) -> tuple[Axis, Axis]:
    names = dataset.feature_names
    horizontal = x_axis(feature_title(0, names), view, theme)
    if len(names) == 2:
        return horizontal, y_axis(feature_title(1, names), view, theme)
    return horizontal, Axis(
        plain("probability" if frame and frame.fit else "label"), PROBABILITY_TICKS
    )


def data_scene(
    frame: Frame | None,
    dataset: LabelledData,
    view: Viewport,
    theme: Theme,
    pointer: Sequence[float] | None = None,
    selected: int | None = None,
    sized_by_error: bool = False,
    role: str = "selected",
) -> Scene:
    """`dataset` may be newer than the frame's, so that a dragged point never lags.

    `role` is what the key calls the selected point.
    """
    size = theme.marker_size(len(dataset))
    points = Markers(
        positions(dataset), _styles(dataset, frame.settings if frame else None), size, static=True
    )
    axes = plane_axes(frame, dataset, view, theme)
    selection: Items = {}
    stroke = Stroke(theme.accent, theme.main_line, dashed=True)
    index, found = dataset.points.find(np.array([-1 if selected is None else selected]))
    if found[0]:
        ring = Circles(points.positions[index], 2.2 * size + theme.px(10), stroke)
        selection = {"selected": ring}
    # A speaker says which point is meant, and the key has little room.
    is_told = theme.is_projected and role == "selected"
    selection_key = [LegendEntry(plain(role), stroke)] * len(selection) * (not is_told)
    if frame is None or frame.fit is None:
        return Scene(view, {"points": points, **selection}, axes, key=tuple(selection_key))

    model, items = frame.fit.model, _model_items(frame, frame.fit, view, theme)
    rings, key = _rings(frame, frame.fit, dataset, size, theme)
    if sized_by_error and len(dataset) <= MAX_SIZED:
        items |= _sized(points, frame, frame.fit, dataset)
        key.append(LegendEntry(plain("size: error")))
    else:
        items["points"] = points
        key += [LegendEntry(plain(f"sizes need at most {MAX_SIZED:,} points"))] * sized_by_error
    items |= rings | selection
    key += selection_key
    if len(dataset) > CROWDED_POINTS:
        items = with_on_top(items, "^(boundary|edges|curve)")
    if pointer is not None:
        items["readout"] = readout(model, np.array(pointer), dataset, view, theme)
    return Scene(
        view,
        items,
        axes,
        equation(model, logit(frame.threshold)),
        (*key, *model_notes(model, frame)),
    )


def _model_items(frame: Frame, fit: Fit, view: Viewport, theme: Theme) -> Items:
    model, slots, cut = fit.model, frame.dataset.slots, logit(frame.threshold)
    if model.feature_map.degree > 1:
        items = curved_items(model, cut, slots, view, theme)
    else:
        planes = score_planes(model, view) - (0, 0, cut)
        polygons = regions(model, planes)
        items = shading(model, planes, polygons, slots, view, theme)
        items |= boundary_lines(model, planes, cut, polygons, frame.dataset, view, theme)
    if len(model.feature_names) == 1:
        curves = _probability_curves(model, slots, view, theme)
        items |= curves
        if len(curves) > 1:
            # Each carries its marker at its peak, so that colour is not all that tells them apart.
            inner = [curve.points[8:-8] for curve in curves.values()]
            peaks = np.array([points[points[:, 1].argmax()] for points in inner])
            items["curve markers"] = Markers(peaks, np.array(slots), theme.px(16))
    return items


def outline(frame: Frame, fit: Fit, stroke: Stroke, view: Viewport, theme: Theme) -> Items:
    """The model's main lines alone, all in one stroke."""
    model, cut = fit.model, logit(frame.threshold)
    if model.feature_map.degree > 1:
        items = curved_edges(traced_scores(model, cut, view), stroke, view)
    else:
        polygons = regions(model, score_planes(model, view) - (0, 0, cut))
        items = {"boundary": Lines(straight_edges(polygons, view), stroke)}
    if len(model.feature_names) == 1:
        curves = _probability_curves(model, frame.dataset.slots, view, theme)
        items |= {name: Path(curve.points, stroke) for name, curve in curves.items()}
    return items


def _styles(dataset: LabelledData, settings: Settings | None) -> Ints:
    return (
        _held_out_styles(dataset, settings)
        if settings and settings.holdout
        else dataset.points.slots
    )


@lru_cache(maxsize=2)
def _held_out_styles(dataset: LabelledData, settings: Settings) -> Ints:
    return dataset.points.slots + HOLLOW * settings.held_out(dataset.points)


def _sized(points: Markers, frame: Frame, fit: Fit, drawn: LabelledData) -> Items:
    """Larger the harder they pull."""
    index, found = frame.dataset.points.find(drawn.points.ids)
    error = np.abs(errors(frame, fit, index)).max(axis=0) * found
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


def model_notes(model: LinearModel, frame: Frame) -> list[LegendEntry]:
    notes, degree, is_plane = [], model.feature_map.degree, len(model.feature_names) == 2
    if is_plane and model.family is OVR:
        notes.append(plain("dashed in colour: one vs rest"))
    elif is_plane and model.family is not BINARY and degree == 1:
        notes.append(plain("dashed: ") + formula(f"𝑝 = {SOFTMAX_LEVEL}"))
    elif is_plane and model.family is BINARY and degree > 1:
        notes.append(plain("dashed: ") + formula("𝑝 = {}, {}".format(*CONTOUR_LEVELS)))
    if degree > 1:
        notes.append(
            formula("𝜙") + plain(f": {len(model.feature_map.terms)} terms, to degree {degree}")
        )
    if frame.settings.holdout:
        notes.append(plain(f"{_held_out_style(frame)}: held out"))
    if model.feature_map.active:
        notes.append(plain(CENTRED if frame.settings.standardize == CENTRE else STANDARDISED))
    return [LegendEntry(note) for note in notes]


def _probability_curves(
    model: LinearModel, slots: tuple[int, ...], view: Viewport, theme: Theme
) -> dict[str, Path]:
    x = np.linspace(view.left, view.right, CURVE_POINTS)
    probabilities = model.family.raw_probabilities(model.scores(x[:, None]))
    return {
        f"curve {slots[index]}": Path(
            np.column_stack([x, probabilities[index]]),
            Stroke(theme.classes[slots[index]], theme.main_line),
        )
        for index in model.family.row_classes(len(slots))
    }


def _steady_sample(ids: Ints) -> Ints:
    """At most MAX_RINGS of the ids, chosen by a hash so that rings do not flicker."""
    if len(ids) <= MAX_RINGS:
        return ids
    return ids[np.argpartition(ids * 2654435761 % 2**32, MAX_RINGS)[:MAX_RINGS]]


def _rings(
    frame: Frame, fit: Fit, drawn: LabelledData, size: float, theme: Theme
) -> tuple[Items, list[LegendEntry]]:
    def around(ids: Ints, widening: float, stroke: Stroke) -> Circles:
        index, found = drawn.points.find(np.sort(_steady_sample(ids)))
        return Circles(positions(drawn)[index[found]], size * widening + theme.px(4), stroke)

    trained, error_counts = frame.dataset, sum(fit.error_counts)
    wrong = fit.shown.dataset.points.ids[fit.shown.wrong]
    thin, thick = Stroke(theme.text, theme.thin_line), Stroke(theme.accent, theme.main_line)
    if len(wrong) > MAX_RINGS / 2:
        # Fainter, or they would hide the line; but in a crowd the line goes on top.
        strength = 1.0 if len(drawn) > CROWDED_POINTS else 0.55
        thin = Stroke(mix(theme.card, theme.text, strength), theme.hairline)
    items: Items = {"misclassified": around(wrong, 1.5, thin)}
    count = f"{error_counts:,}".rjust(len(f"{len(trained):,}"), FIGURE_SPACE)
    limit = f" (up to {MAX_RINGS} ringed)" if error_counts > MAX_RINGS else ""
    if fit.is_sampled:
        limit = " (a sample ringed)"
    held = (
        f", {fit.error_counts.held_out:,} of them {_held_out_style(frame)}"
        if frame.problem.validation
        else ""
    )
    key = [LegendEntry(plain(f"{count} misclassified{frame.as_of}{held}{limit}"), thin)]
    if fit.batch is not None:
        is_single = len(fit.batch) == 1
        items["batch"] = around(trained.points.ids[fit.batch], 2.2, thick)
        many = f" ({MAX_RINGS} ringed)" * (len(fit.batch) > MAX_RINGS)
        key.append(LegendEntry(plain("next point" if is_single else f"next batch{many}"), thick))
    return items, key
