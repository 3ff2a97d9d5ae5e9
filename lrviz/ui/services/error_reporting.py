"""Logs unexpected errors and reports each in one sentence, while the application keeps running."""

import logging
import platform
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from traceback import walk_tb
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal, qVersion
from PySide6.QtGui import QGuiApplication

from lrviz.core.version import VERSION
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.services import autosave
from lrviz.workspace.document import Notice
from lrviz.workspace.guidance import UNEXPECTED_ERROR

LOG = logging.getLogger("lrviz")
LOG_BYTES = 1_000_000
ERROR_NOTICE = Notice(UNEXPECTED_ERROR, is_error=True)


class _LogHandler(logging.Handler):
    """A logging handler that writes errors to errors.log and passes them to the ErrorReporter."""

    def __init__(self, error_reporter: "ErrorReporter") -> None:
        super().__init__(logging.ERROR)
        self._error_reporter = error_reporter
        self.setFormatter(logging.Formatter("%(asctime)s %(message)s"))

    def emit(self, record: logging.LogRecord) -> None:
        from logging.handlers import RotatingFileHandler  # Slow to load, and seldom needed.

        with suppress(OSError):  # The details can still be copied.
            path = autosave.folder().with_name("errors.log")
            path.parent.mkdir(parents=True, exist_ok=True)
            with closing(RotatingFileHandler(path, "a", LOG_BYTES, 1, "utf-8")) as file:
                file.setFormatter(self.formatter)
                file.emit(record)
        self._error_reporter.error_logged.emit(self.format(record))


class ErrorReporter(QObject):
    """The reporter of unexpected errors.

    `details` describes the latest error. `is_new` is True until another notice replaces it.
    """

    error_logged = Signal(str)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller, self.details = controller, ""
        self._last_location: object = None
        # Queued, because the signal may come from another thread or during a paint.
        self.error_logged.connect(self._show_error, Qt.ConnectionType.QueuedConnection)

    @property
    def is_new(self) -> bool:
        workspace = self._controller.workspace
        return bool(self.details and (workspace.notice == ERROR_NOTICE or workspace.failure))

    def _show_error(self, details: str) -> None:
        system = f"Python {platform.python_version()}, Qt {qVersion()}, {platform.platform()}"
        self.details = f"lrviz {VERSION}, {system}\n{details}"
        self._controller.workspace.show_notice(ERROR_NOTICE)
        self._controller.redraw()

    def copy_details(self) -> None:
        QGuiApplication.clipboard().setText(self.details)
        self._controller.show_message("Copied the details, for a report of the fault.")

    def _log(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        location = kind, [(frame.f_code, line) for frame, line in walk_tb(trace)]
        # An error in drawing repeats with every frame, so log it only once.
        if location != self._last_location or not self.is_new:
            self._last_location = location
            LOG.error("Unexpected error", exc_info=(kind, error, trace))

    @contextmanager
    def catching(self) -> Iterator[None]:
        handler = _LogHandler(self)
        LOG.addHandler(handler)
        previous_hook, sys.excepthook = sys.excepthook, self._log
        try:
            yield
        finally:
            sys.excepthook = previous_hook
            LOG.removeHandler(handler)
