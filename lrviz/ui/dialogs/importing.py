"""The dialog for importing a table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.labels import keys_named_apart
from lrviz.core.errors import LrvizError
from lrviz.core.progress import Progress
from lrviz.io.tables.doubts import Doubt
from lrviz.io.tables.reader import ImportedTable, ImportProposal, import_cells, propose
from lrviz.io.tables.source import TableSource
from lrviz.io.tables.table import TableOptions
from lrviz.scenes.camera import Camera
from lrviz.scenes.drawing.spans import shortened
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.view_state import ViewState
from lrviz.training.diagnosis import Remedy
from lrviz.ui.dialogs.dialog import PreviewDialog
from lrviz.ui.dialogs.import_choices import TableContents, changed, spelled_out
from lrviz.ui.dialogs.import_form import ImportForm
from lrviz.ui.dialogs.import_options import MoreOptions, uses_more_options
from lrviz.ui.dialogs.table_preview import TablePreview
from lrviz.ui.render.plot import Plot
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import chain_focus, column, row
from lrviz.ui.widgets.buttons import Button, escape_ampersands
from lrviz.ui.widgets.labels import label

MAX_PREVIEWED = 20_000
MAX_OFFERS = 2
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


def _cells_depend_on(proposal: ImportProposal, options: TableOptions) -> object:
    choice = proposal.choice
    features = {each.index for each in choice.features}
    reading = options.sheet, options.encoding, options.missing
    return reading, features, choice.categorical, choice.label, choice.counts


class ImportDialog(PreviewDialog):
    """The dialog for choosing how to read a table, with a preview.

    Each change runs three jobs in turn: proposing, reading the cells if others are needed, and
    importing. `chosen` gives the ImportedTable.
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
        self._source, self.options = source, options
        self._proposal: ImportProposal | None = None
        self._contents: TableContents | None = None
        self._contents_key: object = None
        self._imported: ImportedTable | None = None
        self._previewed = LabelledData.blank()
        self._offered: list[Remedy] = []
        self.form, self.more = ImportForm(source.sheets, self.theme), MoreOptions()
        self.table, self.plot, self.terms = TablePreview(self.theme), Plot(), label("")
        self.show_more = Button("More options", symbol="right", trailing=True)
        self.offers = [Button("", "offer") for _ in range(MAX_OFFERS)]
        for offer in self.offers:
            offer.setToolTip("Follow the advice of the message above")
        self._arrange()

        self.form.edited.connect(self._edit)
        self.more.edited.connect(self._edit)
        for index, button in enumerate(self.offers):
            button.clicked.connect(partial(self._take_offer, index))
        self.plot.resized.connect(self._draw)
        self.confirm.clicked.connect(self._accept)
        self._propose()

    def _arrange(self) -> None:
        self.more.setFixedWidth(self.theme.px(self.form_width))
        self.more.hide()
        self.show_more.setCheckable(True)
        self.show_more.setToolTip("Counts, categories, order, interactions and missing values")
        self.show_more.toggled.connect(self._unfold)
        self.terms.setWordWrap(True)
        preview = column(self.table, self.plot, self.terms)
        preview.setStretch(0, 2)
        preview.setStretch(1, 3)
        self.arrange(
            column(self.form, self.show_more), row(self.more, preview, gap=16), *self.offers
        )
        self.plot.set_theme(self.theme)
        chain_focus(self)

    def _unfold(self, is_open: bool) -> None:
        self.more.setVisible(is_open)
        self.show_more.setText("Fewer options" if is_open else "More options")
        self.show_more.set_symbol("left" if is_open else "right")

    # Changes

    def _edit(self, changes: Mapping[str, Any]) -> None:
        if "sheet" in changes or "encoding" in changes:
            kept = TableOptions(encoding=self.options.encoding, missing=self.options.missing)
            # Names from the command line are kept, since they may match in the new encoding.
            keeps_options = self._proposal is None and "encoding" in changes
            self.options = replace(self.options if keeps_options else kept, **changes)
            self._proposal = None
        elif self._proposal:
            self.options = changed(self.options, changes)
        self._propose()

    def _take_offer(self, index: int) -> None:
        changes = dict(self._offered[index].changes)
        if "missing" in changes:
            changes["missing"] = [*(self.options.missing or ()), *changes["missing"]]
        # If the focused control were hidden, a link would get the focus and take the Enter key.
        self.form.features.setFocus()
        if "label" not in changes:
            self.show_more.setChecked(True)  # It shows what the offer has changed.
        self._edit(changes)

    def _show_controls(self) -> None:
        options = self.options if self._proposal else TableOptions(sheet=self.options.sheet)
        self.form.show_encoding(self.options.encoding, self._source.needs_code_page)
        self.form.show_columns(options, self._proposal)
        self.more.show_options(options, self._proposal, self._contents)

    # The three jobs

    def _propose(self) -> None:
        self._imported, self._previewed = None, LabelledData.blank()
        self.show_message("Reading…")
        self.confirm.setEnabled(False)
        self._show_offers(())
        self._show_controls()
        if self._proposal is None:
            self.table.setColumnCount(0)
            self.table.setRowCount(0)
        source, options, earlier = self._source, self.options, self._proposal

        def work(_progress: Progress) -> ImportProposal:
            proposal = propose(source, options, overrides_file=earlier is not None)
            if earlier and options.label and earlier.choice.outcome.index + 1 == options.label:
                # The label is still the one that was guessed.
                choice = replace(proposal.choice, other_labels=earlier.choice.other_labels)
                proposal = replace(proposal, choice=choice)
            _ = proposal.doubts  # Found here, so that the window does not wait for them.
            return proposal

        self.start(work, self._read)

    def _read(self, proposal: ImportProposal) -> None:
        is_first = self._proposal is None
        self._proposal, self.options = proposal, spelled_out(self.options, proposal)
        if is_first and uses_more_options(self.options):
            self.show_more.setChecked(True)
        key = _cells_depend_on(proposal, self.options)
        if self._contents and key == self._contents_key:
            self._import(self._contents)
            return
        self._contents, self._contents_key = None, key
        self._show_controls()
        self.form.clear_classes()
        self.table.show_table(proposal)
        checks_label = self.options.classes is None

        def work(progress: Progress) -> TableContents:
            if checks_label:
                proposal.check_label()
            return TableContents.read(proposal, progress)

        self.start(work, self._import)

    def _import(self, contents: TableContents) -> None:
        self._contents, proposal = contents, self._proposal
        assert proposal, "the cells were read for it"
        self._show_controls()
        wanted, positive = self.form.show_classes(self.options, proposal, contents)
        is_apart = self.form.apart.isChecked()
        apart = keys_named_apart(contents.counts_by_spelling) if is_apart else ()
        self.start(
            lambda _: import_cells(proposal, contents.cells, wanted, apart, positive), self._show
        )

    # The result

    def _show_offers(self, doubts: Sequence[Doubt]) -> None:
        self._offered = [offer for doubt in doubts for offer in doubt.offers][:MAX_OFFERS]
        for index, button in enumerate(self.offers):
            titles = [offer.title for offer in self._offered[index : index + 1]]
            button.setText(escape_ampersands(shortened("".join(titles), 40)))
            button.setVisible(bool(titles))

    def show_error(self, error: LrvizError) -> None:
        doubts = self._proposal.doubts if self._proposal else ()
        sentences = [str(error).replace(" (--encoding)", ""), *(each.finding for each in doubts)]
        super().show_error(LrvizError(shortened(" ".join(sentences), MESSAGE_LENGTH)))
        self._show_offers(doubts)
        self._show_controls()
        self.terms.clear()
        self._draw()

    def _show(self, imported: ImportedTable) -> None:
        self._imported, dataset = imported, imported.dataset
        self._previewed = dataset.with_points(dataset.points[:: 1 + len(dataset) // MAX_PREVIEWED])
        sentences = [_size(imported), imported.columns]
        if len(self._previewed) < len(dataset):
            sentences.append(f"The preview shows {len(self._previewed):,} points.")
        if self._source.needs_code_page:
            sentences.append("The text is not Unicode. If names look wrong, change the encoding.")
        sentences += [doubt.finding for doubt in imported.doubts]
        sentences += [remark.message for remark in imported.remarks]
        message = shortened(" ".join(sentences), MESSAGE_LENGTH)
        self.show_message(message, is_error=bool(imported.warnings))
        self.terms.setText(_terms(dataset))
        self._show_offers(imported.doubts)
        if self._proposal:
            self.table.show_table(self._proposal, imported.skips)
        self._draw()
        self.confirm.setEnabled(True)

    def _draw(self) -> None:
        dataset, theme = self._previewed, self.theme
        view_state = ViewState(Camera(Camera.fitting(ViewState().plotted(dataset)).box, False))
        inputs = PanelInput(None, dataset, view_state, None)
        self.plot.show_scene(
            lambda width, height: PANELS["data"].scene(inputs, width, height, theme)
        )
        self.form.show_markers(dataset.classes if len(dataset) else ())

    def _accept(self) -> None:
        if imported := self._imported:
            # The advice names flags, which are of no use in the window.
            doubts = tuple(replace(doubt, advice="") for doubt in imported.doubts)
            self.chosen.emit(replace(imported, doubts=doubts))
            self.accept()
