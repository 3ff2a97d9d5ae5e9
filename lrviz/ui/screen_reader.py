"""Keeps what a screen reader can read up to date."""

import time

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from lrviz.ui.controls.labels import LiveText
from lrviz.ui.driver import Driver
from lrviz.ui.panels.board import Board

# While frames follow each other, in seconds. Speech could not keep up with more.
INTERVAL = 1.0


class Describer(QObject):
    """The updater of the accessible names and descriptions of live text and plots."""

    def __init__(self, window: QWidget, driver: Driver, board: Board) -> None:
        super().__init__(driver)
        self._driver, self._board = driver, board
        self._texts, self._due = window.findChildren(LiveText), 0.0
        driver.changed.connect(self._update)

    def _update(self) -> None:
        if self._driver.is_streaming and time.monotonic() < self._due:
            return
        self._due = time.monotonic() + INTERVAL
        self._board.describe()
        for text in self._texts:
            text.describe()
