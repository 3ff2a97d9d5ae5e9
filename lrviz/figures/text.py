"""Text in figures. Words stay text, which matplotlib never parses; formulas become outlines."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, Literal
from xml.sax.saxutils import escape, unescape

import numpy as np
from matplotlib.artist import Artist
from matplotlib.font_manager import FontPath, FontProperties, findSystemFonts, fontManager, get_font
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.text import Text as TextArtist
from matplotlib.textpath import TextPath, text_to_path
from matplotlib.transforms import Affine2D, Transform

from lrviz.core.notation import upright
from lrviz.resources import math_font_path
from lrviz.scenes.drawing.primitives import Label
from lrviz.scenes.drawing.spans import MINUS, Span, Text, is_right_to_left
from lrviz.scenes.text.typesetting import BACKING_OPACITY, Typesetter, glyph_size

# At this resolution, a pixel of a figure equals a pixel of an SVG in a browser.
DPI = 96
POINTS_PER_PIXEL = 72 / DPI
SANS, MONO = "DejaVu Sans", "DejaVu Sans Mono"
_SUBSCRIPTS = str.maketrans("0123456789kj", "₀₁₂₃₄₅₆₇₈₉ₖⱼ")


@cache
def _listed_family_with(character: str) -> str | None:
    ranked = sorted(
        (font for font in fontManager.ttflist if "Last Resort" not in font.name),
        key=lambda f: (
            (f.weight, f.style) != (400, "normal"),
            f.name != SANS,
            "Sans" not in f.name,
            not f.name.endswith(" SC"),  # Simplified Chinese, as in the catalogue.
            f.name,
        ),
    )
    for font in ranked:
        # A font may have been removed since matplotlib listed it.
        with suppress(OSError, RuntimeError):
            if get_font(FontPath(font.fname, font.index)).get_char_index(ord(character)):
                return font.name
    return None


@lru_cache(maxsize=1)
def _list_new_fonts(_second: int) -> None:
    """Matplotlib lists the fonts once, in a file. Looking again is slow, so do it once a second."""
    for path in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(Exception):  # As matplotlib does for a font that it cannot read.
            fontManager.addfont(path)
            for function in (_listed_family_with, _advance, _outline, _span_width):
                function.cache_clear()


def family_with(character: str) -> str | None:
    """Return the name of an installed font that has the character, or None."""
    if character.isprintable() and not _listed_family_with(character):
        _list_new_fonts(int(time.monotonic()))
    return _listed_family_with(character)


def _families(words: str) -> list[str]:
    needed = [] if words.isascii() else filter(None, map(family_with, words))
    return list(dict.fromkeys([SANS, *needed]))


def style_of(words: str, size: float, colour: str) -> dict[str, Any]:
    """Return keyword arguments for a matplotlib Text."""
    return {
        "fontfamily": [*_families(words), "sans-serif"],
        "fontsize": size * POINTS_PER_PIXEL,
        "color": colour,
        "parse_math": False,
        "usetex": False,
    }


def _in_own_direction(words: str) -> str:
    """Mark right-to-left words, so that their punctuation goes with them in left-to-right text."""
    if not is_right_to_left(words):
        return words
    spaces = words[: len(words) - len(words.lstrip())]
    return f"{spaces}\N{RIGHT-TO-LEFT EMBEDDING}{words.lstrip()}\N{POP DIRECTIONAL FORMATTING}"


def with_text_directions(svg: bytes) -> bytes:
    """Matplotlib takes a text's direction from its first letter, but an SVG viewer does not."""
    text = re.compile(r"(?<=>)[^<>]+(?=</text>)")
    return text.sub(
        lambda found: escape(_in_own_direction(unescape(found[0]))), svg.decode()
    ).encode()


