"""The dialog for importing a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QWidget

from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.labels import keys_named_apart, label_key, spelling
from lrviz.core.errors import LrvizError
from lrviz.core.progress import Progress
from lrviz.io.tables.cells import Cells
from lrviz.io.tables.reader import (
    MAX_LABELS,
    ImportedTable,
    ImportProposal,
    count_labels,
    import_cells,
    propose,
)
from lrviz.io.tables.source import TableSource
from lrviz.io.tables.table import TableOptions
from lrviz.scenes.camera import Camera
from lrviz.scenes.drawing.spans import shortened
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.view_state import ViewState
from lrviz.ui.dialogs.dialog import PreviewDialog, combo_box, titled
from lrviz.ui.dialogs.table_preview import TablePreview
from lrviz.ui.render.plot import Plot
from lrviz.ui.render.sprites import marker_sprite
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import column, row
from lrviz.ui.widgets.buttons import Button
from lrviz.ui.widgets.labels import label

NAME = Qt.ItemDataRole.UserRole
CHECKED, UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
MAX_PREVIEWED = 20_000


@dataclass(frozen=True, eq=False)
class _TableContents:
    """The cells read from a table's chosen columns, and the number of rows with each label."""

    proposal: ImportProposal
    cells: Cells
    counts: dict[str, int]
    counts_by_spelling: dict[str, int]


