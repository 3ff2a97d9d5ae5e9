"""The menus on the data plot's axes, which choose the features to plot."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu

from lrviz.interaction.panels.data import axis_choices
from lrviz.scenes.drawing.primitives import Label
from lrviz.scenes.drawing.spans import Text, spoken
from lrviz.ui.render.plot import Plot
from lrviz.ui.render.text import draw_label, text_width
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.widgets.buttons import Button
from lrviz.ui.widgets.icons import icon
from lrviz.ui.widgets.menus import fill_menu

THICKNESS, ARROW, PADDING = 23, 17, 8


@guarded
class AxisMenu(Button):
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
        choices = axis_choices(self._controller.workspace, self._is_vertical)
        fill_menu(self.choices, [*choices], self._controller)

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
