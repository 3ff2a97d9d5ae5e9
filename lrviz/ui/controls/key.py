"""The key above a plot."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from lrviz.scenes.primitives import KeyEntry, Label
from lrviz.scenes.theme import Theme
from lrviz.ui.overrides import guarded
from lrviz.ui.render import sprites
from lrviz.ui.render.painter import pixel_ratio
from lrviz.ui.render.text import TYPESETTER, draw_label
from lrviz.ui.view import Themed


def _sprite(entry: KeyEntry, theme: Theme, ratio: float) -> QImage | None:
    if entry.slot is not None:
        return sprites.marker_sprite(entry.slot, theme.px(13), theme, ratio)
    return sprites.circle_sprite(theme.px(12), entry.symbol, False, ratio) if entry.symbol else None


def _draw(painter: QPainter, entries: Sequence[KeyEntry], width: float, theme: Theme) -> None:
    places = TYPESETTER.key_places(entries, width, theme)
    for entry, (centre, left, middle) in zip(entries, places, strict=True):
        if entry.symbol and entry.is_line:
            reach, (colour, thickness) = theme.px(8), (entry.symbol.colour, entry.symbol.width)
            painter.fillRect(
                QRectF(centre - reach, middle - thickness / 2, 2 * reach, thickness), QColor(colour)
            )
        elif sprite := _sprite(entry, theme, pixel_ratio(painter)):
            sprites.place(painter, [sprite], np.array([[centre, middle]]), np.zeros(1, np.intp))
        label = Label(
            (entry.text,), (0, 0), theme.small_size, theme.muted, (0, 0.5), max_width=width - left
        )
        draw_label(painter, label, left, middle)


@guarded
class Key(QWidget, Themed):
    """Says what the marks in a plot mean. Some rows are always kept, so the plot holds still."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[KeyEntry] = ()
        self.fewest_rows = 1
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_entries(self, entries: Sequence[KeyEntry]) -> None:
        if entries != self.entries:
            self.entries = entries
            self.update()
        one_row, needed = (
            TYPESETTER.key_height(each, self.width(), self.theme)
            for each in ([KeyEntry(())], entries)
        )
        self.setFixedHeight(max(self.fewest_rows * one_row, needed))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_entries(self.entries)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.theme.card))
            _draw(painter, self.entries, self.width(), self.theme)
