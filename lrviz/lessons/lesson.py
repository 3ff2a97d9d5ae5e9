"""The lesson file. docs/lesson-files.md describes it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, dataclass, replace
from difflib import get_close_matches
from json import JSONDecodeError
from typing import Any

from lrviz.core.errors import LrvizError, error_prefix
from lrviz.core.locale import LANGUAGES, NOTATION_NAMES, Locale, current_locale, using
from lrviz.io.file_kinds import FileKind
from lrviz.io.files import PathLike, known_suffix, write_file
from lrviz.io.json_files import BadField, Format, encode, member, read_saved_work, require
from lrviz.lessons.answers import Answer, ChoiceAnswer, check_choices, parse_answer
from lrviz.lessons.images import MAX_LESSON_BYTES, MEGABYTE, EmbeddedImage, image_from_url
from lrviz.lessons.migrations import MIGRATIONS
from lrviz.scenes.drawing.spans import shortened
from lrviz.scenes.panels import PANELS
from lrviz.scenes.text.formulas import LIVE
from lrviz.scenes.text.markup import Caption, line_pieces, unescaped

LESSON = Format("lrviz-lesson", 3, "an lrviz lesson", MIGRATIONS)
SUFFIX = FileKind.LESSON.suffix
MAX_PAGES, MAX_PANELS, MAX_FORMULAS, MAX_COMMANDS = 200, 4, 4, 100
MAX_DERIVATION_LINES = 8
# The maximum length of each field, in characters.
MAX_LENGTHS = {
    "title": 100,
    "summary": 200,
    "text": 1000,
    "question": 300,
    "hint": 300,
    "alt": 300,
    "formulas": 400,
    "derivation": 600,
}
PAGE_KEYS = (
    *("title", "text", "question", "answer", "derivation", "formulas", "hint", "panels", "do"),
    *("answer_page", "image", "alt"),
)
ANSWER_PAGE_KEYS = "formulas", "panels", "do"
OTHER_NAMES = {"caption": "text", "commands": "do", "actions": "do", "predict": "question"}
# JSON reads the start of \times, \rho and \nabla as a control character.
_LOST_BACKSLASH = re.compile(r"[\t\r][a-z]|\n(abla|eq?|u|ot)\b")
BACKSLASHES = "Write each backslash twice, as in \\\\frac."


@dataclass(frozen=True)
class Page:
    """One page of a lesson.

    `commands` continue from where the previous page ended. `hint` suggests something to try.
    A `derivation` is shown in place of the panels. `answer` is what the question takes, and
    `answer_page` shows it if the next page does not. `alt` describes the `image`.
    """

    title: str
    caption: Caption
    hint: str
    panels: tuple[str, ...]
    commands: tuple[Mapping[str, Any], ...]
    derivation: tuple[str, ...] = ()
    answer: Answer | None = None
    answer_page: "Page | None" = None
    image: EmbeddedImage | None = None
    alt: str = ""

    @property
    def is_plain(self) -> bool:
        return not (self.panels or self.derivation)

    @property
    def shown_panels(self) -> tuple[str, ...]:
        return () if self.derivation else self.panels


PLAIN_PAGE = Page("", Caption(), "", (), ())


def live_formulas(page: Page) -> tuple[str, ...]:
    return tuple(filter(LIVE.search, page.caption.formulas))


def as_answer_page(page: Page) -> Page:
    """Return the part of a page that is shown with the answer to the question before it."""
    return Page("", Caption(formulas=live_formulas(page)), "", page.shown_panels, page.commands)


@dataclass(frozen=True)
class Lesson:
    """With no `notation` or `language` of its own, a lesson takes that of the window or export."""

    title: str
    summary: str
    pages: tuple[Page, ...]
    notation: str | None = None
    language: str | None = None

    def locale(self, usual: Locale) -> Locale:
        return Locale(self.notation or usual.notation, self.language or usual.language)


# Returns the pages of a built-in lesson, given its name and any list of page numbers.
Include = Callable[[Any, Any], Sequence[Page]]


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
    if len(unescaped(text)) > MAX_LENGTHS[field]:
        raise LrvizError(
            f"It has {len(text):,} characters, and the limit is {MAX_LENGTHS[field]:,}."
        )
    formulas = [text] if field in ("formulas", "derivation") else re.findall(r"\$([^$]*)\$", text)
    if re.search(r"[\b\f]", text) or any(map(_LOST_BACKSLASH.search, formulas)):
        raise LrvizError(BACKSLASHES)


def check_words(page: Page, index: int) -> None:
    """Check the page's text. Parsing does not, so that a draft that fails can still be opened."""
    texts = {"title": page.title, "hint": page.hint, "alt": page.alt, **vars(page.caption)}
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
    with naming_errors(index, "title"):
        line_pieces(page.title)
    with naming_errors(index, "image"):
        if page.image and not page.is_plain:
            raise LrvizError("Only a page with no panels and no derivation can have a picture.")
        if page.image:
            page.image.check_pixels()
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
    if not isinstance(items, list) or len(items) > maximum:
        raise LrvizError(f"It must be a list in square brackets, of 0 to {maximum} items.")
    return items


def _check_keys(block: dict[str, Any], *known: str) -> None:
    if unknown := block.keys() - known:
        raise LrvizError(f'It cannot have "{min(unknown)[:40]}". It takes: {", ".join(known)}.')


