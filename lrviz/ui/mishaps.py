"""An error that nobody foresaw is logged and put in a sentence, and the lecture goes on."""

import logging
import platform
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from traceback import walk_tb
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal, qVersion
from PySide6.QtGui import QGuiApplication

from lrviz.core.errors import UNFORESEEN
from lrviz.core.version import VERSION
from lrviz.ui import autosave
from lrviz.ui.driver import Driver
from lrviz.workspace.state import Notice

LOG = logging.getLogger("lrviz")
LOG_BYTES = 1_000_000
APOLOGY = Notice(UNFORESEEN, is_problem=True)


class _Relay(logging.Handler):
    def __init__(self, mishaps: "Mishaps") -> None:
        super().__init__(logging.ERROR)
        self._mishaps = mishaps
        self.setFormatter(logging.Formatter("%(asctime)s %(message)s"))

    def emit(self, record: logging.LogRecord) -> None:
        from logging.handlers import RotatingFileHandler  # Slow to load, and seldom needed.

        with suppress(OSError):  # The details can still be copied.
            path = autosave.folder().with_name("errors.log")
            path.parent.mkdir(parents=True, exist_ok=True)
            with closing(RotatingFileHandler(path, "a", LOG_BYTES, 1, "utf-8")) as file:
                file.setFormatter(self.formatter)
                file.emit(record)
        self._mishaps.happened.emit(self.format(record))


class Mishaps(QObject):
    """`details` are those of the latest. `is_news` until the next sentence takes its place."""

    happened = Signal(str)

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self._driver, self.details = driver, ""
        self._last_place: object = None
        # It may come from another thread, or from the middle of a paint.
        self.happened.connect(self._tell, Qt.ConnectionType.QueuedConnection)

    @property
    def is_news(self) -> bool:
        workspace = self._driver.workspace
        return bool(self.details and (workspace.notice == APOLOGY or workspace.failure))

    def _tell(self, details: str) -> None:
        system = f"Python {platform.python_version()}, Qt {qVersion()}, {platform.platform()}"
        self.details = f"lrviz {VERSION}, {system}\n{details}"
        self._driver.workspace.notice = APOLOGY
        self._driver.redraw()

    def copy_details(self) -> None:
        QGuiApplication.clipboard().setText(self.details)
        self._driver.say("Copied the details, for a report of the fault.")

    def _log(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        place = kind, [(frame.f_code, line) for frame, line in walk_tb(trace)]
        # A fault in drawing comes again with every frame.
        if place != self._last_place or not self.is_news:
            self._last_place = place
            LOG.error("Unexpected error", exc_info=(kind, error, trace))

    @contextmanager
    def catching(self) -> Iterator[None]:
        relay = _Relay(self)
        LOG.addHandler(relay)
        earlier, sys.excepthook = sys.excepthook, self._log
        try:
            yield
        finally:
            sys.excepthook = earlier
            LOG.removeHandler(relay)
