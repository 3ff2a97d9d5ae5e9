"""The File menu: opening, saving and exporting."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from lrviz.exports import PANELS
from lrviz.interaction.actions import Action, ActionId, Menu, MenuId, choice
from lrviz.interaction.layout import PanelLayout
from lrviz.interaction.menus.data import data_menu
from lrviz.scenes import panels as scene_panels
from lrviz.scenes.drawing.theme import Theme
from lrviz.ui.dialogs.exporting import KINDS
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.services import autosave
from lrviz.ui.services.documents import Documents
from lrviz.ui.services.exporter import Exporter
from lrviz.ui.services.file_opener import FileOpener


def export_menu(
    exporter: Exporter,
    theme: Callable[[], Theme],
    export_window: Callable[[], None],
    layout: PanelLayout,
) -> Menu:
    def ask(kind: str | None) -> None:
        exporter.ask(theme(), kind, layout.featured)

    def copy(panel: str) -> Action:
        title = "All panels" if panel == "all" else scene_panels.PANELS[panel].title
        return Action(f"copy {panel}", title, lambda: exporter.copy_panel(panel, theme()))

    main = Action("copy", "Main panel", lambda: exporter.copy_panel(None, theme()), ("Ctrl+C",))

    return Menu(
        "&Export",
        [
            Action("export", "&Export…", partial(ask, None), ("Ctrl+E",)),
            None,
            *(
                Action(f"export {name}", f"{kind.title}…", partial(ask, name))
                for name, kind in KINDS.items()
            ),
            None,
            Menu(
                "&Copy to the clipboard",
                [main, None, *map(copy, PANELS)],
                keys="Ctrl+C",
            ),
            Action("export window", "&Window as PNG…", export_window),
        ],
        id=MenuId.EXPORT,
    )


def file_menu(
    controller: Controller,
    files: FileOpener,
    documents: Documents,
    recover: Callable[[Path], None],
    export: Menu,
    close: Callable[[], object],
) -> Menu:
    def recent() -> Iterator[Action]:
        for path in files.recent:
            yield choice(f"{path.name}  ({path.parent})", partial(files.open, path))

    def earlier() -> Iterator[Action]:
        for n, work in enumerate(autosave.earlier_work(), 1):
            yield choice(f"{n}.  {work.caption}", partial(recover, work.path))

    def paste() -> None:
        files.receive(QGuiApplication.clipboard().mimeData() or QMimeData())

    open_file = Action("open", "&Open…", files.ask_to_open, ("Ctrl+O",))
    choose_columns = Action(
        "choose columns",
        "&Choose other columns…",
        files.choose_columns,
        ("Ctrl+Shift+O",),
        lambda: controller.workspace.latest.source.table,
    )
    return Menu(
        "&File",
        [
            open_file,
            Menu("Open &recent", [], recent),
            Menu("Reopen earlier &work", [], earlier),
            Action("paste", "&Paste a table", paste, ("Ctrl+V",)),
            data_menu(controller.workspace, open_file, choose_columns),
            Action(ActionId.LOAD_WEIGHTS, "S&tart from saved weights…", files.ask_for_weights),
            None,
            Action("save", "&Save", documents.save, ("Ctrl+S",)),
            Action("save as", "Save &as…", documents.save_as, ("Ctrl+Shift+S",)),
            export,
            Action(
                "cancel",
                "Ca&ncel the work in the background",
                controller.cancel_job,
                (),
                lambda: controller.job,
            ),
            None,
            Action("quit", "&Quit", close, ("Ctrl+Q",)),
        ],
    )
