"""The editor for the user's own lesson."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QListWidget, QMenu, QWidget

from lrviz.core.errors import LrvizError
from lrviz.core.locale import LANGUAGES, Locale, current_locale, using
from lrviz.core.notation import NOTATIONS
from lrviz.core.progress import Progress
from lrviz.interaction.actions import Entries, Menu, choice
from lrviz.lessons.catalogue import NAMES, built_in, numbered_title
from lrviz.lessons.draft import Draft
from lrviz.lessons.handout import page_preview
from lrviz.lessons.images import SOURCE_FORMATS, image_from_file
from lrviz.lessons.renotation import pages_with_own_text
from lrviz.lessons.runner import font_warning, prepare_page
from lrviz.scenes.text.markup import without_latex
from lrviz.ui.dialogs.dialog import Picture, PreviewDialog, combo_box, titled
from lrviz.ui.dialogs.files import FileChooser
from lrviz.ui.dialogs.page_form import PageForm, line_edit
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import chain_focus, column, row
from lrviz.ui.widgets.buttons import Button
from lrviz.ui.widgets.menus import fill_menu

TYPING_PAUSE_MS = 350
NOTATION_TITLES = {name: notation.title for name, notation in NOTATIONS.items()}
ADVICE = "For a page with your own plot: close this, set up the view, and press Ctrl+L."


class LessonEditor(PreviewDialog):
    edited = Signal()
    adds_plain_page = Signal()
    # A built-in lesson's name, and a list of its page numbers or None.
    adds_built_in = Signal(str, object)
    usual_size, form_width = (1280, 800), 420

    def __init__(
        self, window: QWidget, controller: Controller, draft: Draft, chooser: FileChooser
    ) -> None:
        super().__init__(window, controller, "My lesson", "Close")
        self._draft, self._chooser, self._warning = draft, chooser, ""
        self.notation, self.language = combo_box("Notation"), combo_box("Language of the plots")
        for box, titles, chosen in zip(
            (self.notation, self.language), (NOTATION_TITLES, LANGUAGES), self._locale, strict=True
        ):
            for name, title in titles.items():
                box.addItem(title, name)
            box.setCurrentIndex(box.findData(chosen))
            box.currentIndexChanged.connect(self._set_locale)
        self.add = Button("Add pages", symbol="down", trailing=True)
        self.add_menu = QMenu(self)
        self.add_menu.aboutToShow.connect(
            lambda: fill_menu(self.add_menu, self._pages_to_add(), controller)
        )
        self.add.setMenu(self.add_menu)
        self.title, self.pages = line_edit("Lesson title", "title"), QListWidget()
        self.title.setText(draft.lesson.title)
        self.title.textEdited.connect(self._retitle)
        self.pages.setAccessibleName("Pages")
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.pages.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.pages.model().rowsMoved.connect(self._on_drop)
        self.pages.currentRowChanged.connect(self._choose)
        self.form, self.picture = PageForm(draft), Picture()
        self.form.edited.connect(self._on_edit)
        self.form.choose_picture.clicked.connect(self._ask_for_picture)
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

        order = column(self.add, self.up, self.down, self.remove, self.restore_page, gap=3)
        order.setAlignment(Qt.AlignmentFlag.AlignBottom)
        whole = row(*map(titled, (self.title, self.notation, self.language)))
        for index, share in enumerate((4, 3, 3)):
            whole.setStretch(index, share)
        right = column(whole, row(titled(self.pages), order), self.picture)
        right.setStretch(1, 1)
        right.setStretch(2, 2)
        self.arrange(column(self.form), right, self.retake, self.new, self.play, self.save)
        self.cancel.hide()  # Every change is kept as it is made.
        self.confirm.clicked.connect(self.accept)
        chain_focus(self)
        self.show_draft()
        self.form.title.setFocus()

    @property
    def is_working(self) -> bool:
        return self._typing_timer.isActive() or super().is_working

    @property
    def _locale(self) -> Locale:
        return self._draft.lesson.locale(current_locale())

    def _set_locale(self) -> None:
        before = self._locale
        self._draft.set_locale(Locale(self.notation.currentData(), self.language.currentData()))
        is_new = self._locale.notation != before.notation
        if is_new and (numbers := pages_with_own_text(self._draft.lesson)):
            listed = ", ".join(map(str, numbers))
            self._warning = f"Your own words keep their symbols. Check these pages: {listed}."
        self.show_draft()
        self.edited.emit()

    def _pages_to_add(self) -> Entries:
        def lesson(name: str) -> Menu:
            add, source = partial(self.adds_built_in.emit, name), built_in(name)
            pages = (
                choice(f"{number}.  {without_latex(page.title)}", partial(add, [number]))
                for number, page in enumerate(source.pages, 1)
            )
            whole = choice("The whole lesson", partial(add, None))
            return Menu(numbered_title(source), [whole, None, *pages])

        return [choice("A plain page", self.adds_plain_page.emit), None, *map(lesson, NAMES)]

    def _ask_for_picture(self) -> None:
        def embed(picture: object) -> None:
            try:
                self._draft.apply_edit(image=picture)
            except LrvizError as error:
                self.show_error(error)
                return
            self.show_draft()
            self.edited.emit()

        def read(path: Path) -> None:
            self.start(lambda _: image_from_file(path), embed)

        patterns = " ".join(f"*.{each.lower()}" for each in (*SOURCE_FORMATS, "jpg", "tif"))
        self._chooser.ask_to_read("Choose a picture", f"Pictures ({patterns})", read, self)

    def _button(self, title: str, change: Callable[[], None]) -> Button:
        def run() -> None:
            self._controller.do(change)
            self.show_draft()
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
            self.show_draft()

    def _on_drop(self, _parent: object, start: int, _end: int, _target: object, row: int) -> None:
        """`row` counts the dragged page as still in its place."""
        self._draft.index = start
        self._draft.move(row - start - (row > start))
        self.show_draft()
        self.edited.emit()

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
                self.pages.item(index).setText(
                    f"{index + 1}.  {without_latex(page.title) or 'Untitled'}"
                )
            self.pages.setCurrentRow(self._draft.index)

    def show_draft(self) -> None:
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
        locale = self._locale

        def picture(progress: Progress) -> bytes:
            with using(locale):
                return page_preview(prepare_page(page, index, progress), theme) if page else b""

        self.start(picture, self._show_picture)

    def _show_picture(self, png: bytes) -> None:
        self.picture.show_png(png)
        if (page := self._draft.page) is None:
            self.show_message(f"No pages yet. Click Add pages. {ADVICE}")
            return
        warning = font_warning(page, self._draft.index) or self._warning
        self.show_message(warning or ADVICE, is_error=bool(warning))

    def show_error(self, error: LrvizError) -> None:
        self.show_message(str(error), is_error=True)
