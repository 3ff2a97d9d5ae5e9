"""The records from which a front end builds menus and buttons."""

from collections.abc import Callable
from dataclasses import dataclass

from lrviz.interaction.action_ids import MenuId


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

    `listing` builds the entries each time the menu opens, and `chosen` returns the title of the
    one to tick. `keys` summarises the shortcuts of all the entries for the Keys dialog.
    """

    title: str
    entries: list["Action | Menu | None"]
    listing: Callable[[], dict[str, Callable[[], object]]] | None = None
    keys: str = ""
    chosen: Callable[[], str] | None = None
    id: MenuId | None = None


Entries = list[Action | Menu | None]


def choice(title: str, run: Callable[[], object], is_chosen: bool) -> Action:
    """Return an entry for a menu that is built each time it opens."""
    return Action(title, title, run, checked=lambda: is_chosen)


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
