"""The Draw panel."""

from PySide6.QtCore import Qt

from lrviz.core.arrays import Floats
from lrviz.scenes.drawing.primitives import Polygon
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.buttons import Button
from lrviz.workspace.digits import clear_pad, draw_to


class PadPanel(Panel):
    """A panel on which the user draws a digit, beside the probability of each class."""

    name = "pad"
    title = "Draw"
    hint = "Draw a digit in the square. C clears it. N shows the next digit of the data."
    magnification = 1.3

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._is_drawing = False
        self.clear_button = Button("Clear", "switch")
        self.clear_button.setToolTip("Clear the pad (C)")
        self.clear_button.clicked.connect(lambda: controller.do(clear_pad, self.workspace))
        self.add_corner_buttons(self.clear_button)
        self.plot.pressed.connect(self._press)
        self.plot.moved.connect(self._move)
        self.plot.released.connect(self._release)
        controller.interacting.connect(self._follow_pen)

    def redraw_key(self) -> tuple[object, ...]:
        view_state = self.workspace.view_state
        return self.workspace.frame, view_state.selected, view_state.drawing

    @property
    def notes(self) -> list[str]:
        return [*super().notes, *self.run_title]

    def on_new_data(self) -> None:
        super().on_new_data()
        self._release()

    def _on_pad(self, pixel: Floats) -> Floats | None:
        """Return the position as fractions of the pad, or None if there is no pad."""
        pad = self.plot.shown.items.get("pad") if self.plot.shown else None
        if self.shows_replaced_data or not isinstance(pad, Polygon):
            return None
        return (pixel - pad.corners[0]) / (pad.corners[2] - pad.corners[0])

    def _press(self, pixel: Floats, button: Qt.MouseButton) -> None:
        position = self._on_pad(pixel)
        if position is not None and button == Qt.MouseButton.LeftButton and _is_inside(position):
            self._is_drawing = True
            self.controller.do(draw_to, self.workspace, position, True)

    def _move(self, pixel: Floats) -> None:
        if (position := self._on_pad(pixel)) is None:
            return
        shapes = Qt.CursorShape
        cursor = shapes.CrossCursor if _is_inside(position) else shapes.ArrowCursor
        self.plot.viewport().setCursor(cursor)
        if self._is_drawing:
            self.controller.do(draw_to, self.workspace, position, False)

    def _release(self) -> None:
        self._is_drawing = False

    def _follow_pen(self) -> None:
        """Draw the ink at once, without waiting for a turn among the side panels."""
        if self._is_drawing:
            self.refresh()


def _is_inside(position: Floats) -> bool:
    return bool(((position >= 0) & (position <= 1)).all())
