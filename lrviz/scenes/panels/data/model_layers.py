"""What a model adds to the data panel: shading, contours, the boundary and probability curves."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lrviz.core.data.dataset import LabelledData
from lrviz.core.links import logit
from lrviz.core.model import LinearModel
from lrviz.scenes.drawing.primitives import Items, Lines, Markers, Path, Stroke
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.data.boundary import boundary_lines, has_zero_weights, straight_edges
from lrviz.scenes.panels.data.curves import CURVE_POINTS, level_curves
from lrviz.scenes.panels.data.polynomial import curved_edges, curved_items, traced_scores
from lrviz.scenes.panels.data.shading import regions, score_planes, shading
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.projection import Projection
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit


class ModelLayers(NamedTuple):
    """A model's items, in layers from the bottom up. `curves` are for a plot of one feature."""

    shading: Items
    contours: Items
    boundary: Items
    arrow: Items
    curves: Items


def model_layers(
    frame: Frame, fit: Fit, inputs: PanelInput, view: Viewport, theme: Theme
) -> ModelLayers:
    projection, whole = inputs.projection, inputs.view_state.pictured(fit.model)
    points = projection.points(frame.dataset)
    if projection.has_levels:
        index = frame.class_index(inputs.view_state.slot)
        levels = level_curves(whole, points, projection, index, view, theme)
        return ModelLayers({}, {}, {}, {}, {**levels})
    model, slots, cut = projection.model(whole), frame.dataset.slots, logit(frame.threshold)
    curves: Items = {}
    if not projection.has_two_axes:
        paths = _probability_curves(model, slots, view, theme)
        curves |= paths
        if len(paths) > 1:
            # Each curve has its class's marker at its peak, so that colour is not the only cue.
            inner = [path.points[8:-8] for path in paths.values()]
            peaks = np.array([points[points[:, 1].argmax()] for points in inner])
            curves["curve markers"] = Markers(peaks, np.array(slots), theme.px(16))
    if has_zero_weights(fit):
        # Rounding errors would decide where the boundary lies.
        parameters = np.zeros(model.parameters.shape)
        parameters[:, -1] = model.parameters[:, -1].round(4)
        model = replace(model, parameters=parameters)
    if model.feature_map.degree > 1:
        layers = ModelLayers(*curved_items(model, cut, slots, view, theme), {}, curves)
    else:
        planes = score_planes(model, view) - (0, 0, cut)
        polygons = regions(model, planes)
        lines = boundary_lines(model, planes, cut, polygons, points, view, theme)
        layers = ModelLayers(shading(model, planes, polygons, slots, view, theme), *lines, curves)
    # Among other lines, the dashed contours would be mistaken for margins or kept boundaries.
    return layers._replace(contours={}) if inputs.view_state.has_other_lines else layers


def boundary_of(model: LinearModel, cut: float, stroke: Stroke, view: Viewport) -> Items:
    """Return the boundary at the score `cut`, for a model of the plotted features."""
    if model.feature_map.degree > 1:
        return curved_edges(traced_scores(model, cut, view), stroke, view)
    polygons = regions(model, score_planes(model, view) - (0, 0, cut))
    return {"boundary": Lines(straight_edges(polygons, view), stroke)}


def lines_of(
    model: LinearModel,
    plotted: LabelledData,
    projection: Projection,
    class_index: int,
    stroke: Stroke,
    view: Viewport,
    theme: Theme,
    has_boundary: bool = True,
) -> Items:
    """Return only the boundary and the probability curves, all in one stroke."""
    if projection.has_levels:
        lines = level_curves(model, plotted, projection, class_index, view, theme)
        return {name: replace(line, stroke=stroke) for name, line in lines.items()}
    model = projection.model(model)
    items = boundary_of(model, logit(model.threshold), stroke, view) if has_boundary else Items()
    if not projection.has_two_axes:
        is_same = len(model.classes) == len(plotted.slots)
        slots = plotted.slots if is_same else tuple(range(len(model.classes)))
        curves = _probability_curves(model, slots, view, theme)
        items |= {name: Path(curve.points, stroke) for name, curve in curves.items()}
    return items


def main_lines(
    frame: Frame, fit: Fit, inputs: PanelInput, stroke: Stroke, view: Viewport, theme: Theme
) -> Items:
    projection, index = inputs.projection, frame.class_index(inputs.view_state.slot)
    model = inputs.view_state.pictured(fit.model).at_threshold(frame.threshold)
    plotted, has_boundary = projection.points(frame.dataset), not has_zero_weights(fit)
    return lines_of(model, plotted, projection, index, stroke, view, theme, has_boundary)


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
