"""LaTeX typeset as outlines, with live values that can change in every frame.

Typesetting takes tens of milliseconds, so it is done once with a 0 for each live digit. All digits
have the same width, so the real ones can be drawn in those positions afterwards.
"""

import re
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.errors import LrvizError
from lrviz.scenes.drawing.primitives import Glyphs, Outline, rectangle
from lrviz.scenes.drawing.spans import MINUS, shortened
from lrviz.scenes.drawing.theme import Colour

LIVE = re.compile(r"\[\[([\w.]+)(?::(\d))?\]\]")
# Maps a live value's name and optional decimals to its text, formatted as by `formula_number`.
Lookup = Callable[[str, int | None], str]
# ziamath takes twice as long for each level of nesting.
MAX_DEPTH = 12
UNITS = 100
STROKE_WIDTH = 0.05  # In ems.
_BEZIER_STEPS = np.linspace(0, 1, 6)[1:, None]
_AFTER_OPERATOR = re.compile(r"(?:[-+−×·]|\\times|\\cdot)\s*$")
_TEX = str.maketrans({MINUS: "-", "×": r"\times ", ",": "{,}", "%": r"\%", " ": r"\,"})
_RELATIONS = frozenset(":=<>≤≥≈∼≡←→")
# Each command that sets a colour, with its colours, and what stands in its place.
_COLOUR = r"\s*(?:\[\w+\]\s*)?\{[^{}]*\}"
_WITHOUT_COLOUR = {
    rf"\\(?:text)?color{_COLOUR}": " ",
    rf"\\colorbox{_COLOUR}\s*": r"\\text",
    rf"\\fcolorbox{_COLOUR}{_COLOUR}\s*": r"\\fbox",
}
_TYPESETTING = threading.Lock()  # ziamath reads its font through one open file.


class _DigitPosition(NamedTuple):
    """The position and size of one live digit, in ems."""

    left: float
    baseline: float
    size: float


@dataclass(frozen=True, eq=False)
class _Template:
    """A typeset formula with gaps for its live digits.

    Lengths are in ems from the left end of the baseline. `live` has the characters of the live
    values that are not digits. `strokes` has the lines that strike out or enclose a term.
    """

    static: Outline
    live: Outline
    strokes: Outline
    digits: tuple[_DigitPosition, ...]
    width: float
    ascent: float
    descent: float


def _rings(element: Element) -> Iterator[Floats]:
    """Yield the polygons to fill. A stroke, as in \\cancel and \\boxed, becomes thin rectangles."""
    for contour in _contours(element):
        if "stroke-width" not in element.attrib:
            yield contour
            continue
        for start, end in pairwise(contour):
            along = (end - start) * STROKE_WIDTH / 2 / (np.hypot(*(end - start)) or 1)
            across = along[::-1] * (-1, 1)
            yield np.array([start + across, end + across, end - across, start - across])


def _contours(element: Element) -> Iterator[Floats]:
    if element.tag == "rect":
        x, y, width, height = (float(element.get(key, 0)) for key in ("x", "y", "width", "height"))
        corners = rectangle(x, y, width, height) / UNITS
        yield np.vstack([corners, corners[:1]])
    for contour in element.get("d", "").split("M")[1:]:
        parts: list[Floats] = []
        for verb, numbers in re.findall(r"([LQ])([^A-Z]+)", "L" + contour):
            points = np.array(numbers.replace(",", " ").split(), float).reshape(-1, 2)
            if verb == "Q":
                t, rest = _BEZIER_STEPS, 1 - _BEZIER_STEPS
                points = rest**2 * parts[-1][-1] + 2 * rest * t * points[0] + t**2 * points[1]
            parts.append(points)
        yield np.vstack(parts) / UNITS


def _depth(element: Element) -> int:
    return 1 + max(map(_depth, element), default=0)


def _is_relation(element: Element) -> bool:
    return element.tag.endswith(("mo", "mi")) and element.text in _RELATIONS


