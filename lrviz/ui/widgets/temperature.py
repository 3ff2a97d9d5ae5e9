"""The slider and the field that set the temperature of softmax."""

from PySide6.QtWidgets import QSizePolicy

from lrviz.core.locale import _
from lrviz.interaction.numbers import nearest_index
from lrviz.scenes.view_state import TEMPERATURES
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import WorkspaceWidget, row
from lrviz.ui.widgets.fields import NumberField
from lrviz.ui.widgets.labels import label
from lrviz.ui.widgets.slider import Slider
from lrviz.workspace.guidance import TEMPERATURE_HINT


class TemperatureBar(WorkspaceWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        choose = self.workspace.set_temperature
        self.slider = Slider("Temperature", 60)
        self.slider.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.slider.valueChanged.connect(lambda index: controller.do(choose, TEMPERATURES[index]))
        self.field = NumberField("Temperature", controller, choose)
        for part in (self.slider, self.field):
            part.setToolTip(TEMPERATURE_HINT)
        self._title = label("", "heading")
        parts = self._title, self.slider, self.field
        self.setLayout(row(*parts, gap=6, margins=(10, 2, 8, 0)))

    def redraw_key(self) -> tuple[object, ...]:
        return (self.workspace.view_state.temperature,)

    def draw(self) -> None:
        self._title.setText(_("Temperature T"))
        temperature = self.workspace.view_state.temperature or 1.0
        self.slider.show_position(nearest_index(TEMPERATURES, temperature), len(TEMPERATURES) - 1)
        self.field.show_number(temperature)
