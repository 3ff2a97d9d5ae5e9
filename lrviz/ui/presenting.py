"""Presentation mode, the size of everything, and the blank screen."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from lrviz.ui import style
from lrviz.ui.driver import Driver

ZOOMS = (0.7, 0.8, 0.9, 1.0, 1.1, 1.2, 1.35, 1.5)
MODIFIERS = (Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Meta)
WELCOME = "Esc leaves, T shows the controls, B blanks the screen, and ? lists the keys."


class Blank(QWidget):
    """Covers the window until the next key or click, which does nothing else."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAccessibleName("Blank screen. Any key brings the picture back")
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._focus_before: QWidget | None = None
        self.hide()

    def cover(self) -> None:
        self._focus_before = self.window().focusWidget()
        self.setGeometry(self.window().rect())
        self.show()
        self.raise_()
        self.setFocus()

    def _lift(self) -> None:
        if self._focus_before:
            self._focus_before.setFocus()
        self.hide()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            is_press = event.type() == QEvent.Type.KeyPress and not event.isAutoRepeat()
            if is_press and event.key() not in MODIFIERS:
                self._lift()
            event.accept()  # Which keeps the key from the window's shortcuts.
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._lift()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)
            if not self.window().isFullScreen():
                # On a desk this may have been a slip of the finger.
                painter.setPen(Qt.GlobalColor.gray)
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.accessibleName())


class Presenter:
    """`restyle` is called whenever the window should ask again for `scale` and `is_projected`."""

    def __init__(self, window: QMainWindow, driver: Driver, restyle: Callable[[], None]) -> None:
        self._window, self._driver, self._restyle = window, driver, restyle
        self.is_on = self.shows_controls = False
        self.blank = Blank(window)
        self._state_before = Qt.WindowState.WindowMaximized
        # What suits the projector does not suit the desk, so each has its own.
        self._zooms = {False: 1.0, True: 1.0}

    @property
    def is_projected(self) -> bool:
        return self.is_on and not self.shows_controls

    @property
    def scale(self) -> float:
        fit = style.projected_scale if self.is_projected else style.scale_for
        return fit(self._window.width(), self._window.height()) * self._zooms[self.is_projected]

    def start(self) -> None:
        if not self.is_on:
            if self._window.isVisible():
                self._state_before = self._window.windowState()
            self._window.setWindowState(self._state_before | Qt.WindowState.WindowFullScreen)
            self._driver.say(WELCOME)
        self.is_on, self.shows_controls = True, False
        self._restyle()

    def stop(self) -> None:
        self.is_on = self.shows_controls = False
        self._window.setWindowState(self._state_before)
        notice = self._driver.workspace.notice
        if notice and notice.text == WELCOME:
            self._driver.workspace.notice = None
        self._restyle()

    def toggle_controls(self) -> None:
        self.shows_controls = not self.shows_controls
        self._restyle()

    def zoom(self, rungs: int) -> None:
        """With 0, back to the usual size."""
        rung = ZOOMS.index(self._zooms[self.is_projected]) + rungs
        self._zooms[self.is_projected] = ZOOMS[min(max(rung, 0), len(ZOOMS) - 1)] if rungs else 1.0
        self._restyle()
