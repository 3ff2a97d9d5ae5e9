"""Asking for a file, and then opening or exporting it. Training goes on behind the dialog."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFileDialog, QWidget

from lrviz.core.errors import LrvizError
from lrviz.io.weights import save_weights
from lrviz.training.settings import Settings
from lrviz.ui.driver import Driver
from lrviz.ui.pictures import save_picture
from lrviz.workspace.opening import Opening


def _read_table(path: str, settings: Settings) -> Opening:
    from lrviz.io.tables.reader import import_table  # Slow to load, and often not needed.

    return Opening.of_table(path, import_table(path), settings)


class Files:
    """What is exported is what was on screen when it was asked for."""

    def __init__(self, window: QWidget, driver: Driver) -> None:
        self._window, self._driver = window, driver
        self._folder = Path.cwd()

    def _dialog(self, title: str, filters: str, chosen: Callable[[str], None]) -> QFileDialog:
        def accept(path: str) -> None:
            self._folder = Path(path).parent
            self._driver.do(chosen, path)

        dialog = QFileDialog(self._window, title, str(self._folder), filters)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.resize(self._window.size() * 0.65)
        dialog.fileSelected.connect(accept)
        return dialog

    def open_table(self) -> None:
        def load(path: str) -> None:
            settings = self._driver.workspace.settings
            self._driver.load(Path(path).name, partial(_read_table, path, settings))

        filters = "Tables (*.csv *.tsv *.txt *.data *.dat);;All files (*)"
        dialog = self._dialog("Open a table", filters, load)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.open()

    def _export(self, name: str, suffix: str, write: Callable[[str], None]) -> None:
        def save(path: str) -> None:
            write(path)
            self._driver.say(f"Saved {path}.")

        frame = self._driver.workspace.frame
        dialog = self._dialog(f"Export the {name}", f"{suffix.upper()} (*.{suffix})", save)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(f"lrviz-{name}-step-{frame.step if frame else 0}.{suffix}")
        dialog.open()

    def export_picture(self, name: str, image: QImage) -> None:
        self._export(name, "png", partial(save_picture, image))

    def export_weights(self) -> None:
        frame = self._driver.workspace.frame
        if not (frame and frame.fit):
            raise LrvizError("There are no weights until two classes have points.")
        self._export("weights", "json", partial(save_weights, frame.fit.model))
