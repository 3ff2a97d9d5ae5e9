"""The controls that take the answer to a lesson's question."""

from functools import partial

from PySide6.QtWidgets import QWidget

from lrviz.core.locale import _
from lrviz.interaction.lesson_player import LessonPlayer
from lrviz.lessons.answers import MAX_CHOICES, Answer, ChoiceAnswer, NumberAnswer, Response
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import column, row
from lrviz.ui.widgets.fields import NumberField
from lrviz.ui.widgets.labels import label
from lrviz.ui.widgets.typeset import ChoiceButton


class AnswerBar(QWidget):
    def __init__(self, controller: Controller, player: LessonPlayer) -> None:
        super().__init__()
        self.choices = [ChoiceButton() for _i in range(MAX_CHOICES)]
        for index, button in enumerate(self.choices):
            button.setToolTip("Choose this answer. The next click checks it")
            button.clicked.connect(partial(self._choose, index))
        self._player, self.prompt = player, label("")
        self.number = NumberField("Your answer", controller, player.respond)
        self.number.setToolTip("Type a number. The next click checks it")
        self._rows = row(*self.choices, self.prompt, self.number, None), row(None)
        self.setLayout(column(*self._rows, gap=3))

    def _choose(self, index: int, _checked: bool = False) -> None:
        self.choices[index].setChecked(True)  # A second click keeps the choice.
        self._player.respond(index)

    def _wrap(self, shown: list[ChoiceButton], width: int) -> None:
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
            button.show_choice(text)
        self._wrap(self.choices[: len(choices)], width)
        is_number = isinstance(answer, NumberAnswer)
        self.prompt.setVisible(not choices)
        prompt = _("Click the plot to answer.")
        if response is not None:
            prompt = _("The cross is your answer. Click again to move it.")
        self.prompt.setText(_("Your answer:") if is_number else prompt)
        self.number.setVisible(is_number)
        if isinstance(response, int | float):
            self.number.show_number(response)
        else:
            self.number.show_text("")
