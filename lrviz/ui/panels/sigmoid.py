"""Every point on the sigmoid."""

from lrviz.scenes.primitives import Scene
from lrviz.scenes.sigmoid import LEAST_REACH, sigmoid_scene
from lrviz.ui.panels.panel import Panel


class SigmoidPanel(Panel):
    title = "Sigmoid"

    def inputs(self) -> tuple[object, ...]:
        return self.workspace.frame, self.workspace.chosen_slot

    def scene(self, width: float, height: float) -> Scene:
        workspace, reach = (
            self.workspace,
            self.plot.shown.view.right if self.plot.shown else LEAST_REACH,
        )
        return sigmoid_scene(
            workspace.frame, workspace.chosen_slot, width, height, self.theme, reach
        )
