"""The data panel's complete scene, assembled according to the view state."""

from dataclasses import replace

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.caching import cache_latest
from lrviz.core.data.dataset import LabelledData
from lrviz.core.locale import N_, _
from lrviz.core.metrics import least_squares
from lrviz.scenes.camera import x_positions
from lrviz.scenes.descriptions import spoken_labels, spoken_points
from lrviz.scenes.drawing.primitives import (
    Circles,
    Items,
    Label,
    LegendEntry,
    Lines,
    Polygon,
    Scene,
    Stroke,
    horizontal_lines,
)
from lrviz.scenes.drawing.spans import prose, spoken
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.data.comparison import overlaid, side_by_side
from lrviz.scenes.panels.data.readout import readout
from lrviz.scenes.panels.data.rings import misclassified
from lrviz.scenes.panels.data.single_run import data_scene
from lrviz.scenes.panels.data.what_if import lines_beside
from lrviz.scenes.panels.kind import Gestures, Numbers, PanelInput, PanelKind, Place
from lrviz.scenes.panels.sigmoid.modes import LEAST_SQUARES_Y_RANGE
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit

NOT_SIDE_BY_SIDE = N_("Kept boundaries and overlays are not drawn side by side.")


def is_side_by_side(frame: Frame | None, view_state: ViewState) -> bool:
    is_comparing = bool(frame and frame.compared and frame.fit)
    return is_comparing and view_state.side_by_side and not view_state.model_hidden


def _has_least_squares(plotted: LabelledData, view_state: ViewState) -> bool:
    is_binary_line = (
        plotted.feature_count == 1 and len(plotted.slots) == 2 and not plotted.schema.categories
    )
    return is_binary_line and view_state.sigmoid_mode == "line"


@cache_latest
def plane_view(
    dataset: LabelledData, view_state: ViewState, width: float, height: float
) -> Viewport:
    plotted = view_state.plotted(dataset)
    view = view_state.camera_for(dataset).viewport(plotted, width, height)
    if _has_least_squares(plotted, view_state):
        return replace(view, bottom=LEAST_SQUARES_Y_RANGE[0], top=LEAST_SQUARES_Y_RANGE[1])
    return view


@cache_latest
def _least_squares_line(plotted: LabelledData, left: float, right: float) -> Floats:
    ends = np.array([left, right])
    return np.column_stack(
        [ends, least_squares(plotted.X[:, 0], plotted.labels, ends, plotted.points.counts)]
    )


def _crosshair(position: tuple[float, float], view: Viewport, theme: Theme) -> Lines:
    directions = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])
    arms = np.stack([theme.px(8) * directions, theme.px(26) * directions], axis=1)
    ends = view.from_pixels(view.to_pixels(np.array(position)) + arms)
    return Lines(ends, Stroke(theme.text, 0.7 * theme.main_line))


def _case_marker(frame: Frame, fit: Fit, inputs: PanelInput, view: Viewport, theme: Theme) -> Items:
    """Mark the case that the Predict panel works out, with lines to both axes."""
    projection, case = inputs.projection, np.array([inputs.view_state.case_for(inputs.dataset)])
    if projection.has_two_axes:
        x, y = projection.to_plot(case)[0]
    else:
        x = x_positions(projection.points(inputs.dataset), case[:, projection.features])[0]
        p = fit.model.family.raw_probabilities(inputs.view_state.pictured(fit.model).scores(case))
        y = p[frame.class_index(inputs.view_state.slot), 0]
    ends = np.array([[(x, view.bottom), (x, y)], [(view.left, y), (x, y)]])
    # A diamond in a halo, since a dot would look like a point of the first class.
    diamond = view.to_pixels(np.array([x, y])) + theme.px(9) * np.array(
        [(0, 1), (1, 0), (0, -1), (-1, 0)]
    )
    centre, size = np.array([[x, y]]), theme.px(26)
    return {
        "case lines": Lines(ends, Stroke(theme.accent, theme.thin_line, dashed=True)),
        "case halo": Circles(centre, size, Stroke(theme.card, 1), filled=True),
        "case": Circles(centre, size, Stroke(theme.accent, 0.7 * theme.main_line)),
        "case centre": Polygon(view.from_pixels(diamond), theme.accent, smooth=True),
    }


