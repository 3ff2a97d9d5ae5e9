"""Presentation mode, the zoom of the whole interface, and the blank screen."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QMargins, QObject, QSettings, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QScreen
from PySide6.QtWidgets import QMainWindow, QWidget

from lrviz.core.errors import LrvizError
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.widgets import style

ZOOMS = (0.7, 0.8, 0.9, 1.0, 1.1, 1.2, 1.35, 1.5)
MODIFIERS = (Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Meta)
# On its way to another screen, a window passes through other states for up to this long.
SETTLING_MS = 300
WELCOME_MS = 4000
WELCOME = "Esc leaves, T shows the controls, B blanks the screen, and ? lists the keys."


@guarded
class BlankScreen(QWidget):
    """A black cover over the window. The next key or click removes it and does nothing else."""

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

    def _uncover(self) -> None:
        if self._focus_before:
            self._focus_before.setFocus()
        self.hide()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            is_press = event.type() == QEvent.Type.KeyPress and not event.isAutoRepeat()
            if is_press and event.key() not in MODIFIERS:
                self._uncover()
            event.accept()  # Stop the key from triggering the window's shortcuts.
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._uncover()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)
            if not self.window().isFullScreen():
                # Outside full screen the key may have been pressed by accident, so explain.
                painter.setPen(Qt.GlobalColor.gray)
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.accessibleName())


def _screen_called(name: str) -> QScreen | None:
    return next((each for each in QGuiApplication.screens() if name and each.name() == name), None)


class Presenter(QObject):
    """The state of presentation mode and the zoom.

    `restyle` is called whenever the window should ask again for `scale` and `is_projected`.
    """

    def __init__(
        self,
        window: QMainWindow,
        controller: Controller,
        preferences: QSettings,
        restyle: Callable[[], None],
    ) -> None:
        super().__init__(window)
        self._window, self._controller, self._restyle = window, controller, restyle
        self._preferences = preferences
        self.is_on = self.shows_controls = False
        self.blank = BlankScreen(window)
        self._state_before = Qt.WindowState.WindowMaximized
        self._screen_before = ""
        # The projector and the desktop each have their own zoom. The key is `is_projected`.
        self._zooms = {False: 1.0, True: 1.0}
        self._state_timer = QTimer(self, interval=SETTLING_MS, singleShot=True)
        self._state_timer.timeout.connect(self._sync_with_window)

    @property
    def screen(self) -> QScreen | None:
        """The screen chosen for presenting, or None if it is not connected."""
        return _screen_called(str(self._preferences.value("screen", "")))

    def choose_screen(self, screen: QScreen | None) -> None:
        """Choose the screen for presenting. None means the screen that the window is on."""
        self._preferences.setValue("screen", screen.name() if screen else "")
        if self.is_on:
            self._move_window(self.screen, self._window.windowState())

    def open_on(self, number: int) -> None:
        """Choose a screen by its number, from 1. Call this before the window is shown."""
        screens = QGuiApplication.screens()
        if number > len(screens):
            raise LrvizError(f"There is no screen {number}. This computer has {len(screens)}.")
        self.choose_screen(screens[number - 1])
        self._move_window(screens[number - 1], self._window.windowState())

    def _move_window(self, screen: QScreen | None, state: Qt.WindowState) -> None:
        window = self._window
        if screen and QGuiApplication.platformName().startswith("wayland"):
            # On Wayland, only full screen can move a window. Resizing it too is a protocol error.
            window.setWindowState(state & ~Qt.WindowState.WindowFullScreen)
            window.setScreen(screen)
        elif screen and screen is not window.screen():
            window.setWindowState(Qt.WindowState.WindowNoState)  # Only a normal window can move.
            window.setScreen(screen)
            room = screen.availableGeometry()
            x_margin, y_margin = room.width() // 20, room.height() // 20
            window.setGeometry(room - QMargins(x_margin, y_margin, x_margin, y_margin))
        window.setWindowState(state)

    def follow_window(self) -> None:
        """Keep presentation mode in sync when the system enters or leaves full screen."""
        if self._window.isFullScreen() == self.is_on:
            self._state_timer.stop()
        else:
            self._state_timer.start()

    def _sync_with_window(self) -> None:
        if self._window.isFullScreen():
            self.is_on = self.shows_controls = True
            self._screen_before = ""
            self._restyle()
        else:
            self._end()

    @property
    def is_projected(self) -> bool:
        return self.is_on and not self.shows_controls

    @property
    def scale(self) -> float:
        fit = style.projected_scale if self.is_projected else style.scale_for
        return fit(self._window.width(), self._window.height()) * self._zooms[self.is_projected]

    def start(self) -> None:
        window = self._window
        if not self.is_on:
            if window.isVisible():
                self._state_before = window.windowState() & ~Qt.WindowState.WindowFullScreen
            self._screen_before = window.screen().name()
            if not self._controller.workspace.shown.source.is_lesson_page:
                self._controller.show_message(WELCOME)
                QTimer.singleShot(WELCOME_MS, self, self._end_welcome)
        self.is_on, self.shows_controls = True, False
        self._move_window(self.screen, self._state_before | Qt.WindowState.WindowFullScreen)
        self._restyle()

    def stop(self) -> None:
        self._end()
        self._move_window(_screen_called(self._screen_before), self._state_before)

    def _end(self) -> None:
        self.is_on = self.shows_controls = False
        self._end_welcome()
        self._restyle()

    def _end_welcome(self) -> None:
        notice = self._controller.workspace.notice
        if notice and notice.text == WELCOME:
            self._controller.workspace.show_notice(None)
            self._controller.redraw()

    def toggle_controls(self) -> None:
        self.shows_controls = not self.shows_controls
        self._restyle()

    def zoom(self, steps: int) -> None:
        """Change the zoom by `steps` levels. 0 resets it."""
        index = ZOOMS.index(self._zooms[self.is_projected]) + steps
        self._zooms[self.is_projected] = ZOOMS[min(max(index, 0), len(ZOOMS) - 1)] if steps else 1.0
        self._restyle()
