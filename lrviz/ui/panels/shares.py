"""The card of the shares panel, which has a table that scrolls in place of a plot."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from lrviz.interaction.panels.shares import SharesPanel
from lrviz.scenes.drawing.spans import spoken
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.widgets.base import column
from lrviz.ui.widgets.labels import LiveText, show_note

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
Role = Qt.ItemDataRole
# The panel width, in multiples of the font size, that five columns need.
TABLE_EMS = 31


@guarded
class GradientTable(QAbstractTableModel):
    """Qt's model of the rows of a SharesPanel."""

    def __init__(self, parent: QTableView, live: SharesPanel) -> None:
        super().__init__(parent)
        self._live, self._shares = live, live.shares

    def refresh(self) -> None:
        shares = self._live.shares
        has_new_titles = shares.titles != self._shares.titles
        if shares.values.shape != self._shares.values.shape:
            self.beginResetModel()
            self._shares = shares
            self.endResetModel()
        self._shares = shares
        if shares.titles:
            last_cell = self.index(len(shares.ids) - 1, len(shares.titles) - 1)
            self.dataChanged.emit(self.index(0, 0), last_cell)
            if has_new_titles:
                self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(shares.titles) - 1)

    def sort(self, section: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._live.sort(section, order == Qt.SortOrder.DescendingOrder)
        self.refresh()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._shares.ids)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._shares.titles)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self._shares.cell(index.row(), index.column())
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None

    def headerData(self, section: int, side: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        is_title = role == Role.DisplayRole and side == Qt.Orientation.Horizontal
        titles = self._shares.titles
        return titles[section] if is_title and section < len(titles) else None


class SharesCard(Panel):
    live: SharesPanel

    def __init__(self, controller: Controller, live: SharesPanel) -> None:
        super().__init__(controller, live)
        self.table = table = QTableView()
        self.shares = GradientTable(table, live)
        table.setModel(self.shares)
        table.setAccessibleName(live.kind.title)
        table.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        table.setTabKeyNavigation(False)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.setSortingEnabled(True)
        table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
        table.verticalHeader().hide()
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().sectionClicked.connect(self._mark_selection)
        table.clicked.connect(lambda index: live.select_row(index.row()))
        self.caption, self._scrolled_to = LiveText(), self.workspace.view_state.selected
        self.plot.hide()
        self.body.addLayout(column(table, self.caption, gap=0), 1)
        table.setToolTip(live.kind.about)

    def layout_inputs(self) -> tuple[object, ...]:
        return *super().layout_inputs(), self.width()

    def _fit_table(self) -> None:
        """Shrink the font to fit the panel, so that no number is cut off."""
        size = max(1, min(self.theme.small_size, int(self.width() / TABLE_EMS)))
        if (style_sheet := f"* {{ font-size: {size}px; }}") != self.table.styleSheet():
            self.table.setStyleSheet(style_sheet)
        self.table.verticalHeader().setDefaultSectionSize(round(1.7 * size))
        if self.shares.columnCount():
            self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
            digits = max(len(str(self.live.shares.ids.max())), 5)
            self.table.setColumnWidth(0, round((0.64 * digits + 1.3) * size))

    def _mark_selection(self) -> None:
        self.table.clearSelection()
        self.table.setAutoScroll(False)
        for row in np.flatnonzero(
            self.live.shares.ids == self.workspace.view_state.selected
        ).tolist():
            self.table.selectRow(row)
            if self._scrolled_to != self.workspace.view_state.selected:
                self._scrolled_to = self.workspace.view_state.selected
                self.table.scrollTo(self.shares.index(row, 0))

    def draw(self) -> None:
        show_note(self.note, self.live.notes)
        self.live.update_rows()
        self.shares.refresh()
        self.caption.show_text(self.live.shares.summary)
        self._fit_table()
        self._mark_selection()

    def describe(self) -> None:
        self.table.setAccessibleDescription(spoken(self.live.shares.summary))
