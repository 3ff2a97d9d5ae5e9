"""The controls that take the answer to a lesson's question."""

from functools import partial

from PySide6.QtWidgets import QWidget

from lrviz.interaction.lesson_player import LessonPlayer
from lrviz.lessons.answers import MAX_CHOICES, Answer, ChoiceAnswer, NumberAnswer, Response
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import column, row
from lrviz.ui.widgets.buttons import Button, escape_ampersands
from lrviz.ui.widgets.fields import NumberField
from lrviz.ui.widgets.labels import label

CLICK_PROMPTS = (
    "Click the Data plot to answer.",
    "The cross is your answer. Click again to move it.",
)


class AnswerBar(QWidget):
    def __init__(self, controller: Controller, player: LessonPlayer) -> None:
        super().__init__()
        self.choices = [Button("", "choice") for _ in range(MAX_CHOICES)]
        for index, button in enumerate(self.choices):
            button.setCheckable(True)
            button.setToolTip("Choose this answer. The next page checks it")
            button.clicked.connect(partial(self._choose, index))
        self._player, self.prompt = player, label("")
        self.number = NumberField("Your answer", controller, player.respond)
        self.number.setToolTip("Type a number. The next page checks it")
        self.number.setPlaceholderText("number")
        self._rows = row(*self.choices, self.prompt, self.number, None), row(None)
        self.setLayout(column(*self._rows, gap=3))

    def _choose(self, index: int, _checked: bool = False) -> None:
        self.choices[index].setChecked(True)  # A second click keeps the choice.
        self._player.respond(index)

    def _wrap(self, shown: list[Button], width: int) -> None:
        """Put the third and fourth choices on a second row if one row is too narrow."""
        first, second = self._rows
        fits = sum(button.sizeHint().width() + first.spacing() for button in shown) <= width
        old, new, start = (second, first, 2) if fits else (first, second, 0)
        for index, button in enumerate(self.choices[2:], start):
            if old.indexOf(button) >= 0:
                old.removeWidget(button)
                new.insertWidget(index, button)

    def show_answer(self, answer: Answer | None, response: Response | None, width: int) -> None:
        self.setVisible(answer is not None)
        choices = answer.choices if isinstance(answer, ChoiceAnswer) else ()
        for index, button in enumerate(self.choices):
            button.setVisible(index < len(choices))
            button.setChecked(response == index)
        for button, text in zip(self.choices, choices, strict=False):
            button.setText(escape_ampersands(text))
        self._wrap(self.choices[: len(choices)], width)
        is_number = isinstance(answer, NumberAnswer)
        self.prompt.setVisible(not choices)
        self.prompt.setText("Your answer:" if is_number else CLICK_PROMPTS[response is not None])
        self.number.setVisible(is_number)
        if isinstance(response, int | float):
            self.number.show_number(response)
        else:
            self.number.show_text("")
