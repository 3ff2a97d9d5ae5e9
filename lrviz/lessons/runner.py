"""Preparing a lesson: running it on a hidden workspace, which checks it and records each page.

A page is therefore the same however it is reached, and whatever the user did on the page before.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lrviz.core.caching import cached_property
from lrviz.core.errors import MAX_STEPS, LrvizError
from lrviz.core.progress import Progress, no_progress
from lrviz.io.json_files import require
from lrviz.lessons.answers import BeforeAndAfter, ChoiceAnswer, ClickAnswer, Response
from lrviz.lessons.commands import COMMANDS
from lrviz.lessons.lesson import Lesson, Page, check_words, choose_from, naming_errors
from lrviz.lessons.values import LiveValues
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.landscape import shown_pair
from lrviz.scenes.text.derivation import DerivationLine, TypesetLine
from lrviz.scenes.text.formulas import has_colour, missing_characters, typeset, with_live_values
from lrviz.scenes.text.markup import INLINE, Recap, pieces
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame, take_frame
from lrviz.training.analysis.loss_surface import extent_for
from lrviz.training.history.comparison import OverrideNames
from lrviz.training.history.experiment import Experiment
from lrviz.training.live.commands import Command
from lrviz.training.live.player import Player, PlayerReport
from lrviz.training.setting_kinds import check_whole_number
from lrviz.training.settings import Settings
from lrviz.workspace.document import Source
from lrviz.workspace.load_request import LoadRequest
from lrviz.workspace.workspace import Workspace

TRAIN = "train_to"
DEFAULT_SECONDS, MAX_SECONDS = 3, 600
MIN_SPEED = 1  # In steps per second.
# These limits are for a whole lesson, so that a small file cannot ask for hours of work.
MAX_LESSON_STEPS, MAX_WORK = 200_000, 10**9
# One unit of work is one weight for one point. An entry of a Hessian is this many times cheaper.
HESSIAN_COST_RATIO = 20
TOO_LONG = (
    f"A lesson may train for {MAX_LESSON_STEPS:,} steps in all, "
    "and fewer with many points or weights."
)


@dataclass(frozen=True, eq=False)
class PreparedPage:
    """A page whose commands have been run, ready to be shown.

    If the page ends with training, it plays from `start` to `end`. Otherwise `start` is `end`.
    """

    page: Page
    view_state: ViewState
    start: Experiment
    end: Experiment
    seconds: float
    override_names: OverrideNames
    answer_page: "PreparedPage | None" = None

    @cached_property
    def frame(self) -> Frame:
        return take_frame(*self.end.runs).at_threshold(self.view_state.threshold)

    @property
    def values(self) -> LiveValues:
        return LiveValues(self.frame, self.view_state)

    def load_request(self, title: str, plays_training: bool, default_speed: float) -> LoadRequest:
        goal = self.end.primary.state.step
        steps = goal - self.start.primary.state.step if plays_training else 0
        history = (self.start if steps else self.end).copy()
        last = history.primary.last_problem()
        source = Source(
            title, view_state=self.view_state, steps=history.primary.last_step, is_lesson_page=True
        )
        load_request = LoadRequest(
            last.dataset,
            source,
            last.settings,
            None,
            history,
            speed=default_speed,
            override_names=self.override_names,
        )
        if not steps:
            return load_request
        speed = float(f"{max(steps / self.seconds, MIN_SPEED):.2g}")
        return replace(load_request, play=True, speed=speed, pause_at=goal)


@dataclass(frozen=True, eq=False)
class PreparedLesson:
    """A lesson with its prepared pages. A built-in one has a `name`, and a file has a `path`."""

    lesson: Lesson
    prepared_pages: tuple[PreparedPage, ...]
    path: Path | None = None
    name: str | None = None

    @property
    def is_complete(self) -> bool:
        return len(self.prepared_pages) == len(self.lesson.pages)

    def answering(self, index: int) -> PreparedPage:
        """Return the page whose model answers the question on page `index`."""
        return self.prepared_pages[index].answer_page or self.prepared_pages[index + 1]

    def shown_with_answer(self, index: int) -> PreparedPage:
        """As `answering`, unless that page has nothing to do with a plain page's question."""
        asking = self.prepared_pages[index]
        answer = asking.page.answer
        is_computed = not isinstance(answer, ChoiceAnswer) or answer.conditions
        if asking.page.is_plain and not (is_computed or asking.page.answer_page):
            return asking
        return self.answering(index)

    def before_and_after(self, index: int) -> BeforeAndAfter:
        return BeforeAndAfter(self.prepared_pages[index].values, self.answering(index).values)

    def recap(self, index: int, response: Response | None = None) -> Recap | None:
        """Return the question of the page before `index`, with the result of `response`."""
        if index == 0 or self.lesson.pages[index - 1].answer is None:
            return None
        return _recap(self.prepared_pages[index - 1], self.answering(index - 1), response)

    @property
    def exported_numbers(self) -> list[str]:
        """The numbers of `with_answer_pages`. The answer to page 7 is 7a, so that 8 stays 8."""
        return [
            f"{number}{suffix}"
            for number, page in enumerate(self.prepared_pages, 1)
            for suffix in (("", "a") if page.answer_page else ("",))
        ]

    def with_answer_pages(self) -> "PreparedLesson":
        """Return the lesson for a handout, where each answer is on the page after its question."""
        pages: list[PreparedPage] = []
        for each in self.prepared_pages:
            pages.append(each)
            if shown := each.answer_page:
                pages.append(replace(shown, page=replace(shown.page, title=each.page.title)))
        if len(pages) == len(self.prepared_pages):
            return self
        lesson = replace(self.lesson, pages=tuple(each.page for each in pages))
        return replace(self, lesson=lesson, prepared_pages=tuple(pages))

    @property
    def warning(self) -> str | None:
        warnings = (font_warning(page, index) for index, page in enumerate(self.lesson.pages))
        return next(filter(None, warnings), None)


