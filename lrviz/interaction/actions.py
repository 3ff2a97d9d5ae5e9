"""The records from which a front end builds menus and buttons."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum


class ActionId(StrEnum):
    """An action that a button or a key outside the menus also triggers. Others have plain names."""

    PLAY = "play"
    STEP = "step"
    BACK = "back"
    RESET = "reset"
    REMEDY = "remedy"
    UNDO = "undo"
    REDO = "redo"
    CLEAR = "clear"
    ADD_CLASS = "add class"
    RENAME_CLASS = "rename class"
    REMOVE_CLASS = "remove class"
    LOAD_WEIGHTS = "weights in"
    ZOOM_OUT = "zoom out"
    PRESENT = "present"
    STOP_PRESENTING = "stop presenting"
    PEN = "pen"
    ERASER = "eraser"
    NEXT_PAGE = "next page"
    PREVIOUS_PAGE = "previous page"
    RESTORE_PAGE = "page again"
    LEAVE_LESSON = "leave lesson"


class MenuId(StrEnum):
    """A menu that a button also opens."""

    DATA = "data"
    EXPORT = "export"
    SIGMOID_MODE = "sigmoid mode"


def class_action(slot: int) -> str:
    return f"class {slot}"


@dataclass(frozen=True)
class Action:
    """A command in a menu.

    `repeats` says whether holding the key down does it again. `clicker_keys` replace `keys` while
    a lesson is presented, because many clickers send the arrow keys.
    """

    name: str
    title: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    enabled: Callable[[], object] | None = None
    checked: Callable[[], bool] | None = None
    repeats: bool = False
    clicker_keys: tuple[str, ...] = ()


@dataclass(frozen=True)
class Menu:
    """A menu of actions and submenus. An entry that is None is a separator.

    `listing` builds the entries each time the menu opens. `keys` summarises the shortcuts of all
    the entries for the Keys dialog.
    """

    title: str
    entries: list["Action | Menu | None"]
    listing: Callable[[], Iterable[Action]] | None = None
    keys: str = ""
    id: MenuId | None = None


Entries = list[Action | Menu | None]


def choice(title: str, run: Callable[[], object], is_chosen: bool | None = None) -> Action:
    """Return an entry for a menu that is built each time it opens."""
    return Action(title, title, run, checked=None if is_chosen is None else lambda: is_chosen)


@dataclass(frozen=True)
class PanelButton:
    """A button of a panel. It runs a command, or opens a menu of the `entries`."""

    title: str
    tip: str
    run: Callable[[], object] | None = None
    entries: Callable[[], Entries] | None = None
    checked: Callable[[], bool] | None = None
    enabled: Callable[[], object] = lambda: True
    visible: Callable[[], object] = lambda: True
