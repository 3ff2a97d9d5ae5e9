"""Opens a file or text that arrives by File > Open, a drop or a paste."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QWidget

from lrviz.core.errors import LrvizError
from lrviz.core.progress import Progress
from lrviz.io.file_kinds import FileKind
from lrviz.io.tables.options import TableOptions
from lrviz.io.weights.formats import load_weights
from lrviz.training.initialization import name_mismatch_warnings
from lrviz.ui.dialogs.files import FileChooser
from lrviz.ui.dialogs.questions import ask_to_discard
from lrviz.ui.runtime.controller import Controller
from lrviz.workspace.document import TableOrigin
from lrviz.workspace.load_request import LoadRequest

if TYPE_CHECKING:
    from lrviz.io.tables.builder import ImportedTable
    from lrviz.io.tables.source import TableSource

TABLES = (
    "*.csv *.tsv *.txt *.data *.dat *.xlsx *.xlsm *.xls *.ods *.arff *.tab *.sav *.zsav *.dta "
    "*.rda *.RData *.rdata *.rds *.RDS *.parquet *.gz *.bz2 *.xz"
)
WEIGHTS = "Weights (*.json *.csv *.npz)"
PASTED = "Pasted table"


Opener = Callable[[Path], None]


class FileOpener:
    """The commands that open a file of any kind. `openers` handle lrviz's own formats."""

    def __init__(
        self,
        window: QWidget,
        controller: Controller,
        chooser: FileChooser,
        openers: Mapping[FileKind, Opener],
    ) -> None:
        self._window, self._controller, self._chooser = window, controller, chooser
        self._own_suffixes = [kind.suffix for kind in openers]
        self._openers = {
            FileKind.WEIGHTS: self._start_from,
            FileKind.TABLE: self._import_table,
            **openers,
        }

    @property
    def recent(self) -> list[Path]:
        return self._chooser.recent

    def ask_to_open(self) -> None:
        own = " ".join(f"*{suffix}" for suffix in self._own_suffixes)
        filters = f"Tables, documents and lessons ({own} {TABLES});;All files (*)"
        self._chooser.ask_to_read("Open a table, a document or a lesson", filters, self.open)

    def ask_for_weights(self) -> None:
        self._chooser.ask_to_read("Start from saved weights", WEIGHTS, self._start_from)

    def _start_from(self, path: Path) -> None:
        model, workspace = load_weights(path), self._controller.workspace
        workspace.start_from(model)
        remarks = [each.message for each in name_mismatch_warnings(model, workspace.dataset)]
        self._controller.show_message(
            " ".join([f"Step 0 now has the weights of {path.name}.", *remarks])
        )

    def open(self, path: Path) -> None:
        self._openers[FileKind.of(path)](path)

    def receive(self, data: QMimeData) -> None:
        """Open a file or spreadsheet cells from the clipboard or a drop."""
        if paths := [url.toLocalFile() for url in data.urls() if url.isLocalFile()]:
            if len(paths) > 1:
                raise LrvizError(f"That is {len(paths)} files. Open one at a time.")
            self.open(Path(paths[0]))
        elif data.text().strip():
            self._import_table(data.text())
        else:
            raise LrvizError("There is no table to paste. Copy some cells or a file first.")

    def _import_table(self, origin: Path | str) -> None:
        """Import a table from a file (a Path) or from pasted text (a str)."""
        self._read_table(TableOrigin(origin, TableOptions()), self._controller.workspace.load_table)

    def choose_columns(self) -> None:
        """Show the import dialog again for the open table. The training settings are kept."""
        workspace = self._controller.workspace
        table, dataset = workspace.latest.source.table, workspace.latest.dataset
        if table is None:
            return
        read = partial(self._controller.do, self._read_table, table, workspace.load_points)
        changed = {"points": dataset.is_edited, "classes": dataset.classes != table.classes}
        if lost := " and ".join(name for name, is_changed in changed.items() if is_changed):
            question = (
                f"Choosing other columns reads the table again, without your changes to the "
                f"{lost}. Undo can bring them back."
            )
            ask_to_discard(self._window, "Choose other columns", question, "Read it again", read)
        else:
            read()

    def _read_table(self, table: TableOrigin, load: Callable[[LoadRequest], None]) -> None:
        origin, options = table.origin, table.options

        def read_table(progress: Progress) -> "TableSource":
            # Slow to load, and often not needed.
            from lrviz.io.tables.reader import open_for_dialog

            return open_for_dialog(origin, options, progress)

        title = f"Opening {origin.name}" if isinstance(origin, Path) else "Pasting"
        self._controller.start(
            title, read_table, lambda source: self.ask_about(origin, source, options, load)
        )

    def ask_about(
        self,
        origin: Path | str,
        source: "TableSource",
        options: TableOptions,
        load: Callable[[LoadRequest], None],
    ) -> None:
        from lrviz.ui.dialogs.importing import ImportDialog

        def accept(table: "ImportedTable") -> None:
            settings = self._controller.workspace.settings
            chosen = TableOrigin(origin, dialog.options)
            load(LoadRequest.of_table(name, table, chosen, settings, is_new=False))
            if path:
                self._chooser.remember(path)
            if source.needs_code_page and dialog.options.encoding:
                self._chooser.remember_code_page(dialog.options.encoding)

        path = origin if isinstance(origin, Path) else None
        name = path.name if path else PASTED
        if source.needs_code_page:
            options = replace(options, encoding=options.encoding or self._chooser.code_page)
        dialog = ImportDialog(self._window, self._controller, name, source, options)
        dialog.chosen.connect(lambda table: self._controller.do(accept, table))
        dialog.open()
