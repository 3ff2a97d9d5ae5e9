"""A lesson that a teacher is making. Every page of it stands alone."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from lrviz.core.errors import LrvizError
from lrviz.lessons.lesson import MAX_PAGES, Lesson, Page

EMPTY = Lesson("My lesson", "", ())


class _Removed(NamedTuple):
    """If only its view went, `successor` is the first command of the one that took its place."""

    place: int
    page: Page
    successor: object = None


class Draft:
    """`index` is the page being written. `saved` is the lesson as it was last put in a file."""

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
    def can_put_back(self) -> bool:
        return bool(self._removed)

    def _splice(self, start: int, stop: int, *pages: Page) -> None:
        own = self.lesson.pages
        self.lesson = replace(self.lesson, pages=(*own[:start], *pages, *own[stop:]))

    def retitle(self, title: str) -> None:
        self.lesson = replace(self.lesson, title=title)

    def insert(self, page: Page, index: int | None = None) -> None:
        """At the end, unless told where."""
        count = len(self.lesson.pages)
        if count >= MAX_PAGES:
            raise LrvizError(f"The limit is {MAX_PAGES} pages a lesson.")
        self.index = count if index is None else min(index, count)
        self._splice(self.index, self.index, page)

    def apply_edit(self, **changes: Any) -> None:
        self._splice(self.index, self.index + 1, replace(self.lesson.pages[self.index], **changes))

    def move(self, direction: int) -> None:
        page, target = self.lesson.pages[self.index], self.index + direction
        self._splice(self.index, self.index + 1)
        self.insert(page, max(target, 0))

    def remove(self) -> None:
        self._removed.append(_Removed(self.index, self.lesson.pages[self.index]))
        self._splice(self.index, self.index + 1)
        self.index = min(self.index, len(self.lesson.pages) - 1)

    def turn_to(self, page: Page, index: int) -> None:
        """To the page with the same words, if there is one; of several, the nearest to there."""
        alike = (
            place
            for place, own in enumerate(self.lesson.pages)
            if (own.title, own.caption) == (page.title, page.caption)
        )
        self.index = min(alike, key=lambda place: abs(place - index), default=self.index)

    def take_view(self, view: Page) -> None:
        """The page keeps its words and its choice of panels."""
        if self.page:
            self._removed.append(_Removed(self.index, self.page, view.commands[0]))
            self.apply_edit(commands=view.commands)

    def put_back(self) -> None:
        """The page or the view that went last."""
        index, page, successor = self._removed[-1]
        pages = enumerate(self.lesson.pages)
        if places := [place for place, own in pages if own.commands[0] is successor]:
            self.index = places[0]
            self.apply_edit(commands=page.commands)
        else:
            self.insert(page, index)
        self._removed.pop()
