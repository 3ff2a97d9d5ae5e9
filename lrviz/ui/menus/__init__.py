"""Everything that a menu or a key can do, as one table for each menu."""

from typing import TYPE_CHECKING

from lrviz.ui.actions import Action, Menu
from lrviz.ui.dialogs.keys import KeysDialog
from lrviz.ui.menus.edit import edit_menu
from lrviz.ui.menus.file import file_menu
from lrviz.ui.menus.lessons import lessons_menu
from lrviz.ui.menus.model import model_menu
from lrviz.ui.menus.train import compare_menu, train_menu
from lrviz.ui.menus.view import view_menu

if TYPE_CHECKING:
    from lrviz.ui.window import MainWindow


def _help_menu(window: "MainWindow") -> Menu:
    mishaps = window.mishaps
    keys = Action("keys", "&Keys", lambda: KeysDialog(window).open(), ("?", "F1"))
    title = "&Copy the details of the last error"
    return Menu(
        "&Help", [keys, Action("details", title, mishaps.copy_details, (), lambda: mishaps.details)]
    )


MENUS = (
    file_menu,
    edit_menu,
    model_menu,
    train_menu,
    compare_menu,
    lessons_menu,
    view_menu,
    _help_menu,
)


def menus_of(window: "MainWindow") -> list[Menu]:
    return [table(window) for table in MENUS]
