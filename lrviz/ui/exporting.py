"""Whatever goes out of the window. It is what was on screen when it was asked for."""

from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QColor, QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from lrviz.exports import Export, render, write_export
from lrviz.io.files import write_file
from lrviz.scenes.theme import Theme
from lrviz.training.experiment import Experiment
from lrviz.ui.dialogs.exporting import ExportDialog, Order
from lrviz.ui.dialogs.files import FileChooser
from lrviz.ui.driver import Driver

SCREENSHOT_SCALE = 2


class Exporter:
    def __init__(self, window: QWidget, driver: Driver, chooser: FileChooser) -> None:
        self._window, self._driver, self._chooser = window, driver, chooser
        self._last_orders: dict[str, Order] = {}
        self._last_kind = "figure"

    def _name(self, subject: str, suffix: str) -> str:
        frame = self._driver.workspace.frame
        return f"lrviz-{subject}-step-{frame.step if frame else 0}{suffix}"

    def ask(self, theme: Theme, kind: str | None = None) -> None:
        """Opens the export dialog on that kind of export, or on the one used last."""
        experiment, stem = self._driver.workspace.lend(), self._name("{}", "")

        def save(order: Order) -> None:
            def write(path: Path) -> None:
                dialog.accept()
                self._write(experiment, order.export, path)

            self._last_kind = order.kind
            name = stem.format(order.subject) + order.suffix
            self._chooser.ask_to_write("Export", name, order.suffix, write, dialog)

        def copy(order: Order) -> None:
            dialog.accept()
            self._copy(experiment, order.export)

        usual = Export(theme=theme.name, look=self._driver.workspace.look.to_keep())
        dialog = ExportDialog(
            self._window,
            self._driver,
            experiment,
            usual,
            self._last_orders,
            kind or self._last_kind,
        )
        dialog.save_wanted.connect(save)
        dialog.copy_wanted.connect(copy)
        dialog.open()

    def _write(self, experiment: Future[Experiment], export: Export, path: Path) -> None:
        self._driver.start_export(
            path,
            lambda progress: write_export(experiment.result(), export, path, progress),
            lambda remark: self._driver.say(f"Saved {path}. {remark or ''}"),
        )

    def copy_panel(self, panel: str, theme: Theme) -> None:
        last = self._last_orders.get("figure")
        export = replace(last.export if last else Export(), panel=panel, theme=theme.name)
        self._copy(
            self._driver.workspace.lend(),
            replace(export, look=self._driver.workspace.look.to_keep()),
        )

    def _copy(self, experiment: Future[Experiment], export: Export) -> None:
        def place(png: bytes) -> None:
            QGuiApplication.clipboard().setImage(QImage.fromData(png))
            self._driver.say("Copied the picture. Paste it into a slide.")

        self._driver.start(
            "Drawing",
            lambda progress: render(experiment.result(), export, ".png", progress),
            place,
        )

    def screenshot(self, content: QWidget, theme: Theme) -> None:
        image = QImage(content.size() * SCREENSHOT_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(SCREENSHOT_SCALE)
        image.fill(QColor(theme.window))
        content.render(image)

        def write(path: Path) -> None:
            buffer = QBuffer()
            image.save(buffer, "PNG")  # type: ignore[call-overload]
            write_file(path, bytes(buffer.data().data()))
            self._driver.say(f"Saved {path}.")

        self._chooser.ask_to_write("Export the window", self._name("window", ".png"), ".png", write)
