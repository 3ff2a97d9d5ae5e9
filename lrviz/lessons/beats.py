"""What each click adds to a page: its text, the lines of a derivation, its question, the answer."""

from dataclasses import replace
from typing import Literal, NamedTuple

from lrviz.lessons.lesson import Page, live_formulas
from lrviz.scenes.text.markup import Caption


class Beat(NamedTuple):
    """One state of a page between two clicks. `lines` counts the derivation's lines so far."""

    kind: Literal["text", "question", "answer"]
    lines: int = 0


def beats_of(page: Page) -> list[Beat]:
    """A question never arrives with the text, which may explain the answer before it."""
    caption, count = page.caption, len(page.derivation)
    beats = [Beat("text", lines) for lines in range(1, count + 1)]
    if not beats and (caption.text or caption.formulas or not caption.question):
        beats.append(Beat("text"))
    if caption.question:
        beats.append(Beat("question", count))
    if page.answer:
        beats.append(Beat("answer", count))
    return beats


def captions_for(page: Page, beat: Beat) -> list[Caption]:
    """Return what the text or the question may show, the fullest first."""
    caption = page.caption
    if beat.kind == "question":
        return [caption, replace(caption, text=""), Caption(question=caption.question)]
    return [replace(caption, question="") if beat.kind == "text" else Caption()]


def answer_captions(page: Page, answering: Page, question: str) -> list[Caption]:
    """The same for the answer. Only the answering page's formulas are true of its model."""
    alone = Caption(question=question)
    if answering is page:
        return [replace(page.caption, question=question), alone]
    return [replace(alone, formulas=live_formulas(answering)), alone]
