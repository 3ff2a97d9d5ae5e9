"""How good the classifier is, or its coefficients."""

from collections.abc import Callable
from functools import partial

from lrviz.scenes.drawing.primitives import Scene
from lrviz.scenes.panels.coefficients import coefficients_scene
from lrviz.scenes.panels.metrics import metrics_scene
from lrviz.ui.panels.table_panel import TablePanel
from lrviz.ui.runtime.controller import Controller


class MetricsPanel(TablePanel):
    title = "Metrics"
    second_page = "coefficients"

    def __init__(self, controller: Controller) -> None:
        super().__init__(
            controller, "Weights", "Show the coefficients, odds ratios and standard errors"
        )

    def scene_maker(self, width: float, height: float) -> Callable[[], Scene]:
        make = coefficients_scene if self.switch.isChecked() else metrics_scene
        workspace = self.workspace
        return partial(make, workspace.frame, workspace.view_state, width, height, self.theme)
