"""The part of the workspace that decides what is shown. Nothing here changes the training."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.data.dataset import LabelledData
from lrviz.core.errors import MAX_FEATURE, LrvizError
from lrviz.core.families import SOFTMAX
from lrviz.core.terms import MAX_POLYNOMIAL_FEATURE
from lrviz.scenes.camera import Camera
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.data.panel import is_side_by_side, plane_view
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.projection import Projection, can_plot
from lrviz.scenes.view_state import (
    MAX_UNIT_NAME,
    MIN_THRESHOLD,
    TEMPERATURES,
    THRESHOLD_DECIMALS,
    Unit,
    ViewState,
    valid_threshold,
)
from lrviz.training.analysis.loss_surface import ParameterPair
from lrviz.training.analysis.step_breakdown import largest_error
from lrviz.training.live.commands import Command
from lrviz.training.live.player import PlayerReport
from lrviz.workspace.document import DocumentState, Source
from lrviz.workspace.input_state import DEFAULT_PLOT_SIZE, InputState, Tool, features_under
from lrviz.workspace.player_connection import PlayerConnection

ZOOM_STEP = 1.25
# These fields of the view state change as the user looks around. Changing any other is an edit.
NAVIGATION = {
    "camera",
    "slot",
    "selected",
    "landscape",
    "first_row",
    "column_page",
    "surface_angles",
    "loss_angles",
    "tilt",
}


class ViewControls(PlayerConnection):
    def __init__(self, send: Callable[[Command], None], document: DocumentState) -> None:
        super().__init__(send, document)
        self.view_state = ViewState()
        self.interaction = InputState("point")
        self._choices: Counter[Source] = Counter()

    @property
    def tool(self) -> Tool:
        return self.interaction.tool

    @property
    def chosen_slot(self) -> int:
        """The class in which clicks place points."""
        slots = self.dataset.slots
        return self.view_state.slot if self.view_state.slot in slots else slots[-1]

    @property
    def projection(self) -> Projection:
        return self.view_state.projection_for(self.dataset)

    @property
    def plotted(self) -> LabelledData:
        return self.view_state.plotted(self.dataset)

    @property
    def case(self) -> tuple[float, ...]:
        return self.view_state.case_for(self.dataset)

    @property
    def is_side_by_side(self) -> bool:
        return is_side_by_side(self.frame, self.view_state)

    @property
    def shows_temperature(self) -> bool:
        is_softmax = self.settings.family(len(self.dataset.slots)) is SOFTMAX
        return is_softmax and self.view_state.temperature is not None

    @property
    def view(self) -> Viewport:
        """The viewport of the data panel."""
        size = DEFAULT_PLOT_SIZE if self.is_side_by_side else self.interaction.plot_size
        return plane_view(self.dataset, self.view_state, *size)

    @property
    def pointer(self) -> tuple[float, ...] | None:
        """The features at the crosshair, or else under the mouse."""
        crosshair, hover = self.interaction.crosshair, self.interaction.hover
        # A readout would give away the answer to a lesson's question.
        if self.is_side_by_side or self.interaction.asks_for_position:
            return None
        if crosshair:
            return tuple(self.projection.to_features(np.array(crosshair)).tolist())
        return features_under(self.dataset, self.projection, self.view, hover) if hover else None

    @property
    def marked(self) -> int | None:
        """The id of the selected point, or else of the one that the Step panel picks."""
        frame, selected = self.frame, self.view_state.selected
        is_picking = self.interaction.shows_step_panel and self.settings.points_per_step != 1
        if self.view_state.update_only or not (is_picking and frame and frame.fit):
            return selected
        index = frame.point_of(selected)
        if index is None:
            index = largest_error(frame, frame.fit, frame.class_index(self.chosen_slot))
        return int(frame.dataset.points.ids[index])

    def panel_input(self) -> PanelInput:
        return PanelInput(
            self.frame,
            self.dataset,
            self.view_state,
            self.marked,
            is_live=True,
            data_view=self.view,
            pointer=self.pointer,
            crosshair=self.interaction.crosshair,
            shows_case=self.interaction.shows_predict_panel,
        )

    # Commands

    def receive(self, report: PlayerReport) -> None:
        super().receive(report)
        self._apply_threshold()

    def _apply_threshold(self) -> None:
        if self.frame:
            self.frame = self.frame.at_threshold(self.view_state.threshold)

    def adjust(self, **changes: Any) -> None:
        before, self.view_state = self.view_state, replace(self.view_state, **changes)
        if any(changes[name] != getattr(before, name) for name in changes.keys() - NAVIGATION):
            self._choices[self.shown.source] += 1
        self._apply_threshold()

    def interact(self, **changes: Any) -> None:
        self.interaction = replace(self.interaction, **changes)

    def choose_tool(self, tool: Tool) -> None:
        self.interact(tool=tool, asks_for_position=False)
        self.notice = None

    def select(self, point_id: int | None) -> None:
        self.adjust(selected=point_id)

    def set_threshold(self, threshold: float, decimals: int = THRESHOLD_DECIMALS) -> None:
        self.adjust(threshold=valid_threshold(threshold, decimals))

    def enter_threshold(self, threshold: float) -> None:
        """Set a threshold that was typed."""
        if not MIN_THRESHOLD <= threshold <= 1 - MIN_THRESHOLD:
            limits = f"{MIN_THRESHOLD:g} to {1 - MIN_THRESHOLD:g}"
            raise LrvizError(f"The threshold must be a probability from {limits}.")
        self.set_threshold(threshold)

    def set_temperature(self, temperature: float) -> None:
        if not TEMPERATURES[0] <= temperature <= TEMPERATURES[-1]:
            limits = f"{TEMPERATURES[0]:g} to {TEMPERATURES[-1]:g}"
            raise LrvizError(f"The temperature must be from {limits}.")
        self.adjust(temperature=float(temperature))

    def plot_parameters(self, pair: ParameterPair) -> None:
        """Choose the axes of the loss surface. Two of one class also choose that class."""
        self.adjust(pair=pair, chord=None, landscape=None)
        if self.frame and not self.frame.is_binary:
            slots, columns = self.frame.dataset.slots, self.frame.state.parameters.shape[1]
            if pair[0] // columns == pair[1] // columns < len(slots):
                self.adjust(slot=slots[pair[0] // columns])

    def toggle_loss_option(self, option: str) -> None:
        options = self.view_state.loss
        change: dict[str, Any] = {option: not getattr(options, option)}
        self.adjust(loss=replace(options, **change))

    def set_view(self, view: Viewport) -> None:
        camera = self.view_state.camera_for(self.dataset)
        self.adjust(camera=replace(camera, box=view, is_user_set=True))

    def zoom(self, steps: float, pixel: Floats | None = None) -> None:
        """Zoom the data panel in, or out for negative steps, about a pixel or the centre."""
        view = self.view
        if pixel is None or self.is_side_by_side:
            about = view.from_unit(np.full(2, 0.5))
        else:
            about = view.from_pixels(pixel)
        self.set_view(view.zoomed(ZOOM_STEP**steps, about))

    def fit_view(self) -> None:
        """Fit the view to the points, keeping any aspect that the user chose."""
        camera, fitted = self.view_state.camera_for(self.dataset), Camera.fitting(self.plotted)
        self.adjust(camera=fitted)
        if camera.is_user_set and camera.equal_aspect != fitted.equal_aspect:
            self._show_with_aspect(camera.equal_aspect)
        self._bring_case_into_view()

    def set_equal_aspect(self, is_equal: bool) -> None:
        """Make one unit equally long on both axes, or else let the points fill the plot."""
        self._show_with_aspect(is_equal)
        self._choices[self.shown.source] += 1

    def _show_with_aspect(self, is_equal: bool) -> None:
        if self.projection.has_two_axes:
            box = self.view.with_equal_aspect() if is_equal else Camera.fitting(self.plotted).box
            self.adjust(camera=Camera(box, is_equal, is_user_set=True))

    def plot_features(self, features: tuple[int, ...]) -> None:
        """Choose what the data panel plots. See `Projection.features`."""
        if not can_plot(features, self.dataset):
            raise LrvizError("Those features cannot be plotted together.")
        self.adjust(axes=features, case=self.case, camera=None)
        self.interact(hover=None, crosshair=None)
        self.fit_view()

    def set_case(self, case: tuple[float, ...]) -> None:
        """Set the case to predict, through which the slice passes. The view widens to show it."""
        is_linear = self.settings.degree == 1 and not self.dataset.schema.interactions
        limit = MAX_FEATURE if is_linear else MAX_POLYNOMIAL_FEATURE
        if not all(abs(value) <= limit for value in case):
            raise LrvizError(f"The value of a feature must be within ±{limit:g}.")
        self.adjust(case=tuple(map(float, case)))
        self._bring_case_into_view()

    def _bring_case_into_view(self) -> None:
        if self.interaction.shows_predict_panel:
            view = self.view
            position = np.resize(self.projection.to_plot(np.array(self.case)), 2)
            position[1] = position[1] if self.projection.has_two_axes else 0.5
            if (wider := view.including(position)) is not view:
                self.set_view(wider)

    def set_feature_value(self, feature: int, value: float) -> None:
        case = self.case
        self.set_case((*case[:feature], value, *case[feature + 1 :]))
        if self.interaction.shows_predict_panel:
            self.select(None)  # The case is no longer that point.

    def set_unit(self, feature: int, unit: Unit) -> None:
        """Choose the change in a feature that its odds ratio is for."""
        if not 1 / MAX_FEATURE <= unit.size <= MAX_FEATURE:
            raise LrvizError("The unit must be a number above 0.")
        chosen = {
            self.dataset.feature_names[feature]: Unit(float(unit.size), unit.name[:MAX_UNIT_NAME])
        }
        self.adjust(units=tuple((dict(self.view_state.units) | chosen).items()))
