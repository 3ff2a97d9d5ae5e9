"""The questions that lrviz asks in a small dialog, most of them before work would be lost."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QMessageBox, QWidget

Answer = QMessageBox.StandardButton


def ask(
    window: QWidget,
    title: str,
    question: str,
    answered: Callable[[Answer], None],
    captions: Mapping[Answer, str] | None = None,
) -> QMessageBox:
    """Ask a question with Save, Discard and Cancel buttons. `captions` can rename them."""
    box = QMessageBox(window)
    box.setWindowTitle(title)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    box.setStandardButtons(Answer.Save | Answer.Discard | Answer.Cancel)
    box.setDefaultButton(Answer.Save)
    for answer, caption in (captions or {}).items():
        box.button(answer).setText(caption)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.finished.connect(lambda result: answered(Answer(result)))
    box.open()
    return box


def ask_to_discard(
    window: QWidget, title: str, question: str, caption: str, then: Callable[[], object]
) -> None:
    def answered(answer: Answer) -> None:
        if answer == Answer.Discard:
            then()

    box = ask(window, title, question, answered, {Answer.Discard: caption})
    box.button(Answer.Save).hide()
    box.setDefaultButton(Answer.Cancel)


def ask_to_save(
    window: QWidget, title: str, before: str, answered: Callable[[Answer], None]
) -> None:
    ask(window, "Unsaved changes", f"Save the changes to {title} before {before}?", answered)


def ask_for_text(parent: QWidget, title: str, prompt: str, typed: Callable[[str], None]) -> None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(prompt)
    dialog.textValueSelected.connect(typed)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
