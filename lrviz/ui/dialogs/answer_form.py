"""The fields that say what kind of answer a page's question takes."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QLineEdit, QSpinBox, QWidget

from lrviz.core.notation import in_words
from lrviz.lessons.answers import (
    DEFAULT_TOLERANCE,
    MAX_CHOICES,
    Answer,
    ChoiceAnswer,
    ClickAnswer,
    NumberAnswer,
)
from lrviz.lessons.values import VALUES
from lrviz.ui.dialogs.dialog import titled
from lrviz.ui.widgets.base import column, row

KINDS = {
    "No answer": type(None),
    "A choice": ChoiceAnswer,
    "A number": NumberAnswer,
    "A click on the plot": ClickAnswer,
}


class AnswerForm(QWidget):
    """A form for the answer to one question. It shows only the fields of the chosen kind."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.kind, self.value = QComboBox(), QComboBox()
        self.kind.addItems([*KINDS])
        for name, value in VALUES.items():
            self.value.addItem(f"{in_words(value.meaning)}  [[{name}]]", name)
        self.value.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.choices = [QLineEdit(placeholderText="words or $LaTeX$") for _ in range(MAX_CHOICES)]
        self.right = QSpinBox(minimum=1, maximum=MAX_CHOICES)
        self.conditions = QLineEdit(placeholderText="optional, such as: w1 > 0; w1 < 0")
        self.conditions.textEdited.connect(self.edited)
        self.probability = QDoubleSpinBox(decimals=4, maximum=1, singleStep=0.05)
        self.within = QDoubleSpinBox(decimals=6, minimum=1e-6, maximum=1e9, singleStep=0.05)
        self._kinds_of: dict[QWidget, tuple[type, ...]] = {}
        self.kind.setAccessibleName("The question takes")
        for number, choice in enumerate(self.choices, 1):
            self._add(choice, f"Choice {number}", ChoiceAnswer)
            choice.textEdited.connect(self.edited)
        self._add(self.right, "The right choice", ChoiceAnswer)
        self._add(self.conditions, "Or a condition for each choice", ChoiceAnswer)
        self._add(self.value, "The right number", NumberAnswer)
        self._add(self.probability, "ŷ at the right place", ClickAnswer)
        self._add(self.within, "Accept an error of up to", NumberAnswer, ClickAnswer)
        self.kind.currentIndexChanged.connect(self._show_fields)
        self.conditions.textChanged.connect(lambda text: self.right.setDisabled(bool(text.strip())))
        for combo in (self.kind, self.value):
            combo.currentIndexChanged.connect(self.edited)
        for spin in (self.right, self.probability, self.within):
            spin.valueChanged.connect(self.edited)
        fields = list(self._kinds_of)
        pairs = row(*fields[:2]), row(*fields[2:MAX_CHOICES])
        self.setLayout(column(titled(self.kind), *pairs, *fields[MAX_CHOICES:], gap=5))
        self._show_fields()

    def _add(self, field: QWidget, name: str, *kinds: type) -> None:
        field.setAccessibleName(name)
        self._kinds_of[titled(field)] = kinds

    def _show_fields(self) -> None:
        for field, kinds in self._kinds_of.items():
            field.setVisible(KINDS[self.kind.currentText()] in kinds)

    @property
    def answer(self) -> Answer | None:
        kind, within = KINDS[self.kind.currentText()], self.within.value()
        if kind is ChoiceAnswer:
            texts = [choice.text().strip() for choice in self.choices]
            while texts and not texts[-1]:
                texts.pop()
            typed = self.conditions.text().strip()
            conditions = tuple(part.strip() for part in typed.split(";")) if typed else ()
            return ChoiceAnswer(tuple(texts), self.right.value(), conditions)
        if kind is NumberAnswer:
            return NumberAnswer(self.value.currentData(), within)
        return ClickAnswer(self.probability.value(), within) if kind is ClickAnswer else None

    def show_answer(self, answer: Answer | None) -> None:
        self.kind.setCurrentIndex([*KINDS.values()].index(type(answer)))
        texts = iter(getattr(answer, "choices", ()))
        for choice in self.choices:
            choice.setText(next(texts, ""))
        self.right.setValue(getattr(answer, "right", 1))
        self.conditions.setText("; ".join(getattr(answer, "conditions", ())))
        self.probability.setValue(getattr(answer, "probability", ClickAnswer.probability))
        self.within.setValue(getattr(answer, "within", DEFAULT_TOLERANCE))
        name = getattr(answer, "value", "p")
        if self.value.findData(name) < 0:  # A value of another run, such as run2.loss.
            self.value.addItem(f"[[{name}]]", name)
        self.value.setCurrentIndex(self.value.findData(name))
