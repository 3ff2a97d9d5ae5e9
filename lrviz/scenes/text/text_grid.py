"""Rows of text and columns of numbers, for the panels that are tables."""

from collections.abc import Sequence

import numpy as np

from lrviz.core.locale import _
from lrviz.scenes.drawing.pixels import pixel_view
from lrviz.scenes.drawing.primitives import Items, Label, Lines, Scene, Stroke
from lrviz.scenes.drawing.spans import Text, prose
from lrviz.scenes.drawing.theme import Colour, Theme
from lrviz.scenes.text.widths import wrapped

# In multiples of the text size.
LONGEST_LINE = 34


class TextGrid:
    """A builder for a Scene made of rows of text.

    Positions are in pixels from the top left corner. The text is as large as `rows` rows allow.
    """

    def __init__(self, rows: float, width: float, height: float, theme: Theme) -> None:
        inset = theme.px(9)
        self._view = pixel_view(width, height, inset)
        self.theme, self.width = theme, width - 2 * inset
        self.row_height = min(theme.px(32), height / rows)
        self.size = max(1, min(theme.px(17), int(self.row_height * 0.74), int(self.width / 25)))
        self.items: Items = {}

    def write(
        self,
        key: str,
        text: Text,
        row: float,
        span: tuple[float, float] = (0, 1),
        align: float = 0,
        colour: Colour | None = None,
    ) -> None:
        """Write text within `span`, in fractions of the width. `align` is 0 (left) to 1 (right)."""
        left, room = span[0] * self.width, (span[1] - span[0]) * self.width
        at = left + align * room, (row + 0.5) * self.row_height
        if align == 1:
            room -= 0.3 * self.size  # Keeps neighbouring numbers apart.
        colour = colour or self.theme.text
        self.items[key] = Label((text,), at, self.size, colour, (align, 0.5), max_width=room)

    def write_row(
        self,
        key: str,
        cells: Sequence[Text],
        row: float,
        first: float,
        colour: Colour | None = None,
    ) -> None:
        """Write a name in the `first` fraction of the width, and the rest in equal columns."""
        edges = np.linspace(first, 1, len(cells)).tolist()
        for index, cell in enumerate(cells):
            span = (edges[index - 1], edges[index]) if index else (0, first)
            if cell:
                self.write(f"{key} {index}", cell, row, span, min(index, 1), colour)

    def rule(self, row: float) -> None:
        ends = np.array([[(0, row * self.row_height), (self.width, row * self.row_height)]])
        self.items[f"rule {row}"] = Lines(ends, Stroke(self.theme.border, self.theme.hairline))

    def scene(self) -> Scene:
        return Scene(self._view, self.items)


def message_scene(sentence: str, width: float, height: float, theme: Theme) -> Scene:
    """Return a scene that only says why there is no picture."""
    size = theme.px(17)
    lines = wrapped(sentence, min(width / size - 1, LONGEST_LINE))
    message = Label(tuple(map(prose, lines)), (width / 2, height / 2), size, theme.muted)
    return Scene(pixel_view(width, height), {"hint": message}, why_empty=sentence)


def waiting_scene(width: float, height: float, theme: Theme) -> Scene:
    sentence = _("This panel appears once two classes have points.")
    return message_scene(sentence, width, height, theme)
