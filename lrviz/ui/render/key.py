"""Draws a plot's key."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from lrviz.scenes.primitives import KeyEntry, Label
from lrviz.scenes.theme import Theme
from lrviz.ui.render import sprites
from lrviz.ui.render.painter import pixel_ratio
from lrviz.ui.render.text import TYPESETTER, draw_label


def _sprite(entry: KeyEntry, theme: Theme, ratio: float) -> QImage | None:
    if entry.slot is not None:
        return sprites.marker_sprite(entry.slot, theme.px(13), theme, ratio)
    return sprites.circle_sprite(theme.px(12), entry.symbol, False, ratio) if entry.symbol else None


def draw_key(painter: QPainter, entries: Sequence[KeyEntry], width: float, theme: Theme) -> None:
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
