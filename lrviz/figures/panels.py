"""What each panel needs in a figure, where no sidebar or pointer explains it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from matplotlib.artist import Artist
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from lrviz.core.families import BINARY
from lrviz.figures.marks import line_style, markers
from lrviz.scenes.classes import classes_scene
from lrviz.scenes.comparison import compared_losses
from lrviz.scenes.landscape import landscape_scene, valid_pair
from lrviz.scenes.look import Look
from lrviz.scenes.loss import loss_scene
from lrviz.scenes.metrics import coefficients_scene, metrics_scene
from lrviz.scenes.plane_panel import plane_scene, plane_view
from lrviz.scenes.primitives import Lines, Path, Polygon, Scene
from lrviz.scenes.readings import VIEWS, reading_scene
from lrviz.scenes.sigmoid import sigmoid_scene
from lrviz.scenes.step import step_scene
from lrviz.scenes.theme import Theme
from lrviz.training.frame import Frame
from lrviz.training.terrain import FINE, survey

Legend = list[tuple[Artist, str]]
MAP_SIZE = 500
LANDSCAPE_MARKS = {"contour 0": "equal loss", "path": "path taken", "gradient head": "−gradient"}
LOSS_MARKS = {
    "loss": "training points",
    "held out": "held-out points",
    "batch loss": "each step's points",
    "future": "later steps",
    "edits": "edits",
}


def _data(frame: Frame, look: Look, width: float, height: float, theme: Theme) -> Scene:
    view = plane_view(frame.dataset, look, width, height)
    return plane_scene(frame, frame.dataset, look, view, theme)


def _loss(frame: Frame, look: Look, width: float, height: float, theme: Theme) -> Scene:
    if frame.rivals and frame.fit:
        return compared_losses(frame, look.loss, width, height, theme)
    return loss_scene(frame, look.loss, width, height, theme)


def _sigmoid(frame: Frame, look: Look, width: float, height: float, theme: Theme) -> Scene:
    usual = sigmoid_scene(frame, look.slot, width, height, theme, selected=look.selected)
    return reading_scene(look.reading, usual, frame, look.slot, look.selected, theme)


def _landscape(frame: Frame, look: Look, width: float, height: float, theme: Theme) -> Scene:
    pair = valid_pair(frame, look.pair) if frame.fit else None
    terrain = survey(frame, pair, FINE, look.landscape) if pair else None
    return landscape_scene(frame, terrain, look.chord, width, height, theme)


def _classes(frame: Frame, look: Look, width: float, height: float, theme: Theme) -> Scene:
    plane = look.camera_for(frame.dataset).viewport(frame.dataset, MAP_SIZE, MAP_SIZE)
    return classes_scene(frame, plane, frame.features_of(look.selected), width, height, theme)


def _step(frame: Frame, look: Look, width: float, height: float, theme: Theme) -> Scene:
    return step_scene(frame, look.slot, look.selected, width, height, theme)


def _metrics(frame: Frame, look: Look, width: float, height: float, theme: Theme) -> Scene:
    return metrics_scene(frame, look.slot, width, height, theme)


def _coefficients(frame: Frame, look: Look, width: float, height: float, theme: Theme) -> Scene:
    return coefficients_scene(frame, look.slot, width, height, theme)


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
    legend: Callable[[Frame, Scene, Theme], Legend]
    upright_title: str = ""
    shows_plane: bool = False
    shows_rivals: bool = False


PANELS = {
    "data": FigurePanel("Data", _data, _data_legend, shows_plane=True, shows_rivals=True),
    "sigmoid": FigurePanel("Sigmoid", _sigmoid, _sigmoid_legend, "probability"),
    "loss": FigurePanel("Loss", _loss, _loss_legend, "loss J", shows_rivals=True),
    "classes": FigurePanel("Classes", _classes, lambda *_: []),
    "landscape": FigurePanel("Loss landscape", _landscape, _landscape_legend, shows_rivals=True),
    "step": FigurePanel("The next step", _step, lambda *_: []),
    "metrics": FigurePanel("Metrics", _metrics, _class_legend),
    "coefficients": FigurePanel("Coefficients", _coefficients, lambda *_: []),
}


def panel_called(name: str, look: Look) -> FigurePanel:
    if name == "sigmoid" and look.reading != "probability":
        return replace(PANELS[name], title=VIEWS[look.reading], upright_title=VIEWS[look.reading])
    return PANELS[name]
