"""Changing the notation of a lesson that was assembled from built-in pages."""

from collections.abc import Callable
from dataclasses import replace

from lrviz.core.locale import Locale, current_locale, using
from lrviz.lessons.catalogue import NAMES, built_in
from lrviz.lessons.lesson import Lesson, Page
from lrviz.lessons.notation import with_texts
from lrviz.scenes.text.markup import INLINE


def _texts(pages: list[Page]) -> list[str]:
    found: list[str] = []

    def note(text: str, _rewrite: Callable[[str], str]) -> str:
        found.append(text)
        return text

    for page in pages:
        with_texts(page, note)
    return found


def _built_in_texts(notation: str) -> list[str]:
    """Return each text of the built-in pages, and then each formula inside those."""
    with using(Locale(notation)):
        texts = _texts([page for name in NAMES for page in built_in(name).pages])
    return texts + [formula[0] for text in texts for formula in INLINE.finditer(text)]


def rewrite_built_in_text(lesson: Lesson, notation: str) -> Lesson:
    """Rewrite each text and formula that reads as in a built-in lesson. All else stays."""
    old = lesson.notation or current_locale().notation
    if notation == old or not lesson.pages:
        return replace(lesson, notation=notation)
    changes = dict(zip(_built_in_texts(old), _built_in_texts(notation), strict=True))

    def rewritten(text: str, _rewrite: Callable[[str], str]) -> str:
        return changes.get(text) or INLINE.sub(lambda old: changes.get(old[0], old[0]), text)

    pages = tuple(with_texts(page, rewritten) for page in lesson.pages)
    return replace(lesson, notation=notation, pages=pages)


def pages_with_own_text(lesson: Lesson) -> list[int]:
    """Return the numbers of the pages that a change of notation may not have rewritten whole."""
    known = {"", *_built_in_texts(lesson.notation or current_locale().notation)}
    pages = enumerate(lesson.pages, 1)
    return [number for number, page in pages if not known.issuperset(_texts([page]))]
