"""The Landscape panel."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from weakref import ref

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from lrviz.core.arrays import Floats
from lrviz.core.errors import LrvizError
from lrviz.scenes.drawing.primitives import as_xy
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.panels.landscape import parameter_names, valid_pair
from lrviz.scenes.view_state import Chord
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.loss_surface import (
    COARSE,
    FINE,
    LossSurface,
    ParameterPair,
    compute_surface,
    moved_to,
)
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.jobs import Job
from lrviz.ui.widgets.base import row
from lrviz.ui.widgets.buttons import Button, escape_ampersands
from lrviz.workspace.gestures import DRAG_THRESHOLD

LONGEST_MENU = 60


class LandscapePanel(Panel):
    """A panel with the loss surface over two parameters.

    A click restarts training from that position, and a drag draws a chord.
    """

    name = "landscape"
    title = "Landscape"
    hint = "Click the landscape to start from there, or drag across it for a chord. Z enlarges."
    stretch = 4

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.surface: LossSurface | None = None
        self._slot = self.workspace.shown.source.view_state.slot
        self._job: Job | None = None
        self._failed_frame: ref[Frame] | None = None
        self._press_at: Floats | None = None
        self._had_chord = self._has_new_surface = False
        controller.about_to_draw.connect(self._update_surface)
        self.axes_menu = QMenu(self)
        self.axes_menu.aboutToShow.connect(self._list_parameters)
        button = Button("Axes", "switch")
        button.setMenu(self.axes_menu)
        self.buttons.setLayout(row(button))
        self.plot.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.plot.pressed.connect(self._press)
        self.plot.moved.connect(self._move)
        self.plot.released.connect(self._release)

    @property
    def _pair(self) -> ParameterPair:
        return self.workspace.view_state.pair

    @property
    def _chord(self) -> Chord | None:
        return self.workspace.view_state.chord

    def redraw_key(self) -> tuple[object, ...]:
        workspace = self.workspace
        return workspace.frame, workspace.chosen_slot, self.surface, self._pair, self._chord

    def panel_input(self) -> PanelInput:
        return replace(super().panel_input(), surface=self.surface)

    def on_new_data(self) -> None:
        super().on_new_data()
        self._slot, self.surface = self.workspace.shown.source.view_state.slot, None
        self._has_new_surface = False
        if self._job:
            self._job.cancel()

    def draw(self) -> None:
        self._has_new_surface = False
        super().draw()

    def _update_surface(self) -> None:
        """Start computing the next surface, once the last one has been drawn."""
        frame = self.workspace.frame
        if self.isHidden() or not (frame and frame.fit) or ref(frame) == self._failed_frame:
            return
        self.check_for_new_data()
        if self._has_new_surface:
            self.controller.redraw()  # So that this is called again after the drawing.
        elif not (self._job and self._job.is_active):
            self._follow_class(frame)
            self._compute_surface(frame)

    def _follow_class(self, frame: Frame) -> None:
        """If both axes belong to one class, switch them to the newly chosen class."""
        slot, columns = self.workspace.chosen_slot, frame.state.parameters.shape[1]
        if slot == self._slot or slot not in frame.dataset.slots:
            return
        self._slot = slot
        x_index, y_index = self._pair
        shift = (frame.row_of(frame.class_index(slot)) - x_index // columns) * columns
        if shift and x_index // columns == y_index // columns:
            pair = x_index + shift, y_index + shift
            self.workspace.adjust(pair=pair, chord=None, landscape=None)

    def _compute_surface(self, frame: Frame) -> None:
        """Compute a coarse surface first, then a fine one if the problem and axes are the same."""
        pair, earlier = valid_pair(frame, self._pair), self.surface
        if pair is None or (earlier and earlier.is_final_for(frame, pair)):
            return
        can_refine = earlier and earlier.problem is frame.problem and earlier.pair == pair

        def show(surface: LossSurface) -> None:
            self.surface, self._has_new_surface = surface, True
            self.controller.redraw()
            if not self.shows_replaced_data and surface.pair == self._pair:
                self.workspace.adjust(landscape=surface.extent)

        def fail(error: LrvizError) -> None:
            self._failed_frame = ref(frame)  # Or the same job would start again at once.
            self.controller.show_error(error)

        cells = FINE if can_refine else COARSE
        self.workspace.adjust(pair=pair)
        extent = self.workspace.view_state.landscape
        self._job = self.controller.start_quietly(
            lambda progress: compute_surface(frame, pair, cells, extent, progress), show, fail
        )

    @property
    def _names(self) -> dict[int, str]:
        frame = self.workspace.frame
        names = parameter_names(frame) if frame else {}
        if frame is None or len(names) <= LONGEST_MENU:
            return names
        # Too many for a menu, so it lists only those of the chosen class.
        row, columns = (
            frame.row_of(frame.class_index(self.workspace.chosen_slot)),
            frame.state.parameters.shape[1],
        )
        return {index: name for index, name in names.items() if index // columns == row}

    def _list_parameters(self) -> None:
        self.axes_menu.clear()
        for axis, title in enumerate(("Across", "Up")):
            menu = self.axes_menu.addMenu(title)
            for index, name in self._names.items():
                entry = menu.addAction(escape_ampersands(name))
                entry.setCheckable(True)
                entry.setChecked(index == self._pair[axis])
                entry.triggered.connect(lambda _=False, a=axis, i=index: self._choose(a, i))

    def axis_choices(self, axis: int) -> dict[str, Callable[[], object]]:
        return {name: partial(self._choose, axis, index) for index, name in self._names.items()}

    def toggle_chord(self) -> None:
        """Add or remove a horizontal chord through the current weights, for keyboard users."""
        frame, surface, chord = self.workspace.frame, self.surface, None
        if frame and surface and surface.matches(frame, self._pair) and not self._chord:
            height = float(frame.state.parameters.ravel()[self._pair[1]])
            left, right = np.linspace(surface.low[0], surface.high[0], 21)[[1, -2]].tolist()
            chord = (left, height), (right, height)
        self.workspace.adjust(chord=chord)

    def _choose(self, axis: int, index: int) -> None:
        other = self._pair[axis] if self._pair[1 - axis] == index else self._pair[1 - axis]
        pair = (other, index) if axis else (index, other)
        self.controller.do(self.workspace.adjust, pair=pair, chord=None, landscape=None)

    def _press(self, pixel: Floats, _button: Qt.MouseButton) -> None:
        scene = self.plot.shown
        self._press_at = pixel if scene and scene.axes else None
        self._had_chord = self._chord is not None
        self.controller.do(self.workspace.adjust, chord=None)

    def _move(self, pixel: Floats) -> None:
        start, scene = self._press_at, self.plot.shown
        if start is not None and scene and np.hypot(*(pixel - start)) >= DRAG_THRESHOLD:
            inside = pixel.clip(0, (scene.view.width, scene.view.height))
            view = scene.view
            chord: Chord = as_xy(view.from_pixels(start)), as_xy(view.from_pixels(inside))
            self.controller.do(self.workspace.adjust, chord=chord)

    def _release(self) -> None:
        """Restart from the clicked position, unless the click drew or removed a chord."""
        start, self._press_at = self._press_at, None
        frame, scene, surface = self.workspace.frame, self.plot.shown, self.surface
        if start is None or self._chord or self._had_chord:
            return
        if not (frame and frame.fit and scene and surface and surface.matches(frame, self._pair)):
            return
        position = scene.view.snapped(scene.view.from_pixels(start))
        moved = moved_to(frame.state.parameters, surface.pair, position[None])
        self.controller.do(self.workspace.start_at, replace(frame.fit.model, parameters=moved[0]))
