"""The base class of the panels that draw the loss over two parameters."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from weakref import ref

from PySide6.QtWidgets import QMenu

from lrviz.core.errors import LrvizError
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.panels.landscape import parameter_title, shown_pair, trainable_parameters
from lrviz.scenes.text.abbreviations import (
    short_string,
)
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.loss_surface import (
    COARSE,
    FINE,
    LossSurface,
    ParameterPair,
    compute_surfaces,
)
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.jobs import Job
from lrviz.ui.widgets.buttons import Button, escape_ampersands

LONGEST_MENU = 60


class LossGridPanel(Panel):
    """A panel that computes the loss on a grid in the background, and has a menu for its axes."""

    # Whether compared runs with another loss or penalty get a surface of their own.
    per_objective = False

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.surfaces: tuple[LossSurface, ...] = ()
        self._job: Job | None = None
        self._failed_frame: ref[Frame] | None = None
        self._has_new_surface = False
        controller.about_to_draw.connect(self._update_surfaces)
        self.axes_menu = QMenu(self)
        self.axes_menu.aboutToShow.connect(self._list_parameters)
        self.axes_button = Button("Axes", "switch")
        self.axes_button.setMenu(self.axes_menu)

    @property
    def surface(self) -> LossSurface | None:
        """The surface of the primary run."""
        return self.surfaces[0] if self.surfaces else None

    @property
    def pair(self) -> ParameterPair:
        frame, view_state = self.workspace.frame, self.workspace.view_state
        return (shown_pair(frame, view_state) if frame else None) or view_state.pair

    def redraw_key(self) -> tuple[object, ...]:
        return self.workspace.frame, self.surfaces, self.pair

    def panel_input(self) -> PanelInput:
        return replace(super().panel_input(), surfaces=self.surfaces)

    def on_new_data(self) -> None:
        super().on_new_data()
        self.surfaces, self._has_new_surface = (), False
        if self._job:
            self._job.cancel()

    def draw(self) -> None:
        self._has_new_surface = False
        super().draw()

    def _update_surfaces(self) -> None:
        """Start computing the next surfaces, once the last ones have been drawn."""
        frame = self.workspace.frame
        if self.isHidden() or not (frame and frame.fit) or ref(frame) == self._failed_frame:
            return
        self.check_for_new_data()
        if self._has_new_surface:
            self.controller.redraw()  # So that this is called again after the drawing.
        elif not (self._job and self._job.is_active):
            self._compute_surfaces(frame)

    def _compute_surfaces(self, frame: Frame) -> None:
        """Compute coarse grids first, then fine ones if the problem and axes are the same."""
        pair, earlier = shown_pair(frame, self.workspace.view_state), self.surface
        if pair is None or (earlier and earlier.is_final_for(frame, pair)):
            return
        can_refine = earlier and earlier.problem is frame.problem and earlier.pair == pair

        def show(surfaces: tuple[LossSurface, ...]) -> None:
            self.surfaces, self._has_new_surface = surfaces, True
            self.controller.redraw()
            if not self.shows_replaced_data and pair == self.pair:
                self.workspace.adjust(landscape=surfaces[0].extent)

        def fail(error: LrvizError) -> None:
            self._failed_frame = ref(frame)  # Or the same job would start again at once.
            self.controller.show_error(error)

        if earlier and earlier.pair != pair:
            self.workspace.adjust(chord=None, landscape=None)
        cells, extent = FINE if can_refine else COARSE, self.workspace.view_state.landscape
        work = partial(compute_surfaces, frame, pair, cells, extent, self.per_objective)
        self._job = self.controller.start_quietly(work, show, fail)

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

    def _list_parameters(self) -> None:
        self.axes_menu.clear()
        for axis, title in enumerate(("Across", "Up")):
            menu = self.axes_menu.addMenu(title)
            for index, name in self._names.items():
                entry = menu.addAction(escape_ampersands(name))
                entry.setCheckable(True)
                entry.setChecked(index == self.pair[axis])
                entry.triggered.connect(lambda _=False, a=axis, i=index: self._choose(a, i))

    def axis_choices(self, axis: int) -> dict[str, Callable[[], object]]:
        return {name: partial(self._choose, axis, index) for index, name in self._names.items()}

    def _choose(self, axis: int, index: int) -> None:
        other = self.pair[axis] if self.pair[1 - axis] == index else self.pair[1 - axis]
        self.controller.do(
            self.workspace.plot_parameters, (other, index) if axis else (index, other)
        )
