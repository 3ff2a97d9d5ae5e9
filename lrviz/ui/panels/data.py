"""The plane: where points are placed and the boundary moves."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor, QPixmap

from lrviz.core.arrays import Floats
from lrviz.core.dataset import Dataset
from lrviz.scenes.comparison import overlaid, side_by_side
from lrviz.scenes.data import data_scene
from lrviz.scenes.look import Look
from lrviz.scenes.plane import Camera, points_within
from lrviz.scenes.primitives import Scene, Stroke
from lrviz.scenes.viewport import Viewport
from lrviz.ui.controls.buttons import Button
from lrviz.ui.driver import Driver
from lrviz.ui.panels import gestures
from lrviz.ui.panels.panel import Key, Panel
from lrviz.ui.render.sprites import circle_sprite
from lrviz.ui.view import row

ZOOM_STEP = 1.25
SNAP_RADIUS = 8
SMALL_PLOT = 500
NARROW = 580
RING_CURSORS = {"brush": gestures.BRUSH_RADIUS, "erase": gestures.GRAB_RADIUS}


@lru_cache(maxsize=1)
def _spot_at(
    dataset: Dataset, view: Viewport, pixel: tuple[float, float], radius: float
) -> tuple[float, ...]:
    """The features under the pointer: exactly a point's own, if it is over one."""
    near = points_within(dataset, view, np.array(pixel), radius)
    spot = dataset.X[near[0]] if len(near) else view.snapped(view.from_pixels(np.array(pixel)))
    return tuple(spot[: dataset.feature_count].tolist())


class DataPanel(Panel):
    title = "Data and boundary"
    magnification = 1.2

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self._source = self.workspace.shown.source
        self._camera = self._source.look.camera_for(self.workspace.dataset)
        self._hover: tuple[float, float] | None = None
        self._drag: gestures.Drag | None = None
        self._cursor_for: tuple[object, ...] = ()

        self.key = Key()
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
        self.body.insertLayout(1, row(self.key, self.buttons, margins=(10, 0, 8, 0)))

        self.plot.pressed.connect(lambda *press: driver.do(self._press, *press))
        self.plot.moved.connect(lambda pixel: driver.do(self._move, pixel))
        self.plot.released.connect(self._release)
        self.plot.left.connect(self._leave)
        self.plot.scrolled.connect(lambda pixel, notches: self._zoom(ZOOM_STEP**notches, pixel))

    def inputs(self) -> tuple[object, ...]:
        workspace = self.workspace
        marks = workspace.selected, workspace.marked, workspace.sized_by_error
        looks = workspace.tool, workspace.side_by_side, self._camera, self._hover
        return workspace.frame, workspace.dataset, marks, looks

    def draw(self) -> None:
        if self.workspace.shown.source is not self._source:
            self._source = self.workspace.shown.source
            self._camera = self._source.look.camera_for(self.workspace.dataset)
            self._release()
        # The equation needs the room more than the title does.
        is_narrow = self.width() < self.theme.px(NARROW)
        self.title_label.setText("Data" if is_narrow else self.title)
        super().draw()
        if self.plot.shown:
            self.key.show_entries(self.plot.shown.key)
        self._show_cursor()

    def scene(self, width: float, height: float) -> Scene:
        workspace, dataset = self.workspace, self.workspace.dataset
        if workspace.frame and self._is_divided:
            workspace.pointer = None
            workspace.view = self._camera.viewport(dataset, SMALL_PLOT, SMALL_PLOT)
            look = Look(self._camera, selected=workspace.marked)
            return side_by_side(workspace.frame, look, width, height, self.theme)
        workspace.view = view = self._camera.viewport(dataset, width, height)
        workspace.pointer = self._hover and _spot_at(
            dataset, view, self._hover, self.theme.px(SNAP_RADIUS)
        )
        role = "selected" if workspace.marked == workspace.selected else "largest error"
        marks = workspace.pointer, workspace.marked, workspace.sized_by_error, role
        scene = data_scene(workspace.frame, dataset, view, self.theme, *marks)
        return overlaid(scene, workspace.frame, self.theme)

    @property
    def _is_divided(self) -> bool:
        frame = self.workspace.frame
        return bool(self.workspace.side_by_side and frame and frame.rivals and frame.fit)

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
            cursor = QCursor(shapes.OpenHandCursor if tool == "move" else shapes.CrossCursor)
        self.plot.viewport().setCursor(cursor)

    # The camera

    def added_to(self, look: Look) -> Look:
        """Unless the user chose the view, it is fitted afresh, so that no new point is cut off."""
        is_kept = self._camera.is_chosen and self._source is self.workspace.shown.source
        return replace(look, camera=self._camera if is_kept else None)

    def _look_at(self, view: Viewport) -> None:
        self._camera, self.workspace.view = replace(self._camera, box=view, is_chosen=True), view
        self.driver.redraw()

    def _zoom(self, factor: float, pixel: Floats | None = None) -> None:
        view = self.workspace.view
        pixel = None if self._is_divided else pixel
        about = view.from_unit(np.full(2, 0.5)) if pixel is None else view.from_pixels(pixel)
        self._look_at(view.zoomed(factor, about))

    def zoom_in(self) -> None:
        self._zoom(ZOOM_STEP)

    def zoom_out(self) -> None:
        self._zoom(1 / ZOOM_STEP)

    def fit(self) -> None:
        self._camera = Camera.fitting(self.workspace.dataset)
        self.driver.redraw()

    def _pan_from(self, start: Floats) -> gestures.Drag:
        view = self.workspace.view
        return lambda pixel: self._look_at(view.panned(pixel - start))

    # The pointer

    def _press(self, pixel: Floats, button: Qt.MouseButton) -> None:
        self._release()
        if self.workspace.shown.source is not self._source:
            return  # The plane on screen belongs to data that has just been replaced.
        if self._is_divided:
            self.driver.say("To edit the points, turn off Side by side under Compare.")
        elif button == Qt.MouseButton.LeftButton:
            self.workspace.history.begin_gesture()
            press = gestures.PRESSES[self.workspace.tool]
            self._drag = press(self.workspace, pixel, self.theme) or self._pan_from(pixel)
        elif button == Qt.MouseButton.MiddleButton:
            self._drag = self._pan_from(pixel)

    def _move(self, pixel: Floats) -> None:
        (x, y), view = pixel.tolist(), self.workspace.view
        self._hover = (x, y) if 0 <= x <= view.width and 0 <= y <= view.height else None
        if self._drag and self.workspace.shown.source is self._source:
            self._drag(pixel)

    def _release(self) -> None:
        self._drag = None
        self.workspace.history.end_gesture()

    def _leave(self) -> None:
        self._hover = None
        self.driver.redraw()
