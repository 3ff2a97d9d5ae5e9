"""The preview of a table in the import dialog."""

import numpy as np
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QAbstractItemView, QTableWidget, QTableWidgetItem

from lrviz.scenes.drawing.spans import SUBSCRIPTS, shortened
from lrviz.scenes.drawing.theme import Theme, mix
from lrviz.ui.dialogs.import_choices import ImportAttempt, titles_of

MAX_ROWS, MAX_SHOWN_COLUMNS, LONGEST_CELL = 100, 40, 24


class TablePreview(QTableWidget):
    """The first rows that a filter keeps. It marks chosen columns and skipped rows."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.setAccessibleName("The first rows")
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.verticalHeader().setDefaultSectionSize(theme.px(24))

    def show_table(self, attempt: ImportAttempt) -> None:
        choice, table, theme = attempt.choice, attempt.table, self._theme
        features, outcome = (choice.features, choice.roles) if choice else ((), {})
        roles = {each.index: role for role, each in outcome.items()}
        symbols = {each.index: f"x{n}".translate(SUBSCRIPTS) for n, each in enumerate(features, 1)}
        # The chosen columns come first, so that they are visible even in a wide table.
        roles = symbols | roles if len(features) <= 2 else roles | symbols
        others = [
            each.index for each in attempt.columns if each.is_in_use and each.index not in roles
        ]
        # So do computed ones, with the newest first, which is the one that is being typed.
        computed = [each.index for each in reversed(attempt.columns) if each.origins is not None]
        indices = list(dict.fromkeys([*computed, *roles, *others]))
        columns = [attempt.columns[index] for index in indices[:MAX_SHOWN_COLUMNS]]
        result = attempt.imported or attempt.reading
        is_filtered = result.skips.filtered if result else False
        rows = np.flatnonzero(~np.broadcast_to(is_filtered, len(table or ())))[:MAX_ROWS]
        lines = table.row_numbers[rows] if table else rows
        skipped = result.skips.flags[rows] if result else np.zeros(len(rows), bool)

        self.setRowCount(len(lines))
        self.setColumnCount(len(columns))
        self.setVerticalHeaderLabels(list(map(str, lines)))
        titles = titles_of(columns, LONGEST_CELL)
        struck = QFont(self.font())
        struck.setStrikeOut(True)
        for column_index, column in enumerate(columns):
            role = f"{roles[column.index]}: " if column.index in roles else ""
            title = role + titles[column.number]
            self.setHorizontalHeaderItem(column_index, QTableWidgetItem(title))
            names = column.declared.value_labels
            for row_index, text in enumerate(column.source.texts_at(rows)):
                if column.origins is not None and column.is_numeric and text:
                    text = "" if skipped[row_index] else f"{float(text):.6g}"
                text = f"{text} ({names[text]})" if text in names else text
                item = QTableWidgetItem(shortened(" ".join(text.split()), LONGEST_CELL))
                item.setForeground(QColor(theme.text if role else theme.muted))
                if role:
                    item.setBackground(QColor(mix(theme.card, theme.accent, 0.1)))
                if skipped[row_index]:
                    item.setForeground(QColor(theme.error))
                    item.setFont(struck)
                self.setItem(row_index, column_index, item)
        self.resizeColumnsToContents()
