"""The sliders under the data plot, which hold the features that are not plotted."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QMenu, QScrollArea, QSizePolicy, QWidget

from lrviz.core.data.dataset import LabelledData
from lrviz.interaction.numbers import slider_stops
from lrviz.interaction.panels.data import EditingPanel
from lrviz.scenes.drawing.spans import named, prose
from lrviz.scenes.text.abbreviations import short_name
from lrviz.ui.render.text import TYPESETTER, text_width
from lrviz.ui.render.tooltips import as_tooltip
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.widgets.base import (
    VerticalScrollArea,
    WorkspaceWidget,
    apply_theme,
    chain_focus,
    column,
    row,
)
from lrviz.ui.widgets.buttons import Button, escape_ampersands
from lrviz.ui.widgets.fields import NumberField
from lrviz.ui.widgets.labels import LiveText
from lrviz.ui.widgets.slider import Slider

LINE_HEIGHT = 34
# The minimum width of a slider with its field, and the maximum width of a name.
CONTROL_WIDTH, NAME_WIDTH = 200, 150
# A longer list scrolls. The half line shows that there are more.
MAX_LINES = 2.5
# The width that a button needs for its margins and its arrow.
LEVEL_PADDING = 44


class _NumberControl(QWidget):
    def __init__(self, controller: Controller, dataset: LabelledData, feature: int) -> None:
        super().__init__()
        name = dataset.feature_names[feature]
        set_value = partial(controller.workspace.set_feature_value, feature)
        self._stops = slider_stops(dataset, feature)
        self.slider, self.field = Slider(name, 60), NumberField(name, controller, set_value)
        self.slider.valueChanged.connect(lambda index: controller.do(set_value, self._stops[index]))
        self.slider.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setLayout(row(self.slider, self.field, gap=2))
        for control in (self.slider, self.field):
            control.setToolTip(as_tooltip([f"The value at which {name} is held"]))

    def show_value(self, value: float) -> None:
        self.slider.show_position(int(abs(self._stops - value).argmin()), len(self._stops) - 1)
        self.field.show_number(value)


@guarded
class _LevelControl(Button):
    def __init__(
        self, controller: Controller, name: str, levels: tuple[str, ...], feature: int
    ) -> None:
        super().__init__("", "switch", "down", trailing=True)
        self._levels, self._level = levels, levels[0]
        self.setAccessibleName(name)
        self.setToolTip(as_tooltip([f"The level at which {name} is held"]))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        menu = QMenu(self)
        menu.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        for index, level in enumerate(levels):
            choose = partial(controller.do, controller.workspace.set_feature_value, feature, index)
            menu.addAction(escape_ampersands(short_name(level, levels, 60)), choose)
        self.setMenu(menu)

    def show_value(self, value: float) -> None:
        self._level = self._levels[int(value)]
        self._fit_text()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_text()

    def _fit_text(self) -> None:
        theme = self.theme
        room = self.width() - theme.px(LEVEL_PADDING)
        (span,) = TYPESETTER.cut(named(self._level, self._levels), theme.small_size, room)
        self.setText(escape_ampersands(span.drawn_text))


class CaseControls(WorkspaceWidget):
    """The controls for the features that the slice holds, or for all while Predict is open."""

    def __init__(self, controller: Controller, live: EditingPanel) -> None:
        super().__init__(controller)
        self._live = live
        self.controls: dict[int, _NumberControl | _LevelControl] = {}
        self._empty_lines: dict[int, tuple[QBoxLayout, tuple[int, ...]]] = {}
        self._built_for: tuple[object, ...] = ()
        self._area: QScrollArea | None = None
        self._body = column(margins=(6, 0, 4, 0))
        self.setLayout(self._body)
        self.hide()

    @property
    def _features(self) -> tuple[int, ...]:
        return self._live.adjustable_features

    @property
    def _name_width(self) -> int:
        names = (self.workspace.dataset.feature_names[feature] for feature in self._features)
        widest = text_width(prose(max(names, key=len, default="")), self.theme.small_size)
        return min(round(widest) + self.theme.px(12), self.theme.px(NAME_WIDTH))

    @property
    def _columns(self) -> int:
        panel = self.parentWidget()
        width = self._name_width + self.theme.px(CONTROL_WIDTH)
        return max(1, min((panel.width() if panel else 0) // width, len(self._features)))

    @property
    def _top_line(self) -> int:
        offset = self._area.verticalScrollBar().value() if self._area else 0
        return offset // self.theme.px(LINE_HEIGHT)

    def redraw_key(self) -> tuple[object, ...]:
        workspace = self.workspace
        layout = self._features, self._columns, self._top_line
        return workspace.shown.source, *layout, workspace.view_state.case

    def _control(self, feature: int) -> _NumberControl | _LevelControl:
        dataset = self.workspace.dataset
        if category := dataset.schema.category(feature):
            return _LevelControl(
                self.controller, dataset.feature_names[feature], category.levels, feature
            )
        return _NumberControl(self.controller, dataset, feature)

    def _fill_line(self, line: QBoxLayout, features: tuple[int, ...]) -> None:
        names, name_width = self.workspace.dataset.feature_names, self._name_width
        for place, feature in enumerate(features):
            control = self.controls[feature] = self._control(feature)
            name = LiveText(align_right=True, size=14)
            name.show_text(named(names[feature], names))
            name.setFixedWidth(name_width)
            pair = row(name, control, gap=4)
            pair.setStretchFactor(control, 1)
            line.insertLayout(place, pair, 1)

    def _fill_lines_in_view(self) -> None:
        """Hundreds of controls are slow to make, so a line is filled when it comes near the view.

        The lines just outside the view are there for the Tab key.
        """
        top = self._top_line
        near = self._empty_lines.keys() & range(top - 1, top + math.ceil(MAX_LINES) + 2)
        for index in sorted(near):
            self._fill_line(*self._empty_lines.pop(index))
        if near and self._area:
            apply_theme(self._area, self.theme)
            chain_focus(self.window())

    def _build(self, features: tuple[int, ...], columns: int) -> None:
        if self._area:
            self._area.hide()
            self._area.deleteLater()
        groups = [features[start : start + columns] for start in range(0, len(features), columns)]
        lines = [row(gap=10) for _ in groups]
        self.controls, self._empty_lines = {}, dict(enumerate(zip(lines, groups, strict=True)))
        for line in lines:
            line.addStrut(self.theme.px(LINE_HEIGHT))
        if len(lines) > 1 and len(features) % columns:
            lines[-1].addStretch(-len(features) % columns)
        content, self._area = QWidget(), VerticalScrollArea()
        content.setLayout(column(*lines, gap=0))
        content.setFixedHeight(len(lines) * self.theme.px(LINE_HEIGHT))
        self._area.setObjectName("sidebar")
        self._area.setWidget(content)
        content.setAutoFillBackground(False)
        self._area.viewport().setAutoFillBackground(False)
        shown_lines = len(lines) if len(lines) <= math.ceil(MAX_LINES) else MAX_LINES
        self._area.setFixedHeight(round(shown_lines * self.theme.px(LINE_HEIGHT)))
        self._body.addWidget(self._area)
        self._area.verticalScrollBar().valueChanged.connect(lambda _: self.refresh())

    def draw(self) -> None:
        features, columns = self._features, self._columns
        self.setVisible(bool(features))
        key = features, columns, self.theme
        if not features:
            return
        if key != self._built_for:
            self._built_for = key
            self._build(features, columns)
        self._fill_lines_in_view()
        case = self.workspace.case
        for feature, control in self.controls.items():
            control.show_value(case[feature])

    def on_new_data(self) -> None:
        self._built_for = ()
