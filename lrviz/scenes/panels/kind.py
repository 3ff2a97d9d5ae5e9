"""What every panel gives."""

from collections.abc import Callable
from typing import NamedTuple

from lrviz.scenes.drawing.primitives import Scene
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame


class PanelKind(NamedTuple):
    """`scene` is given the width and height of the plot, in pixels."""

    title: str
    scene: Callable[[Frame, ViewState, float, float, Theme], Scene]
