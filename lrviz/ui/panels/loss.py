"""The loss curve. A click or a drag on it seeks."""

from dataclasses import replace

from PySide6.QtCore import Qt

from lrviz.core.arrays import Floats
from lrviz.scenes.drawing.primitives import Scene
from lrviz.scenes.panels.loss import loss_scene, step_at
from lrviz.scenes.view_state import LossOptions
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import row
from lrviz.ui.widgets.buttons import Button


class LossPanel(Panel):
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
        button.clicked.connect(lambda: self.controller.do(self.toggle, option))
        return button

    @property
    def options(self) -> LossOptions:
        return self.workspace.view_state.loss

    def toggle(self, option: str) -> None:
        changed = {option: not getattr(self.options, option)}
        self.workspace.adjust(loss=replace(self.options, **changed))

    def inputs(self) -> tuple[object, ...]:
        return self.workspace.frame, self.options

    def draw(self) -> None:
        for option, switch in self.switches.items():
            switch.setChecked(getattr(self.options, option))
        self.switches["by_epoch"].setVisible(not self.workspace.shown.compared)
        super().draw()

    def scene(self, width: float, height: float) -> Scene:
        return loss_scene(self.workspace.frame, self.options, width, height, self.theme)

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
