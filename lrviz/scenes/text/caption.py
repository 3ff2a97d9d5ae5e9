"""The layout of a lesson page's text: wrapped sentences and a question, beside its formulas."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np

from lrviz.core.locale import _
from lrviz.scenes.drawing.pixels import pixel_view
from lrviz.scenes.drawing.primitives import Label, Polygon, Primitive, Scene, rectangle
from lrviz.scenes.drawing.spans import Span, Text, is_right_to_left
from lrviz.scenes.drawing.theme import Colour, Theme, mix
from lrviz.scenes.text.formulas import Formula, Lookup, typeset
from lrviz.scenes.text.markup import BULLET, Caption, Piece, Recap, line_pieces, pieces, word_pieces
from lrviz.scenes.text.typesetting import BASELINE, LINE_HEIGHT, MATH_ENLARGEMENT, Box, Typesetter

# The text size stays within TEXT_SIZES, and grows to keep lines to LINE_EMS ems.
TEXT_SIZES, LINE_EMS = (16, 19), 56
SMALLEST_TEXT, PROJECTED_TEXT = 7, 18
# The text of a page with no plot is this many times larger.
PLAIN_ENLARGEMENT = 1.15
FORMULA_ENLARGEMENT, HINT_SHRINK = 1.25, 0.88
RLM = "\u200f"  # Unicode's right-to-left mark.
# A fraction of the width. Wider formulas go under the text.
FORMULAS_SHARE = 0.5
RIGHT, WRONG = "✓", "✗"
# Chinese and Japanese have no spaces. A line can end after any character and its punctuation.
_UNSPACED_WORD = re.compile(r"[\u3040-\u9fff][，。、；：？！）”]*|[^\u3040-\u9fff]+")


def _separator(piece: Piece) -> Piece | None:
    return piece if isinstance(piece, Span) and piece.text in (" ", "\n") else None


def _is_unspaced(piece: Piece) -> bool:
    return isinstance(piece, Span) and len(_UNSPACED_WORD.findall(piece.text)) > 1


def _look(piece: Piece) -> Span | None:
    """Return what the words that are drawn together have in common."""
    return piece._replace(text="") if isinstance(piece, Span) else None


def _is_right_to_left(parts: list[Piece]) -> bool:
    """Whether the first letter is of a script such as Arabic or Hebrew."""
    return is_right_to_left("".join(piece.text for piece in parts if isinstance(piece, Span)))


class _Block(NamedTuple):
    marks: list[Primitive]
    height: float


@dataclass(frozen=True)
class TextLayout:
    """A layout of text at one text size. Positions are in pixels, with y downward."""

    typesetter: Typesetter
    theme: Theme
    size: int
    # Whether the text has the page to itself. Its formulas then go under it.
    is_spacious: bool = False

    def _width(self, piece: Piece) -> float:
        if isinstance(piece, Formula):
            return (piece.template.width + 0.1) * MATH_ENLARGEMENT * self.size
        return 0 if piece.text == "\n" else self.typesetter.width((piece,), self.size)

    def width(self, parts: list[Piece]) -> float:
        return sum(map(self._width, parts))

    def _words(self, parts: list[Piece], room: float) -> Iterator[list[Piece]]:
        """Yield groups that must stay on one line, splitting any that are longer than a line."""
        for _key, group in groupby(parts, _separator):
            word = list(group)
            if self.width(word) <= room and not any(map(_is_unspaced, word)):
                yield word
                continue
            for piece in word:
                if isinstance(piece, Formula):
                    yield [piece]
                else:
                    bits = _UNSPACED_WORD.findall(piece.text)
                    if any(self._width(Span(bit)) > room for bit in bits):
                        bits = [*piece.text]
                    yield from (list[Piece]([piece._replace(text=bit)]) for bit in bits)

    def _lines(self, parts: list[Piece], room: float) -> Iterator[list[Piece]]:
        line: list[Piece] = []
        used = 0.0
        for word in self._words(parts, room):
            needed = self.width(word)
            if word[0] == Span("\n") or (line and used + needed > room):
                yield line
                line, used = [], 0.0
            if word[0] != Span("\n") and (line or word[0] != Span(" ")):
                line, used = line + word, used + needed
        yield line

    def paragraph(
        self,
        parts: list[Piece],
        left: float,
        top: float,
        room: float,
        is_mirrored: bool | None = None,
    ) -> _Block:
        theme, marks, y = self.theme, list[Primitive](), top
        em, line_height = MATH_ENLARGEMENT * self.size, LINE_HEIGHT * self.size
        is_mirrored = _is_right_to_left(parts) if is_mirrored is None else is_mirrored

        def left_edge(offset: float, width: float) -> float:
            return left + (room - offset - width if is_mirrored else offset)

        for line in self._lines(parts, room) if parts else ():
            templates = [piece.template for piece in line if isinstance(piece, Formula)]
            offset = 0.0
            y += max([BASELINE * line_height, *(em * each.ascent for each in templates)])
            for look, group in groupby(line, _look):
                run = list(group)
                for piece in run:
                    if isinstance(piece, Formula):
                        width = min(self._width(piece), room)
                        size, x = em * width / self._width(piece), left_edge(offset, width)
                        marks += piece.glyphs(x + 0.05 * em, y, size, theme.text, theme.accent)
                        offset += width
                if look:
                    words = "".join(piece.text for piece in run if isinstance(piece, Span))
                    # RLM puts spaces and punctuation on the correct side of the words.
                    text: Text = (
                        look._replace(text=f"{RLM}{words}{RLM}" if is_mirrored else words),
                    )
                    width = self.typesetter.width(text, self.size)
                    at = left_edge(offset, width), y
                    tint = theme.accent if look.style == "bold" or look.url else theme.text
                    marks.append(Label((text,), at, self.size, tint, (0, BASELINE)))
                    if look.url:
                        under = rectangle(at[0], y + self.size / 7, width, theme.hairline)
                        marks.append(Polygon(under, tint))
                    offset += width
            y += max([(1 - BASELINE) * line_height, *(em * each.descent for each in templates)])
        return _Block(marks, y - top)

    def in_colour(self, colour: Colour) -> "TextLayout":
        return replace(self, theme=replace(self.theme, text=colour, accent=colour))

    def text(self, parts: list[Piece], top: float, room: float) -> _Block:
        """Lay out paragraphs, with the lines of each bullet point indented."""
        marks, y, is_mirrored = list[Primitive](), top, _is_right_to_left(parts)
        paragraphs: list[list[Piece]] = [[]]
        for piece in parts:
            if piece == Span("\n"):
                paragraphs.append([])
            else:
                paragraphs[-1].append(piece)
        for words in paragraphs if parts else ():
            indent = 1.1 * self.size * (words[:1] == [BULLET])
            if indent:
                marks += self.paragraph([words.pop(0)], 0, y, room, is_mirrored).marks
            left = 0 if is_mirrored else indent
            block = self.paragraph(words or [Span(" ")], left, y, room - indent, is_mirrored)
            marks += block.marks
            y += block.height + 0.45 * self.size * (self.is_spacious and bool(words))
        return _Block(marks, y - top)

    def hint(self, words: str, top: float, room: float) -> _Block:
        layout = replace(self, size=max(round(HINT_SHRINK * self.size), SMALLEST_TEXT))
        return layout.in_colour(self.theme.muted).paragraph([*word_pieces(words)], 0, top, room)

    def question(
        self, prompt: str, parts: list[Piece], top: float, room: float, result: str = ""
    ) -> _Block:
        """Return a shaded band. A `result` goes under the question, in the colour of its sign."""
        if not parts:
            return _Block([], 0)
        theme, pad, is_mirrored = self.theme, 0.25 * self.size, _is_right_to_left(parts)
        colour = {RIGHT: theme.success, WRONG: theme.error}.get(result[:1], theme.accent)
        left, y, inner = 2 * pad, top + 2 * pad, room - 4 * pad
        parts = [Span(prompt, "bold"), Span(" "), *parts]
        words = self.paragraph(parts, left, y, inner, is_mirrored)
        verdict = self.in_colour(colour).paragraph(
            line_pieces(result, "bold"), left, y + words.height, inner
        )
        height = words.height + verdict.height + 2 * pad
        background = Polygon(rectangle(0, top + pad, room, height), band_colour(theme, colour))
        return _Block([background, *words.marks, *verdict.marks], height + pad)

    def formulas(self, formulas: list[Formula], left: float, top: float, room: float) -> _Block:
        marks, y = list[Primitive](), top
        for formula in formulas:
            template = formula.template
            size = min(FORMULA_ENLARGEMENT * self.size, room / max(template.width, 1))
            y += size * (max(template.ascent, 0.8) + 0.25)
            marks += formula.glyphs(left, y, size, self.theme.text, self.theme.accent)
            y += size * (max(template.descent, 0.25) + 0.25)
        return _Block(marks, y - top)

    def recap(self, recap: Recap | None, lookup: Lookup, width: float) -> _Block:
        if recap is None:
            return _Block([], 0)
        parts = [*pieces(recap.question, lookup)]
        return self.question(_("Question:"), parts, -0.25 * self.size, width, recap.result)

    def caption(
        self, caption: Caption, hint: str, result: str, lookup: Lookup, width: float, top: float
    ) -> _Block:
        formulas = [typeset(source, lookup) for source in caption.formulas]
        em, gap = FORMULA_ENLARGEMENT * self.size, 1.5 * self.size
        # The width is rounded up, so that the text does not move when a live value gains a sign.
        widest = max((3 * em * np.ceil(each.template.width / 3) for each in formulas), default=-gap)
        is_beside = widest <= FORMULAS_SHARE * width + 3 * em and not self.is_spacious
        widest = min(widest, FORMULAS_SHARE * width)
        room = width - widest - gap if is_beside else width
        text = self.text(list(pieces(caption.text, lookup)), top, room)
        below = 2 * gap, top + text.height, width - 2 * gap
        display = self.formulas(formulas, *((room + gap, top, widest) if is_beside else below))
        used = text.height if is_beside else text.height + display.height
        # What follows takes the whole width, unless it fits beside the formulas.
        if display.height - used < LINE_HEIGHT * self.size:
            used, room = max(used, display.height), width
        advice = self.hint(hint, top + used, room)
        used += advice.height
        asked = list(pieces(caption.question, lookup))
        prompt = _("Question:") if result else _("Predict:")
        question = self.question(prompt, asked, top + used, room, result)
        height = max(used + question.height, display.height)
        return _Block([*text.marks, *display.marks, *advice.marks, *question.marks], height)


def band_colour(theme: Theme, colour: Colour) -> Colour:
    return mix(theme.card, colour, 0.12)


def question_colour(theme: Theme) -> Colour:
    return band_colour(theme, theme.accent)


def caption_scene(
    caption: Caption,
    lookup: Lookup,
    width: float,
    maximum: float,
    theme: Theme,
    typesetter: Typesetter,
    recap: Recap | None = None,
    hint: str = "",
    *,
    result: str = "",
    is_plain: bool = False,
    smallest: float = SMALLEST_TEXT,
) -> Scene:
    """Return a scene as high as the caption, whose text shrinks to fit a height of `maximum`.

    It does not shrink below the size `smallest`. `is_plain` is for a page with no plot.
    `result` answers the caption's own question, and `recap` that of the page before.
    """
    size = (
        round(PLAIN_ENLARGEMENT * theme.px(TEXT_SIZES[1])) if is_plain else text_size(width, theme)
    )
    if theme.is_projected:
        size = max(size, theme.px(PROJECTED_TEXT))
    while True:
        layout = TextLayout(typesetter, theme, size, is_plain)
        first = layout.recap(recap, lookup, width)
        top = first.height + 0.6 * size * is_plain
        rest = layout.caption(caption, hint, result, lookup, width, top)
        height = top + rest.height
        if height <= maximum or size <= smallest:
            return scene_of([*first.marks, *rest.marks], width, max(height, 1))
        size = max(min(size - 1, int(size * (maximum / height) ** 0.4)), int(smallest))


def line_scene(
    text: str, layout: TextLayout, room: float, style: Literal["plain", "bold"] = "plain"
) -> Scene:
    """Return a title or a choice on one line, as wide as it is. It shrinks to fit `room`."""
    parts = line_pieces(text, style)
    while (width := layout.width(parts)) > room and layout.size > SMALLEST_TEXT:
        layout = replace(layout, size=layout.size - 1)
    block = layout.paragraph(parts, 0, 0, width + 1)
    return scene_of(block.marks, width + 1, max(block.height, 1))


def beside_picture(room: Box, picture: tuple[int, int], has_text: bool) -> tuple[float, Box]:
    """Return the width for the text of a plain page, and the box of its picture, on the right."""
    scale = min(room.width * (0.5 if has_text else 1) / picture[0], room.height / picture[1])
    width, height = scale * picture[0], scale * picture[1]
    spare = room.width - width
    box = Box(room.left + spare * (1 if has_text else 0.5), room.top, width, height)
    return (spare - 0.03 * room.width if has_text else room.width), box


def links_of(scene: Scene, typesetter: Typesetter) -> Iterator[tuple[Box, str]]:
    for item in scene.items.values():
        if isinstance(item, Label) and (url := item.lines[0][0].url):
            left, top, width, height = typesetter.lay_out(item)[1]
            yield Box(left + item.at[0], top + item.at[1], width, height), url


def text_size(width: float, theme: Theme) -> int:
    return min(max(int(width / LINE_EMS), theme.px(TEXT_SIZES[0])), theme.px(TEXT_SIZES[1]))


def scene_of(marks: list[Primitive], width: float, height: float) -> Scene:
    items = {f"mark {index}": mark for index, mark in enumerate(marks)}
    return Scene(pixel_view(width, height), items)
