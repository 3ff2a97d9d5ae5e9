"""The controls that take the answer to a lesson's question."""

from functools import partial

from PySide6.QtWidgets import QWidget

from lrviz.lessons.answers import MAX_CHOICES, Answer, ChoiceAnswer, NumberAnswer, Response
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.services.lesson_player import LessonPlayer
from lrviz.ui.widgets.base import row
from lrviz.ui.widgets.buttons import Button, escape_ampersands
from lrviz.ui.widgets.fields import NumberField
from lrviz.ui.widgets.labels import label


class AnswerBar(QWidget):
    """A row with the question's choices, a field for a number, or a request to click the plot."""

    def __init__(self, controller: Controller, player: LessonPlayer) -> None:
        super().__init__()
        self.choices = [Button("", "choice") for _ in range(MAX_CHOICES)]
        for index, button in enumerate(self.choices):
            button.setCheckable(True)
            button.clicked.connect(partial(self._choose, index))
        self._player, self.prompt = player, label("")
        self.number = NumberField("Your answer", controller, player.respond)
        self.number.setToolTip("Type a number. The next page checks it")
        self.setLayout(row(*self.choices, self.prompt, self.number, None))

    def _choose(self, index: int, _checked: bool = False) -> None:
        self.choices[index].setChecked(True)  # A second click keeps the choice.
        self._player.respond(index)

    def show_answer(self, answer: Answer | None, response: Response | None) -> None:
        self.setVisible(answer is not None)
        choices = answer.choices if isinstance(answer, ChoiceAnswer) else ()
        for index, button in enumerate(self.choices):
            button.setVisible(index < len(choices))
            button.setChecked(response == index)
        for button, text in zip(self.choices, choices, strict=False):
            button.setText(escape_ampersands(text))
        is_number = isinstance(answer, NumberAnswer)
        self.prompt.setVisible(not choices)
        self.prompt.setText("Your answer:" if is_number else "Click the plot to answer.")
        self.number.setVisible(is_number)
        if isinstance(response, int | float):
            self.number.show_number(response)
        else:
            self.number.show_text("")
