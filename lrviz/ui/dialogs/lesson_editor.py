"""The editor for the user's own lesson."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QListWidget, QWidget

from lrviz.core.errors import LrvizError
from lrviz.lessons.draft import Draft
from lrviz.lessons.handout import page_picture
from lrviz.lessons.runner import font_warning, prepare_page
from lrviz.ui.dialogs.dialog import Picture, PreviewDialog, titled
from lrviz.ui.dialogs.page_form import PageForm, line_edit
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import chain_focus, column, row
from lrviz.ui.widgets.buttons import Button

TYPING_PAUSE_MS = 350
ADVICE = "For another page: close this, set up the next view, and press Ctrl+L. The pages are kept."


class LessonEditor(PreviewDialog):
    edited = Signal()
    usual_size, form_width = (1280, 800), 420

    def __init__(self, window: QWidget, controller: Controller, draft: Draft) -> None:
        super().__init__(window, controller, "My lesson", "Close")
        self._draft = draft
        self.title, self.pages = line_edit("Lesson title", "title"), QListWidget()
        self.title.setText(draft.lesson.title)
        self.title.textEdited.connect(self._retitle)
        self.pages.setAccessibleName("Pages")
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.pages.currentRowChanged.connect(self._choose)
        self.form, self.picture = PageForm(draft), Picture()
        self.form.edited.connect(self._on_edit)
        self.up = self._button("Move up", partial(draft.move, -1))
        self.down = self._button("Move down", partial(draft.move, 1))
        self.remove = self._button("Remove", draft.remove)
        self.restore_page = self._button("Put back", draft.restore_page)
        self.restore_page.setToolTip("Bring back the last page that was removed, or view replaced")
        self.retake = Button("Use the window's view")
        self.retake.setToolTip("Keep this page's words, and show what the window shows now")
        self.new, self.play, self.save = Button("New lesson"), Button("Play"), Button("Save…")
        self._typing_timer = QTimer(self, interval=TYPING_PAUSE_MS, singleShot=True)
        self._typing_timer.timeout.connect(self._preview)
        self.finished.connect(self._typing_timer.stop)

        order = column(self.up, self.down, self.remove, self.restore_page, gap=3)
        order.setAlignment(Qt.AlignmentFlag.AlignBottom)
        right = column(titled(self.title), row(titled(self.pages), order), self.picture)
        right.setStretch(1, 1)
        right.setStretch(2, 2)
        self.arrange(column(self.form), right, self.retake, self.new, self.play, self.save)
        self.cancel.hide()  # Every change is kept as it is made.
        self.confirm.clicked.connect(self.accept)
        chain_focus(self)
        self._show()
        self.form.title.setFocus()

    @property
    def is_working(self) -> bool:
        return self._typing_timer.isActive() or super().is_working

    def _button(self, title: str, change: Callable[[], None]) -> Button:
        def run() -> None:
            self._controller.do(change)
            self._show()
            self.edited.emit()

        button = Button(title)
        button.clicked.connect(run)
        return button

    def _retitle(self, title: str) -> None:
        self._draft.retitle(title)
        self.edited.emit()

    def _choose(self, index: int) -> None:
        if index >= 0:
            self._draft.index = index
            self._show()

    def _on_edit(self) -> None:
        self._list_pages()
        self._typing_timer.start()
        self.edited.emit()

    def _list_pages(self) -> None:
        pages = self._draft.lesson.pages
        with QSignalBlocker(self.pages):
            self.pages.addItems([""] * (len(pages) - self.pages.count()))
            while self.pages.count() > len(pages):
                self.pages.takeItem(0)
            for index, page in enumerate(pages):
                self.pages.item(index).setText(f"{index + 1}.  {page.title or 'Untitled'}")
            self.pages.setCurrentRow(self._draft.index)

    def _show(self) -> None:
        draft, count = self._draft, len(self._draft.lesson.pages)
        self._list_pages()
        self.form.show_page()
        self.picture.show_png(b"")  # A page with an error must not show another's preview.
        self.up.setEnabled(draft.index > 0)
        self.down.setEnabled(draft.index < count - 1)
        self.restore_page.setEnabled(draft.can_restore_page)
        for button in (self.remove, self.retake, self.new, self.play, self.save):
            button.setEnabled(count > 0)
        self._preview()

    def _preview(self) -> None:
        page, index, theme = self._draft.page, self._draft.index, self.theme
        if page is None:
            self.start(lambda _: b"", self._show_picture)
        else:
            self.start(
                lambda progress: page_picture(prepare_page(page, index, progress), theme),
                self._show_picture,
            )

    def _show_picture(self, png: bytes) -> None:
        self.picture.show_png(png)
        if (page := self._draft.page) is None:
            self.show_message("No pages yet. Close this, set up a view, and press Ctrl+L.")
            return
        try:
            warning = font_warning(page, self._draft.index)
        except LrvizError as error:  # The page was edited while its picture was being drawn.
            warning = str(error)
        self.show_message(warning or ADVICE, is_error=bool(warning))

    def show_error(self, error: LrvizError) -> None:
        self.show_message(str(error), is_error=True)
