"""What the user is doing in the window. None of it is saved, and undo does not restore it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from lrviz.core.caching import cache_latest
from lrviz.core.data.dataset import LabelledData
from lrviz.scenes.camera import points_within
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.projection import Projection
from lrviz.scenes.proportions import observed_groups

Tool = Literal["read", "point", "brush", "move", "erase"]
# The size in pixels that is assumed before the data panel is drawn, or while it has several plots.
DEFAULT_PLOT_SIZE = 500.0, 500.0


@dataclass(frozen=True)
class Hover:
    """The mouse's position in the data panel, and the distance from which it snaps to a point."""

    pixel: tuple[float, float]
    snap_radius: float


@dataclass(frozen=True)
class InputState:
    """The state of the user's input.

    `crosshair` is a position in the plot. It replaces the mouse from a key press until the mouse
    next moves. `plot_size` is the size of the data panel's plot, in pixels.
    """

    tool: Tool
    hover: Hover | None = None
    crosshair: tuple[float, float] | None = None
    plot_size: tuple[float, float] = DEFAULT_PLOT_SIZE
    shows_step_panel: bool = False
    shows_predict_panel: bool = False
    # The mouse's position in the panel of weight images, in pixels.
    image_pointer: tuple[float, float] | None = None
    # Whether a click in the data panel answers a lesson's question, and where that answer is.
    asks_for_position: bool = False
    answer_position: tuple[float, float] | None = None


@cache_latest
def features_under(
    dataset: LabelledData, projection: Projection, view: Viewport, hover: Hover
) -> tuple[float, ...]:
    """Return the features under the mouse: exactly a point's own, if the mouse is over one."""
    pixel = np.array(hover.pixel)
    plotted = projection.points(dataset)
    near = points_within(plotted, view, pixel, hover.snap_radius)
    if len(near) and not observed_groups(plotted):
        return tuple(dataset.X[dataset.points.find(plotted.points.ids[near[:1]])[0][0]].tolist())
    features = projection.to_features(view.snapped(view.from_pixels(pixel)))
    if len(near):  # A proportion has no values of its own for the features that are not plotted.
        features[list(projection.features)] = plotted.X[near[0]]
    return tuple(features.tolist())