def _space_as_tex_does(markup: Element) -> None:
    """Correct ziamath, which spaces a sign like a subtraction, splits := and widens a hat."""
    for parent in markup.iter():
        for before, element in zip([None, *parent], parent, strict=False):
            if before is not None and _is_relation(before) and _is_relation(element):
                before.tag = element.tag = element.tag[:-2] + "mo"
                before.set("rspace", "0em")
                element.set("lspace", "0em")
            elif element.tag.endswith("mo") and element.text == "\u0302":
                element.text = "\u02c6"
                element.set("stretchy", "false")
            elif element.tag.endswith("mo") and element.text in ("−", "+", "±"):
                follows_operator = before is not None and before.tag.endswith("mo")
                if before is None or (follows_operator and before.text not in (")", "]", "|", "‖")):
                    element.attrib |= {"lspace": "0em", "rspace": "0em"}
            elif element.text == "∂":
                element.attrib |= {"lspace": "0em", "rspace": "0em"}
            elif element.text == "×" and not parent.get("mathcolor"):
                element.attrib |= {"lspace": "0.22em", "rspace": "0.22em"}


def _to_svg(source: str, is_inline: bool) -> Element:
    import ziamath  # Takes a third of a second to load, and most launches do not need it.
    from ziamath.tex import tex2mml

    ziamath.config.svg2 = False  # Write outlines inline instead of as references.
    ziamath.config.math.color = ""  # Otherwise a space gives its colour to the previous glyph.
    try:
        markup = fromstring(tex2mml(source, inline=is_inline))
        unknown = re.search(r"\\[A-Za-z]+", " ".join(markup.itertext()))
        if unknown:
            raise LrvizError(f"{unknown[0]} is not a LaTeX command that lrviz knows")
        if _depth(markup) > MAX_DEPTH:
            raise LrvizError("it is nested too deeply")
        _space_as_tex_does(markup)
        return ziamath.Math(markup, size=UNITS, margin=0).svgxml()
    except LrvizError:
        raise
    except Exception as error:  # Both libraries raise many error types for bad input.
        raise LrvizError("a brace, bracket or argument is missing or out of place") from error


@lru_cache(maxsize=1024)
def _template(source: str, values: tuple[str, ...], is_inline: bool) -> _Template:
    """Typeset a formula. Each live value gets a unique colour, to find it in the SVG."""
    colours = [f"#01{index:04x}" for index in range(len(values))]
    parts = (rf"{{\color{{{c}}}{v.translate(_TEX)}}}" for c, v in zip(colours, values, strict=True))
    with _TYPESETTING:
        svg = _to_svg(LIVE.sub(lambda _: next(parts), source), is_inline)
    left, top, width, height = (float(each) / UNITS for each in svg.attrib["viewBox"].split())
    marks: list[tuple[str | None, list[Floats]]] = []
    strokes: list[Floats] = []
    for each in svg.iter():
        rings = [ring - (left, 0) for ring in _rings(each)]
        if "stroke-width" in each.attrib:
            strokes += rings
        else:
            marks.append((each.get("fill"), rings))
    static = [ring for colour, rings in marks if colour not in colours for ring in rings]
    live, digits = [], []
    for colour, value in zip(colours, values, strict=True):
        characters = re.sub(r"[ ^{}]", "", value)
        own = [rings for fill, rings in marks if fill == colour and rings]
        if len(own) != len(characters):
            raise LrvizError("a live value cannot stand there")
        for character, rings in zip(characters, own, strict=True):
            if character == "0":
                digits.append(_position_of_zero(np.vstack(rings)))
            else:
                live += rings
    outlines = Outline(tuple(static)), Outline(tuple(live)), Outline(tuple(strokes))
    return _Template(*outlines, tuple(digits), width, -top, top + height)


@lru_cache(maxsize=10)
def _digit(digit: str) -> Outline:
    with _TYPESETTING:
        return Outline(tuple(ring for each in _to_svg(digit, True).iter() for ring in _rings(each)))


