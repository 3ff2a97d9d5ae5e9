"""Every panel, by the name that the window, exports and lessons all know it by."""

from collections.abc import Callable
from typing import NamedTuple

from lrviz.scenes.classes import classes_scene
from lrviz.scenes.comparison import compared_losses
from lrviz.scenes.landscape import landscape_scene, valid_pair
from lrviz.scenes.look import Look
from lrviz.scenes.loss import loss_scene
from lrviz.scenes.metrics import coefficients_scene, metrics_scene
from lrviz.scenes.plane_panel import plane_scene, plane_view
from lrviz.scenes.primitives import Scene
from lrviz.scenes.readings import reading_scene
from lrviz.scenes.sigmoid import sigmoid_scene
from lrviz.scenes.step import step_scene
from lrviz.scenes.theme import Theme
from lrviz.training.frame import Frame
from lrviz.training.terrain import FINE, survey

MAP_SIZE = 500


class PanelKind(NamedTuple):
    """`scene` is given the width and height of the plot, in pixels."""

    title: str
    scene: Callable[[Frame, Look, float, float, Theme], Scene]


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


PANELS = {
    "data": PanelKind("Data", _data),
    "loss": PanelKind("Loss", _loss),
    "sigmoid": PanelKind("Sigmoid", _sigmoid),
    "classes": PanelKind("Classes", _classes),
    "landscape": PanelKind("Loss landscape", _landscape),
    "step": PanelKind("The next step", _step),
    "metrics": PanelKind("Metrics", _metrics),
    "coefficients": PanelKind("Coefficients", _coefficients),
}
