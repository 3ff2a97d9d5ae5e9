"""Editing points, and moving the view, in the data panel."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.locale import N_
from lrviz.interaction.actions import Action, PanelButton, choice
from lrviz.interaction.background import Background
from lrviz.interaction.further import FurtherInference
from lrviz.interaction.panels.panel import Cursor, LivePanel, MouseButton
from lrviz.interaction.session import Session
from lrviz.scenes.drawing.primitives import LegendEntry, Lines, Scene, Stroke
from lrviz.scenes.drawing.spans import bold, prose
from lrviz.scenes.panels.data.what_if import why_not_drawn
from lrviz.scenes.panels.kind import PanelInput, PanelKind
from lrviz.scenes.projection import can_plot
from lrviz.scenes.text.abbreviations import short_name
from lrviz.training.what_if.overlays import Overlay, overlays_for
from lrviz.training.what_if.refitting import fit_settings
from lrviz.workspace import gestures
from lrviz.workspace.guidance import SIDE_BY_SIDE_HINT
from lrviz.workspace.input_state import Hover, Tool
from lrviz.workspace.workspace import Workspace

SNAP_RADIUS = 8
CROSS_RADIUS = 11
NAME_LENGTH = 24
CURSORS: dict[Tool, Cursor] = {
    "read": "default",
    "point": "crosshair",
    "brush": gestures.BRUSH_RADIUS,
    "move": "grab",
    "erase": gestures.GRAB_RADIUS,
}


class EditingPanel(LivePanel):
    """A panel in which the pointer uses the chosen tool.

    While a lesson asks for a position, a click goes to `answer_at` instead.
    """

    button_place = "legend"
    answer_at: Callable[[Floats], None]

    def __init__(self, session: Session, kind: PanelKind) -> None:
        super().__init__(session, kind)
        self._drag: gestures.Drag | None = None
        self._overlays = Background[dict[str, Overlay]](session, "Fitting the other lines")
        self._further = FurtherInference(session, has_intervals=False)
        self._reasons: list[str | None] = []
        self.buttons = [
            PanelButton("−", "Zoom out (−)", partial(self.workspace.zoom, -1)),
            PanelButton("+", "Zoom in (+)", partial(self.workspace.zoom, 1)),
            PanelButton(N_("Fit"), "Fit the points (F)", self.workspace.fit_view),
        ]

    @property
    def notes(self) -> list[str]:
        """This panel has its notes in the legend, under the equation."""
        return []

    @property
    def legend(self) -> tuple[LegendEntry, ...]:
        """The legend names the classes only while the sidebar is hidden."""
        dataset, frame = self.workspace.dataset, self.workspace.frame
        slots = dataset.slots if self.theme.is_projected else ()
        names = (
            LegendEntry(prose(short_name(name, dataset.classes, NAME_LENGTH)), slot=slot)
            for name, slot in zip(dataset.classes, slots, strict=False)
        )
        has_notes = frame and frame.notes and not self.is_staged
        notes = [LegendEntry(bold(", ".join(frame.notes)))] if frame and has_notes else []
        return *names, *notes, *super().legend

    @property
    def has_axis_choice(self) -> bool:
        return self.workspace.dataset.is_measured and self.workspace.dataset.feature_count > 1

    @property
    def adjustable_features(self) -> tuple[int, ...]:
        """The features that the slice holds, or all while the Predict panel is open."""
        workspace = self.workspace
        if workspace.interaction.shows_predict_panel:
            return tuple(range(workspace.dataset.feature_count))
        return () if workspace.view_state.model_hidden else tuple(workspace.projection.held)

    def redraw_key(self) -> tuple[object, ...]:
        workspace = self.workspace
        own = workspace.dataset, workspace.marked, workspace.interaction, self._overlays.version
        return *super().redraw_key(), *own, self._further.version

    def before_drawing(self) -> None:
        super().before_drawing()
        workspace = self.workspace
        if self._overlays.was_cancelled:
            workspace.adjust(overlays=())
        if (
            self.is_visible
            and (frame := workspace.frame)
            and (names := workspace.view_state.overlays)
        ):
            inputs = workspace.dataset, fit_settings(frame.settings), frame.feature_map, names
            self._overlays.follow(inputs, partial(overlays_for, *inputs))
        else:
            self._overlays.stop()
        self._explain_missing_lines()
        self._further.follow(self.is_visible)

    @property
    def _ready(self) -> dict[str, Overlay]:
        ready, names = self._overlays.result or {}, self.workspace.view_state.overlays
        return dict.fromkeys(names, ready) if isinstance(ready, str) else ready

    def _explain_missing_lines(self) -> None:
        """Give each reason once, in the status line. The legend has no room for a sentence."""
        projection = self.workspace.projection
        reasons = [why_not_drawn(*each, projection) for each in self._ready.items()]
        if new := [each for each in dict.fromkeys(reasons) if each and each not in self._reasons]:
            self.session.show_message(" ".join(new))
        self._reasons = reasons

    def panel_input(self) -> PanelInput:
        return replace(super().panel_input(), overlays=self._ready, further=self._further.result)

    def scene(self, width: float, height: float) -> Scene:
        """Add a cross where the user clicked to answer a lesson's question."""
        self.cursor = CURSORS[self.workspace.tool]
        scene, position = super().scene(width, height), self.workspace.interaction.answer_position
        if position is None or self.workspace.is_side_by_side:
            return scene
        arms = self.theme.px(CROSS_RADIUS) * np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]])
        ends = scene.view.from_pixels(scene.view.to_pixels(np.array(position)) + arms)
        cross = Lines(ends, Stroke(self.theme.text, 3 * self.theme.thin_line))
        return replace(scene, items={**scene.items, "answer": cross})

    def on_new_data(self) -> None:
        super().on_new_data()
        self._overlays.stop()
        self._drag = None

    def resized(self) -> None:
        self.workspace.interact(plot_size=self.size)
        self.session.redraw()

    def press(self, pixel: Floats, button: MouseButton) -> None:
        self.session.do(self._press, pixel, button)

    def move(self, pixel: Floats) -> None:
        self.session.do(self._move, pixel)

    def scroll(self, pixel: Floats, notches: float) -> None:
        self.session.do(self.workspace.zoom, notches, pixel)

    def release(self) -> None:
        self._drag = None
        self.workspace.end_gesture()

    def leave(self) -> None:
        self.workspace.interact(hover=None)
        self.session.redraw()

    def _press(self, pixel: Floats, button: MouseButton) -> None:
        self.release()
        if self.shows_replaced_data:
            return
        if self.workspace.is_side_by_side:
            self.session.show_message(SIDE_BY_SIDE_HINT)
        elif button == "left" and self.workspace.interaction.asks_for_position:
            if self.shown:
                self.answer_at(self.shown.view.from_pixels(pixel))
        elif button == "left":
            self.workspace.begin_gesture()
            press = gestures.PRESSES[self.workspace.tool]
            drag = press(self.workspace, pixel, self.theme)
            self._drag = drag or gestures.pan(self.workspace, pixel)
        elif button == "shift+left":
            gestures.change_class(self.workspace, pixel, self.theme)
        elif button == "middle":
            self._drag = gestures.pan(self.workspace, pixel)

    def _move(self, pixel: Floats) -> None:
        (x, y), (width, height) = pixel.tolist(), self.size
        is_inside = 0 <= x <= width and 0 <= y <= height
        hover = Hover((x, y), self.theme.px(SNAP_RADIUS)) if is_inside else None
        self.workspace.interact(hover=hover, crosshair=None)
        if self._drag and not self.shows_replaced_data:
            self._drag(pixel)


def _choices(workspace: Workspace, is_vertical: bool) -> dict[tuple[int, ...], str]:
    """Return the title of each choice of plotted features that differs on this axis."""
    dataset, (x, *rest) = workspace.dataset, workspace.projection.features
    choices: dict[tuple[int, ...], str] = {(x,): "Probability"} if is_vertical else {}
    for index, whole_name in enumerate(dataset.feature_names):
        name = short_name(whole_name, dataset.feature_names, 60)
        if not is_vertical:
            # Choosing the feature that is on the other axis swaps the two, where that is possible.
            pair = (index, x) if rest == [index] else (index, *rest)
            choices[pair if can_plot(pair, dataset) else (index,)] = name
        elif can_plot((x, index), dataset):
            choices[x, index] = (
                f"Probability for each {name}" if dataset.schema.category(index) else name
            )
    return choices


def axis_choices(workspace: Workspace, is_vertical: bool) -> list[Action]:
    plotted = workspace.projection.features
    return [
        choice(title, partial(workspace.plot_features, features), features == plotted)
        for features, title in _choices(workspace, is_vertical).items()
    ]
