"""The open work, and every command that a gesture can issue.

The workspace answers at once and tells the Player afterwards. It holds its own copy of the points,
so they outlive any failure in training.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.core.dataset import Dataset
from lrviz.core.errors import MAX_CLASSES, LrvizError
from lrviz.core.model import LinearModel
from lrviz.io.documents.document import Document
from lrviz.scenes.look import Look, valid_threshold
from lrviz.scenes.viewport import Viewport
from lrviz.training import player
from lrviz.training.comparison import MOST_RUNS, Rival, pinned
from lrviz.training.diagnoses import Remedy
from lrviz.training.experiment import Experiment
from lrviz.training.player import Command, Keepsake
from lrviz.training.settings import Settings
from lrviz.training.starts import starting_by_hand, starting_from
from lrviz.training.working import largest_error
from lrviz.workspace import edits
from lrviz.workspace.history import Entry, History
from lrviz.workspace.opening import Opening
from lrviz.workspace.state import Content, Notice, Revision, Source
from lrviz.workspace.transport import Transport

Tool = Literal["read", "point", "brush", "move", "erase"]
FIT_SETTINGS = ("l1", "l2", "degree", "holdout", "loss", "bias", "standardize")


@dataclass(frozen=True, eq=False)
class Aside:
    """The user's own work, while a lesson has the window."""

    content: Content
    look: Look
    tool: Tool
    speed: float
    entries: tuple[list[Entry], list[Entry]]
    keepsake: Keepsake


def _first_look(dataset: Dataset, look: Look) -> Look:
    """With a camera, which then holds still whatever happens to the points."""
    slots = dataset.slots
    slot = look.slot if look.slot in slots else slots[-1 if len(dataset) else 0]
    return replace(look, camera=look.camera_for(dataset), slot=slot)


def _first_tool(content: Content, earlier: Tool) -> Tool:
    """A click on measured data must not add a point unnoticed."""
    if content.dataset.is_measured and not content.source.is_page:
        return "read"
    if earlier != "read":
        return earlier
    return "move" if content.source.is_page else "point"