def _page(block: dict[str, Any], index: int) -> Page:
    for key in block.keys() - set(PAGE_KEYS):
        for near in get_close_matches(
            key[:40].lower(), [*PAGE_KEYS, *OTHER_NAMES, "include"], 1, 0.75
        ):
            meant = OTHER_NAMES.get(near, near)
            raise LrvizError(f'Page {index + 1}, "{key[:40]}": Did you mean "{meant}"?')
    with naming_errors(index, "formulas"):
        formulas = [_as_text(each) for each in _items(block, "formulas", MAX_COMMANDS, [])]
    with naming_errors(index, "derivation"):
        lines = tuple(map(_as_text, _items(block, "derivation", MAX_COMMANDS, [])))
    with naming_errors(index, "answer"):
        answer = parse_answer(block["answer"]) if "answer" in block else None
    with naming_errors(index, "panels"):
        panels = _items(block, "panels", MAX_PANELS, [] if "image" in block else ["data"])
        for panel in panels:
            choose_from("panel", panel, PANELS)
    with naming_errors(index, "do"):
        commands = _items(block, "do", MAX_COMMANDS, [])
        if not all(isinstance(command, dict) for command in commands):
            raise LrvizError('Each command must be an object, such as {"train_to": 50}.')
    with naming_errors(index, "image"):
        image = image_from_url(_as_text(block["image"])) if "image" in block else None
    title, text, question, hint, alt = (
        _text(block, field, index) for field in ("title", "text", "question", "hint", "alt")
    )
    answer_page = None
    if answer and "answer_page" in block:
        with naming_errors(index, "answer_page"):
            _check_keys(member(block, "answer_page", dict), *ANSWER_PAGE_KEYS)
        answer_page = _page({"panels": panels, **block["answer_page"]}, index)
    return Page(
        title,
        Caption(text, question, tuple(formulas)),
        hint,
        panels=tuple(dict.fromkeys(panels)),
        commands=tuple(commands),
        derivation=lines,
        answer=answer,
        answer_page=answer_page,
        image=image,
        alt=alt,
    )


def _check_page_count(count: int) -> None:
    if count > MAX_PAGES:
        raise LrvizError(f"It has {count:,} pages, and the limit is {MAX_PAGES}.")


def check_size(pages: Sequence[Page]) -> None:
    _check_page_count(len(pages))
    if sum(len(page.image.content) for page in pages if page.image) > MAX_LESSON_BYTES:
        raise LrvizError(
            f"With page {len(pages)}, its pictures have more than the limit of "
            f"{MAX_LESSON_BYTES // MEGABYTE} MB."
        )


def _pages(blocks: list[Any], include: Include | None) -> tuple[Page, ...]:
    _check_page_count(len(blocks))
    pages: list[Page] = []
    for block in blocks:
        if not isinstance(block, dict):
            raise LrvizError(f"Page {len(pages) + 1} must be an object in braces.")
        if include and "include" in block:
            with naming_errors(len(pages), "include"):
                _check_keys(block, "include", "pages")
                pages += include(block["include"], block.get("pages"))
        else:
            pages.append(_page(block, len(pages)))
        check_size(pages)
    return tuple(pages)


def _declared(whole: dict[str, Any], field: str, known: Any) -> str | None:
    if field in whole:
        with naming_errors(None, field):
            choose_from(field, whole[field], known)
    return whole.get(field)


def parse_lesson(content: bytes, path: PathLike, include: Include | None = None) -> Lesson:
    """Parse a lesson file. Its commands and formulas are checked later, by `prepare_lesson`."""

    def read(whole: dict[str, Any]) -> Lesson:
        pages = member(whole, "pages", list)
        require(pages, "pages")
        with named(path):
            title, summary = (
                shortened(_text(whole, field, None), MAX_LENGTHS[field])
                for field in ("title", "summary")
            )
            notation = _declared(whole, "notation", NOTATION_NAMES)
            lesson = Lesson(title, summary, (), notation, _declared(whole, "language", LANGUAGES))
            with using(lesson.locale(current_locale())):
                return replace(lesson, pages=_pages(pages, include))

    try:
        return LESSON.parse(content, path, read)
    except LrvizError as error:
        cause = error.__cause__
        if isinstance(cause, JSONDecodeError) and cause.msg.startswith("Invalid \\"):
            raise LrvizError(f"{error} {BACKSLASHES}") from error
        raise


def named(path: PathLike) -> AbstractContextManager[None]:
    return error_prefix(f"{path} is faulty.")


def load_lesson(path: PathLike, include: Include | None = None) -> Lesson:
    return parse_lesson(read_saved_work(path), path, include)


def _saved_page(page: Page) -> dict[str, Any]:
    shown = page.answer and page.answer_page
    optional = {
        "answer": page.answer and asdict(page.answer),
        "answer_page": shown and {key: _saved_page(shown)[key] for key in ANSWER_PAGE_KEYS},
        "derivation": page.derivation,
        "image": page.image and page.image.url,
        "alt": page.alt,
    }
    return {
        "title": page.title,
        **vars(page.caption),
        **{key: value for key, value in optional.items() if value},
        "hint": page.hint,
        "panels": page.panels,
        "do": list(page.commands),
    }


def lesson_json(lesson: Lesson) -> str:
    fields = {key: value for key, value in vars(lesson).items() if value is not None}
    whole = {**LESSON.header(), **fields, "pages": [*map(_saved_page, lesson.pages)]}
    return "".join(encode(whole))


def save_lesson(lesson: Lesson, path: PathLike) -> None:
    known_suffix(path, [SUFFIX])
    write_file(path, lesson_json(lesson).encode() + b"\n")
