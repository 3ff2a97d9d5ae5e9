"""The fields of one page of a lesson."""

from dataclasses import replace
from itertools import zip_longest

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QStackedWidget,
    QWidget,
)

from lrviz.core.notation import in_words
from lrviz.lessons import values
from lrviz.lessons.capture import has_view, last_step_of, plays_training, with_playback
from lrviz.lessons.draft import Draft
from lrviz.lessons.lesson import MAX_LENGTHS, MAX_PANELS, PLAIN_PAGE
from lrviz.scenes.panels import PANELS
from lrviz.scenes.text.markup import Caption
from lrviz.ui.dialogs.answer_form import AnswerForm
from lrviz.ui.dialogs.dialog import combo_box, titled
from lrviz.ui.widgets.base import chain_focus, column, row, widget_of
from lrviz.ui.widgets.buttons import Button, Segmented

VALUE_GROUPS = {
    "The run": values.OF_THE_RUN,
    "The weights": values.OF_THE_WEIGHTS,
    "The selected point": values.OF_THE_POINT,
    "Each class": values.OF_THE_CLASSES,
}
TEXT_EXAMPLE = (
    "Formulas go between dollars: the loss $J$ is [[loss]].\n"
    "- A bullet, with **bold** words\n- [A link](https://example.org)"
)
DERIVATION_EXAMPLE = (
    "left &= right && reason\n&= next && reason\n\n"
    "Strike a term out with \\cancel{x}. A derivation is shown in place of the panels."
)


def _lines(box: QPlainTextEdit) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, box.toPlainText().splitlines())))


def line_edit(name: str, field: str, example: str = "") -> QLineEdit:
    edit = QLineEdit(placeholderText=example, maxLength=MAX_LENGTHS[field])
    edit.setAccessibleName(name)
    return edit


def _text_edit(name: str, example: str) -> QPlainTextEdit:
    edit = QPlainTextEdit(placeholderText=example, tabChangesFocus=True)
    edit.setAccessibleName(name)
    edit.setMinimumHeight(1)  # The preview needs the room more.
    return edit


