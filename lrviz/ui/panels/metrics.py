"""The Metrics panel."""

from lrviz.ui.panels.coefficients import CoefficientPages
from lrviz.ui.runtime.controller import Controller


class MetricsPanel(CoefficientPages):
    """A panel with the classifier's metrics, and its coefficients on a second page."""

    name = "metrics"
    title = "Metrics"
    second_page = "coefficients"

    def __init__(self, controller: Controller) -> None:
        super().__init__(
            controller, "Weights", "Show the coefficients, odds ratios and standard errors"
        )
