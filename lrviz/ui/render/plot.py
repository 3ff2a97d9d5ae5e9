"""A pyqtgraph widget that shows one Scene with its two axes."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame

from lrviz.core.arrays import Floats
from lrviz.scenes.drawing.primitives import ClassImage, Label, Scene
from lrviz.scenes.drawing.spans import Text, isolated, prose
from lrviz.scenes.drawing.theme import LIGHT, Theme
from lrviz.scenes.text.glossary import meanings
from lrviz.ui.render.painter import ScenePainter
from lrviz.ui.render.text import TYPESETTER, draw_label, font_for, text_width
from lrviz.ui.render.tooltips import show_tooltip, tooltip_request
from lrviz.ui.runtime.exception_guard import guarded

SceneMaker = Callable[[float, float], Scene]
# Qt repaints items that come nearer than this to what has changed.
CLEARANCE = 3


@guarded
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


@guarded
class _Axis(pg.AxisItem):
    """An axis that stays outside the plotting area, so that a new frame does not repaint it."""

    def boundingRect(self) -> QRectF:
        own, overhang = self.mapRectFromParent(self.geometry()), 60
        if self.orientation == "bottom":
            return own.adjusted(-overhang, CLEARANCE, overhang, 0)
        return own.adjusted(0, -overhang, -CLEARANCE, overhang)


@guarded
class Plot(pg.GraphicsView):
    """A widget that shows one Scene. Its mouse signals give pixels within the plotting area."""

    pressed = Signal(object, object, object)
    moved = Signal(object)
    released = Signal()
    left = Signal()
    scrolled = Signal(object, float)
    resized = Signal()
    area_changed = Signal()
    painted = Signal()
    # True when the Tab key gives it the focus, which is then highlighted. Otherwise False.
    tabbed_into = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.viewport().setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAcceptDrops(False)
        self.shown: Scene | None = None
        # The tooltip of the axes and of text that the glossary does not explain.
        self.about = ""
        self.area = QRectF(0, 0, 1, 1)
        self._theme, self._painter = LIGHT, ScenePainter()
        self._laid_out: tuple[object, ...] = ()
        self._label_width = self._making_time = self._painting_time = 0.0
        self._content = _Canvas(self._draw_content)
        self._titles = [_Canvas(partial(self._draw_title, vertical)) for vertical in (False, True)]
        self._axes = _Axis("bottom"), _Axis("left")
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setAutoFillBackground(False)
        # Otherwise the axes would request a second paint after each change of view.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        for item in (self._content, *self._titles, *self._axes):
            self.addItem(item)

    def set_theme(self, theme: Theme) -> None:
        self._theme, self._laid_out, self._label_width = theme, (), 0.0
        self.setBackground(theme.card)
        self.viewport().update()
        for axis in self._axes:
            axis.setPen(pg.mkPen(None))
            axis.setTextPen(theme.muted)
            axis.setStyle(
                tickFont=font_for("plain", theme.small_size),
                tickLength=0,
                # pyqtgraph leaves out a label that reaches outside the bounding rectangle.
                tickTextOffset=max(theme.px(4), CLEARANCE + 1),
                hideOverlappingLabels=False,
                autoExpandTextSpace=False,
                textFillLimits=[(0, 10)],
            )

    def forget_margin(self) -> None:
        self._label_width = 0.0

    @property
    def cost(self) -> float:
        """The seconds that the last frame took to make and to paint."""
        return self._making_time + self._painting_time

    def show_scene(self, make: SceneMaker) -> Scene:
        """Show `make(width, height)`. It is called again if its tick labels change the size."""
        start = time.perf_counter()
        scene = make(self.area.width(), self.area.height())
        self._making_time = time.perf_counter() - start
        is_first = not self._label_width
        # A first scene was made for an earlier size, so its ticks must not fix the margin.
        for _ in range(1 + is_first):
            if is_first:
                self.forget_margin()
            area = self._area_for(scene)
            if area != self.area:
                self.area = area
                scene = make(area.width(), area.height())
                self.area_changed.emit()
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
        theme, y_axis = self._theme, scene.axes[1]
        labels = [*(label for _, label in y_axis.ticks), "−0.5"]
        widest = max(text_width(prose(label), theme.small_size) for label in labels)
        # The margin shrinks only when it is far too wide, so that the plot seldom moves.
        if not self._label_width / 1.7 <= widest <= self._label_width:
            self._label_width = widest
        left = round(self._label_width) + theme.px(10) + (theme.px(24) if y_axis.title else 0)
        top, right, bottom = theme.px(8), theme.px(14), theme.px(44)
        width, height = self.width() - left - right, self.height() - top - bottom
        return QRectF(left, top, max(width, 8), max(height, 8))

    def _lay_out(self, scene: Scene) -> None:
        area, view = self.area, scene.view
        self._content.cover(area)
        self._titles[0].cover(QRectF(self.rect()).adjusted(0, area.bottom() + CLEARANCE, 0, 0))
        self._titles[1].cover(QRectF(0, 0, area.left() - CLEARANCE, self.height()))
        x_axis, y_axis = self._axes
        for title, axis_item in zip(self._titles, self._axes, strict=True):
            title.setVisible(scene.axes is not None)
            axis_item.setVisible(scene.axes is not None)
        if scene.axes is None:
            return
        bottom_margin = self.height() - area.bottom()
        x_axis.setHeight(bottom_margin)
        x_axis.setGeometry(area.left(), area.bottom(), area.width(), bottom_margin)
        y_axis.setWidth(area.left())
        y_axis.setGeometry(0, area.top(), area.left(), area.height())
        # The axes run from 0 to 1, so they never have to handle very large or small numbers.
        for item, axis, low, span in zip(
            self._axes, scene.axes, view.origin, view.span, strict=True
        ):
            ticks = [((value - low) / span, isolated(label)) for value, label in axis.ticks]
            item.setTicks([[tick for tick in ticks if item is y_axis or self._fits(*tick)]])

    def _fits(self, share: float, label: str) -> bool:
        half = text_width(prose(label), self._theme.small_size) / 2
        return half <= self.area.left() + share * self.area.width() <= self.width() - half

    def drawBackground(self, painter: QPainter, exposed: QRectF) -> None:
        """Skip the background where the scene begins with an image that covers it."""
        first = next(iter(self.shown.items.values()), None) if self.shown else None
        is_covered = isinstance(first, ClassImage) and first.corners is None
        if not (is_covered and self.area.contains(exposed.adjusted(2, 2, -2, -2))):
            super().drawBackground(painter, exposed)

    def _draw_content(self, painter: QPainter) -> None:
        if self.shown is None:
            return
        painter.translate(self.area.topLeft())
        bounds = QRectF(QPointF(), self.area.size())
        painter.setClipRect(bounds, Qt.ClipOperation.IntersectClip)
        start = time.perf_counter()
        self._painter.paint(painter, self.shown, self._theme)
        self._painting_time = time.perf_counter() - start
        if self.shown.axes:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(QColor(self._theme.border))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(bounds.adjusted(0, 0, -1, -1))
        self.painted.emit()

    def _draw_title(self, vertical: bool, painter: QPainter) -> None:
        if self.shown is None or self.shown.axes is None:
            return
        theme, area, inset = self._theme, self.area, float(self._theme.px(11))
        x_axis, y_axis = self.shown.axes
        title = y_axis.title if vertical else x_axis.title
        size = theme.px(17) if all(span.style == "math" for span in title) else theme.small_size
        if vertical:
            x, y, angle, room = inset, area.center().y(), -90, area.height()
        else:
            x, y, angle, room = area.center().x(), self.height() - inset - 1, 0, area.width()
        label = Label((title,), (0, 0), size, theme.text, angle=angle, max_width=room)
        draw_label(painter, label, x, y)

    def _text_at(self, position: QPointF) -> Text | None:
        """Return the label or the axis title there, or None over the rest of the picture."""
        scene, area = self.shown, self.area
        if scene is None:
            return None
        if scene.axes and not area.contains(position):
            return scene.axes[position.x() < area.left()].title + prose(
                f" {scene.y_title}" * (position.x() < area.left())
            )
        for item in reversed(scene.items.values()):
            if isinstance(item, Label):
                anchor = scene.view.to_pixels(np.array(item.at)) + item.offset
                turned = (
                    QTransform()
                    .rotate(-item.angle)
                    .map(position - area.topLeft() - QPointF(*anchor))
                )
                if QRectF(*TYPESETTER.lay_out(item)[1]).contains(turned):
                    return sum(item.lines, ())
        return None

    def viewportEvent(self, event: QEvent) -> bool:
        if request := tooltip_request(event):
            text = self._text_at(QPointF(request.pos()))
            return show_tooltip(
                self, request, [] if text is None else meanings(text) or [self.about]
            )
        return super().viewportEvent(event)

    def _pixel(self, event: QMouseEvent | QWheelEvent) -> Floats:
        position = event.position() - self.area.topLeft()
        return np.array([position.x(), position.y()])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.area.contains(event.position()):
            self.pressed.emit(self._pixel(event), event.button(), event.modifiers())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.moved.emit(self._pixel(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        reasons = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
        self.tabbed_into.emit(event.reason() in reasons)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.tabbed_into.emit(False)

    def leaveEvent(self, event: QEvent) -> None:
        self.left.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.area.contains(event.position()):
            self.scrolled.emit(self._pixel(event), event.angleDelta().y() / 120)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self.forget_margin()
        self.resized.emit()
        if self.viewport().size() != self.size():
            # Drawing has resized the plot again, and Qt ignores a resize during another one.
            QTimer.singleShot(0, self, lambda: self.viewport().resize(self.size()))
