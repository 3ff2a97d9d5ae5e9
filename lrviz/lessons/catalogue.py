"""The built-in lessons in course order, and opening a lesson by name, number or path."""

from dataclasses import replace
from pathlib import Path

from lrviz import resources
from lrviz.core.errors import LrvizError
from lrviz.core.locale import current_locale
from lrviz.core.progress import Progress, no_progress
from lrviz.io.files import stamp_of
from lrviz.lessons.lesson import SUFFIX, Lesson, load_lesson, named, parse_lesson
from lrviz.lessons.notation import in_notation
from lrviz.lessons.runner import PreparedLesson, prepare_lesson, prepare_page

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
)
_NUMBERED = {str(number): name for number, name in enumerate(NAMES, 1)}


_loaded: dict[tuple[str, str], Lesson] = {}


def built_in(name: str) -> Lesson:
    key = name, current_locale().notation
    if key not in _loaded:
        lesson = parse_lesson(resources.read_bytes("lessons", name + SUFFIX), name)
        _loaded.setdefault(key, in_notation(lesson))
    return _loaded[key]


def is_built_in(name: str) -> bool:
    return name in NAMES or name in _NUMBERED


def open_lesson(origin: str | Path, progress: Progress = no_progress) -> PreparedLesson:
    """Load and prepare a lesson. A str is a built-in lesson's name or number, or else a path."""
    if isinstance(origin, str) and is_built_in(origin):
        return prepare_lesson(built_in(_NUMBERED.get(origin, origin)), progress)
    if not (Path(origin).suffix or stamp_of(Path(origin))):
        raise LrvizError(f"There is no lesson called “{origin}”. Choose from: {', '.join(NAMES)}.")
    lesson = load_lesson(origin)
    with named(origin):
        return replace(prepare_lesson(lesson, progress), path=Path(origin).absolute())


def open_first_page(origin: str | Path, progress: Progress = no_progress) -> PreparedLesson:
    """As `open_lesson`, but prepare only the first page of a built-in lesson, to show it sooner.

    A user's lesson is prepared whole, so that its errors are reported before it begins.
    """
    if not (isinstance(origin, str) and is_built_in(origin)):
        return open_lesson(origin, progress)
    lesson = built_in(_NUMBERED.get(origin, origin))
    return PreparedLesson(lesson, (prepare_page(lesson.pages[0], 0, progress),))


def name_of(lesson: Lesson) -> str | None:
    return next((name for (name, _), each in _loaded.copy().items() if each is lesson), None)


def neighbour(lesson: Lesson, direction: int) -> str | None:
    """Return the name of the next (1) or previous (−1) built-in lesson, if there is one."""
    name = name_of(lesson)
    return _NUMBERED.get(str(NAMES.index(name) + 1 + direction)) if name else None


def numbered_title(lesson: Lesson) -> str:
    name = name_of(lesson)
    return f"{NAMES.index(name) + 1}. {lesson.title}" if name else lesson.title or "Lesson"
