"""Lesson pages as A4 figures, and those figures as one PDF."""

import io
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image

from lrviz.figures.artists import mark_artists
from lrviz.figures.layout import METADATA, SAVING, blank_figure
from lrviz.figures.subplot import Subplot, SubplotRole, pixels_of
from lrviz.figures.text import DPI, TYPESETTER, label_artists
from lrviz.scenes.drawing.primitives import Label, Primitive
from lrviz.scenes.drawing.spans import prose
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels import PANELS
from lrviz.scenes.text.caption import TextLayout, beside_picture, caption_scene, line_scene
from lrviz.scenes.text.derivation import derivation_scene
from lrviz.scenes.text.formulas import Lookup
from lrviz.scenes.text.markup import Caption, Recap
from lrviz.scenes.text.typesetting import Box
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame

WIDTH, HEIGHT, MARGIN, GAP = 1123, 794, 48, 20
TITLE_SIZE, TITLE_ROOM, FOOT_ROOM = 24, 44, 30
LONGEST_CAPTION = 0.36 * HEIGHT
PROMPT_SIZE, PROMPT_ROOM = 18, 28


@dataclass(frozen=True, eq=False)
class HandoutPage:
    title: str
    recap: Recap | None
    caption: Caption
    # Lines that say how to answer the question, such as its choices.
    answer_prompt: tuple[str, ...]
    derivation: tuple[str, ...]
    footer: str
    panels: tuple[str, ...]
    frame: Frame
    view_state: ViewState
    values: Lookup
    # A PNG or JPEG file.
    image: bytes | None


def _boxes(count: int, room: Box) -> list[Box]:
    """Arrange panels as in the window, but avoid a column of three, which is too small to read."""
    if count == 1:
        return [room]
    width = (room.width - 2 * GAP) / 2
    left = room._replace(width=width)
    right = left._replace(left=room.left + width + 2 * GAP)

    def halves(box: Box) -> list[Box]:
        height = (box.height - GAP / 2) / 2
        return [
            box._replace(height=height),
            box._replace(top=box.top + height + GAP / 2, height=height),
        ]

    return (halves(left) if count == 4 else [left]) + (halves(right) if count > 2 else [right])


def handout_figure(page: HandoutPage, theme: Theme) -> Figure:
    figure, width = blank_figure((WIDTH, HEIGHT), theme), WIDTH - 2 * MARGIN
    caption_theme = replace(theme, scale=1.1)
    bottom, top = HEIGHT - 0.8 * MARGIN, 0.8 * MARGIN + TITLE_ROOM
    is_plain, room = not (page.panels or page.derivation), (float(width), LONGEST_CAPTION)
    if is_plain:
        prompts = (len(page.answer_prompt) + 1) // 2 * PROMPT_ROOM
        room = width, bottom - top - FOOT_ROOM - prompts
    if page.image:
        image = Image.open(io.BytesIO(page.image)).convert("RGBA")
        has_text = bool(page.recap or page.caption != Caption())
        left, box = beside_picture(Box(MARGIN, top, *room), image.size, has_text)
        place = box.left, HEIGHT - box.top - box.height, box.width, box.height
        axes = figure.add_axes(tuple(np.divide(place, (WIDTH, HEIGHT) * 2)))
        axes.imshow(image, interpolation="none", aspect="auto")
        axes.set_axis_off()
        room = left, room[1]
    caption = caption_scene(
        page.caption, page.values, *room, caption_theme, TYPESETTER, page.recap, is_plain=is_plain
    )

    def draw(items: Iterable[Primitive], top: float, left: float = 0) -> None:
        pixels = pixels_of(figure, MARGIN + left, top)
        for item in items:
            if isinstance(item, Label):
                artists = label_artists(item, *item.at, pixels, False)
                if url := item.lines[0][0].url:
                    artists[0].set_url(url)
            else:
                artists = mark_artists(item, caption.view, theme, pixels)
                artists[0].set_transform(pixels)
            for artist in artists:
                figure.add_artist(artist)

    def draw_line(
        text: str, size: int, box: Box, style: Literal["plain", "bold"] = "plain"
    ) -> None:
        layout = TextLayout(TYPESETTER, theme, size).in_colour(theme.text)
        draw(line_scene(text, layout, box.width, style).items.values(), box.top, box.left)

    footer = Label((prose(page.footer),), (width, 0), 13, theme.muted, (1, 0.5), max_width=width)
    draw_line(page.title, TITLE_SIZE, Box(0, top - TITLE_ROOM, width, TITLE_ROOM), "bold")
    draw(caption.items.values(), top)
    draw([footer], bottom)
    top += caption.view.height
    bottom -= FOOT_ROOM / 2
    for index, words in enumerate(page.answer_prompt):  # Two to a row.
        at = GAP / 2 + index % 2 * room[0] / 2, top + (index // 2 + 0.15) * PROMPT_ROOM
        draw_line(words, PROMPT_SIZE, Box(*at, room[0] / 2 - GAP, PROMPT_ROOM))
    top += (len(page.answer_prompt) + 1) // 2 * PROMPT_ROOM
    top += GAP
    if page.derivation:
        size = width, bottom - top
        scene = derivation_scene(page.derivation, page.values, size, caption_theme, TYPESETTER)
        draw(scene.items.values(), top)
    if not page.panels:
        return figure

    theme = replace(theme, scale=1.0 if len(page.panels) <= 2 else 0.8)
    boxes = _boxes(len(page.panels), Box(MARGIN, top, width, bottom - top - GAP / 2))
    for index, (name, box) in enumerate(zip(page.panels, boxes, strict=True)):
        shows_case = any(PANELS[each].marks_case for each in page.panels)
        role = SubplotRole(is_primary=index == 0, shows_case=shows_case)
        subplot = Subplot(figure, box, PANELS[name], page.frame, page.view_state, theme, role)
        subplot.show(page.frame)
    return figure


def as_pdf(figures: Iterable[Figure], title: str) -> bytes:
    out = io.BytesIO()
    with rc_context(SAVING), PdfPages(out, metadata={"Title": title, **METADATA["pdf"]}) as pages:
        for figure in figures:
            pages.savefig(figure, dpi=2 * DPI, facecolor=figure.get_facecolor())
    return out.getvalue()
