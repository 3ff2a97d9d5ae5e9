"""A lesson as one web page."""

import numpy as np

from lrviz.core.locale import current_locale, using
from lrviz.core.progress import Progress, no_progress, part_of
from lrviz.io.files import PathLike, write_file
from lrviz.lessons.answers import ChoiceAnswer, ClickAnswer, NumberAnswer
from lrviz.lessons.catalogue import numbered_title
from lrviz.lessons.runner import PreparedLesson, PreparedPage
from lrviz.lessons.values import LiveValues
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.text.markup import without_latex
from lrviz.training.analysis.frame import Frame
from lrviz.training.history.sampling import steps_shown
from lrviz.web.document import html_document
from lrviz.web.recording import Recording
from lrviz.web.run_page import FRAMES_PER_SECOND
from lrviz.web.store import Json, Store
from lrviz.web.text import TextEncoder

# To keep the export quick, a lesson's animated pages share LESSON_FRAMES frames.
# Each page's share is kept between two and three seconds of playback.
LESSON_FRAMES = 210
MIN_PAGE_FRAMES, MAX_PAGE_FRAMES = 2 * FRAMES_PER_SECOND, 3 * FRAMES_PER_SECOND
# A click is checked by interpolating ŷ on a grid with this many points on each side.
GRID_SIDE = 101


def _is_animated(prepared_page: PreparedPage) -> bool:
    return prepared_page.start is not prepared_page.end and bool(prepared_page.page.shown_panels)


def _steps(prepared_page: PreparedPage, maximum: int) -> list[int]:
    first, last = (each.primary.state.step for each in (prepared_page.start, prepared_page.end))
    if not _is_animated(prepared_page):
        return [last]
    return [first + step for step in steps_shown(last - first, maximum)]


def _seconds(prepared_page: PreparedPage, steps: list[int]) -> float:
    """Return the playing time. With a frame for every step, it is the same as in the window."""
    if len(steps) > steps[-1] - steps[0]:
        return prepared_page.seconds
    return len(steps) / FRAMES_PER_SECOND


def _probability_grids(recording: Recording, values: LiveValues, store: Store) -> list[int]:
    """Store ŷ across the data panel, from the bottom row up, for each size of the panel."""
    grids, steps = [], np.linspace(0, 1, GRID_SIDE)
    for plot in recording.plots["data"]:
        view = plot.scene(recording.last, LIGHT).view
        positions = view.from_unit(np.dstack(np.meshgrid(steps, steps)).reshape(-1, 2))
        features = np.array([*map(recording.last.projection.to_features, positions)])
        grid = np.nan_to_num(values.probabilities_at(features)).reshape(GRID_SIDE, GRID_SIDE)
        grids.append(store.add(grid.round(4).tolist()))
    return grids


def _answer(
    lesson: PreparedLesson, index: int, recording: Recording, store: Store, text: TextEncoder
) -> Json | None:
    """Return what the page needs to check an answer, which the model has already decided."""
    match answer := lesson.lesson.pages[index].answer:
        case ChoiceAnswer():
            values = lesson.before_and_after(index)
            choices = [*map(text.line, answer.choices)]
            results = [text.line(answer.result(each, values)) for each in range(len(choices))]
            return {"kind": "choice", "choices": choices, "results": results}
        case NumberAnswer():
            right = lesson.before_and_after(index).number(answer.value)
            written = answer.written(right)
            return {"kind": "number", "correct": right, "written": written, "within": answer.within}
        case ClickAnswer():
            grids = _probability_grids(recording, lesson.before_and_after(index).after, store)
            target = answer.probability
            return {"kind": "click", "grids": grids, "correct": target, "within": answer.within}
    return None


def _page(
    lesson: PreparedLesson,
    index: int,
    frames: int,
    store: Store,
    text: TextEncoder,
    progress: Progress,
) -> Json:
    prepared_page = lesson.prepared_pages[index]
    page, view_state = prepared_page.page, prepared_page.view_state

    def caption(frame: Frame) -> int:
        return text.caption(page.caption, LiveValues(frame, view_state))

    steps = _steps(prepared_page, frames)
    recording = Recording(prepared_page.end, steps, page.shown_panels, view_state)
    data = recording.record(store, progress, caption)
    data["title"], data["heading"] = without_latex(page.title), text.line(page.title)
    if page.image:
        data["image"] = {"url": page.image.url, "alt": page.alt}
    data["seconds"] = _seconds(prepared_page, steps)
    data["derivation"] = [
        text.derivation_line(each, prepared_page.values) for each in page.derivation
    ]
    if answer := _answer(lesson, index, recording, store, text):
        data["answer"] = answer
    if recap := lesson.recap(index):
        question = text.paragraph(recap.question, prepared_page.values)
        data["recap"] = {"question": question, "unanswered": text.line(recap.result)}
    return data


def write_web_page(
    lesson: PreparedLesson,
    path: PathLike,
    theme_name: str = "light",
    progress: Progress = no_progress,
) -> None:
    numbers, lesson = lesson.exported_numbers, lesson.with_answer_pages()
    store, pages, count = Store(), [], len(lesson.prepared_pages)
    text = TextEncoder(store)
    animated = sum(map(_is_animated, lesson.prepared_pages))
    frames = min(max(LESSON_FRAMES // max(animated, 1), MIN_PAGE_FRAMES), MAX_PAGE_FRAMES)
    with using(lesson.lesson.locale(current_locale())):
        for index in range(count):
            part = part_of(progress, index / count, (index + 1) / count)
            pages.append(
                _page(lesson, index, frames, store, text, part) | {"number": numbers[index]}
            )
        write_file(path, html_document(numbered_title(lesson.lesson), pages, store, theme_name))
