"""What every panel gives."""

from collections.abc import Callable
from typing import NamedTuple

from lrviz.scenes.look import Look
from lrviz.scenes.primitives import Scene
from lrviz.scenes.theme import Theme
from lrviz.training.frame import Frame


class PanelKind(NamedTuple):
    """`scene` is given the width and height of the plot, in pixels."""

    title: str
    scene: Callable[[Frame, Look, float, float, Theme], Scene]
