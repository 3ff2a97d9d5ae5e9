"""Menus that are built each time they open."""

from PySide6.QtWidgets import QMenu

from lrviz.interaction.actions import Entries, Menu
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.buttons import escape_ampersands


def fill_menu(menu: QMenu, entries: Entries, controller: Controller) -> None:
    """Replace the content of a menu whose titles may come from the data."""
    for submenu in menu.findChildren(QMenu):
        submenu.deleteLater()
    menu.clear()
    for entry in entries:
        if entry is None:
            menu.addSeparator()
        elif isinstance(entry, Menu):
            fill_menu(menu.addMenu(escape_ampersands(entry.title)), entry.entries, controller)
        else:
            action = menu.addAction(escape_ampersands(entry.title))
            action.triggered.connect(lambda _=False, run=entry.run: controller.do(run))
            if entry.checked:
                action.setCheckable(True)
                action.setChecked(entry.checked())
