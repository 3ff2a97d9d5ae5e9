"""The Edit menu: points, classes and undo."""

from collections.abc import Callable
from functools import partial

from lrviz.core.errors import MAX_CLASSES
from lrviz.interaction.actions import Action, ActionId, Entries, Menu, class_action
from lrviz.workspace import crosshair
from lrviz.workspace.edits import next_free_slot
from lrviz.workspace.guidance import TOOL_TITLES
from lrviz.workspace.input_state import Tool
from lrviz.workspace.workspace import Workspace

TOOL_KEYS: dict[Tool, str] = {"point": "P", "brush": "R", "move": "M", "erase": "E", "read": "I"}
DIRECTIONS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1)}


def _point_entries(workspace: Workspace) -> Entries:
    def arrows(name: str, title: str, modifiers: str, move: Callable[..., None]) -> Menu:
        entries: Entries = [
            Action(
                f"{name} {direction}",
                direction,
                partial(move, workspace, *step),
                (modifiers + direction,),
                repeats=True,
            )
            for direction, step in DIRECTIONS.items()
        ]
        return Menu(title, entries, keys=f"{modifiers}arrows")

    def select(name: str, keys: str, direction: int) -> Action:
        run = partial(crosshair.select_next, workspace, direction)
        title = f"Select the {name} point"
        return Action(
            f"{name} point", title, run, (keys,), lambda: len(workspace.dataset), repeats=True
        )

    return [
        arrows("crosshair", "Move the crosshair", "Ctrl+", crosshair.move),
        Action(
            "add point", "Add a point there", partial(crosshair.add_point, workspace), ("A", "Ins")
        ),
        select("next", "N", 1),
        select("previous", "Shift+N", -1),
        arrows("nudge", "Move the point", "Ctrl+Shift+", crosshair.move_point),
        Action(
            "change class",
            "Change the point's class (or Shift+click it)",
            partial(crosshair.change_class, workspace),
            ("Y",),
        ),
        Action(
            "erase point",
            "Erase the point",
            partial(crosshair.erase_point, workspace),
            ("Del", "Backspace"),
        ),
        Action("deselect", "Select none", partial(workspace.select, None)),
    ]


def edit_menu(workspace: Workspace, rename_class: Callable[[], None]) -> Menu:
    history = workspace.undo_stack

    def tool(name: Tool) -> Action:
        choose, keys = partial(workspace.choose_tool, name), (TOOL_KEYS[name],)
        title = f"{TOOL_TITLES[name]} tool"
        enabled = (lambda: workspace.dataset.is_measured) if name == "read" else None
        return Action(name, title, choose, keys, enabled, lambda: workspace.tool == name)

    def class_key(slot: int) -> Action:
        choose, keys = partial(workspace.choose_class, slot), (str((slot + 1) % 10),)
        title = f"Class {slot + 1}"
        return Action(
            class_action(slot), title, choose, keys, checked=lambda: workspace.chosen_slot == slot
        )

    return Menu(
        "&Edit",
        [
            Action(
                ActionId.UNDO,
                "&Undo",
                workspace.undo,
                ("Ctrl+Z",),
                lambda: history.done,
                repeats=True,
            ),
            Action(
                ActionId.REDO,
                "&Redo",
                workspace.redo,
                ("Ctrl+Shift+Z", "Ctrl+Y"),
                lambda: history.undone,
                repeats=True,
            ),
            Action(
                ActionId.CLEAR,
                "&Clear the points",
                workspace.clear,
                (),
                lambda: len(workspace.dataset),
            ),
            None,
            *map(tool, TOOL_KEYS),
            None,
            *_point_entries(workspace),
            None,
            Menu("Choose a class", [*map(class_key, range(MAX_CLASSES))], keys="1 … 9, 0"),
            Action(
                ActionId.ADD_CLASS,
                "&Add a class",
                workspace.add_class,
                (),
                lambda: next_free_slot(workspace.dataset) is not None,
            ),
            Action(ActionId.RENAME_CLASS, "Re&name the class", rename_class, ("F2",)),
            Action(
                ActionId.REMOVE_CLASS,
                "Remove the class and its points",
                lambda: workspace.remove_class(workspace.chosen_slot),
                (),
                lambda: len(workspace.dataset.slots) > 2,
            ),
        ],
    )
