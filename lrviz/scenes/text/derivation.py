"""The layout of a derivation: equations aligned at the equals sign, each beside its reason."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lrviz.core.errors import LrvizError
from lrviz.scenes.drawing.primitives import Polygon, Primitive, Scene, rectangle
from lrviz.scenes.drawing.spans import shortened
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.text.caption import (
    SMALLEST_TEXT,
    TextLayout,
    question_colour,
    scene_of,
    text_size,
)
from lrviz.scenes.text.formulas import Formula, Lookup, typeset
from lrviz.scenes.text.markup import Caption, Piece, pieces
from lrviz.scenes.text.typesetting import Typesetter

# The fraction of the width that the equations may take.
EQUATIONS_SHARE = 0.62
# The size of the reasons, as a multiple of that of a caption.
REASON_ENLARGEMENT = 1.15
# The largest size of the equations, as a multiple of the size of the reasons.
LARGEST_ENLARGEMENT = 2.0
# In ems of the equations: the space before the equals sign, and above and below a line.
SIGN_GAP, LINE_PADDING = 0.1, 0.32
_TOKEN = re.compile(r"&&?|(?:[:<>]+|\\not\s*)?=|\\[A-Za-z]+|\\?.")
_GROUPS = {"{": 1, r"\begin": 1, r"\left": 1, "}": -1, r"\end": -1, r"\right": -1}
_BRACKETS = {"(": 1, "[": 1, r"\{": 1, ")": -1, "]": -1, r"\}": -1}


def _outer_tokens(source: str) -> Iterator[tuple[re.Match[str], bool]]:
    """Yield each token outside all braces and environments, and whether it is inside brackets."""
    groups = brackets = 0
    for token in _TOKEN.finditer(source):
        groups += _GROUPS.get(token[0], 0)
        brackets += _BRACKETS.get(token[0], 0)
        if not groups:
            yield token, brackets > 0


def _sides(equation: str) -> tuple[str, str] | None:
    tokens = list(_outer_tokens(equation))
    if marks := [token for token, _ in tokens if token[0] == "&"]:
        left, right = equation[: marks[0].start()], equation[marks[0].end() :]
        return (left, right) if len(marks) == 1 and right.strip() else None
    # The sign in P(y = 1) is used only if there is no other.
    signs = [(is_inside, token.start()) for token, is_inside in tokens if token[0].endswith("=")]
    if not signs:
        return None
    _, start = min(signs)
    return equation[:start], equation[start:]


class DerivationLine(NamedTuple):
    """One line of a derivation. `right` begins with the equals sign, and `left` may be empty."""

    left: str
    right: str
    reason: str

    @classmethod
    def parse(cls, source: str) -> "DerivationLine":
        """Read `left &= right && reason`, as LaTeX's align environment writes it.

        Without the single &, the line is aligned at its first equals sign outside any brackets.
        """
        ends = (token.start() for token, _ in _outer_tokens(source) if token[0] == "&&")
        end = next(ends, len(source))
        if not (sides := _sides(source[:end])):
            raise LrvizError(
                f"Write “{shortened(source, 40)}” in the form: left &= right && reason. "
                "The reason is optional."
            )
        return cls(sides[0].strip(), sides[1].strip(), source[end + 2 :].strip())

    def spoken(self, lookup: Lookup) -> str:
        equation = Caption(formulas=(f"{self.left} {self.right}",)).spoken(lookup)
        return f"{equation}. {Caption(self.reason).spoken(lookup)}"


class TypesetLine(NamedTuple):
    left: Formula
    right: Formula
    reason: list[Piece]

    @classmethod
    def of(cls, source: str, lookup: Lookup) -> "TypesetLine":
        line = DerivationLine.parse(source)
        left, right = typeset(line.left or r"\,", lookup), typeset(line.right, lookup)
        return cls(left, right, list(pieces(line.reason, lookup)))


def _rows(
    lines: list[TypesetLine], layout: TextLayout, em: float, width: float
) -> list[tuple[list[Primitive], float]]:
    """Return the marks of each line, and the height at which the line ends."""
    theme, pad = layout.theme, 0.5 * layout.size
    sign_x = pad + em * (max(line.left.template.width for line in lines) + SIGN_GAP)
    reason_x = sign_x + em * max(line.right.template.width for line in lines) + 4 * pad
    room, rows, top = width - reason_x - pad, [], 0.0
    for line in lines:
        sides = line.left.template, line.right.template
        ascent = em * max(0.8, *(side.ascent for side in sides))
        descent = em * max(0.3, *(side.descent for side in sides))
        reason_height = layout.paragraph(line.reason, 0, 0, room).height
        height = max(ascent + descent, reason_height) + 2 * em * LINE_PADDING
        baseline = top + (height + ascent - descent) / 2
        left_x = sign_x - em * (sides[0].width + SIGN_GAP)
        marks: list[Primitive] = [
            *line.left.glyphs(left_x, baseline, em, theme.text, theme.accent),
            *line.right.glyphs(sign_x, baseline, em, theme.text, theme.accent),
            *layout.paragraph(
                line.reason, reason_x, top + (height - reason_height) / 2, room
            ).marks,
        ]
        top += height
        rows.append((marks, top))
    return rows


def derivation_scene(
    sources: Sequence[str],
    lookup: Lookup,
    size: tuple[float, float],
    theme: Theme,
    typesetter: Typesetter,
    shown_count: int | None = None,
) -> Scene:
    """Return a scene of the first `shown_count` lines, with the last one shaded, or else of all.

    Room is left for all the lines, so that none moves when the next appears.
    """
    width, height = size
    lines = [TypesetLine.of(source, lookup) for source in sources]
    ems = max(line.left.template.width for line in lines) + SIGN_GAP
    ems += max(line.right.template.width for line in lines)
    reason_size = round(REASON_ENLARGEMENT * text_size(width, theme))
    em = min(LARGEST_ENLARGEMENT * reason_size, EQUATIONS_SHARE * width / ems)
    while True:
        layout = TextLayout(typesetter, theme, min(reason_size, max(int(em), SMALLEST_TEXT)))
        rows = _rows(lines, layout, em, width)
        if rows[-1][1] <= height or em <= SMALLEST_TEXT:
            break
        em *= 0.95
    marks = [mark for row_marks, _ in rows[:shown_count] for mark in row_marks]
    if shown_count:
        top, bottom = [0, *(end for _, end in rows)][shown_count - 1 : shown_count + 1]
        marks.insert(0, Polygon(rectangle(0, top, width, bottom - top), question_colour(theme)))
    return scene_of(marks, width, height)
