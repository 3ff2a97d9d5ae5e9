"""The layout of labels and legends. A renderer supplies the text widths of its own fonts."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from lrviz.scenes.drawing.primitives import Label, LegendEntry
from lrviz.scenes.drawing.spans import Span, Text, is_right_to_left
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.text.abbreviations import abbreviated

LINE_HEIGHT = 1.35
# As a fraction of a line's height, from its top.
BASELINE = 0.5 + 0.35 / LINE_HEIGHT
# STIX looks smaller than a sans-serif face of the same nominal size.
MATH_ENLARGEMENT = 1.14
SCRIPT_SIZE = 0.7
SCRIPT_RISE = {-1: -0.2, 0: 0.0, 1: 0.42}
MIN_SHRINK = 0.85
# Names are cut to this length before the words after them are.
SHORTEST_NAME = 8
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


def _joined(text: Text) -> list[Span]:
    """Join names to the words around them, unless they have a direction of their own.

    A renderer spaces one piece of text more evenly than several.
    """
    spans = [*text[:1]]
    for before, span in pairwise(text):
        is_alike = (before.style, before.level) == (span.style, span.level)
        if is_alike and not (is_right_to_left(before.text) or is_right_to_left(span.text)):
            spans[-1] = Span(spans[-1].text + span.text, span.style, span.level)
        else:
            spans.append(span)
    return spans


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
        size_for_cutting = max(round(size * MIN_SHRINK), 1)
        if self.width(text, size_for_cutting) > room:
            text = self.cut(text, size_for_cutting, room)
            size, width = size_for_cutting, self.width(text, size_for_cutting)
        size = max(min(size, int(size * room / max(width, 1)) + 1), 1)
        while size > 1 and self.width(text, size) > room:
            size -= 1
        return text, size

    def cut(self, text: Text, size: int, room: float) -> Text:
        """Shorten the names, and then any words at the end. The result may still be too wide."""
        if names := [index for index, span in enumerate(text) if span.among]:
            shortest = 1 if names == [len(text) - 1] else SHORTEST_NAME
            text = self._cut_spans(text, names, shortest, size, room)
        last = text[-1]
        if len(text) == 1 and last.is_name:
            return text  # What is left of it may be all that tells it from another name.
        has_room = len(text) == 1 or self.width(text[:-1], size) < room - size
        if has_room and not (last.among or _is_number_or_formula(last)):
            text = self._cut_spans(text, [len(text) - 1], 1, size, room)
        return text

    def _cut_spans(
        self, text: Text, indices: list[int], shortest: int, size: int, room: float
    ) -> Text:
        """Cut those spans to the greatest length at which the text fits."""

        def with_length(length: int) -> Text:
            return tuple(
                span._replace(text=abbreviated(span.text, span.among, length))
                if index in indices
                else span
                for index, span in enumerate(text)
            )

        lengths = range(shortest, max(len(text[index].text) for index in indices) + 1)
        fitting = bisect_right(lengths, room, key=lambda n: self.width(with_length(n), size))
        return with_length(shortest + max(fitting - 1, 0))

    def lay_out(self, label: Label) -> tuple[list[PlacedSpan], Box]:
        """Return the positioned spans, and the box of their background."""
        lines = [self.fitted(line, label.size, label.max_width) for line in label.lines]
        line_height = LINE_HEIGHT * label.size
        width, height = max(self.width(*line) for line in lines), line_height * len(lines)
        left, top = -label.anchor[0] * width, -label.anchor[1] * height
        placed = []
        for row, (text, size) in enumerate(lines):
            x, baseline = left, top + (row + 0.5) * line_height + 0.35 * size
            for span in _joined(text) if len(text) > 1 else text:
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
