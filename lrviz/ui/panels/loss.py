"""The Loss panel."""

from PySide6.QtCore import Qt

from lrviz.core.arrays import Floats
from lrviz.scenes.panels.loss import step_at
from lrviz.scenes.view_state import LossOptions
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import row
from lrviz.ui.widgets.buttons import Button


class LossPanel(Panel):
    """A panel with the loss history. A click or a drag goes to that step."""

    name = "loss"
    title = "Loss"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._is_seeking = False
        self.switches = {
            "by_epoch": self._switch("by_epoch", "Epochs", "Count epochs in place of steps"),
            "logarithmic": self._switch(
                "logarithmic", "Log", "Put the loss on a logarithmic scale"
            ),
        }
        self.buttons.setLayout(row(*self.switches.values(), gap=4))
        self.heading.insertWidget(1, self.buttons)
        self.plot.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.plot.pressed.connect(self._press)
        self.plot.moved.connect(self._seek)
        self.plot.released.connect(self._release)

    def _switch(self, option: str, title: str, tip: str) -> Button:
        button = Button(title, "switch")
        button.setToolTip(tip)
        button.setCheckable(True)
        button.clicked.connect(
            lambda: self.controller.do(self.workspace.toggle_loss_option, option)
        )
        return button

    @property
    def options(self) -> LossOptions:
        return self.workspace.view_state.loss

    def redraw_key(self) -> tuple[object, ...]:
        return self.workspace.frame, self.options

    def draw(self) -> None:
        for option, switch in self.switches.items():
            switch.setChecked(getattr(self.options, option))
        self.switches["by_epoch"].setVisible(not self.workspace.shown.compared)
        super().draw()

    def _press(self, pixel: Floats, button: Qt.MouseButton) -> None:
        self._is_seeking = button == Qt.MouseButton.LeftButton
        self._seek(pixel)

    def _seek(self, pixel: Floats) -> None:
        frame, scene = self.workspace.frame, self.plot.shown
        if self._is_seeking and frame and scene:
            x = scene.view.from_pixels(pixel)[0]
            self.controller.do(self.workspace.seek, step_at(frame, self.options, x))

    def _release(self) -> None:
        self._is_seeking = False
