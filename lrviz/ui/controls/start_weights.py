"""The fields for the weights at step 0."""

from functools import partial

from PySide6.QtWidgets import QWidget

from lrviz.interaction.setting_controls import starting_row
from lrviz.scenes.drawing.spans import SUBSCRIPTS
from lrviz.ui.render.tooltips import as_tooltip
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import WorkspaceWidget, chain_focus, column, widget_of
from lrviz.ui.widgets.fields import NumberField, captioned
from lrviz.ui.widgets.labels import follow_notation, label


class StartWeights(WorkspaceWidget):
    """The fields for the starting weights. A multiclass model shows those of the chosen class."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.owner = label("", "caption", wraps=True)
        self.fields: list[NumberField] = []
        self.bias = NumberField(
            "Bias b", controller, partial(self.workspace.set_starting_weight, -1)
        )
        self.bias.setToolTip("The bias at step 0")
        self._lines: list[QWidget] = []
        self.too_many = label(
            "There are too many weights to type. Load them from a file.", "caption", wraps=True
        )
        self._weights, self._bias_line = (
            column(gap=3),
            follow_notation(widget_of(captioned(self.bias)), controller),
        )
        self.setLayout(column(self.owner, self._weights, self.too_many, self._bias_line, gap=3))
        self._add_field()

    def _add_field(self) -> None:
        index = len(self.fields)
        name = f"Weight w{index + 1}".translate(SUBSCRIPTS)
        self.fields.append(
            NumberField(name, self.controller, partial(self.workspace.set_starting_weight, index))
        )
        self.fields[-1].setToolTip("The weight at step 0")
        self._lines.append(follow_notation(widget_of(captioned(self.fields[-1])), self.controller))
        self._weights.addWidget(self._lines[-1])

    def redraw_key(self) -> tuple[object, ...]:
        workspace, dataset = self.workspace, self.workspace.dataset
        return (
            workspace.settings,
            workspace.chosen_slot,
            dataset.classes,
            dataset.feature_names,
            dataset.schema,
        )

    def draw(self) -> None:
        found, bias, owner = starting_row(self.workspace)
        self.too_many.setVisible(found is None)
        weights = found or []
        dataset = self.workspace.dataset
        names = dataset.schema.term_names(dataset.feature_names, self.workspace.settings.degree)
        if len(self.fields) < len(weights):
            while len(self.fields) < len(weights):
                self._add_field()
            chain_focus(self.window())
        for index, line in enumerate(self._lines):
            line.setVisible(index < len(weights))
        for field, name in zip(self.fields, names, strict=False):
            field.setToolTip(as_tooltip([f"The weight of {name} at step 0"]))
        for field, value in zip((self.bias, *self.fields), (bias, *weights), strict=False):
            field.show_number(value)
        self._bias_line.setVisible(bool(self.workspace.settings.bias))
        self.owner.setVisible(owner is not None)
        self.owner.setText(f"For the chosen class, {owner}:")
