"""The panels that draw the loss over two parameters."""

from dataclasses import replace
from functools import partial
from weakref import ref

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.errors import LrvizError
from lrviz.core.locale import N_
from lrviz.interaction.actions import Action, Menu, PanelButton, choice
from lrviz.interaction.panels.panel import LivePanel, MouseButton
from lrviz.interaction.session import Session, Task
from lrviz.scenes.drawing.primitives import Scene, as_xy
from lrviz.scenes.panels.kind import PanelInput, PanelKind
from lrviz.scenes.panels.landscape import parameter_title, shown_pair, trainable_parameters
from lrviz.scenes.text.abbreviations import short_string
from lrviz.scenes.view_state import Chord
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.loss_surface import (
    COARSE,
    FINE,
    LossSurface,
    ParameterPair,
    compute_surfaces,
    moved_to,
)
from lrviz.workspace.gestures import DRAG_THRESHOLD

LONGEST_MENU = 60


class LossGridPanel(LivePanel):
    """A panel that computes the loss on a grid in a task, and has a menu for its axes."""

    def __init__(self, session: Session, kind: PanelKind) -> None:
        super().__init__(session, kind)
        self.surfaces: tuple[LossSurface, ...] = ()
        self._task: Task | None = None
        self._failed_frame: ref[Frame] | None = None
        self._has_new_surface = False
        self.buttons = [
            PanelButton(
                N_("Axes"),
                "Choose the two parameters to plot",
                entries=lambda: [
                    Menu("Across", [*self.axis_choices(0)]),
                    Menu("Up", [*self.axis_choices(1)]),
                ],
            )
        ]

    @property
    def surface(self) -> LossSurface | None:
        """The surface of the primary run."""
        return self.surfaces[0] if self.surfaces else None

    @property
    def pair(self) -> ParameterPair:
        frame, view_state = self.workspace.frame, self.workspace.view_state
        return (shown_pair(frame, view_state) if frame else None) or view_state.pair

    def redraw_key(self) -> tuple[object, ...]:
        return *super().redraw_key(), self.surfaces, self.pair

    def panel_input(self) -> PanelInput:
        return replace(super().panel_input(), surfaces=self.surfaces)

    def on_new_data(self) -> None:
        super().on_new_data()
        self.surfaces, self._has_new_surface = (), False
        if self._task:
            self._task.cancel()

    def show(self, scene: Scene) -> None:
        super().show(scene)
        self._has_new_surface = False

    def before_drawing(self) -> None:
        """Start computing the next surfaces, once the last ones have been drawn."""
        super().before_drawing()
        frame = self.workspace.frame
        if not self.is_visible or not (frame and frame.fit) or ref(frame) == self._failed_frame:
            return
        if self._has_new_surface:
            self.session.redraw()  # So that this is called again after the drawing.
        elif not (self._task and self._task.is_active):
            self._compute_surfaces(frame)

    def _compute_surfaces(self, frame: Frame) -> None:
        """Compute coarse grids first, then fine ones if the problem and axes are the same."""
        pair, earlier = shown_pair(frame, self.workspace.view_state), self.surface
        if pair is None or (earlier and earlier.is_final_for(frame, pair)):
            return
        can_refine = earlier and earlier.problem is frame.problem and earlier.pair == pair

        def show(surfaces: tuple[LossSurface, ...]) -> None:
            self.surfaces, self._has_new_surface = surfaces, True
            self.session.redraw()
            if not self.shows_replaced_data and pair == self.pair:
                self.workspace.adjust(landscape=surfaces[0].extent)

        def fail(error: LrvizError) -> None:
            self._failed_frame = ref(frame)  # Or the same task would start again at once.
            self.session.show_error(error)

        if earlier and earlier.pair != pair:
            self.workspace.adjust(chord=None, landscape=None)
        cells, extent = FINE if can_refine else COARSE, self.workspace.view_state.landscape
        per_objective = self.kind.has_plot_per_run(self.workspace.view_state)
        work = partial(compute_surfaces, frame, pair, cells, extent, per_objective)
        self._task = self.session.start_quietly(work, show, fail)

    @property
    def _names(self) -> dict[int, str]:
        frame = self.workspace.frame
        if frame is None:
            return {}
        indices = trainable_parameters(frame)
        if len(indices) > LONGEST_MENU:
            # Too many for a menu, so it lists only those of the chosen class.
            row = frame.row_of(frame.class_index(self.workspace.chosen_slot))
            indices = [each for each in indices if each // frame.state.parameters.shape[1] == row]
        return {index: short_string(parameter_title(frame, index), 40) for index in indices}

    def axis_choices(self, axis: int) -> list[Action]:
        return [
            choice(name, partial(self._choose, axis, index), index == self.pair[axis])
            for index, name in self._names.items()
        ]

    def _choose(self, axis: int, index: int) -> None:
        other = self.pair[axis] if self.pair[1 - axis] == index else self.pair[1 - axis]
        self.workspace.plot_parameters((other, index) if axis else (index, other))


class LandscapePanel(LossGridPanel):
    """A panel in which a click restarts training from that position, and a drag draws a chord."""

    cursor = "crosshair"

    def __init__(self, session: Session, kind: PanelKind) -> None:
        super().__init__(session, kind)
        self._press_at: Floats | None = None
        self._had_chord = False

    @property
    def _chord(self) -> Chord | None:
        return self.workspace.view_state.chord

    def toggle_chord(self) -> None:
        """Add or remove a horizontal chord through the current weights, for keyboard users."""
        frame, surface, chord = self.workspace.frame, self.surface, None
        if frame and surface and surface.matches(frame, self.pair) and not self._chord:
            height = float(frame.state.parameters.ravel()[self.pair[1]])
            left, right = np.linspace(surface.low[0], surface.high[0], 21)[[1, -2]].tolist()
            chord = (left, height), (right, height)
        self.workspace.adjust(chord=chord)

    def press(self, pixel: Floats, button: MouseButton) -> None:
        scene = self.shown
        self._press_at = pixel if scene and scene.axes else None
        self._had_chord = self._chord is not None
        self.session.do(self.workspace.adjust, chord=None)

    def move(self, pixel: Floats) -> None:
        start, scene = self._press_at, self.shown
        if start is not None and scene and np.hypot(*(pixel - start)) >= DRAG_THRESHOLD:
            inside = pixel.clip(0, (scene.view.width, scene.view.height))
            view = scene.view
            chord: Chord = as_xy(view.from_pixels(start)), as_xy(view.from_pixels(inside))
            self.session.do(self.workspace.adjust, chord=chord)

    def release(self) -> None:
        """Restart from the clicked position, unless the click drew or removed a chord."""
        start, self._press_at = self._press_at, None
        frame, scene, surface = self.workspace.frame, self.shown, self.surface
        if start is None or self._chord or self._had_chord:
            return
        if not (frame and frame.fit and scene and surface and surface.matches(frame, self.pair)):
            return
        position = scene.view.snapped(scene.view.from_pixels(start))
        moved = moved_to(frame.state.parameters, surface.pair, position[None])
        self.session.do(self.workspace.start_at, replace(frame.fit.model, parameters=moved[0]))
