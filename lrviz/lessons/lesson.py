"""The lesson file. docs/lesson-files.md describes it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, dataclass
from difflib import get_close_matches
from json import JSONDecodeError
from typing import Any

from lrviz.core.errors import LrvizError, error_prefix
from lrviz.io.file_kinds import FileKind
from lrviz.io.files import PathLike, known_suffix, write_file
from lrviz.io.json_files import BadField, Format, encode, member, read_saved_work, require
from lrviz.lessons.answers import Answer, ChoiceAnswer, check_choices, parse_answer
from lrviz.lessons.migrations import MIGRATIONS
from lrviz.scenes.drawing.spans import shortened
from lrviz.scenes.panels import PANELS
from lrviz.scenes.text.caption import Caption

LESSON = Format("lrviz-lesson", 3, "an lrviz lesson", MIGRATIONS)
SUFFIX = FileKind.LESSON.suffix
MAX_PAGES, MAX_PANELS, MAX_FORMULAS, MAX_COMMANDS = 100, 4, 4, 100
MAX_DERIVATION_LINES = 8
# The maximum length of each field, in characters.
MAX_LENGTHS = {
    "title": 100,
    "summary": 200,
    "text": 1000,
    "question": 300,
    "hint": 300,
    "formulas": 400,
    "derivation": 600,
}
PAGE_KEYS = "title", "text", "question", "answer", "derivation", "formulas", "hint", "panels", "do"
OTHER_NAMES = {"caption": "text", "commands": "do", "actions": "do", "predict": "question"}
# JSON reads the start of \times, \rho and \nabla as a control character.
_LOST_BACKSLASH = re.compile(r"[\t\r][a-z]|\n(abla|eq?|u|ot)\b")
BACKSLASHES = "Write each backslash twice, as in \\\\frac."


@dataclass(frozen=True)
class Page:
    """One page of a lesson.

    `commands` continue from where the previous page ended. `hint` suggests something to try.
    A `derivation` is shown in place of the panels. `answer` is what the question takes.
    """

    title: str
    caption: Caption
    hint: str
    panels: tuple[str, ...]
    commands: tuple[Mapping[str, Any], ...]
    derivation: tuple[str, ...] = ()
    answer: Answer | None = None


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    pages: tuple[Page, ...]


@contextmanager
def naming_errors(page: int | None, field: str) -> Iterator[None]:
    """Add the page and the field to any error raised inside. `page` counts from 0."""
    place = f'"{field}"' if page is None else f'Page {page + 1}, "{field}"'
    try:
        yield
    except BadField as inner:
        subject = "It" if str(inner) == field else f'Its "{inner}"'
        raise LrvizError(f"{place}: {subject} is missing or wrong.") from None
    except LrvizError as error:
        raise LrvizError(f"{place}: {error}") from error


def choose_from(noun: str, name: object, known: Any) -> None:
    if not isinstance(name, str) or name not in known:
        raise LrvizError(
            f"There is no {noun} called “{shortened(str(name), 40)}”. "
            f"Choose from: {', '.join(known)}."
        )


def _as_text(value: object) -> str:
    if not isinstance(value, str):
        raise LrvizError("It must be text in double quotes.")
    return value.encode(errors="replace").decode()


def _check_text(text: str, field: str) -> None:
    if len(text) > MAX_LENGTHS[field]:
        raise LrvizError(
            f"It has {len(text):,} characters, and the limit is {MAX_LENGTHS[field]:,}."
        )
    formulas = [text] if field in ("formulas", "derivation") else re.findall(r"\$([^$]*)\$", text)
    if re.search(r"[\b\f]", text) or any(map(_LOST_BACKSLASH.search, formulas)):
        raise LrvizError(BACKSLASHES)


def check_words(page: Page, index: int) -> None:
    """Check the page's text. Parsing does not, so that a draft that fails can still be opened."""
    texts = {"title": page.title, "hint": page.hint, **vars(page.caption)}
    lists = {
        "formulas": (texts.pop("formulas"), MAX_FORMULAS),
        "derivation": (page.derivation, MAX_DERIVATION_LINES),
    }
    for field, (lines, maximum) in lists.items():
        with naming_errors(index, field):
            if len(lines) > maximum:
                raise LrvizError(f"There are {len(lines)}, and the limit is {maximum}.")
            for line in lines:
                _check_text(line, field)
    for field, text in texts.items():
        with naming_errors(index, field):
            _check_text(text, field)
    with naming_errors(index, "answer"):
        if page.answer and not page.caption.question:
            raise LrvizError("The page has no question.")
        if isinstance(page.answer, ChoiceAnswer):
            check_choices(page.answer)


