"""The preview of a table in the import dialog."""

from itertools import islice

from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QAbstractItemView, QTableWidget, QTableWidgetItem

from lrviz.io.tables.cells import SkippedRows
from lrviz.io.tables.layout import is_blank
from lrviz.io.tables.reader import ImportProposal
from lrviz.scenes.drawing.spans import shortened
from lrviz.scenes.drawing.theme import Theme, mix

MAX_ROWS, MAX_SHOWN_COLUMNS, LONGEST_CELL = 100, 40, 24
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class TablePreview(QTableWidget):
    """The first rows of a table, with the chosen columns marked and skipped rows struck out."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.setAccessibleName("The first rows")
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.verticalHeader().setDefaultSectionSize(theme.px(24))

    def show_table(self, proposal: ImportProposal, skips: SkippedRows | None = None) -> None:
        layout, choice, theme = proposal.layout, proposal.choice, self._theme
        roles = {each.index: role for role, each in choice.counts.items()}
        roles |= {choice.label.index: "label"} if choice.label else {}
        # The chosen columns come first, so that they are visible even in a wide table.
        outcome = [*filter(None, [choice.label]), *choice.counts.values()]
        has_few = len(choice.features) <= 2
        chosen = [*choice.features, *outcome] if has_few else [*outcome, *choice.features]
        for number, each in enumerate(choice.features, 1):
            roles[each.index] = f"x{number}".translate(SUBSCRIPTS)
        others = [each for each in layout.columns if each.is_in_use and each.index not in roles]
        columns = [*chosen, *others][:MAX_SHOWN_COLUMNS]
        body = (row for row in proposal.table.rows() if row[0] >= layout.first_line)
        rows = list(islice((row for row in body if not is_blank(row[1])), MAX_ROWS))
        skipped = dict(zip(skips.lines[:MAX_ROWS], skips.flags, strict=False)) if skips else {}

        self.setRowCount(len(rows))
        self.setColumnCount(len(columns))
        self.setVerticalHeaderLabels([str(line) for line, _ in rows])
        struck = QFont(self.font())
        struck.setStrikeOut(True)
        for column_index, column in enumerate(columns):
            role = f"{roles[column.index]}: " if column.index in roles else ""
            title = role + shortened(column.name or column.title, LONGEST_CELL)
            self.setHorizontalHeaderItem(column_index, QTableWidgetItem(title))
            names = proposal.table.declared.value_labels.get(column.index, {})
            for row_index, (line, cells) in enumerate(rows):
                text = "".join(cells[column.index : column.index + 1])
                text = f"{text} ({names[text]})" if text in names else text
                item = QTableWidgetItem(shortened(" ".join(text.split()), LONGEST_CELL))
                item.setForeground(QColor(theme.text if role else theme.muted))
                if role:
                    item.setBackground(QColor(mix(theme.card, theme.accent, 0.1)))
                if skipped.get(line):
                    item.setForeground(QColor(theme.error))
                    item.setFont(struck)
                self.setItem(row_index, column_index, item)
        self.resizeColumnsToContents()
