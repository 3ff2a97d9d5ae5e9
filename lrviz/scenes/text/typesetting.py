"""The layout of labels and legends. A renderer supplies the text widths of its own fonts."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lrviz.scenes.drawing.primitives import Label, LegendEntry
from lrviz.scenes.drawing.spans import Span, Text, shortened
from lrviz.scenes.drawing.theme import Theme

LINE_HEIGHT = 1.35
# As a fraction of a line's height, from its top.
BASELINE = 0.5 + 0.35 / LINE_HEIGHT
# STIX looks smaller than a sans-serif face of the same nominal size.
MATH_ENLARGEMENT = 1.14
SCRIPT_SIZE = 0.7
SCRIPT_RISE = {-1: -0.2, 0: 0.0, 1: 0.42}
MIN_SHRINK = 0.85
BACKING_OPACITY = 0.88
LEGEND_ROW_HEIGHT = 21


def glyph_size(style: str, size: int, is_script: bool) -> int:
    factor = (MATH_ENLARGEMENT if style == "math" else 1) * (SCRIPT_SIZE if is_script else 1)
    return max(1, round(size * factor))


class PlacedSpan(NamedTuple):
    """A span with its size and position, in pixels from the label's anchor with y downward."""

    span: Span
    size: int
    left: float
    baseline: float


class Box(NamedTuple):
    """A rectangle in pixels, with y downward."""

    left: float
    top: float
    width: float
    height: float


class LegendPosition(NamedTuple):
    """The position of a legend entry, in pixels from the legend's top left corner."""

    symbol_centre: float
    text_left: float
    middle: float


def _is_number_or_formula(span: Span) -> bool:
    return span.style == "math" or not span.text.strip("0123456789.,−e")


@dataclass(frozen=True)
class Typesetter:
    """A text layout engine. `span_width` measures a span at a font size, in pixels."""

    span_width: Callable[[Span, int], float]

    def width(self, text: Text, size: int) -> float:
        return sum(self.span_width(span, size) for span in text)

    def fitted(self, text: Text, size: int, room: float) -> tuple[Text, int]:
        """Fit text into `room`. Words shrink a little and are then cut. Numbers only shrink."""
        width = self.width(text, size)
        if width <= max(room, 0):
            return text, size
        can_be_cut = not _is_number_or_formula(text[-1])
        can_be_cut &= self.width(text[:-1], size) * MIN_SHRINK < room - size or len(text) == 1
        minimum = round(size * MIN_SHRINK) if can_be_cut else 1
        size = max(min(size - 1, int(size * room / width) + 1), minimum)
        while size > minimum and self.width(text, size) > room:
            size -= 1
        return self.cut(text, size, room) if can_be_cut else text, size

    def cut(self, text: Text, size: int, room: float) -> Text:
        def truncated(length: int) -> Text:
            return (*text[:-1], text[-1]._replace(text=shortened(text[-1].text, length)))

        lengths = range(1, len(text[-1].text) + 1)
        fitting = bisect_right(lengths, room, key=lambda n: self.width(truncated(n), size))
        return truncated(max(fitting, 1))

    def lay_out(self, label: Label) -> tuple[list[PlacedSpan], Box]:
        """Return the positioned spans, and the box of their background."""
        lines = [self.fitted(line, label.size, label.max_width) for line in label.lines]
        line_height = LINE_HEIGHT * label.size
        width, height = max(self.width(*line) for line in lines), line_height * len(lines)
        left, top = -label.anchor[0] * width, -label.anchor[1] * height
        placed = []
        for row, (text, size) in enumerate(lines):
            x, baseline = left, top + (row + 0.5) * line_height + 0.35 * size
            for span in text:
                placed.append(PlacedSpan(span, size, x, baseline - SCRIPT_RISE[span.level] * size))
                x += self.span_width(span, size)
        pad = 0.3 * label.size
        return placed, Box(left - pad, top - pad / 2, width + 2 * pad, height + pad)

    def legend_positions(
        self, entries: Sequence[LegendEntry], width: float, theme: Theme
    ) -> list[LegendPosition]:
        """Return the position of each entry, wrapping the entries to `width`."""
        positions, left, row = [], 0.0, 0
        for entry in entries:
            indent = 0 if entry.symbol is None and entry.slot is None else theme.px(21)
            needed = indent + self.width(entry.text, theme.small_size)
            if left and left + needed > width:
                left, row = 0.0, row + 1
            middle = (row + 0.5) * theme.px(LEGEND_ROW_HEIGHT)
            positions.append(LegendPosition(left + theme.px(8), left + indent, middle))
            left += needed + theme.px(18)
        return positions

    def legend_height(self, entries: Sequence[LegendEntry], width: float, theme: Theme) -> int:
        positions = self.legend_positions(entries, width, theme)
        return round(positions[-1].middle + theme.px(LEGEND_ROW_HEIGHT) / 2) if positions else 0