def _recap(asking: PreparedPage, answering: PreparedPage, response: Response | None) -> Recap:
    assert asking.page.answer
    values = BeforeAndAfter(asking.values, answering.values)
    # The question keeps the numbers that it was asked with.
    question = with_live_values(asking.page.caption.question, values.before)
    return Recap(question, asking.page.answer.result(response, values))


def font_warning(page: Page, index: int) -> str | None:
    """Return a warning if the page's formulas have colours, or characters that their font lacks."""
    try:
        lines = [DerivationLine.parse(source) for source in page.derivation]
    except LrvizError:  # Preparing the page reports that, with its number.
        return None
    texts = page.title, page.caption.text, page.caption.question, *(each.reason for each in lines)
    inline = (formula for text in texts for formula in INLINE.findall(text))
    formulas = *page.caption.formulas, *inline, *(line.left + line.right for line in lines)
    if missing := missing_characters("".join(formulas)):
        return (
            f"Page {index + 1}: The font of formulas has no {' '.join(missing[:10])}, so boxes are "
            "shown. Write these words outside the formula."
        )
    if any(map(has_colour, formulas)):
        return (
            f"Page {index + 1}: Colours in formulas are not shown. "
            r"To mark a term, use \boxed or \underline."
        )
    return None


class _LessonRunner:
    """A hidden workspace that runs the commands of pages synchronously, on this thread."""

    def __init__(self, progress: Progress) -> None:
        self.fraction_done = 0.0
        self._work = 0.0
        self._steps = 0
        self._commands_done = 0
        self._progress = progress
        self.player = Player()
        self.workspace = Workspace(self._run_command, LoadRequest.blank(Settings()))

    def _run_command(self, command: Command) -> None:
        command.apply(self.player)
        self._commands_done += 1

    def _count_work(self, epochs: float) -> None:
        for run in self.player.experiment.runs:
            problem, weights = run.problem, run.state.parameters.size
            self._steps += round(epochs * problem.steps_per_epoch)
            rows = problem.size if problem.settings.points_per_step else len(problem.training)
            self._work += epochs * rows * weights
            if problem.settings.is_second_order:
                self._work += epochs * weights**2 * (rows / HESSIAN_COST_RATIO + weights)
        if self._steps > MAX_LESSON_STEPS or self._work > MAX_WORK:
            raise LrvizError(TOO_LONG)

    def _train_to(self, goal: Any) -> None:
        check_whole_number("step", goal, 0, MAX_STEPS)
        primary = self.player.experiment.primary
        known = (each.step for each in (*primary.known_states, primary.state) if each.step <= goal)
        if goal > primary.last_step and not primary.last_problem().training.is_trainable:
            raise LrvizError(
                'Training needs points of two classes. Begin with "sample" or "points".'
            )
        self._count_work((goal - max(known)) / primary.problem.steps_per_epoch)
        self.workspace.seek(goal)
        steps = goal - primary.state.step
        self.player.goal, self.player.playing = goal, steps > 0
        while self.player.playing:
            self.player.advance(steps)
            self._progress(self.fraction_done)

    def _apply(self, command: Mapping[str, Any], index: int) -> None:
        names = [key for key in command if key != "seconds"]
        with naming_errors(index, "do"):
            if len(names) != 1:
                raise LrvizError(
                    f"Each command needs its own braces, and one has {len(names)} names."
                )
            choose_from("command", names[0], [*COMMANDS, TRAIN])
        with naming_errors(index, names[0]):
            if names == [TRAIN]:
                seconds = command.get("seconds", DEFAULT_SECONDS)
                require(type(seconds) in (int, float) and 0 <= seconds <= MAX_SECONDS, "seconds")
                self._train_to(command[TRAIN])
            else:
                COMMANDS[names[0]](self.workspace, command[names[0]])
        self.workspace.forget_history()  # Otherwise every page's points would be kept twice.
        self.workspace.receive(PlayerReport(self._commands_done, self.player.frame()))
        self._progress(self.fraction_done)

    def prepare(self, page: Page, index: int) -> PreparedPage:
        check_words(page, index)
        start = self.player.experiment.copy()
        for command in page.commands:
            start = self.player.experiment.copy()  # Only the last command is animated.
            self._apply(command, index)
        last = page.commands[-1] if page.commands else {}
        end, view_state = self.player.experiment.copy(), self.workspace.view_state
        seconds = last.get("seconds", DEFAULT_SECONDS) if TRAIN in last else 0
        if not seconds or start.primary.state.step >= end.primary.state.step:
            start = end
        frame = self.workspace.frame
        if any(PANELS[name].shows_loss_surface for name in page.panels) and frame and frame.fit:
            # Choose the range for the end of the path, so that it does not change during playback.
            pair = shown_pair(frame, view_state)
            extent = extent_for(frame, pair, view_state.landscape) if pair else None
            view_state = replace(view_state, landscape=extent)
        override_names = self.workspace.latest.override_names
        prepared_page = PreparedPage(page, view_state, start, end, seconds, override_names)
        _check_caption(prepared_page, index)
        return prepared_page


