"""Everything that a menu or a key can do, as one table."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from lrviz.core.errors import MAX_CLASSES, MAX_STEPS
from lrviz.exports import PANELS
from lrviz.io.samples import SAMPLES, Sample
from lrviz.scenes.readings import VIEWS
from lrviz.scenes.theme import THEMES
from lrviz.training.comparison import MATCHES
from lrviz.training.settings import Settings
from lrviz.ui import autosave
from lrviz.ui.actions import Action, Menu
from lrviz.ui.dialogs.exporting import KINDS
from lrviz.workspace.edits import next_free_slot
from lrviz.workspace.opening import Opening
from lrviz.workspace.workspace import Tool

if TYPE_CHECKING:
    from lrviz.ui.window import MainWindow

TOOL_KEYS: dict[Tool, str] = {"point": "P", "brush": "R", "move": "M", "erase": "E"}


def _data_menu(window: "MainWindow", open_file: Action) -> Menu:
    workspace = window.workspace

    def load(sample: Sample) -> None:
        workspace.load_points(Opening.of_sample(sample, workspace.settings))

    def blank(feature_count: int) -> None:
        workspace.load_points(Opening.blank(workspace.settings, feature_count))

    entries: list[Action | Menu | None] = [
        Action("blank", "Blank plane", partial(blank, 2), ("Ctrl+N",)),
        Action("blank line", "Blank line: one feature", partial(blank, 1)),
        Action("welcome", "Opening demo", lambda: workspace.load(Opening.welcome(Settings()))),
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
            Menu("&Copy to the clipboard", [*map(copy, PANELS)]),
            Action("export window", "&Window as PNG…", window.export_window),
        ],
    )


def _file_menu(window: "MainWindow") -> Menu:
    files, documents = window.files, window.documents

    def recent() -> dict[str, Callable[[], object]]:
        return {
            f"{path.name}  ({path.parent})": partial(files.open, path)
            for path in window.chooser.recent
        }

    def earlier() -> dict[str, Callable[[], object]]:
        numbered = enumerate(autosave.earlier_work(), 1)
        return {f"{n}.  {work.caption}": partial(documents.recover, work) for n, work in numbered}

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
            None,
            Action("quit", "&Quit", window.close, ("Ctrl+Q",)),
        ],
    )


def _edit_menu(window: "MainWindow") -> Menu:
    workspace, history = window.workspace, window.workspace.history

    def tool(name: Tool) -> Action:
        choose, keys = partial(workspace.choose_tool, name), (TOOL_KEYS[name],)
        title = f"{name.capitalize()} tool"
        return Action(name, title, choose, keys, checked=lambda: workspace.tool == name)

    def class_key(slot: int) -> Action:
        choose, keys = partial(workspace.choose_class, slot), (str((slot + 1) % 10),)
        title = f"Class {slot + 1}"
        return Action(
            f"class {slot}", title, choose, keys, checked=lambda: workspace.chosen_slot == slot
        )

    return Menu(
        "&Edit",
        [
            Action(
                "undo", "&Undo", workspace.undo, ("Ctrl+Z",), lambda: history.done, repeats=True
            ),
            Action(
                "redo",
                "&Redo",
                workspace.redo,
                ("Ctrl+Shift+Z", "Ctrl+Y"),
                lambda: history.undone,
                repeats=True,
            ),
            Action(
                "clear", "&Clear the points", workspace.clear, (), lambda: len(workspace.dataset)
            ),
            None,
            *map(tool, TOOL_KEYS),
            None,
            Menu("Choose a class", [*map(class_key, range(MAX_CLASSES))]),
            Action(
                "add class",
                "&Add a class",
                workspace.add_class,
                (),
                lambda: next_free_slot(workspace.dataset) is not None,
            ),
            Action(
                "rename class",
                "Re&name the class",
                lambda: window.sidebar.classes.start_renaming(),
                ("F2",),
            ),
            Action(
                "remove class",
                "Remove the class and its points",
                lambda: workspace.remove_class(workspace.chosen_slot),
                (),
                lambda: len(workspace.dataset.slots) > 2,
            ),
        ],
    )


def _train_menu(window: "MainWindow") -> Menu:
    workspace = window.workspace

    def step(name: str, title: str, keys: tuple[str, ...], direction: int, epoch: bool) -> Action:
        return Action(name, title, partial(workspace.step, direction, epoch), keys, repeats=True)

    return Menu(
        "&Train",
        [
            Action("play", "&Train or pause", workspace.toggle_play, ("Space",)),
            None,
            step("step", "One step forward", ("Right", "PgDown"), 1, False),
            step("back", "One step back", ("Left", "PgUp"), -1, False),
            step("epoch", "One epoch forward", ("Shift+Right",), 1, True),
            step("epoch back", "One epoch back", ("Shift+Left",), -1, True),
            Action("first", "Go to step 0", partial(workspace.seek, 0), ("Home",)),
            Action("last", "Go to the last step", partial(workspace.seek, MAX_STEPS), ("End",)),
            None,
            Action("reset", "&Reset: start again with these points", workspace.reset),
        ],
    )


def _compare_menu(window: "MainWindow") -> Menu:
    workspace = window.workspace

    def match(name: str) -> Action:
        title, runs = MATCHES[name].title, MATCHES[name].runs
        return Action(f"compare {name}", title, lambda: workspace.compare(runs(workspace.settings)))

    def is_comparing() -> bool:
        return bool(workspace.shown.rivals)

    return Menu(
        "&Compare",
        [
            *map(match, MATCHES),
            None,
            Action("pin", "&Keep these settings as a rival", workspace.pin_rival),
            None,
            Action(
                "beside",
                "&Side by side",
                workspace.toggle_side_by_side,
                (),
                is_comparing,
                lambda: workspace.side_by_side,
            ),
            Action("alone", "St&op comparing", partial(workspace.compare, [{}]), (), is_comparing),
        ],
    )


def _view_menu(window: "MainWindow") -> Menu:
    def theme(name: str) -> Action:
        title, choose = f"&{name.capitalize()} theme", partial(window.choose_theme, name)
        return Action(name, title, choose, checked=lambda: window.theme.name == name)

    def tab(name: str) -> Action:
        title, choose = f"{name.capitalize()} panel", partial(board.choose_tab, name)
        return Action(f"tab {name}", title, choose, checked=lambda: board.open_tab == name)

    def enlarge(name: str) -> Action:
        title, toggle = name.capitalize(), partial(board.toggle_size, name)
        return Action(f"enlarge {name}", title, toggle, checked=lambda: board.enlarged == name)

    def reading(name: str) -> Action:
        choose = partial(workspace.choose_reading, name)
        return Action(
            f"read {name}", VIEWS[name], choose, checked=lambda: workspace.reading == name
        )

    plane, board, workspace = window.data_panel, window.board, window.workspace
    return Menu(
        "&View",
        [
            Action("zoom in", "Zoom &in", plane.zoom_in, ("+", "="), repeats=True),
            Action("zoom out", "Zoom &out", plane.zoom_out, ("-",), repeats=True),
            Action("fit", "&Fit the points", plane.fit, ("F",)),
            None,
            Menu("Si&gmoid panel", [*map(reading, VIEWS)]),
            *map(tab, board.tabs),
            Menu(
                "&Enlarge",
                [
                    Action(
                        "enlarge", "The panel pointed at", board.toggle_size_under_pointer, ("Z",)
                    ),
                    None,
                    *map(enlarge, board.panels),
                ],
            ),
            None,
            Action(
                "sizes",
                "&Size points by their error",
                workspace.toggle_sizes,
                checked=lambda: workspace.sized_by_error,
            ),
            Action(
                "half",
                "&Threshold back to 0.5",
                partial(workspace.set_threshold, 0.5),
                enabled=lambda: workspace.threshold != 0.5,
            ),
            None,
            *map(theme, THEMES),
        ],
    )


def menus_of(window: "MainWindow") -> list[Menu]:
    return [
        table(window) for table in (_file_menu, _edit_menu, _train_menu, _compare_menu, _view_menu)
    ]
