"""A drop-down list in which several values can be ticked."""

from collections.abc import Collection, Mapping
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QMenu, QSizePolicy

from lrviz.scenes.text.abbreviations import short_name
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.widgets.buttons import escape_ampersands


@guarded
class CheckMenu(QComboBox):
    """A box that names the ticked values, and opens a menu of them all.

    `picked` gives the value that the user has just ticked or cleared.
    """

    picked = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.addItem("")
        self.menu = QMenu(self)
        self.menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        self.menu.aboutToHide.connect(self.hidePopup)
        self.menu.triggered.connect(lambda action: self.picked.emit(action.data()))

    def ticked(self) -> list[Any]:
        return [action.data() for action in self.menu.actions() if action.isChecked()]

    def show_values(self, titles: Mapping[Any, str], ticked: Collection[Any], if_none: str) -> None:
        actions = self.menu.actions()
        for action in actions[len(titles) :]:
            self.menu.removeAction(action)
            action.deleteLater()
        actions += [self.menu.addAction("") for _ in range(len(titles) - len(actions))]
        among = tuple(titles.values())
        for action, (value, title) in zip(actions, titles.items(), strict=False):
            action.setText(escape_ampersands(short_name(title, among, 60)))
            action.setData(value)
            action.setCheckable(True)
            action.setChecked(value in ticked)
        self.setItemText(0, ", ".join(titles[each] for each in titles if each in ticked) or if_none)
        self.setEnabled(bool(titles))

    def showPopup(self) -> None:
        self.menu.setMinimumWidth(self.width())
        self.menu.popup(self.mapToGlobal(self.rect().bottomLeft()))
