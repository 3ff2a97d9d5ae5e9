"""Widgets that show text with formulas, which they are given as a Scene."""

import math
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QUrl, Signal
from PySide6.QtGui import QColor, QDesktopServices, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QStyle, QStyleOptionButton

from lrviz.scenes.drawing.primitives import Scene
from lrviz.scenes.text.caption import TextLayout, line_scene, links_of
from lrviz.scenes.text.markup import without_latex
from lrviz.scenes.text.typesetting import Box
from lrviz.ui.render.painter import ScenePainter
from lrviz.ui.render.text import TYPESETTER
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.widgets.base import Themed
from lrviz.ui.widgets.buttons import Button, escape_ampersands

SHORTEST_SWIPE = 50


@lru_cache(maxsize=1)
def _scaled(content: bytes, width: int, height: int) -> QImage:
    smooth = Qt.TransformationMode.SmoothTransformation
    return QImage.fromData(content).scaled(width, height, mode=smooth)


@guarded
class TypesetLabel(QLabel, Themed):
    """Text and perhaps a picture. A click opens a link, and a swipe gives its direction."""

    resized = Signal()
    swiped = Signal(int)

    def __init__(self, is_centred: bool = False) -> None:
        super().__init__()
        self.scene: Scene | None = None
        self.embedded: tuple[bytes, Box] | None = None
        self._is_centred, self._pressed_at = is_centred, QPointF()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setMouseTracking(True)

    def resizeEvent(self, _event: object) -> None:
        self.resized.emit()

    def _link_at(self, position: QPointF) -> str:
        links = links_of(self.scene, TYPESETTER) if self.scene else ()
        return next((url for box, url in links if QRectF(*box).contains(position)), "")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_link = self._link_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        move, url = event.position() - self._pressed_at, self._link_at(event.position())
        if abs(move.x()) > max(self.theme.px(SHORTEST_SWIPE), 2 * abs(move.y())):
            self.swiped.emit(1 if move.x() < 0 else -1)
        elif url and url == self._link_at(self._pressed_at):
            QDesktopServices.openUrl(QUrl(url))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.theme.card))
            if self.embedded:
                (content, box), ratio = self.embedded, self.devicePixelRatioF()
                size = (max(round(ratio * side), 1) for side in box[2:])
                painter.drawImage(QRectF(*box), _scaled(content, *size))
            if self.scene:
                if self._is_centred:
                    painter.translate(0, round((self.height() - self.scene.view.height) / 2))
                ScenePainter().paint(painter, self.scene, self.theme)


@guarded
class ChoiceButton(Button):
    """A button whose text can have $LaTeX$."""

    def __init__(self) -> None:
        super().__init__("", "choice")
        self._source = ""
        self.setCheckable(True)

    def show_choice(self, source: str) -> None:
        self._source = source
        self.setText(escape_ampersands(without_latex(source)))

    def _scene(self, room: float) -> Scene:
        colour = self.theme.on_accent if self.isChecked() else self.theme.text
        layout = TextLayout(TYPESETTER, self.theme, self.theme.body_size).in_colour(colour)
        return line_scene(self._source, layout, room)

    def sizeHint(self) -> QSize:
        view, usual = self._scene(math.inf).view, super().sizeHint().height()
        return QSize(round(view.width) + self.theme.px(24), max(usual, round(view.height) + 2))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        option, scene = QStyleOptionButton(), self._scene(self.width())
        self.initStyleOption(option)
        option.text = ""
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_PushButton, option, painter, self)
            spare = self.width() - scene.view.width, self.height() - scene.view.height
            painter.translate(*(round(each / 2) for each in spare))
            ScenePainter().paint(painter, scene, self.theme)
