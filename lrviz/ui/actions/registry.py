"""Builds Qt's actions and menus from their records."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from lrviz.core.notation import in_words
from lrviz.interaction.actions import Action, Menu, MenuId
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.menus import fill_menu


class Actions:
    """The QActions and QMenus built from the Menu records, kept in sync with the workspace."""

    def __init__(
        self,
        window: QMainWindow,
        controller: Controller,
        menus: list[Menu],
        is_presenting_lesson: Callable[[], bool],
    ) -> None:
        self._window, self._controller = window, controller
        self._is_presenting_lesson, self._has_clicker_keys = is_presenting_lesson, False
        self._records: dict[str, Action] = {}
        self.by_name: dict[str, QAction] = {}
        self.menus: dict[MenuId, QMenu] = {}
        self._frames = 0
        for record in menus:
            window.menuBar().addMenu(self._menu(record))
        controller.changed.connect(self.refresh)
        controller.locale_listeners.append(self._reword)

    def _reword(self) -> None:
        for name, record in self._records.items():
            self.by_name[name].setText(in_words(record.title))

    def _menu(self, record: Menu) -> QMenu:
        menu = QMenu(record.title, self._window)
        if record.id:
            self.menus[record.id] = menu
        # A menu would otherwise copy its button, which is mirrored to put the arrow last.
        menu.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        menu.setToolTip(record.keys)
        for entry in record.entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Menu):
                menu.addMenu(self._menu(entry))
            else:
                menu.addAction(self._action(entry))
        if record.listing:
            menu.aboutToShow.connect(partial(self._fill_listing, menu, record.listing))
        return menu

    def _fill_listing(self, menu: QMenu, listing: Callable[[], Iterable[Action]]) -> None:
        fill_menu(menu, [*listing()], self._controller)
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def _action(self, record: Action) -> QAction:
        if record.name in self._records:
            # The same action may appear in two menus.
            if self._records[record.name] is not record:
                raise ValueError(f"Two actions are called {record.name!r}.")
            return self.by_name[record.name]
        action = QAction(record.title, self._window)
        action.setShortcuts([QKeySequence(keys) for keys in record.keys])
        action.setAutoRepeat(record.repeats)
        action.setCheckable(record.checked is not None)
        action.triggered.connect(lambda: self._run(record))
        self._window.addAction(action)  # Its shortcuts then work while the menu bar is hidden.
        self._records[record.name], self.by_name[record.name] = record, action
        return action

    def _run(self, record: Action) -> None:
        # A key press can arrive before the frame that would have disabled the action.
        if record.enabled is None or record.enabled():
            self._controller.do(record.run)
            self._assign_keys()

    def _assign_keys(self) -> None:
        if self._has_clicker_keys == self._is_presenting_lesson():
            return
        self._has_clicker_keys = not self._has_clicker_keys
        for name, record in self._records.items():
            if record.clicker_keys:
                keys = record.clicker_keys if self._has_clicker_keys else record.keys
                self.by_name[name].setShortcuts([QKeySequence(each) for each in keys])

    def refresh(self) -> None:
        self._assign_keys()
        self._frames += 1
        is_animating = self._controller.is_streaming and not self._controller.is_interacting
        if is_animating and self._frames % 4 != 0:
            return
        for name, record in self._records.items():
            # Setting either is slow even when it changes nothing.
            action = self.by_name[name]
            if record.enabled and (is_enabled := bool(record.enabled())) != action.isEnabled():
                action.setEnabled(is_enabled)
            if record.checked and (is_checked := record.checked()) != action.isChecked():
                action.setChecked(is_checked)
