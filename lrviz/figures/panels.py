"""What each panel needs in a figure, where no sidebar or pointer explains it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from lrviz.core.families import BINARY
from lrviz.figures.artists import line_style, markers
from lrviz.scenes.drawing.primitives import Lines, Path, Polygon, Scene
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels import PANELS
from lrviz.scenes.view_state import SIGMOID_MODES, ViewState
from lrviz.training.analysis.frame import Frame

LegendHandles = list[tuple[Artist, str]]
LANDSCAPE_MARKS = {"contour 0": "equal loss", "path": "path taken", "gradient head": "−gradient"}
LOSS_MARKS = {
    "loss": "training points",
    "held out": "held-out points",
    "batch loss": "each step's points",
    "future": "later steps",
    "edits": "edits",
}


def _class_legend(frame: Frame, scene: Scene, theme: Theme) -> LegendHandles:
    dataset = frame.dataset
    return [
        (markers(np.zeros((1, 2)), slot, theme.px(12), theme), dataset.slot_names[slot])
        for slot in dataset.slots
    ]


def _data_legend(frame: Frame, scene: Scene, theme: Theme) -> LegendHandles:
    lines = (item for key, item in scene.items.items() if key.startswith(("boundary", "edges")))
    if frame.compared or not isinstance(line := next(lines, None), Lines | Path):
        return _class_legend(frame, scene, theme)
    title = "boundary" if frame.fit and frame.fit.model.family is BINARY else "boundaries"
    return [*_class_legend(frame, scene, theme), (Line2D([], [], **line_style(line.stroke)), title)]


def _sigmoid_legend(frame: Frame, scene: Scene, theme: Theme) -> LegendHandles:
    if "points" in scene.items:
        return _class_legend(frame, scene, theme)
    return _mark_legend(scene, {"positives": "y = 1", "negatives": "y = 0"})


def _loss_legend(frame: Frame, scene: Scene, theme: Theme) -> LegendHandles:
    runs = {f"run {place}": title for place, title in enumerate(frame.titles)}
    return _mark_legend(scene, runs | LOSS_MARKS)


def _landscape_legend(frame: Frame, scene: Scene, theme: Theme) -> LegendHandles:
    paths = ["path", *(f"run {place}" for place in range(1, len(frame.runs)))]
    runs = dict(zip(paths, frame.titles, strict=True)) if frame.compared else {}
    return _mark_legend(scene, LANDSCAPE_MARKS | runs)


def _mark_legend(scene: Scene, titles: dict[str, str]) -> LegendHandles:
    legend: LegendHandles = []
    for key, title in titles.items():
        match scene.items.get(key):
            case Path(stroke=stroke):
                legend.append((Line2D([], [], **line_style(stroke)), title))
            case Lines(stroke=stroke):
                tick = Line2D([], [], marker="|", ls="none", color=stroke.colour, mew=stroke.width)
                legend.append((tick, title))
            case Polygon(colour=colour, opacity=opacity):
                legend.append((Patch(fc=colour, alpha=opacity, lw=0), title))
    return legend


@dataclass(frozen=True)
class FigurePanel:
    """`y_title` is for an axis that the screen leaves unnamed."""

    title: str
    scene: Callable[[Frame, ViewState, float, float, Theme], Scene]
    legend: Callable[[Frame, Scene, Theme], LegendHandles] = lambda *_: []
    y_title: str = ""
    shows_plane: bool = False
    shows_compared: bool = False


_EXTRAS: dict[str, dict[str, Any]] = {
    "data": {"legend": _data_legend, "shows_plane": True, "shows_rivals": True},
    "sigmoid": {"legend": _sigmoid_legend, "upright_title": "probability"},
    "loss": {"legend": _loss_legend, "upright_title": "loss J", "shows_rivals": True},
    "landscape": {"legend": _landscape_legend, "shows_rivals": True},
    "metrics": {"legend": _class_legend},
}


def panel_called(name: str, view_state: ViewState) -> FigurePanel:
    panel = FigurePanel(*PANELS[name], **_EXTRAS.get(name, {}))
    if name == "sigmoid" and view_state.sigmoid_mode != "probability":
        return replace(
            panel,
            title=SIGMOID_MODES[view_state.sigmoid_mode],
            y_title=SIGMOID_MODES[view_state.sigmoid_mode],
        )
    return panel
