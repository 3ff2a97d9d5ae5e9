"""A built-in lesson in the notation in use. A user's lesson keeps the symbols that it has."""

import re
from dataclasses import replace

from lrviz.core.notation import in_latex, in_words
from lrviz.lessons.answers import ChoiceAnswer
from lrviz.lessons.lesson import Lesson, Page
from lrviz.scenes.text.markup import Caption


def _in_text(text: str) -> str:
    parts = re.split(r"(\$[^$]+\$|\[\[.*?\]\])", text)
    return "".join((in_latex if index % 2 else in_words)(part) for index, part in enumerate(parts))


def _in_derivation(line: str) -> str:
    equation, sign, reason = line.partition("&&")
    return in_latex(equation) + sign + _in_text(reason)


def _rewritten(page: Page) -> Page:
    caption, answer = page.caption, page.answer
    formulas = tuple(map(in_latex, caption.formulas))
    if isinstance(answer, ChoiceAnswer):
        answer = replace(answer, choices=tuple(map(_in_text, answer.choices)))
    return replace(
        page,
        title=_in_text(page.title),
        caption=Caption(_in_text(caption.text), _in_text(caption.question), formulas),
        hint=_in_text(page.hint),
        derivation=tuple(map(_in_derivation, page.derivation)),
        answer=answer,
    )


def in_notation(lesson: Lesson) -> Lesson:
    pages = tuple(map(_rewritten, lesson.pages))
    return replace(lesson, summary=in_words(lesson.summary), pages=pages)
