"""The menus on the data plot's axes, which choose the features to plot."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu

from lrviz.scenes.drawing.primitives import Label
from lrviz.scenes.drawing.spans import Text, spoken
from lrviz.scenes.projection import can_plot
from lrviz.scenes.text.abbreviations import short_name
from lrviz.ui.render.plot import Plot
from lrviz.ui.render.text import draw_label, text_width
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.widgets.buttons import Button, escape_ampersands
from lrviz.ui.widgets.icons import icon
from lrviz.workspace.workspace import Workspace

THICKNESS, ARROW, PADDING = 23, 17, 8


def _choices(workspace: Workspace, is_vertical: bool) -> dict[tuple[int, ...], str]:
    """Return the title of each choice of plotted features that differs on this axis."""
    dataset, (x, *rest) = workspace.dataset, workspace.projection.features
    choices: dict[tuple[int, ...], str] = {(x,): "Probability"} if is_vertical else {}
    for index, whole_name in enumerate(dataset.feature_names):
        name = short_name(whole_name, dataset.feature_names, 60)
        if not is_vertical:
            # Choosing the feature that is on the other axis swaps the two, where that is possible.
            pair = (index, x) if rest == [index] else (index, *rest)
            choices[pair if can_plot(pair, dataset) else (index,)] = name
        elif can_plot((x, index), dataset):
            choices[x, index] = (
                f"Probability for each {name}" if dataset.schema.category(index) else name
            )
    return choices


def axis_choices(workspace: Workspace, is_vertical: bool) -> dict[str, Callable[[], object]]:
    choices = _choices(workspace, is_vertical).items()
    return {title: partial(workspace.plot_features, features) for features, title in choices}


@guarded
class AxisMenu(Button):
    """A button that lies over an axis title, and opens a menu of the features."""

    def __init__(self, controller: Controller, plot: Plot, is_vertical: bool) -> None:
        super().__init__("")
        self._controller, self._plot, self._is_vertical = controller, plot, is_vertical
        self._title: Text = ()
        self.setParent(plot)
        self.setStyleSheet("min-height: 0; padding: 0;")
        self.setToolTip("Choose what this axis shows")
        self.choices = QMenu(self)
        self.choices.aboutToShow.connect(self._list_features)
        self.setMenu(self.choices)
        self.hide()

    def _list_features(self) -> None:
        workspace = self._controller.workspace
        self.choices.clear()
        for features, title in _choices(workspace, self._is_vertical).items():
            choose = partial(self._controller.do, workspace.plot_features, features)
            entry = self.choices.addAction(escape_ampersands(title), choose)
            entry.setCheckable(True)
            entry.setChecked(features == workspace.projection.features)

    def cover(self, title: Text) -> None:
        """Move over the axis title, and show the same text."""
        area, px = self._plot.area.toRect(), self.theme.px
        room = area.height() if self._is_vertical else area.width()
        length = min(
            round(text_width(title, self.theme.small_size)) + px(ARROW + 2 * PADDING + 14), room
        )
        if self._is_vertical:
            self.setGeometry(0, area.center().y() - length // 2, px(THICKNESS), length)
        else:
            top = self._plot.height() - px(THICKNESS)
            self.setGeometry(area.center().x() - length // 2, top, length, px(THICKNESS))
        if title != self._title:
            self._title = title
            self.setAccessibleName(f"{'y' if self._is_vertical else 'x'} axis: {spoken(title)}")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, px = self.theme, self.theme.px
        length, thickness = self.width(), self.height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._is_vertical:
                length, thickness = thickness, length
                painter.translate(0, length)
                painter.rotate(-90)
            painter.setPen(QColor(theme.text if self.hasFocus() else theme.border))
            painter.setBrush(QColor(theme.well if self.underMouse() else theme.window))
            painter.drawRoundedRect(QRectF(0.5, 0.5, length - 1, thickness - 1), px(6), px(6))
            room = length - px(ARROW + 2 * PADDING)
            label = Label((self._title,), (0, 0), theme.small_size, theme.text, max_width=room)
            draw_label(painter, label, px(PADDING) + room / 2, thickness / 2)
            box = QRect(length - px(ARROW + PADDING / 2), 0, px(ARROW), thickness)
            icon("down", theme.muted).paint(painter, box, Qt.AlignmentFlag.AlignCenter)
