"""The export dialog, with a preview of what will be written."""

from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal, SignalInstance
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QCheckBox,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QStackedWidget,
    QWidget,
)

from lrviz.core.errors import LrvizError
from lrviz.exports import (
    ANIMATIONS,
    FIGURES,
    LARGEST_SIDE,
    MAX_FRAMES,
    MAX_TITLE,
    NUMBER_FORMATS,
    PICTURES,
    POINTS,
    SMALLEST_SIDE,
    WEB_PAGE,
    ExportOptions,
    preview,
)
from lrviz.scenes import panels
from lrviz.scenes.drawing.theme import THEMES
from lrviz.scenes.panels.kind import Numbers
from lrviz.training.history.experiment import Experiment
from lrviz.ui.dialogs.dialog import Picture, PreviewDialog, combo_box, titled
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import column, row, widget_of
from lrviz.ui.widgets.buttons import Button, Segmented
from lrviz.ui.widgets.labels import label


@dataclass(frozen=True)
class ExportKind:
    title: str
    suffixes: tuple[str, ...]
    panel: str | None


KINDS = {
    "figure": ExportKind("Figure", FIGURES, None),
    "animation": ExportKind("Animation", ANIMATIONS, None),
    "web": ExportKind("Web page", (WEB_PAGE,), "all"),
    "weights": ExportKind("Weights", NUMBER_FORMATS[Numbers.WEIGHTS], None),
    "coefficients": ExportKind(
        "Coefficient table", NUMBER_FORMATS[Numbers.COEFFICIENTS], "coefficients"
    ),
    "script": ExportKind("Training script", NUMBER_FORMATS[Numbers.TRAINING_SCRIPT], "code"),
    "loss": ExportKind("Loss history", NUMBER_FORMATS[Numbers.LOSS_HISTORY], "loss"),
    "roc": ExportKind("ROC curve", NUMBER_FORMATS[Numbers.ROC_CURVE], "roc"),
    "points": ExportKind("Points with predictions", NUMBER_FORMATS[Numbers.POINTS], "data"),
    "homework": ExportKind("Points alone", NUMBER_FORMATS[Numbers.POINTS_ALONE], POINTS),
}
FORMAT_TITLES = {".py": "Python", ".tex": "LaTeX"}


@dataclass(frozen=True)
class ExportChoice:
    kind: str
    suffix: str
    export: ExportOptions

    @property
    def is_picture(self) -> bool:
        return self.suffix in PICTURES

    @property
    def subject(self) -> str:
        return str(self.export.panel) if self.is_picture else self.kind


