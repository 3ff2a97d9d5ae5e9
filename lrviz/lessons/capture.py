"""Pages that stand alone, so that they can be put in any order."""

import json
from dataclasses import replace
from typing import Any

from lrviz.core.progress import Progress, unwatched
from lrviz.io.documents.document import Document
from lrviz.io.documents.writer import document_pieces
from lrviz.lessons.lesson import Page
from lrviz.lessons.rehearsal import TRAIN, Showing
from lrviz.scenes.caption import Caption


def _bringing(document: Document, progress: Progress) -> dict[str, Any]:
    return {"document": json.loads("".join(document_pieces(document, progress)))}


def page_of_view(
    document: Document, panels: tuple[str, ...], progress: Progress = unwatched
) -> Page:
    return Page("", Caption(), "", panels, (_bringing(document, progress),))


def standing_alone(showing: Showing, progress: Progress = unwatched) -> Page:
    document = Document(showing.start, "", showing.look.as_view(), rivals=showing.rivals)
    commands = [_bringing(document, progress)]
    if showing.start is not showing.end:
        commands.append({TRAIN: showing.end.lead.state.step, "seconds": showing.seconds})
    return replace(showing.page, commands=tuple(commands))


def stands_alone(page: Page) -> bool:
    document = page.commands[0].get("document") if page.commands else None
    return isinstance(document, dict) and "cursor" in document


def is_watched(page: Page) -> bool:
    return TRAIN in page.commands[-1] and page.commands[-1].get("seconds") != 0


def last_step_of(page: Page) -> int:
    """Of a page that stands alone."""
    return page.commands[-1].get(TRAIN, page.commands[0]["document"]["cursor"])


def watched(page: Page, is_wanted: bool) -> Page:
    """With or without the training played from step 0 as the page opens."""
    document, goal = page.commands[0], last_step_of(page)
    if is_wanted:
        return replace(page, commands=(document, {TRAIN: 0}, {TRAIN: goal}))
    is_there = document["document"]["cursor"] == goal
    return replace(page, commands=(document, *[{TRAIN: goal, "seconds": 0}] * (not is_there)))
