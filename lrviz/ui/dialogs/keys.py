"""The list of keyboard shortcuts. It is built from the menus, so it is always up to date."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QFrame, QGridLayout, QMainWindow, QMenu, QScrollArea, QWidget

from lrviz.ui.widgets.base import column, row
from lrviz.ui.widgets.buttons import Button
from lrviz.ui.widgets.labels import label, with_native_keys

COLUMNS = 3
# The font size as a fraction of the screen. The window's font is far too large when presenting.
TEXT_PER_WIDTH, TEXT_PER_HEIGHT = 1 / 78, 1 / 40
LINES = 35
CLICKER_NOTE = "While a lesson is presented, the arrow keys turn pages, and Alt+arrow takes a step."


def _keys_of(action: QAction) -> str:
    """Return the action's first shortcut, and also its second if the first is one character."""
    keys = [each.toString(QKeySequence.SequenceFormat.NativeText) for each in action.shortcuts()]
    count = 2 if keys and len(keys[0]) == 1 else 1
    return " or ".join(keys[:count])


def _entries(menu: QMenu) -> dict[str, str]:
    """Map titles to shortcuts. A submenu with a tool tip is one entry, which shows the tip."""
    entries: dict[str, str] = {}
    for action in menu.actions():
        if not isinstance(inner := action.menu(), QMenu):
            entries[action.iconText()] = _keys_of(action)
        elif inner.toolTip():
            entries[action.iconText()] = with_native_keys(inner.toolTip())
        else:
            entries |= _entries(inner)
    return {command: keys for command, keys in entries.items() if keys}


def _table(sections: Sequence[tuple[str, Mapping[str, str]]]) -> QGridLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(2)
    grid.setHorizontalSpacing(14)
    grid.setColumnStretch(1, 1)
    grid.setContentsMargins(8, 0, 8, 0)
    for title, entries in sections:
        heading = label(title, "heading")
        heading.setContentsMargins(0, 8, 0, 0)
        grid.addWidget(heading, grid.rowCount(), 0, 1, 2)
        for command, keys in entries.items():
            line = grid.rowCount()
            grid.addWidget(label(keys, "key"), line, 0)
            grid.addWidget(label(command), line, 1)
    grid.setRowStretch(grid.rowCount(), 1)
    return grid


class KeysDialog(QDialog):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self.setWindowTitle("Keys")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menus = (action.menu() for action in window.menuBar().actions())
        found = {
            menu.menuAction().iconText(): _entries(menu)
            for menu in menus
            if isinstance(menu, QMenu)
        }
        self.sections = {title: entries for title, entries in found.items() if entries}

        columns: list[list[tuple[str, Mapping[str, str]]]] = [[] for _ in range(COLUMNS)]
        for section in sorted(self.sections.items(), key=lambda each: -len(each[1])):
            min(columns, key=lambda parts: sum(len(rows) + 1 for _, rows in parts)).append(section)
        room = window.screen().availableSize() * 0.96
        size = int(min(room.width() * TEXT_PER_WIDTH, room.height() * TEXT_PER_HEIGHT))
        self.setStyleSheet(f"QLabel, QPushButton {{ font-size: {size}px; }}")
        content, scroller = QWidget(), QScrollArea()
        content.setLayout(row(*map(_table, columns)))
        scroller.setAccessibleName("Keys")
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setWidgetResizable(True)
        scroller.setWidget(content)
        note, self.close_button = label(with_native_keys(CLICKER_NOTE), "caption"), Button("Close")
        note.setWordWrap(True)
        self.close_button.clicked.connect(self.reject)
        footer = row(note, self.close_button, margins=(8, 0, 8, 8))
        footer.setStretchFactor(note, 1)
        self.setLayout(column(scroller, footer))
        self.resize(room.width(), min(room.height(), LINES * size))
        closing = QAction(self)
        closing.setShortcuts([QKeySequence(keys) for keys in ("?", "PgDown", "PgUp")])
        closing.triggered.connect(self.reject)
        self.addAction(closing)
