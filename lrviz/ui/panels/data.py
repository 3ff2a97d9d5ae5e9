"""The plane: where points are placed and the boundary moves."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor, QPixmap

from lrviz.core.arrays import Floats
from lrviz.core.data.dataset import LabelledData
from lrviz.scenes.camera import Camera, points_within
from lrviz.scenes.drawing.primitives import LegendEntry, Scene, Stroke
from lrviz.scenes.drawing.spans import bold, plain, shortened
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.data.panel import is_side_by_side, plane_scene, plane_view
from lrviz.ui.panels.panel import Panel
from lrviz.ui.render.sprites import circle_sprite
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import row
from lrviz.ui.widgets.buttons import Button
from lrviz.ui.widgets.legend import LegendWidget
from lrviz.workspace import gestures
from lrviz.workspace.crosshair import Crosshair
from lrviz.workspace.guidance import SIDE_BY_SIDE_HINT

ZOOM_STEP = 1.25
SNAP_RADIUS = 8
SMALL_PLOT = 500
NARROW = 580
NAME_LENGTH = 16
RING_CURSORS = {"brush": gestures.BRUSH_RADIUS, "erase": gestures.GRAB_RADIUS}


@lru_cache(maxsize=1)
def _features_near(
    dataset: LabelledData, view: Viewport, pixel: tuple[float, float], radius: float
) -> tuple[float, ...]:
    """The features under the pointer: exactly a point's own, if it is over one."""
    near = points_within(dataset, view, np.array(pixel), radius)
    position = dataset.X[near[0]] if len(near) else view.snapped(view.from_pixels(np.array(pixel)))
    return tuple(position[: dataset.feature_count].tolist())


