"""The open document, and every command that the user can apply to it.

The workspace updates itself at once, and tells the Player afterwards. It holds its own copy of the
points, so they survive any failure in training.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.points import PointBuffer
from lrviz.core.data.schema import NUMERIC
from lrviz.core.errors import MAX_CLASSES, LrvizError
from lrviz.core.locale import _
from lrviz.core.model import LinearModel
from lrviz.core.scaling import FeatureMap
from lrviz.io.documents.document import Document
from lrviz.io.samples import SAMPLES, GeneratedSample
from lrviz.scenes.ghosts import MAX_GHOSTS, Ghost
from lrviz.scenes.text.names import has_symbols, shown_terms
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.likelihood_ratio import check_tests
from lrviz.training.diagnosis import Remedy
from lrviz.training.history.comparison import MAX_RUNS, RunOverrides, pinned
from lrviz.training.history.experiment import Experiment
from lrviz.training.initialization import starting_by_hand, starting_from
from lrviz.training.live import commands
from lrviz.training.live.commands import Command, UndoSnapshot
from lrviz.training.settings import MAX_SEED, Settings
from lrviz.training.what_if.overlays import OVERLAYS, overlays_among
from lrviz.workspace import edits
from lrviz.workspace.document import (
    DocumentState,
    Notice,
    Revision,
    Source,
    continuing_notice,
    with_default_fit,
)
from lrviz.workspace.input_state import Tool
from lrviz.workspace.load_request import LoadRequest, blank_title
from lrviz.workspace.undo import UndoEntry, UndoStack
from lrviz.workspace.view_controls import ViewControls

# Kept boundaries and overlays stay for new points if these are the same.
SAME_FEATURES = "feature_names", "schema"
TEST_HINT = "Shift+click a name to drop that feature too. Click again to end the test."
# What to try next, with a tool that edits and with Read only.
AFTER_KEEPING = (
    "Shift+click a point to change its class, or change a setting.",
    "Change a setting, or choose the Move tool and Shift+click a point to change its class.",
)


@dataclass(frozen=True, eq=False)
class SuspendedWork:
    """The user's own work, set aside while a lesson is shown."""

    document: DocumentState
    view_state: ViewState
    tool: Tool
    speed: float
    entries: tuple[list[UndoEntry], list[UndoEntry]]
    snapshot: UndoSnapshot


def _first_view_state(dataset: LabelledData, view_state: ViewState) -> ViewState:
    """Return the initial view state. Its camera and slice are set, so that edits move neither."""
    slots = dataset.slots
    default_slot = slots[-1] if len(dataset) else slots[0]
    slot = view_state.slot if view_state.slot in slots else default_slot
    if not has_symbols(dataset):
        projection = view_state.projection_for(dataset)
        if view_state.axes is None:
            terms = shown_terms(
                FeatureMap.identity(dataset.feature_count, 1, dataset.schema), projection
            )
            view_state = replace(view_state, pair=(terms[0], terms[-1]))
        view_state = replace(
            view_state, axes=projection.features, case=view_state.case_for(dataset)
        )
    return replace(view_state, camera=view_state.camera_for(dataset), slot=slot)


def _first_tool(document: DocumentState, earlier: Tool) -> Tool:
    """Return the tool for a newly loaded document. A click must not alter measured data."""
    if document.dataset.is_measured and not document.source.is_lesson_page:
        return "read"
    if earlier != "read":
        return earlier
    return "move" if document.source.is_lesson_page else "point"


