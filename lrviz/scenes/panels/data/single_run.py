"""The data panel for one run: the points, the model's layers and the legend."""

from dataclasses import replace

import numpy as np

from lrviz.core.arrays import Ints
from lrviz.core.caching import cache_latest
from lrviz.core.data.dataset import LabelledData
from lrviz.core.families import BINARY
from lrviz.core.links import logit
from lrviz.core.locale import _
from lrviz.scenes.camera import positions
from lrviz.scenes.drawing.primitives import (
    Items,
    Label,
    LegendEntry,
    Lines,
    Markers,
    Path,
    Scene,
    Series,
    class_series,
)
from lrviz.scenes.drawing.shapes import HOLLOW
from lrviz.scenes.drawing.spans import prose
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.data.annotations import (
    contour_notes,
    equation,
    figure_title,
    model_notes,
    plane_axes,
    slice_notes,
    uses_names,
)
from lrviz.scenes.panels.data.curves import confidence_bands, level_guides, level_legend
from lrviz.scenes.panels.data.model_layers import model_layers
from lrviz.scenes.panels.data.observed import observed_items, observed_legend
from lrviz.scenes.panels.data.rings import error_rings, selection_ring
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.proportions import observed_groups
from lrviz.scenes.stacks import StackLayout, Stacks, find_stacks, lay_out, numbered
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.inference import inference_of
from lrviz.training.analysis.predictions import Fit
from lrviz.training.analysis.step_breakdown import errors
from lrviz.training.settings import Settings

# More points than this would hide the lines, which then go on top.
MANY_POINTS = 700
RARE_SHARE = 0.1
MAX_SIZED, SIZE_GRADES = 2000, 7


def _bands(
    frame: Frame, fit: Fit, inputs: PanelInput, view: Viewport, theme: Theme
) -> tuple[Items, list[LegendEntry]]:
    """Return the confidence bands on the curves of measured data, and a note about them."""
    is_wanted = frame.dataset.is_measured and not (inputs.view_state.band_hidden or frame.compared)
    if not (is_wanted and frame.is_binary) or inputs.projection.has_two_axes:
        return {}, []
    inference = inference_of(frame)
    if inference.reason:
        return {}, [
            LegendEntry(prose(_("no confidence band: see Coefficients")))
        ] if inputs.is_live else []
    bands = confidence_bands(frame, fit, inference, inputs.projection, view, theme)
    return bands, [LegendEntry(prose(_("shaded: 95 % confidence")))]


