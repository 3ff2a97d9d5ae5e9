"""The legend above a plot."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from lrviz.scenes.drawing.primitives import Label, LegendEntry
from lrviz.scenes.drawing.spans import Text
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.text.glossary import meanings
from lrviz.ui.render import sprites
from lrviz.ui.render.painter import pixel_ratio
from lrviz.ui.render.plot import Plot
from lrviz.ui.render.text import TYPESETTER, draw_label
from lrviz.ui.render.tooltips import show_tooltip, tooltip_request
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.widgets.base import Themed


def _sprite(entry: LegendEntry, theme: Theme, ratio: float) -> QImage | None:
    if entry.slot is not None:
        return sprites.marker_sprite(entry.slot, theme.px(13), theme, ratio)
    return sprites.circle_sprite(theme.px(12), entry.symbol, False, ratio) if entry.symbol else None


def _draw(painter: QPainter, entries: Sequence[LegendEntry], width: float, theme: Theme) -> None:
    places = TYPESETTER.legend_positions(entries, width, theme)
    for entry, (centre, left, middle) in zip(entries, places, strict=True):
        if entry.symbol and entry.is_line:
            half_length, thickness = theme.px(8), entry.symbol.width
            for start, length in ((-1, 0.75), (0.25, 0.75)) if entry.symbol.dashed else ((-1, 2),):
                corner = centre + start * half_length, middle - thickness / 2
                line = QRectF(*corner, length * half_length, thickness)
                painter.fillRect(line, QColor(entry.symbol.colour))
        elif sprite := _sprite(entry, theme, pixel_ratio(painter)):
            sprites.place(painter, [sprite], np.array([[centre, middle]]), np.zeros(1, np.intp))
        label = Label(
            (entry.text,), (0, 0), theme.small_size, theme.muted, (0, 0.5), max_width=width - left
        )
        draw_label(painter, label, left, middle)


@guarded
class LegendWidget(QWidget, Themed):
    """A plot's legend. It reserves `min_rows` rows, so that the plot does not move.

    Any rows after `max_rows` lie over the top of the plot.
    """

    def __init__(self, plot: Plot | None) -> None:
        super().__init__()
        self.entries: Sequence[LegendEntry] = ()
        self.readout: tuple[Text, ...] = ()
        self.min_rows = 1
        self.max_rows: int | None = None
        self._all: Sequence[LegendEntry] = ()
        self._plot = plot
        self.overflow = LegendWidget(None) if plot else None
        if self.overflow:
            self.overflow.setParent(plot)
            self.overflow.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            self.overflow.hide()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_entries(self, entries: Sequence[LegendEntry], readout: tuple[Text, ...] = ()) -> None:
        """A `readout` is shown in place of the entries, which still decide the height."""
        theme, self._all = self.theme, entries
        one_row = TYPESETTER.legend_height([LegendEntry(())], self.width(), theme)
        places = TYPESETTER.legend_positions(entries, self.width(), theme)
        # A picture with no axes may have its own titles at the top.
        has_axes = self._plot and self._plot.shown and self._plot.shown.axes
        rows = self.max_rows if self.max_rows and has_axes else len(entries)
        count = sum(place.middle < rows * one_row for place in places)
        self._show_overflow(entries[count:])
        if (entries[:count], readout) != (self.entries, self.readout):
            self.entries, self.readout = entries[:count], readout
            self.update()
        needed = TYPESETTER.legend_height(self.entries, self.width(), theme)
        self.setFixedHeight(max(min(self.min_rows, self.max_rows or 2) * one_row, needed))

    def _show_overflow(self, entries: Sequence[LegendEntry]) -> None:
        if not (self._plot and self.overflow) or not (entries or self.overflow.isVisible()):
            return
        self.overflow.setVisible(bool(entries))
        area, theme = self._plot.area.toRect(), self.theme
        places = TYPESETTER.legend_positions(entries, area.width() - 2, theme)
        ends = (
            place.text_left + TYPESETTER.width(entry.text, theme.small_size)
            for entry, place in zip(entries, places, strict=True)
        )
        width = min(round(max(ends, default=0)) + theme.px(6), area.width() - 2)
        self.overflow.theme = theme
        self.overflow.setGeometry(area.left() + 1, area.top() + 1, width, self.overflow.height())
        self.overflow.show_entries(entries)

    def event(self, event: QEvent) -> bool:
        if request := tooltip_request(event):
            return show_tooltip(
                self, request, meanings(sum((each.text for each in self.entries), ()))
            )
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_entries(self._all, self.readout)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.theme.card))
            if self.readout:
                theme = replace(self.theme, muted=self.theme.text)
                _draw(painter, [*map(LegendEntry, self.readout)], self.width(), theme)
            else:
                _draw(painter, self.entries, self.width(), self.theme)
