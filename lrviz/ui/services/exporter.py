"""Whatever goes out of the window. It is what was on screen when it was asked for."""

from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QColor, QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from lrviz.exports import ExportOptions, render, write_export
from lrviz.io.files import write_file
from lrviz.scenes.drawing.theme import Theme
from lrviz.training.history.experiment import Experiment
from lrviz.ui.dialogs.exporting import ExportChoice, ExportDialog
from lrviz.ui.dialogs.files import FileChooser
from lrviz.ui.runtime.controller import Controller

SCREENSHOT_SCALE = 2


class Exporter:
    def __init__(self, window: QWidget, controller: Controller, chooser: FileChooser) -> None:
        self._window, self._controller, self._chooser = window, controller, chooser
        self._last_orders: dict[str, ExportChoice] = {}
        self._last_kind = "figure"

    def _name(self, subject: str, suffix: str) -> str:
        frame = self._controller.workspace.frame
        return f"lrviz-{subject}-step-{frame.step if frame else 0}{suffix}"

    def ask(self, theme: Theme, kind: str | None = None) -> None:
        """Opens the export dialog on that kind of export, or on the one used last."""
        experiment, stem = self._controller.workspace.request_copy(), self._name("{}", "")

        def save(order: ExportChoice) -> None:
            def write(path: Path) -> None:
                dialog.accept()
                self._write(experiment, order.export, path)

            self._last_kind = order.kind
            name = stem.format(order.subject) + order.suffix
            self._chooser.ask_to_write("Export", name, order.suffix, write, dialog)

        def copy(order: ExportChoice) -> None:
            dialog.accept()
            self._copy(experiment, order.export)

        usual = ExportOptions(
            theme=theme.name, view_state=self._controller.workspace.view_state.for_saving()
        )
        dialog = ExportDialog(
            self._window,
            self._controller,
            experiment,
            usual,
            self._last_orders,
            kind or self._last_kind,
        )
        dialog.save_wanted.connect(save)
        dialog.copy_wanted.connect(copy)
        dialog.open()

    def _write(self, experiment: Future[Experiment], export: ExportOptions, path: Path) -> None:
        self._controller.start_export(
            path,
            lambda progress: write_export(experiment.result(), export, path, progress),
            lambda remark: self._controller.say(f"Saved {path}. {remark or ''}"),
        )

    def copy_panel(self, panel: str, theme: Theme) -> None:
        last = self._last_orders.get("figure")
        export = replace(last.export if last else ExportOptions(), panel=panel, theme=theme.name)
        self._copy(
            self._controller.workspace.request_copy(),
            replace(export, view_state=self._controller.workspace.view_state.for_saving()),
        )

    def _copy(self, experiment: Future[Experiment], export: ExportOptions) -> None:
        def place(png: bytes) -> None:
            QGuiApplication.clipboard().setImage(QImage.fromData(png))
            self._controller.say("Copied the picture. Paste it into a slide.")

        self._controller.start(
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
            self._controller.say(f"Saved {path}.")

        self._chooser.ask_to_write("Export the window", self._name("window", ".png"), ".png", write)
