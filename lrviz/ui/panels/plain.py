"""A panel that only shows its scene."""

from lrviz.scenes.panels.kind import PanelKind
from lrviz.scenes.primitives import Scene
from lrviz.scenes.sheet import waiting_scene
from lrviz.ui.driver import Driver
from lrviz.ui.panels.panel import Panel


class PlainPanel(Panel):
    def __init__(self, driver: Driver, kind: PanelKind) -> None:
        self.title, self._kind = kind.title, kind
        super().__init__(driver)

    def inputs(self) -> tuple[object, ...]:
        return self.workspace.frame, self.workspace.look

    def scene(self, width: float, height: float) -> Scene:
        if (frame := self.workspace.frame) is None:
            return waiting_scene("The numbers", width, height, self.theme)
        return self._kind.scene(frame, self.workspace.look, width, height, self.theme)
