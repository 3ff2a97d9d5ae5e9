"""Everything that a menu or a key can do, as one table for each menu."""

from typing import TYPE_CHECKING

from lrviz.ui.actions.edit import edit_menu
from lrviz.ui.actions.file import file_menu
from lrviz.ui.actions.lessons import lessons_menu
from lrviz.ui.actions.model import model_menu
from lrviz.ui.actions.registry import Action, Menu
from lrviz.ui.actions.train import compare_menu, train_menu
from lrviz.ui.actions.view import view_menu
from lrviz.ui.dialogs.keys import KeysDialog

if TYPE_CHECKING:
    from lrviz.ui.window import MainWindow


def _help_menu(window: "MainWindow") -> Menu:
    error_reporter = window.error_reporter
    keys = Action("keys", "&Keys", lambda: KeysDialog(window).open(), ("?", "F1"))
    title = "&Copy the details of the last error"
    return Menu(
        "&Help",
        [
            keys,
            Action(
                "details", title, error_reporter.copy_details, (), lambda: error_reporter.details
            ),
        ],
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
