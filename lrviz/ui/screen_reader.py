"""Keeps the text for screen readers up to date."""

import time

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from lrviz.ui.panels.area import PanelArea
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.labels import LiveText

# Seconds between updates during animation. Speech could not keep up with more.
INTERVAL = 1.0


class DescriptionUpdater(QObject):
    def __init__(self, window: QWidget, controller: Controller, panel_area: PanelArea) -> None:
        super().__init__(controller)
        self._controller, self._panel_area = controller, panel_area
        self._texts, self._due = window.findChildren(LiveText), 0.0
        controller.changed.connect(self._update)
        panel_area.built.connect(lambda panel: self._texts.extend(panel.findChildren(LiveText)))

    def _update(self) -> None:
        if self._controller.is_streaming and time.monotonic() < self._due:
            return
        self._due = time.monotonic() + INTERVAL
        for name in self._panel_area.panel_layout.shown:
            self._panel_area.panels[name].describe()
        for text in self._texts:
            text.describe()
