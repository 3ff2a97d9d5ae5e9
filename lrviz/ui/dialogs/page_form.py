"""The fields of one page of a lesson."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QGridLayout,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QWidget,
)

from lrviz.lessons import values
from lrviz.lessons.capture import last_step_of, plays_training, with_playback
from lrviz.lessons.draft import Draft
from lrviz.lessons.lesson import MAX_LENGTHS, MAX_PANELS, PANELS
from lrviz.scenes import panels
from lrviz.scenes.text.caption import Caption
from lrviz.ui.dialogs.dialog import titled
from lrviz.ui.widgets.base import column, row
from lrviz.ui.widgets.buttons import Button
from lrviz.ui.widgets.labels import label

VALUE_GROUPS = {
    "The run": values.OF_THE_RUN,
    "The weights": values.OF_THE_WEIGHTS,
    "The selected point": values.OF_THE_POINT,
    "Each class": values.OF_THE_CLASSES,
}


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
        self.text = _text_edit("Caption", "Formulas go between dollars: the loss $J$ is [[loss]].")
        self.formulas = _text_edit("Formulas, one a line", r"J = \frac{1}{m}\sum L = [[loss]]")
        self.question = line_edit("Ask for a prediction", "question", "optional")
        self.hint = line_edit("Something to try", "hint", "optional")
        self.panels = {name: QCheckBox(name.capitalize()) for name in PANELS}
        self.replay = QCheckBox("Play the training up to this step")
        self.live = Button("Insert a live value", symbol="down", trailing=True)
        self.live.setMenu(self._values_menu())
        self._last_focused: QLineEdit | QPlainTextEdit = self.text

        for line in (self.title, self.question, self.hint):
            line.textEdited.connect(self._apply_text)
        for box in (self.text, self.formulas):
            box.textChanged.connect(self._apply_text)
        for name, check in self.panels.items():
            check.setToolTip(
                panels.PANELS[name].about if name in panels.PANELS else "The table of gradients"
            )
            check.clicked.connect(lambda _=False, name=name: self._toggle_panel(name))
        self.replay.clicked.connect(self._apply_replay)
        checks = QGridLayout()
        checks.setVerticalSpacing(0)
        for index, check in enumerate(self.panels.values()):
            checks.addWidget(check, *divmod(index, 3))
        self.setLayout(
            column(
                titled(self.title),
                titled(self.text),
                titled(self.formulas),
                row(self.live, None),
                titled(self.question),
                titled(self.hint),
                label("Panels", "heading"),
                checks,
                self.replay,
                gap=5,
            )
        )

    def _values_menu(self) -> QMenu:
        menu = QMenu(self)
        menu.setLayoutDirection(self.layoutDirection())
        menu.aboutToShow.connect(self._note_focus)
        for title, group in VALUE_GROUPS.items():
            inner = menu.addMenu(title)
            for name, value in group.items():
                entry = inner.addAction(f"{value.meaning}\t[[{name}]]")
                entry.triggered.connect(lambda _=False, name=name: self._insert(f"[[{name}]]"))
        return menu

    def _note_focus(self) -> None:
        for field in (self.text, self.formulas, self.question):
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
        self._is_loading = False
        self.replay.setChecked(bool(page and plays_training(page)))
        self.replay.setEnabled(bool(page and last_step_of(page)))
        self._show_panels()

    def _show_panels(self) -> None:
        shown = self._draft.page.panels if self._draft.page else ()
        for name, check in self.panels.items():
            check.setChecked(name in shown)
            check.setEnabled(len(shown) > 1 if name in shown else len(shown) < MAX_PANELS)

    def _apply_edit(self, **changes: object) -> None:
        if not self._is_loading:
            self._draft.apply_edit(**changes)
            self.edited.emit()

    def _apply_text(self) -> None:
        formulas = tuple(filter(None, map(str.strip, self.formulas.toPlainText().splitlines())))
        caption = Caption(self.text.toPlainText(), self.question.text(), formulas)
        self._apply_edit(title=self.title.text(), caption=caption, hint=self.hint.text())

    def _toggle_panel(self, name: str) -> None:
        is_on = self.panels[name].isChecked()
        if page := self._draft.page:
            kept = tuple(each for each in page.panels if each != name)
            self._apply_edit(panels=(*kept, name) if is_on else kept)
            self._show_panels()

    def _apply_replay(self, is_on: bool) -> None:
        if page := self._draft.page:
            self._apply_edit(commands=with_playback(page, is_on).commands)