class ImportDialog(PreviewDialog):
    """The dialog for choosing a table's sheet, columns and classes, with a preview."""

    chosen = Signal(object)

    def __init__(
        self,
        window: QWidget,
        controller: Controller,
        name: str,
        source: TableSource,
        proposal: ImportProposal,
        classes: Sequence[object] | None,
    ) -> None:
        super().__init__(window, controller, f"Open {name}", "Open")
        self._source = source
        self._contents: _TableContents | None = None
        self._imported: ImportedTable | None = None
        self._previewed = LabelledData.blank()
        self.sheet, self.positive = combo_box("Sheet"), combo_box("Positive class, y = 1")
        self.columns = {
            "x1": combo_box("First feature, x₁"),
            "x2": combo_box("Second feature, x₂"),
            "label": combo_box("Label"),
        }
        self.classes, self.table, self.plot = QListWidget(), TablePreview(self.theme), Plot()
        self.apart = QCheckBox("Keep spellings apart")
        self.apart.setToolTip("Make separate classes of labels such as AA and Aa, or 3.1 and 3.10")
        self.apart.clicked.connect(lambda: self._list_classes(None))
        self.classes.setAccessibleName("Classes")
        self.classes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.classes.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._arrange()

        self.sheet.addItems(source.sheets)
        self.sheet.setCurrentText(proposal.sheet or "")
        self.sheet.activated.connect(
            lambda: self._propose(TableOptions(sheet=self.sheet.currentText()))
        )
        for box in self.columns.values():
            box.activated.connect(self._choose_columns)
        self.classes.itemChanged.connect(self._choose_classes)
        self.positive.activated.connect(self._import)
        self.plot.resized.connect(self._draw)
        self.confirm.clicked.connect(self._accept)
        self._read(proposal, classes)

    def _arrange(self) -> None:
        sheet, self._positive_part = titled(self.sheet), titled(self.positive)
        ticks = [Button(title, "link") for title in ("All", "None")]
        for button, state in zip(ticks, (CHECKED, UNCHECKED), strict=True):
            button.clicked.connect(lambda _=False, state=state: self._tick_all(state))
        heading = row(label("Classes", "heading"), None, *ticks, gap=0)
        classes = column(heading, self.classes, self.apart, gap=2)
        form = column(sheet, *map(titled, self.columns.values()), classes, self._positive_part)
        form.setStretchFactor(classes, 1)
        preview = column(self.table, self.plot)
        preview.setStretch(0, 2)
        preview.setStretch(1, 3)
        self.arrange(form, preview)
        self.plot.set_theme(self.theme)
        sheet.setVisible(len(self._source.sheets) > 1)

    def _invalidate(self) -> None:
        self._imported, self._previewed = None, LabelledData.blank()
        self.show_message("Reading…")
        self.confirm.setEnabled(False)

    def show_error(self, error: LrvizError) -> None:
        super().show_error(error)
        self._draw()

    # The sheet and the columns

    def _choose_columns(self) -> None:
        chosen = {name: box.currentData() for name, box in self.columns.items()}
        self._propose(TableOptions(**chosen, sheet=self.sheet.currentText() or None))

    def _propose(self, options: TableOptions) -> None:
        self._invalidate()
        self._contents = None
        self.classes.clear()
        if options.label is None:
            self.table.setRowCount(0)
            for box in self.columns.values():
                box.clear()
        self.start(lambda _: propose(self._source, options), lambda found: self._read(found, None))

    def _show_columns(self, proposal: ImportProposal) -> None:
        choice = proposal.choice
        chosen = dict(zip(("label", "x1", "x2"), (choice.label, *choice.features), strict=False))
        for name, box in self.columns.items():
            box.clear()
            if name == "x2":
                box.addItem("None: one feature")
            for each in proposal.layout.columns:
                is_usable = each.cells and (name == "label" or each.is_numeric)
                if is_usable or each == chosen.get(name):
                    box.addItem(shortened(each.name or each.title, 60), each.index + 1)
            if name in chosen:
                box.setCurrentIndex(box.findData(chosen[name].index + 1))

    def _read(self, proposal: ImportProposal, classes: Sequence[object] | None) -> None:
        def read(progress: Progress) -> _TableContents:
            if classes is None:
                proposal.check_label()
            cells = proposal.read(progress)
            return _TableContents(
                proposal, cells, count_labels(proposal, cells), count_labels(proposal, cells, True)
            )

        self._invalidate()
        self._show_columns(proposal)
        self.table.show_table(proposal)
        self._positive_part.setEnabled(False)
        self.apart.hide()
        self.start(read, lambda contents: self._show_classes(contents, classes))

    # The classes

    def _items(self) -> list[QListWidgetItem]:
        return [self.classes.item(index) for index in range(self.classes.count())]

    def _show_classes(self, contents: _TableContents, wanted: Sequence[object] | None) -> None:
        self._contents = contents
        self.apart.setVisible(len(contents.counts_by_spelling) > len(contents.counts))
        self.apart.setChecked(bool(keys_named_apart(wanted or ())))
        self._list_classes(wanted)

    def _list_classes(self, wanted: Sequence[object] | None) -> None:
        if self._contents is None:
            return
        counts, key = self._contents.counts, label_key
        if self.apart.isChecked():
            counts, key = self._contents.counts_by_spelling, spelling
        order = {key(name): index for index, name in enumerate(wanted or ())}
        names = sorted(counts, key=lambda name: order.get(key(name), len(order)))
        self.classes.clear()
        for name in islice(names, MAX_LABELS):
            item = QListWidgetItem(f"{shortened(name, 24)}  ({counts[name]:,})")
            item.setData(NAME, name)
            item.setCheckState(CHECKED if not order or key(name) in order else UNCHECKED)
            self.classes.addItem(item)
        self._choose_classes()

    def _tick_all(self, state: Qt.CheckState) -> None:
        with QSignalBlocker(self.classes):
            for item in self._items():
                item.setCheckState(state)
        self._choose_classes()

    def _ticked(self) -> list[str]:
        return [item.data(NAME) for item in self._items() if item.checkState() == CHECKED]

    def _choose_classes(self) -> None:
        pair = self._ticked() if len(self._ticked()) == 2 else []
        self.positive.clear()
        self.positive.addItems(pair)
        self.positive.setCurrentIndex(len(pair) - 1)
        self._positive_part.setEnabled(bool(pair))
        self._import()

    def _import(self) -> None:
        if contents := self._contents:
            wanted = self._ticked()
            if self.positive.currentIndex() == 0:
                wanted.reverse()  # The positive class comes last.
            apart = keys_named_apart(contents.counts_by_spelling) if self.apart.isChecked() else ()
            self._invalidate()
            self.start(
                lambda _: import_cells(contents.proposal, contents.cells, wanted, apart), self._show
            )

    # The result

    def _show(self, imported: ImportedTable) -> None:
        self._imported, dataset = imported, imported.dataset
        self._previewed = dataset.with_points(dataset.points[:: 1 + len(dataset) // MAX_PREVIEWED])
        sentences = [f"{len(dataset):,} points.", imported.columns]
        if self.columns["x1"].currentData() == self.columns["x2"].currentData():
            sentences.append("One column is both features, so the points lie on a line.")
        if len(self._previewed) < len(dataset):
            sentences.append(f"The preview shows {len(self._previewed):,} of them.")
        sentences += [warning.message for warning in imported.warnings]
        self.show_message(" ".join(sentences), is_error=bool(imported.warnings))
        if self._contents:
            self.table.show_table(self._contents.proposal, imported.skips)
        self._draw()
        self.confirm.setEnabled(True)

    def _draw(self) -> None:
        dataset, theme = self._previewed, self.theme
        view_state = ViewState(Camera(Camera.fitting(ViewState().plotted(dataset)).box, False))
        inputs = PanelInput(None, dataset, view_state, None)
        self.plot.show_scene(
            lambda width, height: PANELS["data"].scene(inputs, width, height, theme)
        )
        slots = {name: slot for slot, name in enumerate(dataset.classes) if len(dataset)}
        with QSignalBlocker(self.classes):
            for item in self._items():
                slot = slots.get(item.data(NAME))
                marker = marker_sprite(slot or 0, theme.px(13), theme, self.devicePixelRatioF())
                item.setIcon(QIcon() if slot is None else QIcon(QPixmap.fromImage(marker)))

    def _accept(self) -> None:
        self.chosen.emit(self._imported)
        self.accept()
