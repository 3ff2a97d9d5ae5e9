"""Axes whose ticks are spaced to suit the theme."""

from lrviz.scenes.drawing.primitives import Axis
from lrviz.scenes.drawing.spans import Text
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.drawing.ticks import linear_ticks
from lrviz.scenes.drawing.viewport import Viewport

PROBABILITY_TICKS = ((0.0, "0"), (0.5, "0.5"), (1.0, "1"))


def x_axis(title: Text, view: Viewport, theme: Theme, minimum: float = 0) -> Axis:
    char_width = 0.62 * theme.small_size
    return Axis(
        title, linear_ticks(view.left, view.right, view.width, theme.px(56), char_width, minimum)
    )


def y_axis(title: Text, view: Viewport, theme: Theme, gap: float = 56) -> Axis:
    # A short plot gets closer ticks, because it might otherwise have only one.
    spacing = min(theme.px(gap), max(view.height / 6, 1.6 * theme.small_size))
    return Axis(title, linear_ticks(view.bottom, view.top, view.height, spacing))
