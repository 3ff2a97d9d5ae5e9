"""Self-contained pages, which do not depend on earlier pages and so can be put in any order."""

from dataclasses import replace
from typing import Any

from lrviz.core.progress import Progress, no_progress
from lrviz.io.documents.document import Document
from lrviz.io.documents.writer import document_pieces
from lrviz.io.json_files import parse_json
from lrviz.lessons.lesson import Page
from lrviz.lessons.runner import TRAIN, PreparedPage
from lrviz.scenes.text.caption import Caption


def _document_command(document: Document, progress: Progress) -> dict[str, Any]:
    pieces = map(str.encode, document_pieces(document, progress))
    return {"document": parse_json(b"".join(pieces))}


def page_from_document(
    document: Document, panels: tuple[str, ...], progress: Progress = no_progress
) -> Page:
    return Page("", Caption(), "", panels, (_document_command(document, progress),))


def self_contained(prepared_page: PreparedPage, progress: Progress = no_progress) -> Page:
    start, end = prepared_page.start, prepared_page.end
    view_state = prepared_page.view_state.to_dict()
    document = Document(start, "", view_state, override_names=prepared_page.override_names)
    commands = [_document_command(document, progress)]
    if start is not end:
        commands.append({TRAIN: end.primary.state.step, "seconds": prepared_page.seconds})
    return replace(prepared_page.page, commands=tuple(commands))


def is_self_contained(page: Page) -> bool:
    document = page.commands[0].get("document") if page.commands else None
    return isinstance(document, dict) and "cursor" in document


def plays_training(page: Page) -> bool:
    return TRAIN in page.commands[-1] and page.commands[-1].get("seconds") != 0


def last_step_of(page: Page) -> int:
    """Return the step at which a self-contained page ends."""
    return page.commands[-1].get(TRAIN, page.commands[0]["document"]["cursor"])


def with_playback(page: Page, is_wanted: bool) -> Page:
    """Return the page with or without playing the training from step 0 when it opens."""
    document, goal = page.commands[0], last_step_of(page)
    if is_wanted:
        return replace(page, commands=(document, {TRAIN: 0}, {TRAIN: goal}))
    if document["document"]["cursor"] == goal:
        return replace(page, commands=(document,))
    return replace(page, commands=(document, {TRAIN: goal, "seconds": 0}))
