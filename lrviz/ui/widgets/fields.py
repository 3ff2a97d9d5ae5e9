"""Text fields that give up the keyboard focus once their value is entered."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLayout, QLineEdit, QWidget

from lrviz.interaction.numbers import number_text, parse_number
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.widgets.base import row
from lrviz.ui.widgets.labels import label

_CLICKER_KEYS = (Qt.Key.Key_PageDown, Qt.Key.Key_PageUp, Qt.Key.Key_F5)


def captioned(field: QWidget) -> QLayout:
    return row(label(field.accessibleName(), "caption"), None, field)


@guarded
class Field(QLineEdit):
    """A text field that commits on Enter or on losing the focus, and cancels on Esc.

    If the text is rejected, the field shows the current value again.
    """

    commit_keys: tuple[Qt.Key, ...] = _CLICKER_KEYS

    def __init__(self, name: str, controller: Controller, commit: Callable[[str], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMaxLength(10_000)
        self._controller, self._commit, self._current_text = controller, commit, ""

    def start_typing(self) -> None:
        self.setFocus()
        self.selectAll()

    def show_text(self, text: str) -> None:
        self._current_text = text
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def _finish(self, keep: bool) -> None:
        typed, was_modified = self.text(), self.isModified()
        self.setText(self._current_text)
        if keep and was_modified:
            self._controller.do(self._commit, typed)

    def _is_for_window(self, event: QKeyEvent) -> bool:
        if event.key() in self.commit_keys:
            return True
        # A clicker's full stop blanks the screen, unless a number is being typed.
        is_blanking = event.key() == Qt.Key.Key_Period and self.window().isFullScreen()
        is_undo = event.matches(QKeySequence.StandardKey.Undo)
        is_shortcut = is_undo or (is_blanking and Qt.Key.Key_B in self.commit_keys)
        return is_shortcut and not self.isModified()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if event.key() == Qt.Key.Key_Escape:
                self._finish(keep=False)  # The window may take the key to leave a presentation.
            elif self._is_for_window(event):
                self.clearFocus()  # The window should act on what was typed.
                event.ignore()
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self._finish(keep=event.key() != Qt.Key.Key_Escape)
            self.clearFocus()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.MouseFocusReason:
            QTimer.singleShot(0, self, self.selectAll)  # After the click has placed the caret.

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._finish(keep=True)


class NumberField(Field):
    commit_keys = (*_CLICKER_KEYS, Qt.Key.Key_B, Qt.Key.Key_Space)

    def __init__(
        self, name: str, controller: Controller, commit: Callable[[float], object]
    ) -> None:
        super().__init__(name, controller, lambda text: commit(parse_number(text)))
        self.setObjectName("number")
        self.setAlignment(Qt.AlignmentFlag.AlignRight)

    def show_number(self, value: float) -> None:
        self.show_text(number_text(value))
