"""A dialog whose preview is made in the background."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QDialog, QLayout, QSizePolicy, QWidget

from lrviz.core.errors import LrvizError
from lrviz.core.progress import Progress
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.runtime.jobs import Job
from lrviz.ui.widgets import style
from lrviz.ui.widgets.base import Themed, apply_theme, column, row, widget_of
from lrviz.ui.widgets.buttons import Button
from lrviz.ui.widgets.labels import label, set_tone, with_native_keys
from lrviz.ui.widgets.progress import ProgressBar
from lrviz.ui.widgets.tips import add_tooltips


class ThemedDialog(QDialog):
    usual_size = (1060, 680)

    def __init__(self, window: QWidget, title: str) -> None:
        super().__init__(window)
        # The large text of presentation mode would leave no room.
        scale = style.scale_for(window.width(), window.height())
        self.theme = replace(getattr(window, "theme", LIGHT), scale=scale, is_projected=False)
        self.setStyleSheet(style.style_sheet(self.theme))
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        room = window.screen().availableSize() * 0.94
        self.resize(QSize(*map(self.theme.px, self.usual_size)).boundedTo(room))


def combo_box(name: str) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return box


def titled(field: QWidget) -> QWidget:
    return widget_of(column(label(field.accessibleName(), "heading"), field, gap=3))


@guarded
class Picture(QWidget, Themed):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()

    def show_png(self, png: bytes) -> None:
        self.image = QImage.fromData(png)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image.isNull():
            return
        ratio, smooth = self.devicePixelRatioF(), Qt.TransformationMode.SmoothTransformation
        fitted = self.image.scaled(self.size() * ratio, Qt.AspectRatioMode.KeepAspectRatio, smooth)
        box = QRectF(0, 0, fitted.width() / ratio, fitted.height() / ratio)
        box.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            painter.drawImage(box.toRect(), fitted)
            painter.setPen(QColor(self.theme.border))
            painter.drawRect(box.toRect().adjusted(0, 0, -1, -1))


@guarded
class PreviewDialog(ThemedDialog):
    """A dialog with a form on the left, a preview on the right, and a message below them."""

    form_width = 280

    def __init__(self, window: QWidget, controller: Controller, title: str, action: str) -> None:
        super().__init__(window, title)
        self._controller = controller
        self._job: Job | None = None
        self.message, self.progress = label("", "guidance", wraps=True), ProgressBar()
        self.confirm, self.cancel = Button(action, "primary"), Button("Cancel")
        self.confirm.setDefault(True)
        self.cancel.clicked.connect(self.reject)
        self.finished.connect(self._stop)

    def arrange(self, form: QLayout, preview: QLayout, *more_buttons: QWidget) -> None:
        left = widget_of(form)
        left.setFixedWidth(self.theme.px(self.form_width))
        buttons = row(self.progress, None, *more_buttons, self.cancel, self.confirm)
        self.whole = column(
            row(left, preview, gap=16), self.message, buttons, margins=(16, 14, 16, 14)
        )
        self.whole.setStretch(0, 1)
        self.setLayout(self.whole)
        self.message.setMinimumHeight(self.theme.px(42))
        apply_theme(self, self.theme)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.confirm.setDefault(True)
        add_tooltips(self)

    @property
    def is_working(self) -> bool:
        return bool(self._job and self._job.is_active)

    def show_message(self, sentence: str, is_error: bool = False) -> None:
        self.message.setText(with_native_keys(sentence))
        set_tone(self.message, "problem" if is_error else "")

    def show_error(self, error: LrvizError) -> None:
        self.show_message(str(error), is_error=True)
        self.confirm.setEnabled(False)

    def start(self, work: Callable[[Progress], Any], done: Callable[[Any], None]) -> None:
        """Start a background job, and cancel any that is unfinished."""
        self._stop()
        self._job = Job(self, work, done, self.show_error, self._controller.worker.yield_to_gui)
        self._job.advanced.connect(self._show_progress)

    def _show_progress(self) -> None:
        self.progress.show_fraction(self._job.share if self._job and self.is_working else None)

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()
