"""The questions of the import dialog, with a button for each answer."""

import re
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QFrame

from lrviz.io.tables.questions.question import Answer, Question
from lrviz.scenes.drawing.spans import shortened
from lrviz.scenes.drawing.theme import Theme
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.widgets.base import VerticalScrollArea, column, row
from lrviz.ui.widgets.buttons import Button, escape_ampersands
from lrviz.ui.widgets.labels import label

# The answers of one question share a line of about this many letters.
LINE_LENGTH = 120
MAX_HEIGHT = 230


def without_flags(message: str) -> str:
    """Remove the command line's flags, which stand in brackets or in a sentence of their own."""
    return re.sub(r"(?<=\.) [^.]* --[a-z][^.]*\.", "", re.sub(r" \(--[^)]*\)", "", message))


@guarded
class _AnswerButton(Button):
    """A button that ignores the second half of a double click, which was meant for the last one."""

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.accept()


@guarded
class QuestionList(VerticalScrollArea):
    """A list of a table's open questions. `answered` gives a Question and its Answer."""

    answered = Signal(object, object)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.buttons: list[Button] = []
        self.setAccessibleName("Questions about the table")
        self.hide()

    def show_questions(self, questions: Sequence[Question]) -> None:
        self.buttons, parts = [], []
        for question in questions:
            answers = [answer for answer in question.answers if answer.options]
            advice = [f"{answer.title}." for answer in question.answers if not answer.options]
            text = label(without_flags(" ".join([question.text, *advice])), "question", wraps=True)
            buttons: list[Button] = []
            for answer in answers:
                title = shortened(answer.title, LINE_LENGTH // len(answers))
                buttons.append(button := _AnswerButton(escape_ampersands(title), "choice"))
                button.setAccessibleDescription(question.text)
                button.setToolTip("Read the table in this way")
                button.clicked.connect(partial(self._answer, question, answer))
            self.buttons += buttons
            parts.append(column(text, row(*buttons, None), gap=4))
        card = QFrame()
        card.setObjectName("questions")
        card.setLayout(column(*parts, gap=10, margins=(12, 10, 12, 10)))
        if old := self.takeWidget():
            old.deleteLater()
        self.setWidget(card)
        self.setVisible(bool(questions))
        self._fit()

    def _answer(self, question: Question, answer: Answer, *_checked: object) -> None:
        self.answered.emit(question, answer)

    def _fit(self) -> None:
        if card := self.widget():
            card.ensurePolished()
            height = card.heightForWidth(self.viewport().width())
            self.setFixedHeight(max(0, min(height, self._theme.px(MAX_HEIGHT))))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()
