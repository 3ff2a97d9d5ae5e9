"""The manual, shown from the files that come with lrviz."""

import re
from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QImage,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextLength,
    QTextTable,
    QTextTableFormat,
)
from PySide6.QtWidgets import QLineEdit, QListWidget, QTextBrowser, QWidget

from lrviz.resources import manual_folder
from lrviz.scenes.drawing.theme import Theme
from lrviz.ui.dialogs.dialog import ThemedDialog
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.widgets.base import column, row
from lrviz.ui.widgets.buttons import Button
from lrviz.ui.widgets.labels import label
from lrviz.ui.widgets.tips import add_tooltips

PAGES = (
    *(
        "window",
        "teaching",
        "inside",
        "what-if",
        "evaluation",
        "training",
        "data",
        "statistics",
        "digits",
    ),
    *("export", "live-pages", "glossary", "command-line", "python", "lesson-files", "install"),
)
LIST_WIDTH, PICTURE_WIDTH = 240, 720


def page_text(name: str) -> str:
    return (manual_folder() / f"{name}.md").read_text(encoding="utf-8")


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()


@guarded
class _PageView(QTextBrowser):
    """A view of one Markdown page. Qt's own look for Markdown is too cramped to read."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme, self.page = theme, ""
        self.setAccessibleName("Page of the manual")
        self.setOpenLinks(False)
        self.document().setDocumentMargin(theme.px(18))

    def loadResource(self, _kind: int, name: QUrl | str) -> Any:
        ratio, image = self.devicePixelRatioF(), QImage(str(manual_folder() / QUrl(name).path()))
        if not image.isNull():
            width = round(ratio * min(self._theme.px(PICTURE_WIDTH), 0.6 * self.window().width()))
            image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
            image.setDevicePixelRatio(ratio)
        return image

    def show_page(self, name: str) -> None:
        self.page = name
        self.setMarkdown(page_text(name))
        theme, document = self._theme, self.document()
        for block in _blocks(document):
            look = block.blockFormat()
            if look.headingLevel():
                look.setTopMargin(theme.px(22))
                look.setBottomMargin(theme.px(8))
            elif look.hasProperty(QTextFormat.Property.BlockCodeFence):
                look.setBackground(QColor(theme.well))
            elif not QTextCursor(block).currentTable():
                gap = theme.px(4 if block.textList() else 12)
                look.setTopMargin(gap)
                look.setBottomMargin(gap)
            look.setNonBreakableLines(False)
            QTextCursor(block).setBlockFormat(look)
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                table_look = table.format()
                table_look.setCellPadding(theme.px(5))
                table_look.setCellSpacing(0)
                table_look.setBorderCollapse(False)
                table_look.setBorder(0.5)
                table_look.setTopMargin(theme.px(10))
                table_look.setBorderStyle(QTextTableFormat.BorderStyle.BorderStyle_Solid)
                table_look.setBorderBrush(QColor(theme.border))
                table_look.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
                table.setFormat(table_look)
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def show_heading(self, anchor: str) -> None:
        for block in _blocks(self.document()):
            own = re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")
            if block.blockFormat().headingLevel() and own == anchor:
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(round(top))


class ManualDialog(ThemedDialog):
    """A window with the manual's pages, which can stay open beside the main window."""

    usual_size = (1120, 760)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window, "lrviz manual")
        theme = self.theme
        self.view, self.pages = _PageView(theme), QListWidget()
        self.pages.setAccessibleName("Pages of the manual")
        self.pages.setFixedWidth(theme.px(LIST_WIDTH))
        self.pages.setWordWrap(True)
        self.pages.setSpacing(theme.px(2))
        self.pages.addItems([page_text(name).partition("\n")[0].lstrip("# ") for name in PAGES])
        self.pages.currentRowChanged.connect(self._show_row)
        self.view.anchorClicked.connect(self._follow)
        self.search = QLineEdit(placeholderText="Search, then press Enter")
        self.message = label("", "caption")
        self.search.setAccessibleName("Search the manual")
        self.search.setFixedWidth(theme.px(LIST_WIDTH))
        self.search.returnPressed.connect(self._find_next)
        close = Button("Close")
        close.setAutoDefault(False)
        close.clicked.connect(self.reject)
        footer = row(self.search, self.message, None, close)
        self.setLayout(column(row(self.pages, self.view), footer, margins=(12, 12, 12, 12)))
        add_tooltips(self)

    def show_page(self, name: str) -> None:
        """Show a page of the list, or a developers' page, which only a link leads to."""
        self.pages.setCurrentRow(PAGES.index(name) if name in PAGES else -1)
        if name not in PAGES:
            self.view.show_page(name)

    def _show_row(self, index: int) -> None:
        if index >= 0:
            self.view.show_page(PAGES[index])

    def _follow(self, link: QUrl) -> None:
        target = QUrl(f"/docs/{self.view.page}.md").resolved(link).path()
        page = re.fullmatch(r"/docs/(.+)\.md", target)
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
        elif page:
            self.show_page(page[1])
            self.view.show_heading(link.fragment())
        else:
            self.message.setText(f"{link.fileName()} is in the source code of lrviz.")

    def _find_next(self) -> None:
        """Select the next match on this page, or else on one of the following pages."""
        text, start = self.search.text(), self.pages.currentRow()
        self.message.clear()
        if not text or self.view.find(text):
            return
        for name in (*PAGES[start + 1 :], *PAGES[: start + 1]):
            page = QTextDocument()
            page.setMarkdown(page_text(name))
            if not page.find(text).isNull():
                self.show_page(name)
                self.view.moveCursor(QTextCursor.MoveOperation.Start)
                self.view.find(text)
                return
        self.message.setText("The manual does not contain that text.")


def open_manual(window: QWidget, page: str) -> None:
    shown = (each for each in window.findChildren(ManualDialog) if each.isVisible())
    dialog = next(shown, None) or ManualDialog(window)
    dialog.show_page(page)
    dialog.show()
    dialog.activateWindow()
