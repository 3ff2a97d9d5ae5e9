"""The Predict panel."""

from PySide6.QtGui import QHideEvent, QShowEvent

from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.exception_guard import guarded


@guarded
class PredictPanel(Panel):
    """A panel that calculates the probability of the case that is set under the data plot."""

    name = "predict"
    title = "Predict"
    hint = "Type a case in the fields under the plot, or click the plot to choose one. Z enlarges."

    def redraw_key(self) -> tuple[object, ...]:
        return self.workspace.frame, self.workspace.chosen_slot, self.workspace.view_state.case

    def showEvent(self, event: QShowEvent) -> None:
        self.workspace.interact(shows_predict_panel=True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.workspace.interact(shows_predict_panel=False)