def as_unicode(text: Text) -> str:
    """Join spans into one string, with Unicode subscripts, for where matplotlib needs one."""

    def words_of(span: Span) -> str:
        words = upright(span.text) if span.style == "math" else span.text
        words = words.translate(_SUBSCRIPTS) if span.level < 0 else words
        return _in_own_direction(words) if len(text) > 1 else words

    return "".join(map(words_of, text))


def _font(style: str, words: str) -> FontProperties:
    if style == "math":
        return FontProperties(fname=math_font_path(), size=100)
    if style == "code":
        return FontProperties(family=[MONO, *_families(words)[1:]], size=100)
    weight: Literal["bold", "normal"] = "bold" if style == "bold" else "normal"
    return FontProperties(family=_families(words), weight=weight, size=100)


@lru_cache(maxsize=4096)
def _advance(style: str, words: str) -> float:
    # Matplotlib ignores leading and trailing spaces, so the text is measured between two bars.
    def width(sample: str) -> float:
        return text_to_path.get_text_width_height_descent(sample, _font(style, words), False)[0]

    return (width(f"|{words}|") - width("||")) / 100


@lru_cache(maxsize=1024)
def _outline(style: str, words: str) -> Path:
    if not words.strip():
        return Path(np.empty((0, 2)))
    drawn = TextPath((0, 0), words, size=1, prop=_font(style, words), usetex=False)
    return Path(np.multiply(drawn.vertices, (1, -1)), drawn.codes)


def _pieces(span: Span) -> list[str]:
    """Split out each digit, so that the caches still work when numbers change in every frame."""
    return re.findall(r"[0-9]|[^0-9]+", span.text)


def _height(span: Span, size: int) -> int:
    return glyph_size(span.style, size, bool(span.level))


@lru_cache(maxsize=1024)
def _span_width(span: Span, size: int) -> float:
    return sum(_advance(span.style, piece) for piece in _pieces(span)) * _height(span, size)


TYPESETTER = Typesetter(_span_width)


def _outlines(span: Span, size: int, left: float, baseline: float) -> Iterator[Path]:
    height = _height(span, size)
    for piece in _pieces(span):
        outline = _outline(span.style, piece)
        vertices = np.multiply(outline.vertices, height) + np.array([left, baseline])
        yield Path(vertices, outline.codes)
        left += _advance(span.style, piece) * height


def label_artists(
    label: Label, x: float, y: float, pixels: Transform, all_outlined: bool
) -> list[Artist]:
    """Return a label's artists, anchored at (x, y). `pixels` counts from the top left corner.

    Outlines are much faster to draw than text, which matters in an animation.
    """
    spans, box = TYPESETTER.lay_out(label)
    place = Affine2D().rotate_deg(label.angle).translate(x + label.offset[0], y + label.offset[1])
    artists: list[Artist] = []
    if label.background:
        background = Rectangle(box[:2], *box[2:], fc=label.background, alpha=BACKING_OPACITY, lw=0)
        background.set_transform(place + pixels)
        artists.append(background)
    outlines: list[Path] = []
    for span, size, left, baseline in spans:
        is_ascii = span.text.strip().replace(MINUS, "").isascii()
        if span.style == "math" or (all_outlined and is_ascii):
            outlines += _outlines(span, size, left, baseline)
            continue
        # An SVG viewer may drop leading spaces.
        words = span.text.lstrip()
        indent = _span_width(span, size) - _span_width(span._replace(text=words), size)
        text_x, text_y = place.transform((left + indent, baseline))
        style = style_of(words, _height(span, size), label.colour)
        if span.style == "code":
            style["fontfamily"] = [MONO, *_families(words)[1:], "monospace"]
        artists.append(
            TextArtist(
                text_x,
                text_y,
                words,
                rotation=-label.angle,
                rotation_mode="anchor",
                fontweight="bold" if span.style == "bold" else "normal",
                transform=pixels,
                **style,
            )
        )
    if outlines:
        shape = Path.make_compound_path(*outlines).transformed(place)
        artists.append(PathPatch(shape, fc=label.colour, lw=0, snap=False, transform=pixels))
    return artists
