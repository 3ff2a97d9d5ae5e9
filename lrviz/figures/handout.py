"""Lesson pages as A4 figures, and those figures as one PDF."""

import io
from collections.abc import Iterable
from dataclasses import dataclass, replace

from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from lrviz.figures.artists import mark_artists
from lrviz.figures.layout import METADATA, SAVING, blank_figure
from lrviz.figures.subplot import Subplot, SubplotRole, pixels_of
from lrviz.figures.text import DPI, TYPESETTER, label_artists
from lrviz.scenes.drawing.primitives import Label, Primitive
from lrviz.scenes.drawing.spans import bold, prose
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels import PANELS
from lrviz.scenes.text.caption import Caption, Recap, caption_scene
from lrviz.scenes.text.derivation import derivation_scene
from lrviz.scenes.text.formulas import Lookup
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
    # Plain text that says how to answer the question, such as its choices.
    answer_prompt: tuple[str, ...]
    derivation: tuple[str, ...]
    footer: str
    panels: tuple[str, ...]
    frame: Frame
    view_state: ViewState
    values: Lookup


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
    caption = caption_scene(
        page.caption, page.values, width, LONGEST_CAPTION, caption_theme, TYPESETTER, page.recap
    )

    def draw(items: Iterable[Primitive], top: float) -> None:
        pixels = pixels_of(figure, MARGIN, top)
        for item in items:
            if isinstance(item, Label):
                artists = label_artists(item, *item.at, pixels, False)
            else:
                artists = mark_artists(item, caption.view, theme, pixels)
                artists[0].set_transform(pixels)
            for artist in artists:
                figure.add_artist(artist)

    bottom, top = HEIGHT - 0.8 * MARGIN, 0.8 * MARGIN + TITLE_ROOM
    title = Label((bold(page.title),), (0, 0), TITLE_SIZE, theme.text, (0, 0), max_width=width)
    footer = Label((prose(page.footer),), (width, 0), 13, theme.muted, (1, 0.5), max_width=width)
    draw([title], top - TITLE_ROOM)
    draw(caption.items.values(), top)
    draw([footer], bottom)
    top += caption.view.height
    bottom -= FOOT_ROOM / 2
    for index, words in enumerate(page.answer_prompt):  # Two to a row.
        at = GAP / 2 + index % 2 * width / 2, (index // 2 + 0.6) * PROMPT_ROOM
        room = width / 2 - GAP
        draw([Label((prose(words),), at, PROMPT_SIZE, theme.text, (0, 0.5), max_width=room)], top)
    top += (len(page.answer_prompt) + 1) // 2 * PROMPT_ROOM
    top += GAP
    if page.derivation:
        size = width, bottom - top
        scene = derivation_scene(page.derivation, page.values, size, caption_theme, TYPESETTER)
        draw(scene.items.values(), top)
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