class DataPanel(Panel):
    title = "Data and boundary"
    magnification = 1.2

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._hover: tuple[float, float] | None = None
        self._drag: gestures.Drag | None = None
        self._cursor_for: tuple[object, ...] = ()

        self.key, self.crosshair = LegendWidget(), Crosshair(self.workspace)
        buttons = [Button(text, "link") for text in ("−", "+", "Fit")]
        for button, tip, command in zip(
            buttons,
            ("Zoom out (−)", "Zoom in (+)", "Fit the points (F)"),
            (self.zoom_out, self.zoom_in, self.fit),
            strict=True,
        ):
            button.setToolTip(tip)
            button.setAccessibleName(tip)
            button.clicked.connect(command)
        self.buttons.setLayout(row(*buttons, gap=0))
        self.body.insertLayout(2, row(self.key, self.buttons, margins=(10, 0, 8, 0)))

        self.plot.pressed.connect(partial(self._handle, self._press))
        self.plot.moved.connect(partial(self._handle, self._move))
        self.plot.released.connect(self._release)
        self.plot.left.connect(self._leave)
        self.plot.scrolled.connect(lambda pixel, notches: self._zoom(ZOOM_STEP**notches, pixel))

    def inputs(self) -> tuple[object, ...]:
        workspace = self.workspace
        styles = (
            workspace.view_state,
            workspace.marked,
            workspace.tool,
            self._hover,
            self.crosshair.position,
        )
        return workspace.frame, workspace.dataset, styles

    def on_new_data(self) -> None:
        super().on_new_data()
        self.crosshair.position = self._hover = None
        self._release()

    def draw(self) -> None:
        # The equation needs the room more than the title does.
        is_narrow = self.width() < self.theme.px(NARROW)
        self.title_label.setText("Data" if is_narrow else self.title)
        super().draw()
        # The sidebar names the classes, unless it is tucked away.
        dataset = self.workspace.dataset
        slots = dataset.slots if self.theme.is_projected else ()
        names = (
            LegendEntry(plain(shortened(dataset.slot_names[s], NAME_LENGTH)), slot=s) for s in slots
        )
        frame = self.workspace.frame
        self.key.fewest_rows = 2 if frame and frame.problem.is_evaluated_incrementally else 1
        notes = [LegendEntry(bold(", ".join(frame.notes)))] if frame and frame.notes else []
        if self.plot.shown:
            self.key.show_entries((*names, *notes, *self.plot.shown.key))
        self._show_cursor()

    def show_notes(self) -> None:
        """This panel shows the notes in its legend, under the equation."""

    def scene(self, width: float, height: float) -> Scene:
        workspace, dataset, view_state = (
            self.workspace,
            self.workspace.dataset,
            self.workspace.view_state,
        )
        workspace.view = view = plane_view(dataset, view_state, width, height)
        if self._is_side_by_side:
            workspace.view = plane_view(dataset, view_state, SMALL_PLOT, SMALL_PLOT)
        hover = None if self._is_side_by_side else self._hover
        workspace.pointer = hover and _features_near(
            dataset, view, hover, self.theme.px(SNAP_RADIUS)
        )
        if self.crosshair.position and not self._is_side_by_side:
            workspace.pointer = self.crosshair.position[: dataset.feature_count]
        role = "selected" if workspace.marked == view_state.selected else "largest error"
        view_state = replace(view_state, selected=workspace.marked)
        marks = workspace.pointer, role
        scene = plane_scene(workspace.frame, dataset, view_state, view, self.theme, *marks)
        if self._is_side_by_side:
            return scene
        return replace(scene, items=scene.items | self.crosshair.items(view, self.theme))

    @property
    def _is_side_by_side(self) -> bool:
        return is_side_by_side(self.workspace.frame, self.workspace.view_state)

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

    # The camera

    def _set_camera(self, view: Viewport) -> None:
        workspace = self.workspace
        camera = replace(
            workspace.view_state.camera_for(workspace.dataset), box=view, is_chosen=True
        )
        workspace.view = view
        self.controller.do(workspace.adjust, camera=camera)

    def _zoom(self, factor: float, pixel: Floats | None = None) -> None:
        view = self.workspace.view
        pixel = None if self._is_side_by_side else pixel
        about = view.from_unit(np.full(2, 0.5)) if pixel is None else view.from_pixels(pixel)
        self._set_camera(view.zoomed(factor, about))

    def zoom_in(self) -> None:
        self._zoom(ZOOM_STEP)

    def zoom_out(self) -> None:
        self._zoom(1 / ZOOM_STEP)

    def fit(self) -> None:
        self.controller.do(self.workspace.adjust, camera=Camera.fitting(self.workspace.dataset))

    def _pan_from(self, start: Floats) -> gestures.Drag:
        view = self.workspace.view
        return lambda pixel: self._set_camera(view.panned(pixel - start))

    # The pointer

    def _handle(self, gesture: Callable[..., None], *arguments: object) -> None:
        with self.controller.worker.gui_priority():
            self.controller.do(gesture, *arguments)

    def _press(self, pixel: Floats, button: Qt.MouseButton) -> None:
        self._release()
        if self.shows_replaced_data:
            return
        if self._is_side_by_side:
            self.controller.say(SIDE_BY_SIDE_HINT)
        elif button == Qt.MouseButton.LeftButton:
            self.workspace.history.begin_gesture()
            press = gestures.PRESSES[self.workspace.tool]
            self._drag = press(self.workspace, pixel, self.theme) or self._pan_from(pixel)
        elif button == Qt.MouseButton.MiddleButton:
            self._drag = self._pan_from(pixel)

    def _move(self, pixel: Floats) -> None:
        self.crosshair.position = None
        (x, y), view = pixel.tolist(), self.workspace.view
        self._hover = (x, y) if 0 <= x <= view.width and 0 <= y <= view.height else None
        if self._drag and not self.shows_replaced_data:
            self._drag(pixel)

    def _release(self) -> None:
        self._drag = None
        self.workspace.history.end_gesture()

    def _leave(self) -> None:
        self._hover = None
        self.controller.redraw()
