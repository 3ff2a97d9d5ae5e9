"""Pages that stand alone, so that they can be put in any order."""

import json
from dataclasses import replace
from typing import Any

from lrviz.core.progress import Progress, no_progress
from lrviz.io.documents.document import Document
from lrviz.io.documents.writer import document_pieces
from lrviz.lessons.lesson import Page
from lrviz.lessons.runner import TRAIN, PreparedPage
from lrviz.scenes.text.caption import Caption


def _document_command(document: Document, progress: Progress) -> dict[str, Any]:
    return {"document": json.loads("".join(document_pieces(document, progress)))}


def page_of_view(
    document: Document, panels: tuple[str, ...], progress: Progress = no_progress
) -> Page:
    return Page("", Caption(), "", panels, (_document_command(document, progress),))


def self_contained(prepared_page: PreparedPage, progress: Progress = no_progress) -> Page:
    document = Document(
        prepared_page.start,
        "",
        prepared_page.view_state.to_dict(),
        override_names=prepared_page.override_names,
    )
    commands = [_document_command(document, progress)]
    if prepared_page.start is not prepared_page.end:
        commands.append(
            {TRAIN: prepared_page.end.primary.state.step, "seconds": prepared_page.seconds}
        )
    return replace(prepared_page.page, commands=tuple(commands))


def is_self_contained(page: Page) -> bool:
    document = page.commands[0].get("document") if page.commands else None
    return isinstance(document, dict) and "cursor" in document


def plays_training(page: Page) -> bool:
    return TRAIN in page.commands[-1] and page.commands[-1].get("seconds") != 0


def last_step_of(page: Page) -> int:
    """Of a page that stands alone."""
    return page.commands[-1].get(TRAIN, page.commands[0]["document"]["cursor"])


def with_playback(page: Page, is_wanted: bool) -> Page:
    """With or without the training played from step 0 as the page opens."""
    document, goal = page.commands[0], last_step_of(page)
    if is_wanted:
        return replace(page, commands=(document, {TRAIN: 0}, {TRAIN: goal}))
    is_there = document["document"]["cursor"] == goal
    return replace(page, commands=(document, *[{TRAIN: goal, "seconds": 0}] * (not is_there)))
