"""The layout of a lesson page's text: wrapped sentences and a question, beside its formulas."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np

from lrviz.scenes.drawing.pixels import pixel_view
from lrviz.scenes.drawing.primitives import Label, Polygon, Primitive, Scene, rectangle
from lrviz.scenes.drawing.spans import Span, Text, is_right_to_left, prose
from lrviz.scenes.drawing.theme import Theme, mix
from lrviz.scenes.text.formulas import LIVE, Formula, Lookup, typeset, with_live_values
from lrviz.scenes.text.spoken_math import as_plain_text
from lrviz.scenes.text.typesetting import BASELINE, LINE_HEIGHT, MATH_ENLARGEMENT, Typesetter

# This follows Pandoc's rule, so that "$5 or $10" is not read as a formula.
INLINE = re.compile(r"(?<!\\)\$(?!\s)([^$\n]+)(?<![\s\\])\$(?!\d)")
_MATHEMATICS = re.compile(f"{INLINE.pattern}|{LIVE.pattern}")
# The text size stays within TEXT_SIZES, and grows to keep lines to LINE_EMS ems.
TEXT_SIZES, LINE_EMS = (16, 19), 56
SMALLEST_TEXT = 7
FORMULA_ENLARGEMENT, HINT_SHRINK = 1.25, 0.88
RLM = "\u200f"  # Unicode's right-to-left mark.
# A fraction of the width. Wider formulas go under the text.
FORMULAS_SHARE = 0.5
PROMPT, RECAP_PROMPT = "Predict:", "Question:"
_BOLD = re.compile(r"\*\*(?=\S)([^*\n]+)(?<=\S)\*\*")

Piece = Span | Formula


@dataclass(frozen=True)
class Caption:
    """The text of a lesson page. `text` and `question` may hold $formulas$ and [[live values]]."""

    text: str = ""
    question: str = ""
    formulas: tuple[str, ...] = ()

    def spoken(self, lookup: Lookup) -> str:
        """Return the text for a screen reader, with each formula as one line of plain text."""
        formulas = (f"${source.strip().strip('$')}$" for source in self.formulas)
        whole = "\n".join(filter(None, [self.text, *formulas, self.question]))
        whole = INLINE.sub(lambda match: as_plain_text(match[1]), "".join(_split_at_bold(whole)))
        return with_live_values(whole.replace("\\$", "$"), lookup)


class Recap(NamedTuple):
    """The previous page's question, in a caption's format, and its result, as plain text."""

    question: str
    result: str


def _word_pieces(text: str, style: Literal["plain", "bold"] = "plain") -> Iterator[Piece]:
    for word in re.findall(r"\n|[^\S\n\u00a0]+|[\S\u00a0]+", text):
        if word.isspace() and "\u00a0" not in word:
            yield Span(word if word == "\n" else " ")
        else:
            yield prose(word)[0]._replace(style=style)


def _split_at_bold(text: str) -> list[str]:
    """Return parts that are plain and bold in turn. Asterisks inside a formula do not count."""
    masked = _MATHEMATICS.sub(lambda match: "x" * len(match[0]), text)
    edges = [
        edge
        for match in _BOLD.finditer(masked)
        for edge in (match.start(), *match.span(1), match.end())
    ]
    return [text[a:b] for a, b in zip([0, *edges[1::2]], [*edges[::2], None], strict=True)]


def pieces(text: str, lookup: Lookup) -> Iterator[Piece]:
    """Split text into words, single spaces, line breaks and formulas."""
    # Indentation is kept as spaces that do not break.
    text = re.sub(r"(?m)^ +", lambda indent: "\u00a0" * len(indent[0]), text)
    for index, part in enumerate(_split_at_bold(text)):
        start = 0
        for match in (*_MATHEMATICS.finditer(part), None):
            words = part[start : match.start() if match else None].replace("\\$", "$")
            yield from _word_pieces(words, "bold" if index % 2 else "plain")
            if match:
                yield typeset(match[1] or match[0], lookup, is_inline=True)
                start = match.end()


def _separator(piece: Piece) -> Piece | None:
    return piece if piece in (Span(" "), Span("\n")) else None


def _text_style(piece: Piece) -> Literal["plain", "bold", "math", "code"] | None:
    return piece.style if isinstance(piece, Span) else None


def _is_right_to_left(parts: list[Piece]) -> bool:
    """Whether the first letter, after any prompt, is of a script such as Arabic or Hebrew."""
    spans = (piece for piece in parts if isinstance(piece, Span))
    words = (span.text for span in spans if span.text not in (PROMPT, RECAP_PROMPT))
    return is_right_to_left("".join(words))


class _Block(NamedTuple):
    marks: list[Primitive]
    height: float


@dataclass(frozen=True)
class TextLayout:
    """A layout of text at one text size. Positions are in pixels, with y downward."""

    typesetter: Typesetter
    theme: Theme
    size: int

    def _width(self, piece: Piece) -> float:
        if isinstance(piece, Formula):
            return (piece.template.width + 0.1) * MATH_ENLARGEMENT * self.size
        return 0 if piece.text == "\n" else self.typesetter.width((piece,), self.size)

    def _words(self, parts: list[Piece], room: float) -> Iterator[list[Piece]]:
        """Yield groups that must stay on one line, splitting any that are longer than a line."""
        for _, group in groupby(parts, _separator):
            word = list(group)
            if sum(map(self._width, word)) <= room:
                yield word
                continue
            for piece in word:
                if isinstance(piece, Formula):
                    yield [piece]
                else:
                    yield from (list[Piece]([Span(letter)]) for letter in piece.text)

    def _lines(self, parts: list[Piece], room: float) -> Iterator[list[Piece]]:
        line: list[Piece] = []
        used = 0.0
        for word in self._words(parts, room):
            needed = sum(map(self._width, word))
            if word[0] == Span("\n") or (line and used + needed > room):
                yield line
                line, used = [], 0.0
            if word[0] != Span("\n") and (line or word[0] != Span(" ")):
                line, used = line + word, used + needed
        yield line

    def paragraph(
        self, parts: list[Piece], left: float, top: float, room: float, colour: str = ""
    ) -> _Block:
        theme, marks, y = self.theme, list[Primitive](), top
        em, line_height = MATH_ENLARGEMENT * self.size, LINE_HEIGHT * self.size
        is_mirrored = _is_right_to_left(parts)

        def left_edge(offset: float, width: float) -> float:
            return left + (room - offset - width if is_mirrored else offset)

        for line in self._lines(parts, room) if parts else ():
            templates = [piece.template for piece in line if isinstance(piece, Formula)]
            offset = 0.0
            y += max([BASELINE * line_height, *(em * each.ascent for each in templates)])
            for style, group in groupby(line, _text_style):
                run = list(group)
                for piece in run:
                    if isinstance(piece, Formula):
                        width = min(self._width(piece), room)
                        size, x = em * width / self._width(piece), left_edge(offset, width)
                        marks += piece.glyphs(x + 0.05 * em, y, size, theme.text, theme.accent)
                        offset += width
                if style:
                    words = "".join(piece.text for piece in run if isinstance(piece, Span))
                    # RLM puts spaces and punctuation on the correct side of the words.
                    text: Text = (Span(f"{RLM}{words}{RLM}" if is_mirrored else words, style),)
                    width = self.typesetter.width(text, self.size)
                    at = left_edge(offset, width), y
                    tint = theme.accent if style == "bold" else colour or theme.text
                    marks.append(Label((text,), at, self.size, tint, (0, BASELINE)))
                    offset += width
            y += max([(1 - BASELINE) * line_height, *(em * each.descent for each in templates)])
        return _Block(marks, y - top)

    def hint(self, words: str, top: float, room: float) -> _Block:
        layout = replace(self, size=max(round(HINT_SHRINK * self.size), SMALLEST_TEXT))
        return layout.paragraph([*_word_pieces(words)], 0, top, room, self.theme.muted)

    def question(self, prompt: str, parts: list[Piece], top: float, room: float) -> _Block:
        if not parts:
            return _Block([], 0)
        pad, parts = 0.25 * self.size, [Span(prompt, "bold"), Span(" "), *parts]
        words = self.paragraph(parts, 2 * pad, top + 2 * pad, room - 4 * pad)
        corners = rectangle(0, top + pad, room, words.height + 2 * pad)
        background = Polygon(corners, question_colour(self.theme))
        return _Block([background, *words.marks], words.height + 3 * pad)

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
        parts = [*pieces(recap.question, lookup), Span(" "), *_word_pieces(recap.result, "bold")]
        return self.question(RECAP_PROMPT, parts, -0.25 * self.size, width)

    def caption(
        self, caption: Caption, hint: str, lookup: Lookup, width: float, top: float
    ) -> _Block:
        formulas = [typeset(source, lookup) for source in caption.formulas]
        em, gap = FORMULA_ENLARGEMENT * self.size, 1.5 * self.size
        # The width is rounded up, so that the text does not move when a live value gains a sign.
        widest = max((3 * em * np.ceil(each.template.width / 3) for each in formulas), default=-gap)
        is_beside = widest <= FORMULAS_SHARE * width + 3 * em
        widest = min(widest, FORMULAS_SHARE * width)
        room = width - widest - gap if is_beside else width
        text = self.paragraph(list(pieces(caption.text, lookup)), 0, top, room)
        below = 2 * gap, top + text.height, width - 2 * gap
        display = self.formulas(formulas, *((room + gap, top, widest) if is_beside else below))
        used = text.height if is_beside else text.height + display.height
        # What follows takes the whole width, unless it fits beside the formulas.
        if display.height - used < LINE_HEIGHT * self.size:
            used, room = max(used, display.height), width
        advice = self.hint(hint, top + used, room)
        used += advice.height
        question = self.question(PROMPT, list(pieces(caption.question, lookup)), top + used, room)
        height = max(used + question.height, display.height)
        return _Block([*text.marks, *display.marks, *advice.marks, *question.marks], height)


def question_colour(theme: Theme) -> str:
    return mix(theme.card, theme.accent, 0.12)


def caption_scene(
    caption: Caption,
    lookup: Lookup,
    width: float,
    maximum: float,
    theme: Theme,
    typesetter: Typesetter,
    recap: Recap | None = None,
    hint: str = "",
) -> Scene:
    """Return a scene as high as the caption, shrinking the text to fit a height of `maximum`."""
    size = text_size(width, theme)
    while True:
        layout = TextLayout(typesetter, theme, size)
        first = layout.recap(recap, lookup, width)
        rest = layout.caption(caption, hint, lookup, width, first.height)
        height = first.height + rest.height
        if height <= maximum or size <= SMALLEST_TEXT:
            return scene_of([*first.marks, *rest.marks], width, max(height, 1))
        size = max(min(size - 1, int(size * (maximum / height) ** 0.4)), SMALLEST_TEXT)


def text_size(width: float, theme: Theme) -> int:
    return min(max(int(width / LINE_EMS), theme.px(TEXT_SIZES[0])), theme.px(TEXT_SIZES[1]))


def scene_of(marks: list[Primitive], width: float, height: float) -> Scene:
    items = {f"mark {index}": mark for index, mark in enumerate(marks)}
    return Scene(pixel_view(width, height), items)
