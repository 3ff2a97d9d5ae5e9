"""The dialog for importing a table."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lrviz.core.data.dataset import LabelledData
from lrviz.io.tables.builder import ImportedTable
from lrviz.io.tables.options import TableOptions
from lrviz.io.tables.questions.question import Answer, Question
from lrviz.io.tables.source import TableSource
from lrviz.scenes.camera import Camera
from lrviz.scenes.drawing.spans import shortened
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.view_state import ViewState
from lrviz.ui.dialogs.dialog import PreviewDialog
from lrviz.ui.dialogs.import_choices import ImportAttempt
from lrviz.ui.dialogs.import_expressions import ExpressionFields
from lrviz.ui.dialogs.import_form import ImportForm
from lrviz.ui.dialogs.import_options import MoreOptions, uses_more_options
from lrviz.ui.dialogs.import_questions import QuestionList, without_flags
from lrviz.ui.dialogs.table_preview import TablePreview
from lrviz.ui.render.plot import Plot
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import chain_focus, column, row
from lrviz.ui.widgets.buttons import Button
from lrviz.ui.widgets.labels import label

MAX_PREVIEWED = 20_000
TERMS_LENGTH, MESSAGE_LENGTH = 200, 520


def _terms(dataset: LabelledData) -> str:
    names = dataset.schema.term_names(dataset.feature_names, 1)
    count = f"{len(names)} terms" if len(names) > 1 else "1 term"
    return shortened(f"{count}: {', '.join(names)}", TERMS_LENGTH)


def _size(imported: ImportedTable) -> str:
    dataset = imported.dataset
    if dataset.points.counts is None:
        return f"{len(dataset):,} points."
    size = f"{dataset.case_count:,} cases in {imported.row_count:,} rows"
    if dataset.row_starts is None:
        return f"{size}."
    failures, successes = dataset.class_counts.tolist()
    return f"{size}: {successes:,} successes and {failures:,} failures."


class ImportDialog(PreviewDialog):
    """The dialog for choosing how to read a table, with a preview.

    Each change starts a job that reads the table in the new way. `chosen` gives the ImportedTable.
    """

    chosen = Signal(object)
    usual_size, form_width = (1120, 720), 260

    def __init__(
        self,
        window: QWidget,
        controller: Controller,
        name: str,
        source: TableSource,
        options: TableOptions,
    ) -> None:
        super().__init__(window, controller, f"Open {name}", "Open")
        self._source, self._attempt = source, ImportAttempt(options)
        self._previewed = LabelledData.blank()
        # The text of each question to which the user has answered no.
        self._dismissed: set[str] = set()
        self._before_answers: TableOptions | None = None
        self.form, self.more = ImportForm(source.sheets, self.theme), MoreOptions()
        self.table, self.plot, self.terms = TablePreview(self.theme), Plot(), label("", wraps=True)
        self.expressions = ExpressionFields(options, self.theme)
        self.show_more = Button("More options", symbol="right", trailing=True)
        self.questions, self.ask_again = QuestionList(self.theme), Button("Ask again", "link")
        self.ask_again.setToolTip("Take back your answers, and any changes since the first of them")
        self._arrange()

        self.form.edited.connect(self._edit)
        self.more.edited.connect(self._edit)
        self.expressions.typing.connect(self._wait_for_typing)
        self.expressions.edited.connect(self._edit)
        self.expressions.failed.connect(self.show_error)
        self.questions.answered.connect(self._answer)
        self.ask_again.clicked.connect(self._ask_again)
        self.plot.resized.connect(self._draw)
        self.confirm.clicked.connect(self._accept)
        self._read(options)

    @property
    def options(self) -> TableOptions:
        return self._attempt.shown

    def _arrange(self) -> None:
        self.more.setFixedWidth(self.theme.px(self.form_width))
        self.more.hide()
        self.expressions.hide()
        self.show_more.setCheckable(True)
        self.show_more.setToolTip("Counts, categories, interactions, computed columns and filters")
        self.show_more.toggled.connect(self._unfold)
        preview = column(self.expressions, self.table, self.plot, self.terms)
        preview.setStretch(1, 2)
        preview.setStretch(2, 3)
        self.arrange(
            column(self.form, self.show_more), row(self.more, preview, gap=16), self.ask_again
        )
        self.whole.insertWidget(0, self.questions)
        self.plot.set_theme(self.theme)
        chain_focus(self)

    def _unfold(self, is_open: bool) -> None:
        self.more.setVisible(is_open)
        self.expressions.setVisible(is_open)
        self.show_more.setText("Fewer options" if is_open else "More options")
        self.show_more.set_symbol("left" if is_open else "right")

    @property
    def is_working(self) -> bool:
        return super().is_working or self.expressions.is_waiting

    def _wait_for_typing(self) -> None:
        """Until the new text has been read, Enter must not open the table as it was."""
        self._stop()
        self.confirm.setEnabled(False)

    def _edit(self, changes: Mapping[str, Any]) -> None:
        options = self._attempt.options
        if "sheet" in changes or "encoding" in changes:
            everywhere = [each for each in options.missing or () if each.column is None]
            kept = TableOptions(encoding=options.encoding, missing=everywhere)
            # Names from the command line are kept, since they may match in the new encoding.
            keeps_options = self._attempt.choice is None and "encoding" in changes
            self._attempt = ImportAttempt(replace(options if keeps_options else kept, **changes))
            self._before_answers = None
            self.expressions.show_options(self._attempt.options)
            self._read(self._attempt.options)
        else:
            self._read(self._attempt.edited(changes))

    def _answer(self, question: Question, answer: Answer) -> None:
        # If the focused control were hidden, a link would get the focus and take the Enter key.
        self.form.features.setFocus()
        self._before_answers = self._before_answers or self._attempt.options
        if "as_is" in answer.options:
            # The option would also answer the other questions of this kind.
            self._dismissed.add(question.text)
            self._show(self._attempt)
        else:
            self._read(self._attempt.answered(answer))

    def _ask_again(self) -> None:
        options, self._before_answers = self._before_answers, None
        self._dismissed.clear()
        self.expressions.show_options(options or self._attempt.options)
        self._read(options or self._attempt.options)

    @property
    def _open_questions(self) -> list[Question]:
        return [each for each in self._attempt.questions if each.text not in self._dismissed]

    def _read(self, options: TableOptions) -> None:
        # Until the job is done, further changes add to this one.
        self._attempt = replace(self._attempt, options=options, choice=None, imported=None)
        self.show_message("Reading…")
        self.confirm.setEnabled(False)
        self.questions.setEnabled(False)
        self._show_controls()
        self.start(partial(ImportAttempt.of, self._source, options), self._show)

    def _show_controls(self) -> None:
        attempt = self._attempt
        self.form.show_encoding(attempt.options.encoding, self._source.needs_code_page)
        self.form.show_columns(attempt)
        self.more.show_options(attempt)
        self.ask_again.setVisible(self._before_answers is not None)

    def _sentences(self, attempt: ImportAttempt) -> list[str]:
        imported = attempt.imported
        if self._open_questions:
            count = len(self._open_questions)
            questions = "question" if count == 1 else f"{count} questions"
            return [f"Answer the {questions} at the top to open the table."]
        if imported is None:
            return [without_flags(str(attempt.error))]
        sentences = [_size(imported), imported.summary]
        if (held_out := imported.dataset.test_ids) is not None:
            sentences.append(f"The test set has {len(held_out):,} of the points.")
        if attempt.options.takes_all:
            sentences.append(imported.choice.left_out_note)
        if len(self._previewed) < len(imported.dataset):
            sentences.append(f"The preview shows {len(self._previewed):,} points.")
        if self._source.needs_code_page:
            sentences.append("If names look wrong, change the encoding.")
        warnings = (without_flags(each.message) for each in imported.warnings)
        return [*sentences, *warnings]

    def _show(self, attempt: ImportAttempt) -> None:
        is_first, self._attempt = self._attempt.table is None, attempt
        if is_first and uses_more_options(attempt.shown):
            self.show_more.setChecked(True)
        imported, self._previewed = attempt.imported, LabelledData.blank()
        if imported:
            dataset = imported.dataset
            stride = 1 + len(dataset) // MAX_PREVIEWED
            self._previewed = dataset.with_points(dataset.points[::stride])
        self._show_controls()
        self.form.show_classes(attempt.reading)
        self.table.show_table(attempt)
        self.terms.setText(_terms(imported.dataset) if imported else "")
        self.questions.show_questions(self._open_questions)
        self.questions.setEnabled(True)
        message = shortened(" ".join(filter(None, self._sentences(attempt))), MESSAGE_LENGTH)
        self.show_message(
            message, is_error=not self._open_questions and (not imported or bool(imported.warnings))
        )
        self._draw()
        self.confirm.setEnabled(bool(imported) and not self._open_questions)
        chain_focus(self)

    def _draw(self) -> None:
        dataset, theme = self._previewed, self.theme
        view_state = ViewState(Camera(Camera.fitting(ViewState().plotted(dataset)).box, False))
        inputs = PanelInput(None, dataset, view_state, None)
        self.plot.show_scene(
            lambda width, height: PANELS["data"].scene(inputs, width, height, theme)
        )
        self.form.show_markers(dataset.classes if len(dataset) else ())

    def _accept(self) -> None:
        if (imported := self._attempt.imported) and not self._open_questions:
            warnings = (replace(w, message=without_flags(w.message)) for w in imported.warnings)
            self.chosen.emit(replace(imported, warnings=tuple(warnings)))
            self.accept()
