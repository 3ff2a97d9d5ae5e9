"""The slider and the field that set the decision threshold."""

from PySide6.QtWidgets import QSizePolicy

from lrviz.core.locale import N_, _
from lrviz.interaction.panels.threshold import THRESHOLD_STEPS
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import WorkspaceWidget, row
from lrviz.ui.widgets.fields import NumberField
from lrviz.ui.widgets.labels import label
from lrviz.ui.widgets.slider import Slider

NO_THRESHOLD = N_(
    "There is no threshold, because this model predicts the class with the largest score."
)


class ThresholdBar(WorkspaceWidget):
    """A row that sets the threshold of a binary model.

    A large bar has larger text, and for other models it says why there is no threshold.
    """

    def __init__(self, controller: Controller, is_large: bool) -> None:
        super().__init__(controller)
        self._is_large, set_threshold = is_large, self.workspace.set_threshold
        self.setObjectName("large" if is_large else "")
        self._title = label("", "heading")
        self._reason = label("", "caption", wraps=True)
        self.slider = Slider("Threshold", 60, handle_radius=12 if is_large else 8)
        self.slider.setPageStep(5)
        self.slider.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.slider.valueChanged.connect(
            lambda value: controller.do(set_threshold, value / THRESHOLD_STEPS, 2)
        )
        self.field = NumberField("Threshold", controller, self.workspace.enter_threshold)
        parts = self._title, self.slider, self.field, self._reason
        self.setLayout(row(*parts, gap=6, margins=(10, 2, 8, 4 if is_large else 0)))

    @property
    def _applies(self) -> bool:
        frame = self.workspace.frame
        return frame is None or frame.fit is None or frame.is_binary

    def redraw_key(self) -> tuple[object, ...]:
        return self.workspace.view_state.threshold, self._applies

    def draw(self) -> None:
        threshold, applies = self.workspace.view_state.threshold, self._applies
        self._title.setText(_("Threshold"))
        self._reason.setText(_(NO_THRESHOLD))
        for part in (self._title, self.slider, self.field):
            part.setVisible(applies)
        self._reason.setVisible(self._is_large and not (applies or self.theme.is_projected))
        self.slider.show_position(round(threshold * THRESHOLD_STEPS), THRESHOLD_STEPS)
        self.field.show_number(threshold)
