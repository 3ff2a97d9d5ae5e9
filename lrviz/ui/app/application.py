"""The Qt application around the window."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import (
    QEvent,
    QMessageLogContext,
    QObject,
    QTimer,
    QtMsgType,
    qInstallMessageHandler,
)
from PySide6.QtGui import QFileOpenEvent, QIcon, QImage, QPixmap
from PySide6.QtWidgets import QApplication, QWidget

from lrviz import resources
from lrviz.core.accelerators.threads import one_blas_thread
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.runtime.garbage import collecting_on_gui_thread
from lrviz.ui.runtime.jobs import wait_for_cancelled_jobs
from lrviz.ui.window import MainWindow
from lrviz.workspace.load_request import LoadRequest

# By default Python switches threads every 5 ms, so a busy worker makes the window stutter.
# On Windows it waits in whole milliseconds, so a shorter interval would be a busy loop.
SWITCH_INTERVAL = 1e-3 if sys.platform == "win32" else 1e-4
# Files that macOS sends within this time may be lrviz's own arguments.
LAUNCH_MS = 5000


def _exit_if_fatal(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    """Print the cause of a fatal Qt message and exit, because Qt would abort next."""
    if kind == QtMsgType.QtFatalMsg:
        display = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("DISPLAY")
        cause = f"the display {display} does not answer" if display else message.splitlines()[0]
        print(f"lrviz: Cannot open the window: {cause}.", file=sys.stderr, flush=True)
        os._exit(1)


@guarded
class FileOpenFilter(QObject):
    """An event filter for macOS, which hands over a double-clicked file as an event.

    At launch it also sends such an event for each argument, even for the program's own path.
    """

    def __init__(self, window: MainWindow, arguments: Sequence[str]) -> None:
        super().__init__(window)
        self._window = window
        self._arguments = {os.path.realpath(argument) for argument in arguments}
        QTimer.singleShot(LAUNCH_MS, self, lambda: self._arguments.clear())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            path = os.path.realpath(event.file())
            if path in self._arguments:
                self._arguments.remove(path)
            else:
                self._window.controller.do(self._window.files.open, Path(event.file()))
        return False


def application() -> QApplication:
    existing = QApplication.instance()
    if isinstance(existing, QApplication):
        return existing
    if (os.cpu_count() or 1) <= 2:
        # Qt splits large fills among threads, which on two cores only wait for the worker's.
        os.environ.setdefault("QT_NO_GUI_THREADPOOL", "1")
    previous = qInstallMessageHandler(_exit_if_fatal)
    app = QApplication(["lrviz"])
    qInstallMessageHandler(previous)
    app.setOrganizationName("lrviz")
    app.setDesktopFileName("lrviz")
    icon = QImage.fromData(resources.read_bytes("icon.png"))
    app.setWindowIcon(QIcon(QPixmap.fromImage(icon)))
    app.setStyle("Fusion")
    # On Linux, the first accessible name connects to D-Bus, which may fork. That must happen before
    # the worker starts, because OpenBLAS can hang if the process forks during a matrix product.
    QWidget().setAccessibleName("lrviz")
    return app


def run_window(request: LoadRequest, prepare: Callable[[MainWindow], None] | None) -> None:
    app = application()
    with collecting_on_gui_thread():
        _run(app, MainWindow(request), prepare)


def _run(
    app: QApplication, window: MainWindow, prepare: Callable[[MainWindow], None] | None
) -> None:
    if prepare:
        prepare(window)
    if sys.platform == "darwin":  # Filtering every event is slow, and only macOS needs it.
        app.installEventFilter(FileOpenFilter(window, [*sys.orig_argv, *sys.argv]))

    interval = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_INTERVAL)
    # Ctrl+C, and the system when it shuts down. Only the main thread may handle signals.
    handlers = {
        number: signal.signal(number, lambda *_: app.exit())
        for number in (signal.SIGINT, signal.SIGTERM)
        if threading.current_thread() is threading.main_thread()
    }
    try:
        with window.error_reporter.catching(), one_blas_thread:
            window.show_to_suit_screen()
            app.exec()
    finally:
        window.shut_down()
        window.close()
        wait_for_cancelled_jobs()
        sys.setswitchinterval(interval)
        for number, handler in handlers.items():
            signal.signal(number, handler)