def _panel_scene(inputs: PanelInput, width: float, height: float, theme: Theme) -> Scene:
    if inputs.view_state.model_hidden:
        inputs = replace(inputs, frame=None)
    frame, dataset, projection = inputs.frame, inputs.dataset, inputs.projection
    if frame and is_side_by_side(frame, inputs.view_state):
        scene = side_by_side(frame, inputs, width, height, theme)
        if not inputs.view_state.has_other_lines:
            return scene
        note = LegendEntry(prose(_(NOT_SIDE_BY_SIDE)))
        return replace(scene, legend=(*scene.legend, note), remarks=(_(NOT_SIDE_BY_SIDE),))

    view = plane_view(dataset, inputs.view_state, width, height)
    plotted = projection.points(dataset)
    guides, overlay, legend = Items(), Items(), []
    if _has_least_squares(plotted, inputs.view_state) and len(dataset):
        stroke = Stroke(theme.runs[3], theme.main_line)
        line = _least_squares_line(plotted, view.left, view.right)
        guides["grid"] = horizontal_lines(view, [0, 1], Stroke(theme.muted, theme.hairline, True))
        guides["least squares"] = Lines(line[None], stroke)
        legend.append(LegendEntry(prose(_("least squares")), stroke, is_line=True))
    beside = lines_beside(inputs, view, theme)
    if (
        frame
        and frame.fit
        and (temperature := inputs.view_state.temperature_of(frame.fit.model)) != 1
    ):
        beside.legend.append(
            LegendEntry(
                prose(
                    _("probabilities at temperature {temperature:g}").format(
                        temperature=temperature
                    )
                )
            )
        )
    overlay |= beside.above
    scene = data_scene(inputs, view, theme, guides | beside.below)
    if frame and frame.fit and frame.compared:
        scene = overlaid(scene, frame, inputs, theme)
    if frame and frame.fit and inputs.shows_case:
        overlay |= _case_marker(frame, frame.fit, inputs, view, theme)
    if frame and frame.fit and inputs.pointer is not None:
        pointer = np.array(inputs.pointer)
        values = readout(frame.fit.model, inputs.view_state, pointer, dataset, view, theme)
        if isinstance(values, Label):
            overlay["readout"] = values
        else:
            scene = replace(scene, readout=values)
    if inputs.crosshair:
        overlay["crosshair"] = _crosshair(inputs.crosshair, view, theme)
    entries = *legend, *scene.legend, *beside.legend
    remarks = tuple(spoken(entry.text) for entry in beside.legend)
    return replace(scene, items=scene.items | overlay, legend=entries, remarks=remarks)


def _describe(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    if view_state.model_hidden:
        return [spoken_points(frame)]
    return [
        spoken_points(frame),
        _("Boundary: {equation}").format(equation=spoken(scene.headline)) if scene.headline else "",
        misclassified(sum(fit.error_counts)) + frame.step_suffix,
        spoken_labels(scene).get("readout", ", ".join(map(spoken, scene.readout))),
        *scene.remarks,
    ]


PANEL = PanelKind(
    N_("Data"),
    _panel_scene,
    place=Place.MAIN,
    about="The points, and the decision boundary where the prediction changes.",
    describe=_describe,
    shows_plane=True,
    shows_compared=True,
    numbers=(Numbers.POINTS, Numbers.WEIGHTS),
    gestures=Gestures.EDIT_POINTS,
    has_plot_per_run=lambda state: state.side_by_side,
    has_legend=True,
    magnification=1.2,
)
