"""A panel that only shows its scene."""

from lrviz.scenes.drawing.primitives import Scene
from lrviz.scenes.panels.kind import PanelKind
from lrviz.scenes.text.text_grid import waiting_scene
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.controller import Controller


class PlainPanel(Panel):
    def __init__(self, controller: Controller, kind: PanelKind) -> None:
        self.title, self._kind = kind.title, kind
        super().__init__(controller)

    def inputs(self) -> tuple[object, ...]:
        return self.workspace.frame, self.workspace.view_state

    def scene(self, width: float, height: float) -> Scene:
        if (frame := self.workspace.frame) is None:
            return waiting_scene("The numbers", width, height, self.theme)
        return self._kind.scene(frame, self.workspace.view_state, width, height, self.theme)
