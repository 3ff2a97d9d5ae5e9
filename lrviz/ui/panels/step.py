"""The panels of the Step tab, which explain the next step."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from lrviz.scenes.drawing.spans import (
    SUBSCRIPTS,
    Text,
    formula,
    number,
    prose,
    spoken,
)
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import PanelKind
from lrviz.scenes.projection import Projection
from lrviz.scenes.text.names import (
    class_text,
    shown_terms,
)
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.step_breakdown import errors, gradient_terms, step_points
from lrviz.ui.panels.background import BackgroundPanel
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.widgets.base import column
from lrviz.ui.widgets.labels import LiveText

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
Role = Qt.ItemDataRole
# The panel width, in multiples of the font size, that five columns need.
TABLE_EMS = 31


@guarded
class GradientTable(QAbstractTableModel):
    """A table with a row for each point of the next step.

    Each `g` column sums to one component of the mean gradient.
    """

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.ids, self._values = np.empty(0, np.intp), np.empty((0, 0))
        self._titles: list[str] = []
        self.summary: Text = ()
        self._order = 0, Qt.SortOrder.AscendingOrder

    def show_frame(self, frame: Frame | None, slot: int, projection: Projection) -> None:
        ids, values, titles = self.ids[:0], np.empty((0, 0)), []
        self.summary = ()
        if frame and frame.fit:
            row = frame.row_of(frame.class_index(slot))
            points, parts = gradient_terms(frame, frame.fit, row)
            shown = [*shown_terms(frame.feature_map, projection), -1]
            ids = frame.dataset.points.ids[points]
            values = np.column_stack(
                [ids + 1, errors(frame, frame.fit, points)[row], *parts[shown]]
            )
            titles = [
                "Point",
                "ŷ − y",
                *(f"g for w{j + 1}".translate(SUBSCRIPTS) for j in shown[:-1]),
                "g for b",
            ]
            sums = ", ".join(map(number, parts[shown].sum(axis=1)))
            cases = frame.problem.size if frame.fit.batch is None else len(frame.fit.batch)
            subject = prose("Gradients")
            if not frame.is_binary:
                subject += prose(" for ") + class_text(frame.dataset, row)
            self.summary = subject + prose(f" ÷ {cases:,} sum to ") + formula(f"({sums})")
            if len(ids) < len(step_points(frame, frame.fit)):
                self.summary = subject + prose(f" ÷ {cases:,}: a sample of {len(ids):,}")
        is_reshaped = values.shape != self._values.shape
        if is_reshaped:
            self.beginResetModel()
        self.ids, self._values, self._titles = ids, values, titles
        if is_reshaped:
            self.endResetModel()
        self.sort(*self._order)

    def sort(self, section: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._order = section, order
        if 0 <= section < len(self._titles):
            ranks = self._values[:, section].argsort()
            if order == Qt.SortOrder.DescendingOrder:
                ranks = ranks[::-1]
            self.ids, self._values = self.ids[ranks], self._values[ranks]
            last_cell = self.index(len(ranks) - 1, len(self._titles) - 1)
            self.dataChanged.emit(self.index(0, 0), last_cell)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.ids)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._titles)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            value = self._values[index.row(), index.column()]
            if index.column() == 0:
                return number(value, 0)
            if index.column() == 1:
                return number(value, 4)
            whole_digits = len(f"{abs(value):.0f}")
            return number(value, 6 - whole_digits)
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None

    def headerData(self, section: int, side: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        is_title = role == Role.DisplayRole and side == Qt.Orientation.Horizontal
        return self._titles[section] if is_title and section < len(self._titles) else None


class StepPanel(BackgroundPanel):
    """A panel with the breakdown of the next step."""

    name = "step"
    title = "Step"
    hint = "Z enlarges this, with every line of the chain rule. Select a point to follow it."


class NeuronPanel(BackgroundPanel):
    """A panel with the model as a computation graph."""

    name = "neuron"
    title = "Neuron"
    hint = "Select a point to follow it through the graph. → takes a step. Z fills the window."
    is_tall = is_wide = fills_window = True


class CodePanel(BackgroundPanel):
    """A panel with the training loop in NumPy."""

    name = "code"
    title = "Code"
    hint = "→ takes a step. Export > Training script writes a script that repeats this run."
    is_tall = is_wide = fills_window = True


class SharesPanel(Panel):
    """A panel with a table of each point's share of the gradient. It has no Scene."""

    name = "shares"
    title = "Shares of the gradient"
    short_title = "Shares"
    about = "Each point's term of the gradient g. The terms add up to g."

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.table = table = QTableView()
        self.shares = GradientTable(table)
        table.setModel(self.shares)
        table.setAccessibleName("Shares of the gradient")
        table.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        table.setTabKeyNavigation(False)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.setSortingEnabled(True)
        table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
        table.verticalHeader().hide()
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().sectionClicked.connect(self._mark_selection)
        table.clicked.connect(
            lambda index: controller.do(self.workspace.select, int(self.shares.ids[index.row()]))
        )
        self.caption, self._scrolled_to = LiveText(), self.workspace.view_state.selected
        self.plot.hide()
        self.body.addLayout(column(table, self.caption, gap=0), 1)
        table.setToolTip(self.kind.about)

    @property
    def kind(self) -> PanelKind:
        return PANELS["step"]._replace(about=self.about)

    def layout_inputs(self) -> tuple[object, ...]:
        return *super().layout_inputs(), self.width()

    def redraw_key(self) -> tuple[object, ...]:
        workspace = self.workspace
        selected, features = workspace.view_state.selected, workspace.projection.features
        return workspace.frame, workspace.chosen_slot, selected, features

    def _fit_table(self) -> None:
        """Shrink the font to fit the panel, so that no number is cut off."""
        size = max(1, min(self.theme.small_size, int(self.width() / TABLE_EMS)))
        if (style_sheet := f"* {{ font-size: {size}px; }}") != self.table.styleSheet():
            self.table.setStyleSheet(style_sheet)
        self.table.verticalHeader().setDefaultSectionSize(round(1.7 * size))
        if self.shares.columnCount():
            self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
            digits = max(len(str(self.shares.ids.max())), 5)
            self.table.setColumnWidth(0, round((0.64 * digits + 1.3) * size))

    def _mark_selection(self) -> None:
        self.table.clearSelection()
        self.table.setAutoScroll(False)
        for row in np.flatnonzero(self.shares.ids == self.workspace.view_state.selected).tolist():
            self.table.selectRow(row)
            if self._scrolled_to != self.workspace.view_state.selected:
                self._scrolled_to = self.workspace.view_state.selected
                self.table.scrollTo(self.shares.index(row, 0))

    def draw(self) -> None:
        workspace = self.workspace
        self.show_notes()
        self.shares.show_frame(workspace.frame, workspace.chosen_slot, workspace.projection)
        self.caption.show_text(self.shares.summary)
        self._fit_table()
        self._mark_selection()

    def describe(self) -> None:
        self.table.setAccessibleDescription(spoken(self.shares.summary))
