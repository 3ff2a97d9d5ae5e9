"""The whole data panel, as the user chose to look at it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.data.dataset import LabelledData
from lrviz.core.metrics import least_squares
from lrviz.scenes.drawing.primitives import LegendEntry, Lines, Scene, Stroke, horizontal_lines
from lrviz.scenes.drawing.spans import plain
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.data.comparison import overlaid, side_by_side
from lrviz.scenes.panels.data.single_run import data_scene
from lrviz.scenes.panels.kind import PanelKind
from lrviz.scenes.panels.sigmoid.modes import LEAST_SQUARES_Y_RANGE
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame

SHADING = "shading", "region", "doubt"


def is_side_by_side(frame: Frame | None, view_state: ViewState) -> bool:
    is_comparing = bool(frame and frame.compared and frame.fit)
    return is_comparing and view_state.side_by_side and not view_state.model_hidden


def _has_line(dataset: LabelledData, view_state: ViewState) -> bool:
    return view_state.sigmoid_mode == "line" and (dataset.feature_count, len(dataset.slots)) == (
        1,
        2,
    )


def plane_view(
    dataset: LabelledData, view_state: ViewState, width: float, height: float
) -> Viewport:
    view = view_state.camera_for(dataset).viewport(dataset, width, height)
    if _has_line(dataset, view_state):
        return replace(view, bottom=LEAST_SQUARES_Y_RANGE[0], top=LEAST_SQUARES_Y_RANGE[1])
    return view


@lru_cache(maxsize=1)
def _least_squares_line(dataset: LabelledData, left: float, right: float) -> Floats:
    ends = np.array([left, right])
    return np.column_stack([ends, least_squares(dataset.X[:, 0], dataset.labels, ends)])


def _with_line(scene: Scene, dataset: LabelledData, theme: Theme) -> Scene:
    view, stroke = scene.view, Stroke(theme.runs[3], theme.main_line)
    line = _least_squares_line(dataset, view.left, view.right)
    items = {
        "grid": horizontal_lines(view, [0, 1], Stroke(theme.muted, theme.hairline, dashed=True)),
        "least squares": Lines(line[None], stroke),
    }
    entry = LegendEntry(plain("least squares"), stroke, is_line=True)
    shading = {key: item for key, item in scene.items.items() if key.startswith(SHADING)}
    return replace(scene, items=shading | items | scene.items, key=(entry, *scene.key))


def plane_scene(
    frame: Frame | None,
    dataset: LabelledData,
    view_state: ViewState,
    view: Viewport,
    theme: Theme,
    pointer: Sequence[float] | None = None,
    role: str = "selected",
) -> Scene:
    frame = None if view_state.model_hidden else frame
    if frame and is_side_by_side(frame, view_state):
        return side_by_side(frame, view_state, view.width, view.height, theme)
    marks = pointer, view_state.selected, view_state.sized_by_error, role
    scene = overlaid(data_scene(frame, dataset, view, theme, *marks), frame, theme)
    return (
        _with_line(scene, dataset, theme)
        if _has_line(dataset, view_state) and len(dataset)
        else scene
    )


def _panel_scene(
    frame: Frame, view_state: ViewState, width: float, height: float, theme: Theme
) -> Scene:
    view = plane_view(frame.dataset, view_state, width, height)
    return plane_scene(frame, frame.dataset, view_state, view, theme)


PANEL = PanelKind("Data", _panel_scene)