class ExportDialog(PreviewDialog):
    """The dialog for exporting. `choices` keeps the last choice of each kind between dialogs."""

    save_wanted = Signal(object)
    copy_wanted = Signal(object)

    def __init__(
        self,
        window: QWidget,
        controller: Controller,
        experiment: Future[Experiment],
        default: ExportOptions,
        choices: dict[str, ExportChoice],
        kind: str,
    ) -> None:
        super().__init__(window, controller, "Export", "Save…")
        self._experiment, self._default, self._choices = experiment, default, choices
        titles = {name: each.title for name, each in KINDS.items()}
        self.kind = Segmented("What", titles, self._choose_kind, per_row=2)
        self.formats = {name: self._format_choice(each) for name, each in KINDS.items()}
        self.panel = combo_box("Panel")
        for name, each in panels.PANELS.items():
            if each.suits(controller.workspace.dataset):
                self.panel.addItem(each.title, name)
        self.panel.addItem("All main panels", "all")
        self.panel.setMaxVisibleItems(self.panel.count())
        self.panel.activated.connect(lambda _: self._change(panel=self.panel.currentData()))
        self.title = QLineEdit(placeholderText="The panel's own", maxLength=MAX_TITLE)
        self.title.setAccessibleName("Title")
        self.title.textEdited.connect(lambda text: self._change(title=text))
        self.plain = QCheckBox("Plain: no step, rings or notes")
        self.plain.clicked.connect(lambda is_on: self._change(plain=is_on))
        self.live = QCheckBox("Live: students can edit and train")
        self.live.setToolTip("Put Python into the page, which is then about 15 MB")
        self.live.clicked.connect(lambda is_on: self._change(live=is_on, plain=False))
        themes = {name: name.capitalize() for name in THEMES}
        self.theme_choice = Segmented("Theme", themes, lambda name: self._change(theme=name))
        self.sides = [
            self._number(name, SMALLEST_SIDE, LARGEST_SIDE) for name in ("Width", "Height")
        ]
        self.frames = self._number("Frames, at most", 2, MAX_FRAMES)
        self.picture, self.text, self.copy = Picture(), QPlainTextEdit(), Button("Copy")
        self._arrange()
        self.confirm.clicked.connect(lambda: self._emit_choice(self.save_wanted))
        self.copy.clicked.connect(lambda: self._emit_choice(self.copy_wanted))
        self._choose_kind(kind)

    def _format_choice(self, kind: ExportKind) -> Segmented:
        titles = {each: FORMAT_TITLES.get(each, each[1:].upper()) for each in kind.suffixes}
        return Segmented(
            "Format", titles, lambda suffix: self._show(replace(self.choice, suffix=suffix)), 3
        )

    def _number(self, name: str, minimum: int, maximum: int) -> QSpinBox:
        box = QSpinBox(minimum=minimum, maximum=maximum)
        box.setAccessibleName(name)
        box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        box.setCorrectionMode(QSpinBox.CorrectionMode.CorrectToNearestValue)
        box.valueChanged.connect(self._apply_numbers)
        return box

    def _arrange(self) -> None:
        self._format_parts = {name: titled(each) for name, each in self.formats.items()}
        self._frames_part = titled(self.frames)
        size = column(
            label("Size in pixels", "heading"),
            row(self.sides[0], label("×"), self.sides[1], None),
            gap=3,
        )
        # A web page takes its size and theme from the reader's screen.
        self._fixed_part = widget_of(column(size, titled(self.theme_choice), gap=12))
        title = column(titled(self.title), self.plain, self.live, gap=5)
        self._picture_part = widget_of(column(titled(self.panel), title, self._fixed_part, gap=12))
        parts = titled(self.kind), *self._format_parts.values(), self._picture_part
        self.text.setReadOnly(True)
        self.text.setAccessibleName("Preview")
        self.text.setTabChangesFocus(True)
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._previews = QStackedWidget()
        self._previews.addWidget(self.picture)
        self._previews.addWidget(self.text)
        self.arrange(
            column(*parts, self._frames_part, None, gap=12), row(self._previews), self.copy
        )

    def _choose_kind(self, name: str) -> None:
        kind = KINDS[name]
        panel = self._default.panel if kind.suffixes in (FIGURES, ANIMATIONS) else kind.panel
        initial = ExportChoice(name, kind.suffixes[0], replace(self._default, panel=panel))
        choice = self._choices.get(name, initial)
        if name == "web":
            choice = replace(choice, export=replace(choice.export, theme=ExportOptions.theme))
        export = replace(choice.export, view_state=self._default.view_state)
        if choice.is_picture and self.panel.findData(export.panel) < 0:
            export = replace(export, panel=panel)
        self._show(replace(choice, export=export))

    def _apply_numbers(self) -> None:
        size = tuple(side.value() for side in self.sides)
        self._change(size=None if self.choice.kind == "web" else size, frames=self.frames.value())

    def _change(self, **changes: Any) -> None:
        self._show(replace(self.choice, export=replace(self.choice.export, **changes)))

    def _emit_choice(self, signal: SignalInstance) -> None:
        for box in (*self.sides, self.frames):
            box.interpretText()  # Correct a typed number that is out of range.
        signal.emit(self.choice)

    def _show(self, choice: ExportChoice) -> None:
        self.choice = self._choices[choice.kind] = choice
        export = choice.export
        self.kind.show_choice(choice.kind)
        self.formats[choice.kind].show_choice(choice.suffix)
        self.panel.setCurrentIndex(self.panel.findData(export.panel))
        self.plain.setChecked(export.plain)
        self.plain.setEnabled(not export.live)
        self.live.setChecked(export.live)
        self.live.setVisible(choice.kind == "web")
        if self.title.text() != (export.title or ""):
            self.title.setText(export.title or "")
        self.theme_choice.show_choice(export.theme)
        numbers = (*export.size_for(choice.suffix), export.frames)
        for box, value in zip((*self.sides, self.frames), numbers, strict=True):
            if box.value() != value:  # Setting the same value would undo what is being typed.
                with QSignalBlocker(box):
                    box.setValue(value)
        for name, part in self._format_parts.items():
            part.setVisible(name == choice.kind)
        self._picture_part.setVisible(choice.is_picture)
        self._fixed_part.setVisible(choice.kind != "web")
        self._frames_part.setVisible(choice.kind in ("animation", "web"))
        self.copy.setVisible(choice.kind == "figure")
        self._previews.setCurrentWidget(self.picture if choice.is_picture else self.text)
        self.confirm.setEnabled(True)
        self.show_message("Making the preview…")
        self.start(
            lambda progress: preview(self._experiment.result(), export, choice.suffix, progress),
            lambda made: self._show_preview(*made),
        )

    def _show_preview(self, content: bytes | str, caption: str) -> None:
        self.picture.show_png(content if isinstance(content, bytes) else b"")
        self.text.setPlainText(content if isinstance(content, str) else "")
        self.show_message(caption)

    def show_error(self, error: LrvizError) -> None:
        self._show_preview("", "")
        super().show_error(error)
