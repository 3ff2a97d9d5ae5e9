"""The Data panel."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCursor, QPixmap

from lrviz.core.arrays import Floats
from lrviz.scenes.drawing.primitives import LegendEntry, Lines, Scene, Stroke
from lrviz.scenes.drawing.spans import bold, prose
from lrviz.scenes.text.abbreviations import short_name
from lrviz.ui.panels.data.axis_menus import AxisMenu
from lrviz.ui.panels.data.case_controls import CaseControls
from lrviz.ui.panels.panel import Panel
from lrviz.ui.render.sprites import circle_sprite
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import row
from lrviz.ui.widgets.buttons import Button
from lrviz.ui.widgets.legend import LegendWidget
from lrviz.workspace import gestures
from lrviz.workspace.guidance import SIDE_BY_SIDE_HINT
from lrviz.workspace.input_state import Hover

SNAP_RADIUS = 8
CROSS_RADIUS = 11
NARROW = 580
NAME_LENGTH = 24
RING_CURSORS = {"brush": gestures.BRUSH_RADIUS, "erase": gestures.GRAB_RADIUS}


class DataPanel(Panel):
    """The main panel, where the user edits points and sees the decision boundary."""

    name = "data"
    title = "Data and boundary"
    magnification = 1.2
    position_chosen = Signal(object)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._drag: gestures.Drag | None = None
        self._cursor_for: tuple[object, ...] = ()

        workspace, self.legend = self.workspace, LegendWidget()
        buttons = [Button(text, "link") for text in ("−", "+", "Fit")]
        for button, tip, command in zip(
            buttons,
            ("Zoom out (−)", "Zoom in (+)", "Fit the points (F)"),
            (partial(workspace.zoom, -1), partial(workspace.zoom, 1), workspace.fit_view),
            strict=True,
        ):
            button.setToolTip(tip)
            button.setAccessibleName(tip)
            button.clicked.connect(lambda _=False, command=command: controller.do(command))
        self.buttons.setLayout(row(*buttons, gap=0))
        self.body.insertLayout(2, row(self.legend, self.buttons, margins=(10, 0, 8, 0)))

        self.axis_menus = [AxisMenu(controller, self.plot, is_y) for is_y in (False, True)]
        self.case_controls = CaseControls(controller)
        self.body.addWidget(self.case_controls)
        self.plot.pressed.connect(partial(self._handle, self._press))
        self.plot.moved.connect(partial(self._handle, self._move))
        self.plot.released.connect(self._release)
        self.plot.left.connect(self._leave)
        self.plot.scrolled.connect(
            lambda pixel, notches: controller.do(workspace.zoom, notches, pixel)
        )
        # Queued, because the size is found during drawing, which must not change the workspace.
        self.plot.area_changed.connect(self._report_size, Qt.ConnectionType.QueuedConnection)

    def redraw_key(self) -> tuple[object, ...]:
        workspace = self.workspace
        state = workspace.view_state, workspace.marked, workspace.interaction
        return workspace.frame, workspace.dataset, state

    def scene(self, width: float, height: float) -> Scene:
        """Add a cross where the user clicked to answer a lesson's question."""
        scene, position = super().scene(width, height), self.workspace.interaction.answer_position
        if position is None or self.workspace.is_side_by_side:
            return scene
        arms = self.theme.px(CROSS_RADIUS) * np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]])
        ends = scene.view.from_pixels(scene.view.to_pixels(np.array(position)) + arms)
        cross = Lines(ends, Stroke(self.theme.text, 3 * self.theme.thin_line))
        return replace(scene, items={**scene.items, "answer": cross})

    def on_new_data(self) -> None:
        super().on_new_data()
        self._drag = None

    def draw(self) -> None:
        # The equation needs the room more than the title does.
        is_narrow = self.width() < self.theme.px(NARROW)
        self.title_label.setText("Data" if is_narrow else self.title)
        super().draw()
        # The legend names the classes only while the sidebar is hidden.
        dataset = self.workspace.dataset
        slots = dataset.slots if self.theme.is_projected else ()
        names = (
            LegendEntry(prose(short_name(name, dataset.classes, NAME_LENGTH)), slot=slot)
            for name, slot in zip(dataset.classes, slots, strict=False)
        )
        frame = self.workspace.frame
        self.legend.min_rows = 2 if frame and frame.problem.is_evaluated_incrementally else 1
        notes = [LegendEntry(bold(", ".join(frame.notes)))] if frame and frame.notes else []
        if self.plot.shown:
            entries = *names, *notes, *self.plot.shown.legend
            self.legend.show_entries(entries, self.plot.shown.readout)
        self._show_cursor()
        self._show_axis_menus()
        self.case_controls.refresh()

    def _show_axis_menus(self) -> None:
        dataset, scene = self.workspace.dataset, self.plot.shown
        has_choice = dataset.is_measured and dataset.feature_count > 1
        axes = scene.axes if scene and has_choice and not self.theme.is_projected else None
        for index, menu in enumerate(self.axis_menus):
            menu.setVisible(axes is not None)
            if axes:
                menu.cover(axes[index].title)

    def show_notes(self) -> None:
        """Do nothing: this panel shows the notes in its legend, under the equation."""

    def _report_size(self) -> None:
        self.workspace.interact(plot_size=self.plot.area.size().toTuple())
        self.controller.redraw()

    def _show_cursor(self) -> None:
        tool, theme = self.workspace.tool, self.theme
        if (tool, theme) == self._cursor_for:
            return
        self._cursor_for = tool, theme
        if tool in RING_CURSORS:
            size, stroke = 2 * theme.px(RING_CURSORS[tool]), Stroke(theme.text, theme.thin_line)
            ring = circle_sprite(size, stroke, False, self.devicePixelRatioF())
            cursor = QCursor(QPixmap.fromImage(ring))
        else:
            shapes = Qt.CursorShape
            special = {"move": shapes.OpenHandCursor, "read": shapes.ArrowCursor}
            cursor = QCursor(special.get(tool, shapes.CrossCursor))
        self.plot.viewport().setCursor(cursor)

    def _handle(self, gesture: Callable[..., None], *arguments: object) -> None:
        with self.controller.worker.gui_priority():
            self.controller.do(gesture, *arguments)

    def _press(self, pixel: Floats, button: Qt.MouseButton) -> None:
        self._release()
        if self.shows_replaced_data:
            return
        if self.workspace.is_side_by_side:
            self.controller.show_message(SIDE_BY_SIDE_HINT)
        elif button == Qt.MouseButton.LeftButton and self.workspace.interaction.asks_for_position:
            if self.plot.shown:
                self.position_chosen.emit(self.plot.shown.view.from_pixels(pixel))
        elif button == Qt.MouseButton.LeftButton:
            self.workspace.begin_gesture()
            press = gestures.PRESSES[self.workspace.tool]
            drag = press(self.workspace, pixel, self.theme)
            self._drag = drag or gestures.pan(self.workspace, pixel)
        elif button == Qt.MouseButton.MiddleButton:
            self._drag = gestures.pan(self.workspace, pixel)

    def _move(self, pixel: Floats) -> None:
        (x, y), area = pixel.tolist(), self.plot.area
        is_inside = 0 <= x <= area.width() and 0 <= y <= area.height()
        hover = Hover((x, y), self.theme.px(SNAP_RADIUS)) if is_inside else None
        self.workspace.interact(hover=hover, crosshair=None)
        if self._drag and not self.shows_replaced_data:
            self._drag(pixel)

    def _release(self) -> None:
        self._drag = None
        self.workspace.end_gesture()

    def _leave(self) -> None:
        self.workspace.interact(hover=None)
        self.controller.redraw()
