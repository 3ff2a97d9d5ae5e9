"""The whole data panel, as the user chose to look at it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.dataset import Dataset
from lrviz.core.metrics import least_squares
from lrviz.scenes.comparison import overlaid, side_by_side
from lrviz.scenes.data import data_scene
from lrviz.scenes.look import Look
from lrviz.scenes.panels.kind import PanelKind
from lrviz.scenes.primitives import KeyEntry, Lines, Scene, Stroke, level_lines
from lrviz.scenes.readings import LINE_HEIGHTS
from lrviz.scenes.text import plain
from lrviz.scenes.theme import Theme
from lrviz.scenes.viewport import Viewport
from lrviz.training.frame import Frame

SHADING = "shading", "region", "doubt"


def is_divided(frame: Frame | None, look: Look) -> bool:
    has_rivals = bool(frame and frame.rivals and frame.fit)
    return has_rivals and look.side_by_side and not look.model_hidden


def _has_line(dataset: Dataset, look: Look) -> bool:
    return look.reading == "line" and (dataset.feature_count, len(dataset.slots)) == (1, 2)


def plane_view(dataset: Dataset, look: Look, width: float, height: float) -> Viewport:
    view = look.camera_for(dataset).viewport(dataset, width, height)
    if _has_line(dataset, look):
        return replace(view, bottom=LINE_HEIGHTS[0], top=LINE_HEIGHTS[1])
    return view


@lru_cache(maxsize=1)
def _least_squares_line(dataset: Dataset, left: float, right: float) -> Floats:
    ends = np.array([left, right])
    return np.column_stack([ends, least_squares(dataset.X[:, 0], dataset.labels, ends)])


def _with_line(scene: Scene, dataset: Dataset, theme: Theme) -> Scene:
    view, stroke = scene.view, Stroke(theme.runs[3], theme.main_line)
    line = _least_squares_line(dataset, view.left, view.right)
    items = {
        "grid": level_lines(view, [0, 1], Stroke(theme.muted, theme.hairline, dashed=True)),
        "least squares": Lines(line[None], stroke),
    }
    entry = KeyEntry(plain("least squares"), stroke, is_line=True)
    shading = {key: item for key, item in scene.items.items() if key.startswith(SHADING)}
    return replace(scene, items=shading | items | scene.items, key=(entry, *scene.key))


def plane_scene(
    frame: Frame | None,
    dataset: Dataset,
    look: Look,
    view: Viewport,
    theme: Theme,
    pointer: Sequence[float] | None = None,
    role: str = "selected",
) -> Scene:
    frame = None if look.model_hidden else frame
    if frame and is_divided(frame, look):
        return side_by_side(frame, look, view.width, view.height, theme)
    marks = pointer, look.selected, look.sized_by_error, role
    scene = overlaid(data_scene(frame, dataset, view, theme, *marks), frame, theme)
    return _with_line(scene, dataset, theme) if _has_line(dataset, look) and len(dataset) else scene


def _as_looked_at(frame: Frame, look: Look, width: float, height: float, theme: Theme) -> Scene:
    view = plane_view(frame.dataset, look, width, height)
    return plane_scene(frame, frame.dataset, look, view, theme)


PANEL = PanelKind("Data", _as_looked_at)
