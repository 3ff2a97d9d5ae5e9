"""The timer that schedules autosaves."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from lrviz.core.errors import LrvizError

LONGEST_WAIT_MS = 60_000


class SaveTimer(QTimer):
    """A timer that waits twice as long after each failure. `failure` lasts until a success."""

    def __init__(self, parent: QObject, delay_ms: int, save: Callable[[], None]) -> None:
        super().__init__(parent, interval=delay_ms, singleShot=True)
        self._delay_ms = delay_ms
        self.failure: str | None = None
        self.timeout.connect(save)

    def schedule(self) -> None:
        if not self.isActive():
            self.start()

    def note_success(self) -> None:
        if self.failure:
            self.failure = None
            self.setInterval(self._delay_ms)

    def note_failure(self, error: LrvizError) -> None:
        self.failure = str(error)
        if not self.isActive():
            self.start(min(2 * self.interval(), LONGEST_WAIT_MS))
