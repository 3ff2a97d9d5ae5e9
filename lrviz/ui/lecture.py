"""The lesson in the window, and the user's own work that waits behind it."""

from dataclasses import dataclass
from pathlib import Path

from lrviz.lessons.catalogue import built_in, neighbour, numbered_title, open_lesson
from lrviz.lessons.handout import write_handout
from lrviz.lessons.lesson import SUFFIX
from lrviz.lessons.rehearsal import Rehearsed, Showing
from lrviz.ui.dialogs.files import FileChooser, file_name
from lrviz.ui.driver import Driver
from lrviz.ui.jobs import Job
from lrviz.ui.panels.board import Arrangement, Board
from lrviz.workspace.workspace import Aside


@dataclass(frozen=True)
class _OwnWork:
    aside: Aside
    arrangement: Arrangement


class Lecture:
    def __init__(self, driver: Driver, board: Board, chooser: FileChooser) -> None:
        self._driver, self._workspace = driver, driver.workspace
        self._board, self._chooser = board, chooser
        self.rehearsed: Rehearsed | None = None
        self.index = 0
        self._own: _OwnWork | None = None
        self._opening: Job | None = None
        # The way in which one more press leaves for a neighbouring lesson.
        self._brink = 0

    @property
    def showing(self) -> Showing | None:
        return self.rehearsed.showings[self.index] if self.rehearsed else None

    def ask_to_open(self) -> None:
        self._chooser.ask_to_read("Open a lesson", f"Lessons (*{SUFFIX});;All files (*)", self.open)

    def open(self, origin: str | Path, index: int = 0) -> None:
        def show(rehearsed: Rehearsed) -> None:
            self.begin(rehearsed, index)
            if isinstance(origin, Path):
                self._chooser.remember(origin)

        self._stop_opening()
        self._opening = self._driver.start(
            "Opening the lesson", lambda progress: open_lesson(origin, progress), show
        )

    def _stop_opening(self) -> None:
        if self._opening:
            self._opening.cancel()

    def begin(self, rehearsed: Rehearsed, index: int = 0) -> None:
        """A negative index counts from the end, as when paging back into it."""
        self.rehearsed = rehearsed
        self.show_page(index % len(rehearsed.showings), is_watched=index >= 0)

    def show_page(self, index: int, is_watched: bool = True) -> None:
        if self.rehearsed is None:
            return
        showing, workspace = self.rehearsed.showings[index], self._workspace
        speed = self._own.aside.speed if self._own else workspace.speed
        opening = showing.opening(numbered_title(self.rehearsed.lesson), is_watched, speed)
        aside = workspace.visit(opening)
        if self._own is None:
            self._own = _OwnWork(aside, self._board.arrangement)
            workspace.tool = "move"  # A stray click then changes nothing.
        self.index, self._brink = index, 0
        self._board.show_views(showing.page.panels)

    def turn(self, direction: int) -> None:
        """Outside a lesson, a step. Going back shows a page as it ended, with no replay."""
        if self._opening and self._opening.is_active:
            return
        if self.rehearsed is None:
            self._workspace.step(direction)
        elif 0 <= self.index + direction < len(self.rehearsed.showings):
            self.show_page(self.index + direction, is_watched=direction > 0)
        else:
            self._pass_the_end(self.rehearsed, direction)

    def _pass_the_end(self, rehearsed: Rehearsed, direction: int) -> None:
        name = neighbour(rehearsed.lesson, direction)
        if name and self._brink == direction:
            self.open(name, min(direction, 0))
            return
        self._brink = direction
        onward = f" Press again for “{numbered_title(built_in(name))}”." if name else ""
        self._driver.say(f"This is the {'last' if direction > 0 else 'first'} page.{onward}")

    def leave(self) -> None:
        self._stop_opening()
        if self._own:
            self._workspace.come_back(self._own.aside)
            self._board.restore(self._own.arrangement)
        self.rehearsed, self._own, self.index = None, None, 0

    def ask_for_handout(self) -> None:
        def write(path: Path) -> None:
            self._driver.start_export(
                path,
                lambda progress: write_handout(rehearsed, path, progress=progress),
                lambda _: self._driver.say(f"Saved {path}."),
            )

        if self.rehearsed:
            rehearsed = self.rehearsed
            name = file_name(rehearsed.lesson.title or "Handout", ".pdf")
            self._chooser.ask_to_write("Export the handout", name, ".pdf", write)
