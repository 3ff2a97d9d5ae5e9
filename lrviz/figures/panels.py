"""What each panel needs in a figure, where no sidebar or pointer explains it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from lrviz.core.families import BINARY
from lrviz.figures.marks import line_style, markers
from lrviz.scenes.look import Look
from lrviz.scenes.panels import PANELS
from lrviz.scenes.primitives import Lines, Path, Polygon, Scene
from lrviz.scenes.readings import VIEWS
from lrviz.scenes.theme import Theme
from lrviz.training.frame import Frame

Legend = list[tuple[Artist, str]]
LANDSCAPE_MARKS = {"contour 0": "equal loss", "path": "path taken", "gradient head": "−gradient"}
LOSS_MARKS = {
    "loss": "training points",
    "held out": "held-out points",
    "batch loss": "each step's points",
    "future": "later steps",
    "edits": "edits",
}


def _class_legend(frame: Frame, scene: Scene, theme: Theme) -> Legend:
    dataset = frame.dataset
    return [
        (markers(np.zeros((1, 2)), slot, theme.px(12), theme), dataset.slot_names[slot])
        for slot in dataset.slots
    ]


def _data_legend(frame: Frame, scene: Scene, theme: Theme) -> Legend:
    lines = (item for key, item in scene.items.items() if key.startswith(("boundary", "edges")))
    if frame.rivals or not isinstance(line := next(lines, None), Lines | Path):
        return _class_legend(frame, scene, theme)
    title = "boundary" if frame.fit and frame.fit.model.family is BINARY else "boundaries"
    return [*_class_legend(frame, scene, theme), (Line2D([], [], **line_style(line.stroke)), title)]


def _sigmoid_legend(frame: Frame, scene: Scene, theme: Theme) -> Legend:
    if "points" in scene.items:
        return _class_legend(frame, scene, theme)
    return _mark_legend(scene, {"positives": "y = 1", "negatives": "y = 0"})


def _loss_legend(frame: Frame, scene: Scene, theme: Theme) -> Legend:
    runs = {f"run {place}": title for place, title in enumerate(frame.titles)}
    return _mark_legend(scene, runs | LOSS_MARKS)


def _landscape_legend(frame: Frame, scene: Scene, theme: Theme) -> Legend:
    paths = ["path", *(f"run {place}" for place in range(1, len(frame.runs)))]
    runs = dict(zip(paths, frame.titles, strict=True)) if frame.rivals else {}
    return _mark_legend(scene, LANDSCAPE_MARKS | runs)


def _mark_legend(scene: Scene, titles: dict[str, str]) -> Legend:
    legend: Legend = []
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
    """`upright_title` is for an axis that the screen leaves unnamed."""

    title: str
    scene: Callable[[Frame, Look, float, float, Theme], Scene]
    legend: Callable[[Frame, Scene, Theme], Legend] = lambda *_: []
    upright_title: str = ""
    shows_plane: bool = False
    shows_rivals: bool = False


_EXTRAS: dict[str, dict[str, Any]] = {
    "data": {"legend": _data_legend, "shows_plane": True, "shows_rivals": True},
    "sigmoid": {"legend": _sigmoid_legend, "upright_title": "probability"},
    "loss": {"legend": _loss_legend, "upright_title": "loss J", "shows_rivals": True},
    "landscape": {"legend": _landscape_legend, "shows_rivals": True},
    "metrics": {"legend": _class_legend},
}


def panel_called(name: str, look: Look) -> FigurePanel:
    panel = FigurePanel(*PANELS[name], **_EXTRAS.get(name, {}))
    if name == "sigmoid" and look.reading != "probability":
        return replace(panel, title=VIEWS[look.reading], upright_title=VIEWS[look.reading])
    return panel