class Workspace(ViewControls):
    """The open document, and the commands that edit it. Nothing else changes its attributes."""

    def __init__(self, send: Callable[[Command], None], request: LoadRequest) -> None:
        super().__init__(send, request.document_state)
        self._next_ids: Counter[Source] = Counter()
        self._changes: Counter[Source] = Counter()
        self._leaving_callbacks: list[Callable[[], None]] = []
        self._clearing_callbacks: list[Callable[[], None]] = []
        # The view of each earlier source, for when undo returns to it.
        self._left_views: WeakKeyDictionary[Source, ViewState] = WeakKeyDictionary()
        self._buffer = PointBuffer()
        self.undo_stack = UndoStack()
        if request.dataset.is_measured:
            self.interact(tool="read")
        self.view_state = _first_view_state(request.dataset, request.source.view_state)

        runs = self.latest.run_settings
        self._send(commands.Restart(request.dataset, runs, UndoSnapshot(), history=request.history))
        self.set_speed(request.speed)
        self._finish_loading(request)

    def _finish_loading(self, request: LoadRequest) -> None:
        self._next_ids[request.source] = max(self._next_ids[request.source], request.next_id)
        self.pause_at(request.pause_at)
        if request.play and request.pause_at != 0:
            self.toggle_play()
        self.notice = None if request.play and request.source.sample else request.notice

    def call_before_leaving(self, callback: Callable[[], None]) -> None:
        """Register a callback to run just before another document replaces this one."""
        self._leaving_callbacks.append(callback)

    def call_before_clearing(self, callback: Callable[[], None]) -> None:
        self._clearing_callbacks.append(callback)

    @property
    def revision(self) -> Revision:
        source = self.shown.source
        frame = None if self.awaits_new_run else self.frame
        last_step = frame.last_step if frame else source.steps
        return Revision(self._changes[source], self._choices[source], last_step)

    def snapshot(self, title: str) -> Callable[[], Document]:
        """Return a function that gives the current Document. It blocks, so use another thread."""
        experiment = self.request_copy()
        view_state = self.view_state.for_saving().to_dict()
        names = self.latest.override_names
        return lambda: Document(experiment.result(), title, view_state, override_names=names)

    def begin_gesture(self) -> None:
        """Make one undo entry of all the changes from now until `end_gesture`."""
        self.undo_stack.begin_gesture()

    def end_gesture(self) -> None:
        self.undo_stack.end_gesture()

    def forget_history(self) -> None:
        self.undo_stack.exchange([], [])

    def reset(self) -> None:
        """Start again from step 0, with the points and settings on screen."""
        self._restart("reset", self.shown)

    def _commit(self, document: DocumentState, command: commands.Change) -> None:
        self._recover()
        if document.source is self.shown.source:
            self._changes[document.source] += 1
        else:
            self._buffer = PointBuffer()
            for callback in self._leaving_callbacks:
                callback()
            self._left_views[self.shown.source] = self.view_state
            first = _first_view_state(document.dataset, document.source.view_state)
            self.view_state = self._left_views.pop(document.source, first)
            self.interact(tool=_first_tool(document, self.tool), hover=None, crosshair=None)
        self.shown = self.latest = document
        self.notice = None
        self._send(command)

    def _apply_edit(
        self, title: str, dataset: LabelledData, settings: Settings | None = None
    ) -> None:
        document = self.shown.adapted(dataset, settings or self.settings)
        runs, snapshot = document.run_settings, self.undo_stack.record(title, self.latest, document)
        self._commit(document, commands.ApplyEdit(document.dataset, runs, snapshot))

    def _restart(
        self,
        title: str,
        document: DocumentState,
        keep_playing: bool = False,
        history: Experiment | None = None,
    ) -> None:
        runs, snapshot = document.run_settings, self.undo_stack.record(title, self.latest, document)
        restart = commands.Restart(document.dataset, runs, snapshot, keep_playing, history)
        self._commit(document, restart)

    def add_points(self, X: Floats) -> Ints:
        """Place points (count, n) in the chosen class, and return their ids."""
        ids = self._next_ids[self.shown.source] + np.arange(len(X), dtype=np.int64)
        dataset = edits.with_added(self.dataset, ids, X, self.chosen_slot, self._buffer)
        self._apply_edit("add points", dataset)
        self._next_ids[self.shown.source] += len(X)
        return ids

    def move_point(self, point_id: int, position: Floats, title: str = "move a point") -> None:
        self._apply_edit(title, edits.with_moved(self.dataset, point_id, position))

    def change_class(self, point_id: int, slot: int | None = None) -> None:
        """Give a point another class, by default the next one."""
        (index,), _ = self.dataset.points.find(np.array([point_id]))
        slots = self.dataset.slots
        if slot is None:
            slot = slots[(self.dataset.labels[index] + 1) % len(slots)]
        self._apply_edit(
            "change a point's class", edits.with_class_of(self.dataset, point_id, slot)
        )

    def erase_points(self, ids: Ints) -> None:
        if len(ids):
            self._apply_edit("erase points", edits.without(self.dataset, ids))

    def clear(self) -> None:
        """Erase all the points. Except in a table or a lesson, this starts a new drawing."""
        if not len(self.dataset):
            return
        source, empty = self.shown.source, edits.without(self.dataset, self.dataset.points.ids)
        if self.dataset.is_measured or source.is_lesson_page:
            for callback in self._clearing_callbacks:
                callback()
        else:
            view_state = replace(self.view_state, selected=None, slot=self.chosen_slot, sample=None)
            source = Source(blank_title(empty.feature_count), view_state=view_state)
        settings = self.shown.settings_for(empty)
        self._restart("clear", replace(self.shown, dataset=empty, settings=settings, source=source))

    def choose_class(self, slot: int) -> None:
        """Choose the class to place. The next free slot adds a class."""
        free = edits.next_free_slot(self.dataset)
        if slot == free:
            self._apply_edit("add a class", edits.with_class(self.dataset, slot))
        elif free is not None and slot not in self.dataset.slots:
            raise LrvizError(f"That class does not exist yet. Press {(free + 1) % 10} to add one.")
        self.adjust(slot=slot)
        self.notice = None
        if self.tool in ("move", "erase") or (self.tool == "read" and slot == free):
            self.interact(tool="point")

    def add_class(self) -> None:
        free = edits.next_free_slot(self.dataset)
        if free is None:
            raise LrvizError(f"The limit is {MAX_CLASSES} classes.")
        self.choose_class(free)

    def remove_class(self, slot: int) -> None:
        self._apply_edit("remove a class", edits.without_class(self.dataset, slot))

    def rename_class(self, slot: int, name: str) -> None:
        # A name holds for the whole timeline, where there may be classes that this step lacks.
        elsewhere = set(self.latest.dataset.slots)
        if self.frame:
            elsewhere |= self.frame.slots_ever_used
        renamed = edits.with_name(self.dataset, slot, name, elsewhere)
        if renamed.slot_names != self.dataset.slot_names:
            dataset = replace(self.latest.dataset, slot_names=renamed.slot_names)
            latest = replace(self.latest, dataset=dataset)
            self.undo_stack.record("rename a class", self.latest, latest)
            self.latest, self.shown = latest, replace(self.shown, dataset=renamed)
            self._changes[latest.source] += 1
            self._send(commands.Rename(renamed.slot_names))

    def change_settings(self, **changes: Any) -> None:
        settings = replace(self.settings, **changes)
        if settings == self.settings:
            return
        settings.family(len(self.dataset.slots))  # Raises for a binary model of three classes.
        title = "change the settings"
        document = self.shown.adapted(self.dataset, settings)
        if any(map(Settings.restarts, self.shown.run_settings, document.run_settings)):
            self._restart(title, document, keep_playing=True)
        else:
            before = self.settings
            self._apply_edit(title, self.dataset, settings)
            if self.frame and self.frame.step and not (before.is_exact and settings.is_exact):
                self.notice = continuing_notice(before, settings, self.frame.step)

    def fit_with_penalty(self, **penalties: float) -> None:
        """Show the exact fit with these penalties at once. That ends any comparison."""
        changes: dict[str, Any] = {"optimizer": "exact", **penalties}
        was_comparing = bool(self.shown.compared)
        document = self.shown.adapted(self.dataset, replace(self.settings, **changes))
        document = replace(document, compared=())
        runs = document.run_settings
        snapshot = self.undo_stack.record("set the penalty", self.latest, document)
        self._commit(document, commands.FitExactly(document.dataset, runs, snapshot))
        if was_comparing:
            self.notice = Notice("This is the exact fit alone. Ctrl+Z brings the comparison back.")

    def keep_boundary(self, label: str | None = None) -> None:
        """Keep the boundary on screen as a ghost. Beyond MAX_GHOSTS, the oldest goes."""
        frame = self.frame
        if not (frame and frame.fit and frame.fit.model.parameters[:, :-1].any()):
            raise LrvizError("There is no boundary to keep yet. Press Space to train.")
        label = label or ", ".join(
            [_("step {step:,}").format(step=frame.step), *frame.problem.notes]
        )
        ghost = Ghost.of(frame.fit.model, frame.threshold, label)
        ghosts = *self.view_state.ghosts, ghost
        self._adjust_with_undo("keep a boundary", ghosts=ghosts[-MAX_GHOSTS:])
        dropped = ", and the oldest is removed" * (len(ghosts) > MAX_GHOSTS)
        self.notice = Notice(
            f"This boundary is kept{dropped}. {AFTER_KEEPING[self.tool == 'read']}"
        )

    def forget_boundaries(self) -> None:
        self._adjust_with_undo("remove the kept boundaries", ghosts=())

    def toggle_overlay(self, name: str) -> None:
        overlays = overlays_among({name} ^ {*self.view_state.overlays})
        verb = "show" if name in overlays else "hide"
        self._adjust_with_undo(f"{verb} the {OVERLAYS[name].label}", overlays=overlays)

    def toggle_test(self, name: str, keeps_others: bool) -> None:
        """Start or end the likelihood-ratio test of a feature, alone or with those under test."""
        tested = next(iter(self.view_state.lr_tests), ())
        dropped = tuple(each for each in tested if keeps_others and each != name)
        dropped += (name,) * (name not in tested or (len(tested) > 1 and not keeps_others))
        tests = (dropped,) if dropped else ()
        check_tests(self.dataset, self.settings, tests)
        self._adjust_with_undo("change the test", lr_tests=tests)
        self.notice = Notice(TEST_HINT) if tests else None

    def _adjust_with_undo(self, title: str, **changes: Any) -> None:
        self.undo_stack.record(title, self.latest, self.latest)
        before = {name: getattr(self.view_state, name) for name in changes}
        self.undo_stack.done[-1].views = before, changes
        self.adjust(**changes)

    def compare(self, runs: Sequence[RunOverrides]) -> None:
        """Restart with one run for each set of overrides. The sidebar edits the first run."""
        if self.dataset.test_ids is not None:  # It replaces a preset's own test set.
            runs = [{key: each[key] for key in each if key != "holdout"} for each in runs]
        document = self.shown.adapted(self.dataset, replace(self.settings, **runs[0]))
        self._restart("compare", replace(document, compared=tuple(runs[1:])))

    def stop_comparing(self) -> None:
        """Remove the compared runs. The primary run continues, and keeps its history."""
        document = replace(self.latest, compared=())
        snapshot = self.undo_stack.record("stop comparing", self.latest, document)
        self._commit(
            document, commands.StopComparing(document.dataset, document.run_settings, snapshot)
        )

    def pin_settings(self) -> None:
        if 1 + len(self.shown.compared) == MAX_RUNS:
            raise LrvizError(f"The limit is {MAX_RUNS} runs.")
        self.compare([{}, *self.shown.compared, pinned(self.settings)])
        self.notice = Notice("A compared run keeps these settings. Change them, then press Space.")

    def apply_remedy(self, remedy: Remedy) -> None:
        if remedy.resets:
            settings = replace(self.settings, **remedy.changes)
            self._restart("reset", replace(self.shown, settings=settings))
        elif remedy.changes:
            self.change_settings(**remedy.changes)
        else:
            self.pause()

    def starting_weights(self) -> tuple[Floats, int]:
        """Return all the starting parameters, and the index of the chosen class's row."""
        start = self.settings.starting_parameters(self.dataset)
        return start, self.dataset.slots.index(self.chosen_slot) if len(start) > 1 else 0

    def set_starting_weight(self, index: int, value: float) -> None:
        start, row = self.starting_weights()
        numbers = start.tolist()
        numbers[row][index] = value
        self.change_settings(init=tuple(chain.from_iterable(numbers)))

    def start_at(self, model: LinearModel) -> None:
        """Restart from weights that were set by hand in a model of the kind on screen."""
        settings = starting_by_hand(model, self.dataset, self.settings)
        self._restart("set the weights", replace(self.shown, settings=settings))

    def start_from(self, model: LinearModel) -> None:
        base = replace(self.settings, model="auto", degree=1, bias=True)
        settings = starting_from(model, self.dataset, base)
        self._restart("load weights", replace(self.shown, settings=settings))

    def load(self, request: LoadRequest) -> None:
        title = f"load {request.source.title}"
        self._restart(title, request.document_state, history=request.history)
        self._finish_loading(request)

    def load_points(self, request: LoadRequest) -> None:
        """Replace the points, keeping the settings that suit them."""
        settings = self.shown.settings_for(request.dataset, request.source)
        source, now = request.source, self.view_state
        if all(
            getattr(request.dataset, key) == getattr(self.dataset, key) for key in SAME_FEATURES
        ):
            kept = replace(source.view_state, ghosts=now.ghosts, overlays=now.overlays)
            source = replace(source, view_state=kept)
        self.load(replace(request, settings=settings, source=source))

    def another_sample(self) -> None:
        """Draw the sample again with the next seed. The view, settings and comparison stay."""
        source, (name, size, noise, seed) = (
            self.shown.source,
            self.view_state.sample or ("", 0, 0, 0),
        )
        if not isinstance(sample := SAMPLES.get(name), GeneratedSample):
            raise LrvizError(
                "Only a generated sample can be drawn again. To see how the fit of these points "
                "could vary, choose Compare, Fits of 100 resamples."
            )
        sample = replace(sample, size=size, noise=noise, seed=(seed + 1) % MAX_SEED)
        dataset = sample.load()
        if (dataset.feature_count, NUMERIC) != (self.dataset.feature_count, self.dataset.schema):
            raise LrvizError("These points do not come from the sample that the document names.")
        view_state = replace(self.view_state, selected=None, sample=sample.arguments)
        if dataset.slots == self.dataset.slots:
            dataset = replace(dataset, slot_names=self.dataset.slot_names)
        source = Source(
            source.title, sample, None, view_state, is_lesson_page=source.is_lesson_page
        )
        document = replace(self.shown.adapted(dataset, self.settings), source=source)
        was_trained = self.playing or bool(self.frame and self.frame.step)
        self._restart("draw another sample", document)
        self._next_ids[source] = dataset.points.next_id
        if was_trained:
            self.toggle_play()
        self.notice = Notice(f"Another sample of {len(dataset):,} points, with seed {sample.seed}.")

    def regenerate_sample(self, option: str, value: Any) -> None:
        """Generate the sample again with another size, noise or seed."""
        sample = self.shown.source.sample
        if isinstance(sample, GeneratedSample):
            changed = replace(sample, **{option: value})
            self.load_points(LoadRequest.of_sample(changed, self.settings))

    def load_table(self, request: LoadRequest) -> None:
        """Replace the points, and return to a plain fit."""
        settings = self.shown.settings_for(request.dataset, request.source)
        self.load(replace(request, settings=with_default_fit(settings)))

    def suspend(self, request: LoadRequest) -> SuspendedWork:
        """Show a page of a lesson. Undo cannot leave it; only `resume` can."""
        document, snapshot = request.document_state, UndoSnapshot()
        entries = self.undo_stack.exchange([], [])
        suspended = SuspendedWork(
            self.latest, self.view_state, self.tool, self.speed, entries, snapshot
        )
        restart = commands.Restart(
            document.dataset, document.run_settings, snapshot, False, request.history
        )
        self._commit(document, restart)
        self.set_speed(request.speed)
        self._finish_loading(request)
        return suspended

    def resume(self, suspended: SuspendedWork) -> None:
        self._restore(suspended.document, suspended.snapshot)
        self.undo_stack.exchange(*suspended.entries)
        self.view_state = suspended.view_state
        self.interact(tool=suspended.tool)
        self.set_speed(suspended.speed)
        self.pause_at(None)

    def undo(self) -> None:
        if entry := self.undo_stack.undo():
            if entry.views:
                self.adjust(**entry.views[0])
            else:
                self._restore(entry.undone(self.latest), entry.snapshot)
            self.notice = Notice(f"Undone: {entry.title}.")

    def redo(self) -> None:
        if entry := self.undo_stack.redo():
            if entry.views:
                self.adjust(**entry.views[1])
            else:
                self._restore(entry.redone(self.latest), entry.snapshot)
            self.notice = Notice(f"Redone: {entry.title}.")

    def _restore(self, document: DocumentState, snapshot: UndoSnapshot) -> None:
        self._commit(document, commands.Restore(document.dataset, document.run_settings, snapshot))
