"""The sidebar and its smaller sections."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction

from lrviz.interaction.actions import ActionId
from lrviz.interaction.setting_controls import SAMPLE_NUMBERS
from lrviz.io.samples import GeneratedSample
from lrviz.scenes.drawing.theme import Theme
from lrviz.ui.controls.class_list import ClassList
from lrviz.ui.controls.training import TrainingControls
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import (
    Themed,
    VerticalScrollArea,
    WorkspaceWidget,
    column,
    row,
    widget_of,
)
from lrviz.ui.widgets.buttons import Button, Segmented, collapsible, unfold
from lrviz.ui.widgets.fields import NumberField, captioned
from lrviz.ui.widgets.labels import label
from lrviz.workspace.guidance import TOOL_TITLES

WIDTH = 250


class ToolControls(WorkspaceWidget):
    def __init__(self, controller: Controller, actions: Mapping[str, QAction]) -> None:
        super().__init__(controller)
        self.tool = Segmented("Tool", TOOL_TITLES, lambda tool: actions[tool].trigger())
        for tool, button in self.tool.buttons.items():
            button.setToolTip(f"{TOOL_TITLES[tool]} ({actions[tool].shortcut().toString()})")
        links = [
            Button(name.capitalize(), "link").bound_to(actions[name])
            for name in (ActionId.UNDO, ActionId.REDO, ActionId.CLEAR)
        ]
        self.setLayout(column(label("Tool", "heading"), self.tool, row(*links, gap=0), gap=5))

    def redraw_key(self) -> tuple[object, ...]:
        return self.workspace.tool, self.workspace.dataset.is_measured

    def draw(self) -> None:
        self.tool.buttons["read"].setVisible(self.workspace.dataset.is_measured)
        self.tool.show_choice(self.workspace.tool)


class SampleControls(WorkspaceWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.fields = {option: self._field(option, name) for option, name in SAMPLE_NUMBERS.items()}
        self.setLayout(collapsible("Sample", column(*map(captioned, self.fields.values()), gap=5)))

    def _field(self, option: str, name: str) -> NumberField:
        return NumberField(name, self.controller, partial(self.workspace.regenerate_sample, option))

    def redraw_key(self) -> tuple[object, ...]:
        return (self.workspace.shown.source,)

    def draw(self) -> None:
        sample = self.workspace.shown.source.sample
        self.setVisible(isinstance(sample, GeneratedSample))
        if isinstance(sample, GeneratedSample):
            for option, field in self.fields.items():
                field.show_number(getattr(sample, option))


class Sidebar(VerticalScrollArea, Themed):
    """The column of controls on the left. It scrolls when its content does not fit."""

    def __init__(self, controller: Controller, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.classes, self.tools = ClassList(controller, actions), ToolControls(controller, actions)
        self.training = TrainingControls(controller, actions)
        self.sample = SampleControls(controller)
        settings = column(self.training, self.sample, gap=0)
        content = column(self.classes, self.tools, settings, None, gap=8, margins=(14, 8, 4, 0))
        self.setWidget(widget_of(content))

    def type_into(self, name: str) -> None:
        fields = {f"sample {key}": each for key, each in self.sample.fields.items()}
        fields |= self.training.numbers
        fields["init"] = self.training.start.fields[0]
        field = fields[name]
        unfold(field)
        field.start_typing()
        QTimer.singleShot(0, self, lambda: self.ensureWidgetVisible(field))  # Once it is laid out.

    def set_theme(self, theme: Theme) -> None:
        self.setHidden(theme.is_projected)
        self.setFixedWidth(theme.px(WIDTH))
