"""The interface that every panel implements."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from lrviz.core.data.dataset import LabelledData
from lrviz.scenes.drawing.primitives import Scene
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.projection import Projection
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.loss_surface import LossSurface


@dataclass(frozen=True, eq=False)
class PanelInput:
    """The data from which a panel's Scene is made, in the window or in a figure.

    `dataset` may be newer than the frame's, so that a dragged point does not lag. Only the window
    sets `is_live` and the fields after it.
    """

    frame: Frame | None
    dataset: LabelledData
    view_state: ViewState
    # The id of the point that plots mark: the selected one, or the one in the Step panel.
    marked: int | None
    # A plain figure leaves out the step, the rings and the notes.
    is_plain: bool = False
    is_live: bool = False
    # The data panel's viewport, the features under the pointer, and the keyboard's crosshair.
    data_view: Viewport | None = None
    pointer: tuple[float, ...] | None = None
    crosshair: tuple[float, float] | None = None
    # Whether the Predict panel is open, so that the data panel marks its case.
    shows_case: bool = False
    # Whether the user is turning a 3-D view, which then has less detail so that it keeps up.
    is_turning: bool = False
    # The panel's previous viewport, which it may keep so that its axes do not move.
    previous_view: Viewport | None = None
    # The window computes these in the background. A figure computes them when they are needed.
    surfaces: tuple[LossSurface, ...] = ()

    @staticmethod
    def of(frame: Frame, view_state: ViewState, is_plain: bool = False) -> "PanelInput":
        marked = None if is_plain else view_state.selected
        return PanelInput(frame, frame.dataset, view_state, marked, is_plain)

    @property
    def projection(self) -> Projection:
        return self.view_state.projection_for(self.dataset)


class PanelKind(NamedTuple):
    """A kind of panel. `scene` is also given the width and height of the plot, in pixels.

    The window offers the panel's tab only for data that it `suits`. An export or a lesson can ask
    for any panel, so `scene` must cope with all data, if only by setting `Scene.why_empty`.
    `about` is the panel's tooltip.
    """

    title: str
    scene: Callable[[PanelInput, float, float, Theme], Scene]
    shows_plane: bool = False
    shows_compared: bool = False
    suits: Callable[[LabelledData], bool] = lambda _: True
    about: str = ""
