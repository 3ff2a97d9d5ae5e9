"""Asking for a file, and remembering the recent ones."""

import locale
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QFileInfo, QSettings, QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QHeaderView, QToolButton, QTreeView, QWidget

from lrviz.core.errors import LrvizError
from lrviz.io.files import stamp_of, suffix_of
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.icons import icon

MAX_RECENT = 8
# Qt's own arrows are black, whatever the theme.
ARROWS = {"backButton": "left", "forwardButton": "right", "toParentButton": "up"}


class FileChooser:
    """The helper that opens file dialogs and remembers the recent files, folder and code page."""

    def __init__(self, window: QWidget, controller: Controller, preferences: QSettings) -> None:
        self._window, self._controller, self._preferences = window, controller, preferences

    @property
    def folder(self) -> Path:
        """The folder in which a dialog starts: the last one used, or else Documents."""
        places = QStandardPaths.StandardLocation
        candidates = (
            str(self._preferences.value("folder", "")),
            QStandardPaths.writableLocation(places.DocumentsLocation),
        )
        existing = (Path(each) for each in candidates if each and QFileInfo(each).isDir())
        return next(existing, Path.home())

    @property
    def code_page(self) -> str | None:
        """The last one chosen for a table, or else the computer's own on Windows."""
        from lrviz.io.tables.formats.code_pages import CODE_PAGES, code_page_called

        own = locale.getencoding() if sys.platform == "win32" else None
        for name in filter(None, (self._preferences.value("code page"), own)):
            with suppress(LrvizError):
                if (code_page := code_page_called(str(name))) in CODE_PAGES:
                    return code_page
        return None

    def remember_code_page(self, name: str) -> None:
        self._preferences.setValue("code page", name)

    def _keep_folder_of(self, path: Path) -> None:
        self._preferences.setValue("folder", str(path.absolute().parent))

    @property
    def recent(self) -> list[Path]:
        self._preferences.sync()  # Another window may have added to them.
        return [Path(line) for line in str(self._preferences.value("recent", "")).splitlines()]

    def remember(self, path: Path) -> None:
        paths = list(dict.fromkeys([path.absolute(), *self.recent]))[:MAX_RECENT]
        self._preferences.setValue("recent", "\n".join(map(str, paths)))
        self._keep_folder_of(path)

    def _dialog(
        self, parent: QWidget, title: str, filters: str, chosen: Callable[[Path], None]
    ) -> QFileDialog:
        def accept(path: str) -> None:
            self._keep_folder_of(Path(path))
            self._controller.do(chosen, Path(path))

        dialog = QFileDialog(parent, title, str(self.folder), filters)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.resize(self._window.size() * 0.65)
        dialog.fileSelected.connect(accept)
        colour = self._window.palette().text().color().name()
        for button in dialog.findChildren(QToolButton):
            if button.objectName() in ARROWS:
                button.setIcon(icon(ARROWS[button.objectName()], colour))
        for tree in dialog.findChildren(QTreeView):
            tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        return dialog

    def ask_to_read(
        self,
        title: str,
        filters: str,
        chosen: Callable[[Path], None],
        parent: QWidget | None = None,
    ) -> None:
        dialog = self._dialog(parent or self._window, title, filters, chosen)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.open()

    def ask_to_write(
        self,
        title: str,
        name: Path | str,
        suffix: str,
        chosen: Callable[[Path], None],
        parent: QWidget | None = None,
    ) -> None:
        def complete(path: Path) -> None:
            # Qt's default suffix is added after GTK's dialog has asked about replacing a file.
            whole = path if suffix_of(path) == suffix else path.with_name(path.name + suffix)
            if whole != path and stamp_of(whole):
                self.ask_to_write(title, whole, suffix, chosen, parent)
            else:
                chosen(whole)

        filters = f"{suffix[1:].upper()} (*{suffix})"
        dialog = self._dialog(parent or self._window, title, filters, complete)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile(str(name))
        dialog.open()
