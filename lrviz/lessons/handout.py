"""A lesson on paper: a sheet for each page, so that no answer stands beside its question."""

from typing import TYPE_CHECKING

from lrviz.core.progress import Progress, unwatched, watched
from lrviz.io.files import PathLike, known_suffix, write_file
from lrviz.lessons.catalogue import numbered_title
from lrviz.lessons.rehearsal import Rehearsed, Showing
from lrviz.scenes.theme import LIGHT, Theme

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _figure(showing: Showing, footer: str, theme: Theme) -> "Figure":
    from lrviz.figures.handout import Sheet, sheet_figure  # Loads matplotlib.

    page = showing.page
    # A table that scrolls has no form on paper.
    panels = tuple(dict.fromkeys("step" if name == "shares" else name for name in page.panels))
    words = page.title, page.caption, page.hint, footer
    return sheet_figure(Sheet(*words, panels, showing.frame, showing.look, showing.values), theme)


def page_picture(showing: Showing, theme: Theme) -> bytes:
    """As PNG."""
    from lrviz.figures.page import drawing, figure_file

    with drawing():
        return figure_file(_figure(showing, "", theme), "png")


def write_handout(
    rehearsed: Rehearsed, path: PathLike, theme: Theme = LIGHT, progress: Progress = unwatched
) -> None:
    from lrviz.figures.handout import as_pdf
    from lrviz.figures.page import drawing

    known_suffix(path, [".pdf"])
    title, count = numbered_title(rehearsed.lesson), len(rehearsed.showings)
    figures = (
        _figure(showing, f"{title}   ·   {number} of {count}", theme)
        for number, showing in enumerate(watched(rehearsed.showings, progress), 1)
    )
    with drawing():
        content = as_pdf(figures, title)
    write_file(path, content)
