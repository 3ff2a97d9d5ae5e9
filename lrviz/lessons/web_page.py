"""A lesson as one web page."""

from dataclasses import replace

import numpy as np

from lrviz.core.locale import current_locale, using
from lrviz.core.progress import Progress, no_progress, part_of
from lrviz.io.files import PathLike, write_file
from lrviz.lessons.answers import ChoiceAnswer, NumberAnswer
from lrviz.lessons.beats import beats_of
from lrviz.lessons.catalogue import numbered_title
from lrviz.lessons.lesson import Lesson, lesson_json
from lrviz.lessons.runner import PreparedLesson, PreparedPage
from lrviz.lessons.values import LiveValues
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.text.markup import without_latex
from lrviz.training.analysis.frame import Frame
from lrviz.training.history.sampling import steps_shown
from lrviz.web.document import html_document
from lrviz.web.live_page import LiveParts, described
from lrviz.web.recording import Recording
from lrviz.web.run_page import FRAMES_PER_SECOND
from lrviz.web.runtime.bundle import runtime_text
from lrviz.web.store import Json, Store
from lrviz.web.text import TextEncoder

# To keep the export quick, a lesson's animated pages share LESSON_FRAMES frames.
# Each page's share is kept between two and three seconds of playback.
LESSON_FRAMES = 210
MIN_PAGE_FRAMES, MAX_PAGE_FRAMES = 2 * FRAMES_PER_SECOND, 3 * FRAMES_PER_SECOND
# A long lecture has fewer, to keep the file small. A live page seldom shows its replay for long.
MAX_FRAMES, MAX_LIVE_FRAMES = 720, 150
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
    return max(len(steps), MIN_PAGE_FRAMES) / FRAMES_PER_SECOND


def _probability_grids(recording: Recording, values: LiveValues, store: Store) -> list[int]:
    """Store ŷ across the data panel, from the bottom row up, for each size of the panel."""
    grids, steps = [], np.linspace(0, 1, GRID_SIDE)
    for plot in recording.plots_of("data"):
        view = plot.scene(recording.last, LIGHT).view
        positions = view.from_unit(np.dstack(np.meshgrid(steps, steps)).reshape(-1, 2))
        features = np.array([*map(recording.last.projection.to_features, positions)])
        grid = np.nan_to_num(values.probabilities_at(features)).reshape(GRID_SIDE, GRID_SIDE)
        grids.append(store.add(grid.round(4).tolist()))
    return grids


def _checking(
    lesson: PreparedLesson, index: int, recording: Recording, store: Store, text: TextEncoder
) -> Json:
    """Return what the page needs to check an answer, which the model has already decided."""
    answer, values = lesson.lesson.pages[index].answer, lesson.before_and_after(index)
    if isinstance(answer, ChoiceAnswer):
        choices = [*map(text.line, answer.choices)]
        results = [text.line(answer.result(each, values)) for each in range(len(choices))]
        return {"kind": "choice", "choices": choices, "results": results}
    if isinstance(answer, NumberAnswer):
        right = values.number(answer.value)
        shown = {"written": answer.written(right), "isPercentage": answer.is_percentage}
        return {"kind": "number", "correct": right, "within": answer.within, **shown}
    assert answer
    grids = _probability_grids(recording, values.after, store)
    return {"kind": "click", "grids": grids, "correct": answer.probability, "within": answer.within}


class _LessonEncoder:
    def __init__(self, lesson: PreparedLesson, max_frames: int) -> None:
        self._lesson, self.store = lesson, Store()
        self._text = TextEncoder(self.store)
        animated = max(sum(map(_is_animated, lesson.prepared_pages)), 1)
        share = min(max(LESSON_FRAMES // animated, MIN_PAGE_FRAMES), MAX_PAGE_FRAMES)
        self._frames = max(min(share, max_frames // animated), 2)

    def _recorded(self, prepared: PreparedPage, progress: Progress) -> tuple[Json, Recording]:
        page, view_state = prepared.page, prepared.view_state

        def caption(frame: Frame) -> int:
            return self._text.caption(page.caption, LiveValues(frame, view_state))

        steps = _steps(prepared, self._frames)
        recording = Recording(prepared.end, steps, page.shown_panels, view_state)
        data = recording.record(self.store, progress, caption)
        return data | {"seconds": _seconds(prepared, steps)}, recording

    def page(self, index: int, progress: Progress) -> Json:
        lesson, text = self._lesson, self._text
        prepared = lesson.prepared_pages[index]
        page, (data, recording) = prepared.page, self._recorded(prepared, progress)
        data["title"], data["heading"] = without_latex(page.title), text.line(page.title)
        data["beats"] = [beat._asdict() for beat in beats_of(page)]
        data["derivation"] = [
            text.derivation_line(each, prepared.values) for each in page.derivation
        ]
        if page.image:
            data["image"] = {"url": page.image.url, "alt": page.alt}
        if recap := lesson.recap(index + 1):
            data["answer"] = _checking(lesson, index, recording, self.store, text) | {
                "question": text.paragraph(recap.question, prepared.values),
                "unanswered": text.line(recap.result),
                "page": self._shown_with_answer(index),
            }
        return data

    def _shown_with_answer(self, index: int) -> Json | int:
        asking, shown = self._lesson.prepared_pages[index], self._lesson.shown_with_answer(index)
        if shown is asking or not shown.page.shown_panels:
            return index
        return self._recorded(shown, no_progress)[0] if asking.answer_page else index + 1


def _for_python(lesson: Lesson) -> str:
    """The viewer shows the pictures, and the page's Python could not read them."""
    pages = tuple(replace(page, image=None, alt="") for page in lesson.pages)
    return lesson_json(replace(lesson, pages=pages))


def write_web_page(
    lesson: PreparedLesson,
    path: PathLike,
    theme_name: str = "light",
    progress: Progress = no_progress,
    is_live: bool = False,
) -> None:
    runtime = runtime_text(part_of(progress, 0, 0.5)) if is_live else b""
    progress = part_of(progress, 0.5 * is_live, 1)
    encoder = _LessonEncoder(lesson, MAX_LIVE_FRAMES if is_live else MAX_FRAMES)
    count = len(lesson.prepared_pages)
    with using(lesson.lesson.locale(current_locale())):
        pages = [
            encoder.page(index, part_of(progress, index / count, (index + 1) / count))
            for index in range(count)
        ]
        title = numbered_title(lesson.lesson)
        live = LiveParts(described(lesson=_for_python(lesson.lesson)), runtime) if is_live else None
        write_file(path, html_document(title, pages, encoder.store, theme_name, live))
