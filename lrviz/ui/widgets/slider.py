"""A slider that jumps to a click, ignores the wheel and is cheap to repaint."""

from PySide6.QtCore import QPointF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy

from lrviz.scenes.drawing.theme import Theme
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.widgets.base import Themed


@guarded
class Slider(QAbstractSlider, Themed):
    """A slider that emits `valueChanged` only for the user. Move it with `show_position`."""

    def __init__(self, name: str, width: int, on_card: bool = True, handle_radius: int = 8) -> None:
        super().__init__()
        self._width, self._on_card, self._radius = width, on_card, handle_radius
        self.setAccessibleName(name)
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def show_position(self, value: int, maximum: int) -> None:
        if (value, maximum) != (self.value(), self.maximum()):
            with QSignalBlocker(self):
                self.setMaximum(maximum)
                if not self.isSliderDown():
                    self.setValue(value)

    def set_theme(self, theme: Theme) -> None:
        super().set_theme(theme)
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(self.theme.px(self._width), self.theme.px(2 * self._radius + 10))

    def _track(self) -> tuple[float, float]:
        """Return the left end and the length of the track."""
        inset = self.theme.px(self._radius + 3)
        return inset, max(self.width() - 2 * inset, 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            left, length = self._track()
            share = min(max((event.position().x() - left) / length, 0), 1)
            self.setValue(round(share * self.maximum()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, y = self.theme, self.height() / 2
        left, length = self._track()
        handle = QPointF(left + length * self.value() / max(self.maximum(), 1), y)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.card if self._on_card else theme.window))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for colour, end in ((theme.border, QPointF(left + length, y)), (theme.accent, handle)):
                painter.setPen(
                    QPen(QColor(colour), theme.px(self._radius / 2), c=Qt.PenCapStyle.RoundCap)
                )
                painter.drawLine(QPointF(left, y), end)
            painter.setPen(QPen(QColor(theme.accent), 2 * theme.scale))
            painter.setBrush(QColor(theme.accent if self.hasFocus() else theme.card))
            painter.drawEllipse(handle, theme.px(self._radius), theme.px(self._radius))
