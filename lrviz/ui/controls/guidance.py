"""The sentence at the bottom of the window."""

from PySide6.QtWidgets import QSizePolicy

from lrviz.ui.controls.labels import label
from lrviz.ui.driver import Driver
from lrviz.ui.view import View, row
from lrviz.workspace.guidance import guidance

# Two lines are kept free, so that the plots hold still as sentences come and go.
FEWEST_LINES, MOST_LINES = 2, 5


class GuidanceLine(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.label = label("", "guidance")
        self.label.setWordWrap(True)
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setLayout(row(self.label, margins=(18, 0, 8, 0)))

    def inputs(self) -> tuple[object, ...]:
        return guidance(self.workspace), self.width()

    def draw(self) -> None:
        notice, text = guidance(self.workspace), self.label
        text.setText(notice.text)
        tone = "problem" if notice.is_problem else "news" if notice is self.workspace.notice else ""
        if text.property("tone") != tone:
            text.setProperty("tone", tone)
            text.style().polish(text)
        line = text.fontMetrics().lineSpacing()
        needed = text.heightForWidth(text.width())
        self.setFixedHeight(min(max(needed, FEWEST_LINES * line), MOST_LINES * line) + 2)
