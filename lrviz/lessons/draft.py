"""A lesson that is being edited. All its pages are self-contained."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from lrviz.core.errors import error_prefix
from lrviz.core.locale import Locale
from lrviz.lessons.lesson import Lesson, Page, check_size
from lrviz.lessons.renotation import rewrite_built_in_text

EMPTY = Lesson("My lesson", "", ())


class _Removed(NamedTuple):
    """An undo record for a page that was removed, or whose commands were replaced.

    In the second case, `successor` is the first of the new commands.
    """

    position: int
    page: Page
    successor: object = None


class Draft:
    """A lesson that a teacher is editing.

    `index` is the current page. `saved` is the lesson as it was last saved to a file.
    """

    def __init__(self, lesson: Lesson = EMPTY, is_saved: bool = True) -> None:
        self.lesson, self.index = lesson, len(lesson.pages) - 1
        self.saved = lesson if is_saved else EMPTY
        self.path: Path | None = None
        self._removed: list[_Removed] = []

    @property
    def page(self) -> Page | None:
        return self.lesson.pages[self.index] if self.lesson.pages else None

    @property
    def has_unsaved_pages(self) -> bool:
        return bool(self.lesson.pages) and self.lesson is not self.saved

    @property
    def can_restore_page(self) -> bool:
        return bool(self._removed)

    def _splice(self, start: int, stop: int, *pages: Page) -> None:
        old = self.lesson.pages
        new = *old[:start], *pages, *old[stop:]
        with error_prefix("The lesson would be too large."):
            check_size(new)
        self.lesson = replace(self.lesson, pages=new)

    def retitle(self, title: str) -> None:
        self.lesson = replace(self.lesson, title=title)

    def set_locale(self, locale: Locale) -> None:
        lesson = rewrite_built_in_text(self.lesson, locale.notation)
        self.lesson = replace(lesson, language=locale.language)

    def insert(self, pages: Sequence[Page], index: int | None = None) -> None:
        """Insert the pages at `index`, or by default at the end. The last becomes current."""
        count = len(self.lesson.pages)
        index = count if index is None else min(index, count)
        self._splice(index, index, *pages)
        self.index = index + len(pages) - 1

    def apply_edit(self, **changes: Any) -> None:
        self._splice(self.index, self.index + 1, replace(self.lesson.pages[self.index], **changes))

    def move(self, distance: int) -> None:
        page, target = self.lesson.pages[self.index], self.index + distance
        self._splice(self.index, self.index + 1)
        self.insert([page], max(target, 0))

    def remove(self) -> None:
        self._removed.append(_Removed(self.index, self.lesson.pages[self.index]))
        self._splice(self.index, self.index + 1)
        self.index = min(self.index, len(self.lesson.pages) - 1)

    def go_to(self, page: Page, index: int) -> None:
        """Go to the page with the same title and caption, if any. Prefer the nearest to `index`."""
        matches = (
            position
            for position, each in enumerate(self.lesson.pages)
            if (each.title, each.caption) == (page.title, page.caption)
        )
        self.index = min(matches, key=lambda position: abs(position - index), default=self.index)

    def replace_view(self, source: Page) -> None:
        """Give the current page the commands of `source`. It keeps its text and any panels.

        The next page then answers its question, as its own answer was about another view.
        """
        if self.page:
            self._removed.append(_Removed(self.index, self.page, source.commands[0]))
            takes_panels = self.page.is_plain and not self.page.image
            panels = source.panels if takes_panels else self.page.panels
            self.apply_edit(commands=source.commands, panels=panels, answer_page=None)

    def restore_page(self) -> None:
        """Undo the last `remove` or `replace_view`."""
        index, page, successor = self._removed[-1]
        pages = enumerate(self.lesson.pages)
        positions = [
            position for position, each in pages if any(c is successor for c in each.commands)
        ]
        if positions:
            self.index = positions[0]
            self.apply_edit(
                commands=page.commands, panels=page.panels, answer_page=page.answer_page
            )
        else:
            self.insert([page], index)
        self._removed.pop()
