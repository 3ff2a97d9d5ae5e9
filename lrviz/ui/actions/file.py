"""The File menu: what comes in and what goes out."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from lrviz.exports import PANELS
from lrviz.io.samples import SAMPLES, Sample
from lrviz.training.settings import Settings
from lrviz.ui.actions.registry import Action, Menu
from lrviz.ui.dialogs.exporting import KINDS
from lrviz.ui.services import autosave
from lrviz.workspace.load_request import LoadRequest

if TYPE_CHECKING:
    from lrviz.ui.window import MainWindow


def _data_menu(window: "MainWindow", open_file: Action) -> Menu:
    workspace = window.workspace

    def load(sample: Sample) -> None:
        workspace.load_points(LoadRequest.of_sample(sample, workspace.settings))

    def blank(feature_count: int) -> None:
        workspace.load_points(LoadRequest.blank(workspace.settings, feature_count))

    entries: list[Action | Menu | None] = [
        Action("blank", "Blank plane", partial(blank, 2), ("Ctrl+N",)),
        Action("blank line", "Blank line: one feature", partial(blank, 1)),
        Action("welcome", "Opening demo", lambda: workspace.load(LoadRequest.welcome(Settings()))),
    ]
    kind = None
    for name, sample in SAMPLES.items():
        entries += [None] * (type(sample) is not kind)
        entries.append(Action(name, sample.title, partial(load, sample)))
        kind = type(sample)
    return Menu("&Data", [*entries, None, open_file])


def _export_menu(window: "MainWindow") -> Menu:
    def ask(kind: str | None) -> None:
        window.exporter.ask(window.theme, kind)

    def copy(panel: str) -> Action:
        title = "All panels" if panel == "all" else f"{panel.capitalize()} panel"
        keys = ("Ctrl+C",) * (panel == "data")
        return Action(
            f"copy {panel}", title, lambda: window.exporter.copy_panel(panel, window.theme), keys
        )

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
            Menu("&Copy to the clipboard", [*map(copy, PANELS)], keys="Ctrl+C"),
            Action("export window", "&Window as PNG…", window.export_window),
        ],
    )


def file_menu(window: "MainWindow") -> Menu:
    files, documents, recover = window.files, window.documents, window.autosaver.recover

    def recent() -> dict[str, Callable[[], object]]:
        return {
            f"{path.name}  ({path.parent})": partial(files.open, path)
            for path in window.chooser.recent
        }

    def earlier() -> dict[str, Callable[[], object]]:
        numbered = enumerate(autosave.earlier_work(), 1)
        return {f"{n}.  {work.caption}": partial(recover, work.path) for n, work in numbered}

    def paste() -> None:
        files.receive(QGuiApplication.clipboard().mimeData() or QMimeData())

    open_file = Action("open", "&Open…", files.ask_to_open, ("Ctrl+O",))
    return Menu(
        "&File",
        [
            open_file,
            Menu("Open &recent", [], recent),
            Menu("Reopen earlier &work", [], earlier),
            Action("paste", "&Paste a table", paste, ("Ctrl+V",)),
            _data_menu(window, open_file),
            Action("weights in", "S&tart from saved weights…", files.ask_for_weights),
            None,
            Action("save", "&Save", documents.save, ("Ctrl+S",)),
            Action("save as", "Save &as…", documents.save_as, ("Ctrl+Shift+S",)),
            _export_menu(window),
            Action(
                "cancel",
                "Ca&ncel the work in the background",
                window.controller.cancel_job,
                (),
                lambda: window.controller.job,
            ),
            None,
            Action("quit", "&Quit", window.close, ("Ctrl+Q",)),
        ],
    )
