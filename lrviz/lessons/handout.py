"""A lesson as a PDF. The answer to a question is printed on the next page."""

from typing import TYPE_CHECKING

from lrviz.core.locale import current_locale, using
from lrviz.core.progress import Progress, no_progress, with_progress
from lrviz.io.files import PathLike, known_suffix, write_file
from lrviz.lessons.catalogue import numbered_title
from lrviz.lessons.runner import PreparedLesson, PreparedPage
from lrviz.scenes.drawing.theme import LIGHT, Theme
from lrviz.scenes.text.markup import Recap

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _figure(
    prepared_page: PreparedPage, footer: str, theme: Theme, recap: Recap | None = None
) -> "Figure":
    from lrviz.figures.handout import HandoutPage, handout_figure  # Loads matplotlib.

    page = prepared_page.page
    prompt = page.answer.printed_prompt if page.answer else ()
    texts = page.title, recap, page.caption, prompt, page.derivation, footer
    state = prepared_page.frame, prepared_page.view_state, prepared_page.values
    return handout_figure(
        HandoutPage(*texts, page.shown_panels, *state, page.image and page.image.content), theme
    )


def page_preview(prepared_page: PreparedPage, theme: Theme) -> bytes:
    """Return the page as a PNG file."""
    from lrviz.figures.layout import drawing, figure_file

    with drawing():
        return figure_file(_figure(prepared_page, "", theme), "png")


def write_handout(
    prepared_lesson: PreparedLesson,
    path: PathLike,
    theme: Theme = LIGHT,
    progress: Progress = no_progress,
) -> None:
    from lrviz.figures.handout import as_pdf
    from lrviz.figures.layout import drawing

    known_suffix(path, [".pdf"])
    numbers, total = prepared_lesson.exported_numbers, len(prepared_lesson.prepared_pages)
    prepared_lesson = prepared_lesson.with_answer_pages()
    title, pages = numbered_title(prepared_lesson.lesson), prepared_lesson.prepared_pages
    figures = (
        _figure(
            page, f"{title}   ·   {numbers[index]} / {total}", theme, prepared_lesson.recap(index)
        )
        for index, page in enumerate(with_progress(pages, progress))
    )
    with using(prepared_lesson.lesson.locale(current_locale())), drawing():
        content = as_pdf(figures, title)
    write_file(path, content)
