"""A pyqtgraph view that shows one Scene between two axes."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QFrame, QWidget

from lrviz.core.arrays import Floats
from lrviz.scenes.primitives import Axis, Label, Scene
from lrviz.scenes.text import plain
from lrviz.scenes.theme import LIGHT, Theme
from lrviz.ui.render.painter import ScenePainter
from lrviz.ui.render.text import draw_label, font_for, text_width

SceneMaker = Callable[[float, float], Scene]


class _Canvas(pg.GraphicsObject):
    """An item that paints by calling a function. One item for a whole scene keeps frames cheap."""

    def __init__(self, draw: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._draw, self._bounds = draw, QRectF()

    def cover(self, area: QRectF) -> None:
        self.prepareGeometryChange()
        self._bounds = area

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: object) -> None:
        self._draw(painter)


class Plot(pg.GraphicsView):
    """Mouse signals carry the position in pixels of the plotting area."""

    pressed = Signal(object, object)
    moved = Signal(object)
    released = Signal()
    left = Signal()
    scrolled = Signal(object, float)
    resized = Signal()
    painted = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAcceptDrops(False)
        self.shown: Scene | None = None
        self.area = QRectF(0, 0, 1, 1)
        self._theme, self._painter = LIGHT, ScenePainter()
        self._laid_out: tuple[object, ...] = ()
        self._label_width = 0.0
        self._content, self._titles = _Canvas(self._draw_content), _Canvas(self._draw_titles)
        self._axes = pg.AxisItem("bottom"), pg.AxisItem("left")
        for item in (self._content, self._titles, *self._axes):
            self.addItem(item)

    def set_theme(self, theme: Theme) -> None:
        self._theme, self._laid_out, self._label_width = theme, (), 0.0
        self.setBackground(theme.card)
        for axis in self._axes:
            axis.setPen(pg.mkPen(None))
            axis.setTextPen(theme.muted)
            axis.setStyle(
                tickFont=font_for("plain", theme.small_size),
                tickLength=0,
                tickTextOffset=theme.px(4),
                hideOverlappingLabels=False,
                autoExpandTextSpace=False,
                textFillLimits=[(0, 10)],
            )

    def show_scene(self, make: SceneMaker) -> Scene:
        """`make` is given the size of the plotting area, which depends on its tick labels."""
        scene = make(self.area.width(), self.area.height())
        area = self._area_for(scene)
        if area != self.area:
            self.area = area
            scene = make(area.width(), area.height())
        self.shown = scene
        layout = (area, scene.axes, scene.view)
        if layout != self._laid_out:
            self._laid_out = layout
            self._lay_out(scene)
            self.viewport().update()
        else:
            self.viewport().update(area.toRect())
        return scene

    def _area_for(self, scene: Scene) -> QRectF:
        if scene.axes is None:
            return QRectF(0, 0, max(self.width(), 1), max(self.height(), 1))
        theme, (_, upright) = self._theme, scene.axes
        widest = max(
            text_width(plain(label), theme.small_size) for _, label in (*upright.ticks, (0, "0.25"))
        )
        # The margin shrinks only when it is far too wide, so the plot holds still.
        if not self._label_width / 1.7 <= widest <= self._label_width:
            self._label_width = widest
        left = round(self._label_width) + theme.px(10) + (theme.px(24) if upright.title else 0)
        top, right, bottom = theme.px(8), theme.px(14), theme.px(44)
        return QRectF(
            left, top, max(self.width() - left - right, 8), max(self.height() - top - bottom, 8)
        )

    def _lay_out(self, scene: Scene) -> None:
        area, view = self.area, scene.view
        self._content.cover(area)
        self._titles.cover(QRectF(self.rect()))
        across, upright = self._axes
        for item in (*self._axes, self._titles):
            item.setVisible(scene.axes is not None)
        if scene.axes is None:
            return
        across.setHeight(self.height() - area.bottom())
        across.setGeometry(area.left(), area.bottom(), area.width(), self.height() - area.bottom())
        upright.setWidth(area.left())
        upright.setGeometry(0, area.top(), area.left(), area.height())
        # The axes run from 0 to 1, and so never meet very large or very small numbers.
        for item, axis, low, span in zip(
            self._axes, scene.axes, view.origin, view.span, strict=True
        ):
            ticks = [((value - low) / span, label) for value, label in axis.ticks]
            item.setTicks([[tick for tick in ticks if item is upright or self._fits(*tick)]])

    def _fits(self, share: float, label: str) -> bool:
        half = text_width(plain(label), self._theme.small_size) / 2
        return half <= self.area.left() + share * self.area.width() <= self.width() - half

    def _draw_content(self, painter: QPainter) -> None:
        if self.shown is None:
            return
        painter.translate(self.area.topLeft())
        bounds = QRectF(QPointF(), self.area.size())
        painter.setClipRect(bounds, Qt.ClipOperation.IntersectClip)
        self._painter.paint(painter, self.shown, self._theme)
        if self.shown.axes:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(QColor(self._theme.border))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(bounds.adjusted(0, 0, -1, -1))
        self.painted.emit()

    def _draw_titles(self, painter: QPainter) -> None:
        if self.shown is None or self.shown.axes is None:
            return
        theme, centre, inset = self._theme, self.area.center(), self._theme.px(11)

        def draw(axis: Axis, x: float, y: float, angle: float, room: float) -> None:
            is_symbol = all(span.style == "math" for span in axis.title)
            size = theme.px(17) if is_symbol else theme.small_size
            label = Label((axis.title,), (0, 0), size, theme.text, angle=angle, max_width=room)
            draw_label(painter, label, x, y)

        draw(self.shown.axes[0], centre.x(), self.height() - inset - 1, 0, self.area.width())
        draw(self.shown.axes[1], inset, centre.y(), -90, self.area.height())

    def _pixel(self, event: QMouseEvent | QWheelEvent) -> Floats:
        position = event.position() - self.area.topLeft()
        return np.array([position.x(), position.y()])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.area.contains(event.position()):
            self.pressed.emit(self._pixel(event), event.button())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.moved.emit(self._pixel(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self.left.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.area.contains(event.position()):
            self.scrolled.emit(self._pixel(event), event.angleDelta().y() / 120)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self.resized.emit()
