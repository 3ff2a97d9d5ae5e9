"""The Help menu."""

from PySide6.QtWidgets import QMainWindow

from lrviz.ui.actions.registry import Action, Menu
from lrviz.ui.dialogs.keys import KeysDialog
from lrviz.ui.services.error_reporting import ErrorReporter


def help_menu(parent: QMainWindow, errors: ErrorReporter) -> Menu:
    keys = Action("keys", "&Keys", lambda: KeysDialog(parent).open(), ("?", "F1"))
    title = "&Copy the details of the last error"
    details = Action("details", title, errors.copy_details, enabled=lambda: errors.details)
    return Menu("&Help", [keys, details])
