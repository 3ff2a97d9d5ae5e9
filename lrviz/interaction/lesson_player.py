"""Playing a lesson, while the user's own work is suspended."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from lrviz.core.arrays import Floats
from lrviz.core.locale import current_locale, using
from lrviz.core.progress import Progress, check_cancelled
from lrviz.interaction.ink import Ink
from lrviz.interaction.layout import Arrangement, PanelLayout
from lrviz.interaction.session import Session, Task
from lrviz.lessons.answers import ClickAnswer, Response
from lrviz.lessons.beats import Beat, answer_captions, beats_of, captions_for
from lrviz.lessons.catalogue import (
    built_in,
    neighbour,
    numbered_title,
    open_first_page,
    open_lesson,
    remaining_pages,
)
from lrviz.lessons.lesson import Page
from lrviz.lessons.runner import PreparedLesson, PreparedPage
from lrviz.scenes.drawing.primitives import as_xy
from lrviz.scenes.text.markup import Caption, Recap
from lrviz.workspace.document import Notice
from lrviz.workspace.workspace import SuspendedWork


@dataclass(frozen=True)
class _OwnWork:
    """The user's own work and panel arrangement, to restore when the lesson ends."""

    suspended: SuspendedWork
    arrangement: Arrangement


class LessonPlayer:
    """`remember` is given each lesson file that has been opened."""

    def __init__(
        self, session: Session, panel_layout: PanelLayout, remember: Callable[[Path], None]
    ) -> None:
        self._session, self._workspace = session, session.workspace
        self._panel_layout, self._remember = panel_layout, remember
        self.prepared_lesson: PreparedLesson | None = None
        self.index = 0
        self.beat, self.ink = Beat("text"), Ink()
        # The page whose model is on screen. For an answer, it is not the page whose title is.
        self.loaded_page: PreparedPage | None = None
        self._loaded_view = self._workspace.view_state
        self.panels: tuple[str, ...] = ()
        # The user's answers, by the index of the page.
        self.responses: dict[int, Response] = {}
        self._click_heights: dict[int, float] = {}
        self._own: _OwnWork | None = None
        self._loading_job: Task | None = None
        # The job that prepares the pages after the first, and what the user asked for meanwhile.
        self._completing_job: Task | None = None
        self._waiting: list[Callable[[], object]] = []
        # At the first or last page: the direction in which one more press opens another lesson.
        self._edge_direction = 0

    @property
    def prepared_page(self) -> PreparedPage | None:
        return self.prepared_lesson.prepared_pages[self.index] if self.prepared_lesson else None

    @property
    def is_page_changed(self) -> bool:
        """Whether the data, the model or the threshold differ from what the caption describes."""
        if (page := self.loaded_page) is None:
            return False
        has_other_threshold = self._workspace.view_state.threshold != page.view_state.threshold
        return has_other_threshold or bool(self._workspace.undo_stack.done)

    @property
    def is_disturbed(self) -> bool:
        """Whether the user has changed anything, so that the next click must restore the page."""
        workspace, page = self._workspace, self.loaded_page
        if page is None or workspace.frame is None or workspace.awaits_new_run:
            return False
        is_moved = not workspace.playing and workspace.frame.step != page.frame.step
        has_other_view = workspace.view_state != self._loaded_view
        return self.is_page_changed or is_moved or has_other_view

    @property
    def recap(self) -> Recap | None:
        """The question and its result, once a click has revealed the answer."""
        if not (self.prepared_lesson and self.beat.kind == "answer"):
            return None
        return self.prepared_lesson.recap(self.index + 1, self.responses.get(self.index))

    def captions(self, page: Page, beat: Beat) -> list[Caption]:
        """Return what a beat of the current page may show, the fullest first."""
        if beat == self.beat and self.loaded_page and (recap := self.recap):
            return answer_captions(page, self.loaded_page.page, recap.question)
        return captions_for(page, beat)

    def respond(self, response: Response) -> None:
        self.responses[self.index] = response
        self._session.redraw()

    def respond_at(self, position: Floats) -> None:
        """Answer with a position in the data panel."""
        self._click_heights[self.index] = float(position[1])
        self._workspace.interact(answer_position=as_xy(position))
        self.respond(tuple(self._workspace.projection.to_features(position).tolist()))

    @property
    def is_loading(self) -> bool:
        return bool(self._loading_job and self._loading_job.is_active)

    def open(self, origin: str | Path, index: int = 0, keeps_place: bool = False) -> None:
        def show(prepared_lesson: PreparedLesson) -> None:
            beat, responses = self.beat, self.responses
            self.begin(prepared_lesson, index)
            if keeps_place and beat in beats_of(prepared_lesson.lesson.pages[self.index]):
                self.responses = responses
                self.show(self.index, beat, is_forward=False)
            if isinstance(origin, Path):
                self._remember(origin)

        def prepare(progress: Progress) -> PreparedLesson:
            with using(self._session.locale):  # The lesson that is still open may have another.
                return (open_first_page if index == 0 else open_lesson)(origin, progress)

        self._cancel_loading()
        self._loading_job = self._session.start("Opening the lesson", prepare, show)

    def _cancel_loading(self) -> None:
        for job in filter(None, (self._loading_job, self._completing_job)):
            job.cancel()
        self._waiting = []

    def when_complete(self, command: Callable[[], object]) -> None:
        """Run the command once every page is prepared."""
        if self.prepared_lesson and not self.prepared_lesson.is_complete:
            self._retry_later(partial(self.when_complete, command))
        else:
            command()

    def _retry_later(self, command: Callable[[], object]) -> None:
        """Run the command again when one more page is prepared."""
        self._prepare_other_pages()
        self._waiting.append(command)
        self._workspace.pause()  # Playback would take most of the time from the preparation.

    def _prepare_other_pages(self) -> None:
        lesson, job = self.prepared_lesson, self._completing_job
        if lesson and not lesson.is_complete and not (job and job.is_active):
            self._waiting = []  # If the user cancelled the last job, its commands are not wanted.
            self._prepare_next_page(lesson, remaining_pages(lesson, lambda _: check_cancelled()))

    def _prepare_next_page(self, lesson: PreparedLesson, pages: Iterator[PreparedPage]) -> None:
        def prepare(progress: Progress) -> PreparedLesson:
            progress(len(lesson.prepared_pages) / len(lesson.lesson.pages))
            return replace(lesson, prepared_pages=(*lesson.prepared_pages, next(pages)))

        def adopt(longer: PreparedLesson) -> None:
            self.prepared_lesson, waiting, self._waiting = longer, self._waiting, []
            if not longer.is_complete:
                self._prepare_next_page(longer, pages)
            for command in waiting:
                command()

        self._completing_job = self._session.start(None, prepare, adopt)

    def begin(self, prepared_lesson: PreparedLesson, index: int = 0) -> None:
        """Start at page `index`. A negative index counts from the end and skips the replay."""
        self._cancel_loading()
        self.prepared_lesson, self.responses, self.loaded_page = prepared_lesson, {}, None
        self.ink.clear()
        self._apply_locale()
        self.show_page(index % len(prepared_lesson.lesson.pages), is_forward=index >= 0)
        self._prepare_other_pages()
        if warning := prepared_lesson.warning:
            self._workspace.show_notice(Notice(warning, is_error=True))

    def show_page(self, index: int, is_forward: bool = True) -> None:
        """Going forward plays the page's training. Going back shows the page as it ends."""
        if self.prepared_lesson:
            beats = beats_of(self.prepared_lesson.lesson.pages[index])
            self.show(index, beats[0 if is_forward else -1], is_forward)

    def restore_page(self) -> None:
        self.loaded_page = None
        self.show(self.index, self.beat, is_forward=True)

    def is_prepared(self, index: int, beat: Beat) -> bool:
        ready = self.prepared_lesson.prepared_pages if self.prepared_lesson else ()
        needs_next = beat.kind == "answer" and index < len(ready) and not ready[index].answer_page
        return index + needs_next < len(ready)

    def show(self, index: int, beat: Beat, is_forward: bool) -> None:
        if (lesson := self.prepared_lesson) is None:
            return
        is_answer, ready = beat.kind == "answer", lesson.prepared_pages
        if not self.is_prepared(index, beat):
            self._retry_later(partial(self.show, index, beat, is_forward))
            return
        page = ready[index].page
        pictured = lesson.shown_with_answer(index) if is_answer else ready[index]
        panels = pictured.page.shown_panels or page.shown_panels
        if pictured is not self.loaded_page or (self.is_disturbed and not page.derivation):
            is_new = pictured is not self.loaded_page
            self._load(pictured, numbered_title(lesson.lesson), is_forward and is_new)
        if index != self.index or panels != self.panels:
            self.ink.clear()
        self.index, self.beat, self.panels, self._edge_direction = index, beat, panels, 0
        asks = beat.kind == "question" and isinstance(page.answer, ClickAnswer)
        # The page that explains a click still shows its cross.
        cross = None if beat.kind == "text" else self._cross(index)
        if beat.kind == "text" and index and not ready[index - 1].answer_page:
            cross = self._cross(index - 1)
        self._workspace.interact(asks_for_position=asks, answer_position=cross)
        self._panel_layout.show_only(panels)

    def _load(self, page: PreparedPage, title: str, plays_training: bool) -> None:
        workspace, self.loaded_page = self._workspace, page
        speed = self._own.suspended.speed if self._own else workspace.speed
        suspended = workspace.suspend(page.load_request(title, plays_training, speed))
        self._loaded_view = workspace.view_state
        if self._own is None:
            self._own = _OwnWork(suspended, self._panel_layout.arrangement)
            workspace.interact(tool="move")  # A stray click then changes nothing.

    def _cross(self, index: int) -> tuple[float, float] | None:
        """Return where the data panel now plots the click that answered page `index`."""
        click = self.responses.get(index)
        if not isinstance(click, tuple):
            return None
        features = self._workspace.projection.features
        # With one feature on the axes, the height of the click is not part of the answer.
        y = click[features[1]] if len(features) == 2 else self._click_heights[index]
        return click[features[0]], y

    def turn(self, direction: int) -> None:
        """Go on or back by a beat, or by a step if no lesson is open.

        Going back skips the replay.
        """
        if self.is_loading:
            return
        beats = beats_of(self.prepared_page.page) if self.prepared_page else [self.beat]
        place = beats.index(self.beat) + direction
        if self.prepared_lesson is None:
            self._workspace.step(direction)
        elif self._waiting and self._completing_job and self._completing_job.is_active:
            self._retry_later(partial(self.turn, direction))  # After the presses before it.
        elif 0 <= place < len(beats):
            self.show(self.index, beats[place], is_forward=direction > 0)
        elif 0 <= self.index + direction < len(self.prepared_lesson.lesson.pages):
            self.show_page(self.index + direction, is_forward=direction > 0)
        else:
            self._turn_past_end(self.prepared_lesson, direction)

    def _turn_past_end(self, prepared_lesson: PreparedLesson, direction: int) -> None:
        name = neighbour(prepared_lesson.lesson, direction)
        if name and self._edge_direction == direction:
            self.open(name, min(direction, 0))
            return
        self._edge_direction = direction
        onward = f" Press again for “{numbered_title(built_in(name))}”." if name else ""
        self._session.show_message(
            f"This is the {'last' if direction > 0 else 'first'} page.{onward}"
        )

    def leave(self) -> None:
        self._cancel_loading()
        if self._own:
            self._workspace.resume(self._own.suspended)
            self._panel_layout.restore(self._own.arrangement)
        self._workspace.interact(asks_for_position=False, answer_position=None)
        self.prepared_lesson, self._own, self.loaded_page, self.index = None, None, None, 0
        self.ink.clear()
        self._apply_locale()

    def _apply_locale(self) -> None:
        session, opened = self._session, self.prepared_lesson
        session.set_lesson_locale(opened.lesson.locale(session.locale) if opened else None)

    def follow_locale(self) -> None:
        """Show the open lesson in the user's new notation and language, unless it has its own."""
        opened, session = self.prepared_lesson, self._session
        if opened is None:
            return
        locale, origin = opened.lesson.locale(session.locale), opened.name or opened.path
        if origin and locale.notation != current_locale().notation:
            self.open(origin, self.index, keeps_place=True)  # Text and plots change together.
        else:
            self._apply_locale()
        if locale != session.locale:
            session.show_message("This lesson keeps its own notation or language.")
