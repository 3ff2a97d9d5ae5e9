"""The legend of a metrics panel: a list of names and values, beside or below the plot."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lrviz.scenes.drawing.primitives import Items, Label, Markers
from lrviz.scenes.drawing.spans import bold, named, prose
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.text.typesetting import Box
from lrviz.scenes.text.widths import ems, wrapped

# In multiples of the text size.
LEGEND_WIDTH, LINE_HEIGHT, GAP = 15, 1.6, 1.4
# A plot is at most this many times as wide as it is high.
MAX_PLOT_ASPECT = 1.3
# The room that is kept for the note under the rows.
NOTE_LINES = 2


class LegendRow(NamedTuple):
    """A line of the legend. With no `value` it is a heading. `slot` adds that class's marker."""

    name: str
    value: str = ""
    slot: int | None = None


class PlotAndLegend(NamedTuple):
    plot: Box
    legend: Box
    columns: int


def plot_and_legend(
    row_count: int, width: float, height: float, theme: Theme, legend_ems: float = LEGEND_WIDTH
) -> PlotAndLegend:
    """Put the legend beside the plot or below it, whichever leaves the larger plot."""
    size, inset = theme.body_size, theme.px(8)
    legend_width, gap = min(legend_ems * size, 0.5 * width), GAP * size
    columns = 2 if row_count > 6 else 1
    legend_height = (math.ceil(row_count / columns) + NOTE_LINES - 0.5) * LINE_HEIGHT * size
    beside = min(width - legend_width - gap - inset, MAX_PLOT_ASPECT * height)
    below = min(height - legend_height, width)
    if min(beside, height) >= below:
        left, tall = (
            (width - beside - gap - legend_width) / 2,
            min(height, MAX_PLOT_ASPECT * beside),
        )
        plot = Box(left, (height - tall) / 2, beside, tall)
        return PlotAndLegend(plot, Box(left + beside + gap, 0, legend_width, height), 1)
    wide, top = min(width - inset, MAX_PLOT_ASPECT * below), (height - below - legend_height) / 2
    legend_width = min(width - 2 * inset, max(0.85 * wide, columns * legend_ems * size))
    legend = Box((width - legend_width) / 2, top + below, legend_width, legend_height)
    return PlotAndLegend(Box((width - wide) / 2, top, wide, below), legend, columns)


def _note_lines(note: str, room: float) -> list[str]:
    """Break the note at its semicolons if it is too long for one line."""
    lines: list[str] = []
    for phrase in note.split("; ") if note else ():
        if lines and ems(f"{lines[-1]}; {phrase}") <= room:
            lines[-1] += f"; {phrase}"
        else:
            lines += wrapped(phrase, room)
    return lines


def legend_items(
    rows: Sequence[LegendRow], note: str, box: Box, columns: int, theme: Theme
) -> Items:
    """Return the rows and a note under them, centred in the height of the box."""
    row_count = math.ceil(len(rows) / columns)
    lines = _note_lines(note, box.width / theme.small_size)
    pitch = min(LINE_HEIGHT * theme.body_size, box.height / (row_count + len(lines)))
    size = max(1, min(theme.body_size, int(pitch / 1.15)))
    top = box.top + (box.height - pitch * (row_count + len(lines))) / 2
    column_width = (box.width - (columns - 1) * GAP * size) / columns
    pair_width = size * max(
        ems(name) + 1.15 * ems(value) + (1 if slot is None else 2.4) for name, value, slot in rows
    )
    classes = tuple(row.name for row in rows if row.slot is not None)
    items: Items = {}
    for index, (name, value, slot) in enumerate(rows):
        column, row = divmod(index, row_count)
        left, y = box.left + column * (column_width + GAP * size), top + (row + 0.5) * pitch
        right, key = left + column_width, name.partition(" = ")[0] if slot is None else f"{slot}"
        if columns > 1:  # A value must be nearer to its own name than to the next column.
            spare = max(column_width - pair_width, 0) / 2
            left, right = left + spare, right - spare
        if slot is not None:
            marker = np.array([[left + size / 2, y]])
            items[f"{key} marker"] = Markers(marker, np.array([slot]), 0.8 * size)
            left += 1.4 * size
        room = right - left - (1.15 * ems(value) + 0.4) * size * bool(value)
        colour = theme.text if value else theme.muted
        title = prose(name) if slot is None else named(name, classes)
        items[f"{key} name"] = Label((title,), (left, y), size, colour, (0, 0.5), max_width=room)
        if value:
            items[key] = Label((bold(value),), (right, y), size, theme.text, (1, 0.5))
    if lines:
        at, size = (box.left, top + (row_count + 0.15) * pitch), min(size, theme.small_size)
        text = tuple(map(prose, lines))
        items["about"] = Label(text, at, size, theme.muted, (0, 0), max_width=box.width)
    return items
