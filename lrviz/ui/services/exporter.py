"""Exporting to files and the clipboard. An export shows the state at the time of the request."""

from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QColor, QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from lrviz.exports import ExportOptions, render, write_export
from lrviz.io.files import write_file
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels import PANELS, main_panel
from lrviz.training.history.experiment import Experiment
from lrviz.ui.dialogs.exporting import ExportChoice, ExportDialog
from lrviz.ui.dialogs.files import FileChooser
from lrviz.ui.runtime.controller import Controller

SCREENSHOT_SCALE = 2


class Exporter:
    def __init__(self, window: QWidget, controller: Controller, chooser: FileChooser) -> None:
        self._window, self._controller, self._chooser = window, controller, chooser
        self._choices: dict[str, ExportChoice] = {}
        self._last_kind = "figure"

    def _name(self, subject: str, suffix: str) -> str:
        frame = self._controller.workspace.frame
        return f"lrviz-{subject}-step-{frame.step if frame else 0}{suffix}"

    def ask(self, theme: Theme, kind: str | None = None, featured: str | None = None) -> None:
        """Open the export dialog for `kind`, or for the kind that was used last.

        A picture starts with the `featured` panel, if one is given.
        """
        controller, workspace = self._controller, self._controller.workspace
        experiment, stem = workspace.request_copy(), self._name("{}", "")

        def save(choice: ExportChoice) -> None:
            def write(path: Path) -> None:
                dialog.accept()
                self._write(experiment, choice.export, path)

            self._last_kind = choice.kind
            name = stem.format(choice.subject) + choice.suffix
            self._chooser.ask_to_write("Export", name, choice.suffix, write, dialog)

        def copy(choice: ExportChoice) -> None:
            dialog.accept()
            self._copy(experiment, choice.export)

        panel, view_state = main_panel(workspace.dataset), workspace.view_state.for_saving()
        if featured in PANELS:
            panel = featured
            for name, choice in self._choices.items():
                if name in ("figure", "animation"):
                    self._choices[name] = replace(
                        choice, export=replace(choice.export, panel=panel)
                    )
        defaults = ExportOptions(panel, theme=theme.name, view_state=view_state)
        kind = kind or self._last_kind
        dialog = ExportDialog(self._window, controller, experiment, defaults, self._choices, kind)
        dialog.save_wanted.connect(save)
        dialog.copy_wanted.connect(copy)
        dialog.open()

    def _write(self, experiment: Future[Experiment], export: ExportOptions, path: Path) -> None:
        self._controller.start_export(
            path,
            lambda progress: write_export(experiment.result(), export, path, progress),
            lambda remark: self._controller.show_message(f"Saved {path}. {remark or ''}"),
        )

    def copy_panel(self, panel: str | None, theme: Theme) -> None:
        """Copy a panel, or with None the main panel for the data."""
        panel = panel or main_panel(self._controller.workspace.dataset)
        last = self._choices.get("figure")
        export = replace(
            last.export if last else ExportOptions(), panel=panel, theme=theme.name, title=None
        )
        workspace = self._controller.workspace
        experiment = workspace.request_copy()
        self._copy(experiment, replace(export, view_state=workspace.view_state.for_saving()))

    def _copy(self, experiment: Future[Experiment], export: ExportOptions) -> None:
        def to_clipboard(png: bytes) -> None:
            QGuiApplication.clipboard().setImage(QImage.fromData(png))
            self._controller.show_message("Copied the picture. Paste it into a slide.")

        self._controller.start(
            "Drawing",
            lambda progress: render(experiment.result(), export, ".png", progress),
            to_clipboard,
        )

    def screenshot(self, content: QWidget, theme: Theme) -> None:
        image = QImage(content.size() * SCREENSHOT_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(SCREENSHOT_SCALE)
        image.fill(QColor(theme.window))
        content.render(image)

        def save(path: Path) -> None:
            buffer = QBuffer()
            image.save(buffer, "PNG")  # type: ignore[call-overload]
            write_file(path, bytes(buffer.data().data()))

        def write(path: Path) -> None:
            self._controller.start_export(
                path,
                lambda _: save(path),
                lambda _: self._controller.show_message(f"Saved {path}."),
            )

        self._chooser.ask_to_write("Export the window", self._name("window", ".png"), ".png", write)
