"""How good the classifier is, or its coefficients."""

from collections.abc import Callable
from functools import partial

from lrviz.scenes.panels.coefficients import coefficients_scene
from lrviz.scenes.panels.metrics import metrics_scene
from lrviz.scenes.primitives import Scene
from lrviz.ui.driver import Driver
from lrviz.ui.panels.tall import TallPanel


class MetricsPanel(TallPanel):
    title = "Metrics"
    second_page = "coefficients"

    def __init__(self, driver: Driver) -> None:
        super().__init__(
            driver, "Weights", "Show the coefficients, odds ratios and standard errors"
        )

    def scene_maker(self, width: float, height: float) -> Callable[[], Scene]:
        make = coefficients_scene if self.switch.isChecked() else metrics_scene
        workspace = self.workspace
        return partial(make, workspace.frame, workspace.look, width, height, self.theme)