def _position_of_zero(outline: Floats) -> _DigitPosition:
    usual = np.vstack(_digit("0").rings)
    size = np.ptp(outline[:, 1]) / np.ptp(usual[:, 1])
    left, baseline = (outline.min(axis=0) - size * usual.min(axis=0)).tolist()
    return _DigitPosition(left, baseline, float(size))


@dataclass(frozen=True)
class Formula:
    """A typeset formula: a template and the live digits that fill its gaps."""

    template: _Template
    digits: str

    def glyphs(self, x: float, y: float, size: float, colour: Colour, live: Colour) -> list[Glyphs]:
        """Return the glyphs, with the left end of the baseline at the pixel (x, y)."""
        template = self.template
        outlines = (template.static, colour), (template.live, live), (template.strokes, live)
        glyphs = [Glyphs(shape, (x, y), size, tint) for shape, tint in outlines if shape.rings]
        for digit, at in zip(self.digits, template.digits, strict=True):
            origin = x + size * at.left, y + size * at.baseline
            glyphs.append(Glyphs(_digit(digit), origin, size * at.size, live))
        return glyphs


def live_values(source: str, lookup: Lookup) -> list[str]:
    """Return the text of each live value. A negative value after an operator gets brackets."""
    values = []
    for match in LIVE.finditer(source):
        value = lookup(match[1], int(match[2]) if match[2] else None)
        is_enclosed = value.startswith(MINUS) and _AFTER_OPERATOR.search(source[: match.start()])
        values.append(f"({value})" if is_enclosed else value)
    return values


def with_live_values(source: str, lookup: Lookup) -> str:
    values = iter(live_values(source, lookup))
    return LIVE.sub(lambda _: next(values), source)


def missing_characters(source: str) -> str:
    """Return the characters of a formula that its font lacks, and draws as boxes."""
    if source.isascii():
        return ""
    from ziamath.zmath import loadedfonts

    with _TYPESETTING:
        font = loadedfonts["default"]
        missing = (each for each in source if each.isprintable() and not font.glyphindex(each))
        return "".join(dict.fromkeys(missing))


def has_colour(source: str) -> bool:
    """Return whether a formula sets a colour. It is left out, as colour marks the live values."""
    return any(re.search(pattern, source) for pattern in _WITHOUT_COLOUR)


def without_colour(source: str) -> str:
    for pattern, replacement in _WITHOUT_COLOUR.items():
        source = re.sub(pattern, replacement, source)
    return source


def _merge_signs(source: str, values: list[str]) -> tuple[str, list[str]]:
    """Write "+ (−2)" as "− 2", unless a power applies to the brackets."""
    characters, merged = list(source), list(values)
    for index, match in enumerate(LIVE.finditer(source)):
        before, after = source[: match.start()].rstrip(), source[match.end() :].lstrip()
        if values[index].startswith("(") and before.endswith("+") and not after.startswith("^"):
            characters[len(before) - 1], merged[index] = "-", values[index][2:-1]
    return "".join(characters), merged


def typeset(source: str, lookup: Lookup, is_inline: bool = False) -> Formula:
    source = re.sub(r"^\s*(\$+)(.+?)\1\s*$", r"\2", source)  # Enclosing $ signs are optional.
    signed, values = _merge_signs(source, live_values(source, lookup))
    try:
        unescaped = re.sub(r"\\.", "", source)
        if unescaped.count("{") != unescaped.count("}"):
            raise LrvizError("its braces do not pair up")
        # In LaTeX a bare % would silently drop the rest.
        escaped = re.sub(r"(?<!\\)%", r"\\%", without_colour(signed))
        template = _template(escaped, tuple(re.sub(r"\d", "0", v) for v in values), is_inline)
    except LrvizError as error:
        raise LrvizError(f"Cannot typeset “{shortened(source, 40)}”: {error}.") from error
    return Formula(template, re.sub(r"\D", "", "".join(values)))