def data_scene(inputs: PanelInput, view: Viewport, theme: Theme, guides: Items) -> Scene:
    """Return the points and the model of one run. `guides` are drawn just above the shading."""
    frame, projection = inputs.frame, inputs.projection
    dataset, axes = projection.points(inputs.dataset), plane_axes(inputs, view, theme)
    styles = marker_styles(dataset, frame.settings if frame else None)
    markers = Markers(positions(dataset), styles, theme.marker_size(len(dataset)), static=True)
    points: Items = {"points": markers}
    series, is_grouped = class_series(dataset), observed_groups(dataset) is not None
    layout = None
    if not (is_grouped or inputs.view_state.sized_by_error or dataset.points.counts is not None):
        layout = _stack_layout(dataset, frame.settings if frame else None, view, theme)
        points = layout.items if layout else points
    if dataset.is_measured and len(dataset) > MANY_POINTS and not (layout or is_grouped):
        points |= _rare_points(dataset, frame.settings if frame else None, markers.size)
    if is_grouped:
        index = frame.class_index(inputs.view_state.slot) if frame else -1
        points = observed_items(dataset, min(index, len(dataset.slots) - 1), view, theme)
        has_classes = projection.has_two_axes or (len(series) > 2 and projection.split is None)
        series = series if has_classes else ()
    # Shading would hide a confidence band.
    is_shaded = projection.has_two_axes or not (dataset.is_measured or projection.has_levels)
    if not is_shaded:
        threshold = frame.threshold if frame and frame.is_binary else None
        guides = level_guides(dataset, threshold, view, theme) | guides
    about_points = [*level_legend(dataset, theme), *observed_legend(dataset, theme)]
    if layout and layout.stacks.counts.max() > 1 and not theme.is_projected:
        has_numbers = any(isinstance(item, Label) for item in layout.items.values())
        words = _("numbers: identical points") if has_numbers else _("larger: identical points")
        about_points.append(LegendEntry(prose(words)))
    selection, selection_legend = selection_ring(dataset, inputs.marked, theme), []
    is_selected = inputs.marked == inputs.view_state.selected
    # When presenting, the legend has little room and the speaker can name the selected point.
    if selection and not (theme.is_projected and is_selected):
        role = prose(_("selected") if is_selected else _("largest error"))
        selection_legend = [LegendEntry(role, selection["selected"].stroke)]
    if frame is None or frame.fit is None:
        items = {**guides, **points, **selection}
        notes = *slice_notes(inputs), *about_points, *selection_legend
        return Scene(view, items, axes, legend=notes, series=series)
    model, layers = frame.fit.model, model_layers(frame, frame.fit, inputs, view, theme)
    rings, legend = Items(), list[LegendEntry]()
    if not (is_grouped or inputs.is_plain):
        rings, legend = error_rings(frame, frame.fit, dataset, layout, view, theme)
    if inputs.view_state.sized_by_error and len(dataset) <= MAX_SIZED and not is_grouped:
        points = _sized(markers, frame, frame.fit, dataset)
        legend.append(LegendEntry(prose(_("size: error"))))
    elif inputs.view_state.sized_by_error:
        legend.append(
            LegendEntry(
                prose(_("sizes need at most {count:,} single points").format(count=MAX_SIZED))
            )
        )
    bands, band_legend = _bands(frame, frame.fit, inputs, view, theme)
    legend = [*slice_notes(inputs), *about_points, *legend, *selection_legend, *band_legend]
    if not inputs.is_plain:
        legend += contour_notes(model, layers.contours)
        legend += model_notes(model, frame, projection, theme.is_projected)
    items = (layers.shading if is_shaded else {}) | guides | bands | layers.contours
    points = {**points, **rings, **selection}
    if inputs.is_plain and frame.dataset.is_measured:
        layers = layers._replace(arrow={})  # With unequal scales it is not the direction of w.
    if len(dataset) > MANY_POINTS or is_grouped:
        items |= layers.arrow | points | layers.boundary | layers.curves
        for key, label in layers.contours.items():
            if isinstance(label, Label) and not is_grouped:
                del items[key]
                items[key] = replace(label, background=theme.card)
    else:
        items |= layers.boundary | layers.arrow | layers.curves | points
    line = next(iter(layers.boundary.values()), None)
    if isinstance(line, Lines | Path) and not frame.compared:
        series += (
            Series(_("boundary") if model.family is BINARY else _("boundaries"), line.stroke),
        )
    headline = equation(
        model, logit(frame.threshold), uses_names(inputs), view.width / theme.px(15)
    )
    return Scene(view, items, axes, headline, tuple(legend), series, title=figure_title(inputs))


@cache_latest
def _rare_points(dataset: LabelledData, settings: Settings | None, size: float) -> Items:
    """Return the points of a rare class again, to be drawn on top of a crowd of the other."""
    counts = np.bincount(dataset.labels)
    if len(counts) != 2 or counts.min() > RARE_SHARE * len(dataset):
        return {}
    rows = np.flatnonzero(dataset.labels == counts.argmin())
    styles = marker_styles(dataset, settings)[rows]
    return {"rare points": Markers(positions(dataset)[rows], styles, 1.4 * size, static=True)}


@cache_latest
def _stacks(dataset: LabelledData, settings: Settings | None) -> Stacks | None:
    return find_stacks(positions(dataset), marker_styles(dataset, settings))


@cache_latest
def _stack_layout(
    dataset: LabelledData, settings: Settings | None, view: Viewport, theme: Theme
) -> StackLayout | None:
    stacks = _stacks(dataset, settings)
    if stacks is None:
        return None
    return numbered(lay_out(stacks, theme.marker_size(len(stacks.counts)), view), view, theme)


def marker_styles(dataset: LabelledData, settings: Settings | None) -> Ints:
    """Return each point's slot, with HOLLOW added for the points that are held out."""
    if settings and settings.has_test_set(dataset):
        return _held_out_styles(dataset, settings)
    return dataset.points.slots


@cache_latest
def _held_out_styles(dataset: LabelledData, settings: Settings) -> Ints:
    return dataset.points.slots + np.where(settings.held_out(dataset), HOLLOW, 0)


def _sized(points: Markers, frame: Frame, fit: Fit, drawn: LabelledData) -> Items:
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
