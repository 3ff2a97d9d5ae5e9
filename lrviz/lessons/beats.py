"""What each click adds to a page: its text, the lines of a derivation, its question, the answer."""

from dataclasses import replace
from typing import Literal, NamedTuple

from lrviz.lessons.lesson import Page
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
    """Return what the beat may show, the fullest first. The answer itself is a Recap."""
    caption = page.caption
    if beat.kind == "question":
        return [caption, replace(caption, text=""), Caption(question=caption.question)]
    return [replace(caption, question="") if beat.kind == "text" else Caption()]
