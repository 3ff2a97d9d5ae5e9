"""Plays a whole lesson out of sight, which checks it and leaves every page ready to be shown.

So a page is the same however it is reached, and whatever was done on the page before.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from lrviz.core.errors import MAX_STEPS, LrvizError
from lrviz.core.progress import Progress, unwatched
from lrviz.io.json_files import require
from lrviz.lessons.commands import COMMANDS
from lrviz.lessons.lesson import Lesson, Page, blaming, check_words, choose_from
from lrviz.lessons.values import LiveValues
from lrviz.scenes.caption import pieces
from lrviz.scenes.formulas import typeset
from lrviz.scenes.look import Look
from lrviz.scenes.panels.landscape import valid_pair
from lrviz.training.comparison import RivalNames
from lrviz.training.experiment import Experiment
from lrviz.training.frame import Frame, take_frame
from lrviz.training.player import Command, Player, Report
from lrviz.training.settings import Settings, check_whole_number
from lrviz.training.terrain import extent_for
from lrviz.workspace.opening import Opening
from lrviz.workspace.state import Source
from lrviz.workspace.workspace import Workspace

TRAIN = "train_to"
SECONDS, LONGEST_SECONDS = 3, 600
SLOWEST = 1
# For a whole lesson, so that a small file cannot ask for hours of work.
MOST_STEPS, MOST_WORK = 200_000, 10**9
# Work counts each weight for each point seen. A Hessian's entry is this much cheaper than that.
NEWTON_THRIFT = 20
TOO_LONG = (
    f"A lesson may train for {MOST_STEPS:,} steps in all, and fewer with many points or weights."
)


@dataclass(frozen=True, eq=False)
class Showing:
    """A page that ends by training is watched from `start` to `end`. Otherwise they are one."""

    page: Page
    look: Look
    start: Experiment
    end: Experiment
    seconds: float
    rivals: RivalNames

    @cached_property
    def frame(self) -> Frame:
        return take_frame(*self.end.runs).at_threshold(self.look.threshold)

    @property
    def values(self) -> LiveValues:
        return LiveValues(self.frame, self.look)

    def opening(self, title: str, is_watched: bool, usual_speed: float) -> Opening:
        goal = self.end.lead.state.step
        steps = (goal - self.start.lead.state.step) * is_watched
        history = (self.start if steps else self.end).copy()
        last = history.lead.last_stage()
        source = Source(title, look=self.look, steps=history.lead.last_step, hint=self.page.hint)
        opening = Opening(
            last.dataset,
            source,
            last.settings,
            None,
            history,
            speed=usual_speed,
            rivals=self.rivals,
        )
        if not steps:
            return opening
        speed = float(f"{max(steps / self.seconds, SLOWEST):.2g}")
        return replace(opening, play=True, speed=speed, pause_at=goal)


@dataclass(frozen=True, eq=False)
class Rehearsed:
    lesson: Lesson
    showings: tuple[Showing, ...]
    path: Path | None = None


class _Stand:
    """A workspace whose player obeys at once, on this thread."""

    def __init__(self, progress: Progress) -> None:
        self.share, self._work, self._steps, self._done = 0.0, 0.0, 0, 0
        self._progress, self.player = progress, Player()
        self.workspace = Workspace(self._obey, Opening.blank(Settings()))

    def _obey(self, command: Command) -> None:
        command.apply(self.player)
        self._done += 1

    def _charge(self, epochs: float) -> None:
        for run in self.player.experiment.runs:
            stage, weights = run.stage, run.state.parameters.size
            self._steps += round(epochs * stage.steps_per_epoch)
            self._work += epochs * stage.size * weights
            if stage.settings.is_exact:
                self._work += epochs * weights**2 * (stage.size / NEWTON_THRIFT + weights)
        if self._steps > MOST_STEPS or self._work > MOST_WORK:
            raise LrvizError(TOO_LONG)

    def _train_to(self, goal: Any) -> None:
        check_whole_number("step", goal, 0, MAX_STEPS)
        lead = self.player.experiment.lead
        known = (each.step for each in (*lead.known_states, lead.state) if each.step <= goal)
        if goal > lead.last_step and not lead.last_stage().training.is_trainable:
            raise LrvizError(
                'Training needs points of two classes. Begin with "sample" or "points".'
            )
        self._charge((goal - max(known)) / lead.stage.steps_per_epoch)
        self.workspace.seek(goal)
        steps = goal - lead.state.step
        self.player.goal, self.player.playing = goal, steps > 0
        while self.player.playing:
            self.player.advance(steps)
            self._progress(self.share)

    def _carry_out(self, command: Mapping[str, Any], index: int) -> None:
        verbs = [key for key in command if key != "seconds"]
        with blaming(index, "do"):
            if len(verbs) != 1:
                raise LrvizError(
                    f"Each command needs its own braces, and one has {len(verbs)} names."
                )
            choose_from("command", verbs[0], [*COMMANDS, TRAIN])
        with blaming(index, verbs[0]):
            if verbs == [TRAIN]:
                seconds = command.get("seconds", SECONDS)
                require(
                    type(seconds) in (int, float) and 0 <= seconds <= LONGEST_SECONDS, "seconds"
                )
                self._train_to(command[TRAIN])
            else:
                COMMANDS[verbs[0]](self.workspace, command[verbs[0]])
        self.workspace.history.exchange([], [])  # Or every page's points would be kept twice.
        self.workspace.receive(Report(self._done, self.player.frame()))
        self._progress(self.share)

    def play(self, page: Page, index: int) -> Showing:
        check_words(page, index)
        start, last = self.player.experiment.copy(), {}
        for last in map(dict, page.commands):
            start = self.player.experiment.copy()
            self._carry_out(last, index)
        end, look = self.player.experiment.copy(), self.workspace.look
        seconds = last.get("seconds", SECONDS) if TRAIN in last else 0
        if not seconds or start.lead.state.step >= end.lead.state.step:
            start = end
        frame = self.workspace.frame
        if "landscape" in page.panels and frame and frame.fit:
            # Chosen for where the path will end, the range holds still on the way.
            pair = valid_pair(frame, look.pair)
            look = replace(look, landscape=pair and extent_for(frame, pair, look.landscape))
        return Showing(page, look, start, end, seconds, self.workspace.latest.rival_names)


def _check_caption(showing: Showing, index: int) -> None:
    """This also typesets it ahead of time."""
    caption, first = showing.page.caption, LiveValues(take_frame(*showing.start.runs), showing.look)
    for values in (showing.values, first):
        for field in ("text", "question"):
            with blaming(index, field):
                list(pieces(getattr(caption, field), values))
        with blaming(index, "formulas"):
            for source in caption.formulas:
                typeset(source, values)


def rehearse_page(page: Page, index: int, progress: Progress = unwatched) -> Showing:
    """Of a page that brings its own points."""
    showing = _Stand(progress).play(page, index)
    _check_caption(showing, index)
    return showing


def rehearse(lesson: Lesson, progress: Progress = unwatched) -> Rehearsed:
    stand, showings = _Stand(progress), []
    for index, page in enumerate(lesson.pages):
        stand.share = index / len(lesson.pages)
        showings.append(stand.play(page, index))
        _check_caption(showings[-1], index)
    return Rehearsed(lesson, tuple(showings))
