"""Everything that a menu or a key can do, as one table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from lrviz.core.errors import MAX_CLASSES, MAX_STEPS
from lrviz.io.samples import SAMPLES, Sample
from lrviz.scenes.theme import THEMES
from lrviz.training.settings import Settings
from lrviz.workspace.edits import next_free_slot
from lrviz.workspace.opening import Opening
from lrviz.workspace.workspace import Tool

if TYPE_CHECKING:
    from lrviz.ui.window import MainWindow

TOOL_KEYS: dict[Tool, str] = {"point": "P", "brush": "R", "move": "M", "erase": "E"}
PICTURE_SCALES = (1, 2, 3)


@dataclass(frozen=True)
class Action:
    """`repeats` says whether holding the key down does it again."""

    name: str
    title: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    enabled: Callable[[], object] | None = None
    checked: Callable[[], bool] | None = None
    repeats: bool = False


@dataclass(frozen=True)
class Menu:
    """An entry that is None is a separator."""

    title: str
    entries: list["Action | Menu | None"]


def _file_menu(window: "MainWindow") -> Menu:
    workspace = window.workspace

    def load(sample: Sample) -> None:
        workspace.load_points(Opening.of_sample(sample, workspace.settings))

    def size(scale: int) -> Action:
        title = f"Pictures at {scale}× screen size"
        choose = partial(setattr, window, "picture_scale", scale)
        return Action(f"{scale}x", title, choose, checked=lambda: window.picture_scale == scale)

    data: list[Action | Menu | None] = [
        Action(
            "blank",
            "Blank plane",
            lambda: workspace.load_points(Opening.blank(workspace.settings)),
            ("Ctrl+N",),
        ),
        Action("welcome", "Opening demo", lambda: workspace.load(Opening.welcome(Settings()))),
    ]
    kind = None
    for name, sample in SAMPLES.items():
        data += [None] * (type(sample) is not kind)
        data.append(Action(name, sample.title, partial(load, sample)))
        kind = type(sample)
    open_table = Action("open", "&Open…", window.files.open_table, ("Ctrl+O",))
    exports: list[Action | Menu | None] = [
        Action("export window", "Window as PNG…", window.export_window, ("Ctrl+E",)),
        *(
            Action(
                f"export {name}",
                f"{name.capitalize()} panel as PNG…",
                partial(window.export_panel, name),
            )
            for name in window.panels
        ),
        Action("export weights", "Weights as JSON…", window.files.export_weights),
        None,
        *map(size, PICTURE_SCALES),
    ]
    leave = Action("quit", "&Quit", window.close, ("Ctrl+Q",))
    return Menu(
        "&File",
        [
            open_table,
            Menu("&Data", [*data, None, open_table]),
            Menu("&Export", exports),
            None,
            leave,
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


def _view_menu(window: "MainWindow") -> Menu:
    def theme(name: str) -> Action:
        title, choose = f"&{name.capitalize()} theme", partial(window.choose_theme, name)
        return Action(name, title, choose, checked=lambda: window.theme.name == name)

    plane = window.data_panel
    return Menu(
        "&View",
        [
            Action("zoom in", "Zoom &in", plane.zoom_in, ("+", "="), repeats=True),
            Action("zoom out", "Zoom &out", plane.zoom_out, ("-",), repeats=True),
            Action("fit", "&Fit the points", plane.fit, ("F",)),
            None,
            *map(theme, THEMES),
        ],
    )


class Actions:
    """Qt's actions and menus, made from the table and kept in step with the workspace."""

    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._records: dict[str, Action] = {}
        self.by_name: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        for table in (_file_menu, _edit_menu, _train_menu, _view_menu):
            window.menuBar().addMenu(self._menu(table(window)))
        window.driver.changed.connect(self.refresh)

    def _menu(self, record: Menu) -> QMenu:
        menu = self.menus[record.title.replace("&", "")] = QMenu(record.title, self._window)
        # A menu would otherwise copy its button, which is mirrored to put the arrow last.
        menu.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        for entry in record.entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Menu):
                menu.addMenu(self._menu(entry))
            else:
                menu.addAction(self.by_name.get(entry.name) or self._action(entry))
        return menu

    def _action(self, record: Action) -> QAction:
        action = QAction(record.title, self._window)
        action.setShortcuts([QKeySequence(keys) for keys in record.keys])
        action.setAutoRepeat(record.repeats)
        action.setCheckable(record.checked is not None)
        action.triggered.connect(lambda: self._window.driver.do(record.run))
        self._records[record.name], self.by_name[record.name] = record, action
        return action

    def refresh(self) -> None:
        for name, record in self._records.items():
            if record.enabled:
                self.by_name[name].setEnabled(bool(record.enabled()))
            if record.checked:
                self.by_name[name].setChecked(record.checked())