class Workspace(Transport):
    def __init__(self, send: Callable[[Command], None], opening: Opening) -> None:
        super().__init__(send, opening.content)
        self._next_ids: Counter[Source] = Counter()
        self._changes: Counter[Source] = Counter()
        # Is called while the work on one source is still there, just before another replaces it.
        self.before_leaving: Callable[[], None] | None = None
        self.before_clearing: Callable[[], None] | None = None
        self.history = History()
        self.tool: Tool = "read" if opening.dataset.is_measured else "point"
        self.look = _first_look(opening.dataset, opening.source.look)
        # What the data panel shows, and the spot in it that the user points at.
        self.view = Viewport(0, 1, 0, 1)
        self.pointer: tuple[float, ...] | None = None
        self.shows_step = False

        self._send(
            player.Restart(opening.dataset, self.latest.runs, Keepsake(), False, opening.history)
        )
        self.set_speed(opening.speed)
        self._settle_in(opening)

    def _settle_in(self, opening: Opening) -> None:
        self._next_ids[opening.source] = max(self._next_ids[opening.source], opening.next_id)
        self.pause_at(opening.pause_at)
        if opening.play and opening.pause_at != 0:
            self.toggle_play()
        self.notice = None if opening.play and opening.source.sample else opening.notice

    @property
    def dataset(self) -> Dataset:
        return self.shown.dataset

    @property
    def settings(self) -> Settings:
        return self.shown.settings

    @property
    def chosen_slot(self) -> int:
        """The class that clicks place."""
        slots = self.dataset.slots
        return self.look.slot if self.look.slot in slots else slots[-1]

    @property
    def revision(self) -> Revision:
        source = self.shown.source
        frame = None if self.awaits_new_run else self.frame
        return Revision(self._changes[source], frame.last_step if frame else source.steps)

    def snapshot(self, title: str) -> Callable[[], Document]:
        """The work as it is now. What this returns waits for it, and so is for another thread."""
        experiment, view = self.lend(), self.look.to_keep().as_view()
        rivals = self.latest.rival_names
        return lambda: Document(experiment.result(), title, view, rivals=rivals)

    # Ways of looking, which change no training

    @property
    def marked(self) -> int | None:
        """The selected point, or else the one that the Step panel picks from a batch."""
        frame = self.frame
        if not (self.shows_step and frame and frame.fit) or frame.settings.points_per_step == 1:
            return self.look.selected
        index = frame.point_of(self.look.selected)
        if index is None:
            index = largest_error(frame, frame.fit, frame.class_index(self.chosen_slot))
        return int(frame.dataset.points.ids[index])

    def select(self, point_id: int | None) -> None:
        self.adjust(selected=point_id)

    def set_threshold(self, threshold: float) -> None:
        self.adjust(threshold=valid_threshold(threshold))

    # Changes

    def reset(self) -> None:
        """Start again from step 0, with the points and settings on screen."""
        self._restart("reset", self.shown)

    def _commit(self, content: Content, command: player.Change) -> None:
        self._recover()
        if content.source is self.shown.source:
            self._changes[content.source] += 1
        else:
            if self.before_leaving:
                self.before_leaving()
            self.look = _first_look(content.dataset, content.source.look)
            self.tool = _first_tool(content, self.tool)
        self.shown = self.latest = content
        self.notice = None
        self._send(command)

    def _revise(self, title: str, dataset: Dataset, settings: Settings | None = None) -> None:
        content = self.shown.adapted(dataset, settings or self.settings)
        runs, keepsake = content.runs, self.history.record(title, self.latest, content)
        self._commit(content, player.Revise(content.dataset, runs, keepsake))

    def _restart(
        self,
        title: str,
        content: Content,
        keep_playing: bool = False,
        history: Experiment | None = None,
    ) -> None:
        runs, keepsake = content.runs, self.history.record(title, self.latest, content)
        restart = player.Restart(content.dataset, runs, keepsake, keep_playing, history)
        self._commit(content, restart)

    def add_points(self, X: Floats) -> Ints:
        """Place points (count, n) in the chosen class, and return their ids."""
        ids = self._next_ids[self.shown.source] + np.arange(len(X))
        self._revise("add points", edits.with_added(self.dataset, ids, X, self.chosen_slot))
        self._next_ids[self.shown.source] += len(X)
        return ids

    def move_point(self, point_id: int, position: Floats, title: str = "move a point") -> None:
        self._revise(title, edits.with_moved(self.dataset, point_id, position))

    def erase_points(self, ids: Ints) -> None:
        if len(ids):
            self._revise("erase points", edits.without(self.dataset, ids))

    def clear(self) -> None:
        if len(self.dataset):
            if self.before_clearing:
                self.before_clearing()
            empty = edits.without(self.dataset, self.dataset.points.ids)
            settings = self.shown.settings_for(empty)
            self._restart("clear", replace(self.shown, dataset=empty, settings=settings))

    def choose_class(self, slot: int) -> None:
        """Choose the class to place. The next free slot adds a class."""
        free = edits.next_free_slot(self.dataset)
        if slot == free:
            self._revise("add a class", edits.with_class(self.dataset, slot))
        elif free is not None and slot not in self.dataset.slots:
            raise LrvizError(f"That class does not exist yet. Press {(free + 1) % 10} to add one.")
        self.adjust(slot=slot)
        self.notice = None
        if self.tool in ("move", "erase") or (self.tool == "read" and slot == free):
            self.tool = "point"

    def add_class(self) -> None:
        free = edits.next_free_slot(self.dataset)
        if free is None:
            raise LrvizError(f"The limit is {MAX_CLASSES} classes.")
        self.choose_class(free)

    def choose_tool(self, tool: Tool) -> None:
        self.tool, self.notice = tool, None

    def remove_class(self, slot: int) -> None:
        self._revise("remove a class", edits.without_class(self.dataset, slot))

    def rename_class(self, slot: int, name: str) -> None:
        # A name holds for the whole timeline, where there may be classes that this step lacks.
        elsewhere = {
            *self.latest.dataset.slots,
            *(self.frame.slots_ever_used if self.frame else ()),
        }
        renamed = edits.with_name(self.dataset, slot, name, elsewhere)
        if renamed.slot_names != self.dataset.slot_names:
            dataset = replace(self.latest.dataset, slot_names=renamed.slot_names)
            latest = replace(self.latest, dataset=dataset)
            self.history.record("rename a class", self.latest, latest)
            self.latest, self.shown = latest, replace(self.shown, dataset=renamed)
            self._changes[latest.source] += 1
            self._send(player.Rename(renamed.slot_names))

    def change_settings(self, **changes: Any) -> None:
        settings = replace(self.settings, **changes)
        if settings == self.settings:
            return
        settings.family(len(self.dataset.slots))  # Refuses a binary model of three classes.
        title = "change the settings"
        content = self.shown.adapted(self.dataset, settings)
        if any(map(Settings.restarts, self.shown.runs, content.runs)):
            self._restart(title, content, keep_playing=True)
        else:
            self._revise(title, self.dataset, settings)

    def compare(self, runs: Sequence[Rival]) -> None:
        """Start again with a run for each set of changes. The sidebar then belongs to the first."""
        content = self.shown.adapted(self.dataset, replace(self.settings, **runs[0]))
        self._restart("compare", replace(content, rivals=tuple(runs[1:])))

    def stop_comparing(self) -> None:
        """The first run goes on alone, with its timeline."""
        content = replace(self.latest, rivals=())
        keepsake = self.history.record("stop comparing", self.latest, content)
        self._commit(content, player.DropRivals(content.dataset, content.runs, keepsake))

    def pin_rival(self) -> None:
        if 1 + len(self.shown.rivals) == MOST_RUNS:
            raise LrvizError(f"The limit is {MOST_RUNS} runs.")
        self.compare([{}, *self.shown.rivals, pinned(self.settings)])
        self.notice = Notice("A rival keeps these settings. Change any of them, then press Space.")

    def apply_remedy(self, remedy: Remedy) -> None:
        if remedy.resets:
            settings = replace(self.settings, **remedy.changes)
            self._restart("reset", replace(self.shown, settings=settings))
        elif remedy.changes:
            self.change_settings(**remedy.changes)
        else:
            self.pause()

    def start_at(self, model: LinearModel) -> None:
        """From weights that were set by hand in a model of the kind on screen."""
        settings = starting_by_hand(model, self.dataset, self.settings)
        self._restart("set the weights", replace(self.shown, settings=settings))

    def start_from(self, model: LinearModel) -> None:
        free = replace(self.settings, model="auto", degree=1, bias=True)
        settings = starting_from(model, self.dataset, free)
        self._restart("load weights", replace(self.shown, settings=settings))

    def load(self, opening: Opening) -> None:
        """Replace the points and settings."""
        self._restart(f"load {opening.source.title}", opening.content, history=opening.history)
        self._settle_in(opening)

    def load_points(self, opening: Opening) -> None:
        """Replace the points, keeping the settings that suit them."""
        settings = self.shown.settings_for(opening.dataset, opening.source)
        self.load(replace(opening, settings=settings))

    def load_table(self, opening: Opening) -> None:
        """Replace the points. Only the optimizer's settings stay, so the fit is the plain one."""
        plain = {name: getattr(Settings(), name) for name in FIT_SETTINGS}
        settings = self.shown.settings_for(opening.dataset, opening.source)
        self.load(replace(opening, settings=replace(settings, **plain)))

    def visit(self, opening: Opening) -> Aside:
        """Show a page of a lesson. Undo cannot leave it; only `come_back` can."""
        content, keepsake = opening.content, Keepsake()
        entries = self.history.exchange([], [])
        aside = Aside(self.latest, self.look, self.tool, self.speed, entries, keepsake)
        restart = player.Restart(content.dataset, content.runs, keepsake, False, opening.history)
        self._commit(content, restart)
        self.set_speed(opening.speed)
        self._settle_in(opening)
        return aside

    def come_back(self, aside: Aside) -> None:
        content = aside.content
        self._commit(content, player.Revisit(content.dataset, content.runs, aside.keepsake))
        self.history.exchange(*aside.entries)
        self.look, self.tool = aside.look, aside.tool
        self.set_speed(aside.speed)
        self.pause_at(None)

    def undo(self) -> None:
        if entry := self.history.undo():
            self._revisit(entry, entry.undone(self.latest), "Undone")

    def redo(self) -> None:
        if entry := self.history.redo():
            self._revisit(entry, entry.redone(self.latest), "Redone")

    def _revisit(self, entry: Entry, content: Content, verb: str) -> None:
        self._commit(content, player.Revisit(content.dataset, content.runs, entry.keepsake))
        self.notice = Notice(f"{verb}: {entry.title}.")
