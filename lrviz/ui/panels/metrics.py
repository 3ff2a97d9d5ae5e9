"""The Metrics panel."""

from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import PanelKind
from lrviz.ui.panels.table_panel import TablePanel
from lrviz.ui.runtime.controller import Controller


class MetricsPanel(TablePanel):
    """A panel with the classifier's metrics, and its coefficients on a second page."""

    name = "metrics"
    title = "Metrics"
    second_page = "coefficients"

    def __init__(self, controller: Controller) -> None:
        super().__init__(
            controller, "Weights", "Show the coefficients, odds ratios and standard errors"
        )

    @property
    def kind(self) -> PanelKind:
        return PANELS[self.second_page_shown or self.name]