def _text(block: dict[str, Any], field: str, page: int | None) -> str:
    with naming_errors(page, field):
        return _as_text(block.get(field, ""))


def _items(block: dict[str, Any], field: str, maximum: int, default: list[Any]) -> list[Any]:
    items = block.get(field, default)
    if not isinstance(items, list) or not len(default) <= len(items) <= maximum:
        raise LrvizError(
            f"It must be a list in square brackets, of {len(default)} to {maximum} items."
        )
    return items


def _page(block: object, index: int) -> Page:
    if not isinstance(block, dict):
        raise LrvizError(f"Page {index + 1} must be an object in braces.")
    for key in block.keys() - set(PAGE_KEYS):
        for near in get_close_matches(key[:40].lower(), [*PAGE_KEYS, *OTHER_NAMES], 1, 0.75):
            meant = OTHER_NAMES.get(near, near)
            raise LrvizError(f'Page {index + 1}, "{key[:40]}": Did you mean "{meant}"?')
    with naming_errors(index, "formulas"):
        formulas = [_as_text(each) for each in _items(block, "formulas", MAX_COMMANDS, [])]
    with naming_errors(index, "derivation"):
        lines = tuple(map(_as_text, _items(block, "derivation", MAX_COMMANDS, [])))
    with naming_errors(index, "answer"):
        answer = parse_answer(block["answer"]) if "answer" in block else None
    with naming_errors(index, "panels"):
        panels = _items(block, "panels", MAX_PANELS, ["data"])
        for panel in panels:
            choose_from("panel", panel, PANELS)
    with naming_errors(index, "do"):
        commands = _items(block, "do", MAX_COMMANDS, [])
        if not all(isinstance(command, dict) for command in commands):
            raise LrvizError('Each command must be an object, such as {"train_to": 50}.')
    title, text, question, hint = (
        _text(block, field, index) for field in ("title", "text", "question", "hint")
    )
    caption = Caption(text, question, tuple(formulas))
    return Page(title, caption, hint, tuple(dict.fromkeys(panels)), tuple(commands), lines, answer)


def parse_lesson(content: bytes, path: PathLike) -> Lesson:
    """Parse a lesson file. Its commands and formulas are checked later, by `prepare_lesson`."""

    def read(whole: dict[str, Any]) -> Lesson:
        pages = member(whole, "pages", list)
        require(pages, "pages")
        with named(path):
            if len(pages) > MAX_PAGES:
                raise LrvizError(f"It has {len(pages):,} pages, and the limit is {MAX_PAGES}.")
            title, summary = (
                shortened(_text(whole, field, None), MAX_LENGTHS[field])
                for field in ("title", "summary")
            )
            parsed = (_page(page, index) for index, page in enumerate(pages))
            return Lesson(title, summary, tuple(parsed))

    try:
        return LESSON.parse(content, path, read)
    except LrvizError as error:
        cause = error.__cause__
        if isinstance(cause, JSONDecodeError) and cause.msg.startswith("Invalid \\"):
            raise LrvizError(f"{error} {BACKSLASHES}") from error
        raise


def named(path: PathLike) -> AbstractContextManager[None]:
    return error_prefix(f"{path} is faulty.")


def load_lesson(path: PathLike) -> Lesson:
    return parse_lesson(read_saved_work(path), path)


def save_lesson(lesson: Lesson, path: PathLike) -> None:
    known_suffix(path, [SUFFIX])
    pages = [
        {
            "title": page.title,
            **vars(page.caption),
            **({"answer": asdict(page.answer)} if page.answer else {}),
            **({"derivation": page.derivation} if page.derivation else {}),
            "hint": page.hint,
            "panels": page.panels,
            "do": list(page.commands),
        }
        for page in lesson.pages
    ]
    whole = {**LESSON.header(), "title": lesson.title, "summary": lesson.summary, "pages": pages}
    write_file(path, "".join(encode(whole)).encode() + b"\n")