class PageForm(QWidget):
    """A form for one page of a lesson. It updates the draft at each keystroke."""

    edited = Signal()

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft, self._is_loading = draft, False
        self.title = line_edit("Page title", "title")
        self.text = _text_edit("Text", TEXT_EXAMPLE)
        self.formulas = _text_edit("Formulas, one a line", r"J = \frac{1}{m}\sum L = [[loss]]")
        self.question = line_edit("Ask for a prediction", "question", "optional")
        self.answer = AnswerForm()
        self.answer.edited.connect(self._apply_answer)
        self.use_next = Button("Replace the built-in answer by the next page")
        self.use_next.setToolTip("This page came with its own copy of the plot that answers it")
        self.use_next.clicked.connect(self._forget_answer_page)
        self.derivation = _text_edit("Derivation, one equation a line", DERIVATION_EXAMPLE)
        self.hint = line_edit("Something to try", "hint", "optional")
        self.panels = [combo_box(f"Panel {number + 1}") for number in range(MAX_PANELS)]
        self.choose_picture, self.remove_picture = (
            Button("Choose a picture…"),
            Button("Remove the picture"),
        )
        self.remove_picture.clicked.connect(self._remove_picture)
        self.alt = line_edit("What the picture shows, for screen readers", "alt", "optional")
        self.replay = QCheckBox("Play the training up to this step")
        self.live = Button("Insert a live value", symbol="down", trailing=True)
        self.live.setMenu(self._values_menu())
        self._last_focused: QLineEdit | QPlainTextEdit = self.text

        for line in (self.title, self.question, self.hint, self.alt):
            line.textEdited.connect(self._apply_text)
        for box in (self.text, self.formulas, self.derivation):
            box.textChanged.connect(self._apply_text)
        for panel in self.panels:
            panel.addItem("None")
            for name, kind in PANELS.items():
                panel.addItem(kind.title, name)
            panel.currentIndexChanged.connect(self._apply_panels)
        self.replay.clicked.connect(self._apply_replay)
        boxes = [*map(titled, self.panels)]
        self._alt_field = titled(self.alt)
        picture = row(self.choose_picture, self.remove_picture, None), self._alt_field
        self._picture_fields = widget_of(column(*picture, gap=5))
        self._panel_fields = widget_of(column(row(*boxes[:2]), row(*boxes[2:]), self.replay, gap=5))
        parts = {
            "Formulas": column(titled(self.formulas), titled(self.hint), gap=5),
            "Question": column(titled(self.question), self.answer, self.use_next, None, gap=5),
            "Derivation": column(titled(self.derivation)),
            "Plots or picture": column(self._panel_fields, self._picture_fields, None, gap=5),
        }
        self._stack = QStackedWidget()
        for layout in parts.values():
            self._stack.addWidget(widget_of(layout))
        self.parts = Segmented("Part of the page", dict(enumerate(parts)), self._show_part)
        self._show_part(0)
        whole = column(
            titled(self.title), titled(self.text), row(self.live, None), self.parts, self._stack
        )
        whole.setStretch(1, 2)
        whole.setStretchFactor(self._stack, 3)
        self.setLayout(whole)

    def _show_part(self, index: int) -> None:
        self.parts.show_choice(index)
        self._stack.setCurrentIndex(index)
        self._last_focused = self.text
        chain_focus(self.window())

    def _values_menu(self) -> QMenu:
        menu = QMenu(self)
        menu.setLayoutDirection(self.layoutDirection())
        menu.aboutToShow.connect(self._note_focus)
        for title, group in VALUE_GROUPS.items():
            inner = menu.addMenu(title)
            for name, value in group.items():
                entry = inner.addAction(f"{in_words(value.meaning)}\t[[{name}]]")
                entry.triggered.connect(lambda _=False, name=name: self._insert(f"[[{name}]]"))
        return menu

    def _note_focus(self) -> None:
        for field in (self.text, self.formulas, self.question, self.derivation):
            if field is QApplication.focusWidget():
                self._last_focused = field

    def _insert(self, text: str) -> None:
        field = self._last_focused
        if isinstance(field, QLineEdit):
            field.insert(text)
        else:
            field.insertPlainText(text)
        field.setFocus()

    def show_page(self) -> None:
        page = self._draft.page
        self.setEnabled(page is not None)
        caption = page.caption if page else Caption()
        self._is_loading = True
        self.title.setText(page.title if page else "")
        self.text.setPlainText(caption.text)
        self.formulas.setPlainText("\n".join(caption.formulas))
        self.question.setText(caption.question)
        self.hint.setText(page.hint if page else "")
        self.derivation.setPlainText("\n".join(page.derivation if page else ()))
        self.alt.setText(page.alt if page else "")
        self.answer.show_answer(page.answer if page else None)
        for box, name in zip_longest(self.panels, page.panels if page else ()):
            box.setCurrentIndex(max(box.findData(name), 0))
        self._is_loading = False
        self.use_next.setVisible(bool(page and page.answer_page))
        self.replay.setChecked(bool(page and plays_training(page)))
        self.replay.setEnabled(bool(page and last_step_of(page)))
        self._show_panels()

    def _show_panels(self) -> None:
        """A page has plots or a picture. Only one that was made from a view can have plots."""
        page = self._draft.page or PLAIN_PAGE
        self._panel_fields.setVisible(has_view(page) and not page.image)
        self._picture_fields.setVisible(page.is_plain or bool(page.image))
        for field in (self.remove_picture, self._alt_field):
            field.setVisible(bool(page.image))

    def _apply_answer(self) -> None:
        self._apply_edit(answer=self.answer.answer)
        if self.answer.answer is None:
            self._forget_answer_page()

    def _forget_answer_page(self) -> None:
        self._apply_edit(answer_page=None)
        self.use_next.hide()

    def _remove_picture(self) -> None:
        self._apply_edit(image=None)
        self._show_panels()

    def _apply_edit(self, **changes: object) -> None:
        if not self._is_loading:
            self._draft.apply_edit(**changes)
            self.edited.emit()

    def _apply_text(self) -> None:
        caption = Caption(self.text.toPlainText(), self.question.text(), _lines(self.formulas))
        words = {"title": self.title.text(), "hint": self.hint.text(), "alt": self.alt.text()}
        self._apply_edit(caption=caption, derivation=_lines(self.derivation), **words)

    def _apply_panels(self) -> None:
        names = filter(None, (box.currentData() for box in self.panels))
        panels, page = tuple(dict.fromkeys(names)), self._draft.page or PLAIN_PAGE
        if (own := page.answer_page) and own.panels == page.panels:
            own = replace(own, panels=panels)
        self._apply_edit(panels=panels, answer_page=own)
        self._show_panels()

    def _apply_replay(self, is_on: bool) -> None:
        if page := self._draft.page:
            self._apply_edit(commands=with_playback(page, is_on).commands)
