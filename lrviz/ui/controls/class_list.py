"""The classes, each with its marker, name, count and key."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QAction, QColor, QFocusEvent, QMouseEvent, QPainter, QPaintEvent, QPen

from lrviz.core.errors import MAX_CLASSES
from lrviz.interaction.actions import ActionId
from lrviz.scenes.drawing.primitives import Label
from lrviz.scenes.drawing.spans import isolated, named, prose
from lrviz.scenes.drawing.theme import mix
from lrviz.ui.render import sprites
from lrviz.ui.render.painter import pixel_ratio
from lrviz.ui.render.text import draw_label, text_width
from lrviz.ui.render.tooltips import as_tooltip
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.widgets.base import WorkspaceWidget, column, row
from lrviz.ui.widgets.buttons import Button, StateButton
from lrviz.ui.widgets.fields import Field
from lrviz.ui.widgets.labels import label

LONGEST_NAME = 60


@guarded
class ClassRow(StateButton):
    double_clicked = Signal()

    def __init__(self, slot: int) -> None:
        super().__init__("")
        self.slot, self.name, self.count, self.is_chosen = slot, "", 0, False
        self._classes: tuple[str, ...] = ()

    def show_class(self, name: str, classes: tuple[str, ...], count: int, is_chosen: bool) -> None:
        shown = name, classes, count, is_chosen
        if shown != (self.name, self._classes, self.count, self.is_chosen):
            self.name, self._classes, self.count, self.is_chosen = shown
            tip = f"Choose this class ({(self.slot + 1) % 10}). The first number counts its points"
            self.setToolTip(as_tooltip([isolated(name), tip]))
            self.setAccessibleName(name)
            self.setAccessibleDescription(f"{count:,} points")
            self.setChecked(is_chosen)
            self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, px, middle = self.theme, self.theme.px, self.height() / 2
        count, count_right = prose(f"{self.count:,}"), self.width() - px(40)
        name_room = count_right - text_width(count, theme.small_size) - px(44)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            outline = theme.accent if self.is_chosen else theme.border
            outline = theme.text if self.hasFocus() else outline
            painter.setPen(QPen(QColor(outline), 2 if self.is_chosen else 1))
            fill = mix(theme.card, theme.accent, 0.1) if self.is_chosen else theme.card
            painter.setBrush(QColor(fill))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), px(6), px(6))
            key = QRectF(self.width() - px(31), middle - px(10), px(21), px(20))
            painter.setPen(QColor(theme.border))
            painter.setBrush(QColor(theme.window))
            # A key beside a class whose name is another digit would be taken for its name.
            digit = str((self.slot + 1) % 10)
            shows_key = not (len(self.name) == 1 and self.name.isdecimal() and self.name != digit)
            if shows_key:
                painter.drawRoundedRect(key, px(4), px(4))

            marker = sprites.marker_sprite(self.slot, px(14), theme, pixel_ratio(painter))
            sprites.place(painter, [marker], np.array([[px(20), middle]]), np.zeros(1, np.intp))
            name = (named(self.name, self._classes),), (0, 0), theme.body_size, theme.text, (0, 0.5)
            draw_label(painter, Label(*name, max_width=name_room), px(36), middle)
            key_text = prose(digit if shows_key else "")
            for text, x, anchor in ((count, count_right, 1), (key_text, key.center().x(), 0.5)):
                small = Label((text,), (0, 0), theme.small_size, theme.muted, (anchor, 0.5))
                draw_label(painter, small, x, middle)


@guarded
class _NameField(Field):
    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.hide()


class ClassList(WorkspaceWidget):
    def __init__(self, controller: Controller, actions: Mapping[str, QAction]) -> None:
        super().__init__(controller)
        self.rows = [ClassRow(slot) for slot in range(MAX_CLASSES)]
        for each in self.rows:
            each.clicked.connect(partial(self._choose, each.slot))
            each.double_clicked.connect(actions[ActionId.RENAME_CLASS].trigger)
        links = [
            Button(title, "link").bound_to(actions[action])
            for action, title in (
                (ActionId.ADD_CLASS, "+ Add"),
                (ActionId.RENAME_CLASS, "Rename"),
                (ActionId.REMOVE_CLASS, "Remove"),
            )
        ]
        rows = column(*self.rows, gap=3)
        self.setLayout(column(label("Classes", "heading"), rows, row(*links, gap=0), gap=5))
        self._renamed_slot = 0
        self.name_field = _NameField(
            "Class name",
            controller,
            lambda name: self.workspace.rename_class(self._renamed_slot, name),
        )
        self.name_field.setParent(self)
        self.name_field.setMaxLength(LONGEST_NAME)
        self.name_field.hide()

    def _choose(self, slot: int, _checked: bool = False) -> None:
        self.controller.do(self.workspace.choose_class, slot)

    def start_renaming(self) -> None:
        self._renamed_slot = slot = self.workspace.chosen_slot
        self.name_field.show_text(self.workspace.dataset.slot_names[slot])
        self.name_field.setGeometry(self.rows[slot].geometry())
        self.name_field.show()
        self.name_field.start_typing()

    def redraw_key(self) -> tuple[object, ...]:
        return self.workspace.dataset, self.workspace.chosen_slot

    def draw(self) -> None:
        dataset = self.workspace.dataset
        counts = dict(zip(dataset.slots, dataset.class_counts.tolist(), strict=True))
        for each in self.rows:
            each.setVisible(each.slot in counts)
            is_chosen = each.slot == self.workspace.chosen_slot
            name, count = dataset.slot_names[each.slot], counts.get(each.slot, 0)
            each.show_class(name, dataset.classes, count, is_chosen)
