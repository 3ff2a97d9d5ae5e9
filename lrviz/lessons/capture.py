"""Self-contained pages, which do not depend on earlier pages and so can be put in any order."""

from dataclasses import replace
from typing import Any

from lrviz.core.progress import Progress, no_progress, with_progress
from lrviz.io.documents.document import Document
from lrviz.io.documents.writer import document_pieces
from lrviz.io.json_files import parse_json
from lrviz.lessons.lesson import PLAIN_PAGE, Page, as_answer_page
from lrviz.lessons.runner import TRAIN, PreparedLesson, PreparedPage


def _document_command(document: Document, progress: Progress) -> dict[str, Any]:
    pieces = map(str.encode, document_pieces(document, progress))
    return {"document": parse_json(b"".join(pieces))}


def page_from_document(
    document: Document, panels: tuple[str, ...], progress: Progress = no_progress
) -> Page:
    return replace(PLAIN_PAGE, panels=panels, commands=(_document_command(document, progress),))


def _commands(prepared_page: PreparedPage) -> tuple[dict[str, Any], ...]:
    start, end = prepared_page.start, prepared_page.end
    view_state = prepared_page.view_state.to_dict()
    document = Document(start, "", view_state, override_names=prepared_page.override_names)
    commands = [_document_command(document, no_progress)]
    if start is not end:
        commands.append({TRAIN: end.primary.state.step, "seconds": prepared_page.seconds})
    return tuple(commands)


def self_contained(lesson: PreparedLesson, index: int) -> Page:
    """Return the page with its own copy of the model that answers its question."""
    page = replace(lesson.lesson.pages[index], commands=_commands(lesson.prepared_pages[index]))
    if page.answer is None:
        return page
    shown = lesson.answering(index)
    own = replace(as_answer_page(shown.page), commands=_commands(shown))
    return replace(page, answer_page=own)


def self_contained_pages(lesson: PreparedLesson, progress: Progress = no_progress) -> list[Page]:
    indices = range(len(lesson.prepared_pages))
    return [self_contained(lesson, index) for index in with_progress(indices, progress)]


def has_view(page: Page) -> bool:
    document = page.commands[0].get("document") if page.commands else None
    return isinstance(document, dict) and "cursor" in document


def is_self_contained(page: Page) -> bool:
    return has_view(page) or not (page.commands or page.shown_panels)


def plays_training(page: Page) -> bool:
    return has_view(page) and TRAIN in page.commands[-1] and page.commands[-1].get("seconds") != 0


def last_step_of(page: Page) -> int:
    """Return the step at which a self-contained page ends."""
    if not has_view(page):
        return 0
    return page.commands[-1].get(TRAIN, page.commands[0]["document"]["cursor"])


def with_playback(page: Page, is_wanted: bool) -> Page:
    """Return the page with or without playing the training from step 0 when it opens."""
    document, goal = page.commands[0], last_step_of(page)
    if is_wanted:
        return replace(page, commands=(document, {TRAIN: 0}, {TRAIN: goal}))
    if document["document"]["cursor"] == goal:
        return replace(page, commands=(document,))
    return replace(page, commands=(document, {TRAIN: goal, "seconds": 0}))
