"""The layer that shows the ink, and the buttons that a speaker needs with no keyboard."""

from collections.abc import Mapping

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QAction, QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QAbstractButton, QWidget

from lrviz.interaction.actions import ActionId
from lrviz.interaction.ink import Ink, Pixel
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.widgets.base import Themed, row
from lrviz.ui.widgets.buttons import Button, StateButton

PEN_WIDTH, ERASER_RADIUS = 3.5, 14


class PresentingButtons(QWidget):
    def __init__(self, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.pen, self.eraser = (StateButton("", "touch", name) for name in ("pen", "eraser"))
        for button, name in (self.pen, ActionId.PEN), (self.eraser, ActionId.ERASER):
            actions[name].toggled.connect(button.bound_to(actions[name]).setChecked)
        self.exit = Button("", "touch", "close").bound_to(actions[ActionId.STOP_PRESENTING])
        self.setLayout(row(self.pen, self.eraser, self.exit, gap=2))
        self.hide()


@guarded
class InkLayer(QWidget, Themed):
    """A transparent cover over `content`. It passes a click on a button through."""

    def __init__(self, window: QWidget, content: QWidget, ink: Ink) -> None:
        super().__init__(window)
        self._content, self._ink = content, ink
        self._last: Pixel | None = None
        self._shown: object = None
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.hide()

    def refresh(self) -> None:
        ink, box = self._ink, self._content.geometry()
        if self._shown != (state := (ink.tool, len(ink.strokes), box)):
            self._shown = state
            self.setGeometry(box)
            self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, ink.tool is None)
            self.setVisible(bool(ink.tool or ink.strokes))
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        under = self._content.childAt(event.position().toPoint())
        if isinstance(under, QAbstractButton):
            under.click()
            return
        self._last = event.position().x(), event.position().y()
        if self._ink.tool == "pen":
            self._ink.begin(self._last)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (last := self._last) is None:
            return
        self._last = pixel = event.position().x(), event.position().y()
        if self._ink.tool == "pen":
            self._ink.extend(pixel)
            margin = self.theme.px(PEN_WIDTH)
            box = QRectF(QPointF(*last), event.position()).normalized().toAlignedRect()
            self.update(box.adjusted(-margin, -margin, margin, margin))
        elif self._ink.tool == "eraser":
            self._ink.erase(last, pixel, self.theme.px(ERASER_RADIUS))
            self.refresh()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._last = None
        self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        pen = QPen(QColor(self.theme.runs[1]), PEN_WIDTH * self.theme.scale)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen)
            for stroke in self._ink.strokes:
                points = [QPointF(*pixel) for pixel in stroke]
                painter.drawPoint(points[0])
                painter.drawPolyline(QPolygonF(points))
