"""The Help menu."""

from functools import partial

from PySide6.QtWidgets import QMainWindow

from lrviz.interaction.actions import Action, Menu
from lrviz.ui.dialogs.keys import KeysDialog
from lrviz.ui.dialogs.manual import open_manual
from lrviz.ui.services.error_reporting import ErrorReporter


def help_menu(parent: QMainWindow, errors: ErrorReporter) -> Menu:
    keys = Action("keys", "&Keys", lambda: KeysDialog(parent).open(), ("?", "F1"))
    title = "&Copy the details of the last error"
    details = Action("details", title, errors.copy_details, enabled=lambda: errors.details)
    manual = Action("manual", "&Manual", partial(open_manual, parent, "window"), ("Shift+F1",))
    glossary = Action("glossary", "&Glossary", partial(open_manual, parent, "glossary"))
    return Menu("&Help", [manual, glossary, keys, None, details])
