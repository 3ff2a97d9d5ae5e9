"""The built-in lessons in course order, and opening a lesson by name, number or path."""

import time
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from lrviz import resources
from lrviz.core.errors import LrvizError
from lrviz.core.locale import current_locale
from lrviz.core.progress import Progress, no_progress
from lrviz.io.files import stamp_of
from lrviz.lessons.lesson import (
    MAX_PAGES,
    SUFFIX,
    Lesson,
    Page,
    as_answer_page,
    choose_from,
    load_lesson,
    named,
    parse_lesson,
)
from lrviz.lessons.notation import in_notation
from lrviz.lessons.runner import PreparedLesson, PreparedPage, prepare_pages

NAMES = (
    "which",
    "odds",
    "linear",
    "likelihood",
    "cross-entropy",
    "mse",
    "chain-rule",
    "four-cases",
    "descent",
    "fine-print",
    "one-vs-rest",
    "softmax",
    "many-features",
    "odds-ratios",
    "overfitting",
    "rare-class",
    "neural-networks",
    "how-sure",
)
_NUMBERED = {str(number): name for number, name in enumerate(NAMES, 1)}
# Lessons that only include others.
LECTURES = "one-lecture", "machine-learning", "statistics"
# The seconds for which a user's lesson is checked, after its first page, before it is shown.
FIRST_CHECK = 0.3


_loaded: dict[tuple[str, str], Lesson] = {}


def built_in(name: str) -> Lesson:
    key = name, current_locale().notation
    if key not in _loaded:
        lesson = parse_lesson(resources.read_bytes("lessons", name + SUFFIX), name)
        _loaded.setdefault(key, in_notation(lesson))
    return _loaded[key]


def included(name: Any, numbers: Any = None) -> list[Page]:
    """Return pages of a built-in lesson, each with the commands of those that are left out."""
    choose_from("lesson", name, NAMES)
    source = built_in(name).pages
    numbers = list(range(1, len(source) + 1)) if numbers is None else numbers
    is_list = isinstance(numbers, list) and 0 < len(numbers) <= MAX_PAGES
    if not (is_list and all(type(each) is int and 1 <= each <= len(source) for each in numbers)):
        raise LrvizError(f'Its "pages" must be a list of numbers from 1 to {len(source)}.')
    # The commands of the first `done` pages have been run.
    pages, done = [], 0
    for number, following in zip(numbers, [*numbers[1:], None], strict=True):
        needed = source[done if done < number else 0 : number]
        page = replace(needed[-1], commands=sum((each.commands for each in needed), ()))
        done = number
        if page.answer:
            page = replace(page, answer_page=as_answer_page(source[number]))
            done += following != number + 1
        pages.append(page)
    return pages


def _lecture(name: str) -> Lesson:
    return parse_lesson(resources.read_bytes("lessons", name + SUFFIX), name, included)


def lesson_called(name: str) -> Lesson:
    return _lecture(name) if name in LECTURES else built_in(_NUMBERED.get(name, name))


def is_built_in(name: str) -> bool:
    return name in (*NAMES, *LECTURES, *_NUMBERED)


def remaining_pages(opened: PreparedLesson, progress: Progress) -> Iterator[PreparedPage]:
    """Prepare the lesson from its start, and yield the pages that it does not have yet."""
    with named(opened.path) if opened.path else nullcontext():
        pages = prepare_pages(opened.lesson.pages, progress)
        yield from islice(pages, len(opened.prepared_pages), None)


def _unprepared(origin: str | Path) -> PreparedLesson:
    if isinstance(origin, str) and is_built_in(origin):
        return PreparedLesson(lesson_called(origin), (), name=origin)
    if not (Path(origin).suffix or stamp_of(Path(origin))):
        names = ", ".join((*NAMES, *LECTURES))
        raise LrvizError(f"There is no lesson called “{origin}”. Choose from: {names}.")
    return PreparedLesson(load_lesson(origin, included), (), Path(origin).absolute())


def open_lesson(origin: str | Path, progress: Progress = no_progress) -> PreparedLesson:
    """Load and prepare a lesson. A str is a built-in lesson's name or number, or else a path."""
    opened = _unprepared(origin)
    return replace(opened, prepared_pages=tuple(remaining_pages(opened, progress)))


def open_first_page(origin: str | Path, progress: Progress = no_progress) -> PreparedLesson:
    """As `open_lesson`, but leave pages unprepared, to show the first one sooner.

    A user's lesson gets a little longer, so that most errors are reported before it begins.
    """
    opened = _unprepared(origin)
    rest = remaining_pages(opened, progress)
    pages = [next(rest)]
    deadline = time.thread_time() + FIRST_CHECK
    while opened.path and time.thread_time() < deadline and (page := next(rest, None)):
        pages.append(page)
    return replace(opened, prepared_pages=tuple(pages))


def name_of(lesson: Lesson) -> str | None:
    return next((name for (name, _), each in _loaded.copy().items() if each is lesson), None)


def neighbour(lesson: Lesson, direction: int) -> str | None:
    """Return the name of the next (1) or previous (−1) built-in lesson, if there is one."""
    name = name_of(lesson)
    return _NUMBERED.get(str(NAMES.index(name) + 1 + direction)) if name else None


def numbered_title(lesson: Lesson) -> str:
    name = name_of(lesson)
    return f"{NAMES.index(name) + 1}. {lesson.title}" if name else lesson.title or "Lesson"
