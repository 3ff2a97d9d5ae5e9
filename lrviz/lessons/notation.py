"""A built-in lesson in the notation in use. A user's lesson keeps the symbols that it has."""

import re
from collections.abc import Callable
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


def with_texts(page: Page, change: Callable[[str, Callable[[str], str]], str]) -> Page:
    """Apply `change` to each text of the page. It is also given what rewrites that kind of text."""

    def each(texts: tuple[str, ...], rewrite: Callable[[str], str]) -> tuple[str, ...]:
        return tuple(change(text, rewrite) for text in texts)

    caption, answer = page.caption, page.answer
    title, text, question, hint = each(
        (page.title, caption.text, caption.question, page.hint), _in_text
    )
    if isinstance(answer, ChoiceAnswer):
        answer = replace(answer, choices=each(answer.choices, _in_text))
    return replace(
        page,
        title=title,
        caption=Caption(text, question, each(caption.formulas, in_latex)),
        hint=hint,
        derivation=each(page.derivation, _in_derivation),
        answer=answer,
        answer_page=page.answer_page and with_texts(page.answer_page, change),
    )


def in_notation(lesson: Lesson) -> Lesson:
    pages = tuple(with_texts(page, lambda text, rewrite: rewrite(text)) for page in lesson.pages)
    return replace(lesson, summary=in_words(lesson.summary), pages=pages)
