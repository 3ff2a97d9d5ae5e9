"""A dialog whose preview is made in the background."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QDialog, QLayout, QSizePolicy, QWidget

from lrviz.core.errors import LrvizError
from lrviz.core.progress import Progress
from lrviz.scenes.drawing.theme import LIGHT, Theme
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.runtime.jobs import Job
from lrviz.ui.widgets import style
from lrviz.ui.widgets.base import Themed, column, row
from lrviz.ui.widgets.buttons import Button
from lrviz.ui.widgets.labels import label, set_tone, with_native_keys
from lrviz.ui.widgets.progress import ProgressBar
from lrviz.ui.widgets.tips import add_tooltips


def dialog_theme(window: QWidget) -> Theme:
    """Return the window's theme without presentation mode, whose large text leaves no room."""
    scale = style.scale_for(window.width(), window.height())
    return replace(getattr(window, "theme", LIGHT), scale=scale, is_projected=False)


def combo_box(name: str) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return box


def titled(field: QWidget) -> QWidget:
    both = QWidget()
    both.setLayout(column(label(field.accessibleName(), "heading"), field, gap=3))
    return both


@guarded
class Picture(QWidget, Themed):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()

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
class PreviewDialog(QDialog):
    """A dialog with a form on the left, a preview on the right, and a message below them."""

    usual_size, form_width = (1060, 680), 280

    def __init__(self, window: QWidget, controller: Controller, title: str, action: str) -> None:
        super().__init__(window)
        self.theme = dialog_theme(window)
        self.setStyleSheet(style.style_sheet(self.theme))
        self._controller = controller
        self._job: Job | None = None
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        room = window.screen().availableSize() * 0.94
        self.resize(QSize(*map(self.theme.px, self.usual_size)).boundedTo(room))
        self.message, self.progress = label("", "guidance"), ProgressBar()
        self.message.setWordWrap(True)
        self.confirm, self.cancel = Button(action, "primary"), Button("Cancel")
        self.confirm.setDefault(True)
        self.cancel.clicked.connect(self.reject)
        self.finished.connect(self._stop)

    def arrange(self, form: QLayout, preview: QLayout, *more_buttons: QWidget) -> None:
        left = QWidget()
        left.setLayout(form)
        left.setFixedWidth(self.theme.px(self.form_width))
        buttons = row(self.progress, None, *more_buttons, self.cancel, self.confirm)
        self.whole = column(
            row(left, preview, gap=16), self.message, buttons, margins=(16, 14, 16, 14)
        )
        self.whole.setStretch(0, 1)
        self.setLayout(self.whole)
        self.message.setMinimumHeight(self.theme.px(42))
        for child in self.findChildren(QObject):
            if isinstance(child, Themed):
                child.set_theme(self.theme)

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