def _check_caption(prepared_page: PreparedPage, index: int) -> None:
    """Check the caption at the start and end of the page. This also typesets it ahead of time."""
    caption = prepared_page.page.caption
    start_values = LiveValues(take_frame(*prepared_page.start.runs), prepared_page.view_state)
    for values in (prepared_page.values, start_values):
        for field in ("text", "question"):
            with naming_errors(index, field):
                list(pieces(getattr(caption, field), values))
        with naming_errors(index, "formulas"):
            for source in caption.formulas:
                typeset(source, values)
        with naming_errors(index, "derivation"):
            for source in prepared_page.page.derivation:
                TypesetLine.of(source, values)


def _check_answer(asking: PreparedPage, answering: PreparedPage | None, index: int) -> None:
    with naming_errors(index, "answer"):
        if answering is None:
            raise LrvizError("Add a page after this one, to explain the answer.")
        if isinstance(asking.page.answer, ClickAnswer):
            is_split = asking.view_state.side_by_side and asking.frame.compared
            if "data" not in asking.page.shown_panels or is_split:
                raise LrvizError("A click needs the data panel on this page, as a single plot.")
            if answering.values.probability_at((0,) * asking.frame.dataset.feature_count) is None:
                raise LrvizError("A click needs a model of the same features on the next page.")
        # Checking the answer and typesetting the question now reports their errors.
        list(pieces(_recap(asking, answering, None).question, answering.values))


def _picture_of(page: Page) -> tuple[object, ...]:
    return page.shown_panels, page.commands


def prepare_pages(pages: Sequence[Page], progress: Progress) -> Iterator[PreparedPage]:
    """Yield the pages in order. Each continues from the state that the previous one left."""
    runner, asking = _LessonRunner(progress), None
    for index, (page, following) in enumerate(zip(pages, [*pages[1:], None], strict=True)):
        runner.fraction_done = index / len(pages)
        prepared = runner.prepare(page, index)
        if asking:
            _check_answer(asking, prepared, index - 1)
        own = page.answer_page if page.answer else None
        # If the next page shows the same, its training is played only once.
        if own and not (following and _picture_of(following) == _picture_of(own)):
            prepared = replace(prepared, answer_page=runner.prepare(own, index))
        asking = prepared if page.answer else None
        if asking and (asking.answer_page or not following):
            _check_answer(asking, asking.answer_page, index)
            asking = None
        yield prepared


def prepare_page(page: Page, index: int, progress: Progress = no_progress) -> PreparedPage:
    """Prepare a single page, which must load its own points."""
    return _LessonRunner(progress).prepare(page, index)


def prepare_lesson(lesson: Lesson, progress: Progress = no_progress) -> PreparedLesson:
    return PreparedLesson(lesson, tuple(prepare_pages(lesson.pages, progress)))
