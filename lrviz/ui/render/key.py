"""Lays out and draws a plot's key, wrapping it to the width there is."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QPainter

from lrviz.scenes.primitives import KeyEntry, Label, Stroke
from lrviz.scenes.theme import Theme
from lrviz.ui.render import sprites
from lrviz.ui.render.painter import pixel_ratio
from lrviz.ui.render.text import draw_label, text_width

ROW_HEIGHT = 21


def _indent(entry: KeyEntry, theme: Theme) -> int:
    return 0 if entry.symbol is None else theme.px(21)


def _places(entries: Sequence[KeyEntry], width: float, theme: Theme) -> list[tuple[float, int]]:
    """Each entry's left edge and row."""
    places, left, row = [], 0.0, 0
    for entry in entries:
        needed = _indent(entry, theme) + text_width(entry.text, theme.small_size)
        if left and left + needed > width:
            left, row = 0.0, row + 1
        places.append((left, row))
        left += needed + theme.px(18)
    return places


def key_height(entries: Sequence[KeyEntry], width: float, theme: Theme) -> int:
    return (_places(entries, width, theme)[-1][1] + 1) * theme.px(ROW_HEIGHT) if entries else 0


def draw_key(painter: QPainter, entries: Sequence[KeyEntry], width: float, theme: Theme) -> None:
    for entry, (left, row) in zip(entries, _places(entries, width, theme), strict=True):
        middle, indent = (row + 0.5) * theme.px(ROW_HEIGHT), _indent(entry, theme)
        if entry.symbol is not None:
            size, ratio = theme.px(12), pixel_ratio(painter)
            if isinstance(entry.symbol, Stroke):
                sprite = sprites.circle_sprite(size, entry.symbol, False, ratio)
            else:
                sprite = sprites.marker_sprite(entry.symbol, size, theme, ratio)
            centre = np.array([[left + theme.px(8), middle]])
            sprites.place(painter, [sprite], centre, np.zeros(1, np.intp))
        label = Label(
            (entry.text,), (0, 0), theme.small_size, theme.muted, (0, 0.5), max_width=width - indent
        )
        draw_label(painter, label, left + indent, middle)
